"""An expression's tokens, and the tree of terms that is built from them."""

import re
from dataclasses import dataclass, replace

from dsh_lsp.syntax.expression_grammar import parse_form
from dsh_lsp.syntax.javascript import plain_decimal

Value = float | str | bool | None  # None is JavaScript's `undefined`.

_STRING_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_FORMULA_RULES = frozenset({"call", "field", "index", "list", "record", "entry", "each", "for", "if"})


@dataclass(slots=True)
class Token:
    type: str  # A terminal of the grammar, or `OTHER`.
    text: str
    start: int
    end: int

    def read_as(self, type: str, text: str | None = None) -> "Token":
        return replace(self, type=type, text=text or self.text)


@dataclass(slots=True, eq=False, repr=False)
class Term:
    """`op` is `lit`, `neg`, `!`, `?:`, a binary operator, or `ref` with the name as its value. Formulas add these:

    `call`, `field`   the name is the value, and the operands are the arguments, or the record
    `index`, `list`   the operands are the list and the index, or the items
    `record`          each operand is an `entry`, whose value is the key
    `each`            a comprehension: the item, then a `for` (whose value is the variable) or an `if` for each clause
    """

    op: str
    operands: tuple["Term", ...]
    value: Value
    start: int
    end: int
    outer_start: int  # The outer span takes in the term's parentheses.
    outer_end: int
    index: int  # In the expression's `terms`,
    parent: int  # and so is this; the root has -1.
    token: Token | None = None  # Its operator, or its name.


def build_terms(tokens: list[Token], formulas: bool) -> tuple[Term, ...] | Token | None:
    """The terms, operands first and the root last; or the token that does not fit; or None if the text ends early."""
    steps = parse_form(tuple([token.type for token in tokens]), formulas)
    if not isinstance(steps, tuple):
        return None if steps is None else tokens[steps]
    terms: list[Term] = []
    for step in steps:
        token = tokens[step.token]
        rule, text = step.rule, token.text
        operands: tuple[Term, ...] = ()
        value: Value = None
        if rule == "NAME":
            op, value = "ref", text
        elif rule == "NUMBER":
            op, value = "lit", float(text)
        elif rule == "binary":
            op, operands = text, (terms[step.children[0].index], terms[-1])
        elif rule in _FORMULA_RULES:
            op, operands = rule, tuple([terms[child.index] for child in step.children])
            value = _key(token) if rule == "entry" else text if rule in ("call", "field", "for") else None
        elif rule == "prefix":
            op, operands = "neg" if text == "-" else "!", (terms[-1],)
        elif rule == "conditional":
            op, operands = "?:", (terms[step.children[0].index], terms[step.children[1].index], terms[-1])
        else:
            op, value = "lit", _unquoted(text) if rule == "STRING" else text == "true"
        outer_start, outer_end = start, end = tokens[step.first].start, tokens[step.last].end
        if step.parentheses:
            outer_start, outer_end = (
                tokens[step.first - step.parentheses].start,
                tokens[step.last + step.parentheses].end,
            )
        terms.append(Term(op, operands, value, start, end, outer_start, outer_end, step.index, step.parent, token))
    return tuple(terms)


def _key(token: Token) -> str:
    if token.type == "NUMBER":
        return plain_decimal(float(token.text))
    return _unquoted(token.text) if token.type == "STRING" else token.text


def _unquoted(text: str) -> str:
    if "\\" not in text:
        return text[1:-1]
    return re.sub(r"\\(.)", lambda escape: _STRING_ESCAPES.get(escape[1], escape[1]), text[1:-1], flags=re.DOTALL)
