"""Structural changes to text edits that keep the author's layout."""

from collections.abc import Iterable, Sequence

from dsh_lsp.model.fixes import Change, Dissolve, Remove, RenameKey, SetValue, Splice, TextEdit, Unwrap, Wrap
from dsh_lsp.syntax.document import Document, Found
from dsh_lsp.syntax.json_tree import JsonNode
from dsh_lsp.syntax.json_writer import json_text, string_text


def text_edits(document: Document, changes: Sequence[Change]) -> list[TextEdit]:
    """Edits to the file, in order."""
    removed = [document.find(change.path) for change in changes if isinstance(change, Remove)]
    gone = {found.node for found in removed}
    edits = [_removal(found, gone) for found in removed]
    edits += (edit for change in changes for edit in _edits(document, change))
    return sorted((edit for edit in edits if edit.text or edit.start < edit.end), key=lambda edit: edit[:2])


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    pieces: list[str] = []
    at = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += text[at:start], new
        at = end
    return "".join([*pieces, text[at:]])


def _edits(document: Document, change: Change) -> list[TextEdit]:
    if isinstance(change, Splice):
        excerpt, start, end = document.resolve(change.place)
        return [excerpt.edit(start, end, change.text)]
    found = document.find(change.path)
    if isinstance(change, Wrap) and change.before.startswith("{") and change.path[-1:] == ("arguments",):
        found = document.find_structure(change.path)  # A call's arguments may be JSON text.
    node, edit = found.node, found.document.excerpt.edit
    match change:
        case RenameKey(_, name) if found.key:
            return [edit(found.key.start, found.key.end, string_text(name))]
        case SetValue(_, value) if found.exact:
            return [edit(node.start, node.end, json_text(value, spaced=True))]
        case SetValue(path, value):
            return [_insertion(found, str(path[-1]), value)]
        case Wrap(_, before, after):
            return [edit(node.start, node.start, before), edit(node.end, node.end, after)]
        case Unwrap(_, step) if child := node.entry(step):
            return [edit(node.start, child.node.start, ""), edit(child.node.end, node.end, "")]
        case Dissolve(_, key) if (child := node.entry(key)) and (items := child.node.entries):
            return [edit(node.start, items[0].start, ""), edit(items[-1].node.end, node.end, "")]
    return []


def _insertion(found: Found, key: str, value: object) -> TextEdit:
    """A new last member, set off as the present last one is."""
    node, text = found.node, found.document.text
    member = f"{string_text(key)}: {json_text(value, spaced=True)}"
    if not node.entries:
        return found.document.excerpt.edit(node.start + 1, node.start + 1, member)
    last = node.entries[-1]
    line = text[text.rfind("\n", 0, last.start) + 1 : last.start]
    separator = ", " if line.strip() else f",\n{line}"
    return found.document.excerpt.edit(last.node.end, last.node.end, separator + member)


def _removal(found: Found, removed: set[JsonNode]) -> TextEdit:
    """An entry goes with one of its commas, and leaves no blank line."""
    assert found.parent
    entries = found.parent.entries
    index = next(index for index, entry in enumerate(entries) if entry.node is found.node)
    if any(entry.node not in removed for entry in entries[index + 1 :]):
        start, end = entries[index].start, entries[index + 1].start
    elif index:
        start, end = entries[index - 1].node.end, found.node.end
    else:
        is_alone = len(entries) == 1 and found.parent.closed
        start, end = found.parent.start + 1, found.parent.end - 1 if is_alone else found.node.end
    return found.document.excerpt.edit(start, end, "")
