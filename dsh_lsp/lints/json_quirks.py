"""Valid JSON that loses something on its way to the host."""

import math
import re
from collections.abc import Iterator
from typing import Any

from dsh_lsp.compiler.request import Request
from dsh_lsp.lints.host_bugs import HOST_BUG
from dsh_lsp.model.findings import Finding, Rule, TextFinding, example
from dsh_lsp.model.fixes import SetValue, replacement, safe_fix
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.document import Document

DUPLICATE_KEY = Rule(
    "duplicate-key",
    "warning",
    "An object has the same key twice. The last one counts, and the earlier one is lost.",
    wrong=example('{"kind": "text", "text": "First", "text": "Second"}'),
    right=example('{"kind": "text", "text": "First"}', '{"kind": "text", "text": "Second"}'),
)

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
    if _MINUS_ZERO.search(request.document.text):
        yield from _minus_zeros(request.value, request.path)


def _at(value: Any, path: JsonPath) -> object:
    return _at(value[path[0]], path[1:]) if path else value


def _duplicate_keys(document: Document, base: JsonPath) -> Iterator[Finding]:
    stack = [(document.root, base)]
    while stack:
        node, path = stack.pop()
        for index, (key, child) in enumerate(node.entries):
            last = node.entry(key.value) if key else None
            if key and last and last.node is not child:
                is_same = document.text[child.start : child.end] == document.text[last.node.start : last.node.end]
                end = node.entries[index + 1].start
                has_comment = bool(
                    (document.text[key.end : child.start] + document.text[child.end : end]).strip(":, \t\r\n")
                )
                fix = replacement("remove the earlier value", key.start, end, "", safe=is_same and not has_comment)
                message = f"{code(key.value)} comes again below, so this value is lost"
                problem = TextFinding(DUPLICATE_KEY, key.start, key.end, message, "keep one of them", fix)
                yield problem.finding(base, part="json")._replace(path=(*path, key.value))
            elif isinstance(child.value, dict | list) and len(path) < _DEEPEST:
                stack.append((child, (*path, key.value if key else index)))


def _minus_zeros(value: object, path: JsonPath) -> Iterator[Finding]:
    """Inside `source` it is only text, and does no harm."""
    if isinstance(value, float) and value == 0 and math.copysign(1, value) < 0:
        yield HOST_BUG.at(
            path, "DSH refuses a call that holds `-0`", "write `0`", safe_fix("write `0`", SetValue(path, 0))
        )
    elif isinstance(value, dict | list) and len(path) < _DEEPEST:
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _minus_zeros(item, (*path, step))
