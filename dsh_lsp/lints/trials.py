"""Searching the values that a reader can reach for some that show a fault, and saying what the reader then sees."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import count, islice
from typing import Any, NamedTuple

from dsh_lsp.lints.domains import ROW
from dsh_lsp.lints.probe import Probe, written
from dsh_lsp.lints.sampling import Sampler
from dsh_lsp.lints.tables import TrialTable
from dsh_lsp.model.wording import quoted, series
from dsh_lsp.semantics.host import Scope, evaluate, render, show
from dsh_lsp.syntax.expression_tree import Term, Value
from dsh_lsp.syntax.rich_text import RichText

Test = Callable[[Any], object]

_SIMPLE_TABLES = 2
_MOST_NAMED = 5


class Trial(NamedTuple):
    probe: Probe
    scope: Scope
    value: Value  # The value of the term under test.

    def given(self) -> str:
        """The start of a help, such as `with years = "30" `.

        It names every control that is not at its starting value.
        """
        context, read = self.probe.context, self.probe.expression.names
        moved = [name for name in context.domains if self.scope[name] != context.start[name]]
        unmoved = [name for name in read if name in context.domains and name not in moved]
        names = moved + unmoved[: max(_MOST_NAMED - len(moved), 0)]
        words = ""
        if any(name not in context.domains for name in read):
            words += f"in row {show(self.scope[ROW])} "
        if names:
            words += f"with {series([f'{name} = {written(self.scope[name])}' for name in names], 'and')} "
        return words

    def evidence(self) -> str:
        """What the reader sees in this trial, such as `with years = "30" the card shows "202630"`."""
        probe = self.probe
        if probe.context.is_condition:
            seen = f"the node is {'shown' if evaluate(probe.expression, self.scope) else 'hidden'}"
        elif probe.context.is_plotted and not render(probe.rich, self.scope):
            seen = "the chart has a gap"
        else:
            seen = f"the card shows {quoted(text)}" if (text := self._excerpt()) else "the card shows nothing"
        return self.given() + seen

    def _excerpt(self) -> str:
        """The text, from just before this expression if it is long."""
        earlier, later = self.probe.parts_around(8)
        before = render(RichText("", earlier), self.scope)
        after = render(RichText("", (self.probe.embed, *later)), self.scope)
        return before + after if len(before + after) <= 60 or len(before) <= 20 else "…" + before[-20:] + after


class Trials:
    """The trials of one expression.

    Their tables are made only when a search needs them, and are kept for the next search.
    """

    def __init__(self, probe: Probe) -> None:
        self.probe = probe
        self._made: list[TrialTable] = []

    @cached_property
    def sampler(self) -> Sampler:
        return Sampler(self.probe.expression, self.probe.context)

    @cached_property
    def _unmade(self) -> Iterator[TrialTable]:
        return self.sampler.tables()

    def tables(self) -> Iterator[TrialTable]:
        for index in count():
            if index == len(self._made):
                if (table := next(self._unmade, None)) is None:
                    return
                self._made.append(table)
            yield self._made[index]

    def simple_tables(self) -> Iterator[TrialTable]:
        """Yields the tables of the starting values, and of the sample values of one name at a time."""
        return islice(self.tables(), _SIMPLE_TABLES)

    def each(self, term: Term, test: Test | None = None, among: Iterable[TrialTable] | None = None) -> Iterator[Trial]:
        """Yields the trials in which the term is evaluated and its value passes the test."""
        for table in self.tables() if among is None else among:
            for line in table.lines_that_reach(term, test):
                yield Trial(self.probe, table.scope(line), table.column(term)[line])

    def find(self, term: Term, test: Test | None = None, among: Iterable[TrialTable] | None = None) -> Trial | None:
        return next(self.each(term, test, among), None)

    def numbers(self, term: Term, among: Iterable[TrialTable]) -> set[float]:
        """Returns the numbers that the term gives in the trials that evaluate it."""
        values = (table.column(term)[line] for table in among for line in table.lines_that_reach(term))
        return {value for value in values if isinstance(value, float)}


def evidence_finder(probe: Probe) -> Callable[[Term, Test | None], str | None]:
    """Gives the start of a help that shows a term counting and passing a test, or None if it never does.

    In a card with formulas the checker tells, and the help names no values, since the fault is there for all of them.
    """
    if probe.context.has_formulas:
        return lambda term, test: None if term in probe.unreached else ""
    trials = Trials(probe)
    return lambda term, test: f"{trial.evidence()}; " if (trial := trials.find(term, test)) else None
