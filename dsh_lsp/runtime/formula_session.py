"""One reader's use of a card with formulas."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

from dsh_lsp.catalog.shapes import describe_value
from dsh_lsp.catalog.values import Subset
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.compiler.program import Program
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.lets import is_sound_data
from dsh_lsp.formulas.program import emit_program, templates_of
from dsh_lsp.formulas.state import row_controls
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import code, codes, count
from dsh_lsp.runtime.session import Session, accepted
from dsh_lsp.runtime.submission import View
from dsh_lsp.semantics.code import Code
from dsh_lsp.semantics.machine import Machine
from dsh_lsp.semantics.numbers import cleaned, number_as_text
from dsh_lsp.semantics.steps import MAX_LIST
from dsh_lsp.semantics.values import written_size
from dsh_lsp.semantics.views import MAX_ITEMS, Viewer
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.syntax.markup import parts_without_markup


class FormulaSession(Session):
    """With `sets_start`, values are judged as starting values, and not as a reader's moves."""

    card: FormulaCard

    def __init__(self, card: FormulaCard, settings: Settings, *, sets_start: bool = False) -> None:
        self.card = card
        self.state = dict(card.start)
        self._settings = settings
        self._sets_start = sets_start

    def machine(self) -> Machine:
        return self.card.machine(self.state)

    def view(self) -> View:
        templates = templates_of(self.card, self._settings, locate=lambda fields: getattr(fields, "index", None))
        view: View = Viewer(self.machine()).view(templates, {})
        return view

    def named(self) -> dict[str, Any]:
        """A value that is too large to write out is given as no value."""
        machine, room = self.machine(), 10 * MAX_LIST
        named: dict[str, Any] = {}
        for name in self.card.lets:
            size = written_size(value := machine.evaluate(Code(["name", name])), room)
            named[name], room = (None, room) if size is None else (_without_noise(value), room - size)
        return named

    def number_text(self, number: float) -> str:
        return number_as_text(number)

    def without_markup(self, parts: list[str]) -> str:
        return "".join(parts_without_markup(parts))

    def rows_of(self, a_list: CardNode) -> list[Any]:
        rows: list[Any] = self.state[self.card.list_ids[a_list]]
        return rows

    def store(self, control: CardNode, row: int | None, given: object) -> None:
        name = control.id or ""
        if control.is_list:
            self.state[name] = self._accepted_rows(control, given)
        elif row is None or control.in_list is None:
            self.state[name] = self._accepted(control, given, self.state[name])
        else:
            rows = self.state[self.card.list_ids[control.in_list]] = list(self.rows_of(control.in_list))
            rows[row] = rows[row] | {name: self._accepted(control, given, rows[row].get(name))}

    def set_as_move_or_start(self, key: str, value: object) -> None:
        """Takes whatever a card can come to hold: a reader can type past a box's ends, and a start can lie between
        a slider's steps."""
        was, self._sets_start = self._sets_start, False
        try:
            self.set(key, value)
        except DshError:
            self._sets_start = True
            self.set(key, value)
        finally:
            self._sets_start = was

    def _accepted(self, control: CardNode, given: object, present: object) -> Any:
        """A box can be cleared. An option cannot be unchosen, but it can stay so."""
        is_box = control.model.can_be_cleared
        may_be_empty = "initial" in control.record.model.nullable and (is_box or present is None or self._sets_start)
        if may_be_empty and (given is None or given == ""):
            return None
        if isinstance(given, dict) or (isinstance(given, list) and any(isinstance(v, list | dict) for v in given)):
            raise DshError(f"{code(control.id or '')} cannot take {describe_value(given)}")
        if isinstance(given, list) and isinstance(control.takes, Subset):  # JSON gives the option `1` as `1.0`.
            given = [number_as_text(each) if type(each) is float and isfinite(each) else each for each in given]
        return accepted(control, given, present, is_start=self._sets_start)

    def _accepted_rows(self, a_list: CardNode, given: object) -> list[Any]:
        """All the rows at once. A field that is left out keeps its value, or in an editable list, starts afresh."""
        name, present, controls = code(a_list.id or ""), self.rows_of(a_list), row_controls(self.card, a_list)
        parsed = parse_json(given if isinstance(given, str) else json_text(given))
        rows = parsed.root.value
        is_sound = not parsed.problems and is_sound_data(rows)
        if not (is_sound and isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
            raise DshError(f"{name} takes its rows as a JSON array of objects")
        fields = list(dict.fromkeys([*controls, *(key for row in present for key in row)]))
        if strange := [key for row in rows for key in row if key not in fields]:
            raise DshError(
                f"the rows of {name} have no field {code(strange[0])}; they have {codes(fields or [''], 'and')}"
            )
        if len(rows) > MAX_ITEMS:
            raise DshError(f"{name} takes {MAX_ITEMS} rows at most")
        if a_list in self.card.new_rows:
            present = [self.card.machine().evaluate(self.card.new_rows[a_list])] * len(rows)
        elif len(rows) != len(present):
            raise DshError(f"{name} is not editable, so it keeps its {count(len(present), 'row')}")
        return [
            old | {k: self._accepted(controls[k], v, old.get(k)) if k in controls else v for k, v in new.items()}
            for old, new in zip(present, rows, strict=True)
        ]


def started_at(card: FormulaCard, settings: Settings, values: Mapping[str, object]) -> Program:
    """The card's program, with other starting values. Raises `DshError` for one that its control cannot take."""
    session = FormulaSession(card, settings, sets_start=True)
    for key, value in values.items():
        session.set(key, value)
    return emit_program(card, settings, start={k: v for k, v in session.state.items() if v is not card.start[k]})


def _without_noise(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_noise, value))
    if isinstance(value, dict):
        return {key: _without_noise(member) for key, member in value.items()}
    return cleaned(value) if isinstance(value, float) else value
