"""Fixes for a value that its field, or its control, refuses."""

import re
from typing import Any

from dsh_lsp.catalog.controls import Option
from dsh_lsp.catalog.fields import Record
from dsh_lsp.catalog.shapes import Condition, Numeric, OneOf
from dsh_lsp.catalog.values import OneOption, Subset
from dsh_lsp.catalog.values.additions import option_text
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.compiler.facts import BadStart, BadValue, Slot
from dsh_lsp.compiler.values import holds_expression, subject
from dsh_lsp.fixes.constants import flatten_state
from dsh_lsp.fixes.conversions import convert, to_scalar, write
from dsh_lsp.fixes.reshaping import reshaped
from dsh_lsp.fixes.scene import Advice, Scene
from dsh_lsp.fixes.spelling import Correction, correct_name, typo_of
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix, Remove, SetValue, unsafe_fix
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code, nearest

_WORTH_KEEPING = ("spec", "source", "ask", "state", "options", "visibleWhen", "min", "max")
_LAYOUT_FIELDS = ("gap", "padding", "height", "columns", "rows")  # These numbers affect only the layout.
_GROUPED_DIGITS = re.compile(r"(?<=[\[,\s])-?[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?(?=[\],\s])")
_SPACED_COMMA = re.compile(r'["0-9],\s+["0-9-]')
_LONGEST_NUMBER = 30


def bad_value(finding: Finding, fact: BadValue, scene: Scene) -> Advice | Fix | None:
    (slot, value), path = fact, finding.path
    shape, owner = slot.shape, slot.owner
    if fix := reshaped(path, scene):
        return fix
    if holds_expression(slot, value):
        return _removal(slot, path)
    is_in_state = owner is scene.card.spec and path[:-1] == owner.path_of("state")
    if is_in_state and isinstance(value, dict | list) and path[-1] not in scene.card.controls:
        return flatten_state(path, value, scene)
    if isinstance(value, float) and float not in shape.types and (number := _number_with_commas(slot, path, scene)):
        return Advice(f"if {code(number)} is one number, put it in one pair of quotes; otherwise quote each part")
    if type(value) not in shape.types:
        fix = convert(slot, path, value, scene)
        control = scene.card.node_at(path)
        if fix and control and control.id and isinstance(value, float | bool) and _gives_control_a_value(slot):
            takes_numbers = scene.card.has_formulas and isinstance(shape, Record) and isinstance(value, float)
            if takes_numbers and control.id in scene.once(_names_not_used_as_text):
                option = {"value": scene.as_written(path, value), "label": scene.text_of(path, value)}
                return write(path, option, is_safe=False)
            return _unless_computed_with(control.id, fix, scene)
        return fix or _removal(slot, path)
    if isinstance(shape, OneOf):
        if meant := shape.meant_by(value) or typo_of(value, shape.values):
            return Fix(f"write {code(meant)}", True, (SetValue(path, meant),))
        if near := nearest(value, shape.values):
            return unsafe_fix(f"write {code(near)}", SetValue(path, near))
    if (
        isinstance(shape, Numeric)
        and slot.field.name in _LAYOUT_FIELDS
        and shape.low is not None
        and shape.high is not None
    ):
        return write(path, float(round(min(max(value, shape.low), shape.high))), is_safe=False)
    return _removal(slot, path)


def _number_with_commas(slot: Slot, path: JsonPath, scene: Scene) -> str | None:
    """Finds a number that a comma has split.

    `["Rent", 1,200]` is valid JSON with three items, but the spacing, or a table's width, shows that two were meant.
    """
    document, node, _, array, is_exact = scene.request.document.find(path)
    if not (is_exact and array and isinstance(array.value, list)):
        return None
    around = _GROUPED_DIGITS.finditer(document.text, max(node.start - _LONGEST_NUMBER, 0), node.end + _LONGEST_NUMBER)
    number = next((match[0] for match in around if match.start() <= node.start < match.end()), None)
    columns = slot.owner.written("columns") if slot.field.name == "rows" else None
    is_too_wide = isinstance(columns, list) and len(array.value) > len(columns)
    return number if number and (is_too_wide or _SPACED_COMMA.search(document.text, array.start, array.end)) else None


def _removal(slot: Slot, path: JsonPath) -> Fix | None:
    is_worth_keeping = slot.field.name in _WORTH_KEEPING and not isinstance(slot.shape, OneOf)
    if not slot.is_optional_field or is_worth_keeping:
        return None
    return unsafe_fix(f"remove {subject(path)}", Remove(path))


def _gives_control_a_value(slot: Slot) -> bool:
    is_option = isinstance(slot.shape, Record) and issubclass(slot.shape.model, Option)
    is_option_value = issubclass(slot.owner.record.model, Option) and slot.field.name == "value"
    becomes_text = slot.field.name in ("initial", "categories") and str in slot.shape.types
    return is_option or is_option_value or becomes_text


def _unless_computed_with(name: str, fix: Fix, scene: Scene) -> Advice | Fix:
    """`fix` turns a control's value into text, so it is unsafe if an expression uses that value as anything else."""
    if name not in scene.once(_names_not_used_as_text):
        return fix
    help = f"{fix.title}; {code(name)} is then text, so the expressions that compute with it have to change too"
    return Advice(help, fix._replace(safe=False))


def _names_not_used_as_text(scene: Scene) -> set[object]:
    """The names with a use other than being shown, compared with a string, or joined to one."""
    names: set[object] = set()
    for site in scene.card.sites + scene.card.stray_sites:
        for expression in (embed.expression for embed in site.rich.embeds):
            if not expression.terms or (isinstance(site.shape, Condition) and len(expression.terms) == 1):
                names.update(token.text for token in expression.name_tokens())
            for term in expression.terms:
                has_string = any(each.op == "lit" and isinstance(each.value, str) for each in term.operands)
                if not (has_string and term.op in ("==", "!=", "+")):
                    names.update(each.value for each in term.operands if each.op == "ref")
    return names


def bad_start(finding: Finding, fact: BadStart, scene: Scene) -> Advice | Fix | None:
    """Fixes a starting value.

    A number out of range, or a text that matches no option, gets no fix, since any other value would be made up.
    """
    (control, value), path = fact, finding.path
    takes = control.takes
    if any(node.path == control.path and node.takes != takes for node in scene.card.nodes):
        return None  # What is right in this round of a loop may be wrong in another.
    if scene.card.has_formulas and isinstance(takes, OneOption):
        return _option_with_formulas(control, path, value)
    if not isinstance(value, takes.value_type):
        if "initial" not in control.record.fields:
            return None
        fix = to_scalar(control.record.fields["initial"], path, value, scene)
        name = f"{control.in_list.item_name}.{control.id}" if control.in_list else control.id
        return _unless_computed_with(name, fix, scene) if fix and name and takes.value_type is str else fix
    if not takes.choices:
        return None
    parts = [part for part in Subset.parts(str(value)) if part] if isinstance(takes, Subset) else [value]
    meant = [option for part in parts if (option := _option_meant_by(control, part))]
    if len(meant) < len(parts):
        return None
    return write(path, ",".join(option.name for option in meant), is_safe=all(option.is_safe for option in meant))


def _option_with_formulas(control: CardNode, path: JsonPath, value: Any) -> Fix | None:
    """Fixes the starting option in a card with formulas, where an option's value may be a number and the types must
    match.
    """
    meant = _option_meant_by(control, option_text(value)) if isinstance(value, str | float) else None
    values = (option.get("value") for option in control.each("options"))
    found = next((each for each in values if meant and option_text(each) == meant.name), None)
    return write(path, found, is_safe=meant.is_safe) if meant and found is not None else None


def _option_meant_by(control: CardNode, text: Any) -> Correction | None:
    """The one option that has this text as its value or its label, or whose value it is a typo of."""
    if text in control.takes.choices:
        return Correction(text, is_safe=True)
    labelled = [option.get("value") for option in control.each("options") if option.written("label") == text]
    if len(labelled) == 1 and labelled[0] is not None:
        return Correction(option_text(labelled[0]), is_safe=False)
    return correct_name(text, control.takes.choices)
