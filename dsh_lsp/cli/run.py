"""`dsh-lsp run`."""

import json
import sys
from argparse import Namespace
from dataclasses import replace
from typing import Any

from dsh_lsp import api
from dsh_lsp.cli.formats import open_format
from dsh_lsp.cli.inputs import Inputs
from dsh_lsp.cli.terminal import FAILED, FINE, print_lines, write_json
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.json_writer import json_text


def run(options: Namespace) -> int:
    source = Inputs(options).one(options.file)
    if source.form != "json":
        raise DshError(f"{source.name} may hold many payloads; `run` takes a JSON file with one")
    try:
        result = api.run(
            source.read(),
            source.settings,
            values=dict(map(_assignment, options.set)),
            note=options.note,
            pick=options.pick,
            answers=_answers(options.answers),
            tool=options.tool,
        )
    except api.CompileError as error:
        findings = [replace(diagnostic, file=source.name) for diagnostic in error.diagnostics]
        open_format("full", sys.stderr, options.color).write(findings)
        return FAILED
    if options.format == "json":
        write_json(json_text(vars(result), spaced=True) + "\n", sys.stdout)
    elif result.blocked:
        print_lines(f"{result.text}\n\nBlocked until these are filled in: {', '.join(result.blocked)}")
    else:
        outcome = "Sends nothing." if result.message is None else f"Sends:\n{result.message}"
        print_lines(f"{result.text}\n\n{outcome}")
    return FINE


def _assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise DshError(f"--set takes ID=VALUE, not {code(text)}")
    return key, value


def _answers(text: str | None) -> dict[str, Any] | None:
    try:
        answers = json.loads(text or "{}")
    except (ValueError, RecursionError) as error:
        raise DshError(f"--answers is not valid JSON: {error}") from error
    if not isinstance(answers, dict):
        raise DshError("--answers must be a JSON object, by question id")
    return answers
