"""Fixes as a unified diff, which `git apply -p0` and `patch -p0` take."""

import difflib
import io
import sys
from collections.abc import Iterator

from dsh_lsp.cli.terminal import print_lines, write_source
from dsh_lsp.workspace.files import form_of

_CONTEXT = 3


def print_diff(name: str, before: str, after: str) -> None:
    if before == after:
        return
    old, new = (io.StringIO(text, newline="\n").readlines() for text in (before, after))
    if form_of(name) == "lines" and len(old) == len(new):
        hunks = list(_line_for_line(old, new))
    else:
        hunks = list(difflib.unified_diff(old, new, n=_CONTEXT))[2:]
    label = name + "\t" * (" " in name)  # Without a tab, `patch` ends the name at the blank.
    body = (line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in hunks)
    diff = f"--- {label}\n+++ {label}\n" + "".join(body)
    if sys.stdout.isatty():
        print_lines(diff.replace("\r\n", "\n").removesuffix("\n"))
    else:
        write_source(diff)


def _line_for_line(old: list[str], new: list[str]) -> Iterator[str]:
    """A record stays on its line. difflib would search for moved lines, which takes minutes in a long file."""
    spans: list[list[int]] = []
    for index in (index for index, line in enumerate(old) if line != new[index]):
        start, end = max(index - _CONTEXT, 0), min(index + _CONTEXT + 1, len(old))
        if spans and start <= spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    for start, end in spans:
        yield f"@@ -{start + 1},{end - start} +{start + 1},{end - start} @@\n"
        for was, now in zip(old[start:end], new[start:end], strict=True):
            yield from [f" {was}"] if was == now else [f"-{was}", f"+{now}"]
