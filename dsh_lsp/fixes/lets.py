"""Fixes that move what a card with formulas defines elsewhere, such as in `state` or `computed`, into its `let`."""

from collections.abc import Mapping
from typing import Any

from dsh_lsp.fixes.scene import Scene
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.lets import SIGNATURE, is_name
from dsh_lsp.model.fixes import Change, Fix, Remove, RenameKey, SetValue, unsafe_fix
from dsh_lsp.model.places import JsonPath
from dsh_lsp.syntax.expression import MAX_FORMULA_LENGTH
from dsh_lsp.syntax.expression_writer import literal
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.syntax.rich_text import parse_rich_text

FORMULA_BLOCKS = ("let", "computed", "derived")  # Their strings are formulas. Elsewhere a string is text.


def words_in_card(scene: Scene) -> set[str]:
    """Returns the words in the card's formulas, and each field's text, which may be a name: `"items": "fruits"`."""
    card = scene.card
    texts = {value for node in card.nodes for value in node.raw.values() if isinstance(value, str)}
    return texts.union(*map(scene.words_in, card.sites + card.stray_sites))


def state_into_let(scene: Scene) -> Fix | None:
    """Moves all the constants in `state` into `let` at once, since separate fixes might each add a `let`."""
    card, spec = scene.card, scene.card.spec
    if spec is None or not isinstance(state := spec.written("state"), dict):
        return None
    path = spec.path_of("state")
    words = scene.once(words_in_card)
    constants = {key: value for key, value in state.items() if key in words and key not in card.controls}
    constants = {key: value for key, value in constants.items() if key not in card.row_control_ids}
    removals: list[Change] = (
        [Remove(path)] if len(constants) == len(state) else [Remove((*path, key)) for key in constants]
    )
    return _into_let("move the constants of `state` into `let`", path, constants, removals, scene)


def block_into_let(path: JsonPath, block: object, scene: Scene) -> Fix | None:
    """Moves the entries of a block such as `computed` or `constants` into `let`."""
    return (
        _into_let("move its entries into `let`", path, block, [Remove(path)], scene)
        if isinstance(block, dict)
        else None
    )


def data_into_let(path: JsonPath, data: object, scene: Scene) -> Fix | None:
    return _into_let("move it into `let`", path[:-1], {str(path[-1]): data}, [Remove(path)], scene)


def _into_let(
    title: str, holder: JsonPath, entries: Mapping[str, Any], removals: list[Change], scene: Scene
) -> Fix | None:
    card, spec = scene.card, scene.card.spec
    assert isinstance(card, FormulaCard) and spec
    values = {key: _as_entry((*holder, key), value, scene) for key, value in entries.items()}
    names = [match["name"] if (match := SIGNATURE.fullmatch(key)) else "" for key in entries]
    present, path = spec.raw.get("let", {}), (*spec.path, "let")
    is_free = isinstance(present, dict) and all(is_name(name) and not card.declares(name) for name in names)
    if not (values and is_free and present.keys().isdisjoint(values)) or None in values.values():
        return None
    if "let" in spec.raw:
        return unsafe_fix(title, *removals, *(SetValue((*path, key), value) for key, value in values.items()))
    if removals == [Remove(holder)]:  # The block becomes `let` where it stands.
        texts = (SetValue((*holder, key), value) for key, value in values.items() if isinstance(value, str))
        return unsafe_fix(title, RenameKey(holder, "let"), *texts)
    return unsafe_fix(title, *removals, SetValue(path, values))


def _as_entry(path: JsonPath, value: object, scene: Scene) -> object:
    """Converts a value to an entry of `let`, or returns None if it cannot be one.

    In `let` a string is a bare formula, and data cannot hold formulas.
    """
    if not isinstance(value, str):
        return None if value is None or "{=" in json_text(value) else scene.as_written(path, value)
    rich = parse_rich_text(value, (), MAX_FORMULA_LENGTH, True)
    if rich.embeds:
        return rich.embeds[0].expression.text if rich.is_one_expression and not rich.problems else None
    return value if path[-2:-1] and path[-2] in FORMULA_BLOCKS else literal(value)
