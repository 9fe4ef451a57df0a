"""The JSON fences of a Markdown or MDX text, and what the comments before them say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dsh_lsp.model.caches import cached
from dsh_lsp.sources.assembly import part_of
from dsh_lsp.sources.blocks import Block, Location, Marks, Signs
from dsh_lsp.sources.calls import call_by_any_keys, call_in
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.lines import Lines

_JSON_LANGUAGES = ("", "json", "jsonc", "json5")
_OUR_LANGUAGES = ("dsh", "dshx")
_COMMENT = re.compile(r"(?:<!--|\{\s*/\*)\s*dsh-lsp[:\s-]*(.{0,1000}?)(?:-->|\*/\s*\})", re.DOTALL)
_IGNORE_WORDS = ("ignore", "skip", "off", "disable")
_BARE_FENCE_LINE = re.compile(r"\n {0,3}(?:`{3,}|~{3,})[ \t]*\r?(?=\n)")
# This matches an admonition of MyST or Obsidian. A fence inside it is shorter, so its length bounds the nesting.
_FENCED_ADMONITION = re.compile(r"[`~]{4,8}(?:\{(?!code)[a-z-]+\}|ad-)")
_MOST_TRIES = 4


class _Section(NamedTuple):
    fences: tuple[Block, ...]
    is_complete: bool  # The section ends by closing a top-level fence, so nothing after it depends on it.


def fences(file: Excerpt) -> Iterator[Block]:
    """Yields the JSON fences.

    The text is parsed a section at a time, so that after an edit the other sections come from the cache.
    """
    text = file.text
    if "```" not in text and "~~~" not in text:
        return
    ends = [*(match.end() + 1 for match in _BARE_FENCE_LINE.finditer(text)), len(text)]
    start = index = tries = 0
    while start < len(text):
        end = ends[min(index, len(ends) - 1)]
        section = _section(text[start:end])
        if section.is_complete or end == len(text):
            placed = part_of(file, start, end)
            yield from (Block(fence.excerpt.within(placed), fence.marks) for fence in section.fences)
            start, index, tries = end, index + 1, 0
        else:  # Each attempt parses the section from its start, so each must reach much further.
            tries += 1
            index += 1 if tries < _MOST_TRIES else 2**tries


@cached
def _section(text: str) -> _Section:
    from dsh_lsp.sources.markdown_parser import markdown_parser  # Only Markdown pays for the import.

    whole, lines = Excerpt(text), Lines(text)
    found: list[Block] = []
    comments: list[str] = []
    is_complete = False
    for token in markdown_parser().parse(text):
        is_complete = False
        if token.type in ("html_block", "inline"):
            comments = _comments_at_end(token.content, comments)
        elif token.type == "fence" and token.map:
            first, end = token.map
            language = re.split(r"[\s,{:]", token.info.strip().lower())[0]
            is_closed = end - first - 2 == token.content.count("\n")
            if is_closed and _FENCED_ADMONITION.match(token.markup + token.info.strip()):
                found += fences(_content(whole, lines, first + 1, token.content))
            elif language in _OUR_LANGUAGES or (language in _JSON_LANGUAGES and "{" in token.content):
                found.append(Block(_content(whole, lines, first + 1, token.content), _marks(language, comments)))
            is_complete, comments = is_closed and token.level == 0, []
    return _Section(tuple(found), is_complete)


def _comments_at_end(text: str, earlier: list[str]) -> list[str]:
    """Returns our comments that stand at the end of the text, with no other text after them."""
    comments = [*earlier[-8:]]
    for index, piece in enumerate(_COMMENT.split(text)):
        if index % 2:
            comments.append(piece)
        elif piece.strip():
            comments = []
    return comments


def _marks(language: str, comments: list[str]) -> Marks:
    is_template, ignored = False, None
    for comment in comments:
        words = re.findall(r"\w[\w-]*", comment)
        if words[:1] == ["template"]:
            is_template, words = True, words[1:]
        if words and words[0].partition("-")[0] in _IGNORE_WORDS:
            ignored = (*(ignored or ()), *words[1:])
    return Marks(language in _OUR_LANGUAGES, language == "dshx", is_template, ignored)


def _content(section: Excerpt, lines: Lines, first_line: int, content: str) -> Excerpt:
    """Maps a fence's content to the section.

    Each of its lines is the end of a line of the section, except that tabs may have become spaces.
    """
    if not content:
        start = lines.starts[first_line] if first_line < len(lines.starts) else len(section.text)
        return part_of(section, start, start)
    inner: list[int] = []
    outer: list[int] = []
    at, prefix = 0, ""
    rows = content.removesuffix("\n").split("\n")
    for number, row in enumerate(rows, first_line):
        start = lines.starts[number]
        end, bare = start + len(lines.line(number)), row.lstrip(" \t")
        text_start = end - len(bare)
        row_start = max(end - len(row), start)
        prefix = prefix or section.text[start:row_start]
        inner += at, at + len(row) - len(bare)
        outer += row_start, text_start
        at += len(row) + 1
    return Excerpt("\n".join(rows), section, inner, outer, lambda new: new.replace("\n", "\n" + prefix))


def locate_in_fence(document: Document, marks: Marks, signs: Signs) -> list[Location]:
    """Locates a fence's payload.

    A manual has all sorts of JSON, so only what is evidently ours counts, and even a `dsh` fence may hold commands.
    """
    value = document.root.value
    call = call_in(value)
    if not call and isinstance(value, dict) and (other := call_by_any_keys(value)) and signs.names_our_tool(other):
        call = other
    is_ours = signs.names_our_tool(call) if call else signs.is_evident(value) or signs.is_node(value)
    if is_ours or (marks.is_tagged and document.text.lstrip().startswith("{") and not call):
        return [Location(document, call, may_be_node=True)]
    return []
