"""Completion, rename and formatting: the requests that propose changes to a document."""

from lsprotocol import types

from dsh_lsp.edits.layout import format_text
from dsh_lsp.ide.completion import complete
from dsh_lsp.model.errors import DshError
from dsh_lsp.server.plain_json import Json, range_json
from dsh_lsp.server.state import Server

_SHOW_SIGNATURE = {"title": "Show the signature", "command": "editor.action.triggerParameterHints"}
_Kind = types.CompletionItemKind
_ITEM_KINDS = {  # Each list is in order of preference.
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


def formatting(ls: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    """Formats a card.

    The editor's tab size is ignored so that `format --check` agrees, and broken JSON is left alone.
    """
    document = ls.document(params.text_document.uri)
    if not (document.analysis.form.is_one_json and document.analysis.payloads):
        return None
    try:
        return document.text_edits(document.edits_to(format_text(document.text)))
    except DshError:
        return None
