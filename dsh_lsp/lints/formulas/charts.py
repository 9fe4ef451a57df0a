"""The charts and tables of a card with formulas: lengths that the reader can make differ, and misleading data."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

from dsh_lsp.compiler.checked import CardNode, Fields, Loop, Site
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.lints import charts
from dsh_lsp.lints.formula_rules import UNEVEN_LENGTHS
from dsh_lsp.lints.formulas.search import Search, Searches, as_key
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import count
from dsh_lsp.semantics.code import Code
from dsh_lsp.syntax.javascript import parse_number

_MOST_FOLLOWED = 8  # Names and comprehensions, on the way to the list that gives a length.


def lint_chart(searches: Searches, node: CardNode, inside: Site | None) -> Iterator[Finding]:
    """`inside` is one of its formulas, if it has any."""
    if node.raw.get("chart") in ("pie", "donut"):
        yield from charts.extra_series(node)
    key = "series" if "series" in node.values else "rows"
    if node.get("valueFormat") != "percent" or key not in node.values:
        return
    rows = [row for row in node.each(key) if isinstance(row, Fields) and isinstance(row.values.get("values"), list)]
    cells = {(*row.path_of("values"), index): value for row in rows for index, value in enumerate(row.values["values"])}
    fixed = {path: value for path, value in cells.items() if isinstance(value, float)}
    grid = [[value for value in row.values["values"] if isinstance(value, float)] for row in rows]
    if inside:
        code = Code(_Outline(searches.card, with_cells=True).rows(node.values[key], node.path_of(key)))
        grid = searches.run(_beside(node, inside), [code], _numbers_at_start)
    if finding := charts.fractions(node, grid, fixed):
        yield finding


def _numbers_at_start(search: Search) -> Iterator[list[float]]:
    for trial in search.trials([{}]):
        rows: Any = trial.value(search.codes[0])
        for _, cells in rows or ():
            values = [parse_number(cell) if isinstance(cell, str) else cell for cell in _as_list(cells)]
            yield [value for value in values if type(value) is float]
        return


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _beside(node: CardNode, inside: Site) -> Site:
    """A site that stands for the whole node, within the loops around that."""
    bindings = tuple(each for each in inside.bindings if len(each.path) < len(node.path))
    return Site(node.path, inside.rich, inside.shape, node.index, node.in_list, bindings)


def uneven_lengths(searches: Searches, node: CardNode, inside: Site) -> Iterator[Finding]:
    """Lengths that differ at the start are an error, which the compiler reports."""
    is_table = node.model.has_text_cells
    headers, key = node.values.get(node.model.header_field), "series" if node.has("series") else "rows"
    if headers is None or key not in node.values or _is_written_out(headers, node.values[key]):
        return
    outline = _Outline(searches.card, with_cells=False)
    rows, wanted = outline.rows(node.values[key], node.path_of(key)), outline.length(headers)
    if wanted is not None and all(length == wanted for length in outline.lengths):
        return
    codes = [Code(outline.array(headers)), Code(rows)]
    for row, has, needs, given in searches.run(_beside(node, inside), codes, _uneven):
        noun, cell = ("row", "cell") if is_table else ("row" if key == "rows" else "series", "value")
        header = count(needs, "column") if is_table else count(needs, "category", "categories")
        message = f"{given}this {noun} has {count(has, cell)} for {header}"
        yield UNEVEN_LENGTHS.at(Place(outline.paths[row], "head"), message, "make both from the same list")


def _is_written_out(headers: Any, rows: Any) -> bool:
    if not (isinstance(headers, list) and isinstance(rows, list)):
        return False
    arrays = [headers, *(row.values.get("values") if isinstance(row, Fields) else row for row in rows)]
    return all(isinstance(array, list) and Loop not in map(type, array) for array in arrays)


def _uneven(search: Search) -> Iterator[tuple[int, int, int, str]]:
    for trial in search.trials(search.states.simple()):
        headers, rows = (_as_list(trial.value(code)) for code in search.codes[:2])
        for row, cells in rows if headers else ():
            if isinstance(cells, list) and len(cells) != len(headers):
                if trial.moves or search.states.changes({}) or not cells:
                    yield int(row), len(cells), len(headers), trial.given()
                return


class _Outline:
    """Makes code that gives the rows of a table or a chart, each as its number in `paths` and its cells."""

    def __init__(self, card: FormulaCard, *, with_cells: bool) -> None:
        self._card = card
        self._with_cells = with_cells
        self.paths: list[JsonPath] = []
        self.lengths: list[Counter[Hashable] | None] = []

    def rows(self, rows: Any, path: JsonPath) -> Any:
        if not isinstance(rows, Site):
            return self._joined([self._repeated(row, (*path, index), self._row) for index, row in enumerate(rows)])
        self.paths.append(path)
        self.lengths.append(None)
        row, is_table = ["local", "#"], self._card.nodes[rows.owner_index or 0].model.has_text_cells
        cells = row if is_table else ["[]", row, "values"]
        return ["each", ["list", len(self.paths) - 1.0, cells], ["for", "#", self._card.code_of(rows).json]]

    def _row(self, row: Any, path: JsonPath) -> Any:
        cells = row.values.get("values") if isinstance(row, Fields) else row
        is_record = isinstance(row, Site) and not self._card.nodes[row.owner_index or 0].model.has_text_cells
        self.paths.append(row.path_of("values") if isinstance(row, Fields) and cells is not None else path)
        self.lengths.append(None if is_record else self.length(cells))
        return ["list", len(self.paths) - 1.0, ["[]", self.array(cells), "values"] if is_record else self.array(cells)]

    def array(self, items: Any) -> Any:
        if not isinstance(items, list):
            return self._card.code_of(items).json if isinstance(items, Site) else None
        return self._joined([self._repeated(item, (), self._cell) for item in items])

    def _cell(self, cell: Any, path: JsonPath) -> Any:
        return self._card.code_of(cell).json if self._with_cells else 0.0

    def _repeated(self, item: Any, path: JsonPath, make: Any) -> Any:
        clauses = []
        while isinstance(item, Loop):
            clauses.append(["for", item.variable.name, self._card.source_of(item.variable).json])
            item, path = item.each, (*item.variable.path, "each")
        return ["each", make(item, path), *clauses] if clauses else ["list", make(item, path)]

    def _joined(self, lists: list[Any]) -> Any:
        return ["library", "concat", ["list", *lists]]

    def length(self, items: Any) -> Counter[Hashable] | None:
        """As a sum: of single items, under "", and of the lists that are run over. Equal sums are equal lengths."""
        if isinstance(items, Site):
            typings = self._card.types.typings.get(items)
            if typings and typings[0].result.length.is_single:
                return Counter({"": int(typings[0].result.length.low)})
            return self._length_of(self._card.code_of(items))
        total = Counter[Hashable]()
        for item in items if isinstance(items, list) else [None]:
            if item is None or (isinstance(item, Loop) and isinstance(item.each, Loop)):
                return None
            if not isinstance(item, Loop):
                total[""] += 1
                continue
            known = self._card.types.of_loop(item.variable).length
            source = self._card.source_of(item.variable)
            total += Counter({"": int(known.low)}) if known.is_single else self._length_of(source)
        return total

    def _length_of(self, code: Code) -> Counter[Hashable]:
        json = code.json
        for _ in range(_MOST_FOLLOWED):
            if type(json) is list and json[0] == "name" and json[1] in self._card.lets:
                json = self._card.code_of_name(json[1]).json
            elif type(json) is list and json[0] == "each" and len(json) == 3:
                json = json[2][2]
        return Counter([as_key(json)])
