"""The requests that propose changes to a document."""

from collections.abc import Sequence
from typing import Any

from lsprotocol import types

from dsh_lsp.edits.fix_all import fix_all
from dsh_lsp.edits.layout import format_text
from dsh_lsp.ide import actions, navigation
from dsh_lsp.ide.completion import complete
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.plain_json import Json, diagnostic_json, range_json
from dsh_lsp.server.reading import target_of
from dsh_lsp.server.state import Server

FIX_ALL = "source.fixAll.dsh-lsp"
APPLY_EDITS = "dsh-lsp.applyEdits"
ACTION_KINDS = ["quickfix", "refactor.extract", "refactor.rewrite", "source.fixAll", FIX_ALL]
_SHOW_SIGNATURE = {"title": "Show the signature", "command": "editor.action.triggerParameterHints"}
_Kind = types.CompletionItemKind
_ITEM_KINDS = {  # In order of preference.
    "field": (_Kind.Property, _Kind.Field),
    "value": (_Kind.EnumMember, _Kind.Value),
    "variable": (_Kind.Variable,),
    "function": (_Kind.Function,),
    "snippet": (_Kind.Snippet,),
}


def completion(ls: Server, params: types.CompletionParams) -> Json:
    document, client = ls.document(params.text_document.uri), ls.client
    span, offers, extra_edits = complete(document.analysis, document.offset(params.position))
    takes_snippets = client.supports("text_document.completion.completion_item.snippet_support")
    formats = "text_document.completion.completion_item.documentation_format"
    kinds = {
        name: client.kind("text_document.completion.completion_item_kind", *choices, _Kind.Text)
        for name, choices in _ITEM_KINDS.items()
    }
    has_our_commands = client.supports("experimental.dshCommands")
    replaced = range_json(document.lines, span)
    extra = [{"range": range_json(document.lines, (start, end)), "newText": text} for start, end, text in extra_edits]
    items = []
    for rank, offer in enumerate(offers):
        is_snippet = takes_snippets and len(offer.parts) > 1
        item = {
            "label": offer.label,
            "kind": kinds[offer.kind],
            "detail": offer.detail,
            "documentation": client.documentation(formats, offer.doc),
            "sortText": f"{rank:04}",
            "filterText": offer.filter_text,
            "insertTextFormat": types.InsertTextFormat.Snippet if is_snippet else None,
            "textEdit": {"range": replaced, "newText": offer.snippet if is_snippet else offer.text},
            "additionalTextEdits": extra,
            "command": _SHOW_SIGNATURE if offer.kind == "function" and has_our_commands else None,
        }
        items.append({name: value for name, value in item.items() if value or name == "label"})
    return {"isIncomplete": False, "items": items}


def _workspace_edit(document: OpenDocument, edits: list[TextEdit]) -> types.WorkspaceEdit:
    return types.WorkspaceEdit(changes={document.uri: document.text_edits(edits)})


def prepare_rename(ls: Server, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    document, target = target_of(ls, params.text_document.uri, params.position)
    return types.PrepareRenamePlaceholder(document.range(target.span), target.symbol.name) if target else None


def rename(ls: Server, params: types.RenameParams) -> types.WorkspaceEdit | None:
    document, target = target_of(ls, params.text_document.uri, params.position)
    return _workspace_edit(document, navigation.rename(target, params.new_name)) if target else None


def formatting(ls: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    """One layout, whatever the editor's tab size, so that `format --check` agrees. Broken JSON is left alone."""
    document = ls.document(params.text_document.uri)
    if not (document.analysis.form.is_one_json and document.analysis.payloads):
        return None
    try:
        return document.text_edits(document.edits_to(format_text(document.text)))
    except DshError:
        return None


def code_actions(ls: Server, params: types.CodeActionParams) -> list[Json]:
    document = ls.document(params.text_document.uri)
    with document.cache.in_use():
        found = _offered_edits(document, params)
    literals = ls.client.capability("text_document.code_action.code_action_literal_support")
    if not literals:
        return [
            {"title": offer.title, "command": APPLY_EDITS, "arguments": [document.uri, document.version, offer.edits]}
            for _, offer in found
        ]
    listed_kinds = literals.code_action_kind.value_set
    shows_preferred = ls.client.supports("text_document.code_action.is_preferred_support")
    answer = []
    for kind, offer in found:
        action: Json = {"title": offer.title, "edit": _workspace_edit(document, offer.edits)}
        if params.context.only or _is_among(kind, listed_kinds):
            action["kind"] = kind
        if offer.mends:
            action["diagnostics"] = [diagnostic_json(document.lines, *offer.mends)]
        if offer.is_safe and shows_preferred:
            action["isPreferred"] = True
        answer.append(action)
    return answer


def _is_among(kind: str, kinds: Sequence[str]) -> bool:
    """Kinds nest: `source` takes in `source.fixAll`. An empty list stands for all."""
    return not kinds or any(kind == each or kind.startswith(each + ".") for each in kinds)


def _offered_edits(document: OpenDocument, params: types.CodeActionParams) -> list[tuple[str, actions.OfferedEdit]]:
    """Each with its kind."""
    analysis, span, only = document.analysis, document.span(params.range), params.context.only or ()
    is_unasked = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic and not only
    found: list[tuple[str, actions.OfferedEdit]] = []
    if not analysis.form.is_rewritable:
        return []
    if _is_among("quickfix", only):
        found += [("quickfix", offer) for offer in actions.quick_fixes(analysis, span)]
    if _is_among("refactor.extract", only):
        found += [("refactor.extract", offer) for offer in actions.extractions(analysis, span)]
    if _is_among("refactor.rewrite", only):
        rewrites = [
            *actions.roundings(analysis, span.start),
            *actions.conversions(analysis, span, only_at_key=is_unasked),
        ]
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
        case (str(uri), int(version), list(edits)):
            _apply_edits(ls, uri, version, [TextEdit(*each) for each in edits])
        case _:
            raise DshError("this command takes the arguments that came with its code action")


def _apply_edits(ls: Server, uri: str, version: int, edits: list[TextEdit]) -> None:
    document = ls.document(uri)
    if uri not in ls.documents or version != document.version:
        raise DshError("the text has changed since this action was offered")
    if not ls.client.supports("workspace.apply_edit"):
        raise DshError("this editor does not let the server edit a document")
    ls.workspace_apply_edit(types.ApplyWorkspaceEditParams(_workspace_edit(document, edits)))
