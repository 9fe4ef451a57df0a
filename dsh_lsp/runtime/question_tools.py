"""What the three other tools show, and what they send."""

import re
from collections.abc import Mapping
from typing import Any

from dsh_lsp.compiler.checked import Fields
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import code, codes, quoted
from dsh_lsp.syntax.javascript import trim
from dsh_lsp.syntax.json_writer import text_of

_UNNAMED_ROW = {"ru": "Вариант", "en": "Option", "zh": "选项"}
_RECOMMENDED = re.compile(r"(?:\(Recommended\)|（推荐）)\s*\Z")
_PICK_TYPES = {"selected": list, "notes": dict, "custom": str, "skipped": bool}


def row_label(row: Fields, number: int, language: str) -> str:
    named = next((row.raw[key] for key in ("title", "id") if row.raw.get(key) is not None), None)
    if named is None:
        return f"{_UNNAMED_ROW[language]} {number}"
    return text_of(named)


def board_sends(board: Fields, language: str) -> list[str]:
    """What each row sends, and then the last row, which is always added."""
    rows = enumerate(board.values.get("options", ()), 1)
    sends = ["" if row is None else row.values.get("value", row_label(row, number, language)) for number, row in rows]
    return [*sends, board.get("noneLabel") or "—"]


def board_text(board: Fields, language: str) -> str:
    lines = [text for name in ("title", "subtitle") if (text := board.get(name))]
    for number, row in enumerate(board.each("options"), 1):
        media = f" ({row.get('kind')}: {row.get('src')})" if row.get("kind") != "text" else ""
        description = f" - {row.get('description')}" if row.get("description") else ""
        lines.append(f"{number}. {row_label(row, number, language)}{description}{media}")
    return "\n".join([*lines, f"{len(board.each('options')) + 1}. {board_sends(board, language)[-1]}"])


def followup_text(followup: Fields) -> str:
    hook = trim(followup.get("hook") or "")
    replies = [f"{number}. {trim(reply)}" for number, reply in enumerate(followup.each("replies"), 1)]
    return "\n".join([f"↳ {hook}", *replies] if hook else replies)


def picked(sends: list[str], pick: int | None) -> str | None:
    if pick is not None and not 1 <= pick <= len(sends):
        raise DshError(f"there is no row {pick}: pick one from 1 to {len(sends)}")
    return None if pick is None else sends[pick - 1]


def questions_text(form: Fields) -> str:
    lines = []
    for question in form.each("questions"):
        header = f"{question.get('header')}: " if question.get("header") else ""
        lines.append(f"{header}{question.get('question')} [{question.get('id')}]")
        for option in question.each("options"):
            description = f" - {option.get('description')}" if option.get("description") else ""
            lines.append(f"  {'[ ]' if question.get('multi_select') else '( )'} {option.get('label')}{description}")
    return "\n".join(lines)


def answer(form: Fields, picks: Mapping[str, Any]) -> tuple[list[str], dict[str, Any] | None]:
    """The ids of the questions that still need an answer, and if there are none, the answer."""
    questions = form.each("questions")
    ids = [question.get("id") for question in questions]
    if strange := [key for key in picks if key not in ids]:
        raise DshError(f"there is no question {code(str(strange[0]))}; the ids are {codes(ids, 'and')}")
    answers = [_answer_to(question, picks.get(question.get("id"))) for question in questions]
    blocked = [name for name, given in zip(ids, answers, strict=True) if given is None]
    return blocked, None if blocked else {"answers": answers}


def _answer_to(question: Fields, pick: Any) -> dict[str, Any] | None:
    name, labels = question.get("id"), [option.get("label") for option in question.each("options")]
    if pick is None:
        pick = {"selected": [label for label in labels[:1] if _RECOMMENDED.search(label)]}
    _check_pick(question, labels, pick)
    if pick.get("skipped"):
        return {"id": name, "selected": []}
    selected, free_text = list(dict.fromkeys(pick.get("selected", []))), trim(pick.get("custom", ""))
    is_multiple = question.get("multi_select")
    if free_text and not is_multiple:
        selected = []
    notes = [(label, trim(pick.get("notes", {}).get(label, ""))) for label in selected]
    parts = [f"{label}: {note}" if is_multiple else note for label, note in notes if note]
    custom = "\n".join(filter(None, [*parts, free_text]))
    if not selected and not custom:
        return None
    return {"id": name, "selected": selected} | ({"custom": custom} if custom else {})


def _check_pick(question: Fields, labels: list[str], pick: Any) -> None:
    name = code(question.get("id"))
    if not (
        isinstance(pick, dict)
        and all(isinstance(value, _PICK_TYPES.get(key, ())) for key, value in pick.items())
        and all(isinstance(note, str) for note in pick.get("notes", {}).values())
    ):
        shape = '{"selected": [labels], "notes": {label: text}, "custom": text, "skipped": false}'
        raise DshError(f"the answer to {name} must look like {shape}")
    for label in [*pick.get("selected", []), *pick.get("notes", {})]:
        if label not in labels:
            takes = f"; it has {codes(labels, 'and')}" if labels else ""
            raise DshError(f"{name} has no option {quoted(str(label))}{takes}")
    if len(pick.get("selected", [])) > 1 and not question.get("multi_select"):
        raise DshError(f"{name} is a single-select, so only one option can be selected")
