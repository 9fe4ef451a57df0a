"""Checking and expanding a card with formulas. An error means that there is no plain card for the host to take."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from dsh_lsp.catalog.card import MAX_SOURCE_BYTES, MAX_SPEC_BYTES, Ask, Spec
from dsh_lsp.catalog.fields import record_of
from dsh_lsp.catalog.shapes import AnyNode, Condition, RichString, Shape
from dsh_lsp.compiler.card import check_card, is_bare_spec
from dsh_lsp.compiler.card_walk import CardWalk
from dsh_lsp.compiler.checked import Card, CardNode, Site
from dsh_lsp.compiler.references import UNKNOWN_NAME
from dsh_lsp.compiler.request import Request
from dsh_lsp.compiler.structure import CARD_LIMIT, excess_size
from dsh_lsp.export.binding import Binder, Surroundings, UnknownFormulaName, uses_formulas
from dsh_lsp.export.card import Formula, FormulaCard, UnrolledDocument
from dsh_lsp.export.host_text import explain, expression_text, has_markers, pieces_text
from dsh_lsp.export.lets import MAX_FORMULA_LENGTH, Lets, resolved
from dsh_lsp.export.lowering.effort import NODE
from dsh_lsp.export.lowering.planner import lower
from dsh_lsp.export.nodes import Node
from dsh_lsp.export.rewriting import has_room_for_a_node
from dsh_lsp.export.unrolling import Loops, Unrolling
from dsh_lsp.export.written_out import written_out
from dsh_lsp.model.caches import cached
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.rules import FORMULA_LIMIT
from dsh_lsp.syntax.expression import MAX_LENGTH
from dsh_lsp.syntax.javascript import length
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.syntax.rich_text import Embed, RichText, parse_condition, parse_rich_text

MAX_EFFORT = 4_500_000  # For a card, in evaluations: a few seconds. A mortgage takes a fortieth of it.
_MOST_WRITTEN_OUT = 40_000  # Terms of a card. Those of later strings are not linted.


def check_formula_card(request: Request) -> tuple[FormulaCard, list[Finding]]:
    spec, root, written_root, findings = _find_spec(request)
    has_let = isinstance(spec, dict) and "let" in spec and not request.is_fragment
    lets = Lets(spec["let"] if has_let else {}, (*written_root, "let"))
    unrolling = Unrolling(lets, root, written_root)
    value = _unrolled(request, spec, root, unrolling) if isinstance(spec, dict) else request.value
    inner = request._replace(value=value, document=UnrolledDocument(request.document, unrolling))

    def parse(text: str, path: JsonPath, shape: Shape, odd_names: tuple[str, ...]) -> RichText:
        parser = parse_condition if isinstance(shape, Condition) else parse_rich_text
        loops = unrolling.loops.get(path, Loops())
        return resolved(parser(text, odd_names, MAX_FORMULA_LENGTH, True), lets.values, tuple(loops.declared))

    class Walk(CardWalk):
        def site(self, shape: Shape, text: str, path: JsonPath) -> Site:
            return Site(path, parse(text, path, shape, self.odd_names), shape, *self.surroundings())

        def _rich_texts(self, shape: RichString, texts: list[str], path: JsonPath) -> list[Site]:
            return [self.read(shape, text, (*path, index)) for index, text in enumerate(texts)]

    checked, host_findings = check_card(inner, Walk)
    parts = {each.name: getattr(checked, each.name) for each in fields(Card)}
    card = FormulaCard(**parts, request=inner, lets=lets, unrolling=unrolling, is_source=root != written_root)
    if unrolling.has_gaps:
        host_findings = [finding for finding in host_findings if finding.rule is not UNKNOWN_NAME]
    expander = _Expander(card)
    on_unrolled = [*host_findings, *expander.expand()]
    findings += [*lets.findings, *lets.clashes(card.controls), *card.relocated(on_unrolled)]
    findings += {(f.rule, f.place): f for f in unrolling.findings}.values()
    return card, findings


def _find_spec(request: Request) -> tuple[Any, JsonPath, JsonPath, list[Finding]]:
    """The spec, its path in the unrolled card and in the text, and the mistakes in the JSON of a `source`."""
    value, path = request.value, request.path
    if request.is_fragment or is_bare_spec(value) or not isinstance(value, dict):
        return value, path, path, []
    source, written = value.get("source"), (*path, "source")
    if "spec" not in value and isinstance(source, str) and len(source) <= MAX_SOURCE_BYTES:
        document = request.document.document_at(written)
        if isinstance(document.root.value, dict):
            return document.root.value, (*path, "spec"), written, document.syntax_findings(written)
    return value.get("spec"), (*path, "spec"), (*path, "spec"), []


def _unrolled(request: Request, spec: dict[str, Any], root: JsonPath, unrolling: Unrolling) -> Any:
    """The arguments without `let` and loops, and with `spec` in the place of a `source`."""
    if request.is_fragment:
        return unrolling.value(spec, AnyNode(), root, Loops())
    spec = unrolling.value({key: item for key, item in spec.items() if key != "let"}, record_of(Spec), root, Loops())
    if root == request.path:
        return spec
    given_as = "spec" if "spec" in request.value else "source"
    arguments = {"spec" if key == given_as else key: item for key, item in request.value.items()} | {"spec": spec}
    if "ask" in arguments:
        arguments["ask"] = unrolling.value(arguments["ask"], record_of(Ask), (*request.path, "ask"), Loops())
    return arguments


class _Expander:
    def __init__(self, card: FormulaCard) -> None:
        self.card = card
        self.binder = Binder(card.lets, card, {path: loops.values for path, loops in card.unrolling.loops.items()})
        self.findings: list[Finding] = []
        self.effort = 0
        self.total_size = 0
        self.graphs: dict[JsonPath, tuple[Node | None, ...]] = {}  # Of each site's expressions.
        self.sizes: dict[Place, int] = {}  # Of what each formula became.

    def expand(self) -> list[Finding]:
        card = self.card
        self.binder.check_lets()
        texts = {site.path: text for site in card.sites if (text := self._site(site)) is not None}
        card.expanded = _with_texts(card.request.value, texts, len(card.request.path))
        self._move_description()
        self._record_others()
        terms = 0
        for site in card.sites + card.stray_sites:
            if any(uses_formulas(embed.expression) for embed in site.rich.embeds):
                site.rich = self._written_out(site, has_room=terms < _MOST_WRITTEN_OUT)
                terms += sum([len(embed.expression.terms) or _MOST_WRITTEN_OUT // 100 for embed in site.rich.embeds])
        return [*self._unknown_names(), *self.binder.findings.values(), *self.findings, *self._size_limit()]

    def _site(self, site: Site) -> str | None:
        """Its text in the plain card, or None if that is the text as it stands."""
        rich, is_condition = site.rich, isinstance(site.shape, Condition)
        graphs = self.graphs[site.path] = tuple([self.binder.in_site(site, embed) for embed in rich.embeds])
        if graphs:
            loops = self.card.unrolling.loops.get(site.path, Loops())
            path = self.card.written_path(site.path)
            self.card.formulas.append(Formula(path, rich, graphs, loops, site.in_list, None, is_condition))
        text, is_changed = rich.text, False
        for embed, graph in reversed(list(zip(rich.embeds, graphs, strict=True))):
            is_plain = not uses_formulas(embed.expression) and length(embed.expression.text) <= MAX_LENGTH
            is_sound = graph and graph.is_known and not rich.problems
            if graph and is_sound and not is_plain and (new := self._embed(site, embed, graph)) is not None:
                text, is_changed = text[: embed.start] + new + text[embed.end :], True
        return text if is_changed else None

    def _embed(self, site: Site, embed: Embed, graph: Node) -> str | None:
        place = Place(site.path, "string", Span(embed.start, embed.end))
        is_condition = isinstance(site.shape, Condition)
        if self.effort > MAX_EFFORT or self.total_size > 1.5 * MAX_SPEC_BYTES:
            return None
        lowered = lower(graph, is_condition)
        self.effort += lowered.effort
        if self.effort > MAX_EFFORT:
            message = "the card's formulas take too long to work out, so those from here on were not tried"
            self.findings.append(FORMULA_LIMIT.at(place, message, "use fewer powers, roots and logarithms"))
        elif lowered.obstacle:
            self.findings.append(explain(lowered.obstacle, place, parts := self._parts(site, embed)))
            self.effort += 5 * NODE * len(parts)
        else:
            text = _text(lowered.pieces, is_condition, has_markers(site.rich))
            self.sizes[place] = len(text)
            self.total_size += len(text)
            return text
        return None

    def _parts(self, site: Site, embed: Embed) -> dict[str, Node]:
        """The graphs of the calls in a formula and in those that it uses, and of those themselves."""
        loop_values = self.binder.loop_values.get(site.path, {})
        lets = [let for let in self.card.lets.used_by(embed.expression) if let.parameters is None and let.rich]
        places = [(embed, Surroundings(site.path, loop_values, site.in_list))]
        places += [(let.rich.embeds[0], Surroundings(let.path)) for let in lets if let.rich]
        parts: dict[str, Node] = {}
        for each, around in places:
            terms = zip(each.expression.terms, self.binder.bind_terms(each, around), strict=False)
            parts |= {each.expression.source(term): node for term, node in terms if node and term.operands}
        return parts | {let.name: node for let in lets if (node := self.binder.named.get(let.name))}

    def _move_description(self) -> None:
        """It allows only short expressions, and a `text` node long ones."""
        card, field = self.card, record_of(Spec).fields["description"].shape
        if card.spec is None or not (site := card.spec.values.get("description")) or site.rich.problems:
            return
        assert isinstance(field, RichString) and field.longest
        spec = card.expanded_spec
        text, nodes = (spec.get("description"), spec.get("controls")) if isinstance(spec, dict) else (None, None)
        if not isinstance(text, str) or not isinstance(nodes, list) or length(site.rich.text) > field.longest:
            return
        embeds = parse_rich_text(text).embeds if length(text) <= field.longest else None
        if embeds is not None and all(length(each.expression.text) <= field.longest_expression for each in embeds):
            return
        moved = {key: value for key, value in spec.items() if key != "description"}
        moved["controls"] = [{"kind": "text", "text": text}, *nodes]
        card.expanded = moved if spec is card.expanded else card.expanded | {"spec": moved}
        card.description_moved = True
        if not has_room_for_a_node(card):
            message = "this description has to become a `text` node, and the card has no room for another"
            self.findings.append(CARD_LIMIT.at(site.path, message, "remove a node, or shorten the formula"))

    def _record_others(self) -> None:
        """The formulas that are in no site."""
        card = self.card
        for let in card.lets.by_key.values():
            if let.rich:
                graph = self.binder.named.get(let.key)
                card.formulas.append(Formula(let.path, let.rich, (graph,), let=let))
                card.stray_sites.append(Site(let.path, let.rich, Condition(), None, None))
        for path, rich, loops in card.unrolling.computed.values():
            card.formulas.append(Formula(path, rich, (None,) * len(rich.embeds), loops))

    def _written_out(self, site: Site, *, has_room: bool) -> RichText:
        lets, card, rich = self.card.lets, self.card, site.rich
        loops = card.unrolling.loops.get(site.path, Loops())
        graphs = self.graphs.get(site.path) or [None] * len(rich.embeds)
        used = {let.key: let for embed in rich.embeds for let in lets.used_by(embed.expression, tuple(loops.declared))}
        shows_labels = "label" in rich.text or any("label" in let.rich.text for let in used.values() if let.rich)
        labels = tuple((name, _labels_of(control)) for name, control in card.controls.items()) if shows_labels else ()
        are_sound = tuple([has_room and graph is not None for graph in graphs])
        return written_out(rich, are_sound, tuple(used.values()), tuple(loops.values.items()), labels)

    def _unknown_names(self) -> Iterator[Finding]:
        """Those that the compiler has not seen: in `let`, and the fields of a parameter or a loop's variable."""
        card = self.card
        for formula in card.formulas if card.nodes and not card.unrolling.has_gaps and not card.is_fragment else ():
            own = [*formula.loops.values, *(formula.let.parameters or () if formula.let else ())]
            for embed in formula.rich.embeds:
                for token in embed.expression.tokens:
                    is_free = token.type == "NAME" and formula.let and token.text not in card.controls
                    if is_free or (
                        token.type == "FORMULA" and token.text not in own and token.text not in card.lets.values
                    ):
                        path = card.unrolling.unrolled_path(formula.path) if not formula.let else formula.path
                        span = Span(embed.offset + token.start, embed.offset + token.end)
                        fact = UnknownFormulaName(token.text, (*own, *card.names_in(None)))
                        message = f"there is no name {code(token.text)} here"
                        yield UNKNOWN_NAME.at(Place(path or formula.path, "string", span), message, fact=fact)

    def _size_limit(self) -> Iterator[Finding]:
        card = self.card
        if card.spec is None or card.is_oversized or not (self.sizes or card.unrolling.loops or card.description_moved):
            return
        if size := excess_size(card.expanded_spec, json_text(card.expanded_spec)):
            message = f"expanded, the spec has at least {size:,} bytes; the host takes {MAX_SPEC_BYTES:,}"
            place = max(self.sizes, key=self.sizes.__getitem__, default=Place(card.spec.path, "head"))
            help = f"this is its largest formula, at {self.sizes[place]:,}; " if self.sizes else ""
            yield CARD_LIMIT.at(place, message, help + "show fewer such figures, or split the card")


def _labels_of(control: CardNode) -> tuple[tuple[str, str], ...]:
    labelled = ((option.get("value"), option.get("label")) for option in control.each("options"))
    return tuple((value, label.rich.text) for value, label in labelled if label)


@cached
def _text(pieces: tuple[Node, ...], is_condition: bool, is_among_markers: bool) -> str:
    return expression_text(pieces[0]) if is_condition else pieces_text(pieces, is_among_markers=is_among_markers)


def _with_texts(value: Any, texts: dict[JsonPath, str], depth: int) -> Any:
    """A copy with new strings at some paths, which have `depth` steps above the value."""
    groups: dict[Any, dict[JsonPath, str]] = {}
    for path, text in texts.items():
        if len(path) == depth:
            return text
        groups.setdefault(path[depth], {})[path] = text
    copy = value.copy() if groups and isinstance(value, dict | list) else value
    for step, group in groups.items() if copy is not value else ():
        copy[step] = _with_texts(value[step], group, depth + 1)
    return copy
