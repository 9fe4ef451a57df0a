"""The declaration that each name in a formula stands for. `scoping_of` and `FormulaCard.locals_at` know the scopes."""

from collections.abc import Iterator

from dsh_lsp.compiler.checked import CardNode, Site
from dsh_lsp.compiler.symbols import Symbol
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.semantics.functions import CONSTANTS
from dsh_lsp.semantics.names import Binding, Parameter
from dsh_lsp.semantics.scopes import scoping_of
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Term, Token
from dsh_lsp.syntax.rich_text import Embed


def meanings_in(card: FormulaCard, site: Site, embed: Embed) -> Iterator[tuple[Token, Symbol]]:
    """Of every name and function that is not one of ours. In text that does not parse, a variable is bound all over."""
    expression = embed.expression

    def variable(declaration: Token) -> Symbol:
        return Symbol("variable", declaration.text, scope=(site.path, embed.offset + declaration.start))

    if expression.terms:
        clauses = scoping_of(expression).clauses
        bound = {use.token.start: clause.token for use, clause in clauses.items() if use.token and clause.token}
    else:
        declarations = {token.text: token for token in expression.tokens if token.type == "VARIABLE"}
        bound = {token.start: declarations[token.text] for token in expression.tokens if token.text in declarations}
    for token in expression.tokens:
        if token.type == "VARIABLE":
            yield token, variable(token)
        elif token.type == "FUNCTION" and token.text in card.functions:
            yield token, Symbol("function", token.text)
        elif token.type == "NAME" and token.start in bound:
            yield token, variable(bound[token.start])
        elif token.type == "NAME" and (symbol := meaning_at(card, site, token.text)):
            yield token, symbol


def meaning_at(card: FormulaCard, site: Site, name: str) -> Symbol | None:
    """None for a constant and for a row's index. A name that nothing declares is taken for a control's."""
    if name not in card.locals_at(site):
        if name in CONSTANTS and not card.declares(name):
            return None
        return Symbol("value" if name in card.lets else "control", name)
    around: list[Binding | CardNode] = [binding for binding in site.bindings if binding.name == name]
    around += [site.in_list] if site.in_list and site.in_list.item_name == name else []
    if not around:
        return None
    innermost = max(reversed(around), key=lambda each: len(each.path))
    return item_of(card, innermost) if isinstance(innermost, CardNode) else symbol_of(innermost)


def symbol_of(binding: Binding) -> Symbol:
    return Symbol("parameter" if isinstance(binding, Parameter) else "variable", binding.name, scope=binding.path)


def item_of(card: FormulaCard, a_list: CardNode) -> Symbol:
    """The copies that a loop makes of a list share one symbol."""
    return Symbol("item", a_list.item_name, card.node_at(a_list.path))


def clauses_around(expression: Expression, term: Term) -> list[Term]:
    """The `for` and `if` clauses under which a term is worked out, the outermost first."""
    clauses: list[Term] = []
    while term.parent >= 0:
        inner, term = term, expression.terms[term.parent]
        if term.op == "each":
            position = term.operands.index(inner)
            clauses[:0] = term.operands[1 : position or None]
    return clauses
