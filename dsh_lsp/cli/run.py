"""`dsh-lsp run`."""

import json
import sys
from argparse import Namespace
from typing import Any

from dsh_lsp.cli.formats import open_format
from dsh_lsp.cli.inputs import Inputs
from dsh_lsp.cli.terminal import FAILED, FINE, print_lines, write_json
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import code
from dsh_lsp.runtime.outcome import ReaderInput
from dsh_lsp.syntax.json_writer import json_text


def run(options: Namespace) -> int:
    source = Inputs(options).file_or_conversation(options.file, options.payload)
    if options.payload is None and not source.form.is_one_json:
        raise DshError(f"{source.name} may hold many payloads; `run` takes a JSON file with one, or --payload N")
    given = ReaderInput(dict(map(_assignment, options.set)), options.note, options.pick, _answers(options.answers))
    analysis, payload, first_line = source.nth_payload(options.payload)
    if not payload.compiles:
        output = (
            open_format("json", sys.stdout)
            if options.format == "json"
            else open_format("full", sys.stderr, options.color)
        )
        output.write(diagnostics_of(analysis, source.name, first_line))
        output.finish()
        return FAILED
    result = payload.run(given)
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


def _answers(text: str | None) -> dict[str, Any]:
    try:
        answers = json.loads(text or "{}")
    except (ValueError, RecursionError) as error:
        raise DshError(f"--answers is not valid JSON: {error}") from error
    if not isinstance(answers, dict):
        raise DshError("--answers must be a JSON object, by question id")
    return answers
