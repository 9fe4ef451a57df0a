"""Colours inside expressions, which to a JSON grammar are only strings."""

from collections.abc import Iterator

from dsh_lsp.ide.passages import Passage
from dsh_lsp.model.places import Span
from dsh_lsp.semantics.scopes import scoping_of
from dsh_lsp.syntax.rich_text import Embed

TOKEN_TYPES = ("variable", "parameter", "property", "number", "string", "keyword", "operator", "macro", "function")
_BY_TERMINAL = {
    "NAME": "variable",
    "VARIABLE": "parameter",
    "FIELD": "property",
    "KEY": "property",
    "FUNCTION": "function",
    "NUMBER": "number",
    "STRING": "string",
    **dict.fromkeys(("BOOLEAN", "FOR", "IN", "IF"), "keyword"),
}


def semantic_tokens(passage: Passage) -> list[tuple[Span, str]]:
    tokens = []
    for path, (string, *_) in passage.by_path().items():
        content = passage.payload.document.find(path).content
        for embed in string.rich.embeds:
            tokens += [(content.span(start, end), kind) for start, end, kind in _tokens(string.rich.text, embed)]
    return sorted(tokens)


def _tokens(text: str, embed: Embed) -> Iterator[tuple[int, int, str]]:
    """Yields an expression's tokens. They must depend on the string alone, since the server caches them by it."""
    if embed.offset > embed.start and (opener := text[embed.start : embed.start + 2]) in ("{=", "{{"):
        yield embed.start, embed.start + 2, "macro"
        closer = "}" if opener == "{=" else "}}"
        if text.endswith(closer, embed.offset + len(embed.expression.text), embed.end):
            yield embed.end - len(closer), embed.end, "macro"
    variables = {term.token.start for term in scoping_of(embed.expression).clauses if term.token}
    for token in embed.expression.tokens:
        start, end = embed.offset + token.start, embed.offset + token.end
        if token.type == "NAME" and "." in token.text:
            dot = start + token.text.index(".")
            yield start, dot, "parameter"
            yield dot + 1, end, "property"
        elif token.start in variables:
            yield start, end, "parameter"
        elif token.type not in ("OTHER", "CALL"):
            yield start, end, _BY_TERMINAL.get(token.type, "operator")
