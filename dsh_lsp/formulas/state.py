"""A card's state at its start: the value of each control, and the rows of each list that has an id or controls."""

from collections.abc import Iterator
from typing import Any

from dsh_lsp.catalog.values import OneOption, Stars
from dsh_lsp.catalog.values.additions import Dates, NumberOptions, option_text
from dsh_lsp.compiler.checked import CardNode, Site
from dsh_lsp.compiler.values import WRONG_TYPE
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.constants import TODAY, Constants
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import Place
from dsh_lsp.semantics.code import Code, constant, list_code, record_code
from dsh_lsp.semantics.values import Value
from dsh_lsp.semantics.views import MAX_ITEMS

_FIXED_ROWS = "the reader changes these rows, so they cannot also follow a control; show live figures in the template"


def settle_option_types(card: FormulaCard) -> None:
    """A number shows as text where text is wanted. So option values that formulas give are text, if the card starts
    their control at a text or compares it with one."""
    computed = {site.path for site, value in card.constants.items() if isinstance(value, float)}
    for node in card.nodes if computed else ():
        options = [option for option in node.each("options") if option.path_of("value") in computed]
        texts = {option_text(option.get("value")) for option in options}
        if options and not texts.isdisjoint(_texts_meant_for(card, node)):
            for option in options:
                option.values["value"] = option_text(option.get("value"))
            if isinstance(start := node.values.get("initial"), float):
                node.values["initial"] = option_text(start)


def _texts_meant_for(card: FormulaCard, control: CardNode) -> Iterator[object]:
    yield control.values.get("initial", card.state.get(control.id or ""))
    for term in (term for site in card.sites for embed in site.rich.embeds for term in embed.expression.terms):
        if term.op in ("==", "!=") and any(each.op == "ref" and each.value == control.id for each in term.operands):
            yield from (each.value for each in term.operands if each.op == "lit")


def name_lists(card: FormulaCard) -> None:
    for node in card.nodes:
        if node.is_list and (node.id or node.get("editable") or card.row_control_of(node)):
            card.list_ids[node] = node.id or f"#{len(card.list_ids) + 1}"


def settle_state(card: FormulaCard, constants: Constants) -> Iterator[Finding]:
    for name, node in card.controls.items():
        if not node.is_list:
            card.start_codes[name] = Code(_start_of(card, node))
    for node, name in card.list_ids.items():
        path, controls = node.path_of("items"), row_controls(card, node)
        items = constants.value_of(card.items_of(node), Place(path, "key"), "`items`", _FIXED_ROWS)
        if not (isinstance(items, list) and len(items) <= MAX_ITEMS and all(isinstance(row, dict) for row in items)):
            if items is not None and isinstance(node.values.get("items"), Site):
                yield WRONG_TYPE.at(path, f"`items` must give a list of up to {MAX_ITEMS} records")
            items = []
        card.start_codes[name] = Code(list_code([_row_from(card, item, controls) for item in items]))
        if node.get("editable"):
            card.new_rows[node] = Code(_row_from(card, {}, controls))
    machine = card.machine()
    card.start = {name: machine.evaluate(code) for name, code in card.start_codes.items()}


def row_controls(card: FormulaCard, a_list: CardNode) -> dict[str, CardNode]:
    return {node.id: node for node in card.descendants_of(a_list) if node.id and node.is_control}


def dated_code(card: FormulaCard, node: CardNode, name: str) -> Code | None:
    """The formula of a constant field, if it depends on the day. A stored program then works it out again."""
    for site in card.constants:
        if site.owner_index == node.index and site.path == node.path_of(name):
            code = card.code_of(site)
            return code if TODAY in card.reach(code.references) else None
    return None


def _start_of(card: FormulaCard, control: CardNode) -> Any:
    if dated := dated_code(card, control, "initial"):
        return dated.json
    if isinstance(control.takes, Dates) and control.start is None and not control.has("initial"):
        return ["today"]
    return control.takes.started_from(control.start)


def _row_from(card: FormulaCard, item: dict[str, Value], controls: dict[str, CardNode]) -> Any:
    fields = {key: constant(value) for key, value in item.items()}
    for name, control in controls.items():
        fields[name] = _seeded(control, item[name]) if _fits(control, item, name) else _start_of(card, control)
    return record_code(fields)


def _fits(control: CardNode, item: dict[str, Value], name: str) -> bool:
    """Whether a row's control starts from the item's field of its name."""
    value, takes = item.get(name), control.takes
    if value is None:
        return name in item and "initial" in control.record.model.nullable
    if isinstance(takes, NumberOptions | OneOption | Dates):
        return takes.objection_to_move(value) is None
    return type(value) is takes.value_type


def _seeded(control: CardNode, value: Any) -> Any:
    """An author's number is calculated with as it is written, even outside the ends. Only stars cannot show one."""
    return control.takes.started_from(value) if isinstance(control.takes, Stars) else value
