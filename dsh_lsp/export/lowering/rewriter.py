"""One way to say a formula: each part by the shortest of its rewrite and its table, approximated if that is allowed."""

import math
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from dsh_lsp.export.facts import ARITHMETIC, BOOLEAN, COMPARISONS, TEXT, UNDEFINED
from dsh_lsp.export.functions import FUNCTIONS, MAX_UNITS
from dsh_lsp.export.lowering import arithmetic, figures
from dsh_lsp.export.lowering.arithmetic import Number
from dsh_lsp.export.lowering.effort import NODE
from dsh_lsp.export.lowering.points import FEW, Trials, combinations_of
from dsh_lsp.export.lowering.shrinking import collected, hoisted
from dsh_lsp.export.lowering.smooth import SMOOTH, Approximator
from dsh_lsp.export.lowering.tables import table, table_may_fit
from dsh_lsp.export.nodes import Node, all_of, build, choose, constant, operands_first, with_boxes_confined
from dsh_lsp.export.variables import MOST_LISTED
from dsh_lsp.syntax.expression_tree import Value

FIGURES = ("fixed", "grouped", "money", "pad")
TO_WHOLE = ("floor", "ceil", "trunc")
_ROUNDING_ERROR = 0.01  # The most that an approximation may be off, in units of the last digit shown,
_WHOLE_ERROR = 1e-4  # and before `floor`, `ceil` or `trunc`.
_MOST_FACTORS = 64
_MOST_SEPARATORS = 4
_CHEAP_TO_GROUP = 24  # A formula this short gets every separator that a typed number may need.
_MOST_SPLIT = 3  # An expression that is more times too long is not split into cases.
_SHORT_PIECE = 400  # Spreading a figure pays only for a longer one.
_WORTH_HOISTING = 200
_SHORTEST_ENTRY = 7  # Of a table, as in `x<9?10:`.
_APPROXIMATE_EQUALITY = 1e-7  # Of the usual size of two values, one of them approximate, that count as equal.


class Check(NamedTuple):
    """An approximate part at the point where it is shown or decides something, with the error that it may have."""

    node: Node
    absolute: float
    relative: float = 0.0


class Unsayable(Exception):
    def __init__(self, node: Node, has_too_many_digits: bool = False) -> None:
        self.node = node
        self.has_too_many_digits = has_too_many_digits


def digits_of(call: Node) -> int:
    """The decimals that a call rounds to."""
    return int(call.operands[-1].value) if call.op in ("round", "fixed", "grouped", "money") else 0


class Rewriter:
    def __init__(self, root: Node, trials: Trials, longest: int, approximator: Approximator | None = None) -> None:
        self.root, self.trials, self.longest = root, trials, longest
        self.approximator = approximator
        self.said: dict[Node, Node] = {}
        self.checks: list[Check] = []
        self._approximate: set[Node] = set()
        self._failures: dict[Node, Unsayable] = {}
        nodes = operands_first(root)
        # A table pays best for the largest part that depends on a set of variables.
        self._largest = {root} | {part for n in nodes for part in n.operands if part.variables != n.variables}
        self._with_figure: set[Node] = set()
        for node in nodes:
            if node.op in FIGURES or not self._with_figure.isdisjoint(node.operands):
                self._with_figure.add(node)

    def expression(self, root: Node) -> Node:
        for node in operands_first(root, self.said.keys() | self._failures.keys()):
            self.trials.effort.spend(NODE)
            try:
                self.said[node] = self._shortest(node)
            except Unsayable as failure:
                self._failures[node] = failure
        if root in self._failures:
            raise self._failures[root]
        return self.said[root]

    def pieces(self) -> Iterator[Node]:
        """Expressions that give the formula's text when they stand side by side."""
        always = constant(True)
        stack = [(self.root, always)]
        while stack:
            node, guard = stack.pop()
            self.trials.effort.spend(NODE)
            if node.op == "?:" and node in self._with_figure:
                test = self.expression(node.operands[0])
                stack.append((node.operands[2], all_of(guard, build("!", test))))
                stack.append((node.operands[1], all_of(guard, test)))
            elif _is_join(node) and (node in self._with_figure or node.size > self.longest):
                stack += [(operand, guard) for operand in reversed(node.operands)]
            elif node.op in FIGURES:
                yield from (choose(guard, piece, "") for piece in self._figure(node, self.longest - guard.size - 4))
            else:
                yield choose(guard, self.expression(node), "")
                self._check_as_shown(node)

    def _shortest(self, node: Node) -> Node:
        if not node.operands:
            return node
        combinations = combinations_of(node.variables)
        try:
            said = self._rewritten(node)
        except Unsayable as failure:
            if failure.node is not node and node.op in ARITHMETIC:  # Its table is no shorter than its operand's.
                raise
            if combinations > MOST_LISTED or not table_may_fit(node, self.trials, _MOST_SPLIT * self.longest):
                raise
            self._approximate.discard(node)
            return table(node, self.trials)
        # Above an approximation it would take apart what `collected` looks for.
        ops = SMOOTH if node in self._approximate else ("?:", "min", "max", "+", "-")
        if _WORTH_HOISTING < said.size < 16 * self.longest and node.op in ops:
            said = hoisted(said, self.trials.effort)
        # An exact table is worth some more room than an approximation.
        room = said.size * (1.5 if node in self._approximate else 1)
        least = 40 if node.facts.types <= BOOLEAN | UNDEFINED else _SHORTEST_ENTRY * combinations + 20
        is_worth_trying = node in self._largest and combinations <= FEW and least < room
        if is_worth_trying and table_may_fit(node, self.trials, room):
            listed = table(node, self.trials)
            if listed.size < room:
                self._approximate.discard(node)
                return listed
        return said

    def _number(self, node: Node) -> Number:
        return Number(self.expression(node), node.facts, node in self._approximate)

    def _rewritten(self, node: Node) -> Node:
        op = node.op
        for operand in node.operands:
            if operand in self._failures:
                raise self._failures[operand]
        said = [self.said[operand] for operand in node.operands]
        numbers = [
            Number(new, old.facts, old in self._approximate) for old, new in zip(node.operands, said, strict=True)
        ]
        is_approximate = any([number.is_approximate for number in numbers])
        if op in FIGURES:
            return self._joined(node)
        if op == "round":
            return arithmetic.rounded(self._to_round(node), digits_of(node))
        if op in TO_WHOLE:
            return arithmetic.to_whole(self._to_round(node), op)
        if is_approximate and op in COMPARISONS:
            return self._tolerant_comparison(node, *said)
        if is_approximate and _is_join(node):
            for operand in node.operands:
                self._check_as_shown(operand)
        elif is_approximate:
            self._approximate.add(node)
        match op:
            case "abs":
                return numbers[0].magnitude().node
            case "min" | "max":
                self.trials.effort.spend(NODE * len(numbers) ** 2)
                return arithmetic.extreme(numbers, op)
            case "clamp":
                return arithmetic.clamped(*numbers)
            case _ if op in SMOOTH:
                return self._smooth(node, said)
            case _ if op in FUNCTIONS:  # They read a control's options, for which the host has only comparisons.
                raise Unsayable(node)
        new = build(op, *said)
        if op in ("+", "-", "/") and new.op == op and all([number.is_approximate for number in numbers]):
            return collected(new, [self.said[part] for part in self._approximate - {node}], self.trials.effort)
        return new

    def _smooth(self, node: Node, said: list[Node]) -> Node:
        exponent, exact = node.operands[-1].value, None
        if node.op == "**" and isinstance(exponent, float) and exponent.is_integer() and abs(exponent) <= _MOST_FACTORS:
            exact = arithmetic.repeated_product(said[0], int(exponent))
        if self.approximator and not (exact and exact.size < self.longest / 8):
            near = self.approximator.approximate(node, said)
            if near and not (exact and exact.size < 1.5 * near.size):
                self._approximate.add(node)
                return near
        if exact is None:
            raise Unsayable(node)
        return exact

    def _to_round(self, call: Node) -> Number:
        """The first argument of a call that rounds it."""
        node, unit = call.operands[0], 10.0 ** -digits_of(call)
        number = self._number(node)
        most = 2 * MAX_UNITS if node.facts.is_whole and unit <= 1 else MAX_UNITS * unit
        if self._usual_peak(node) >= most and self.trials.seen(node).peak >= most:
            raise Unsayable(call, has_too_many_digits=True)
        if number.is_approximate:
            self.checks.append(Check(node, _WHOLE_ERROR if call.op in TO_WHOLE else _ROUNDING_ERROR * unit))
            points = self.trials.sample(self.root.variables)
            pairs: Iterator[tuple[Value, Value]] = zip(points.column(node), points.column(number.node), strict=True)
            if band := self.approximator and self.approximator.band:
                pairs = compress(pairs, points.column(band.test(self.expression(band.operand))))
            errors = (abs(a - b) + abs(a) * 1e-15 for a, b in pairs if type(a) is float and type(b) is float)
            return number._replace(error=max(errors, default=0.0))
        return number

    def _usual_peak(self, node: Node) -> float:
        """A bound on its size while number boxes stay within their ends."""
        return with_boxes_confined([node])[0].facts.peak

    def _check_as_shown(self, node: Node) -> None:
        if node in self._approximate:
            self.checks.append(Check(node, 1e-13 * self.trials.seen(node).peak, relative=5e-8))

    def _tolerant_comparison(self, node: Node, left: Node, right: Node) -> Node:
        """`sqrt(x) >= 4` has to hold for 16, where an approximation may give a hair less."""
        columns = [self.trials.sample(node.variables).column(operand) for operand in node.operands]
        sizes = sorted(abs(value) for column in columns for value in column if type(value) is float and value)
        margin = _APPROXIMATE_EQUALITY * 10 ** math.floor(math.log10(sizes[len(sizes) // 4] if sizes else 1))
        margin = float(f"{margin:.1g}")
        true_difference = node.operands[0] - node.operands[1]
        difference = self.said[true_difference] = left - right
        self.checks.append(Check(true_difference, margin / 2, relative=1e-4))
        if node.op in ("==", "!="):
            return build(node.op, arithmetic.nearest_whole(difference / (2 * margin)), 0)
        return build(node.op, difference, margin if node.op in (">", "<=") else -margin)

    def _figure(self, call: Node, longest: int) -> list[Node]:
        """The first layout that fits and is short, or else the best of them."""
        layouts = []
        for layout in self._layouts(call):
            self.trials.effort.spend(60 * NODE)
            if max(piece.size for piece in layout) <= min(longest, _SHORT_PIECE):
                return layout
            layouts.append(layout)
        return min(layouts, key=lambda way: (max(longest, *(p.size for p in way)), sum(p.size for p in way)))

    def _layouts(self, call: Node) -> Iterator[list[Node]]:
        node, size = call.operands[0], int(call.operands[-1].value)
        number = self._to_round(call)._replace(facts=self.trials.certain(node))
        if call.op == "pad":
            yield from (figures.padded(number, size, is_spread=is_spread) for is_spread in (False, True))
            return
        symbol = self.expression(call.operands[1]) if call.op == "money" else None
        separators = self._separators(node, size) if call.op != "fixed" else 0
        signed = self._number(node.operands[0]) if node.op == "abs" and size >= 0 else None
        if size < 0:
            number, size = figures.coarse(number, size), 0
        can_mask = bool(separators) and (signed or number).facts.low < 0 and size <= figures.MOST_MASKED_DECIMALS
        # Bounds are often too loose to rule out a sign that no sample comes near.
        is_rare = (
            can_mask and not signed and self.said[node].size > _CHEAP_TO_GROUP and self.trials.seen(node).low > -10
        )
        layout = figures.seldom_negative if is_rare else figures.figure
        yield from (layout(number, size, separators, symbol, is_spread=is_spread) for is_spread in (False, True))
        if can_mask:
            counts = separators, 0 if is_rare else separators
            yield figures.either_sign(signed or number, size, counts, symbol, shows_sign=not signed)

    def _separators(self, node: Node, digits: int) -> int:
        """Too few cost only a comma, so where the bounds are loose the samples decide, with room to spare."""
        boxes = [each for each in node.variables if each.is_typed_number and not each.is_confined]
        has_no_end = any(box.lacks_an_end for box in boxes)
        if has_no_end or (boxes and self.said[node].size <= _CHEAP_TO_GROUP):
            peak = node.facts.peak
        else:
            peak = self._usual_peak(node)
            if peak >= 1000 and math.isfinite(seen := self.trials.seen(node).peak):
                peak = min(peak, seen if combinations_of(node.variables) <= FEW else 4 * seen)
            peak = max(10 * peak, 1000) if boxes else peak  # The reader can type more than `max`.
        return sum(peak + 10.0**-digits >= 1000**groups for groups in range(1, _MOST_SEPARATORS + 1))

    def _joined(self, call: Node) -> Node:
        """A figure as one value, for a formula that compares it or has to be one expression."""
        text, number = constant(""), self.expression(call.operands[0])
        for piece in self._figure(call, 10**9):
            # Joining would spell out `undefined` for a piece that is meant to give no text.
            is_hidden = piece.op != "?:" and piece.facts.may_be_undefined and not number.facts.may_be_undefined
            text = text + (choose(build("==", piece * 0, 0), piece, "") if is_hidden else piece)
        return choose(build("==", number * 0, 0), text, None) if call.facts.may_be_undefined else text


def _is_join(node: Node) -> bool:
    types = [operand.facts.types for operand in node.operands]
    return node.op == "+" and (TEXT in types or all(each <= TEXT | UNDEFINED for each in types))
