"""The values that a reader can give a control, and samples of them. Equal domains are one object, through a cache."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from random import Random

from dsh_lsp.catalog.values import ControlValues, FreeText, OneOption, Range, Subset
from dsh_lsp.model.caches import cached
from dsh_lsp.semantics.intervals import ANY_NUMBER, Interval, decimals_of, interval
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import parse_number

_MOST_LISTED = 10_001
_NEAR_STEPS = 150
_FAR_VALUES = 600
_FARTHEST_STEPS = 10_000  # Where a number box has no end.


@dataclass(frozen=True, eq=False)
class Domain:
    """A number box counts as reaching what its arrow keys do. One that the reader has cleared does not count."""

    name: str
    noun: str  # "slider"
    takes: ControlValues
    start: Value
    label: str
    option_labels: tuple[str, ...]
    starts_empty: bool = False  # It has no value at first, and `start` is one that the reader may give it.

    @property
    def range(self) -> Range | None:
        return self.takes if isinstance(self.takes, Range) else None

    @property
    def is_typed(self) -> bool:
        return self.takes.count == math.inf

    @property
    def looks_numeric(self) -> bool:
        return isinstance(self.takes, OneOption) and None not in map(parse_number, self.takes.choices)

    @cached_property
    def fractions(self) -> list[float]:
        """Those of the numbers that all its values are made from which are not whole."""
        numbers = self.range
        given = (self.start, numbers.low, numbers.high, numbers.step) if numbers else ()
        return [number for number in given if isinstance(number, float) and number % 1]

    @cached_property
    def numbers(self) -> Interval:
        if not isinstance(self.takes, Range):
            return ANY_NUMBER
        decimals = max(map(decimals_of, self.fractions), default=0)
        return interval(self.takes.lowest, self.takes.highest, decimals, 10.0**-decimals)

    @cached_property
    def samples(self) -> tuple[Value, ...]:
        return self.takes.samples(self.start)

    @cached_property
    def every_value(self) -> tuple[Value, ...] | None:
        """The start first. None if there are too many to list."""
        return _listed(self.takes, self.start) if self.takes.count <= _MOST_LISTED else None

    @cached_property
    def _some_values(self) -> tuple[Value, ...]:
        if self.range and isinstance(self.start, float):
            return _spread(self.range, self.start)
        return self.every_value or self.samples

    def values(self, most: int) -> tuple[Value, ...]:
        """Every value if there are about `most` or fewer, else some from all over."""
        return (self.takes.count <= max(most, _FAR_VALUES) and self.every_value) or self._some_values

    def around(self, values: Iterable[Value]) -> list[Value]:
        """The reachable values at and next to these."""
        if numbers := self.range:
            targets = [v + steps * numbers.stride for v in values if isinstance(v, float) for steps in (0, 1, -1)]
            return [value for target in targets if (value := numbers.closest(target)) is not None]
        texts: list[Value] = [value for value in values if isinstance(value, str)]
        if isinstance(self.takes, Subset):
            return [text for text in texts if text == self.takes.submitted(text)]
        return texts if isinstance(self.takes, FreeText) else []


@cached
def _listed(takes: ControlValues, start: Value) -> tuple[Value, ...]:
    return tuple(dict.fromkeys([start, *takes.reachable()]))


@cached
def _spread(numbers: Range, start: float) -> tuple[Value, ...]:
    """Values near the start, near 0, where subtracting leaves the most noise, and at random from the whole range."""
    first, last = ((end - start) / numbers.stride for end in (numbers.lowest, numbers.highest))
    first = first if math.isfinite(first) else -_FARTHEST_STEPS
    last = last if math.isfinite(last) else _FARTHEST_STEPS
    random = Random(0)
    shares = [random.random() for _ in range(_FAR_VALUES)]
    near = [sign * step for step in range(1, _NEAR_STEPS) for sign in (1, -1)]
    far = [round(first * share + last * (1 - share)) for share in shares]
    targets = [start + step * numbers.stride for step in near + far]
    targets += [numbers.clamped(0.0) + step * numbers.stride for step in near]
    values = map(numbers.closest, targets)
    return tuple(dict.fromkeys([*numbers.samples(start), *(value for value in values if value is not None)]))


shared_domain = cached(Domain)
