"""Findings as SARIF 2.1.0, for code scanning."""

import os
from typing import Any, TextIO
from urllib.parse import quote

from dsh_lsp import __version__
from dsh_lsp.analysis.rules import all_rules, paragraphs, rule_markdown
from dsh_lsp.cli.formats import Json, dumped, message_with_help, path_in_checkout
from dsh_lsp.model.diagnostics import Diagnostic, Region
from dsh_lsp.model.findings import Rule

_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}
# In a message, `[text](target)` is a link and `{0}` a placeholder.
_LITERAL = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


class Sarif(Json):
    closing = "]}]}"

    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream)
        self.indexes = {code: index for index, code in enumerate(all_rules())}
        driver = {"name": "dsh-lsp", "version": __version__, "rules": [_rule(rule) for rule in all_rules().values()]}
        run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": []}
        log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
        self.opening = dumped(log).removesuffix(self.closing)

    def render(self, diagnostic: Diagnostic) -> str:
        artifact = {"uri": _uri(diagnostic.file)}
        result: dict[str, Any] = {
            "ruleId": diagnostic.code,
            "ruleIndex": self.indexes[diagnostic.code],
            "level": _LEVELS[diagnostic.severity],
            "message": {"text": message_with_help(diagnostic).translate(_LITERAL)},
            "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": _region(diagnostic)}}],
            "properties": {"pointer": diagnostic.pointer},
        }
        if fix := diagnostic.fix:
            edits = [{"deletedRegion": _region(edit), "insertedContent": {"text": edit.text}} for edit in fix.edits]
            change = {"artifactLocation": artifact, "replacements": edits}
            description = {"text": fix.title.translate(_LITERAL)}
            result["fixes"] = [
                {"description": description, "artifactChanges": [change], "properties": {"safe": fix.safe}}
            ]
        return dumped(result)


def _rule(rule: Rule) -> dict[str, Any]:
    text = paragraphs(rule)
    return {
        "id": rule.code,
        "shortDescription": {"text": text[0]},
        "fullDescription": {"text": " ".join(text)},
        "help": {"text": "\n\n".join(text), "markdown": rule_markdown(rule)},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _uri(name: str) -> str:
    path = path_in_checkout(name)
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def _region(region: Region) -> dict[str, int]:
    start = {"startLine": region.line, "startColumn": region.column}
    return start | {"endLine": region.end_line, "endColumn": region.end_column}
