"""What a lint can ask about one expression: its types, and what it gives for values that a reader can reach."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import count, islice
from operator import attrgetter
from typing import NamedTuple

from dsh_lsp.lints.context import StringContext
from dsh_lsp.lints.domains import ROW, Domain
from dsh_lsp.lints.sampling import Sampler
from dsh_lsp.lints.types import Type, infer
from dsh_lsp.model.fixes import TextFix, replacement
from dsh_lsp.model.wording import quoted, series
from dsh_lsp.runtime.evaluate import Scope, render, show, trace
from dsh_lsp.syntax.expression import MAX_LENGTH
from dsh_lsp.syntax.expression_tree import Term, Value
from dsh_lsp.syntax.javascript import length
from dsh_lsp.syntax.rich_text import Embed, RichText


class Trial(NamedTuple):
    scope: Scope
    values: list[Value]  # Of every term.


class Probe:
    def __init__(self, embed: Embed, rich: RichText, context: StringContext) -> None:
        expression = embed.expression
        self.embed = embed
        self.rich = rich
        self.expression = expression
        self.terms = expression.terms
        self.context = context
        self.types = infer(expression, context.types)
        self._tried: list[Trial] = []
        self._scopes: Iterator[Scope] | None = None

    def type(self, term: Term) -> Type:
        return self.types[term.index]

    def domain(self, term: Term) -> Domain | None:
        return self.context.domains.get(str(term.value)) if term.op == "ref" else None

    def source(self, term: Term) -> str:
        return self.expression.text[term.outer_start : term.outer_end]

    def trials(self, most: int | None = None) -> Iterator[Trial]:
        """Each is worked out once, and only when a lint gets that far."""
        self._scopes = self._scopes or Sampler(self.expression, self.context).scopes()
        for index in islice(count(), most):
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

    def given(self, trial: Trial) -> str:
        """`with years = "30" `, ready for what follows from that."""
        context, scope = self.context, trial.scope
        changed = (name for name in context.domains if scope[name] != context.start[name])
        names = [name for name in dict.fromkeys([*changed, *self.expression.names]) if name in context.domains]
        given = [f"{name} = {written(scope[name])}" for name in names[:5]]
        when = [f"in row {show(scope[ROW])}"] if context.rows and len(names) < len(self.expression.names) else []
        when += [f"with {series(given, 'and')}"] if given else []
        return " ".join([*when, ""])

    def evidence(self, trial: Trial) -> str:
        """`with years = "30" the card shows "202630"`."""
        context, scope = self.context, trial.scope
        if context.is_condition:
            seen = f"the node is {'shown' if trial.values[-1] else 'hidden'}"
        elif context.is_plotted and not render(self.rich, scope):
            seen = "the chart has a gap"
        else:
            seen = f"the card shows {quoted(text)}" if (text := self._excerpt(scope)) else "the card shows nothing"
        return self.given(trial) + seen

    def _excerpt(self, scope: Scope) -> str:
        """The text, from just before this expression if it is long."""
        rich = self.rich
        index = bisect_left(rich.parts, self.embed.start, key=attrgetter("start"))
        before = render(RichText("", rich.parts[max(index - 8, 0) : index]), scope)
        after = render(RichText("", rich.parts[index : index + 8]), scope)
        return before + after if len(before + after) <= 60 or len(before) <= 20 else "…" + before[-20:] + after

    def rewrite(self, title: str, term: Term, source: str, *, safe: bool = False) -> TextFix | None:
        """A fix that replaces a term, unless the result would be too long for the host."""
        shape, growth = self.context.shape, length(source) - (term.end - term.start)
        too_long = length(self.expression.text) + growth > getattr(shape, "longest_expression", MAX_LENGTH)
        if too_long or length(self.rich.text) + growth > (getattr(shape, "longest", None) or float("inf")):
            return None
        return replacement(title, term.start, term.end, source, safe=safe)


def written(value: Value) -> str:
    return quoted(value) if isinstance(value, str) else "undefined" if value is None else show(value)
