"""The types and ranges of all of a card's formulas."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from dsh_lsp.compiler.checked import CardNode, Site
from dsh_lsp.formulas.domains import domain_of
from dsh_lsp.model.caches import cached
from dsh_lsp.semantics import results
from dsh_lsp.semantics.checker import Callee, Pairs, Typing, check, facts_from
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.functions import CONSTANTS
from dsh_lsp.semantics.intervals import ANY_NUMBER, interval
from dsh_lsp.semantics.names import Local, LoopVariable, Round
from dsh_lsp.semantics.scopes import scoping_of
from dsh_lsp.semantics.steps import deep_recursion
from dsh_lsp.semantics.types import (
    ANY_TEXT,
    HERE,
    NUMBER,
    UNKNOWN,
    TypeInfo,
    join,
    join_all,
    list_of,
    number_in,
    possible_truths,
    record_of,
    type_of,
    type_of_control,
    type_of_values,
)
from dsh_lsp.semantics.views import ITEM_INDEX
from dsh_lsp.syntax.expression import Expression

if TYPE_CHECKING:
    from dsh_lsp.formulas.card import FormulaCard

# In terms, with each call counted as its function's body. What lies past these is taken to give anything.
_HEAVIEST_FUNCTION = 3_000
_HEAVIEST_CARD = 60_000
_DEEPEST_CALLS = 24

_shared_callee = cached(Callee)
_type_of_control = cached(type_of_control)


class CardTypes:
    """A confined reader keeps to each box's ends and steps, and clears none. Bounds that must hold whatever is typed
    need `is_confined=False`. What is known of a site holds where its `visibleWhen` conditions let it show."""

    def __init__(self, card: "FormulaCard", *, is_confined: bool = True) -> None:
        self.domains: dict[CardNode, Domain] = {}
        self.names: dict[str, TypeInfo] = {name: type_of(value) for name, value in CONSTANTS.items()}
        self.typings: dict[Site, tuple[Typing, ...]] = {}  # One for each expression. A parameter is anything in it.
        self.locals: dict[Site, dict[str, TypeInfo]] = {}
        self.lists: dict[LoopVariable | CardNode, TypeInfo] = {}
        self.hidden: set[Site] = set()  # Under a condition that is never true.
        self.recursive: set[str] = set()  # The functions that call themselves, also by way of others.
        self.calls: dict[str, list[Typing]] = {}  # A function's body, with each set of arguments that it gets.
        # The formulas of shared files, which have no place in this card's text.
        self.shared = {let.site for let in card.all_lets if let.file and let.site}
        self._functions = {let.site: name for name, let in card.functions.items() if let.site}
        with deep_recursion():
            _Inference(card, self, is_confined).run()

    def of_loop(self, loop: LoopVariable) -> TypeInfo:
        """The list that it runs over."""
        return self.lists.get(loop, UNKNOWN)

    def typings_of(self, site: Site, index: int = 0) -> list[Typing]:
        """Of one of a site's expressions. A function's body has one for each call, if all of those are known."""
        name = self._functions.get(site)
        calls = self.calls.get(name) if name and name not in self.recursive else None
        return calls or list(self.typings.get(site, ())[index : index + 1])

    def of_terms(self, site: Site, index: int = 0) -> list[TypeInfo]:
        """By the index of each term in one of the site's expressions. A `for` clause has the type of its variable."""
        typings = self.typings_of(site, index)
        if not typings:
            return [UNKNOWN] * len(site.rich.embeds[index].expression.terms)
        return [join_all(types) for types in zip(*(typing.types for typing in typings), strict=True)]

    def of_name(self, name: str, site: Site | None = None) -> TypeInfo:
        if site in self._functions and any(each.name == name for each in site.bindings):
            terms = site.rich.embeds[0].expression.terms
            uses = [term for term in terms if term.op == "ref" and term.value == name]
            return self.of_terms(site)[uses[0].index] if uses else UNKNOWN
        return (site and self.locals.get(site, {}).get(name)) or self.names.get(name, UNKNOWN)


class _Inference:
    def __init__(self, card: "FormulaCard", found: CardTypes, is_confined: bool) -> None:
        self._card = card
        self._found = found
        self._is_confined = is_confined
        self._callees: dict[str, Callee] = {name: _shared_callee(name) for name in card.functions}
        self._weights: dict[str, tuple[int, int]] = {}  # Of each function that is followed, with its depth of calls.
        self._spent = 0
        self._lists = found.lists
        self._guards: dict[CardNode | None, dict[str, TypeInfo] | None] = {None: {}}

    def run(self) -> None:
        card, found = self._card, self._found
        found.domains = {node: domain for node in card.nodes if node.is_control and (domain := domain_of(card, node))}
        found.names |= dict.fromkeys(card.lets, UNKNOWN)
        for name, node in card.controls.items():
            found.names[name] = self._rows(node) if node.is_list else self._control(node)
        started: dict[tuple[str, bool], bool] = {}
        for name in card.lets:
            self._define(name, False, started)
        for name in card.functions:
            self._define(name, True, started)
        for site in card.sites:
            if site.rich.embeds:
                self._check(site)
        self._collect_calls()

    def _control(self, node: CardNode) -> TypeInfo:
        domain = self._found.domains.get(node)
        return _type_of_control(domain, is_confined=self._is_confined) if domain else UNKNOWN

    def _define(self, name: str, is_function: bool, started: dict[tuple[str, bool], bool]) -> None:
        """Defines what it uses first. `started` tells of each entry whether it is finished."""
        card, key = self._card, (name, is_function)
        let = (card.functions if is_function else card.lets).get(name)
        if let is None or key in started:
            if is_function and started.get(key) is False:
                self._found.recursive.update(each for (each, _), is_done in started.items() if not is_done)
            return
        started[key] = False
        if let.site:
            scoping = scoping_of(let.site.rich.embeds[0].expression)
            for used in scoping.free_names:
                if used not in (let.parameters or ()):
                    self._define(used, False, started)
            for used in scoping.functions:
                self._define(used, True, started)
        if is_function and let.site:
            self._define_function(name, let.parameters or (), let.site)
        elif not is_function and name not in card.controls and name not in card.cyclic:
            self._found.names[name] = _blamed_on(name, self._value(let.site or let.data))
        started[key] = True

    def _define_function(self, name: str, parameters: tuple[str, ...], site: Site) -> None:
        expression = site.rich.embeds[0].expression
        weight, depth = self._weight(expression)
        if not expression.problems and weight <= _HEAVIEST_FUNCTION and depth < _DEEPEST_CALLS:
            names = tuple([pair for pair in self._names(expression, {}) if pair[0] not in parameters])
            callee = _shared_callee(name, parameters, expression, names, self._functions(expression))
            self._callees[name], self._weights[name] = callee, (weight, depth + 1)
            self._spent += weight
            if self._spent <= _HEAVIEST_CARD:
                # Without the ranges of named formulas, this stays cached while their numbers are edited.
                loose = [(n, each if each.domain else each._replace(numbers=ANY_NUMBER)) for n, each in names]
                loose += [(parameter, UNKNOWN) for parameter in parameters]
                self._found.typings[site] = (check(expression, tuple(loose), callee.functions),)

    def _weight(self, expression: Expression) -> tuple[int, int]:
        calls = [self._weights[name] for name in _calls_in(expression) if name in self._weights]
        return len(expression.terms) + sum([each[0] for each in calls]), max([each[1] for each in calls], default=0)

    def _names(self, expression: Expression, locals_: dict[str, TypeInfo]) -> Pairs:
        names = self._found.names
        return tuple([(n, locals_.get(n) or names.get(n, UNKNOWN)) for n in scoping_of(expression).free_names])

    def _functions(self, expression: Expression) -> tuple[Callee, ...]:
        return tuple([self._callees[name] for name in scoping_of(expression).functions if name in self._callees])

    def _check(self, site: Site) -> tuple[Typing, ...]:
        found = self._found
        if site in found.typings or self._spent > _HEAVIEST_CARD:
            return found.typings.get(site, ())
        found.typings[site] = ()  # A list's `items` may name its own item by mistake.
        locals_ = found.locals[site] = self._locals(site) if site.bindings or site.in_list else {}
        facts = self._facts_at(site)
        if facts is None:
            found.hidden.add(site)
        typings = []
        for embed in site.rich.embeds:
            expression = Expression("") if embed.expression.problems else embed.expression
            functions = self._functions(expression)
            self._spent += self._weight(expression)[0] if functions else len(expression.terms)
            known = tuple([pair for pair in facts.items() if pair[0] in expression.text]) if facts else ()
            typings.append(check(expression, self._names(expression, locals_), functions, known))
        found.typings[site] = tuple(typings)
        return found.typings[site]

    def _facts_at(self, site: Site) -> dict[str, TypeInfo] | None:
        node = self._card.owner_of(site)
        facts = self._facts_in(node.parent if node and node.values.get("visibleWhen") is site else node)
        if not (facts and (site.bindings or site.in_list)):
            return facts
        # A loop or a list below a condition may give one of its names another meaning.
        guard = self._card.guards_of(site)[0]
        outer = self._found.locals.get(guard, {})
        inner = [name for name, info in self._found.locals[site].items() if outer.get(name) is not info]
        shadowed = [name for name in inner if name in outer or name in self._found.names]
        return {source: fact for source, fact in facts.items() if not any(name in source for name in shadowed)}

    def _facts_in(self, node: CardNode | None) -> dict[str, TypeInfo] | None:
        """None if the node never shows."""
        if node and node not in self._guards:
            facts, guard = self._facts_in(node.parent), node.values.get("visibleWhen")
            for typing in self._check(guard) if guard and facts is not None else ():
                if True not in possible_truths(typing.result):
                    facts = None
                elif typing.types:
                    facts = {**(facts or {}), **facts_from(typing, typing.expression.root, True)}
            self._guards[node] = facts
        return self._guards[node]

    def _locals(self, site: Site) -> dict[str, TypeInfo]:
        loops = {each.name: each for each in site.bindings if isinstance(each, LoopVariable)}
        return {
            name: self._local(meaning, loops.get(name), site) for name, meaning in self._card.locals_at(site).items()
        }

    def _local(self, meaning: Local | Round, loop: LoopVariable | None, site: Site) -> TypeInfo:
        if isinstance(meaning, Round):
            return type_of(meaning.value)
        rows = site.in_list
        if loop and not (rows and meaning.name == rows.item_name and len(loop.path) < len(rows.path)):
            return self._list(loop).items
        if rows is None:
            return UNKNOWN
        if meaning.name == ITEM_INDEX:
            return number_in(interval(0.0, max(self._list(rows).length.high - 1, 0.0), 0))
        return self._list(rows).items

    def _list(self, source: LoopVariable | CardNode) -> TypeInfo:
        if source not in self._lists:
            self._lists[source] = UNKNOWN
            if isinstance(source, CardNode):
                found = self._rows(source) if source in self._card.list_ids else self._value(source.values.get("items"))
            elif "in" in source.source:
                found = self._value(source.source["in"])
            else:
                ends = [self._value(source.source.get(key)) for key in ("from", "to", "step")]
                found = results.sequence(*ends) if all(end.kinds >= NUMBER for end in ends) else UNKNOWN
            self._lists[source] = found
        return self._lists[source]

    def _value(self, data: Any) -> TypeInfo:
        """Of JSON that may hold sites and loops."""
        if isinstance(data, Site):
            typings = self._check(data)
            return ANY_TEXT if not data.rich.is_one_expression else typings[0].result if typings else UNKNOWN
        if data is None or not _has_formulas(data):
            return UNKNOWN if data is None else type_of(data)
        if isinstance(data, dict):
            return record_of({key: self._value(member) for key, member in data.items()})
        if isinstance(data, tuple):  # A loop, which stands for its items.
            return self._value(data[1])
        items = join_all([self._value(item) for item in data])
        return list_of(items) if any(isinstance(item, tuple) for item in data) else list_of(items, len(data), len(data))

    def _rows(self, a_list: CardNode) -> TypeInfo:
        """Of a list whose rows are in the state."""
        card = self._card
        rows = card.start.get(card.list_ids.get(a_list, ""))
        written = a_list.values.get("items")
        if not isinstance(rows, list) or written is None or (not rows and written != []):
            return UNKNOWN
        is_editable = a_list in card.new_rows
        given = type_of_values([*rows, {}] if is_editable else rows)
        if given.fields is None:
            return list_of(given, len(rows), len(rows)) if not is_editable else list_of(given)
        fields = given.field_types
        for node in card.descendants_of(a_list):
            if node.id and (node.is_control or not node.kind):
                seeds = type_of_values([row.get(node.id) for row in rows])
                live = self._control(node)
                fields[node.id] = join(live, seeds)._replace(domain=live.domain)
        if not is_editable:
            return list_of(record_of(fields), len(rows), len(rows))
        # Removing the last row is like clearing a box.
        return list_of(record_of(fields), 1 if self._is_confined and rows else 0, math.inf)

    def _collect_calls(self) -> None:
        found = self._found
        bodies = {let.site for let in self._card.functions.values()}
        waiting = [each for site, typings in found.typings.items() if site not in bodies for each in typings]
        waiting += [each for name in found.recursive for each in self._unknown_body(name)]
        seen: set[Typing] = set()
        while waiting:
            for callee, body in waiting.pop().calls:
                if body not in seen:
                    seen.add(body)
                    waiting.append(body)
                    found.calls.setdefault(callee.name, []).append(body)

    def _unknown_body(self, name: str) -> Iterator[Typing]:
        let = self._card.functions.get(name)
        yield from self._found.typings.get(let.site, ()) if let and let.site else ()


@cached
def _calls_in(expression: Expression) -> list[str]:
    return [str(term.value) for term in expression.terms if term.op == "call"]


def _has_formulas(data: Any) -> bool:
    if isinstance(data, dict | list):
        return any([_has_formulas(each) for each in (data.values() if isinstance(data, dict) else data)])
    return isinstance(data, Site | tuple)


def _blamed_on(name: str, info: TypeInfo) -> TypeInfo:
    """To those who read an entry of `let`, its risks are the entry's."""
    if info.item and info.item.risks:
        info = info._replace(item=_blamed_on(name, info.item))
    return info._replace(risks=(info.risks - HERE) | {name}) if info.risks >= HERE else info
