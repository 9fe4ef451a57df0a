"""The values that a reader can give a name. Equal domains are one object, so that results can be cached by them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.model.caches import cached
from dsh_lsp.runtime.session import item_scope, starting_value
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import parse_number

ROW = "row number"  # Its key in a scope. The space keeps it apart from any name.
_MOST_LISTED = 2048


@dataclass(frozen=True, eq=False)
class Domain:
    """A number box that the reader has cleared does not count as reachable."""

    name: str
    kind: str
    start: float | str | bool
    low: float = -math.inf
    high: float = math.inf
    step: float = 1.0
    choices: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()

    @property
    def looks_numeric(self) -> bool:
        return self.kind != "checklist" and bool(self.choices) and None not in map(parse_number, self.choices)

    @cached_property
    def has_fraction(self) -> bool:
        return any(isinstance(number, float) and number % 1 > 0 for number in (self.start, self.step, self.low))

    @cached_property
    def samples(self) -> tuple[Value, ...]:
        """The start, then the ends and zero, then a few values between; or each option."""
        values: list[Value]
        if isinstance(self.start, bool):
            values = [not self.start]
        elif isinstance(self.start, float):
            targets = [self.low, self.high, 0.0, *(self.start + steps * self.step for steps in (1, -1, 2, 3, 5, 7, 13))]
            values = [value for target in targets if (value := self._closest(target)) is not None]
        elif self.kind == "checklist":
            values = ["", *self.choices, ",".join(self.choices)]
        else:
            values = [*self.choices, *[""] * (self.kind == "chart")] if self.choices else ["", "text"]
        return tuple(dict.fromkeys([self.start, *values]))

    @cached_property
    def every_value(self) -> tuple[Value, ...] | None:
        """None if there are too many to list."""
        if self.kind == "checklist":
            subsets = (combinations(self.choices, size) for size in range(len(self.choices) + 1))
            return (self.start, *(",".join(subset) for group in subsets for subset in group))
        if isinstance(self.start, bool) or self.choices:
            return self.samples
        if (
            self.kind in ("slider", "stepper", "rating")
            and (steps := (self.high - self.low) / self.step) < _MOST_LISTED
        ):
            grid = (self._closest(self.low + index * self.step) for index in range(int(steps) + 2))
            return tuple(dict.fromkeys([*self.samples, *(value for value in grid if value is not None)]))
        return None

    def around(self, values: Iterable[Value]) -> list[Value]:
        """The reachable values at and next to these."""
        if isinstance(self.start, float):
            targets = [v + steps * self.step for v in values if isinstance(v, float) for steps in (0, 1, -1)]
            return [value for target in targets if (value := self._closest(target)) is not None]
        if self.kind in ("input", "textarea", "checklist"):
            texts: list[Value] = [value for value in values if isinstance(value, str)]
            return [text for text in texts if self.kind != "checklist" or text in (self.every_value or ())]
        return []

    def _closest(self, target: float) -> float | None:
        target = min(max(target, self.low), self.high)
        steps = (target - self.low) / self.step if self.kind != "number" else 0.0
        if not (math.isfinite(target) and math.isfinite(steps)):
            return None
        if self.kind != "number" and not (self.kind == "stepper" and target == self.high):
            target = self.low + round(steps) * self.step
            target -= self.step * (target - self.high > self.step * 1e-6)
        # The browser snaps to clean decimals: three steps of 0.1 are 0.3.
        return 0.0 if abs(target) < self.step * 1e-9 else float(f"{target:.15g}")


@dataclass(frozen=True, eq=False)
class Rows:
    """A list's items, as its template sees them."""

    scopes: list[dict[str, Value]]  # Each has every field, undefined where its item lacks it.
    types: dict[str, frozenset[type]]
    frozen: str | None  # The name of the field from which the row's control starts.


def domain_of(node: CardNode) -> Domain | None:
    """None if the control is too broken to tell."""
    start, name = starting_value(node), node.id or ""
    if start is None or (node.choices is None and (node.has("options") or node.kind == "chart")):
        return None
    if isinstance(start, float):
        (low, high), step = node.bounds, node.get("step") or 1.0
        if node.kind != "number" and (low is None or high is None):
            return None
        return _domain(
            name, node.kind, start, -math.inf if low is None else low, math.inf if high is None else high, step
        )
    labels = tuple(label.rich.text if (label := option.get("label")) else "" for option in node.each("options"))
    return _domain(name, node.kind, start, choices=node.choices or (), labels=labels)


def rows_of(node: CardNode) -> Rows | None:
    items = node.values.get("items")
    if not items or any(item is None or None in item.values() for item in items):
        return None
    control = node.row_control
    frozen = f"{node.item_name}.{control.id}" if control else None
    # To Python `true` equals 1, so the cache key has to say which it is.
    scopes = (item_scope(node, item).items() for item in items[:50])
    return _rows(
        tuple(tuple((name, value, isinstance(value, bool)) for name, value in scope) for scope in scopes), frozen
    )


_domain = cached(Domain)


@cached
def _rows(scopes: tuple[tuple[tuple[str, Value, bool], ...], ...], frozen: str | None) -> Rows:
    blank: dict[str, Value] = {name: None for scope in scopes for name, _, _ in scope}
    rows = [blank | {name: value for name, value, _ in scope} | {ROW: float(i)} for i, scope in enumerate(scopes, 1)]
    return Rows(rows, {name: frozenset(type(row[name]) for row in rows) for name in blank}, frozen)
