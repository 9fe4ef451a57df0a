"""A card that is kept in a file, and that the model shows by name. `module/stored_cards.mjs` finds and reads them."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from dsh_lsp.analysis.analysis import Analysis, analyse
from dsh_lsp.analysis.tools import spec_in
from dsh_lsp.compiler.checked import CardNode
from dsh_lsp.compiler.request import Neighbours, Unreadable
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.feedback import feedback
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import code, printable, shorten
from dsh_lsp.plugin.outcomes import Drawn, Outcome, Refused, call_text, compiles, findings_of, with_severity
from dsh_lsp.runtime.formula_session import started_at
from dsh_lsp.syntax.json_writer import json_text

_LONGEST_TITLE = 60
_LONGEST_LABEL = 24
_LONGEST_RANGE = 80
_MOST_CONTROLS_LISTED = 10
_LONGEST_FINDINGS = 600


class FileNeeded(Exception):
    """The module has to read this file, and ask again."""

    def __init__(self, path: str) -> None:
        self.path = path


class StoredCard(NamedTuple):
    name: str
    path: str  # With forward slashes, from the folder that the card may not leave: its skill, or its card folder.
    files: Mapping[str, Mapping[str, str]]  # By such a path: the `text` of a file, or the `problem` in reading it.

    def analysis(self, text: str, settings: Settings) -> Analysis:
        """Of the card's file, or of a call that is made from it. Only our own program can be given a `state`."""
        check = partial(analyse, text, settings, is_linted=False)  # The model is told only of errors.
        analysis = check(formulas=True, neighbours=Neighbours(self.path, self.read))
        return analysis if compiles(analysis) or self.path.endswith(".dshx.json") else check()

    def read(self, path: str) -> str | Unreadable:
        if path not in self.files:
            raise FileNeeded(path)
        file = self.files[path]
        return file["text"] if "text" in file else Unreadable(file["problem"])

    @property
    def text(self) -> str:
        return self.files[self.path]["text"]


def summary_of(card: StoredCard, settings: Settings) -> str | None:
    """The title and the controls, for the model's list. None for a broken card, or a file of shared names."""
    analysis = card.analysis(card.text, settings)
    if not compiles(analysis):
        return None
    [payload] = analysis.payloads
    assert payload.card is not None
    controls = [_described(name, node) for name, node in payload.card.controls.items()]
    if len(controls) > _MOST_CONTROLS_LISTED:
        controls[_MOST_CONTROLS_LISTED:] = [f"and {len(controls) - _MOST_CONTROLS_LISTED} more"]
    title = shorten(Drawn.of(payload).program["title"], _LONGEST_TITLE)
    tool = " (for ask_with_ui)" if payload.card.has_ask else ""
    return printable(f"{title}{tool}. State: {'; '.join(controls) or 'none'}")


def outcome_of_stored_card(card: StoredCard, tool: str, arguments: dict[str, Any], settings: Settings) -> Outcome:
    """The card's own warnings are for its author, so the model gets none."""
    analysis = card.analysis(card.text, settings)
    if any(payload.request.is_shared_file for payload in analysis.payloads):
        return Refused(f"{code(card.name)} is a table that cards use, and no card. Give the name of a listed card.")
    if not compiles(analysis):
        return Refused(_broken(card, analysis))
    analysis = _as_called(card, analysis, tool, arguments, settings)
    if not compiles(analysis):
        errors = feedback(with_severity("error", findings_of(analysis)))
        return Refused(f"The card was not drawn. Correct this, and call {tool} again:\n{errors}")
    [payload] = analysis.payloads
    drawn = Drawn.of(payload)
    if not (state := arguments.get("state")):
        return drawn
    if not isinstance(payload.card, FormulaCard):
        return Refused(f"The stored card {code(card.name)} takes no `state`. Call {tool} again without it.")
    try:
        return drawn._replace(program=started_at(payload.card, settings, state))
    except DshError as error:
        return Refused(f"The card was not drawn: {error}. Correct `state`, and call {tool} again.")


def _as_called(
    card: StoredCard, stored: Analysis, tool: str, arguments: dict[str, Any], settings: Settings
) -> Analysis:
    """The tool decides whether the card has a submit button, and the call's `ask` wins over the file's."""
    [payload] = stored.payloads
    assert payload.card is not None
    is_question = tool == "ask_with_ui"
    if is_question == payload.card.has_ask and not (is_question and "ask" in arguments):
        return stored
    spec = spec_in(payload.request.value) or {}
    # The tests have passed, and their numbers would lose their written digits here.
    call = {"spec": {key: value for key, value in spec.items() if key not in ("ask", "tests")}}
    if is_question and "ask" in arguments:
        call["ask"] = arguments["ask"]
    return card.analysis(call_text(tool, call), settings)


def _broken(card: StoredCard, analysis: Analysis) -> str:
    errors = feedback(with_severity("error", findings_of(analysis)), limit=_LONGEST_FINDINGS)
    return (
        f"The stored card {code(card.name)} is broken, and was not drawn. Do not mend it, retype it or call again. "
        f"Tell the user that its author should run `dsh-lsp check` on it:\n{errors or '- The file holds no card.'}"
    )


def _described(name: str, node: CardNode) -> str:
    """Such as `salary (Monthly pay: 0 to 90000)`."""
    options = [json_text(option.get("value")) for option in node.each("options")]
    low, high = (json_text(node.get(end)) for end in ("min", "max"))
    if node.is_list:
        return f"{name} (rows of {shorten(', '.join(node.item_fields), _LONGEST_RANGE)})"
    values = "|".join(options) or (node.kind if "null" in (low, high) else f"{low} to {high}")
    label = node.written("label")
    about = f"{shorten(label, _LONGEST_LABEL)}: " if isinstance(label, str) else ""
    return f"{name} ({about}{shorten(values, _LONGEST_RANGE)})"
