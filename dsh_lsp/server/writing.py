"""The requests that propose changes to a document."""

from typing import Any

from lsprotocol import types

from dsh_lsp.edits.fix_all import fix_all
from dsh_lsp.edits.layout import format_text
from dsh_lsp.ide import actions, navigation
from dsh_lsp.ide.completion import complete
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.server.diagnostics import to_diagnostic
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.reading import target_of
from dsh_lsp.server.state import Server

FIX_ALL = "source.fixAll.dsh-lsp"
_ITEM_KINDS = {
    "field": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "variable": types.CompletionItemKind.Variable,
    "snippet": types.CompletionItemKind.Snippet,
}


def completion(ls: Server, params: types.CompletionParams) -> types.CompletionList:
    document = ls.document(params.text_document.uri)
    span, offers, comma = complete(document.analysis, document.offset(params.position))
    takes_snippets = ls.supports("text_document.completion.completion_item.snippet_support")
    markup = ls.markup_kind("text_document.completion.completion_item.documentation_format")
    replaced, extra = document.range(span), document.text_edits([comma]) if comma else None
    items = []
    for rank, offer in enumerate(offers):
        is_snippet = takes_snippets and len(offer.parts) > 1
        fields: dict[str, Any] = {
            "kind": _ITEM_KINDS[offer.kind],
            "detail": offer.detail or None,
            "documentation": types.MarkupContent(markup, offer.doc) if offer.doc else None,
            "sort_text": f"{rank:04}",
            "filter_text": offer.filter_text or None,
            "insert_text_format": types.InsertTextFormat.Snippet if is_snippet else None,
            "text_edit": types.TextEdit(replaced, offer.snippet if is_snippet else offer.text),
        }
        items.append(types.CompletionItem(offer.label, additional_text_edits=extra, **fields))
    return types.CompletionList(False, items)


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
    if document.analysis.form != "json":
        return None
    try:
        return document.text_edits(document.edits_to(format_text(document.text)))
    except DshError:
        return None


def code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = ls.document(params.text_document.uri)
    analysis, span, only = document.analysis, document.span(params.range), params.context.only
    is_unasked = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic and not only

    def is_wanted(kind: str) -> bool:
        return not only or any(f"{kind}.".startswith(f"{getattr(asked, 'value', asked)}.") for asked in only)

    found: list[tuple[str, actions.OfferedEdit]] = []
    if analysis.form == "log":  # A log is never rewritten.
        return []
    if is_wanted("quickfix"):
        found += [("quickfix", action) for action in actions.quick_fixes(analysis, span)]
    if is_wanted("refactor.rewrite"):
        rewrites = [
            *actions.roundings(analysis, span.start),
            *actions.conversions(analysis, span, only_at_key=is_unasked),
        ]
        offered = [action.edits for _, action in found]
        found += [("refactor.rewrite", action) for action in rewrites if action.edits not in offered]
    if is_wanted(FIX_ALL) and not is_unasked:
        fixed = fix_all(analysis, document.analyse).analysis.text
        if edits := document.edits_to(fixed):
            kind = FIX_ALL if FIX_ALL in (only or ()) else "source.fixAll"
            found.append((kind, actions.OfferedEdit("Apply all safe dsh-lsp fixes", edits)))
    return [
        types.CodeAction(
            action.title,
            kind=kind,
            diagnostics=[to_diagnostic(document, *action.mends)] if action.mends else None,
            is_preferred=action.is_safe or None,
            edit=_workspace_edit(document, action.edits),
        )
        for kind, action in found
    ]
