"""Which records each `.field` of a card can read, for completion, references and rename.

Whenever a value can flow from one place to another, the two places join one group (Steensgaard's analysis). So the
records in a group may be more than can really meet, but never fewer.
"""

from collections import defaultdict
from typing import Any, NamedTuple

from dsh_lsp.catalog.fields import ListOf, MapOf, Record
from dsh_lsp.catalog.shapes import Shape
from dsh_lsp.compiler.card_walk import DEEPEST_PATH
from dsh_lsp.compiler.checked import CardNode, Site
from dsh_lsp.compiler.symbols import Symbol
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.card_tests import CardTest
from dsh_lsp.formulas.loops import is_loop
from dsh_lsp.formulas.meanings import item_of, meanings_in, symbol_of
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.semantics.function import TYPES
from dsh_lsp.semantics.functions import FUNCTIONS
from dsh_lsp.semantics.names import Parameter
from dsh_lsp.syntax.expression_tree import Term, Token
from dsh_lsp.syntax.rich_text import Embed

_ROW = MapOf(Shape())


class Group:
    """The values that can stand in one place. Read the attributes of its `leader` only."""

    def __init__(self) -> None:
        self._joined_to: Group | None = None
        self.parts: dict[str | None, Group] = {}  # The fields of its records, and under None the items of its lists.
        self.is_looked_up = False  # By a key that a formula works out.
        self.fixed: set[str] = set()  # The fields that mean something to a node, such as a point's `x`.

    @property
    def leader(self) -> "Group":
        leader = self
        while leader._joined_to:
            leader = leader._joined_to
        if leader is not self:
            self._joined_to = leader
        return leader

    def part(self, key: str | None) -> "Group":
        parts = self.leader.parts
        return parts.get(key) or parts.setdefault(key, Group())

    @property
    def item(self) -> "Group":
        return self.part(None)

    def join(self, other: "Group") -> "Group":
        waiting = [(self, other)]
        while waiting:
            kept, joined = (each.leader for each in waiting.pop())
            if kept is joined:
                continue
            joined._joined_to = kept
            kept.fixed |= joined.fixed
            kept.is_looked_up |= joined.is_looked_up
            waiting += [(kept.parts.setdefault(key, part), part) for key, part in joined.parts.items()]
            if kept.is_looked_up:  # A lookup can give any of its parts.
                waiting += [(kept.item, part) for part in list(kept.parts.values())]
        return self

    def look_up(self) -> "Group":
        """What a key that is only known when the card runs can give."""
        if not self.leader.is_looked_up:
            unknown = Group()
            unknown.is_looked_up = True
            self.join(unknown)
        return self.item

    def field(self, name: str) -> "Group":
        part = self.part(name)
        return part.join(self.item) if self.leader.is_looked_up else part


class FieldUse(NamedTuple):
    records: Group
    name: str
    place: Place
    declares: bool = False
    data: Any = None  # The value, where it is written as JSON.


class ControlUse(NamedTuple):
    """A call of `value`. Without a place, the id is worked out, and `text` is how it is known to start."""

    text: str
    place: Place | None


class Records:
    def __init__(self, card: FormulaCard) -> None:
        self.uses: list[FieldUse] = []
        self.control_uses: list[ControlUse] = []
        self.is_complete = True  # False if some data lies too deep to be followed.
        self._card = card
        self._named: dict[Symbol, Group] = defaultdict(Group)
        self._at: dict[JsonPath, Group] = defaultdict(Group)  # By the path of a site.
        sites = [site for site in card.sites_by_path.values() if site.rich.embeds and site not in card.quoted]
        used = [let.site for let in card.all_lets if let.file and let.site]
        for site in (*sites, *used, *card.test_sites):
            for embed in site.rich.embeds:
                if (result := self.follow(site, embed)) and site.rich.is_one_expression:
                    self._at[site.path].join(result)
                    _fix_fields(result, site.shape)
        for kind, lets in (("value", card.lets), ("function", card.functions)):
            for let in lets.values():
                named = self._named[Symbol(kind, let.name)]  # type: ignore[arg-type]
                self._follow_data(let.site.rich.text if let.site else let.data, let.path, named)
        for loop in dict.fromkeys(symbol_of(each) for site in sites for each in site.bindings):
            if loop.kind == "variable" and isinstance(path := loop.scope, tuple):
                self._follow_data(written_at(card, path).get("in"), (*path, "in"), values := Group())
                values.item.join(self._named[loop])
        for node in card.nodes:
            self._follow_node(node)
        for test in card.tests:
            self._follow_test(test)

    def group_of(self, symbol: Symbol) -> Group:
        return self._named[symbol]

    def rows_of(self, a_list: CardNode) -> Group:
        return self._named[item_of(self._card, a_list)]

    def declared_in(self, records: Group | None) -> dict[str, list[FieldUse]]:
        """The fields that some of these records are given; or without a group, those of all the card's records."""
        fields: dict[str, list[FieldUse]] = {}
        for use in self.uses:
            if use.declares and (records is None or use.records.leader is records.leader):
                fields.setdefault(use.name, []).append(use)
        return fields

    def follow(self, site: Site, embed: Embed) -> Group | None:
        """Takes in one expression, and gives the group of its value. None if it does not parse."""
        meanings = {token.start: symbol for token, symbol in meanings_in(self._card, site, embed)}
        groups: list[Group] = []
        for term in embed.expression.terms:
            symbol = meanings.get(term.token.start) if term.token else None
            groups.append(self._term(term, [groups[each.index] for each in term.operands], symbol, site, embed))
        return groups[-1] if groups else None

    def _term(self, term: Term, operands: list[Group], symbol: Symbol | None, site: Site, embed: Embed) -> Group:
        result = Group()
        match term.op:
            case "ref" if symbol:
                return self._named[symbol]
            case "for" if symbol:
                self._named[symbol].join(operands[0].item)
            case "field":
                return self._use(operands[0], term, site, embed)
            case "index":
                return self._use_key(operands[0], term.operands[1], site, embed)
            case "entry":
                self._use(result, term, site, embed).join(operands[0])
            case "record":
                _join_all(result, operands)
            case "list" | "each":
                _join_all(result.item, operands if term.op == "list" else operands[:1])
            case "?:" | "??":
                _join_all(result, operands[-2:])
            case "==" | "!=":
                operands[0].join(operands[1])
            case "call" if symbol:
                let = self._card.functions[symbol.name]
                for name, argument in zip(let.parameters or (), operands, strict=False):
                    self._named[symbol_of(Parameter(name, let.path))].join(argument)
                return self._named[symbol]
            case "call" if term.value == "value" and term.operands:
                return self._control_by_id(term.operands[0], site, embed)
            case "call" if term.value in FUNCTIONS:
                return self._built_in(term, operands, site, embed)
        return result

    def _built_in(self, call: Term, operands: list[Group], site: Site, embed: Embed) -> Group:
        """By its declaration: its lists hold one sort of item, and a `key` names a field of those items."""
        function, lists = FUNCTIONS[str(call.value)], Group()
        for index, argument in enumerate(operands if function.parameters else ()):
            taken = function.parameter(index).type
            if taken == "key":
                self._use_key(lists.item, call.operands[index], site, embed)
            elif list in TYPES[taken]:
                (lists.item if dict in TYPES[taken] else lists).join(argument)
        return {"list": lists, "item": lists.item, "any": lists.item}.get(function.result) or Group()

    def _control_by_id(self, argument: Term, site: Site, embed: Embed) -> Group:
        first = argument
        while first.op == "+":
            first = first.operands[0]
        text = first.value if first.op == "lit" and isinstance(first.value, str) else ""
        is_whole = first is argument and first.token and _is_plain_string(first.token)
        self.control_uses.append(ControlUse(text, _place_of(argument, site, embed) if is_whole else None))
        ids = [name for name in self._card.list_ids.values() if (name == text if is_whole else name.startswith(text))]
        return _join_all(Group(), [self._named[Symbol("control", name)] for name in ids])

    def _use_key(self, records: Group, key: Term, site: Site, embed: Embed) -> Group:
        if key.op == "lit" and key.token and _is_plain_string(key.token):
            return self._use(records, key, site, embed)
        return records.look_up()

    def _use(self, records: Group, term: Term, site: Site, embed: Embed) -> Group:
        name = str(term.value)
        if term.token and term.token.type == "NUMBER":
            records.leader.fixed.add(name)
        else:
            self.uses.append(FieldUse(records, name, _place_of(term, site, embed), term.op == "entry"))
        return records.field(name)

    def _follow_data(self, data: object, path: JsonPath, group: Group, *, declares: bool = True) -> None:
        waiting = [(data, path, group)]
        while waiting:
            value, path, group = waiting.pop()
            if len(path) > DEEPEST_PATH:
                self.is_complete = False
            elif isinstance(value, dict):
                self.uses += [FieldUse(group, key, Place((*path, key), "key"), declares, value[key]) for key in value]
                waiting += [(value[key], (*path, key), group.field(key)) for key in reversed(value)]
            elif isinstance(value, list):
                waiting += [(value[index], (*path, index), group.item) for index in reversed(range(len(value)))]
            elif path in self._at:
                group.join(self._at[path])

    def _follow_node(self, node: CardNode) -> None:
        if node.in_list and node.id is not None:
            self.uses.append(FieldUse(rows := self.rows_of(node.in_list), node.id, Place(node.path_of("id")), True))
            rows.field(node.id)
        if not node.is_list:
            return
        rows, items, path = self.rows_of(node), node.written("items"), node.path_of("items")
        if node.id is not None:
            self._named[Symbol("control", node.id)].item.join(rows)
        if path in self._at:
            self._at[path].item.join(rows)
        for index, item in enumerate(items if isinstance(items, list) else ()):
            here = (*path, index)
            while is_loop(item, _ROW):
                item, here = item["each"], (*here, "each")
            self._follow_data(item, here, rows)
        if isinstance(label := node.values.get("itemLabel"), str):
            self.uses.append(FieldUse(rows, label, Place(node.path_of("itemLabel"))))

    def _follow_test(self, test: CardTest) -> None:
        for path, site, expected in test.expectations:
            self._follow_data(expected, path, self._at[site.path], declares=False)
        for path, value in test.values.items():
            name, bracket, _ = str(path[-1]).partition("[")
            if not bracket:
                self._follow_data(value, path, self._named[Symbol("control", name)], declares=False)
                continue
            # `qty[0]` sets that control in every list that has one.
            rows = [self.rows_of(node.in_list) for node in self._card.nodes if node.in_list and node.id == name]
            self.uses.append(FieldUse(_join_all(Group(), rows), name, Place(path, "key", Span(0, len(name)))))


def written_at(card: FormulaCard, path: JsonPath) -> Any:
    """The author's JSON at a path that the walk has been to."""
    holders = (each for each in (card.spec, card.ask, *card.roots) if each and path[: len(each.path)] == each.path)
    holder = max(holders, key=lambda each: len(each.path) if len(each.path) < len(path) else -1)
    value: Any = holder.raw
    for step in path[len(holder.path) :]:
        value = value[step]
    return value


def _join_all(group: Group, others: list[Group]) -> Group:
    for other in others:
        group.join(other)
    return group


def _fix_fields(group: Group, shape: Shape) -> None:
    """For a formula that stands for an array or an object of a node."""
    if isinstance(shape, ListOf):
        _fix_fields(group.item, shape.item)
    elif isinstance(shape, Record):
        group.leader.fixed |= shape.fields.keys()
        for name, field in shape.fields.items():
            if isinstance(field.shape, ListOf | Record):
                _fix_fields(group.field(name), field.shape)


def _is_plain_string(token: Token) -> bool:
    return token.type == "STRING" and "\\" not in token.text


def _place_of(term: Term, site: Site, embed: Embed) -> Place:
    """Of a term's name, or of what stands between its quotes."""
    assert term.token
    quote = term.token.type == "STRING"
    return Place(
        site.path, "string", Span(embed.offset + term.token.start + quote, embed.offset + term.token.end - quote)
    )
