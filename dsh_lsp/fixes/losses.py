"""The last check on a fix in a card with formulas: it may move or respell a formula or a loop, but never drop one.

Most fixers know only plain cards. To them, what a formula gives in one round looks like a value that the author wrote.
"""

import re
from collections import Counter
from collections.abc import Iterator

from dsh_lsp.fixes.scene import Scene
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.model.fixes import AddQuotes, Fix, InsertBeside, Remove, SetValue, Unwrap, Verbatim, Wrap
from dsh_lsp.model.places import JsonPath
from dsh_lsp.syntax.json_parser import parse_json

_WORD = re.compile(r"\w+")


def loses_a_formula(fix: Fix, scene: Scene) -> bool:
    """Whether the fix drops a formula.

    Words are compared, since a fix may remove a formula's `{= }`, or put one formula inside another.
    """
    lost, kept, root = Counter[str](), Counter[str](), scene.request.path
    for change in fix.changes:
        if not isinstance(change, Remove | SetValue | Unwrap | AddQuotes | Wrap):
            kept.update(_words(change.value) if isinstance(change, InsertBeside) else ())
            continue
        found = scene.request.document.find(change.path)
        old = found.node.value if found.exact else None
        if isinstance(old, str) and change.path in (root, (*root, "spec"), (*root, "source")):
            continue  # This is the card as JSON text, which a fix only unwraps.
        if isinstance(change, Wrap) and not _is_computed(change.path, scene):
            continue
        lost.update(_formula_words(old))
        if isinstance(change, Unwrap) and isinstance(old, dict | list):
            kept.update(_words(old[change.step]))  # type: ignore[index]
        elif isinstance(change, SetValue):
            kept.update(_words(change.value))
    return not lost <= kept


def _is_computed(path: JsonPath, scene: Scene) -> bool:
    return isinstance(scene.card, FormulaCard) and any(site.path == path for site in scene.card.constants)


def _parts(value: object) -> Iterator[object]:
    stack = [value]
    while stack:
        part = stack.pop()
        if isinstance(part, Verbatim):
            part = parse_json(part.text).root.value
        yield part
        stack += [*part, *part.values()] if isinstance(part, dict) else part if isinstance(part, list) else ()


def _formula_words(value: object) -> Iterator[str]:
    for part in _parts(value):
        if isinstance(part, dict) and part.keys() >= {"for", "each"}:
            yield from ("for", "each")
        elif isinstance(part, str) and "{=" in part:
            yield from _WORD.findall(part[part.index("{=") :])


def _words(value: object) -> Iterator[str]:
    return (word for part in _parts(value) if isinstance(part, str) for word in _WORD.findall(part))
