"""The value of one field in the plain card."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from dsh_lsp.catalog.card import MAX_SPEC_BYTES
from dsh_lsp.catalog.shapes import Condition, Plotted, RichString, Shape
from dsh_lsp.export.formulas import Formulas
from dsh_lsp.export.graph import Node
from dsh_lsp.export.inlining import Locals
from dsh_lsp.export.markup import Part, field_text
from dsh_lsp.export.refusal import CannotLower
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import codes
from dsh_lsp.semantics.code import Code
from dsh_lsp.semantics.rules import FORMULA_LIMIT
from dsh_lsp.semantics.templates import Text, Typed
from dsh_lsp.semantics.views import Viewer


class Scope(NamedTuple):
    locals: Locals
    assumed: Mapping[Node, Node]  # The constant that each of these formulas has in this copy of a node.

    def with_locals(self, more: Locals) -> "Scope":
        return self._replace(locals={**self.locals, **more})


class Varies(Exception):
    """A formula follows a control where the host takes only a constant. Its node may be copied for each value."""

    def __init__(self, formula: Node, place: Place, refusal: CannotLower) -> None:
        self.formula, self.place, self.refusal = formula, place, refusal


class TooLarge(Exception):
    """The plain card has outgrown the host, so there is no use in going on."""


class FieldExporter:
    """It also keeps the findings of the whole export."""

    def __init__(self, card: FormulaCard) -> None:
        self.formulas = Formulas(card)
        self.findings: list[Finding] = []
        self.place = Place(card.spec.path if card.spec else (), "head")  # Of the formula at hand.
        self.largest = 0, self.place  # The size and the place of the longest text.
        self._card = card
        self._total_size = 0

    def report(self, place: Place | JsonPath, message: str, help: str | None = None) -> None:
        self.findings.append(FORMULA_LIMIT.at(place, message, help))

    def refuse(self, place: Place | JsonPath, refusal: CannotLower) -> None:
        self.report(place, refusal.message, refusal.help)

    def formula(self, code: Code, place: Place, scope: Scope) -> Node:
        self.place = place
        node = self.formulas.inliner.graph_of(code, scope.locals)
        return scope.assumed.get(node, node)

    def varies(self, formula: Node, message: str) -> Varies:
        """The message has `{}` for the controls that the formula follows."""
        names = codes(sorted(variable.name for variable in formula.variables), "and")
        return Varies(formula, self.place, CannotLower(message.format(names)))

    def value_of(self, template: Text | Typed, shape: Shape, scope: Scope) -> Any:
        """`shape` is the host's. None leaves the field out."""
        if isinstance(template, Text):
            places = self._places(template)
            nodes = [self.formula(code, place, scope) for code, place in zip(template.parts[1::2], places, strict=True)]
            if isinstance(shape, RichString):
                return self._rich_text(template.parts[::2], nodes, places, shape)
        else:
            nodes = [node := self.formula(template.code, Place(template.path), scope)]
            places = [self.place]
            if isinstance(shape, Condition):
                return self.formulas.condition(node).source
            if isinstance(shape, Plotted) and node.variables:
                return self._counted(field_text(self.formulas.plotted(node), has_markup=False))
            if isinstance(shape, RichString) and not node.may_lack_value:
                return self._rich_text(["", ""], nodes, places, shape)
        for node, self.place in zip(nodes, places, strict=True):
            if node.variables:
                raise self.varies(node, "the host takes only a constant here, and this follows {}")
        value = self._constant(template, nodes)
        return "" if value is None and isinstance(shape, Plotted) else value

    def _constant(self, template: Text | Typed, nodes: list[Node]) -> Any:
        """What the card makes of these values in this field."""
        values, viewer = [Code(["data", node.value]) for node in nodes], Viewer(self._card.machine())
        if isinstance(template, Typed):
            return viewer.view(Typed(template.kind, values[0], template.path, template.options), {})
        parts = template.parts.copy()
        parts[1::2] = values
        return viewer.view(Text("text", parts, template.path), {})

    def _rich_text(self, runs: list[str], nodes: list[Node], places: list[Place], shape: RichString) -> str:
        parts: list[Part] = [runs[0]]
        for node, self.place, following in zip(nodes, places, runs[1:], strict=True):
            try:
                parts += self.formulas.text(node)
            except CannotLower as refusal:
                self.refuse(self.place, refusal)
                parts.append("?")
            parts.append(following)
        self.place = Place(self.place.path)
        try:
            return self._counted(field_text(parts, has_markup=shape.markup))
        except CannotLower as refusal:
            if not (live := [node for node in nodes if node.variables]):
                raise
            # Markup can span a constant, which a formula with few values is in each copy of its node.
            raise Varies(next(filter(self.formulas.graph.few_values_of, live), live[0]), self.place, refusal) from None

    def _counted(self, text: str) -> str:
        self.largest = max(self.largest, (len(text), self.place), key=lambda each: each[0])
        self._total_size += len(text)
        if self._total_size > 3 * MAX_SPEC_BYTES:  # Some texts are made again for the copies of their node.
            raise TooLarge
        return text

    def _places(self, template: Text) -> list[Place]:
        """Of each of its formulas."""
        site, count = self._card.sites_by_path.get(template.path), len(template.parts) // 2
        if site is None or len(site.rich.embeds) != count or not site.is_single_value:
            return [Place(template.path)] * count
        return [Place(site.path, "string", Span(embed.start, embed.end)) for embed in site.rich.embeds]
