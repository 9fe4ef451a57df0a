"""Running some of a card's formulas in many states, within a count of steps, and remembering what that found."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from dsh_lsp.compiler.checked import Site
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.constants import TODAY
from dsh_lsp.formulas.state import row_controls
from dsh_lsp.lints.formulas.states import Moves, States
from dsh_lsp.model.caches import cached
from dsh_lsp.semantics import tables
from dsh_lsp.semantics.binder import definition_of
from dsh_lsp.semantics.code import NOTHING, Code, Reference, operands_of, operations_in
from dsh_lsp.semantics.functions import FUNCTIONS
from dsh_lsp.semantics.machine import Locals, Machine
from dsh_lsp.semantics.names import LoopVariable
from dsh_lsp.semantics.steps import MAX_STATE_STEPS
from dsh_lsp.semantics.values import Value, truth_of

Result = TypeVar("Result")

# Effort is counted in the interpreter's steps and not timed, so that results repeat.
USUAL_EFFORT = 8_000
_FEWEST_STATES = 12  # A heavy formula gets the effort for so many,
_MOST_EFFORT = 150_000  # up to this.
_EFFORT_PER_CARD = 1_500_000
_STATE_COST = 30
_SEARCH_COST = 500
_DEEPEST_KEY = 100
_LARGEST_KEY = 50_000
_CONTROLS = Reference("name", tables.CONTROLS)


class OutOfEffort(Exception):
    """Ends a search. What it has found so far stands."""


class Trial(NamedTuple):
    """One round of a site, in a state in which it shows."""

    search: "Search"
    moves: Moves
    machine: Machine
    locals: Locals

    def value(self, code: Code, locals_: Locals | None = None) -> Value:
        value = self.machine.evaluate(code, self.locals if locals_ is None else locals_)
        if self.machine.limit_passed:
            raise OutOfEffort
        return value

    def given(self) -> str:
        return self.search.states.describe(self.moves)


class Search:
    """Tries the code of one site, under its conditions and in each round of its loops."""

    def __init__(self, searches: "Searches", site: Site, codes: Sequence[Code]) -> None:
        card = self.card = searches.card
        self.site = site
        self._guards = [card.code_of(guard) for guard in card.guards_of(site)]
        sources = [card.source_of(each) for each in site.bindings if isinstance(each, LoopVariable)]
        self.codes = [*codes, *self._guards, *sources, *([card.rows_of(site.in_list)] if site.in_list else [])]
        self.reach = frozenset[Reference]().union(
            *[searches.reach(each) for code in self.codes for each in code.references]
        )

        self.spent = _SEARCH_COST + _STATE_COST * len(self.reach) + sum([code.size for code in self.codes])

    @property
    def reads_the_day(self) -> bool:
        return TODAY in self.reach

    @cached_property
    def states(self) -> States:
        card = self.card
        behind = [code for each in sorted(self.reach) if each.kind != "library" and (code := card.code_behind(each))]
        literals = [value for code in [*self.codes, *behind] for value in _turning_points(code)]
        return States(card, [name for name in card.start if Reference("name", name) in self.reach], literals)

    def trials(self, states: Iterable[Moves] | None = None, effort: int = USUAL_EFFORT) -> Iterator[Trial]:
        """Ends when the effort is spent. That includes what the caller works out on each trial's machine."""
        used, seen = 0, set[object]()
        for moves in chain(self.states.simple(), self.states.further()) if states is None else states:
            cost = _STATE_COST + self.states.cost_of(moves)
            if (key := frozenset(moves.items())) not in seen:
                machine = self.machine(moves)
                first = machine.steps
                try:
                    for locals_ in self.card.rounds_at(self.site, machine):
                        machine.steps += 1
                        trial = Trial(self, moves, machine, locals_)
                        if machine.steps > MAX_STATE_STEPS:
                            raise OutOfEffort
                        if all(truth_of(trial.value(guard)) for guard in self._guards):
                            yield trial
                finally:
                    cost += min(machine.steps - first, _MOST_EFFORT)
                    self.spent += cost
                effort = effort if seen else min(max(effort, cost * _FEWEST_STATES), _MOST_EFFORT)
                seen.add(key)
            if (used := used + cost) > effort:
                raise OutOfEffort

    def spend(self, steps: int) -> None:
        """For work outside `trials`."""
        self.spent += steps + _STATE_COST
        if self.spent > _MOST_EFFORT:
            raise OutOfEffort

    def machine(self, moves: Moves) -> Machine:
        machine = self.card.machine(self.states.changes(moves))
        machine.steps = MAX_STATE_STEPS - _MOST_EFFORT  # Its own limit then stops a formula that takes more.
        return machine


@cached
def _turning_points(code: Code) -> list[Value]:
    """The literals that something is compared with, or that are taken from it."""
    parts = (part for part in operations_in(code.json) if part[0] in ("-", "<", "<=", ">", ">=", "==", "!="))
    return [operand for part in parts for operand in operands_of(part) if type(operand) in (float, str)]


@cached
def _memory(key: Hashable) -> list[Any]:
    """Empty at first. It is given one result, which depends on nothing but the key."""
    return []


class Searches:
    """The searches in one version of a card. Each is done again only when something that it reads has changed."""

    def __init__(self, card: FormulaCard) -> None:
        self.card = card
        self._spent = 0
        self._reach: dict[Reference, set[Reference]] = {}
        self._prints: dict[Reference, Hashable] = {}

    def run(self, site: Site, codes: Sequence[Code], work: Callable[..., Iterable[Result]], *more: Any) -> list[Result]:
        """All that `work(search, *more)` gives before its effort is spent. It must keep nothing of the card."""
        if self._spent > _EFFORT_PER_CARD:
            return []
        search = Search(self, site, codes)
        prints = frozenset([self._fingerprint(each) for each in search.reach])
        if None in prints or NOTHING in search.codes:
            self._spent += search.spent
            return []
        loops = tuple([(each.name, _texts_in(each.source)) for each in site.bindings if isinstance(each, LoopVariable)])
        rows = site.in_list and (site.in_list.item_name, _texts_in(site.in_list.values.get("items")))
        own = (site.rich, site.shape, tuple([as_key(code.json) for code in search.codes]), loops, rows)
        order = tuple([name for name in self.card.start if ("name", name) in search.reach])
        memory = _memory((work, more, own, prints, order, self.card.today))
        if not memory:
            found: list[Result] = []
            try:
                for result in work(search, *more):
                    found.append(result)
            except OutOfEffort:
                pass
            memory.append((found, search.spent))
        results: list[Result] = memory[0][0]
        self._spent += memory[0][1]
        return results

    def reach(self, reference: Reference) -> set[Reference]:
        """What it uses, but for the insides of our own functions."""
        if reference not in self._reach:
            found, waiting = {reference}, [reference]
            while waiting:
                each = waiting.pop()
                if each in self._reach:
                    found |= self._reach[each]
                elif each.kind != "library" and (behind := self.card.code_behind(each)):
                    waiting += (fresh := behind.references - found)
                    found |= fresh
                elif each.kind == "library" and _CONTROLS in definition_of(FUNCTIONS[each.name]).body.references:
                    waiting += {_CONTROLS} - found
                    found.add(_CONTROLS)
            self._reach[reference] = found
        return self._reach[reference]

    def _fingerprint(self, reference: Reference) -> Hashable:
        """Equal in two versions of a card only if the definition is. None if it has an error."""
        if reference not in self._prints:
            meaning = self._meaning(reference)
            self._prints[reference] = None if meaning is None else (reference, meaning)
        return self._prints[reference]

    def _meaning(self, reference: Reference) -> Hashable:
        card, (kind, name) = self.card, reference
        if kind not in ("name", "call"):
            return kind
        if kind == "name" and name in card.start:
            a_list = next((node for node, key in card.list_ids.items() if key == name), None)
            controls = row_controls(card, a_list).values() if a_list else [card.controls[name]]
            domains = tuple([card.types.domains.get(control) for control in controls])
            return None if None in domains else (domains, as_key(card.start[name]), a_list in card.new_rows)
        if (code := card.code_behind(reference)) in (None, NOTHING):
            return None
        let = (card.lets if kind == "name" else card.functions).get(name)
        return (let.parameters, let.file, let.site.rich, code) if let and let.site else as_key(code and code.json)


def as_key(json: Any) -> Hashable:
    """Equal for equal JSON. A computed constant can be too large to write out, and then gets a key of its own."""
    level, size = [json], 0
    for _ in range(_DEEPEST_KEY):
        containers = [each for each in level if type(each) in (list, dict)]
        if (size := size + sum(map(len, containers))) > _LARGEST_KEY:
            break
        if not containers:
            return repr(json)
        level = [member for each in containers for member in (each.values() if type(each) is dict else each)]
    return object()


def _texts_in(data: Any) -> Hashable:
    """The formulas of a loop or a list, as they are written, since a finding may be placed in one."""
    if isinstance(data, dict):
        return tuple([member.rich for member in data.values() if isinstance(member, Site)])
    return data.rich if isinstance(data, Site) else None
