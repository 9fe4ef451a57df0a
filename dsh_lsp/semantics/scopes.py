"""Which names a formula binds for itself, in its comprehensions, and which it takes from around it."""

from collections.abc import Mapping
from typing import NamedTuple

from dsh_lsp.model.caches import cached
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Term, Token


class Scoping(NamedTuple):
    clauses: Mapping[Term, Term]  # For each use of a comprehension's variable, the `for` clause that binds it.
    free: tuple[Token, ...]  # The uses of all other names.
    free_names: tuple[str, ...]  # Each of those once.
    functions: tuple[str, ...]


@cached
def scoping_of(expression: Expression) -> Scoping:
    """In text that does not parse, a variable is taken to be bound everywhere."""
    variables = {token.text for token in expression.tokens if token.type == "VARIABLE"}
    clauses = _clauses(expression) if variables else {}
    if expression.terms:
        free = [term.token for term in expression.terms if term.op == "ref" and term.token and term not in clauses]
    else:
        free = [token for token in expression.name_tokens() if token.text in expression.names]
        free = [token for token in free if token.text not in variables]
    functions = dict.fromkeys(token.text for token in expression.tokens if token.type == "FUNCTION")
    return Scoping(clauses, tuple(free), tuple(dict.fromkeys(token.text for token in free)), tuple(functions))


def _clauses(expression: Expression) -> dict[Term, Term]:
    found: dict[Term, Term] = {}
    stack: list[tuple[Term, dict[object, Term]]] = [(expression.root, {})] if expression.terms else []
    while stack:
        term, bound = stack.pop()
        if term.op == "ref" and term.value in bound:
            found[term] = bound[term.value]
        elif term.op == "each":
            for clause in term.operands[1:]:
                stack.append((clause.operands[0], bound))
                bound = bound | {clause.value: clause} if clause.op == "for" else bound
            stack.append((term.operands[0], bound))
        else:
            stack += [(operand, bound) for operand in term.operands]
    return found
