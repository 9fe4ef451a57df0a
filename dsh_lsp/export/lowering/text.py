"""The text that a node shows, as host expressions that stand side by side. Each has its own 1,024 characters."""

from contextlib import suppress
from functools import cache

from dsh_lsp.export import checking, refusal
from dsh_lsp.export.graph import Node
from dsh_lsp.export.host_expression import Host, TooLong, build, choose, fitting, host
from dsh_lsp.export.lowering import arithmetic, figures, tables
from dsh_lsp.export.lowering.conditions import has_value, holds, size_of_terms
from dsh_lsp.export.lowering.rounding import digits_of, with_rounded_operand
from dsh_lsp.export.lowering.values import Lowering
from dsh_lsp.export.states import count_of
from dsh_lsp.semantics.intervals import INF, Interval
from dsh_lsp.semantics.numbers import SHOWN_DIGITS

_MOST_PIECES = 400
_FEW_TEXTS = 100  # States for which a table may well be shorter than a figure's pieces.


class TextLowering:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering, self._graph = lowering, lowering.graph
        self.pieces = cache(self._pieces)

    def _pieces(self, node: Node) -> list[Host]:
        if node.op == "lit":
            return [host(self._graph.text_of(node.value))]
        self._graph.budget.spend(1000)
        try:
            if len(pieces := [fitting(each) for each in self._laid_out(node) if each.text != "''"]) > _MOST_PIECES:
                raise TooLong
        except refusal.CannotLower:
            if table := self._table(node):
                return table
            raise
        may_be_shorter = len(pieces) > 1 and count_of(node.variables) <= _FEW_TEXTS and not self._graph.is_plain
        table = self._table(node) if may_be_shorter else []
        return min(pieces, table or pieces, key=lambda each: sum(piece.size + 5 for piece in each))

    def _table(self, node: Node) -> list[Host]:
        texts = list(map(self._graph.text_of, self._graph.column_if_few(node, work=100)))
        return tables.table_in_pieces(tables.keys_of(node.variables), texts) if texts else []

    def _laid_out(self, node: Node) -> list[Host]:
        lowering, op, operands, is_plain = self._lowering, node.op, node.operands, self._graph.is_plain
        if op in ("figure", "pad") and operands[0].kind is float:
            return self._figure(*operands)
        if is_plain:
            with suppress(refusal.CannotLower):
                return [lowering.value(node)]
        if op == "??":
            return _either(has_value(lowering, operands[0]), *map(self.pieces, operands))
        if op == "?:":
            test, then, otherwise = operands
            branches = self._where(test, True).pieces(then), self._where(test, False).pieces(otherwise)
            pieces = _either(holds(lowering, test, True), *branches)
            return pieces if is_plain else self._unless_missing(test, pieces)
        if op == "+" and node.kind is str:
            return self._unless_missing(node, [piece for operand in operands for piece in self.pieces(operand)])
        if op == "join" and operands[0].op == "list" and operands[1].op == "lit" and operands[0].is_flat:
            pieces = [piece for item in operands[0].operands for piece in (host(operands[1].value), *self.pieces(item))]
            return self._unless_missing(node, pieces[1:])
        if node.kind is float and not is_plain:
            return self._number(node, node.bounds)
        return self._unless_missing(node, [lowering.value(node)])

    def _where(self, test: Node, truth: bool) -> "TextLowering":
        """For a branch. If its test rules out that a number is 0, dividing by that needs no test of its own."""
        number = self._lowering.noise.known_not_zero(test, truth)
        return TextLowering(Lowering(self._graph, self._lowering.nonzero | {number})) if number else self

    def _unless_missing(self, node: Node, pieces: list[Host]) -> list[Host]:
        return _either(has_value(self._lowering, node), pieces, [host(self._graph.text_of(None))])

    def _figure(self, x: Node, size: Node, is_grouped: Node | None = None, symbol: Node | None = None) -> list[Host]:
        """Of `figure`, or with two arguments, of `pad`."""
        form = figures.Format(0, width=max(digits_of(size), 1))
        if is_grouped and symbol:
            if symbol.kind is not str or symbol.may_lack_value:
                raise refusal.CannotLower("the host needs a currency's symbol to be text at all times")
            form = figures.Format(digits_of(size), is_grouped.value, self._lowering.value(symbol))
            if x.op == "abs" and x.operands[0].kind is float:  # Leaving the sign out saves two copies of the number.
                x, form = x.operands[0], form._replace(minus="")

        def laid_out(operand: Host, bounds: Interval, error: Host | None) -> list[Host]:
            is_limited = bounds.peak * 10.0 ** max(form.digits, 0) >= arithmetic.MOST_UNITS and not self._graph.is_plain
            pieces, is_shown = figures.figure(operand, bounds, form, error, is_limited=is_limited)
            is_shown = is_shown or (build("==", operand * 0, 0) if x.may_lack_value else host(True))
            return list(map(fitting, [*pieces, choose(is_shown, "", self._graph.text_of(None))]))

        return with_rounded_operand(self._lowering, x, form.digits, laid_out)

    def _number(self, node: Node, bounds: Interval) -> list[Host]:
        """The host prints every digit that a double has, and the card only twelve."""
        x, noise, is_typed = self._lowering.number(node), self._lowering.noise, count_of(node.variables) == INF
        limit = 10.0 ** (SHOWN_DIGITS - bounds.decimals) if 0 < bounds.decimals < INF else arithmetic.MOST_UNITS
        if noise.is_clean(node) and (bounds.decimals <= 6 or (is_typed and bounds.decimals == INF)):
            if bounds.peak < limit or node.op == "ref":
                return self._unless_missing(node, [x.unconverted or x])
            if is_typed:
                return [choose(figures.is_within(x, -limit, limit), x, self._graph.text_of(None))]

        def by_powers_of_ten(terms: Host | None = None) -> list[Host]:
            return figures.bare_number(x, bounds, holds(self._lowering, node, False), terms, is_limited=is_typed)

        if texts := ["" if each is None else self._graph.text_of(each) for each in self._graph.column_if_few(node)]:
            decimals = min(max(len(text.partition(".")[2]) for text in texts), SHOWN_DIGITS)
            for way in (x, arithmetic.rounded(x, bounds, decimals), None):
                if checking.shows(self._graph, pieces := [way] if way else by_powers_of_ten(), node, texts):
                    return self._unless_missing(node, pieces)
        elif bounds.decimals <= 6 and noise.term_size(node) < limit:
            return self._unless_missing(node, [arithmetic.rounded(x, bounds, int(bounds.decimals))])
        elif is_typed and noise.is_decimal(node, not noise.loses_digits(node)):
            return by_powers_of_ten(size_of_terms(self._lowering, node) if noise.loses_digits(node) else None)
        raise refusal.unrounded_number()


def _either(test: Host, then: list[Host], otherwise: list[Host]) -> list[Host]:
    if len(then) == len(otherwise) == 1:
        with suppress(TooLong):
            return [fitting(choose(test, then[0], otherwise[0]))]
    return [*(choose(test, piece, "") for piece in then), *(choose(test, "", piece) for piece in otherwise)]
