"""A card with formulas: as its author wrote it, and as the plain card that the host gets."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from dsh_lsp.compiler.card import check_card
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.compiler.request import Request
from dsh_lsp.export.lets import Let, Lets
from dsh_lsp.export.nodes import Node, constant, reference, substituted
from dsh_lsp.export.unrolling import Loops, Unrolling
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.syntax.document import Document, Found
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.syntax.rich_text import RichText


class Formula(NamedTuple):
    """A string that may hold formulas: rich text, a condition, an entry of `let`, or a plain field."""

    path: JsonPath  # As written. The copies that a loop makes have the same.
    rich: RichText
    graphs: tuple[Node | None, ...]  # One for each embed. None where it has a mistake, or parameters.
    loops: Loops = Loops()
    in_list: CardNode | None = None
    let: Let | None = None
    is_condition: bool = False


class Unrolled(NamedTuple):
    """The fact of a finding that was made on the unrolled card, and then moved to where its cause is written."""

    original: Finding


class PlainCard(NamedTuple):
    card: Card
    findings: list[Finding]  # No errors, unless the card with formulas has errors too.


class UnrolledDocument(Document):
    """The written text, found by the paths of the unrolled card."""

    def __init__(self, written: Document, unrolling: Unrolling) -> None:
        vars(self).update(vars(written))
        self._written, self._unrolling = written, unrolling

    def find(self, path: JsonPath) -> Found:
        return self._written.find(self._unrolling.written_path(path))


@dataclass(eq=False, kw_only=True)
class FormulaCard(Card):
    """The nodes and sites are those of the unrolled card, and each site's terms have its formulas written out."""

    request: Request  # With the unrolled card as its value.
    lets: Lets
    unrolling: Unrolling
    formulas: list[Formula] = field(default_factory=list)
    expanded: Any = None  # The arguments as a plain payload, with the spec as an object. Broken formulas stay.
    description_moved: bool = False  # Into a first `text` node.
    is_source: bool = False

    def names_in(self, in_list: CardNode | None) -> list[str]:
        return [*super().names_in(in_list), *sorted(self.lets.values)]

    def written_path(self, path: JsonPath) -> JsonPath:
        return self.unrolling.written_path(path)

    @property
    def expanded_spec(self) -> Any:
        return self.expanded if self.spec and self.spec.path == self.request.path else self.expanded.get("spec")

    @property
    def arguments(self) -> Any:
        """What the host is given, under the key that the author used."""
        if not self.is_source:
            return self.expanded
        return {"source" if k == "spec" else k: json_text(v) if k == "spec" else v for k, v in self.expanded.items()}

    @cached_property
    def plain(self) -> PlainCard:
        """What the reader gets."""
        document = Document(Excerpt(json_text(self.expanded)))
        return PlainCard(*check_card(self.request._replace(document=document, path=(), value=document.root.value)))

    def written_path_of_plain(self, path: JsonPath) -> JsonPath:
        """For a path in the plain card."""
        path = self.request.path + path
        if self.description_moved and self.spec and path[: len(nodes := (*self.spec.path, "controls"))] == nodes:
            index, *rest = path[len(nodes) :] or (1,)
            path = (*nodes, int(index) - 1, *rest) if index else (*self.spec.path, "description")
        return self.written_path(path)

    def starting_value(self, graph: Node) -> Value:
        """In a list, that of the first row."""
        starts = {reference(variable): constant(variable.start) for variable in graph.variables}
        value: Value = substituted(graph, starts).value
        return value

    def relocated(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """Findings on the unrolled card, at the author's text. The copies that a loop makes of a mistake give one."""
        seen = set()
        for finding in findings:
            place = finding.place
            if place.path in self.unrolling.computed and place.part == "string":
                place = Place(place.path)  # Its offsets are in the text that the formula gave.
            place = place._replace(path=self.written_path(place.path))
            if (key := (finding.rule, place, finding.path[-1:])) not in seen:
                seen.add(key)
                path = self.written_path(finding.path)
                yield finding._replace(path=path, place=place, fix=None, fact=Unrolled(finding))
