"""What is particular to a call in a session log: when it was made, and that it may name a stored card."""

from dataclasses import replace
from datetime import datetime
from typing import NoReturn

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.analysis.tools import CARD
from dsh_lsp.compiler.request import Request
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import Settings
from dsh_lsp.sources.blocks import Location
from dsh_lsp.syntax.json_parser import parse_json


def _refuse_to_run(*_: object) -> NoReturn:
    raise DshError("the log holds only the program of this stored card; preview it, or run the card's own file")


# The card's text is not in the log, so the program that DSH drew takes the place of the checked card.
STORED_CARD = replace(CARD, emit=lambda program, settings: program, run=_refuse_to_run)


def names_stored_card(location: Location) -> bool:
    """Whether the arguments are `{"card": NAME, …}`, which our plugin takes in place of `spec` or `source`."""
    if not (location.call and location.call.name in CARD.calls):
        return False
    arguments = _arguments(location)
    if not isinstance(arguments, dict):
        return False
    return isinstance(arguments.get("card"), str) and not (arguments.get("spec") or arguments.get("source"))


def stored_card(location: Location, drawn_program: str, settings: Settings) -> Payload:
    path, tool = (location.call.arguments_path, location.call.name) if location.call else ((), None)
    request = Request(location.document, path, _arguments(location), settings, tool, is_call=True)
    program = parse_json(drawn_program).root.value
    return Payload(request, STORED_CARD, program, [], compiles=True, call_id=location.logged_id, is_rewritable=False)


def _arguments(location: Location) -> object:
    arguments = location.call.arguments if location.call else None
    return parse_json(arguments).root.value if isinstance(arguments, str) else arguments


def time_of(payload: Payload) -> str | None:
    """When a logged call was made, in ISO 8601 and this machine's time zone. Not every log says."""
    event = payload.request.document.root.value
    milliseconds = event.get("time") if payload.call_id and isinstance(event, dict) else None
    if not isinstance(milliseconds, float):
        return None
    try:
        return datetime.fromtimestamp(milliseconds / 1000).astimezone().isoformat(timespec="seconds")
    except (OverflowError, OSError, ValueError):
        return None
