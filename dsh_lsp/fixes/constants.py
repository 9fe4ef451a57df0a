"""Fixes for constants and variables. A plain card has none, so there each is written where it is used."""

import re
from typing import Any

from dsh_lsp.compiler.facts import UnknownStateKey
from dsh_lsp.compiler.references import Uses, undeclared_uses
from dsh_lsp.fixes.lets import FORMULA_BLOCKS, state_into_let, words_in_card
from dsh_lsp.fixes.scene import Advice, Scene
from dsh_lsp.fixes.spelling import correct_name
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Change, Fix, Remove, RenameKey, SetValue, Splice, unsafe_fix
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression import MAX_LENGTH, parse_expression
from dsh_lsp.syntax.expression_writer import as_operand, literal
from dsh_lsp.syntax.rich_text import parse_rich_text

_MOST_VARIABLES = 200


def _uses(scene: Scene) -> Uses:
    return undeclared_uses(scene.card)


def _written_at_uses(name: str, source: str, scene: Scene, outside: JsonPath) -> list[Splice]:
    uses = [(site, span) for site, span in scene.once(_uses).get(name, []) if site.path[: len(outside)] != outside]
    return [Splice(Place(site.path, "string", span), source) for site, span in uses]


def as_expression(path: JsonPath, value: Any, scene: Scene) -> str:
    """Writes a JSON value as an operand of an expression. A number keeps its digits."""
    if isinstance(value, str) and (rich := parse_rich_text(value)).is_one_expression:
        return as_operand(rich.embeds[0].expression.text)
    if isinstance(value, float) and re.fullmatch(r"-?[\d.]+", spelling := scene.text_of(path, value)):
        return spelling
    return literal(value)


def unknown_state_key(finding: Finding, fact: UnknownStateKey, scene: Scene) -> Advice | Fix:
    card, path, key = scene.card, finding.path, fact.key
    if key in card.row_control_ids:
        help = "`state` cannot set the control in a list; give it `initial`, or give each item such a field"
        return Advice(help, unsafe_fix("remove it", Remove(path)))
    if card.has_formulas:
        return _constant_with_formulas(path, scene)
    splices = _written_at_uses(key, as_expression(path, card.state[key], scene), scene, path)
    if not splices and (fix := _renamed_to_control(path, key, scene)):
        return fix
    help = "`state` cannot hold constants: write the value where it is used, or use `let` in a `*.dshx.json`"
    return Advice(
        help, unsafe_fix("write the value where it is used" if splices else "remove it", Remove(path), *splices)
    )


def _constant_with_formulas(path: JsonPath, scene: Scene) -> Advice | Fix:
    key = str(path[-1])
    help = "`state` holds one starting value for each control; constants and data go into `let`"
    if key in scene.once(words_in_card):
        return Advice(help, scene.once(state_into_let))
    return _renamed_to_control(path, key, scene) or Advice(help, unsafe_fix("remove it", Remove(path)))


def _renamed_to_control(path: JsonPath, key: str, scene: Scene) -> Fix | None:
    meant = correct_name(key, scene.card.controls, used=scene.card.state)
    return Fix(f"rename it to {code(meant.name)}", meant.is_safe, (RenameKey(path, meant.name),)) if meant else None


def flatten_state(path: JsonPath, value: dict[str, Any] | list[Any], scene: Scene) -> Advice | Fix:
    """Replaces an object or an array in `state` with its values, written where they are used."""
    card, state, key = scene.card, path[:-1], str(path[-1])
    if card.has_formulas:
        return _constant_with_formulas(path, scene)
    help = "`state` holds one starting value for each control; write other data where it is used"
    members = value if isinstance(value, dict) else {"length": float(len(value))}
    members = {name: member for name, member in members.items() if isinstance(member, str | float | bool)}
    used = [name.partition(".")[2] for name in scene.once(_uses) if name.partition(".")[0] == key]
    # Such an id has to be renamed to `key_name` first.
    waits_for_renaming = any(f"{key}.{name}" in card.controls for name in members)
    if waits_for_renaming or not set(used) <= members.keys():
        return Advice(help)
    ids = {name: each for name in members for each in (name, f"{key}_{name}") if each in card.controls}
    changes: list[Change] = [Remove(path)]
    if ids and card.spec:
        starts = {ids[name]: scene.as_written((*path, name), members[name]) for name in ids}
        others = {name: other for name, other in card.spec.written("state").items() if name != key}
        changes = [SetValue(state, starts | {name: scene.as_written((*state, name), others[name]) for name in others})]
    for name in used:
        source = ids.get(name) or as_expression((*path, name), members[name], scene)
        changes += _written_at_uses(f"{key}.{name}", source, scene, state)
    return Advice(help, unsafe_fix("write its values where they are used, and remove the rest", *changes))


def inline_variables(path: JsonPath, variables: object, scene: Scene) -> Fix | None:
    """Writes each variable of a block such as `computed` where it is used. A formula may use those above it."""
    if not isinstance(variables, dict) or len(variables) > _MOST_VARIABLES:
        return None
    sources: dict[str, str] = {}
    splices = []
    for name, value in variables.items():
        if not isinstance(value, str | float | bool) or "(" in name:
            return None
        is_formula = path[-1] in FORMULA_BLOCKS and isinstance(value, str) and "{" not in value
        source = as_operand(str(value)) if is_formula else as_expression((*path, name), value, scene)
        if (expression := parse_expression(source)).problems:  # Inlining would repeat its errors at each use.
            return None
        for token in reversed(expression.name_tokens()):
            if token.text in variables and token.text not in sources:
                return None
            source = source[: token.start] + sources.get(token.text, token.text) + source[token.end :]
        if len(source) > MAX_LENGTH:
            return None
        sources[name] = source
        splices += _written_at_uses(name, source, scene, path)
    return unsafe_fix("write each formula where it is used, and remove the block", Remove(path), *splices)
