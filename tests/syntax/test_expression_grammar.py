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

PIECES = [*"+-*/%<>!?:(),. ", "**", "==", "!=", "<=", "&&", "||", "a", "b.c", "true", "1", "2.", "1e3", "'s'", "f("]


@cache
def stock_parser(formulas):
    return Lark.open(str(grammar_path(formulas)), start="expression", parser="lalr", lexer="basic")


def stock_tree(tree):
    operands = [stock_tree(child) for child in tree.children if not isinstance(child, Token)]
    token = next(child for child in tree.children if isinstance(child, Token))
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
        assert ours.problems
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
