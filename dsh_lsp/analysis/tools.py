"""The table of tools. A tool is one record: how to recognise it, check it, compile it and run it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from dsh_lsp.catalog.card import CardArguments
from dsh_lsp.catalog.fields import Model
from dsh_lsp.catalog.question_tools import Board, Followup, Questions
from dsh_lsp.compiler import question_tools
from dsh_lsp.compiler.card import check_card
from dsh_lsp.compiler.program import Program, emit_card
from dsh_lsp.compiler.request import Request
from dsh_lsp.lints.card import lint_card
from dsh_lsp.lints.question_tools import lint_board, lint_followup, lint_questions
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.settings import Settings
from dsh_lsp.runtime.outcome import ReaderInput, RunResult, run_board, run_card, run_followup, run_questions
from dsh_lsp.syntax.json_parser import parse_json


@dataclass(frozen=True)
class Tool:
    name: str
    calls: tuple[str, ...]  # The names by which a model calls it.
    arguments: type[Model]
    keys: tuple[str, ...]  # Any of these keys identifies the tool, in a file that is known to be ours.
    is_evident: Callable[[dict[str, Any]], bool]  # Recognises the tool's arguments among JSON that might be anything.
    check: Callable[[Request], tuple[Any, list[Finding]]]  # The other functions take the first of its results.
    lint: Callable[[Any, Request], Iterable[Finding]]
    emit: Callable[[Any, Settings], Program]
    run: Callable[[Any, ReaderInput, Settings], RunResult]
    actions: tuple[str, ...]  # The fields of `ReaderInput` that apply.
    rows: str | None = None  # In a tool without nodes, the list that holds what the reader chooses from.
    media: Callable[[Any], list[str]] = lambda checked: []  # The local files that it shows or plays.
    # The arguments for the host, or the errors that say why there are none.
    export: Callable[[Any, Request], tuple[Any, list[Finding]]] = lambda checked, request: (request.value, [])


def spec_in(arguments: dict[str, Any]) -> dict[str, Any] | None:
    """Returns the object that is evidently a spec: it has a `title` and a `controls` array.

    It may be the root, `spec` or `source`.
    """
    source = arguments.get("source")
    for spec in (arguments, arguments.get("spec"), isinstance(source, str) and parse_json(source).root.value):
        if isinstance(spec, dict) and "title" in spec and isinstance(spec.get("controls"), list):
            return spec
    return None


def _list_of(key: str, test: Callable[[Any], bool]) -> Callable[[dict[str, Any]], bool]:
    return lambda raw: isinstance(items := raw.get(key), list) and any(map(test, items))


CARD = Tool(
    "card", ("render_ui", "ask_with_ui"), CardArguments, ("spec", "source", "controls"),
    lambda raw: spec_in(raw) is not None,
    check_card, lint_card, emit_card, run_card, ("values", "note"),
)  # fmt: skip
FOLLOWUP = Tool(
    "followup", ("followup",), Followup, ("replies", "hook"),
    _list_of("replies", lambda reply: isinstance(reply, str)),
    question_tools.check_followup, lint_followup, question_tools.emit_followup, run_followup, ("pick",), "replies",
)  # fmt: skip
QUESTIONS = Tool(
    "ask_user_question", ("ask_user_question",), Questions, ("questions",),
    _list_of("questions", lambda question: isinstance(question, dict) and "question" in question),
    question_tools.check_questions, lint_questions, question_tools.emit_questions, run_questions, ("answers",),
    "questions",
)  # fmt: skip
BOARD = Tool(
    "ask_user_choice", ("ask_user_choice",), Board, ("options", "noneLabel"),
    _list_of("options", lambda option: isinstance(option, dict) and "kind" in option),
    question_tools.check_board, lint_board, question_tools.emit_board, run_board, ("pick",), "options",
    lambda board: [row.get("src") for row in question_tools.local_media(board)],
)  # fmt: skip

TOOLS = (CARD, FOLLOWUP, QUESTIONS, BOARD)
BY_CALL = {name: tool for tool in TOOLS for name in tool.calls}
