"""Findings as SARIF 2.1.0, for code scanning."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from urllib.parse import quote

from dsh_lsp import __version__
from dsh_lsp.analysis.rules import all_rules, paragraphs, rule_markdown
from dsh_lsp.cli.formats.base import message_with_help, path_in_checkout
from dsh_lsp.cli.formats.json_array import Json, dumped
from dsh_lsp.model.diagnostics import Diagnostic, Region
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.findings import Rule

_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}


class Sarif(Json):
    """A SARIF log with one run, whose `results` are the findings."""

    @cached_property
    def indexes(self) -> dict[str, int]:
        return {code: index for index, code in enumerate(all_rules())}

    def opening(self) -> str:
        driver = {"name": "dsh-lsp", "version": __version__, "rules": [_rule(rule) for rule in all_rules().values()]}
        run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": []}
        log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
        return dumped(log).removesuffix("]}]}")

    def closing(self, failures: Sequence[DshError]) -> str:
        notifications = [{"level": "error", "message": _message(str(failure))} for failure in failures]
        invocation = {"executionSuccessful": not failures, "toolExecutionNotifications": notifications}
        return '], "invocations": ' + dumped([invocation]) + "}]}"

    def abort(self, failure: DshError) -> None:
        self.finish([failure])

    def render(self, diagnostic: Diagnostic) -> str:
        artifact = {"uri": _uri(diagnostic.file)}
        result: dict[str, Any] = {
            "ruleId": diagnostic.code,
            "ruleIndex": self.indexes[diagnostic.code],
            "level": _LEVELS[diagnostic.severity],
            "message": _message(message_with_help(diagnostic)),
            "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": _region(diagnostic)}}],
            "properties": {"pointer": diagnostic.pointer},
        }
        if fix := diagnostic.fix:
            edits = [{"deletedRegion": _region(edit), "insertedContent": {"text": edit.text}} for edit in fix.edits]
            change = {"artifactLocation": artifact, "replacements": edits}
            result["fixes"] = [
                {"description": _message(fix.title), "artifactChanges": [change], "properties": {"safe": fix.safe}}
            ]
        return dumped(result)


def _rule(rule: Rule) -> dict[str, Any]:
    text = paragraphs(rule)
    return {
        "id": rule.code,
        "shortDescription": _message(text[0]),
        "fullDescription": _message(" ".join(text)),
        "help": _message("\n\n".join(text)) | {"markdown": _without_placeholders(rule_markdown(rule))},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _message(text: str) -> dict[str, str]:
    if "](" in text:  # Even in plain text, `[words](target)` is a link.
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": _without_placeholders(text)}


def _without_placeholders(text: str) -> str:
    """Doubles each brace, since SARIF takes `{0}` in any message for a placeholder."""
    return text.replace("{", "{{").replace("}", "}}")


def _uri(name: str) -> str:
    path = path_in_checkout(name)
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def _region(region: Region) -> dict[str, int]:
    start = {"startLine": region.line, "startColumn": region.column}
    return start | {"endLine": region.end_line, "endColumn": region.end_column}
