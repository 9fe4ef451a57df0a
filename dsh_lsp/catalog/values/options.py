"""The values of a control that offers options."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from dsh_lsp.catalog.values.base import ControlValues
from dsh_lsp.model.wording import codes, quoted
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import trim


@dataclass(frozen=True)
class _Options(ControlValues):
    options: tuple[str | None, ...]  # None stands for an option that was refused.
    noun: str = "option"

    @cached_property
    def choices(self) -> tuple[str, ...]:
        good = tuple(option for option in self.options if option is not None)
        return good if len(good) == len(self.options) else ()

    @property
    def is_known(self) -> bool:
        return bool(self.choices)

    def _objection_to_parts(self, parts: list[str]) -> str | None:
        strange = [part for part in parts if part not in self.choices]
        if strange and self.is_known:
            return f"has no {self.noun} {quoted(strange[0])}; it takes {codes(self.choices)}"
        return None


@dataclass(frozen=True)
class OneOption(_Options):
    """The value of one option, which is text even where it looks like a number."""

    may_be_empty: bool = False  # It starts at `""`, with nothing picked, and the reader can return to that.

    @property
    def default(self) -> Value:
        return "" if self.may_be_empty else next(iter(self.choices), None)

    def objection_to(self, value: object) -> str | None:
        if not isinstance(value, str):
            return super().objection_to(value)
        return None if self.may_be_empty and not value else self._objection_to_parts([value])

    @property
    def is_always_filled(self) -> bool:
        return not self.may_be_empty

    def is_filled(self, value: Value) -> bool:
        return self.is_always_filled or (bool(value) and value in self.choices)

    @property
    def count(self) -> float:
        return len(self.reachable())

    def reachable(self) -> tuple[str, ...]:
        return (*self.choices, "") if self.may_be_empty else self.choices


class Subset(_Options):
    """The values of any number of options, joined by commas."""

    @staticmethod
    def parts(value: Value) -> list[str]:
        return [trim(part) for part in str(value).split(",")] if value else []

    def objection_to(self, value: object) -> str | None:
        return self._objection_to_parts(self.parts(value)) if isinstance(value, str) else super().objection_to(value)

    def compiled(self, start: Value) -> Value:
        return ",".join(self.parts(start))

    def entered(self, given: object) -> object:
        """Sorts the values into the order of the options, as a click does."""
        text = ",".join(map(str, given)) if isinstance(given, list | tuple) else given
        return self.submitted(text) if isinstance(text, str) and not self.objection_to(text) else text

    def is_filled(self, value: Value) -> bool:
        return bool(self.picked(value))

    def picked(self, value: Value) -> list[str]:
        parts = self.parts(value)
        return [choice for choice in self.choices if choice in parts]

    def submitted(self, value: Value) -> str:
        return ",".join(self.picked(value))

    @property
    def count(self) -> float:
        return int(2 ** len(self.choices))

    def reachable(self) -> Iterable[str]:
        """Yields every subset, the smaller ones first."""
        sizes = range(len(self.choices) + 1)
        return (",".join(subset) for size in sizes for subset in combinations(self.choices, size))

    def samples(self, start: Value) -> tuple[Value, ...]:
        return tuple(dict.fromkeys([start, "", *self.choices, ",".join(self.choices)]))
