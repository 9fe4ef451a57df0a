"""The JSON fences of a Markdown text, also in lists and quotes."""

import re
from collections.abc import Iterator

from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.lines import Lines

_LANGUAGES = ("", "json", "jsonc", "json5", "dsh")
_EXEMPTION = re.compile(r"<!--\s*dsh-lsp[:\s-]*(?:ignore|skip|off|disable)\b.*-->", re.DOTALL)


def json_fences(file: Excerpt) -> Iterator[Excerpt]:
    from markdown_it import MarkdownIt  # Only Markdown pays for the import.

    if "```" not in file.text and "~~~" not in file.text:
        return
    lines, exempt = Lines(file.text), False
    for token in MarkdownIt("commonmark").disable(["inline", "text_join"]).parse(file.text):
        if token.type == "fence" and token.map and not exempt:
            language = re.split(r"[\s,{:]", token.info.strip().lower())[0]
            if language in _LANGUAGES and "{" in token.content:
                yield _fence(file, lines, token.map[0] + 1, token.content)
        if token.type in ("html_block", "inline"):
            exempt = bool(_EXEMPTION.search(token.content.strip().rpartition("\n")[2]))
        elif token.type == "fence":
            exempt = False


def _fence(file: Excerpt, lines: Lines, first_line: int, content: str) -> Excerpt:
    """Each line of the content is the end of a line of the file, but for tabs that became spaces."""
    inner: list[int] = []
    outer: list[int] = []
    at, prefix = 0, ""
    rows = content.removesuffix("\n").split("\n")
    for number, row in enumerate(rows, first_line):
        start = lines.starts[number]
        end, bare = start + len(lines.line(number)), row.lstrip(" \t")
        text_start = end - len(bare)
        row_start = max(end - len(row), start)
        prefix = prefix or file.text[start:row_start]
        inner += at, at + len(row) - len(bare)
        outer += row_start, text_start
        at += len(row) + 1
    return Excerpt("\n".join(rows), file, inner, outer, lambda new: new.replace("\n", "\n" + prefix))
