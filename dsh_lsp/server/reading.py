"""The requests that only read a document."""

import re

from lsprotocol import types

from dsh_lsp.ide import budget, hover, inlay_hints, navigation, outline, semantic_tokens
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.server.state import Server

LEGEND = types.SemanticTokensLegend(list(semantic_tokens.TOKEN_TYPES), [])


def show_hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    document = ls.document(params.text_document.uri)
    found = hover.hover(document.analysis, document.offset(params.position))
    kind = ls.markup_kind("text_document.hover.content_format")
    return types.Hover(types.MarkupContent(kind, found.markdown), document.range(found.span)) if found else None


def target_of(server: Server, uri: str, position: types.Position) -> tuple[OpenDocument, navigation.Target | None]:
    document = server.document(uri)
    return document, navigation.target_at(document.analysis, document.offset(position))


def definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    document, target = target_of(ls, params.text_document.uri, params.position)
    span = target.definition() if target else None
    return types.Location(document.uri, document.range(span)) if span else None


def references(ls: Server, params: types.ReferenceParams) -> list[types.Location]:
    document, target = target_of(ls, params.text_document.uri, params.position)
    mentions = [m for m in target.mentions() if params.context.include_declaration or not m.declares] if target else []
    return [types.Location(document.uri, document.range(mention.span)) for mention in mentions]


def highlights(ls: Server, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
    document, target = target_of(ls, params.text_document.uri, params.position)
    kinds = types.DocumentHighlightKind.Read, types.DocumentHighlightKind.Write
    return [
        types.DocumentHighlight(document.range(m.span), kinds[m.declares])
        for m in (target.mentions() if target else [])
    ]


def hints(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    document = ls.document(params.text_document.uri)
    found = inlay_hints.inlay_hints(document.analysis, document.span(params.range))
    return [types.InlayHint(document.position(offset), label, padding_left=True) for offset, label in found]


def tokens(ls: Server, params: types.SemanticTokensParams) -> types.SemanticTokens:
    document = ls.document(params.text_document.uri)
    data: list[int] = []
    last_line = last_column = 0
    for span, kind in semantic_tokens.semantic_tokens(document.analysis):
        (line, column), (end_line, end_column) = map(document.lines.position, span)
        if line == end_line and end_column > column:
            shift = column - last_column if line == last_line else column
            data += line - last_line, shift, end_column - column, semantic_tokens.TOKEN_TYPES.index(kind), 0
            last_line, last_column = line, column
    return types.SemanticTokens(data)


def symbols(ls: Server, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    document = ls.document(params.text_document.uri)

    def convert(heading: outline.Heading) -> types.DocumentSymbol:
        kind = types.SymbolKind.Variable if heading.is_control else types.SymbolKind.Object
        whole, head = document.range(heading.span), document.range(heading.head)
        children = [convert(child) for child in heading.children]
        return types.DocumentSymbol(heading.name, kind, whole, head, detail=heading.detail, children=children)

    return [convert(heading) for heading in outline.outline(document.analysis)]


def folding(ls: Server, params: types.FoldingRangeParams) -> list[types.FoldingRange] | None:
    document = ls.document(params.text_document.uri)
    ends: dict[int, int] = {}
    for start, end in outline.folds(document.analysis):
        first, last = document.lines.position(start)[0], document.lines.position(end)[0]
        last -= bool(re.match(r"[\s>]*[\]}]", document.lines.line(last)))  # The closing bracket stays in sight.
        if last > first:
            ends.setdefault(first, last)
    return [types.FoldingRange(first, last) for first, last in ends.items()] or None


def lenses(ls: Server, params: types.CodeLensParams) -> list[types.CodeLens]:
    document = ls.document(params.text_document.uri)
    found = budget.budgets(document.analysis)
    if document.form != "json":  # There is no program file to write.
        return [types.CodeLens(document.range(span), types.Command(title, "")) for span, title in found]
    arguments = [document.uri, {"write": document.path is not None}]
    return [
        types.CodeLens(
            document.range(span), types.Command(f"{title} · Compile", "dsh-lsp.compile", arguments=arguments)
        )
        for span, title in found
    ]
