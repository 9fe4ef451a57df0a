"""Using a payload once, as a reader would: what is given, and what comes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dsh_lsp.compiler.checked import Card, Fields
from dsh_lsp.model.settings import Settings
from dsh_lsp.runtime import question_tools
from dsh_lsp.runtime.as_text import card_text
from dsh_lsp.runtime.session import Session
from dsh_lsp.syntax.javascript import trim
from dsh_lsp.syntax.json_writer import json_text


@dataclass(frozen=True)
class ReaderInput:
    values: Mapping[str, object] = field(default_factory=dict)
    note: str = ""
    pick: int | None = None
    answers: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class RunResult:
    text: str
    """What the reader sees."""
    blocked: list[str]
    """The required controls (`id`, or `id[row]`) or the questions that still need an answer."""
    message: str | None
    """What the model is sent, or None if nothing is."""
    values: dict[str, Any] = field(default_factory=dict)
    """The value of each visible control."""
    answer: dict[str, Any] | None = None
    """For `ask_user_question`: the message, parsed."""


def run_card(card: Card, actions: ReaderInput, settings: Settings) -> RunResult:
    session = Session(card)
    for key, value in actions.values.items():
        session.set(key, value)
    values = {control.key: session.value_of(control) for control in session.controls()}
    return RunResult(card_text(session), session.blocked(), session.message(actions.note), values)


def run_followup(followup: Fields, actions: ReaderInput, settings: Settings) -> RunResult:
    replies = [trim(reply) for reply in followup.each("replies")]
    return RunResult(question_tools.followup_text(followup), [], question_tools.picked(replies, actions.pick))


def run_board(board: Fields, actions: ReaderInput, settings: Settings) -> RunResult:
    sends = question_tools.board_sends(board, settings.choice_language)
    return RunResult(
        question_tools.board_text(board, settings.choice_language), [], question_tools.picked(sends, actions.pick)
    )


def run_questions(form: Fields, actions: ReaderInput, settings: Settings) -> RunResult:
    blocked, answer = question_tools.answer(form, actions.answers)
    return RunResult(question_tools.questions_text(form), blocked, json_text(answer) if answer else None, answer=answer)
