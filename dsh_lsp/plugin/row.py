"""The plugin's row in the text of a `cordis.patch.yml`.

The file is the user's, so it is edited as text and never written anew from its data. Each edit is then read back,
and refused if any other row would mean something else. Our row is known by its module, since any row may have any id.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.patch_file import every_row, read_patches, running_rows, with_spaces_for_tabs

Config = Mapping[str, str | bool]

_ID = "dsh-lsp"
_SPARE_ID = "dsh-lsp-python"  # DSH has a plugin for language servers, whose row may have the first id.
_MODULE = re.compile(r"(^|[/\\])dsh_lsp[/\\]plugin[/\\]module[/\\]index\.mjs$")
# The comment on the row says what was there before it, so that removing it can restore that.
_ADDED = "# Added by dsh-lsp"
_ADDED_WITH_LIST = f"{_ADDED}, to a file with no list"
_ADDED_WITH_FILE = f"{_ADDED}, with this file"
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*#[^\r\n]*")
_BOM = "\ufeff"


class Row(NamedTuple):
    module: str
    config: Mapping[str, object]


class _Found(NamedTuple):
    row: MappingNode
    entry: Node  # What goes with it: the whole patch, unless that inserts other rows too.
    holder: SequenceNode  # The list in which the entry stands.


def patch_text(module: str, config: Config, comment: str = _ADDED, row_id: str = _ID) -> str:
    lines = [f"- insert: {comment}", f"    - id: {row_id}", f"      name: {_spelled(module)}", "      config:"]
    return "\n".join(lines + [f"        {key}: {_spelled(value)}" for key, value in config.items()])


def has_row(text: str) -> bool:
    return _find(_patches(text)) is not None


def running_row(*layers: str) -> Row | None:
    """The row as DSH starts it, after the patches of these files. None if it is absent or disabled."""
    for row in running_rows([], [patch for text in layers for patch in read_patches(text, "it")]):
        if _is_ours(row.get("name")):
            config = row.get("config")
            return Row(row["name"], config if isinstance(config, dict) else {})
    return None


def _free_id(*texts: str) -> str:
    """An id for our row that no other plugin's row in these files has, even a disabled one."""
    rows = (row for text in texts for row in every_row(read_patches(text, "it")))
    is_taken = any(row.get("id") == _ID and "name" in row and not _is_ours(row["name"]) for row in rows)
    return _SPARE_ID if is_taken else _ID


def with_row(text: str | None, module: str, config: Config, other_layers: Sequence[str] = ()) -> str:
    """`text` is None if there is no file. A row that is there keeps its id, and what `config` does not name."""
    row_id = _free_id(text or "", *other_layers)
    if text is None:
        return patch_text(module, config, _ADDED_WITH_FILE, row_id) + "\n"
    patches = _patches(text)
    found = _find(patches)
    edited = _updated(text, found.row, module, config) if found else _appended(text, patches, module, config, row_id)
    _verify(text, edited, is_installed=True)
    return edited


def without_row(text: str) -> str | None:
    """None if the file was made for the row, and holds nothing else."""
    patches = _patches(text)
    if not (found := _find(patches)):
        return text
    edited = _without_flow_entry(text, found) if found.holder.flow_style else _without_block_entry(text, found)
    _verify(text, edited or "", is_installed=False)
    return edited


def _without_block_entry(text: str, found: _Found) -> str | None:
    start = text.rfind("-", 0, found.entry.start_mark.index)
    before, entry, after = text[:start], text[start : _end_of(found.entry)], text[_end_of(found.entry) :]
    if _ADDED_WITH_FILE in entry and not (before + after).strip():
        return None
    newline = _newline_of(text)
    kept = _COMMENT_LINE.findall(entry)
    if len(found.holder.value) == 1 and _ADDED_WITH_LIST not in entry:
        kept.append("[]")  # DSH does not start on a file with no list.
    if kept:
        return before + newline.join(kept) + after
    if (line_start := before.rstrip(" ")).endswith(newline) and after[:1] in ("", "\r", "\n"):
        return line_start.removesuffix(newline) + after
    return line_start + after.removeprefix(newline)


def _without_flow_entry(text: str, found: _Found) -> str:
    """A comma goes with the entry: the one before it, unless there is none or a comment stands between."""
    start, end = found.entry.start_mark.index, found.entry.end_mark.index
    if _COMMENT_LINE.search(text, start, end):
        raise DshError("its row for dsh-lsp holds a comment")
    earlier = found.holder.value[: found.holder.value.index(found.entry)]
    if earlier and text[earlier[-1].end_mark.index : start].strip() == ",":
        return text[: earlier[-1].end_mark.index] + text[end:]
    return text[:start] + re.sub(r"\A\s*,", "", text[end:])


def _appended(text: str, patches: SequenceNode | None, module: str, config: Config, row_id: str) -> str:
    newline = _newline_of(text)
    indent = " " * patches.start_mark.column if patches else ""
    patch = patch_text(module, config, _ADDED if patches else _ADDED_WITH_LIST, row_id).replace("\n", newline + indent)
    if patches and patches.flow_style:
        start, end = patches.start_mark.index, patches.end_mark.index
        if text[start:end] == "[]":
            return text[:start] + patch + text[end:]
        place, comma = (patches.value[-1].end_mark.index, ", ") if patches.value else (text.index("[", start) + 1, "")
        return text[:place] + comma + _flow_patch_text(module, config, row_id) + text[place:]
    if not text.removeprefix(_BOM):
        return text + patch + newline
    body = text.removesuffix(newline)
    return body + newline + indent + patch + text[len(body) :]


def _flow_patch_text(module: str, config: Config, row_id: str) -> str:
    """With its keys quoted, since a list in brackets is often JSON that another program wrote."""
    settings = ", ".join(f'"{key}": {_spelled(value)}' for key, value in config.items())
    return f'{{"insert": [{{"id": "{row_id}", "name": {_spelled(module)}, "config": {{{settings}}}}}]}}'


def _updated(text: str, row: MappingNode, module: str, config: Config) -> str:
    fields = _fields(row)
    settings = fields.get("config")
    if not isinstance(settings, MappingNode) or not settings.value:
        raise DshError("its row for dsh-lsp has no `config`")
    present, first_key = _fields(settings), settings.value[0][0].start_mark
    separator = ", " if settings.flow_style else _newline_of(text) + " " * first_key.column
    wanted = [(fields["name"], module), *((present[key], value) for key, value in config.items() if key in present)]
    edits = [
        (node.start_mark.index, node.end_mark.index, _spelled(value)) for node, value in wanted if _value(node) != value
    ]
    missing = "".join(f"{key}: {_spelled(value)}{separator}" for key, value in config.items() if key not in present)
    for start, end, replacement in sorted([*edits, (first_key.index, first_key.index, missing)], reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def _verify(text: str, edited: str, *, is_installed: bool) -> None:
    try:
        is_right = has_row(edited) == is_installed and _other_rows(edited) == _other_rows(text)
    except DshError:
        is_right = False
    if not is_right:
        raise DshError("an edit could change its other rows")


def _other_rows(text: str) -> list[str]:
    patches = _patches(text)
    if found := _find(patches):
        found.holder.value.remove(found.entry)
    return [yaml.serialize(patch, canonical=True) for patch in _items(patches)]


def _patches(text: str) -> SequenceNode | None:
    """The syntax, with offsets. A tag such as `!!js` is never evaluated."""
    read_patches(text, "it")  # It says what is wrong with a file that DSH could not read.
    root: Node | None = yaml.compose(with_spaces_for_tabs(text), yaml.BaseLoader)
    if root is None or root.start_mark.index == root.end_mark.index:  # The latter after a lone `---`.
        return None
    if not (isinstance(root, SequenceNode) and all(map(_is_mapping, root.value))):
        raise DshError("it is not a YAML list of patches")
    return root


def _find(patches: SequenceNode | None) -> _Found | None:
    found = list(_our_rows(patches)) if patches else []
    if len(found) > 1:
        raise DshError(f"it has {len(found)} rows for dsh-lsp")
    return found[0] if found else None


def _our_rows(patches: SequenceNode) -> Iterator[_Found]:
    lists = [(patch, _fields(patch).get("insert")) for patch in patches.value]
    seen = set()  # Through an alias, a group can hold itself.
    for patch, rows in lists:
        if not isinstance(rows, SequenceNode) or id(rows) in seen:
            continue
        seen.add(id(rows))
        for row in rows.value:
            fields = _fields(row)
            if _is_ours(_value(fields.get("name"))):
                yield _Found(row, patch, patches) if patch and len(rows.value) == 1 else _Found(row, row, rows)
            elif _value(fields.get("group")) is True:
                lists.append((None, fields.get("config")))


def _is_ours(name: object) -> bool:
    return isinstance(name, str) and _MODULE.search(name) is not None


def _is_mapping(node: Node) -> bool:
    return isinstance(node, MappingNode)


def _items(node: Node | None) -> list[Node]:
    return node.value if isinstance(node, SequenceNode) else []


def _fields(node: Node | None) -> dict[str, Node]:
    return {str(_value(key)): value for key, value in node.value} if isinstance(node, MappingNode) else {}


def _value(node: Node | None) -> str | bool:
    """Empty for anything but a scalar."""
    if not isinstance(node, ScalarNode):
        return ""
    text: str = node.value
    return text.lower() == "true" if node.style is None and text.lower() in ("true", "false") else text


def _end_of(node: Node) -> int:
    """A block's own end lies past the comments that follow it."""
    while isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
        last = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
        if last.start_mark.index <= node.start_mark.index:
            raise DshError("its row for dsh-lsp ends in an alias")
        node = last
    return node.end_mark.index


def _spelled(value: str | bool) -> str:
    """In ASCII, with escapes, so that a path survives any console that it is printed on or pasted from."""
    if isinstance(value, bool):
        return str(value).lower()
    return yaml.dump(value, default_style='"', width=float("inf")).rstrip()


def _newline_of(text: str) -> str:
    return next((newline for newline in ("\r\n", "\r") if newline in text), "\n")
