"""The walk over a card with formulas. It adds `let`, loops, and formulas in any field to that over a plain card."""

from collections.abc import Collection, Iterator
from datetime import date
from typing import Any

from dsh_lsp.catalog.additions import (
    ADDED_NODES,
    MAX_TESTS,
    WITH_FORMULAS,
    BareFormula,
    Data,
    FormulaSpec,
    Lets,
    OptionValue,
)
from dsh_lsp.catalog.fields import ListOf, MapOf, Model, Record, record_of
from dsh_lsp.catalog.shapes import AnyNode, Condition, Shape, Text, Url, describe_value
from dsh_lsp.compiler.card_walk import DEEPEST_PATH, CardWalk
from dsh_lsp.compiler.checked import Fields, Loop, Site
from dsh_lsp.compiler.facts import Slot
from dsh_lsp.compiler.values import WRONG_TYPE, subject, wrong_count
from dsh_lsp.compiler.walk import Walk
from dsh_lsp.formulas import loops
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.card_tests import read_tests
from dsh_lsp.formulas.constants import Constants
from dsh_lsp.formulas.cycles import find_cycles
from dsh_lsp.formulas.lets import is_name, is_sound_data, read_lets, signatures_of
from dsh_lsp.formulas.shared_files import Opener
from dsh_lsp.formulas.used_names import take_names
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.settings import Settings
from dsh_lsp.semantics.names import Binding, LoopVariable, Round
from dsh_lsp.semantics.rules import FORMULA_LIMIT, INVALID_LOOP
from dsh_lsp.semantics.values import show
from dsh_lsp.syntax.expression import MAX_FORMULA_LENGTH
from dsh_lsp.syntax.expression_writer import literal
from dsh_lsp.syntax.json_tree import BROKEN
from dsh_lsp.syntax.rich_text import parse_condition, parse_rich_text

MAX_WRITTEN_OUT = 5000  # Rounds, nodes and strings, in all the loops that make controls or addresses.

_BARE, _DATA = BareFormula(), Data()
_FIXED = "it is fixed before the reader moves anything, so use only numbers, `let` and a loop's variable"
_NO_LEAK = "an address that follows a control could send what the reader types to another site"


class FormulaWalk(CardWalk):
    card: FormulaCard
    added_nodes = ADDED_NODES

    def __init__(self, root: JsonPath, settings: Settings, odd_names: tuple[str, ...], *, open_file: Opener) -> None:
        super().__init__(root, settings, odd_names)
        self.card = FormulaCard(today=settings.today or date.today().isoformat())
        self.constants = Constants(self.card)
        self._bindings: tuple[Binding, ...] = ()
        self._written_out = 0
        self._open_file = open_file

    def record_for(self, model: type[Model]) -> Record:
        return record_of(WITH_FORMULAS.get(model, model))

    def fill(self, fields: Fields, skip: Collection[str] = ()) -> Fields:
        """Field by field, since any of them may be a formula where its model wants a value."""
        if fields.record.model is FormulaSpec:
            self._read_names(fields)
        self.explain(fields, skip)
        return fields

    def _read_names(self, spec: Fields) -> None:
        card, lets, uses = self.card, spec.raw.get("let"), spec.raw.get("use", [])
        if isinstance(lets, dict):
            for let in read_lets(lets, (*spec.path, "let"), self._bare_formula, self.findings):
                (card.lets if let.parameters is None else card.functions)[let.name] = let
        if uses and isinstance(uses, list):
            self.findings += take_names(card, uses, (*spec.path, "use"), self._open_file)
        card.signatures = signatures_of(card.functions)
        self.findings += find_cycles(card)

    # Strings

    def site(self, shape: Shape, text: str, path: JsonPath) -> Site:
        if isinstance(shape, Condition) or (shape is _BARE and "{=" not in text):
            rich = parse_condition(text, self.odd_names, MAX_FORMULA_LENGTH, True)
        else:  # In a field that the host takes for plain text, `{{` has always been text.
            rich = parse_rich_text(text, self.odd_names, MAX_FORMULA_LENGTH, True, shape.holds_expressions)
        return Site(path, rich, shape, *self.surroundings(), self._bindings)

    def _formula(self, shape: Shape, text: str, path: JsonPath) -> Site:
        self.note([site := self.site(shape, text, path)])
        return site

    def _bare_formula(self, text: str, path: JsonPath, parameters: tuple[Binding, ...]) -> Site:
        site = Site(
            path, parse_condition(text, self.odd_names, MAX_FORMULA_LENGTH, True), _BARE, None, None, parameters
        )
        self.note([site])
        return site

    def _data(self, value: Any, path: JsonPath) -> Any:
        """JSON, with a site for each string that holds a formula."""
        if isinstance(value, str):
            return self._formula(_DATA, value, path) if "{=" in value else value
        if len(path) > DEEPEST_PATH or not (isinstance(value, dict | list) or is_sound_data(value)):
            if value is not BROKEN:
                self.findings.append(WRONG_TYPE.at(Place(path, "head"), "this value is too large, or lies too deep"))
            return None
        if isinstance(value, dict):
            return {key: self._data(member, (*path, key)) for key, member in value.items()}
        return [self._data(item, (*path, index)) for index, item in enumerate(value)] if type(value) is list else value

    # Fields

    def check(self, slot: Slot, value: Any, path: JsonPath) -> Any:
        shape, model = slot.shape, slot.owner.record.model
        if model is FormulaSpec and slot.field.name in ("use", "tests"):
            return self._field_without_formulas(slot, value, path)
        if isinstance(shape, Data):
            return self._data(value, path)
        if isinstance(value, str) and "{=" in value and not shape.holds_expressions and path[-1] != "source":
            return self._field_with_formula(slot, value, path)
        if value is None and shape is slot.field.shape and slot.field.name in model.nullable:
            return None
        if isinstance(value, list) and isinstance(shape, ListOf) and any(loops.is_loop(v, shape.item) for v in value):
            return self._array_with_loops(slot, shape, value, path)
        if isinstance(value, dict) and isinstance(shape, Lets | MapOf):
            return value if isinstance(shape, Lets) else self.check_value(slot, value, path)
        return super().check(slot, value, path)

    def _field_without_formulas(self, slot: Slot, value: Any, path: JsonPath) -> Any:
        """`use` and `tests` take no loops, and `{=` is only text in them."""
        walk = Walk(self.root)
        checked = walk.check(slot, value, path)
        self.findings += walk.findings
        if slot.field.name == "use":
            self.card.lacks_names |= checked is None or path[-1] != "use"  # Under another key, it was not read.
        elif checked:
            self.card.tests = list(read_tests(checked[:MAX_TESTS], self._test_formula))
        return checked

    def _test_formula(self, text: str, path: JsonPath) -> Site:
        site = Site(path, parse_condition(text, self.odd_names, MAX_FORMULA_LENGTH, True), _BARE, None, None)
        self.findings += [problem.finding(path, offset) for offset, problem in site.rich.problems]
        return site

    def _field_with_formula(self, slot: Slot, text: str, path: JsonPath) -> Any:
        shape = slot.shape
        site = self.site(shape, text, path)
        if slot.field.name in slot.owner.record.model.code_samples and site.rich.problems:
            return self.read(shape, text, path)  # It quotes something that only looks like a formula.
        is_options = loops.makes_controls(None, shape.item if isinstance(shape, ListOf) else shape)
        is_container = isinstance(shape, ListOf | Record | MapOf)
        if _holds_nodes(shape) or slot.field.name in ("spec", "ask", "let") or shape is _state_of(slot):
            return self.refuse(slot, text, path)
        self.note([site])
        if is_container and not site.rich.is_one_expression:
            message = (
                f"{subject(path)} must be {'an array' if isinstance(shape, ListOf) else 'an object'}, or one formula"
            )
            self.findings += [] if site.rich.problems else [WRONG_TYPE.at(path, message, "write only `{= … }`")]
            return None
        if not (slot.field.is_constant or is_options):
            return site
        help = _NO_LEAK if isinstance(shape, Url) else _FIXED
        if slot.field.name == "initial" and site.in_list:
            help = "each row starts from the item's field that is named like the control"
        if (value := self.constants.value_of(self.card.code_of(site), Place(path), subject(path), help)) is None:
            return None
        self.card.constants[site] = value
        if isinstance(shape, ListOf):
            return self._computed_options(shape.item, value, path)
        if is_options:  # The formula is one item of `options`.
            return next(iter(self._computed_options(shape, [value], path) or ()), None)
        is_text = isinstance(shape, Text) and not isinstance(shape, OptionValue) and isinstance(value, float | bool)
        return self._computed(slot, show(value) if is_text else value, path)

    def _computed(self, slot: Slot, value: Any, path: JsonPath) -> Any:
        """A constant is checked like a written value, but is not linted as the author's text."""
        written_texts = len(self.card.plain_texts)
        checked = super().check(slot, value, path)
        del self.card.plain_texts[written_texts:]
        return checked

    def _computed_options(self, record: Shape, options: Any, path: JsonPath) -> list[Fields] | None:
        assert isinstance(record, Record)
        is_sound = isinstance(options, list) and all(
            isinstance(option, dict)
            and record.fields["value"].shape.accepts(option.get("value"))
            and option.get("label") is not None
            for option in options
        )
        if not (is_sound and 0 < len(options) <= MAX_WRITTEN_OUT):
            help = "write `[{value: x.id, label: x.name} for x in xs]`"
            self.findings.append(WRONG_TYPE.at(path, "this formula must give records with `value` and `label`", help))
            return None
        found = []
        for option in options:
            found.append(fields := Fields(record, path, option))
            fields.values["value"] = option["value"]
            for name in (name for name in ("label", "description") if name in record.fields and name in option):
                fields.values[name] = self.site(
                    record.fields[name].shape, f"{{= {literal(show(option[name]))} }}", path
                )
        return found

    # Loops

    def _array_with_loops(self, slot: Slot, shape: ListOf, raw: list[Any], path: JsonPath) -> list[Any]:
        inner = slot._replace(shape=shape.item)
        items = [item for index, each in enumerate(raw) for item in self._items(inner, each, (*path, index))]
        if not items and loops.makes_controls(None, shape.item):
            self.findings.append(wrong_count(path, 0, shape.count))
        return items

    def _items(self, slot: Slot, raw: Any, path: JsonPath) -> Iterator[Any]:
        """What one written item of an array stands for: itself, a `Loop`, or the copies of a loop's `each`."""
        if not loops.is_loop(raw, slot.shape) or len(path) > DEEPEST_PATH:
            yield self.check(slot, raw, path)
            return
        self.findings += (mistakes := list(loops.mistakes_in_loop(raw, path)))
        keys = ("in",) if "in" in raw else ("from", "to", "step")
        source = {key: self._loop_value(raw.get(key, 1.0 if key == "step" else None), (*path, key)) for key in keys}
        variable = LoopVariable(raw["for"] if is_name(raw["for"]) else "", path, source)
        each = raw.get("each", BROKEN)
        makes_controls, values = loops.makes_controls(each, slot.shape), None
        if not mistakes and (makes_controls or loops.makes_addresses(each)):
            values = self._values_to_write_out(variable, must=makes_controls)
        self.card.has_gaps |= (makes_controls and values is None) or not variable.name
        outer = self._bindings
        for binding in [variable] if values is None else [Round(variable.name, path, value) for value in values]:
            self._bindings, before = (*outer, binding), len(self.card.nodes) + len(self.card.sites)
            items = list(self._items(slot, each, (*path, "each")))
            self._bindings = outer
            if values is None:
                yield from (Loop(variable, item) if item is not None else None for item in items)
                return
            yield from items
            self._written_out += 1 + len(self.card.nodes) + len(self.card.sites) - before
            if self._written_out > MAX_WRITTEN_OUT:
                self._refuse_size(path)
                return

    def _loop_value(self, value: Any, path: JsonPath) -> Any:
        return self._formula(_BARE, value, path) if isinstance(value, str) else self._data(value, path)

    def _values_to_write_out(self, loop: LoopVariable, *, must: bool) -> list[Any] | None:
        source = self.card.source_of(loop)
        if not must:  # An address in it is then refused where it stands.
            values = self.constants.value_if_constant(source)
            return values if isinstance(values, list) else None
        keys = [key for key, value in loop.source.items() if not isinstance(value, float)] or ["to"]
        place = Place((*loop.path, keys[-1]))
        help = "make as many as can be needed, and hide the rest with `visibleWhen`; or use an `editable` list"
        values = self.constants.value_of(source, place, "a loop that makes controls or options", help)
        if values is not None and not isinstance(values, list):
            self.findings.append(INVALID_LOOP.at(place, f"`in` must give a list, not {describe_value(values)}"))
        return values if isinstance(values, list) else None

    def _refuse_size(self, path: JsonPath) -> None:
        if not self.card.has_gaps:
            message = f"the loops that make controls, options or addresses give over {MAX_WRITTEN_OUT:,} parts"
            self.findings.append(FORMULA_LIMIT.at((*path, "for"), message, "use fewer rounds, or a `list`"))
        self.card.has_gaps = True


def _holds_nodes(shape: Shape) -> bool:
    """No formula can give a node, since it could then give an address."""
    if isinstance(shape, Record):
        return any(_holds_nodes(field.shape) for field in shape.fields.values())
    return _holds_nodes(shape.item) if isinstance(shape, ListOf) else isinstance(shape, AnyNode)


def _state_of(slot: Slot) -> Shape | None:
    return slot.field.shape if slot.field.name == "state" and isinstance(slot.field.shape, MapOf) else None
