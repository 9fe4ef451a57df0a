"""Whether what a plain card gets an error for is something that a card with formulas takes as it is."""

from collections.abc import Callable, Iterator
from typing import Any

from dsh_lsp.catalog.additions import ADDED_NODES, WITH_FORMULAS
from dsh_lsp.catalog.fields import ListOf, MapOf, Record, record_of
from dsh_lsp.catalog.shapes import AnyNode, OneOf, Shape
from dsh_lsp.compiler.checked import Fields
from dsh_lsp.compiler.facts import BadValue, UnknownKey
from dsh_lsp.compiler.kinds import UNKNOWN_KIND
from dsh_lsp.compiler.references import UNKNOWN_NAME
from dsh_lsp.compiler.structure import INVALID_TEMPLATE
from dsh_lsp.compiler.values import WRONG_LENGTH
from dsh_lsp.fixes.formulas import expression_of
from dsh_lsp.fixes.scene import Scene
from dsh_lsp.formulas.loops import makes_controls
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.functions import CONSTANTS, public_functions
from dsh_lsp.semantics.views import ITEM_INDEX
from dsh_lsp.syntax.formula_habits import ForeignCall, formula_for


def addition_behind(finding: Finding, scene: Scene) -> str | None:
    """Describes the feature of a `*.dshx.json` card that the author tried to use, if the finding is about one."""
    match finding.fact:
        case UnknownKey(owner, key) if key not in owner.record.fields and key in _extended(owner.record).fields:
            return f"{code(key)} here"
        case BadValue(slot, value):
            return _value(slot.owner, slot.field.name, slot.shape is slot.field.shape, value)
        case ForeignCall(name) if (function := public_functions().get(name)) and not formula_for(name):
            return code(function.signature)
    explain = _BY_RULE.get(finding.rule)
    return explain(finding, scene) if explain else None


def _extended(record: Record) -> Record:
    return record_of(WITH_FORMULAS.get(record.model, record.model))


def _value(owner: Fields, name: str, is_whole_field: bool, value: Any) -> str | None:
    record = _extended(owner.record)
    if (field := record.fields.get(name)) is None or name in ("spec", "source", "ask", "state"):
        return None
    shape = field.shape if is_whole_field else list(_shapes_in(field.shape))[-1]
    if value is None:
        return "`null` here, for no value" if is_whole_field and name in record.model.nullable else None
    if isinstance(value, str) and "{=" in value:
        gives_options = isinstance(shape, ListOf) and makes_controls(None, shape.item)
        return None if field.is_constant or gives_options or _holds_nodes(field.shape) else "a formula here"
    is_container = isinstance(shape, ListOf | MapOf | Record | AnyNode)
    was_text = isinstance(value, float) and name == "initial" and str in shape.types
    if was_text and not any(option.written("value") == value for option in _written_options(owner)):
        return None
    return "this value as it is" if not is_container and type(value) in shape.types and shape.accepts(value) else None


def _written_options(control: Fields) -> list[Fields]:
    return [option for option in control.each("options") if isinstance(option, Fields)]


def _shapes_in(shape: Shape) -> Iterator[Shape]:
    yield shape
    if isinstance(shape, ListOf | MapOf):
        yield from _shapes_in(shape.item)


def _holds_nodes(shape: Shape) -> bool:
    *_, innermost = _shapes_in(shape)
    fields = innermost.fields.values() if isinstance(innermost, Record) else ()
    return isinstance(innermost, AnyNode) or any(_holds_nodes(field.shape) for field in fields)


def _kind(finding: Finding, scene: Scene) -> str | None:
    word = scene.request.document.find(finding.place.path).node.value
    kind = OneOf({kind: model.also for kind, model in ADDED_NODES.items()}).meant_by(str(word))
    return f"a {code(kind)} node" if kind else None


def _length(finding: Finding, scene: Scene) -> str | None:
    node, items = scene.card.node_at(finding.path), scene.request.document.find(finding.path).node.value
    if node is None or finding.place.part != "key" or not isinstance(items, list):
        return None
    shape: Shape | None = _extended(node.record)
    for step in finding.path[len(node.path) :]:
        field = shape.fields.get(str(step)) if isinstance(shape, Record) else None
        shape = field.shape if field else shape.item if isinstance(shape, ListOf) else None
    return (
        f"{shape.count.describe()} items here" if isinstance(shape, ListOf) and shape.count.allows(len(items)) else None
    )


def _row_control(finding: Finding, scene: Scene) -> str | None:
    node = scene.card.node_at(finding.path)
    return "any number of controls in a template" if node and not node.is_list else None


def _name(finding: Finding, scene: Scene) -> str | None:
    if (found := expression_of(finding, scene)) is None:
        return None
    site, name = found[0], found[0].rich.text[slice(*finding.place.span)]
    if name in CONSTANTS or (site.in_list and name == ITEM_INDEX):
        return code(name)
    item, _, key = name.rpartition(".")
    if key in scene.card.row_control_ids and (not item or (site.in_list and item == site.in_list.item_name)):
        return f"{code(f'item.{key}')}, which follows the control of its row"
    return None


_BY_RULE: dict[object, Callable[[Finding, Scene], str | None]] = {
    UNKNOWN_KIND: _kind,
    WRONG_LENGTH: _length,
    INVALID_TEMPLATE: _row_control,
    UNKNOWN_NAME: _name,
}
