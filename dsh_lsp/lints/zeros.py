"""Solving for the values that make a divisor 0, where there are too many to try them all."""

import math
from collections.abc import Iterator
from itertools import count, islice, pairwise
from typing import NamedTuple

from dsh_lsp.catalog.values import Range
from dsh_lsp.lints.tables import TrialTable
from dsh_lsp.lints.trials import Trials
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.syntax.expression_tree import Term

_TYPED_STEP = 0.01  # Unless a box has a finer step, assume that a reader types two decimals.
_LARGEST_TYPED = 1e9  # Assume that a reader types no larger number.
_MOST_UNKNOWNS = 8
# What the steps of solving cost, in evaluated terms.
_ATTEMPT_COST = 6000
_LINE_COST = 64
_GUESS_COST = 100
_GUESSES_PER_LINE = 8


class _Bracket(NamedTuple):
    """Two settings of a control between which the divisor changes its sign."""

    low: float
    at_low: float
    high: float
    at_high: float

    def guess(self, grid: Range, *, halve: bool) -> float | None:
        """Returns the next setting to try, by linear interpolation or by bisection.

        It is None if none lies between the two.
        """
        share = 0.5 if halve else self.at_low / (self.at_low - self.at_high)
        target = self.low + (self.high - self.low) * share
        guess = grid.closest(min(max(self.low + grid.stride, target), self.high - grid.stride))
        return guess if guess is not None and self.low < guess < self.high else None

    def narrowed(self, guess: float, value: float) -> "_Bracket":
        if (value < 0) == (self.at_low < 0):
            return _Bracket(guess, value, self.high, self.at_high)
        return _Bracket(self.low, self.at_low, guess, value)


def zeros_of(divisor: Term, trials: Trials, effort: int) -> Iterator[TrialTable]:
    """Trials in which one control has been moved to make a factor of the divisor 0. They are still to be checked."""
    unknowns = [(factor, domain) for factor in _factors(divisor) for domain in _numbers_in(factor, trials)]
    unknowns = unknowns[:_MOST_UNKNOWNS]
    attempts = ((table, factor, domain) for table in trials.tables() for factor, domain in unknowns)
    for table, factor, domain in islice(attempts, round(effort / _ATTEMPT_COST)):
        if solved := _solve(table, factor, domain, effort // len(unknowns)):
            yield solved


def _factors(divisor: Term) -> Iterator[Term]:
    """Yields the factors of the divisor, one of which has to be 0 for it to be 0."""
    stack = [divisor]
    while stack:
        term = stack.pop()
        if term.op in ("*", "neg", "?:"):
            stack += term.operands[-2:]
        elif term.op == "/":
            stack.append(term.operands[0])
        else:
            yield term


def _numbers_in(factor: Term, trials: Trials) -> list[Domain]:
    found, stack = {}, [factor]
    while stack:
        stack += (term := stack.pop()).operands
        if (domain := trials.probe.domain(term)) and domain.range:
            found[domain.name] = domain
    return list(found.values())


def _solve(table: TrialTable, factor: Term, domain: Domain, effort: int) -> TrialTable | None:
    """Narrows a bracket in each line. Straight lines solve what is linear at once, and halving solves the rest."""
    grid = _grid_of(domain)
    table = _thinned(table, domain.name, effort // (_LINE_COST + len(table.expression.terms)) + 1)
    lines = range(table.size)
    settings = sorted({grid.closest(target) or 0.0 for target in _first_guesses(grid, domain)})
    columns = [table.part(lines, {domain.name: [setting] * len(lines)}).column(factor) for setting in settings]
    guesses_left = effort // _GUESS_COST + _GUESSES_PER_LINE
    zeros: dict[int, float] = {}
    brackets: dict[int, _Bracket] = {}
    for line, values in enumerate(zip(*columns, strict=True)):
        points = [(setting, value) for setting, value in zip(settings, values, strict=True) if isinstance(value, float)]
        for low, high in pairwise(points):
            if low[1] == 0 or high[1] == 0:
                zeros[line] = low[0] if low[1] == 0 else high[0]
            elif (low[1] < 0) != (high[1] < 0) and len(brackets) * _GUESSES_PER_LINE < guesses_left:
                brackets[line] = _Bracket(*low, *high)
    for turn in count():
        tried = {line: bracket.guess(grid, halve=turn % 3 == 2) for line, bracket in brackets.items()}
        guesses = {line: guess for line, guess in tried.items() if guess is not None}
        guesses_left -= len(guesses)
        if not guesses or guesses_left < 0:
            break
        results = table.part(list(guesses), {domain.name: list(guesses.values())}).column(factor)
        outcomes = [(*guess, result) for guess, result in zip(guesses.items(), results, strict=True)]
        zeros |= {line: guess for line, guess, result in outcomes if result == 0}
        brackets = {
            line: brackets[line].narrowed(guess, result)
            for line, guess, result in outcomes
            if isinstance(result, float) and result != 0
        }
    return table.part(list(zeros), {domain.name: list(zeros.values())}) if zeros else None


def _thinned(table: TrialTable, unknown: str, most_lines: int) -> TrialTable:
    """Returns an even sample of the table's lines, without those that differ only in the unknown."""
    others = [column for name, column in table.given.items() if name != unknown]
    lines = list(dict(zip(zip(*others, strict=True), range(table.size), strict=False)).values()) or [0]
    return table.part(lines[:: math.ceil(len(lines) / most_lines)], {})


class _TypedGrid(Range):
    """The numbers that a reader may type, in steps that count from 0."""

    def closest(self, target: float) -> float | None:
        target = self.clamped(target)
        return self.clamped(float(f"{target - math.remainder(target, self.stride):.15g}"))


def _grid_of(domain: Domain) -> Range:
    numbers = domain.range
    assert numbers
    if not domain.is_typed:
        return numbers
    low, high = numbers.clamped(-_LARGEST_TYPED), numbers.clamped(_LARGEST_TYPED)
    return _TypedGrid(low, high, min(numbers.stride, _TYPED_STEP))


def _first_guesses(grid: Range, domain: Domain) -> list[float]:
    """Returns the first values to try.

    They are the ends, the start, and both sides of 0, where a divisor that is itself a quotient has no value.
    """
    assert isinstance(domain.start, float)
    return [grid.lowest, grid.highest, domain.start, -grid.stride, grid.stride]
