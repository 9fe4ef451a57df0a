"""Code actions, in the form that the client takes."""

from collections.abc import Sequence
from typing import Any

from lsprotocol import types

from dsh_lsp.edits.fix_all import fix_all
from dsh_lsp.ide import actions
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.server.accepting import acceptances
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.plain_json import Json, diagnostic_json
from dsh_lsp.server.state import Server

FIX_ALL = "source.fixAll.dsh-lsp"
APPLY_EDITS = "dsh-lsp.applyEdits"
KINDS = ["quickfix", "refactor.extract", "refactor.rewrite", "source.fixAll", FIX_ALL]


def code_actions(ls: Server, params: types.CodeActionParams) -> list[Json]:
    """Silencing a warning comes after every way to mend it."""
    document, only = ls.document(params.text_document.uri), params.context.only or ()
    if not document.analysis.form.is_rewritable:
        return []
    with document.cache.in_use():
        edits = _offered_edits(document, params)
    silencings = list(acceptances(document, document.span(params.range))) if _is_among("quickfix", only) else []
    literals = ls.client.capability("text_document.code_action.code_action_literal_support")
    if not literals:
        return [*(_as_command(document, offer) for _, offer in edits), *(command for command, _ in silencings)]

    def literal(title: str, kind: str, mends: actions.Located | None) -> Json:
        action: Json = {"title": title}
        if only or _is_among(kind, literals.code_action_kind.value_set):
            action["kind"] = kind
        if mends:
            action["diagnostics"] = [diagnostic_json(document.lines, *mends)]
        return action

    shows_preferred = ls.client.supports("text_document.code_action.is_preferred_support")
    answer = []
    for kind, offer in edits:
        preferred = {"isPreferred": True} if offer.is_safe and shows_preferred else {}
        answer.append(
            {**literal(offer.title, kind, offer.mends), "edit": document.workspace_edit(offer.edits), **preferred}
        )
    return answer + [literal(each["title"], "quickfix", warning) | {"command": each} for each, warning in silencings]


def _as_command(document: OpenDocument, offer: actions.OfferedEdit) -> Json:
    return {"title": offer.title, "command": APPLY_EDITS, "arguments": [document.uri, document.version, offer.edits]}


def _is_among(kind: str, kinds: Sequence[str]) -> bool:
    """Kinds nest: `source` takes in `source.fixAll`. An empty list stands for all."""
    return not kinds or any(kind == each or kind.startswith(each + ".") for each in kinds)


def _offered_edits(document: OpenDocument, params: types.CodeActionParams) -> list[tuple[str, actions.OfferedEdit]]:
    """Each with its kind."""
    analysis, span, only = document.analysis, document.span(params.range), params.context.only or ()
    is_unasked = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic and not only
    found: list[tuple[str, actions.OfferedEdit]] = []
    if _is_among("quickfix", only):
        found += [("quickfix", offer) for offer in actions.quick_fixes(analysis, span)]
    if _is_among("refactor.extract", only):
        found += [("refactor.extract", offer) for offer in actions.extractions(analysis, span)]
    if _is_among("refactor.rewrite", only):
        # An editor asks at every move of the cursor, only to light its bulb. Rounding applies nearly everywhere.
        roundings = () if is_unasked else actions.roundings(analysis, span.start)
        rewrites = [*roundings, *actions.conversions(analysis, span, only_at_key=is_unasked)]
        offered = [offer.edits for _, offer in found]
        found += [("refactor.rewrite", offer) for offer in rewrites if offer.edits not in offered]
    if _is_among(FIX_ALL, only) and not is_unasked:
        fixed = fix_all(analysis, document.analyse).analysis.text
        if edits := document.edits_to(fixed):
            kind = FIX_ALL if FIX_ALL in only else "source.fixAll"
            found.append((kind, actions.OfferedEdit("Apply all safe dsh-lsp fixes", edits)))
    return found


def apply_edits(ls: Server, *arguments: Any) -> None:
    """How a client that takes only commands carries out a code action."""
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
