"""The requests that only read a document."""

import re
from collections.abc import Iterator
from itertools import islice

from lsprotocol import types

from dsh_lsp.ide import hover, outline
from dsh_lsp.ide.signatures import signature_at
from dsh_lsp.server.plain_json import Json, range_json
from dsh_lsp.server.state import Server
from dsh_lsp.syntax.javascript import length

_CLOSING_LINE = re.compile(r"[\s>]*[\]}]")


def show_hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    document = ls.document(params.text_document.uri)
    analysis = document.analysis
    with document.cache.in_use():
        found = hover.hover(analysis, document.offset(params.position))
    if found is None:
        return None
    return types.Hover(
        ls.client.markup("text_document.hover.content_format", found.markdown), document.range(found.span)
    )


def signature_help(ls: Server, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
    document, capabilities = ls.document(params.text_document.uri), "text_document.signature_help.signature_information"
    if (found := signature_at(document.analysis, document.offset(params.position))) is None:
        return None
    takes_offsets = ls.client.supports(f"{capabilities}.parameter_information.label_offset_support")
    parameters, start = [], length(f"{found.name}(")
    for name in found.parameters:
        # Without offsets a client searches the label, and finds the `a` of `max(a, b)` too early.
        parameters.append(types.ParameterInformation((start, start + length(name)) if takes_offsets else name))
        start += length(f"{name}, ")
    doc = ls.client.documentation(f"{capabilities}.documentation_format", found.doc)
    signature = types.SignatureInformation(f"{found.name}({', '.join(found.parameters)})", doc, parameters)
    return types.SignatureHelp([signature], active_signature=0, active_parameter=found.active)


def hints(ls: Server, params: types.InlayHintParams) -> list[Json]:
    document = ls.document(params.text_document.uri)
    return document.decorations.hints.within(document.passages, document.lines, document.span(params.range))


def tokens(ls: Server, params: types.SemanticTokensParams | types.SemanticTokensDeltaParams) -> Json:
    document = ls.document(params.text_document.uri)
    since = params.previous_result_id if isinstance(params, types.SemanticTokensDeltaParams) else None
    return document.decorations.tokens.whole(document.passages, document.lines, ls.client.token_types, since)


def tokens_in_range(ls: Server, params: types.SemanticTokensRangeParams) -> Json:
    document = ls.document(params.text_document.uri)
    within = document.span(params.range)
    return document.decorations.tokens.within(document.passages, document.lines, ls.client.token_types, within)


def symbols(ls: Server, params: types.DocumentSymbolParams) -> list[Json]:
    document, kinds = ls.document(params.text_document.uri), "text_document.document_symbol.symbol_kind"
    control_kind = ls.client.kind(kinds, types.SymbolKind.Variable) or types.SymbolKind.Field
    other_kind = ls.client.kind(kinds, types.SymbolKind.Object, types.SymbolKind.Module) or types.SymbolKind.Class

    def named(heading: outline.OutlineEntry) -> Json:
        return {"name": heading.name, "kind": control_kind if heading.is_variable else other_kind}

    def nested(heading: outline.OutlineEntry) -> Json:
        return named(heading) | {
            "detail": heading.detail,
            "range": range_json(document.lines, heading.span),
            "selectionRange": range_json(document.lines, heading.head),
            "children": [nested(child) for child in heading.children],
        }

    def flat(headings: list[outline.OutlineEntry], container: Json) -> Iterator[Json]:
        for heading in headings:
            location = {"uri": document.uri, "range": range_json(document.lines, heading.span)}
            yield named(heading) | {"location": location} | container
            yield from flat(heading.children, {"containerName": heading.name})

    headings = outline.outline(document.analysis)
    if ls.client.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [nested(heading) for heading in headings]
    return list(flat(headings, {}))


def folding(ls: Server, params: types.FoldingRangeParams) -> list[Json] | None:
    document = ls.document(params.text_document.uri)
    ends: dict[int, int] = {}
    for start, end in outline.folds(document.analysis):
        first, last = document.lines.number_at(start), document.lines.number_at(end)
        if _CLOSING_LINE.match(document.lines.line(last)):
            last -= 1  # The closing bracket stays in sight.
        if last > first:
            ends.setdefault(first, last)
    limit = ls.client.capability("text_document.folding_range.range_limit")
    return [{"startLine": first, "endLine": last} for first, last in islice(ends.items(), limit)] or None


def lenses(ls: Server, params: types.CodeLensParams) -> list[Json]:
    document = ls.document(params.text_document.uri)

    def command(number: int, title: str) -> Json:
        if document.form.is_one_json and len(document.analysis.payloads) == 1:
            arguments = [document.uri, {"write": document.path is not None}]
            return {"title": f"{title} · Compile", "command": "dsh-lsp.compile", "arguments": arguments}
        name = "dsh.openPreview" if ls.client.supports("experimental.dshCommands") else "dsh-lsp.preview"
        return {"title": f"{title} · Preview", "command": name, "arguments": [document.uri, {"payload": number}]}

    budgets = enumerate(document.decorations.budgets(document.analysis), 1)
    return [
        {"range": range_json(document.lines, budget.span), "command": command(number, budget.text)}
        for number, budget in budgets
        if budget and not document.analysis.payloads[number - 1].request.is_shared_file
    ]
