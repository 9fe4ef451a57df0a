"""The text that a node shows, as host expressions that stand side by side. Each has its own 1,024 characters."""

from contextlib import suppress
from functools import cache

from dsh_lsp.export.graph import Node
from dsh_lsp.export.host_expression import Host, TooLong, build, choose, fitting, host
from dsh_lsp.export.lowering import arithmetic
from dsh_lsp.export.lowering.conditions import has_value, holds
from dsh_lsp.export.lowering.figures import MOST_UNITS, Format, bare_number, figure, is_within
from dsh_lsp.export.lowering.rounding import digits_of, with_rounded_operand
from dsh_lsp.export.lowering.tables import keys_of, table_in_pieces
from dsh_lsp.export.lowering.values import Lowering
from dsh_lsp.export.refusal import CannotLower
from dsh_lsp.export.states import count_of
from dsh_lsp.semantics import host as host_rules
from dsh_lsp.semantics.intervals import INF, Interval
from dsh_lsp.semantics.numbers import SHOWN_DIGITS
from dsh_lsp.semantics.operations import OPPOSITE
from dsh_lsp.semantics.steps import Meter
from dsh_lsp.semantics.values import NO_VALUE

_MOST_PIECES = 400
_FEW_TEXTS = 100  # States for which a table may well be shorter than a figure's pieces.


class TextLowering:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        self._is_plain = lowering.graph.is_plain
        self._no_value = "" if self._is_plain else NO_VALUE
        self._text_of = host_rules.show if self._is_plain else lambda value: Meter().text_of(value)
        self.pieces = cache(self._pieces)

    def _pieces(self, node: Node) -> list[Host]:
        if node.op == "lit":
            return [host(self._text_of(node.value))]
        self._lowering.graph.budget.spend(1000)
        try:
            pieces = [fitting(piece) for piece in self._laid_out(node) if piece.text != "''"]
            if len(pieces) > _MOST_PIECES:
                raise TooLong
        except CannotLower:
            with suppress(CannotLower):
                if table := self._table(node):
                    return table
            raise
        with suppress(CannotLower):
            if len(pieces) > 1 and count_of(node.variables) <= _FEW_TEXTS and not self._is_plain:
                return min(pieces, self._table(node), key=lambda each: sum(piece.size + 5 for piece in each))
        return pieces

    def _table(self, node: Node) -> list[Host]:
        if not (column := self._lowering.column_if_few(node)):
            return []
        self._lowering.graph.budget.spend(50 * len(column))
        return table_in_pieces(keys_of(node.variables), list(map(self._text_of, column)))

    def _laid_out(self, node: Node) -> list[Host]:
        lowering, op, operands = self._lowering, node.op, node.operands
        if op in ("figure", "pad") and operands[0].kind is float:
            return self._figure(node)
        if self._is_plain:
            with suppress(CannotLower):
                return [lowering.value(node)]
        if op == "??":
            return _either(has_value(lowering, operands[0]), *map(self.pieces, operands))
        if op == "?:":
            then, otherwise = (self._where(operands[0], truth).pieces(operands[2 - truth]) for truth in (True, False))
            branches = _either(holds(lowering, operands[0], True), then, otherwise)
            return branches if self._is_plain else self._unless_missing(operands[0], branches)
        if op == "+" and node.kind is str:
            return self._unless_missing(node, [piece for operand in operands for piece in self.pieces(operand)])
        if op == "join" and operands[0].op == "list" and operands[1].op == "lit":
            items = operands[0].operands
            if all(item.kind in (float, str, bool) for item in items):
                return self._unless_missing(node, self._joined(items, operands[1].value))
        if op == "list" and all(item.kind is not list for item in operands):
            return self._joined(operands, ", ")
        if node.kind is float and not self._is_plain:
            return self._number(node)
        return self._unless_missing(node, [lowering.value(node)])

    def _where(self, test: Node, truth: bool) -> "TextLowering":
        """For a branch. If its test rules out that a number is 0, dividing by that needs no test of its own."""
        number, op = test, "!="
        if test.op in OPPOSITE and test.operands[1].op == "lit" and test.operands[1].value == 0:
            number, op = test.operands[0], test.op
        lowering = self._lowering
        if (
            (op if truth else OPPOSITE[op]) in ("<", ">", "!=")
            and number.kind is float
            and lowering.noise.has_residue(number)
        ):
            return TextLowering(Lowering(lowering.graph, lowering.nonzero | {number}))
        return self

    def _joined(self, items: tuple[Node, ...], separator: str) -> list[Host]:
        return [piece for item in items for piece in (host(separator), *self.pieces(item))][1:]

    def _unless_missing(self, node: Node, pieces: list[Host]) -> list[Host]:
        return _either(has_value(self._lowering, node), pieces, [host(self._no_value)])

    def _figure(self, node: Node) -> list[Host]:
        x, size, *rest = node.operands
        if node.op == "pad":
            form = Format(0, width=max(digits_of(size), 1))
        elif rest[0].op == "lit" and rest[1].kind is str and not rest[1].may_lack_value:
            form = Format(digits_of(size), rest[0].value, self._lowering.value(rest[1]))
        else:
            raise CannotLower("the host needs a currency's symbol to be text at all times")
        if x.op == "abs" and x.operands[0].kind is float and node.op == "figure":  # That saves two copies of it.
            x, form = x.operands[0], form._replace(minus="")

        def laid_out(operand: Host, bounds: Interval) -> list[Host]:
            is_limited = bounds.peak * 10.0 ** max(form.digits, 0) >= MOST_UNITS and not self._is_plain
            pieces, is_shown = figure(operand, bounds, form, is_limited=is_limited)
            if not self._is_plain:
                pieces.append(
                    choose(is_shown or (build("==", operand * 0, 0) if x.may_lack_value else True), "", NO_VALUE)
                )
            return list(map(fitting, pieces))

        return with_rounded_operand(self._lowering, x, form.digits, laid_out)

    def _number(self, node: Node) -> list[Host]:
        """The host prints every digit that a double has, and the card only twelve."""
        lowering, bounds = self._lowering, node.bounds
        x, is_typed = lowering.number(node), count_of(node.variables) == INF
        is_short = bounds.decimals <= 6 or node.op == "ref" or (is_typed and bounds.decimals == INF)
        limit = 10.0 ** (SHOWN_DIGITS - bounds.decimals) if 0 < bounds.decimals < INF else MOST_UNITS
        if lowering.noise.is_clean(node) and is_short and (bounds.peak < limit or is_typed):
            if bounds.peak < limit or node.op == "ref":
                return self._unless_missing(node, [x.unconverted or x])
            return [choose(is_within(x, -limit, limit), x, NO_VALUE)]

        def by_powers_of_ten() -> list[Host]:
            return bare_number(x, bounds, holds(lowering, node, False), is_limited=is_typed)

        if column := lowering.column_if_few(node):
            texts = ["" if value is None else self._text_of(value) for value in column]
            decimals = min(max(len(text.partition(".")[2]) for text in texts), SHOWN_DIGITS)
            for way in (lambda: [x], lambda: [arithmetic.rounded(x, bounds, decimals)], by_powers_of_ten):
                columns = [lowering.graph.states.column(piece, node.variables) for piece in way()]
                lowering.graph.budget.spend(5 * len(columns) * len(column))
                if ["".join(map(host_rules.show, row)) for row in zip(*columns, strict=True)] == texts:
                    return self._unless_missing(node, way())
        elif is_typed and lowering.noise.is_decimal(node):
            return by_powers_of_ten()
        elif (
            lowering.noise.is_decimal(node)
            and bounds.peak < MOST_UNITS
            and (bounds.decimals <= 6 or bounds.least >= 1e-6)
        ):
            return self._unless_missing(node, by_powers_of_ten())
        raise CannotLower(
            "the host cannot cut this number to the 12 digits that the card shows", "use `round` or `fixed`"
        )


def _either(test: Host, then: list[Host], otherwise: list[Host]) -> list[Host]:
    if len(then) == len(otherwise) == 1:
        with suppress(TooLong):
            return [fitting(choose(test, then[0], otherwise[0]))]
    return [*(choose(test, piece, "") for piece in then), *(choose(test, "", piece) for piece in otherwise)]
