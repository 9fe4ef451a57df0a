"""Signature help: which argument of which function is being typed."""

import re
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.ide import docs
from dsh_lsp.ide.cursor import cursor_at
from dsh_lsp.semantics.functions import public_functions
from dsh_lsp.syntax.expression_writer import STRINGS

# Half-typed text has no tree, so it is scanned for punctuation. An unclosed quote hides the rest.
_PUNCTUATION = re.compile(rf"""{STRINGS}|['"].*|(?P<opening>\w*)\s*\(|[][{{}}),]|\w+""", re.DOTALL)


class SignatureHint(NamedTuple):
    name: str
    parameters: list[str]
    doc: str  # Markdown.
    active: int


def signature_at(analysis: Analysis, offset: int) -> SignatureHint | None:
    cursor = cursor_at(analysis, offset)
    if not (cursor and cursor.in_expression and isinstance(card := cursor.payload.card, FormulaCard)):
        return None
    site, embed, _, at = cursor.in_expression
    for name, commas in reversed(_open_calls(site.rich.text[embed.offset : at])):
        if let := card.functions.get(name):
            return SignatureHint(name, list(let.parameters or ()), docs.let_doc(let), commas)
        if function := public_functions().get(name):
            parameters = [*map(str, function.parameters), *(["…"] if function.takes_more else [])]
            return SignatureHint(
                name, parameters, docs.function_doc(function), max(min(commas, len(parameters) - 1), 0)
            )
    return None


def _open_calls(text: str) -> list[tuple[str, int]]:
    """Returns the function's name and the count of commas for each bracket that is still open.

    The name is empty if the bracket is not a call's.
    """
    calls: list[tuple[str, int]] = []
    for mark in _PUNCTUATION.finditer(text):
        if mark["opening"] is not None or mark[0] in ("[", "{"):
            calls.append((mark["opening"] or "", 0))
        elif calls and mark[0] in (")", "]", "}"):
            calls.pop()
        elif calls and mark[0] == ",":
            calls[-1] = calls[-1][0], calls[-1][1] + 1
    return calls
