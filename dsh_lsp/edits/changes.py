"""Turns changes to a payload's structure into text edits that keep the author's layout."""

import re
from collections.abc import Iterable, Sequence

from dsh_lsp.edits.style import Style
from dsh_lsp.model.fixes import (
    WRAPPED,
    AddQuotes,
    Change,
    Dissolve,
    InsertBeside,
    Nest,
    Remove,
    RenameKey,
    SetValue,
    Splice,
    TextEdit,
    Unwrap,
    Verbatim,
    Wrap,
)
from dsh_lsp.syntax.document import Document, Found
from dsh_lsp.syntax.json_tree import JsonNode
from dsh_lsp.syntax.json_writer import json_text, string_text
from dsh_lsp.syntax.verbatim import line_start, margin_at, verbatim

_COMMENT_OR_COMMA = re.compile(r"(?P<comment>(?://|#).*|/\*[\s\S]*?\*/)|[,，]")


def text_edits(document: Document, changes: Sequence[Change]) -> list[TextEdit]:
    """Returns the edits that make these changes in the file, in order."""
    removed = {document.find(change.path).node for change in changes if isinstance(change, Remove)}
    edits = []
    for change in changes:
        if isinstance(change, Splice):
            excerpt, start, end = document.resolve(change.place)
            edits.append(excerpt.edit(start, end, change.text))
            continue
        goes_inside = isinstance(change, Nest) or (isinstance(change, Wrap) and change.is_payload)
        found = document.find_structure(change.path) if goes_inside else document.find(change.path)
        edits += (found.document.excerpt.edit(*edit) for edit in _edits(found, change, removed))
    return sorted((edit for edit in edits if edit.text or edit.start < edit.end), key=lambda edit: edit[:2])


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    pieces: list[str] = []
    at = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += text[at:start], new
        at = end
    return "".join([*pieces, text[at:]])


def _edits(found: Found, change: Change, removed: set[JsonNode]) -> list[TextEdit]:
    """Returns the edits for one change. Their offsets are in the text that holds the node, not in the file."""
    node, text = found.node, found.document.text
    match change:
        case Remove() if found.exact and found.parent:
            return _removal(text, found.parent, node, removed)
        case RenameKey(_, name) if found.key:
            return [TextEdit(found.key.start, found.key.end, string_text(name))]
        case SetValue(_, value) if found.exact:
            return [_replacement(found, value)]
        case SetValue(path, value):
            return [_new_member(text, node, str(path[-1]), value)]
        case AddQuotes():
            return [TextEdit(node.start, node.start, '"'), TextEdit(node.end, node.end, '"')]
        case Wrap(_, container):
            return [_replacement(found, _filled(container, _own_text(text, node.start, node.end)))]
        case Unwrap(_, step) if child := node.entry(step):
            return [_replacement(found, _own_text(text, child.node.start, child.node.end))]
        case Dissolve(_, key) if (child := node.entry(key)) and (items := child.node.entries):
            return [_replacement(found, _own_text(text, items[0].start, items[-1].node.end))]
        case InsertBeside(_, value, is_before):
            return [_new_item(found, value, is_before)]
        case Nest(_, key, staying):
            return [_nesting(found, key, staying)]
    return []


def _own_text(text: str, start: int, end: int) -> Verbatim:
    return verbatim(text[start:end], margin_at(text, start))


def _filled(container: object, content: Verbatim) -> object:
    if isinstance(container, dict):
        return {key: _filled(member, content) for key, member in container.items()}
    if isinstance(container, list):
        return [_filled(item, content) for item in container]
    return content if container is WRAPPED else container


def _has_lines(text: str, node: JsonNode) -> bool:
    return text.find("\n", node.start, node.end) >= 0


def _separator(text: str, entry_start: int) -> str:
    """What to put between this entry and a new one."""
    start = line_start(text, entry_start)
    has_own_line = bool(start) and not text[start:entry_start].strip()
    return f",\n{margin_at(text, entry_start)}" if has_own_line else f",{Style.of(text, entry_start).gap}"


def _written(text: str, value: object, at: int, within: JsonNode, *, as_block: bool = False) -> str:
    """Writes a value for insertion at an offset. A container that is on one line stays on one line."""
    if isinstance(value, str | float | bool):
        return json_text(value)
    style = Style.of(text, within.start)
    if _has_lines(text, within):
        return style.laid_out(value, margin_at(text, at), as_block=as_block)
    return style.on_one_line(value)


def _replacement(found: Found, value: object) -> TextEdit:
    node, text = found.node, found.document.text
    return TextEdit(node.start, node.end, _written(text, value, node.start, found.parent or node))


def _new_member(text: str, container: JsonNode, key: str, value: object) -> TextEdit:
    """Appends a member, with the same spacing before it as the last one has."""
    last = container.entries[-1] if container.entries else None
    member = Style.of(text, container.start).key(key) + _written(
        text, value, last.start if last else container.start, container
    )
    if last is None:
        return TextEdit(container.start + 1, container.start + 1, member)
    return TextEdit(last.node.end, last.node.end, _separator(text, last.start) + member)


def _new_item(found: Found, value: object, is_before: bool) -> TextEdit:
    node, text = found.node, found.document.text
    item = _written(text, value, node.start, found.parent or node, as_block=_has_lines(text, node))
    if is_before:
        return TextEdit(node.start, node.start, item + _separator(text, node.start))
    return TextEdit(node.end, node.end, _separator(text, node.start) + item)


def _nesting(found: Found, key: str, staying: tuple[str, ...]) -> TextEdit:
    node, text = found.node, found.document.text
    kept = {name: entry.node for name in staying if (entry := node.entry(name))}
    removals = [edit for member in kept.values() for edit in _removal(text, node, member, set(kept.values()))]
    inner = verbatim(apply_edits(text[: node.end], removals)[node.start :], margin_at(text, node.start))
    return _replacement(found, {key: inner} | {name: _own_text(text, n.start, n.end) for name, n in kept.items()})


def _removal(text: str, parent: JsonNode, node: JsonNode, removed: set[JsonNode]) -> list[TextEdit]:
    """Removes an entry and one comma beside it, and leaves no blank line."""
    entries = parent.entries
    index = next(index for index, entry in enumerate(entries) if entry.node is node)
    start = entries[index].start
    if any(entry.node not in removed for entry in entries[index + 1 :]):
        gaps = [(node.end, entries[index + 1].start)]
    elif index:
        gaps = [(entries[index - 1].node.end, start)]
    else:
        is_alone = len(entries) == 1 and parent.closed
        gaps = [(parent.start + 1, start), (node.end, parent.end - 1 if is_alone else node.end)]
    return [TextEdit(start, node.end, ""), *(TextEdit(*gap, _comments_in(text[gap[0] : gap[1]])) for gap in gaps)]


def _comments_in(gap: str) -> str:
    """Returns the comments between two entries, which have to be kept."""
    rest = _COMMENT_OR_COMMA.sub(lambda match: match["comment"] or "", gap)
    return verbatim(rest.lstrip(" ")).text if rest.strip() else ""
