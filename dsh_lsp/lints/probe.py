"""Trying an expression on values that a reader can reach. The budget is a count of evaluations, so results repeat."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from dsh_lsp.lints.domains import Domain
from dsh_lsp.lints.setting import ROW, Setting
from dsh_lsp.lints.types import Type, infer
from dsh_lsp.model.fixes import TextFix, replacement
from dsh_lsp.model.wording import quoted, series
from dsh_lsp.runtime.evaluate import Scope, render, show, trace
from dsh_lsp.syntax.expression import MAX_LENGTH, Expression
from dsh_lsp.syntax.expression_tree import Term, Value
from dsh_lsp.syntax.javascript import length
from dsh_lsp.syntax.rich_text import RichText

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_TERMS_PER_EXPRESSION = 4000  # How many terms may be evaluated, guards included.
_PAIR_SAMPLES = 4


class Trial(NamedTuple):
    scope: Scope
    values: list[Value]  # Of every term.


def constant(term: Term) -> Value:
    """The value of a literal or a negated number, else None."""
    if term.op == "neg" and term.operands[0].op == "lit" and isinstance(number := term.operands[0].value, float):
        return -number
    return term.value if term.op == "lit" else None


class Probe:
    def __init__(self, expression: Expression, rich: RichText, setting: Setting) -> None:
        self.rich = rich
        self.expression = expression
        self.terms = expression.terms
        self.setting = setting
        self.types = infer(expression, setting.types)
        self._tried: list[Trial] = []

    def type(self, term: Term) -> Type:
        return self.types[term.index]

    def domain(self, term: Term) -> Domain | None:
        return self.setting.domains.get(str(term.value)) if term.op == "ref" else None

    def source(self, term: Term) -> str:
        return self.expression.text[term.outer_start : term.outer_end]

    def trials(self, most: int | None = None) -> Iterator[Trial]:
        """The starting values first, then one name changed, then pairs; only those under which the node shows."""
        for index in range(most or _TERMS_PER_EXPRESSION):
            if index == len(self._tried):
                if (scope := next(self._scopes, None)) is None:
                    return
                self._tried.append(Trial(scope, trace(self.expression, scope)))
            yield self._tried[index]

    def witness(self, term: Term) -> Trial | None:
        """Values under which the term counts: no guard or other branch rules it out."""
        return next((trial for trial in self.trials() if self.reaches(term, trial)), None)

    def reaches(self, term: Term, trial: Trial) -> bool:
        while term.parent >= 0:
            parent = self.terms[term.parent]
            if term is not parent.operands[0] and parent.op in ("?:", "&&", "||"):
                needs_truth = parent.op != "||" and term is parent.operands[1]
                if bool(trial.values[parent.operands[0].index]) != needs_truth:
                    return False
            term = parent
        return True

    def shown(self, trial: Trial | None = None) -> list[Term]:
        """The terms whose values end up as text: in a trial, or in any."""
        found, stack = [], [self.expression.root]
        while stack:
            term = stack.pop()
            if term.op == "?:":
                test, then, otherwise = term.operands
                stack += [then if trial.values[test.index] else otherwise] if trial else [otherwise, then]
            elif term.op == "+" and (isinstance(trial.values[term.index], str) if trial else str in self.type(term)):
                stack += reversed(term.operands)
            else:
                found.append(term)
        return found

    def evidence(self, trial: Trial) -> str:
        """`with years = "30" the card shows "202630"`."""
        setting, scope = self.setting, trial.scope
        changed = (name for name in setting.domains if scope[name] != setting.start[name])
        names = [name for name in dict.fromkeys([*changed, *self.expression.names]) if name in setting.domains]
        given = [f"{name} = {written(scope[name])}" for name in names[:5]]
        when = [f"in row {show(scope[ROW])}"] if setting.rows and len(names) < len(self.expression.names) else []
        when += [f"with {series(given, 'and')}"] if given else []
        if setting.is_condition:
            seen = f"the node is {'shown' if trial.values[-1] else 'hidden'}"
        elif setting.is_plotted and not render(self.rich, scope):
            seen = "the chart has a gap"
        else:
            seen = f"the card shows {quoted(text)}" if (text := self._excerpt(scope)) else "the card shows nothing"
        return " ".join([*when, seen])

    def _excerpt(self, scope: Scope) -> str:
        """The text, from just before this expression if it is long."""
        rich = self.rich
        index = next(i for i, part in enumerate(rich.parts) if getattr(part, "expression", None) is self.expression)
        before = render(RichText("", rich.parts[max(index - 8, 0) : index]), scope)
        after = render(RichText("", rich.parts[index : index + 8]), scope)
        return before + after if len(before + after) <= 60 or len(before) <= 20 else "…" + before[-20:] + after

    def rewrite(self, title: str, term: Term, source: str, *, safe: bool = False) -> TextFix | None:
        """A fix that replaces a term, unless the result would be too long for the host."""
        shape, growth = self.setting.shape, length(source) - (term.end - term.start)
        too_long = length(self.expression.text) + growth > getattr(shape, "longest_expression", MAX_LENGTH)
        if too_long or length(self.rich.text) + growth > (getattr(shape, "longest", None) or float("inf")):
            return None
        return replacement(title, term.start, term.end, source, safe=safe)

    @cached_property
    def related(self) -> list[Expression]:
        return [self.expression, *(guard.embeds[0].expression for guard in self.setting.guards)]

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for expression in self.related for name in expression.names))

    @cached_property
    def literals(self) -> list[Value]:
        """Those that a name is compared with or shifted by: values at which the outcome may turn."""
        terms = (term for expression in self.related for term in expression.terms)
        pairs = [(term.op, constant(operand)) for term in terms for operand in term.operands]
        compared = [value for op, value in pairs if op in COMPARISONS and value is not None]
        shifts = [
            -value if op == "+" else value for op, value in pairs if op in ("+", "-") and isinstance(value, float)
        ]
        return list(dict.fromkeys(compared + shifts))

    @cached_property
    def _scopes(self) -> Iterator[Scope]:
        budget = max(_TERMS_PER_EXPRESSION // sum(len(expression.terms) for expression in self.related), 8)
        setting, base = self.setting, self.setting.start
        if not setting.shows(base):
            guarding = {name for guard in setting.guards for name in guard.names}
            base = next(filter(setting.shows, islice(self._variations(base, guarding), budget)), {})
        scopes = islice(
            chain([base], self._variations(base, set(self.names))), budget if base or not setting.guards else 0
        )
        return filter(setting.shows, scopes) if setting.guards else scopes

    def _variations(self, base: Scope, names: set[str]) -> Iterator[Scope]:
        setting = self.setting
        domains = [setting.domains[name] for name in self.names if name in names and name in setting.domains]
        axes: list[list[dict[str, Value]]] = []
        if setting.rows and not names <= setting.domains.keys():
            axes.append([setting.row(index) for index in range(len(setting.rows.scopes))])
        for domain in domains:
            values = dict.fromkeys(
                [*domain.samples[:_PAIR_SAMPLES], *domain.around(self.literals[:8]), *domain.samples]
            )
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


def written(value: Value) -> str:
    return quoted(value) if isinstance(value, str) else "undefined" if value is None else show(value)
