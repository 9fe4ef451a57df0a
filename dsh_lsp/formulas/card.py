"""A checked card with formulas, and the code of each of its formulas. Every path in it is that of the author's text."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from dsh_lsp.compiler.checked import Card, CardNode, Loop, Site
from dsh_lsp.formulas.card_tests import CardTest
from dsh_lsp.formulas.lets import Let
from dsh_lsp.formulas.type_errors import type_errors
from dsh_lsp.formulas.types import CardTypes
from dsh_lsp.model.findings import Finding
from dsh_lsp.semantics import tables
from dsh_lsp.semantics.binder import Bound, bind, definition_of
from dsh_lsp.semantics.code import NOTHING, Code, Definition, Reference, constant, list_code, record_code
from dsh_lsp.semantics.functions import CONSTANTS, FUNCTIONS
from dsh_lsp.semantics.machine import Locals, Machine
from dsh_lsp.semantics.names import Local, LoopVariable, Parameter, Round, Signature
from dsh_lsp.semantics.values import Value, show
from dsh_lsp.semantics.views import ITEM_INDEX
from dsh_lsp.syntax.markup import parts_without_markup
from dsh_lsp.syntax.rich_text import Run


@dataclass(eq=False, kw_only=True)
class FormulaCard(Card):
    """`sites` has every string with formulas, those of `let` and of loops too. A loop that makes controls is written
    out, so several nodes and sites can have one path. `controls` also has each list that has an `id`.

    `lets` and `functions` include the names that `use` brings. Neither their sites nor those of tests are in `sites`.
    """

    has_formulas = True
    today: str
    lets: dict[str, Let] = field(default_factory=dict)
    functions: dict[str, Let] = field(default_factory=dict)
    signatures: dict[str, Signature] = field(default_factory=dict)
    cyclic: set[str] = field(default_factory=set)  # The names that depend on themselves.
    has_gaps: bool = False  # A loop that makes controls is broken, so their ids are not known.
    lacks_names: bool = False  # An entry of `use` is broken, so any name or function may be one that it would bring.
    tests: list[CardTest] = field(default_factory=list)
    constants: dict[Site, Value] = field(default_factory=dict)  # The formulas in fields that take only constants.
    quoted: set[Site] = field(default_factory=set)  # Code in which `{=` starts no formula of this card's.
    list_ids: dict[CardNode, str] = field(default_factory=dict)  # Of the lists whose rows are in the state.
    start: dict[str, Value] = field(default_factory=dict)  # The state.
    start_codes: dict[str, Code] = field(default_factory=dict)  # The same, for any day.
    new_rows: dict[CardNode, Code] = field(default_factory=dict)
    _bound: dict[Site, tuple[Bound, ...]] = field(default_factory=dict)
    _named: dict[str, Code] = field(default_factory=dict)
    _definitions: dict[str, Definition] = field(default_factory=dict)
    _sources: dict[LoopVariable, Code] = field(default_factory=dict)

    def machine(self, changes: Mapping[str, Value] | None = None) -> Machine:
        """The card at its start, but for these values."""
        return Machine(self, self.start | dict(changes or {}), self.today)

    def started_by(self, machine: Machine) -> "FormulaCard":
        """The card as it starts on that machine's day."""
        card = copy(self)
        card.today = machine.today
        card.start = {name: machine.evaluate(code) for name, code in self.start_codes.items()}
        return card

    @property
    def all_lets(self) -> list[Let]:
        """The values, and then the functions."""
        return [*self.lets.values(), *self.functions.values()]

    @property
    def test_sites(self) -> list[Site]:
        return [expectation.site for test in self.tests for expectation in test.expectations]

    def forget_code(self) -> None:
        """Constants are worked out during the walk, before the card's controls are known."""
        self._bound, self._named, self._sources = {}, {}, {}

    # Names

    def locals_at(self, site: Site) -> dict[str, Local | Round]:
        """By the name that formulas use. Of two with one name, the inner one counts."""
        if not (site.bindings or site.in_list):
            return {}
        found: list[tuple[int, str, Local | Round]] = []
        if rows := site.in_list:
            indexes = (name for name in (ITEM_INDEX, rows.item_name + "Index") if not self.declares(name))
            found += [(len(rows.path), name, Local(ITEM_INDEX)) for name in indexes]
            found.append((len(rows.path), rows.item_name, Local(rows.item_name, list_id=self.list_ids.get(rows))))
        for each in site.bindings:
            meaning = each if isinstance(each, Round) else Local(each.name, isinstance(each, Parameter))
            found.append((len(each.path), each.name, meaning))
        return {name: meaning for _, name, meaning in sorted(found, key=lambda row: row[0])}

    def declares(self, name: str) -> bool:
        return name in self.lets or name in self.controls

    def names_at(self, site: Site) -> list[str]:
        """All that a formula there can read, the innermost first."""
        return list(dict.fromkeys([*reversed(self.locals_at(site)), *self.controls, *self.lets, *CONSTANTS]))

    def control_for(self, key: str) -> CardNode | None:
        """By its key in `semantics.tables`, or by the name of a `let` that only stands for it."""
        list_id, dot, name = key.partition(".")
        if dot:
            rows = [node for node in self.nodes if node.id == name and node.in_list]
            rows = [node for node in rows if not list_id or self.list_ids.get(node.in_list or node) == list_id]
            return rows[0] if len({node.takes for node in rows}) == 1 else None
        seen = set()
        while key in self.lets and key not in seen:
            seen.add(key)
            code = self.code_of_name(key).json
            key = code[1] if isinstance(code, list) and code[0] == "name" else ""
        return self.controls.get(key)

    # Code

    def bound(self, site: Site) -> tuple[Bound, ...]:
        """One for each of the site's expressions."""
        if (known := self._bound.get(site)) is None:
            around = self.locals_at(site)
            known = tuple([bind(embed.expression, around, self.signatures) for embed in site.rich.embeds])
            self._bound[site] = known
        return known

    def parts_of(self, site: Site) -> list[Any]:
        """The author's text and a `Code` in turn, with text first and last."""
        parts: list[Any] = [""]
        codes = (each.code for each in self.bound(site))
        for part in site.rich.parts:
            if isinstance(part, Run):
                parts[-1] += part.text
            else:
                if len(parts) > 1 and parts[-1] == "*":  # Between two formulas it multiplies, and is no markup.
                    parts[-1:] = "", Code("*"), ""
                parts += next(codes), ""
        return parts

    def code_of(self, data: Any) -> Code:
        """Of a site, or of JSON that holds some. A site of one expression keeps its type; any other is text."""
        if isinstance(data, Site) and data.rich.is_one_expression:
            return self.bound(data)[0].code
        return Code(self._json_of(data))

    def _json_of(self, data: Any) -> Any:
        if isinstance(data, Site):
            return self.code_of(data).json if data.rich.is_one_expression else _joined(self.parts_of(data))
        if isinstance(data, dict):
            return record_code({key: self._json_of(member) for key, member in data.items()})
        return list_code([self._json_of(item) for item in data]) if isinstance(data, list) else data

    def source_of(self, loop: LoopVariable) -> Code:
        """The list that a loop runs over."""
        if loop not in self._sources:
            given = loop.source
            ends = (self._json_of(given.get(key)) for key in ("from", "to", "step"))
            self._sources[loop] = self.code_of(given["in"]) if "in" in given else Code(["seq", *ends])
        return self._sources[loop]

    def code_of_name(self, name: str) -> Code:
        """Of an entry of `let`, a constant or a table. A control has none."""
        if name not in self._named:
            if name in self.lets:
                self._named[name] = NOTHING if name in self.cyclic else self._body_of(self.lets[name])
            else:
                self._named[name] = Code(self._added(name)) if self.is_added(name) else NOTHING
        return self._named[name]

    def function(self, name: str) -> Definition:
        if name not in self._definitions:
            _, parameters, controls = self.signatures[name]
            body = self._body_of(self.functions[name])
            self._definitions[name] = Definition((*parameters, *map(tables.key_parameter, controls)), body)
        return self._definitions[name]

    def _body_of(self, let: Let) -> Code:
        return self.code_of(let.site) if let.site else NOTHING if let.data is None else Code(constant(let.data))

    def is_added(self, name: str) -> bool:
        """Whether the compiler adds this name to `let`."""
        return "(" in name or (name in CONSTANTS and not self.declares(name))

    def _added(self, name: str) -> Any:
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name == tables.CONTROLS:
            return ["record", *(part for key in self.controls for part in (key, ["name", key]))]
        table, key = tables.parse_table_name(name)
        if not key:
            keys = [node.id for node in self.controls.values() if node.takes.choices]
            rows = [node for node in self.nodes if node.in_list in self.list_ids and node.id and node.takes.choices]
            keys += [tables.row_key(each, node.id or "") for node in rows for each in ("", self._list_id_of(node))]
            return ["record", *(part for each in keys for part in (each, tables.table_code(table, each)))]
        if (control := self.control_for(key)) is None:
            return None
        options = [(option.get("value"), option.get("label")) for option in control.each("options")]
        options = options or [(choice, None) for choice in control.takes.choices]
        if table == "values":
            return constant([value for value, _ in options])
        return ["record", *(part for value, label in options for part in (show(value), self._label(label) or value))]

    def _list_id_of(self, row_control: CardNode) -> str | None:
        return self.list_ids.get(row_control.in_list) if row_control.in_list else None

    def _label(self, label: Site | None) -> Any:
        if label is None:
            return None
        parts = self.parts_of(label)
        return _joined(parts_without_markup(parts) if getattr(label.shape, "markup", False) else parts)

    # What depends on what

    def code_behind(self, reference: Reference) -> Code | None:
        """None for a control, a primitive, and a name that is not declared."""
        kind, name = reference
        if kind == "name":
            return self.code_of_name(name) if name in self.lets or self.is_added(name) else None
        if kind == "call":
            return self.function(name).body
        return definition_of(FUNCTIONS[name]).body if kind == "library" else None

    def reach(self, references: Iterable[Reference]) -> set[Reference]:
        """These, and all that they use in turn."""
        found = set(references)
        waiting = list(found)
        while waiting:
            if behind := self.code_behind(waiting.pop()):
                waiting += (fresh := behind.references - found)
                found |= fresh
        return found

    def controls_read_by(self, references: Iterable[Reference]) -> set[str]:
        return {name for kind, name in self.reach(references) if kind == "name" and name in self.start}

    def is_sound(self, code: Code) -> bool:
        """False if it has an error, or uses a name or a function that has."""
        reached = self.reach(code.references)
        is_unknown = any(kind == "name" and not (self.declares(name) or self.is_added(name)) for kind, name in reached)
        return not is_unknown and NOTHING not in [code, *map(self.code_behind, reached)]

    # Running one site

    def guards_of(self, site: Site) -> list[Site]:
        """The conditions of the nodes around a site, the outermost first. A condition does not guard itself."""
        guards, node = [], self.owner_of(site)
        while node:
            if (guard := node.values.get("visibleWhen")) and guard is not site:
                guards.append(guard)
            node = node.parent
        return guards[::-1]

    def rounds_at(self, site: Site, machine: Machine) -> Iterator[Locals]:
        """The locals with which a site is worked out, once for each round of its loops and each row of its list."""
        around: list[LoopVariable | CardNode] = [each for each in site.bindings if isinstance(each, LoopVariable)]
        around += [site.in_list] if site.in_list else []
        return self._rounds(sorted(around, key=lambda each: len(each.path)), machine, {})

    def _rounds(self, around: list[Any], machine: Machine, locals_: Locals) -> Iterator[Locals]:
        if not around:
            yield locals_
            return
        outer, is_loop = around[0], isinstance(around[0], LoopVariable)
        values = machine.evaluate(self.source_of(outer) if is_loop else self.rows_of(outer), locals_)
        for index, value in enumerate(values if isinstance(values, list) else ()):
            own = {outer.name: value} if is_loop else {ITEM_INDEX: float(index), outer.item_name: value}
            yield from self._rounds(around[1:], machine, locals_ | own)

    def rows_of(self, a_list: CardNode) -> Code:
        """A list's rows: from the state, or else as its `items` give them."""
        return Code(["name", self.list_ids[a_list]]) if a_list in self.list_ids else self.items_of(a_list)

    def items_of(self, a_list: CardNode) -> Code:
        items = a_list.values.get("items", [])
        if isinstance(items, Site) or not any(isinstance(item, Loop) for item in items):
            return self.code_of(items)
        return Code(["library", "concat", ["list", *map(self._items_from, items)]])

    def _items_from(self, item: Any) -> Any:
        if not isinstance(item, Loop):
            return ["list", self._json_of(item)]
        clauses = []
        while isinstance(item, Loop):
            clauses.append(["for", item.variable.name, self.source_of(item.variable).json])
            item = item.each
        return ["each", self._json_of(item), *clauses]

    @cached_property
    def types(self) -> CardTypes:
        return CardTypes(self)

    @cached_property
    def type_errors(self) -> list[Finding]:
        return [] if self.has_gaps else list(type_errors(self.types, self.quoted))

    @cached_property
    def sites_by_path(self) -> dict[tuple[str | int, ...], Site]:
        """Of the copies that a loop makes, the first."""
        return {site.path: site for site in reversed(self.sites)}


def _joined(parts: list[Any]) -> Any:
    """Code for the text that these parts show."""
    code = parts[0]
    for index, part in enumerate(parts[1:], 1):
        code = ["+", code, part.json] if index % 2 else ["+", code, part] if part else code
    return code
