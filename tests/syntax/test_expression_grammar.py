"""Our parser cuts its own tokens, to read past mistakes. On sound text it must agree with stock Lark."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lark import Lark, Token, UnexpectedInput

from dsh_lsp.syntax.expression import parse_expression
from dsh_lsp.syntax.expression_grammar import grammar_path
from tests.recorded import cases
from tests.strategies import expressions, seeded

PIECES = [*"+-*/%<>!?:(),. ", "**", "==", "!=", "<=", "&&", "||", "a", "b.c", "true", "1", "2.", "1e3 ", "'s'", "f("]
PIECES += ["[", "]", "{k:", "}", " for x in ", " if "]


class Words:
    """Gives the words of a formula the types that its grammar only declares."""

    always_accept = ()

    def process(self, stream):
        tokens = list(stream)
        for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
            if token.type in ("NAME", "BOOLEAN") and before:
                if before.type == "DOT":
                    token.type = "FIELD"
                elif before.type == "FOR" and token.type == "NAME":
                    token.type = "VARIABLE"
                elif token in ("for", "in", "if") and (before[-1].isalnum() or before[-1] in ")]}'" or before == "2."):
                    token.type = token.type if before.type in ("IN", "IF") else token.upper()
                elif before in ("{", ",") and after == ":":
                    token.type = "KEY"
            yield token


SHAPES = {name: name for name in ("field", "index", "record", "entry")}
SHAPES |= {"items": "list", "comprehension": "each", "source": "for", "filter": "if"}


@cache
def stock_parser(formulas):
    words = Words() if formulas else None
    return Lark.open(str(grammar_path(formulas)), start="expression", parser="lalr", lexer="basic", postlex=words)


def stock_tree(tree):
    operands = [stock_tree(child) for child in tree.children if not isinstance(child, Token)]
    tokens = [child for child in tree.children if isinstance(child, Token)]
    if tree.data in SHAPES:
        return (SHAPES[tree.data], *operands)
    token = tokens[0]
    if tree.data == "group":
        return operands[0]
    return str(token) if tree.data == "leaf" else (str(token), *operands)


def our_tree(expression, term):
    if term.op in ("lit", "ref"):
        return expression.source(term)
    name = {"neg": "-", "?:": "?", "call": term.value}.get(term.op, term.op)
    return (name, *(our_tree(expression, operand) for operand in term.operands))


def agree(text, formulas):
    ours = parse_expression(text, formulas=formulas)
    try:
        expected = stock_tree(stock_parser(formulas).parse(text))
    except UnexpectedInput:
        assert ours.problems or any("." in token.text for token in ours.tokens if token.type == "FUNCTION")
    else:
        assert not ours.problems
        assert our_tree(ours, ours.root) == expected


@pytest.mark.parametrize("formulas", [False, True])
def test_the_recorded_expressions(formulas):
    for case in cases("values"):
        if len(case["expression"]) < 200:
            agree(case["expression"], formulas)


@seeded
@given(expressions, st.booleans())
def test_sound_expressions_without_their_parentheses(text, formulas):
    agree(text.replace("(", "").replace(")", ""), formulas)


@settings(seeded, max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join), st.booleans())
def test_any_tokens(text, formulas):
    agree(text, formulas)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("-a ** 2", ("-", ("**", "a", "2"))),
        ("a ** -n * 2", ("*", ("**", "a", ("-", "n")), "2")),
        ("a ** b ** c", ("**", "a", ("**", "b", "c"))),
        ("max(1e6, f(), (a))", ("max", "1e6", ("f",), "a")),
    ],
)
def test_formulas(text, tree):
    expression = parse_expression(text, formulas=True)
    assert our_tree(expression, expression.root) == tree
    assert parse_expression(text).problems
