"""Using a payload once, as a reader would: what is given, and what comes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dsh_lsp.compiler.checked import Card, Fields
from dsh_lsp.model.settings import Settings
from dsh_lsp.runtime import question_tools
from dsh_lsp.runtime.as_text import card_text
from dsh_lsp.runtime.session import Session
from dsh_lsp.runtime.submission import blocks_submit, controls_in, message_of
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
    """The value of each visible control, and the rows of each list that has an `id`."""
    answer: dict[str, Any] | None = None
    """For `ask_user_question`: the message, parsed."""
    named: dict[str, Any] = field(default_factory=dict)
    """The value of each entry of `let` that has no parameters. None stands for no value."""


def run_card(card: Card, actions: ReaderInput, settings: Settings) -> RunResult:
    return run_session(Session(card), actions)


def run_session(session: Session, actions: ReaderInput) -> RunResult:
    for key, value in actions.values.items():
        session.set(key, value)
    card, view = session.card, session.view()
    controls = list(controls_in(card, view["nodes"]))
    values = {control.key: control.value for control in controls}
    values |= {name: session.state[name] for name, node in card.controls.items() if node.is_list}
    blocked = [control.key for control in controls if card.ask and blocks_submit(card, control)]
    message = message_of(view, controls, actions.note) if card.ask and not blocked else None
    return RunResult(card_text(session, view), blocked, message, values, named=session.named())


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
