"""Trying the ways to say a formula, from the plainest to the longest, until one fits and is exact enough."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress
from typing import Literal, NamedTuple

from dsh_lsp.catalog.values import Range
from dsh_lsp.export.lowering.effort import Effort, TooHard
from dsh_lsp.export.lowering.points import Trials, combinations_of, in_table_order
from dsh_lsp.export.lowering.rewriter import FIGURES, TO_WHOLE, Rewriter, Unsayable, digits_of
from dsh_lsp.export.lowering.shrinking import split_by_tests
from dsh_lsp.export.lowering.smooth import SMOOTH, Approximator, Band, needs_approximation
from dsh_lsp.export.lowering.squares import without_compared_roots
from dsh_lsp.export.lowering.tables import decision, table_in_pieces
from dsh_lsp.export.nodes import (
    Node,
    all_of,
    build,
    choose,
    constant,
    copies_in,
    operands_first,
    reference,
    substituted,
    with_boxes_confined,
)
from dsh_lsp.export.variables import MOST_LISTED
from dsh_lsp.model.caches import cached
from dsh_lsp.syntax.expression import MAX_LENGTH

MAX_SIZE = 48_000  # Of all the pieces of one formula: about a third of what the host takes for a card.
_PIECE_OVERHEAD = 5  # `{= ` and ` }`.
_SHORT = 700  # Below this, an exact way is not worth giving up for a shorter one.
_MOST_CASES = 40
_MOST_SPLITS = 2
_BAND_COUNTS = (3, 7, 14)
# An error must be within its tolerance. A hundredth of that is sought, since the samples can miss the worst point.
_WANTED = 0.01
_LEAST_DIGITS, _MOST_DIGITS = 2, 14


class Obstacle(NamedTuple):
    """Why a formula cannot be said. `node` is the part to blame."""

    reason: Literal["length", "digits", "range", "precision"]
    node: Node
    size: int = 0  # For `length`: of the longest piece of the best attempt.
    sizes: tuple[tuple[Node, int], ...] = ()  # And of its parts.


class Lowered(NamedTuple):
    pieces: tuple[Node, ...]
    obstacle: Obstacle | None
    effort: int


@cached
def lower(formula: Node, is_condition: bool) -> Lowered:
    """Expressions of the host that give the formula's text side by side. A condition has to be a single one."""
    planner = _Planner(is_condition)
    try:
        pieces = planner.plan(without_compared_roots(formula), MAX_LENGTH, _MOST_SPLITS)
    except TooHard:
        pieces = None
    obstacle = None if pieces is not None else planner.obstacle or Obstacle("length", formula, formula.size)
    return Lowered(tuple(pieces or ()), obstacle, planner.effort.spent)


def size_of(pieces: list[Node]) -> int:
    return sum(piece.size + _PIECE_OVERHEAD for piece in pieces)


def _longest_of(pieces: list[Node]) -> int:
    return max(piece.size for piece in pieces)


class _Planner:
    def __init__(self, is_condition: bool) -> None:
        self.is_condition = is_condition
        self.effort = Effort()
        self.trials = Trials(self.effort)
        self.obstacle: Obstacle | None = None  # That of the formula as a whole, by its most promising attempt.
        self._root: Node | None = None
        self._overlong: list[Node] | None = None

    def plan(self, formula: Node, longest: int, splits: int) -> list[Node] | None:
        self._root = self._root or formula
        best = _shorter(exact := self._exact(formula, longest), self._listed(formula, longest, exact))
        if best is None or size_of(best) > _SHORT:
            with suppress(*([TooHard] if best else [])):
                best = _shorter(best, self._confined(formula, longest, best), factor=3)
        if best is None and not self.is_condition and not (self.obstacle and self.obstacle.reason == "digits"):
            best = self._split(formula, longest, splits)
        return best if best is None or size_of(best) <= MAX_SIZE else None

    def _attempt(self, rewriter: Rewriter) -> list[Node] | None:
        """The pieces, whether or not they fit."""
        try:
            return [rewriter.expression(rewriter.root)] if self.is_condition else list(rewriter.pieces())
        except Unsayable as failure:
            self._blame(rewriter, Obstacle("digits" if failure.has_too_many_digits else "precision", failure.node))
            return None

    def _fits(self, pieces: list[Node], rewriter: Rewriter, longest: int) -> bool:
        size = _longest_of(pieces)
        if size > longest:
            sizes = tuple((node, said.size) for node, said in rewriter.said.items())
            self._blame(rewriter, Obstacle("length", rewriter.root, size, sizes))
        return size <= longest

    def _blame(self, rewriter: Rewriter, obstacle: Obstacle) -> None:
        is_whole = self._root and len(rewriter.root.variables) == len(self._root.variables)
        if is_whole and not (self.obstacle and self.obstacle.reason in ("digits", "range")):
            self.obstacle = obstacle

    def _exact(self, formula: Node, longest: int) -> list[Node] | None:
        rewriter = Rewriter(formula, self.trials, longest)
        pieces = self._attempt(rewriter)
        if pieces is None or self._fits(pieces, rewriter, longest):
            return pieces
        self._overlong = pieces
        return None

    def _listed(self, formula: Node, longest: int, rival: list[Node] | None) -> list[Node] | None:
        combinations = combinations_of(formula.variables)
        if self.is_condition or combinations > MOST_LISTED or (rival and size_of(rival) < 20 + 10 * combinations):
            return None
        return table_in_pieces(formula, self.trials, longest, size_of(rival) if rival else MAX_SIZE)

    def _confined(self, formula: Node, longest: int, rival: list[Node] | None) -> list[Node] | None:
        """With approximations, and so with each number box held to its ends: outside them the formula is blank."""
        is_smooth = any(node.op in SMOOTH for node in operands_first(formula))
        boxes = in_table_order([each for each in formula.variables if each.is_typed_number])
        if (rival and boxes) or not (is_smooth or boxes):  # A blank is too high a price for shorter text.
            return None
        if any(box.lacks_an_end for box in boxes):
            if self.obstacle and self.obstacle.reason == "precision":
                self.obstacle = Obstacle("range", formula)
            return None
        guard = constant(True)
        for box in boxes:
            assert isinstance(box.takes, Range)
            guard = build("&&", guard, build(">=", reference(box), box.takes.low))
            guard = build("&&", guard, build("<=", reference(box), box.takes.high))
        [formula] = with_boxes_confined([formula])
        best = self._approximated(formula, longest, guard, [None])
        if best or rival or self.is_condition:
            return best
        obstacle, overlong = self.obstacle, self._overlong
        in_bands = (self._approximated(formula, longest, guard, bands) for bands in self._bands(formula))
        try:
            return next(filter(None, in_bands), None)
        finally:  # What stood in the way of one approximation is easier to act on.
            self.obstacle, self._overlong = obstacle, overlong

    def _bands(self, formula: Node) -> Iterator[list[Band]]:
        """Ever more bands of the longest operand that has a wide range."""
        calls = [node for node in operands_first(formula) if needs_approximation(node) and node.op != "exp"]
        operands = sorted((call.operands[0] for call in calls), key=lambda x: -x.size)
        approximator = Approximator(self.trials, 1)
        if x := next((x for x in operands if x.variables and approximator.bands(x, 1)), None):
            yield from (approximator.bands(x, count) for count in _BAND_COUNTS)

    def _approximated(
        self, formula: Node, longest: int, guard: Node, bands: Sequence[Band | None]
    ) -> list[Node] | None:
        """Looks for the number of digits at which the approximations are good enough and still fit."""
        least, most, best = _LEAST_DIGITS, _MOST_DIGITS, None
        digits = self._likely_digits(formula)
        while least <= most:
            digits = min(max(digits, least), most)
            try:
                pieces, miss, rewriter = self._approximate_once(formula, longest, guard, bands, 10.0**-digits)
            except TooHard:
                if best is None:
                    raise
                break
            if pieces and self._fits(pieces, rewriter, longest):
                if miss <= _WANTED:
                    return pieces
                if miss <= 1:
                    best = pieces
                elif not self._overlong:
                    self._blame(
                        rewriter, Obstacle("precision", rewriter.checks[0].node if rewriter.checks else formula)
                    )
                least = digits + 1
                digits += math.ceil(math.log10(min(miss, 1e4) / _WANTED))
                continue
            if pieces and miss <= 1:
                self._overlong = pieces
            if pieces and (miss > 1 or not rewriter.checks or _longest_of(pieces) > 2 * longest):  # No use in fewer.
                break
            most = digits - 1
            digits -= max(math.floor(-math.log10(miss)), 1) if 0 < miss <= 1 else 2
        return best

    def _approximate_once(
        self, formula: Node, longest: int, guard: Node, bands: Sequence[Band | None], error: float
    ) -> tuple[list[Node] | None, float, Rewriter]:
        """The pieces of all bands, their largest error, and the rewriter of the first."""
        pieces: list[Node] = []
        miss, rewriters = 0.0, []
        for band in bands:
            room = longest - (guard.size + 6 if guard.variables else 0) - (band.test(band.operand).size if band else 0)
            rewriters.append(rewriter := Rewriter(formula, self.trials, room, Approximator(self.trials, error, band)))
            if (own := self._attempt(rewriter)) is None or (band and band.operand not in rewriter.said):
                return None, math.inf, rewriter
            test = band.test(rewriter.said[band.operand]) if band else constant(True)
            both = all_of(guard, test)
            pieces += [all_of(both, piece) if self.is_condition else choose(both, piece, "") for piece in own]
            miss = max(miss, self._miss(rewriter, test))
        return pieces, miss, rewriters[0]

    def _likely_digits(self, formula: Node) -> int:
        calls = [node for node in operands_first(formula) if node.op in ("round", *FIGURES, *TO_WHOLE)]
        columns = [(self.trials.sample(formula.variables).column(call.operands[0]), call) for call in calls]
        units = [abs(x) * _units_to_keep(call) for column, call in columns for x in column if type(x) is float]
        return math.ceil(math.log10(min(max([1.0, *units]), 1e20))) if units else 9

    def _miss(self, rewriter: Rewriter, test: Node) -> float:
        """The largest error at the samples that pass the test, as a share of its tolerance."""
        points, worst = self.trials.sample(rewriter.root.variables), 0.0
        for node, absolute, relative in rewriter.checks:
            pairs = zip(points.column(node), points.column(rewriter.said[node]), strict=True)
            for true, near in compress(pairs, points.column(test)):
                if true != near:
                    is_comparable = type(true) is float and type(near) is float and (absolute or true)
                    error = abs(true - near) / max(absolute, relative * abs(true)) if is_comparable else math.inf  # type: ignore[operator,arg-type]
                    worst = max(worst, error)
        return worst

    def _split(self, formula: Node, longest: int, splits: int) -> list[Node] | None:
        overlong, self._overlong, best = self._overlong, None, None
        if overlong and _longest_of(overlong) < 2.5 * longest:
            best = split_by_tests(overlong, longest, MAX_SIZE, self.effort)
        if splits and best is None:
            return self._split_by_control(formula, overlong, longest, splits)
        return best

    def _split_by_control(
        self, formula: Node, overlong: list[Node] | None, longest: int, splits: int
    ) -> list[Node] | None:
        """For each value of one control, the formula with that value folded in. The others give no text."""
        candidates = [each for each in in_table_order(formula.variables) if 1 < each.count <= _MOST_CASES]
        copies = copies_in(max(overlong, key=lambda piece: piece.size) if overlong else formula)
        candidates.sort(key=lambda each: each.count / copies.get(reference(each), 0.1))
        for variable in candidates[:3]:
            cases = [substituted(formula, {reference(variable): constant(value)}) for value in variable.values]
            pieces: list[Node] = []
            for case in dict.fromkeys(cases):
                guard = decision([variable], [constant(each is case) for each in cases])
                own = self.plan(case, longest - guard.size - 6, splits - 1)
                if own is None or size_of(pieces) > MAX_SIZE:
                    break
                pieces += [choose(guard, piece, "") for piece in own]
            else:
                return pieces
        return None


def _units_to_keep(call: Node) -> float:
    """The first attempt is for an error that hardly ever changes a figure."""
    return 1e8 if call.op in TO_WHOLE else 10.0 ** (4 + digits_of(call))


def _shorter(first: list[Node] | None, second: list[Node] | None, factor: float = 1) -> list[Node] | None:
    """`second`, if there is no `first` or it is more than `factor` times as long."""
    return second if second and (first is None or size_of(first) > factor * size_of(second)) else first
