"""Fixes for what has a layer too many or too few around it. They keep the content whole."""

from typing import Any

from dsh_lsp.catalog.card import NODES, CardArguments, Spec
from dsh_lsp.catalog.question_tools import Questions
from dsh_lsp.compiler.checked import CardNode, Fields
from dsh_lsp.compiler.facts import (
    EmptyBesideCard,
    MissingKey,
    NodeAsColumn,
    NotAPayload,
    SpecAsArguments,
    TooDeep,
    UnknownKey,
)
from dsh_lsp.fixes.scene import Advice, Scene
from dsh_lsp.fixes.spelling import typo_of
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import WRAPPED, Dissolve, Fix, Nest, Remove, SetValue, Wrap, safe_fix, unsafe_fix
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.verbatim import margin_at, verbatim

_ARGUMENT_KEYS = ("arguments", "args", "input", "parameters", "params")
_CONTENT_KEYS = {"spec", "source", "controls", "replies", "options", "questions"}
_MOST_LAYERS = 8


def around_owner(fact: UnknownKey | MissingKey, scene: Scene) -> Fix | None:
    """Fixes a wrong wrapper, for a finding about a key of the payload itself or of its spec."""
    owner, is_root = fact.owner, fact.owner.path == scene.request.path
    model = owner.record.model
    key = fact.key if isinstance(fact, UnknownKey) else None
    if issubclass(model, Spec) and key == "ask" and (fix := _ask_out_of_spec(owner, scene)):
        return fix
    if model is CardArguments and key and (fix := _into_spec(owner, key, scene)):
        return fix
    if is_root and model is Questions and "question" in owner.raw and "questions" not in owner.raw:
        wrap = Wrap(owner.path, {"questions": [WRAPPED]}, is_payload=True)
        return safe_fix("make it the one item of `questions`", wrap)
    if is_root or issubclass(model, Spec):
        return _unwrapped(scene.request.path, scene) or _unwrapped(owner.path, scene)
    return None


def _ask_out_of_spec(spec: Fields, scene: Scene) -> Fix | None:
    root, path = scene.request.path, (*spec.path, "ask")
    if spec.path == root:
        return _nest_in_spec(root, "wrap the card in `spec`, with `ask` beside it")
    if "ask" in scene.request.value or scene.request.tool == "render_ui":
        return None
    moved = SetValue((*root, "ask"), scene.as_written(path, spec.raw["ask"]))
    return safe_fix("move it out of the spec, to stand beside it", Remove(path), moved)


def _into_spec(arguments: Fields, key: str, scene: Scene) -> Fix | None:
    spec, path = scene.card.spec, (*arguments.path, key)
    if spec is None or spec.has(key):
        return None
    if key not in spec.record.fields:
        return None
    moved = SetValue((*spec.path, key), scene.as_written(path, arguments.raw[key]))
    # The host ignores it where it stands, so moving it may change a card that works.
    return Fix("move it into the spec", key in spec.lacking, (Remove(path), moved))


def _nest_in_spec(path: JsonPath, title: str) -> Fix:
    return safe_fix(title, Nest(path, "spec", staying=("ask", "$schema")))


def spec_as_arguments(finding: Finding, fact: SpecAsArguments, scene: Scene) -> Fix:
    return _nest_in_spec(finding.path, 'wrap it in `{"spec": …}`')


def empty_beside_card(finding: Finding, fact: EmptyBesideCard, scene: Scene) -> Fix:
    path = finding.place.path
    return safe_fix(f"leave out the empty {code(str(path[-1]))}", Remove(path))


def not_a_payload(finding: Finding, fact: NotAPayload, scene: Scene) -> Advice | Fix | None:
    path, value = finding.path, scene.request.value
    if fact.tool_meant:
        is_typo = typo_of(str(scene.request.document.find(path).node.value), [fact.tool_meant]) is not None
        return Fix(f"write {code(fact.tool_meant)}", is_typo, (SetValue(path, fact.tool_meant),))
    if fix := _unwrapped(path, scene):
        return fix
    if path != scene.request.path:
        return None
    items = value if isinstance(value, list) else [value]
    as_array = WRAPPED if isinstance(value, list) else [WRAPPED]
    if items and all(isinstance(item, dict) and "question" in item for item in items):
        return safe_fix("put it in `questions`", Wrap(path, {"questions": as_array}, is_payload=True))
    if items and all(isinstance(item, dict) and str(item.get("kind")) in NODES for item in items):
        return unsafe_fix("put it in a card", Wrap(path, {"title": "Untitled", "controls": as_array}, is_payload=True))
    return None


def _unwrapped(path: JsonPath, scene: Scene) -> Fix | None:
    """Takes off each extra layer: JSON text in JSON text, or an object or array with nothing else in it."""
    found = scene.request.document.find_structure(path)
    document, node = found.document, found.node
    for _ in range(_MOST_LAYERS):
        if isinstance(node.value, str):
            document = document.embedded_in(node)
            if not document.is_valid:
                return None
            node = document.root
        elif (step := _only_step(node.value, path, scene)) is not None and (entry := node.entry(step)):
            node = entry.node
        else:
            break
    if node is found.node or not (isinstance(node.value, dict) and node.value.keys() & _CONTENT_KEYS):
        return None
    content = verbatim(document.text[node.start : node.end], margin_at(document.text, node.start))
    stays_text = bool(path) and isinstance(scene.request.document.find(path).node.value, str)
    return safe_fix("remove the extra wrapping", SetValue(path, content.text if stays_text else content))


def _only_step(value: Any, path: JsonPath, scene: Scene) -> str | int | None:
    if isinstance(value, list):
        return 0 if len(value) == 1 else None
    if not isinstance(value, dict):
        return None
    keys = [key for key in value if key != "name" or value[key] != scene.request.tool]
    if keys == ["spec"]:  # Arguments have one `spec`, and a spec has none.
        holds_arguments = isinstance(value["spec"], dict) and bool(value["spec"].keys() & {"spec", "source"})
        return "spec" if holds_arguments or path != scene.request.path else None
    return keys[0] if len(keys) == 1 and keys[0] in (*_ARGUMENT_KEYS, scene.request.tool) else None


def node_as_column(finding: Finding, fact: NodeAsColumn, scene: Scene) -> Fix:
    return safe_fix('wrap it in `{"children": […]}`', Wrap(finding.path, {"children": [WRAPPED]}))


def one_level_less(finding: Finding, fact: TooDeep, scene: Scene) -> Fix | None:
    """Dissolves the innermost container that only arranges its children."""
    node: CardNode | None = fact.deepest
    while node and not (node.model.only_arranges and isinstance(node.path[-1], int) and node.each("children")):
        node = node.parent
    if node is None or node.has("visibleWhen") or node.raw.keys() - node.record.fields.keys() != {"kind"}:
        return None
    return unsafe_fix(f"replace the {code(node.kind)} with its children", Dissolve(node.path, "children"))
