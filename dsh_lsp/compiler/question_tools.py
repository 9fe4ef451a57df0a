"""What the hosts of `followup`, `ask_user_choice` and `ask_user_question` enforce, and what they make."""

import re

from dsh_lsp.catalog.fields import Model, record_of
from dsh_lsp.catalog.question_tools import (
    AUDIO_EXTENSIONS,
    IMAGE_EXTENSIONS,
    MEDIA_KINDS,
    Board,
    Questions,
    followup_model,
)
from dsh_lsp.catalog.shapes import describe_value
from dsh_lsp.compiler.checked import Fields
from dsh_lsp.compiler.facts import BadAddress, RepeatedReply
from dsh_lsp.compiler.program import Program
from dsh_lsp.compiler.request import Request
from dsh_lsp.compiler.structure import DUPLICATE_OPTION
from dsh_lsp.compiler.urls import HTTP_PREFIX
from dsh_lsp.compiler.walk import Walk
from dsh_lsp.model.findings import Finding, Rule
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import code, codes, quoted
from dsh_lsp.syntax.javascript import trim
from dsh_lsp.syntax.json_tree import BROKEN

Checked = tuple[Fields | None, list[Finding]]


def board_example(row: str, none: str = '"noneLabel": "Neither", ') -> str:
    return f'{{{none}"options": [\n  {{"kind": "text", "title": "Plain"}},\n  {row}\n]}}'


INVALID_MEDIA = Rule(
    "invalid-media",
    "error",
    f"""The `src` of a board's picture or sound is not usable.

    It must start with `http://` or `https://`, or be an absolute path that ends in
    {codes(IMAGE_EXTENSIONS + AUDIO_EXTENSIONS)}.""",
    wrong=board_example('{"kind": "image", "title": "Hills", "src": "hills.png"}'),
    right=board_example('{"kind": "image", "title": "Hills", "src": "https://example.com/hills.png"}'),
)

_ABSOLUTE_PATH = re.compile(r"[/\\]|[A-Za-z]:[/\\]")


def _check(model: type[Model], request: Request) -> Checked:
    walk = Walk(request.path)
    return walk.record(record_of(model), request.value, request.path), walk.findings


def check_followup(request: Request) -> Checked:
    followup, findings = _check(followup_model(request.settings.max_replies), request)
    if followup is None:
        return None, findings
    first: dict[str, int] = {}
    for index, reply in enumerate(followup.values.get("replies", ())):
        if reply is not None and (earlier := first.setdefault(trim(reply).lower(), index)) != index:
            path, message = (*followup.path_of("replies"), index), f"reply {earlier} already says {quoted(trim(reply))}"
            help = "case and outer blanks make no difference"
            findings.append(DUPLICATE_OPTION.at(path, message, help, fact=RepeatedReply()))
    return followup, findings


def check_board(request: Request) -> Checked:
    board, findings = _check(Board, request)
    refused = []
    for option in board.each("options") if board else ():
        path = option.path_of("src")
        if option.get("kind") in MEDIA_KINDS and (source := option.raw.get(path[-1], BROKEN)) is not BROKEN:
            if not isinstance(source, str):
                refused.append(INVALID_MEDIA.at(path, f"`src` must be a URL or a path, not {describe_value(source)}"))
            elif objection := _objection_to(source):
                message = f"{code(source)} cannot be used as `src`"
                refused.append(INVALID_MEDIA.at(path, message, objection, fact=BadAddress(source)))
    paths = {finding.path for finding in refused}
    return board, [finding for finding in findings if finding.path not in paths] + refused


def _objection_to(source: str) -> str | None:
    if HTTP_PREFIX.match(source):
        return None
    if not _ABSOLUTE_PATH.match(source):
        return "give an http(s) URL, or an absolute path on the DSH machine"
    extensions = IMAGE_EXTENSIONS + AUDIO_EXTENSIONS
    return None if source.lower().endswith(extensions) else f"a file must end in {codes(extensions)}"


def local_media(board: Fields) -> list[Fields]:
    """The rows whose picture or sound is a file."""
    rows = [row for row in board.each("options") if row.get("kind") in MEDIA_KINDS and row.get("src")]
    return [row for row in rows if not HTTP_PREFIX.match(row.get("src")) and not _objection_to(row.get("src"))]


def check_questions(request: Request) -> Checked:
    return _check(Questions, request)


def emit_followup(followup: Fields, settings: Settings) -> Program:
    replies = [trim(reply) for reply in followup.each("replies")]
    return {"v": 1, "kind": "followup", "hook": trim(followup.get("hook") or ""), "replies": replies}


def emit_board(board: Fields, settings: Settings) -> Program:
    """Returns the board's arguments. The host stores no program for a board: its client draws from these."""
    return {key: value for key, value in board.raw.items() if key != "$schema"}


def emit_questions(form: Fields, settings: Settings) -> Program:
    names = {
        "id": "id",
        "question": "question",
        "header": "header",
        "options": "options",
        "multi_select": "multiSelect",
    }
    questions = [question.raw for question in form.each("questions")]
    return {"questions": [{new: raw[old] for old, new in names.items() if old in raw} for raw in questions]}
