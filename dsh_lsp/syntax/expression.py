"""Parsing an expression. Results are cached by their text, so offsets count from the expression's own start."""

from dataclasses import dataclass
from itertools import zip_longest

from dsh_lsp.model.caches import cached
from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.fixes import replacement
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression_habits import explain_arrow_function, explain_habits
from dsh_lsp.syntax.expression_tokens import INVALID_EXPRESSION, OPERANDS, ends_operand, tokenize
from dsh_lsp.syntax.expression_tree import Term, Token, build_terms
from dsh_lsp.syntax.formula_habits import misplaced_in_formula
from dsh_lsp.syntax.javascript import length

MAX_LENGTH = 1024
MAX_FORMULA_LENGTH = 4000

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPENERS = {")": "(", "]": "[", "}": "{", ":": "?"}
_PERCENTAGE = "`%` is the remainder; for a percentage, divide by 100"


@dataclass(slots=True, eq=False)
class Expression:
    """A tree can be 1,024 levels deep, so walk `terms` in a loop: operands come before their operator."""

    text: str
    tokens: tuple[Token, ...] = ()  # Also of text that does not parse.
    terms: tuple[Term, ...] = ()  # Empty if it does not.
    names: tuple[str, ...] = ()  # Each once.
    problems: tuple[TextFinding, ...] = ()

    @property
    def root(self) -> Term:
        return self.terms[-1]

    def source(self, term: Term) -> str:
        return self.text[term.start : term.end]

    def name_tokens(self) -> list[Token]:
        return [token for token in self.tokens if token.type == "NAME"]


@cached
def parse_expression(
    text: str, odd_names: tuple[str, ...] = (), longest: int = MAX_LENGTH, formulas: bool = False
) -> Expression:
    problems: list[TextFinding] = []
    if (units := length(text)) > longest:
        message = f"this expression is {units:,} characters long; the most is {longest:,}"
        help = "move it into a `text` node, where it may be longer" if longest < MAX_LENGTH else "split it in two"
        problems.append(TextFinding(INVALID_EXPRESSION, 0, len(text), message, help))
        if units > 4 * MAX_LENGTH:
            return Expression(text, problems=tuple(problems))
    tokens = tokenize(text, odd_names, formulas, problems)
    terms = build_terms(tokens, formulas)
    if formulas and ("=>" in text or "lambda" in text) and explain_arrow_function(text, tokens, problems):
        terms = ()
    elif terms is None or isinstance(terms, Token):
        tokens, parsable = explain_habits(text, tokens, formulas, problems)
        terms = _parse_or_explain(text, tokens, formulas, problems) if parsable else ()
    if formulas:
        tokens = [_as_function(token, following) for token, following in zip_longest(tokens, tokens[1:])]
    names = tuple({token.text: None for token in tokens if token.type == "NAME"})
    return Expression(text, tuple(tokens), terms, names, tuple(problems))


def parse_formula(text: str) -> Expression:
    """Parses a bare formula on its own, apart from the names that a card declares."""
    return parse_expression(text, (), MAX_FORMULA_LENGTH, True)


def _as_function(token: Token, following: Token | None) -> Token:
    return token.read_as("FUNCTION") if token.type == "NAME" and following and following.type == "OPEN" else token


def _parse_or_explain(text: str, tokens: list[Token], formulas: bool, problems: list[TextFinding]) -> tuple[Term, ...]:
    if not tokens:
        problems.append(TextFinding(INVALID_EXPRESSION, 0, len(text), "the expression is empty"))
        return ()
    outcome = build_terms(tokens, formulas)
    if isinstance(outcome, Token):
        problems.append((formulas and misplaced_in_formula(tokens, outcome)) or _unexpected(tokens, outcome))
    elif outcome is None:
        problems.append(_unfinished(tokens))
    else:
        return outcome
    return ()


def _unexpected(tokens: list[Token], token: Token) -> TextFinding:
    index = tokens.index(token)
    after_operand = index > 0 and ends_operand(tokens[index - 1])
    help, fix = None, None
    if not after_operand:
        message = f"a value is missing before {code(token.text)}"
        if index and tokens[index - 1].text == "%":
            help = _PERCENTAGE
        elif token.type == "PLUS" and (index == 0 or tokens[index - 1].type != "PLUS"):
            message, help = "there is no prefix `+`", "remove it; text never becomes a number"
            fix = replacement("remove the `+`", token.start, token.end, "", safe=False)
    elif token.type in (*OPERANDS, "OPEN", "NOT", "OPEN_RECORD"):
        message = f"an operator is missing before {code(token.text)}"
        help = "write `test ? a : b`" if token.text == "if" else "text goes in quotes, and is joined with `+`"
    elif token.type == "COMMA":
        message, help = "a comma stands only between arguments or items", "write numbers without separators"
    elif (unclosed := _innermost_unclosed(tokens[:index])) and (unclosed.type == "QUESTION" or token.type != "COLON"):
        return _unfinished(tokens[:index])
    else:
        message = f"this {code(token.text)} has no {code(_OPENERS.get(token.text, '?'))}"
    return TextFinding(INVALID_EXPRESSION, token.start, token.end, message, help, fix)


def _unfinished(tokens: list[Token]) -> TextFinding:
    last, unclosed = tokens[-1], _innermost_unclosed(tokens)
    if unclosed is None or not ends_operand(last):
        message = f"{'a field' if last.type == 'DOT' else 'a value'} is missing after {code(last.text)}"
        return TextFinding(INVALID_EXPRESSION, last.start, last.end, message, _PERCENTAGE if last.text == "%" else None)
    if closer := _CLOSERS.get(unclosed.text):
        message = f"this {code(unclosed.text)} is never closed"
        fix = replacement(f"add the {code(closer)}", last.end, last.end, closer, safe=False)
    else:
        message = "this `?` has no `:`"
        fix = replacement("add the other branch, such as `: ''`", last.end, last.end, " : ''", safe=False)
    return TextFinding(INVALID_EXPRESSION, unclosed.start, unclosed.end, message, fix.title, fix)


def _innermost_unclosed(tokens: list[Token]) -> Token | None:
    opened = []
    for token in tokens:
        if token.type in ("OPEN", "OPEN_LIST", "OPEN_RECORD", "QUESTION"):
            opened.append(token)
        elif opened and opened[-1].text == _OPENERS.get(token.text):
            opened.pop()
    return opened[-1] if opened else None
