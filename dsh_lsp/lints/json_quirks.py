"""Valid JSON that loses something on its way to the host."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from dsh_lsp.compiler.request import Request
from dsh_lsp.lints.host_bugs import HOST_BUG
from dsh_lsp.model.findings import Finding, Rule, TextFinding, example
from dsh_lsp.model.fixes import SetValue, TextEdit, TextFix, replacement, safe_fix
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.json_numbers import GROUPED_NUMBER
from dsh_lsp.syntax.json_tree import Entry, JsonNode

DUPLICATE_KEY = Rule(
    "duplicate-key",
    "warning",
    "An object has the same key twice. The last one counts, and the earlier one is lost.",
    wrong=example('{"kind": "text", "text": "First", "text": "Second"}'),
    right=example('{"kind": "text", "text": "First"}', '{"kind": "text", "text": "Second"}'),
)

SPLIT_NUMBER = Rule(
    "split-number",
    "warning",
    """A number in an array has a thousands separator, so JSON reads it as several numbers.

    It is reported where some of the array's commas have a blank after them, and all the others have three digits. A
    formula's lists and arguments are read alike: `min(x, 2,500)` is at most 2.""",
    wrong=example('{"kind": "sparkline", "values": [1,200, 3,400]}'),
    right=example('{"kind": "sparkline", "values": [1200, 3400]}'),
)

_GROUPED = GROUPED_NUMBER.pattern
_THOUSANDS = re.compile(r",\d{3}")  # A quick search, which spares most texts the slower one below.
_MAY_BE_SPLIT = re.compile(rf"\[\s*+{_GROUPED}\s*+,\s|,\s++{_GROUPED}\s*+[,\]]")
_MINUS_ZERO = re.compile(r"-0(?:\.0+)?(?![.\d])")
_DEEPEST = 32


def json_texts(request: Request) -> dict[JsonPath, Document]:
    """The payload's own text, and those that its strings hold: a call's arguments, and `source`."""
    outer, value = request.document, request.value
    paths: list[JsonPath] = [()]
    if request.is_call and isinstance(_at(outer.root.value, request.path), str):
        paths.append(request.path)
    if isinstance(value, dict) and isinstance(value.get("source"), str):
        paths.append((*request.path, "source"))
    return {path: outer.document_at(path) for path in paths}


def lint_json(request: Request) -> Iterator[Finding]:
    for path, document in json_texts(request).items():
        if document.has_duplicate_keys:
            yield from _duplicate_keys(document, path)
        if _THOUSANDS.search(document.text) and _MAY_BE_SPLIT.search(document.text):
            yield from _split_numbers(document, path)
    if _MINUS_ZERO.search(request.document.text):
        yield from _minus_zeros(request.value, request.path)


def _at(value: Any, path: JsonPath) -> object:
    return _at(value[path[0]], path[1:]) if path else value


def _containers(document: Document, base: JsonPath) -> Iterator[tuple[JsonNode, JsonPath]]:
    """Yields each object and array with its path, except those that a duplicate key hides."""
    stack = [(document.root, base)]
    while stack:
        node, path = stack.pop()
        yield node, path
        children = {key.value if key else index: child for index, (key, child) in enumerate(node.entries)}
        for step, child in children.items():
            if isinstance(child.value, dict | list) and len(path) < _DEEPEST:
                stack.append((child, (*path, step)))


def _duplicate_keys(document: Document, base: JsonPath) -> Iterator[Finding]:
    for node, path in _containers(document, base):
        indexes: dict[str, list[int]] = {}
        for index, (key, _) in enumerate(node.entries):
            if key:
                indexes.setdefault(key.value, []).append(index)
        for index, (key, _) in enumerate(node.entries):
            if key and index != indexes[key.value][-1]:
                fix = _without_duplicate(document.text, node.entries, index, indexes[key.value])
                message = f"{code(key.value)} comes again below, so this value is lost"
                problem = TextFinding(DUPLICATE_KEY, key.start, key.end, message, "keep one of them", fix)
                yield problem.finding(base, part="json")._replace(path=(*path, key.value))


def _without_duplicate(text: str, entries: list[Entry], index: int, with_same_key: list[int]) -> TextFix:
    """Removes a duplicate member.

    Of two identical members it removes the second, since the order of an item's fields decides what its row is called.
    """
    first, last = entries[index], entries[with_same_key[-1]]
    start, end = entries[with_same_key[-1] - 1].node.end, last.node.end
    is_identical = text[first.start : first.node.end] == text[last.start : end]
    if is_identical and len(with_same_key) == 2 and text[start : last.start].strip() == ",":
        return replacement("remove the repetition", start, end, "", safe=True)
    return replacement("remove the earlier value", first.start, entries[index + 1].start, "", safe=False)


def _split_numbers(document: Document, base: JsonPath) -> Iterator[Finding]:
    for node, path in _containers(document, base):
        # A number among a table's cells is already an error, whose help covers the commas.
        is_row = path[-2:-1] == ("rows",)
        if isinstance(node.value, list) and not is_row and (numbers := _grouped_numbers(node, document.text)):
            start, end, joined = numbers[0]
            written = document.text[start:end]
            message = f"JSON reads {code(written)} as {written.count(',') + 1} numbers"
            help = f"write {code(joined)}, or put a blank after each comma that separates two numbers"
            fix = TextFix("remove the thousands separators", False, tuple(numbers))
            problem = TextFinding(SPLIT_NUMBER, start, end, message, help, fix)
            yield problem.finding(base, part="json")._replace(path=path)


def _grouped_numbers(array: JsonNode, text: str) -> list[TextEdit]:
    """Returns the edits that join numbers, if each comma without a blank after it could be a thousands separator."""
    runs: list[list[JsonNode]] = []  # Items with only bare commas between them.
    for _, item in array.entries:
        if runs and text[runs[-1][-1].end : item.start] == ",":
            runs[-1].append(item)
        else:
            runs.append([item])
    written = {run[0].start: text[run[0].start : run[-1].end] for run in runs if len(run) > 1}
    if len(runs) < 2 or not all(GROUPED_NUMBER.fullmatch(number) for number in written.values()):
        return []
    # A long array may have been wrapped: `100,200,300,` on one line and `400,500,600` on the next.
    is_only_wrapped = all("\n" in text[run[-1].end : after[0].start] for run, after in pairwise(runs))
    if is_only_wrapped and any(len(run) > 2 and abs(run[0].value) >= 100 for run in runs):
        return []
    return [TextEdit(start, start + len(number), number.replace(",", "")) for start, number in written.items()]


def _minus_zeros(value: object, path: JsonPath) -> Iterator[Finding]:
    """Reports each `-0`. One inside `source` is only text, and does no harm."""
    if isinstance(value, float) and value == 0 and math.copysign(1, value) < 0:
        yield HOST_BUG.at(
            path, "DSH refuses a call that holds `-0`", "write `0`", safe_fix("write `0`", SetValue(path, 0))
        )
    elif isinstance(value, dict | list) and len(path) < _DEEPEST:
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _minus_zeros(item, (*path, step))
