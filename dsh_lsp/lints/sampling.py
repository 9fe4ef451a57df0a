"""Which values an expression is tried on. The budget is a count of evaluations, so results repeat."""

from collections.abc import Iterator
from itertools import chain, combinations, islice, product

from dsh_lsp.lints.context import StringContext
from dsh_lsp.runtime.evaluate import Scope
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.expression_tree import Term, Value

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_TERMS_PER_EXPRESSION = 4000  # How many terms may be evaluated, guards included.
_PAIR_SAMPLES = 4


def constant(term: Term) -> Value:
    """The value of a literal or a negated number, else None."""
    if term.op == "neg" and term.operands[0].op == "lit" and isinstance(number := term.operands[0].value, float):
        return -number
    return term.value if term.op == "lit" else None


class Sampler:
    def __init__(self, expression: Expression, context: StringContext) -> None:
        self.context = context
        self.related = [expression, *[guard.embeds[0].expression for guard in context.guards]]
        self.names = list({name: None for expression in self.related for name in expression.names})

    def literals(self) -> list[Value]:
        """Those that a name is compared with or shifted by: values at which the outcome may turn."""
        terms = (term for expression in self.related for term in expression.terms)
        pairs = [(term.op, constant(operand)) for term in terms for operand in term.operands]
        compared = [value for op, value in pairs if op in COMPARISONS and value is not None]
        shifts = [-v if op == "+" else v for op, v in pairs if op in ("+", "-") and isinstance(v, float)]
        return list(dict.fromkeys(compared + shifts))

    def scopes(self) -> Iterator[Scope]:
        """The starting values first, then one name changed, then pairs; only those under which the node shows."""
        budget = max(_TERMS_PER_EXPRESSION // sum(len(expression.terms) for expression in self.related), 8)
        context = self.context
        base: Scope | None = context.start
        if not context.shows(context.start):
            guarding = {name for guard in context.guards for name in guard.names}
            base = next(filter(context.shows, islice(self._variations(context.start, guarding), budget)), None)
        if base is None:
            return iter(())
        scopes = islice(chain([base], self._variations(base, set(self.names))), budget)
        return filter(context.shows, scopes) if context.guards else scopes

    def _variations(self, base: Scope, names: set[str]) -> Iterator[Scope]:
        context, literals = self.context, self.literals()[:8]
        domains = [context.domains[name] for name in self.names if name in names and name in context.domains]
        axes: list[list[dict[str, Value]]] = []
        if context.rows and not names <= context.domains.keys():
            axes.append(context.rows.scopes)
        for domain in domains:
            values = dict.fromkeys([*domain.samples[:_PAIR_SAMPLES], *domain.around(literals), *domain.samples])
            axes.append([{domain.name: value} for value in values])
        for change in chain.from_iterable(axes):
            if not change.items() <= base.items():
                yield {**base, **change}
        numeric = [domain for domain in domains if isinstance(domain.start, float)]
        # All at once to zero or to one end, for `a / (a + b + c)`; and two alike, for `a / (b - c)`.
        targets = [0.0, *(value for domain in numeric for value in domain.samples[:3])] if len(numeric) > 1 else []
        for target in dict.fromkeys(targets):
            yield {**base, **{domain.name: (domain.around([target]) or [domain.start])[0] for domain in numeric}}
        for first, second in combinations(axes, 2):
            yield from ({**base, **a, **b} for a, b in product(first[:12], second[:12]))
