"""Working out the formulas that must be constants: ids, option values, a control's ends, URLs, and rows' data."""

from collections.abc import Iterator
from typing import NamedTuple

from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import Place
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.code import NOTHING, Code, Reference, free_locals
from dsh_lsp.semantics.machine import Machine
from dsh_lsp.semantics.rules import FORMULA_LIMIT, NOT_CONSTANT
from dsh_lsp.semantics.values import Value, written_size

MAX_CONSTANT_ITEMS = 50_000
TODAY = Reference("primitive", "today")


class _Refusal(NamedTuple):
    place: Place
    subject: str
    help: str
    names: list[str]  # That it reads, and that no `let` defines.
    locals: list[str]


class Constants:
    """It runs during the walk. So only afterwards can it tell a control from a name that is reported as unknown."""

    def __init__(self, card: FormulaCard) -> None:
        self._card = card
        self._machine = Machine(card, {}, card.today)
        self._room = MAX_CONSTANT_ITEMS
        self._refusals: list[_Refusal] = []
        self._findings: list[Finding] = []

    def is_constant(self, formula: Code) -> bool:
        return not (self._live_names(formula) or free_locals(formula.json))

    def value_if_constant(self, formula: Code) -> Value:
        value = self._machine.evaluate(formula) if self.is_constant(formula) else None
        return value if self._has_room_for(value) else None

    def _has_room_for(self, value: Value) -> bool:
        """A constant is written into the program."""
        size = written_size(value, self._room)
        self._room -= size or 0
        return size is not None

    def value_of(self, formula: Code, place: Place, subject: str, help: str) -> Value:
        """None if it is not a constant or has no value, which is then among the `findings`."""
        if not self.is_constant(formula):
            self._refusals.append(_Refusal(place, subject, help, self._live_names(formula), free_locals(formula.json)))
            return None
        value = self._machine.evaluate(formula)
        if limit := self._machine.limit_passed:
            self._findings.append(FORMULA_LIMIT.at(place, f"this formula {limit}"))
        elif not self._has_room_for(value):
            message = f"with this one, the card's constants have over {MAX_CONSTANT_ITEMS:,} items, or lie too deep"
            self._findings.append(FORMULA_LIMIT.at(place, message))
            return None
        elif value is None and formula is not NOTHING and self._card.is_sound(formula):
            self._findings.append(NOT_CONSTANT.at(place, f"{subject} needs a value, and this formula has none"))
        return value

    @property
    def needed_names(self) -> set[str]:
        """Those that kept a constant from being worked out."""
        return {name for refusal in self._refusals for name in refusal.names}

    def findings(self) -> Iterator[Finding]:
        yield from self._findings
        for place, subject, help, names, locals_ in self._refusals:
            locals_ = [] if self._card.has_gaps else locals_  # The broken loop would have given it a value.
            followed = [code(name) for name in (*locals_, *(name for name in names if name in self._card.controls))]
            if followed or any("(" in name for name in names):
                message = f"{subject} must be a constant, but it follows {followed[0] if followed else 'a control'}"
                yield NOT_CONSTANT.at(place, message, help)

    def _live_names(self, formula: Code) -> list[str]:
        card = self._card
        names = sorted(name for kind, name in card.reach(formula.references) if kind == "name")
        return [name for name in names if "(" in name or not (name in card.lets or card.is_added(name))]
