"""Fixes for a key that is unknown or missing, and for a node's `kind`."""

from dsh_lsp.catalog.additions import ADDED_NODES
from dsh_lsp.catalog.card import KINDS, VARIABLE_KEYS, Spec
from dsh_lsp.catalog.charts import CHART_TYPES
from dsh_lsp.catalog.controls import Option
from dsh_lsp.catalog.shapes import OneOf
from dsh_lsp.compiler.checked import Fields
from dsh_lsp.compiler.facts import ChartAsKind, KindUnderOtherKey, MissingKey, UnknownKey, UnknownKind
from dsh_lsp.compiler.keys import could_fill
from dsh_lsp.fixes.constants import inline_variables
from dsh_lsp.fixes.lets import block_into_let, data_into_let
from dsh_lsp.fixes.names import identifier_for
from dsh_lsp.fixes.reshaping import reshaped
from dsh_lsp.fixes.scene import Advice, Scene
from dsh_lsp.fixes.spelling import typo_of
from dsh_lsp.fixes.wrappers import around_owner
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Change, Fix, Remove, RenameKey, SetValue, safe_fix, unsafe_fix
from dsh_lsp.model.wording import code, codes
from dsh_lsp.syntax.json_writer import json_text


def unknown_key(finding: Finding, fact: UnknownKey, scene: Scene) -> Advice | Fix | None:
    # A fix for the whole payload or node comes first, since one for this key alone could only drop it.
    if fix := around_owner(fact, scene):
        return fix
    rearrangement = reshaped(finding.path, scene)
    fix = rearrangement or _for_key_alone(fact, scene)
    if fact.read_as:
        return fix
    record = fact.owner.record
    instead = record.advice_for(fact.key, has_formulas=scene.card.has_formulas) or (
        rearrangement.title if rearrangement else None
    )
    allowed = f"it takes {codes(record.fields, 'and')}"
    return Advice(f"{instead}; {allowed}" if instead else allowed, fix)


def _for_key_alone(fact: UnknownKey, scene: Scene) -> Fix | None:
    owner, key, name = fact
    path, record = (*owner.path, key), owner.record
    if name:
        field = record.fields[name]
        is_known = field in record.meant_by(key) or typo_of(key, record.fields) == name
        is_safe = is_known and could_fill(field.shape, key, owner.raw[key])
        return Fix(f"rename it to {code(name)}", is_safe, (RenameKey(path, name),))
    if issubclass(record.model, Spec) and key in VARIABLE_KEYS:
        return (block_into_let if scene.card.has_formulas else inline_variables)(path, owner.raw[key], scene)
    if issubclass(record.model, Spec) and key == "data" and scene.card.has_formulas:
        return data_into_let(path, owner.raw[key], scene)
    if _may_be_content(owner, key, scene):
        return None
    return unsafe_fix(f"remove {code(key)}", Remove(path))


def _may_be_content(owner: Fields, key: str, scene: Scene) -> bool:
    """Whether this key may hold what the object lacks. Removing it would then destroy the content."""
    if owner.path == scene.request.path and (owner.lacking or (scene.card is scene.checked and not scene.card.nodes)):
        return True
    value, path = owner.raw[key], (*owner.path, key)
    could_be_missing = any(could_fill(owner.record.fields[name].shape, key, value) for name in owner.lacking)
    if could_be_missing or len(owner.raw) == 1:
        return True
    holds_nodes = (node.path[: len(path)] == path for node in scene.card.nodes)
    return isinstance(value, list | dict) and (bool(owner.lacking) or any(holds_nodes))


def missing_key(finding: Finding, fact: MissingKey, scene: Scene) -> Advice | Fix:
    if fix := around_owner(fact, scene) or reshaped(finding.path, scene):
        return fix
    shape = fact.owner.record.fields[fact.name].shape
    return Advice(f"add it: {shape.describe()}", _filled_in(fact, scene))


def _filled_in(fact: MissingKey, scene: Scene) -> Fix | None:
    """Adds a missing field, using only words that the object already has.

    Only the author can supply a missing figure.
    """
    owner, name = fact
    raw, path = owner.raw, (*owner.path, name)
    if issubclass(owner.record.model, Option):
        twin = owner.written("value" if name == "label" else "label")
        title = f"add {code(name)} with the same text"
        return Fix(title, name == "label", (SetValue(path, twin),)) if isinstance(twin, str) else None
    if name == "label" and "description" in owner.record.fields and "description" in raw:
        return unsafe_fix("make `description` the `label`", RenameKey(owner.path_of("description"), name))
    sources = {"id": ("label", "question", "kind"), "label": ("placeholder", "id"), "text": ("href",)}.get(name, ())
    text = next((text for key in sources if isinstance(text := owner.written(key), str)), None)
    if text is None:
        return None
    if name == "id" and ("{=" in text or "each" in owner.path):  # Each round of a loop needs an id of its own.
        return None
    text = identifier_for(text, scene.card.controls) if name == "id" else text
    return unsafe_fix(f"add {code(f'{name}: {json_text(text)}')}", SetValue(path, text))


def kind_under_other_key(finding: Finding, fact: KindUnderOtherKey, scene: Scene) -> Fix:
    return safe_fix(f"rename it to {code(fact.name)}", RenameKey(finding.place.path, fact.name))


def unknown_kind(finding: Finding, fact: UnknownKind, scene: Scene) -> Fix:
    shape = KINDS if fact.name == "kind" else CHART_TYPES
    if added := ADDED_NODES.get(fact.read_as):
        shape = OneOf({fact.read_as: added.also})
    # `line` is one letter from `link`, so it counts as a typo only if the node has a field that this kind needs.
    node = scene.card.node_at(finding.path)
    has_its_fields = node is not None and (not node.lacking or len(node.lacking) < len(node.record.required))
    is_typo = has_its_fields and typo_of(fact.word, shape.values) == fact.read_as
    is_safe = is_typo or shape.meant_by(fact.word) == fact.read_as
    return Fix(f"write {code(fact.read_as)}", is_safe, (SetValue(finding.path, fact.read_as),))


def chart_as_kind(finding: Finding, fact: ChartAsKind, scene: Scene) -> Fix:
    path = finding.place.path
    changes: list[Change] = [SetValue(path, "chart"), SetValue((*path[:-1], "chart"), fact.chart)]
    if path[-1] != "kind":
        changes.append(RenameKey(path, "kind"))
    return safe_fix(f'write `"kind": "chart", "chart": "{fact.chart}"`', *changes)
