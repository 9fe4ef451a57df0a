"""The values of the controls that only a card with formulas has."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from dsh_lsp.catalog.shapes import describe_value
from dsh_lsp.catalog.values.base import ControlValues
from dsh_lsp.catalog.values.options import OneOption
from dsh_lsp.model.wording import codes
from dsh_lsp.syntax.dates import parse_date
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import number_text


def option_text(value: object) -> str:
    return number_text(value) if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class NumberOptions(OneOption):
    """One of some options, at least one of whose `values` is a number. `choices` has them as text."""

    value_type = float
    values: tuple[str | float | None, ...] = ()

    @property
    def default(self) -> Value:
        return self.values[0]

    def objection_to(self, value: object) -> str | None:
        if not self.is_known or (not isinstance(value, bool) and value in self.values):
            return None
        if isinstance(value, str) and value in self.choices:
            return f"takes the number {value}, not {describe_value(value)}"
        return f"has no option that is {describe_value(value)}; it takes {codes(self.choices)}"

    def entered(self, given: object) -> object:
        return self.values[self.choices.index(given)] if isinstance(given, str) and given in self.choices else given

    def picked(self, value: Value) -> list[str]:
        return super().picked(option_text(value))

    def reachable(self) -> tuple[Any, ...]:
        return self.values if self.is_known else ()


@dataclass(frozen=True)
class Dates(ControlValues):
    """A date that the reader picks or types. As in a number box, formulas still use one that is out of range."""

    low: str | None
    high: str | None

    @property
    def default(self) -> Value:
        return None  # The default is today's date, which the catalog does not know.

    def objection_to(self, value: object) -> str | None:
        if objection := self.objection_to_move(value):
            return objection
        if self.low and str(value) < self.low:
            return f"starts on {self.low}, so it cannot be {value}"
        return f"ends on {self.high}, so it cannot be {value}" if self.high and str(value) > self.high else None

    def objection_to_move(self, value: object) -> str | None:
        is_date = isinstance(value, str) and parse_date(value)
        return None if is_date else f"takes a date such as `2027-03-12`, not {describe_value(value)}"

    def samples(self, start: Value) -> tuple[Value, ...]:
        return tuple(dict.fromkeys([start, *filter(None, (self.low, self.high))]))


class Rows(ControlValues):
    """The records of a list. They start from its `items`, and its template's controls say what their fields take."""

    value_type = list

    @property
    def default(self) -> Value:
        return None

    def objection_to(self, value: object) -> str | None:
        return "is a list, which starts from its `items`"

    def reachable(self) -> Iterable[Value]:
        return ()
