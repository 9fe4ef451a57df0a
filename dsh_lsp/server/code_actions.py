"""Code actions, in the form that the client takes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from lsprotocol import types

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.edits.fix_all import fix_all
from dsh_lsp.edits.new_tests import new_test_edits, takes_tests
from dsh_lsp.ide import actions
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Place, Span
from dsh_lsp.server.accepting import acceptances
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.plain_json import Json, diagnostic_json
from dsh_lsp.server.state import Server

FIX_ALL = "source.fixAll.dsh-lsp"
APPLY_EDITS = "dsh-lsp.applyEdits"
KINDS = ["quickfix", "refactor.extract", "refactor.rewrite", "source.fixAll", FIX_ALL]


class _Action(NamedTuple):
    title: str
    kind: str
    finding: actions.Located | None = None  # The finding that the action fixes or silences.
    edits: Sequence[TextEdit] = ()
    command: Json | None = None  # An action has either a command or edits.
    is_safe: bool = False


def code_actions(ls: Server, params: types.CodeActionParams) -> list[Json]:
    document, only = ls.document(params.text_document.uri), params.context.only or ()
    if not document.analysis.form.is_rewritable:
        return []
    with document.cache.in_use():
        found = _each_once(_actions(document, params), document)
    literals = ls.client.capability("text_document.code_action.code_action_literal_support")
    if not literals:
        return [_as_command(document, action) for action in found]
    shows_preferred = ls.client.supports("text_document.code_action.is_preferred_support")

    def literal(action: _Action) -> Json:
        answer: Json = {"title": action.title}
        if only or _is_among(action.kind, literals.code_action_kind.value_set):
            answer["kind"] = action.kind
        if action.finding:
            answer["diagnostics"] = [diagnostic_json(document.lines, *action.finding)]
        if action.is_safe and shows_preferred:
            answer["isPreferred"] = True
        if action.command:
            return answer | {"command": _as_command(document, action)}
        return answer | {"edit": document.workspace_edit(action.edits)}

    return [literal(action) for action in found]


def _as_command(document: OpenDocument, action: _Action) -> Json:
    command = action.command or {"command": APPLY_EDITS, "arguments": [document.uri, document.version, action.edits]}
    return {"title": action.title, **command}


def _each_once(found: Iterable[_Action], document: OpenDocument) -> list[_Action]:
    """Keeps the first of the actions that do the same. Those of one title for different findings say where each is."""
    kept: dict[str, _Action] = {}
    titles: Counter[str] = Counter()
    for action in found:
        effect = repr((action.edits, action.command))
        if effect not in kept and (action.finding or action.title not in titles):
            kept[effect] = action
            titles[action.title] += 1

    def told_apart(action: _Action) -> _Action:
        if titles[action.title] == 1 or action.finding is None:
            return action
        line, column = document.lines.position(action.finding[0].start)
        return action._replace(title=f"{action.title} (line {line + 1}, column {column + 1})")

    return list({action.title: action for action in map(told_apart, kept.values())}.values())


def _is_among(kind: str, kinds: Sequence[str]) -> bool:
    """Whether the kind is among those asked for. `source` includes `source.fixAll`, and an empty list includes all."""
    return not kinds or any(kind == each or kind.startswith(each + ".") for each in kinds)


def _actions(document: OpenDocument, params: types.CodeActionParams) -> Iterator[_Action]:
    """Yields the actions for a range. Silencing a warning comes after every way to fix it."""
    analysis, span, only = document.analysis, document.span(params.range), params.context.only or ()
    # Editors ask at every move of the cursor, to show a light bulb. Actions that apply nearly everywhere are left out
    # then.
    is_unasked = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic and not only

    def of_kind(kind: str, offers: Iterable[actions.OfferedEdit]) -> Iterator[_Action]:
        for offer in offers if _is_among(kind, only) else ():
            yield _Action(offer.title, kind, offer.mends, offer.edits, is_safe=offer.is_safe)

    yield from of_kind("quickfix", actions.quick_fixes(analysis, span))
    yield from of_kind("refactor.extract", actions.extractions(analysis, span))
    if not is_unasked:
        yield from of_kind("refactor.rewrite", actions.roundings(analysis, span.start))
    yield from of_kind("refactor.rewrite", actions.conversions(analysis, span, only_at_key=is_unasked))
    yield from of_kind("refactor.rewrite", _new_tests(analysis, span, only_in_tests=is_unasked))
    if _is_among(FIX_ALL, only) and not is_unasked:
        fixed = fix_all(analysis, document.analyse).analysis.text
        if edits := document.edits_to(fixed):
            yield _Action("Apply all safe dsh-lsp fixes", FIX_ALL if FIX_ALL in only else "source.fixAll", edits=edits)
    if _is_among("quickfix", only):
        for title, command, warning in acceptances(document, span):
            yield _Action(title, "quickfix", warning, command=command)


def _new_tests(analysis: Analysis, span: Span, *, only_in_tests: bool) -> Iterator[actions.OfferedEdit]:
    payload = analysis.payload_at(span.start)
    if not (payload and takes_tests(payload) and payload.card and (spec := payload.card.spec)):
        return
    if only_in_tests:
        key, value = (payload.document.span_of(Place(spec.path_of("tests"), part)) for part in ("key", "value"))
        if not (spec.has("tests") and key.start <= span.start <= value.end):
            return
    with suppress(DshError):  # There is nothing to test, or the card has this test already.
        yield actions.OfferedEdit("Add a test from the starting values", new_test_edits(payload, {}))


def apply_edits(ls: Server, *arguments: Any) -> None:
    """The command that carries out a code action for a client that takes only commands."""
    match arguments:
        case (str(uri), int(version), list(edits)) if all(map(_is_edit, edits)):
            _apply_edits(ls, uri, version, [TextEdit(*each) for each in edits])
        case _:
            raise DshError("this command takes the arguments that came with its code action")


def _is_edit(value: object) -> bool:
    return isinstance(value, list) and [type(part) for part in value] == [int, int, str]


def _apply_edits(ls: Server, uri: str, version: int, edits: list[TextEdit]) -> None:
    document = ls.document(uri)
    if uri not in ls.documents or version != document.version:
        raise DshError("the text has changed since this action was offered")
    if not ls.client.supports("workspace.apply_edit"):
        raise DshError("this editor does not let the server edit a document")
    ls.workspace_apply_edit(types.ApplyWorkspaceEditParams(document.workspace_edit(edits)))
