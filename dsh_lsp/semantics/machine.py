"""The Python interpreter of formulas. It turns code into closures once, and runs those for each state of a card."""

import math
from collections.abc import Callable, Mapping
from contextlib import ExitStack, nullcontext
from typing import Any, Protocol

from dsh_lsp.semantics.binder import definition_of
from dsh_lsp.semantics.code import Code, Definition, measure, operands_of
from dsh_lsp.semantics.function import TYPES, Function
from dsh_lsp.semantics.functions import FUNCTIONS
from dsh_lsp.semantics.operators import OPERATORS
from dsh_lsp.semantics.steps import (
    CALL_DEPTH,
    MAX_DEPTH,
    MAX_FIGURE_STEPS,
    MAX_STATE_STEPS,
    LimitPassed,
    Meter,
    deep_recursion,
    require_list_size,
)
from dsh_lsp.semantics.values import Value, truth_of

Locals = dict[str, Value]
Closure = Callable[["Machine", Locals], Value]

_SHALLOW = 120  # A depth that fits Python's usual recursion limit.
_UNKNOWN: Any = object()


class Definitions(Protocol):
    def code_of_name(self, name: str) -> Code: ...
    def function(self, name: str) -> Definition: ...


class Machine(Meter):
    """One state of a card. It remembers the named values and the calls that it has worked out."""

    def __init__(self, definitions: Definitions, state: Mapping[str, Value], today: str) -> None:
        super().__init__()
        self.definitions = definitions
        self.state = state
        self.today = today
        self.values = dict(state)
        self.limit_passed: str | None = None  # Why the last figure has no value, if that was a limit.
        # The arguments are kept with each result, so that no other list can get the identity of one of them.
        self._calls: dict[tuple[object, ...], tuple[Value, list[Value]]] = {}
        self._failed: dict[str, str] = {}
        self._depth = 0
        self._room = _SHALLOW
        self._cleanup = ExitStack()

    def evaluate(self, code: Code, locals_: Locals | None = None, *, as_text: bool = False) -> Value:
        """Works out one figure. If that passes a limit, it has no value."""
        self.last_step = min(self.steps + MAX_FIGURE_STEPS, MAX_STATE_STEPS)
        self.limit_passed = None
        try:
            value = self.enter(code, locals_ or {})
            return self.shown(value) if as_text else value
        except LimitPassed as limit:
            self.limit_passed, self._depth = str(limit), 0
            return None
        finally:
            if self._room > _SHALLOW:
                self._room = _SHALLOW
                self._cleanup.close()

    def enter(self, code: Code, locals_: Locals) -> Value:
        self.steps += code.size
        if self.steps > self.last_step:
            raise self.out_of_steps()
        self._depth += code.height
        if self._depth > self._room:
            self._make_room()
        value: Value = (code.run or _prepared(code))(self, locals_)
        self._depth -= code.height
        return value

    def _make_room(self) -> None:
        if self._depth > MAX_DEPTH:
            raise LimitPassed("calls itself too deeply, or without end")
        self._cleanup.enter_context(deep_recursion())
        self._room = MAX_DEPTH

    def work_out(self, name: str) -> Value:
        """A name that has passed a limit does so again at once, and leaves the state's steps to other figures."""
        if name in self._failed:
            raise LimitPassed(self._failed[name])
        try:
            value = self.values[name] = self.enter(self.definitions.code_of_name(name), {})
        except LimitPassed as limit:
            self._failed[name] = str(limit)
            raise
        return value

    def call(self, name: str, arguments: list[Value]) -> Value:
        # To Python, `True` equals 1, so all but numbers and texts go by their identity.
        key = (name, *[each if type(each) in (float, str) else (id(each),) for each in arguments])
        if known := self._calls.get(key):
            return known[0]
        parameters, body = self.definitions.function(name)
        self._depth += CALL_DEPTH
        value = self.enter(body, dict(zip(parameters, arguments, strict=False)))
        self._depth -= CALL_DEPTH
        self._calls[key] = value, arguments
        return value


def _prepared(code: Code) -> Closure:
    with deep_recursion() if code.height > _SHALLOW else nullcontext():
        code.run = _closure(code.json)
    return code.run


def _closure(code: Any) -> Closure:
    if type(code) is not list or code[0] == "data":
        value = code[1] if type(code) is list else code
        return lambda machine, locals_: value
    op = code[0]
    if op in ("name", "local"):
        return _name(code[1]) if op == "name" else _local(code[1])
    if op == "each":
        return _comprehension(code[1], code[2:])
    operands = [_closure(operand) for operand in operands_of(code)]
    if op in OPERATORS:
        (left, right), operate = operands, OPERATORS[op]
        return lambda machine, locals_: operate(machine, left(machine, locals_), right(machine, locals_))
    if op in _FORMS:
        return _FORMS[op](code, operands)
    return _primitive(FUNCTIONS[op], operands)


def _name(name: str) -> Closure:
    def run(machine: Machine, locals_: Locals) -> Value:
        value = machine.values.get(name, _UNKNOWN)
        return machine.work_out(name) if value is _UNKNOWN else value

    return run


def _local(name: str) -> Closure:
    return lambda machine, locals_: locals_.get(name)


def _conditional(code: Any, operands: list[Closure]) -> Closure:
    test, if_true, if_false = operands

    def run(machine: Machine, locals_: Locals) -> Value:
        truth = truth_of(test(machine, locals_))
        return None if truth is None else (if_true if truth else if_false)(machine, locals_)

    return run


def _logical(code: Any, operands: list[Closure]) -> Closure:
    """One operand can settle the result, even if the other has no value."""
    (left, right), settles = operands, code[0] == "||"

    def run(machine: Machine, locals_: Locals) -> Value:
        if (a := truth_of(left(machine, locals_))) is settles or (b := truth_of(right(machine, locals_))) is settles:
            return settles
        return None if a is None or b is None else not settles

    return run


def _fallback(code: Any, operands: list[Closure]) -> Closure:
    left, right = operands
    return lambda machine, locals_: right(machine, locals_) if (value := left(machine, locals_)) is None else value


def _not(code: Any, operands: list[Closure]) -> Closure:
    [operand] = operands
    return lambda machine, locals_: None if (truth := truth_of(operand(machine, locals_))) is None else not truth


def _negation(code: Any, operands: list[Closure]) -> Closure:
    [operand] = operands
    return lambda machine, locals_: -value if type(value := operand(machine, locals_)) is float else None


def _list(code: Any, operands: list[Closure]) -> Closure:
    return lambda machine, locals_: [operand(machine, locals_) for operand in operands]


def _record(code: Any, operands: list[Closure]) -> Closure:
    entries = list(zip(code[1::2], operands, strict=True))
    return lambda machine, locals_: {key: operand(machine, locals_) for key, operand in entries}


def _call(code: Any, operands: list[Closure]) -> Closure:
    name = code[1]
    return lambda machine, locals_: machine.call(name, [operand(machine, locals_) for operand in operands])


def _library_call(code: Any, operands: list[Closure]) -> Closure:
    parameters, body = definition_of(FUNCTIONS[code[1]])
    entries = list(zip(parameters, operands, strict=True))
    return lambda machine, locals_: machine.enter(body, {name: each(machine, locals_) for name, each in entries})


_FORMS: dict[str, Callable[[Any, list[Closure]], Closure]] = {
    "?:": _conditional,
    "&&": _logical,
    "||": _logical,
    "??": _fallback,
    "!": _not,
    "neg": _negation,
    "list": _list,
    "record": _record,
    "call": _call,
    "library": _library_call,
}


def _primitive(function: Function, operands: list[Closure]) -> Closure:
    work, is_metered = function.body, function.is_metered
    types = [TYPES[function.parameter(index).type] for index in range(len(operands))]
    assert callable(work)

    def run(machine: Machine, locals_: Locals) -> Value:
        arguments = [operand(machine, locals_) for operand in operands]
        for argument, taken in zip(arguments, types, strict=True):
            if type(argument) not in taken:
                return None
        try:
            result: Value = work(machine, *arguments) if is_metered else work(*arguments)
        except (ArithmeticError, ValueError):
            return None
        return None if type(result) is float and not math.isfinite(result) else result

    return run


# Runs a clause and all that follows it, adding to the items. False if a list or a test has no value.
Clause = Callable[[Machine, Locals, list[Value]], bool]


def _comprehension(item: Any, clauses: list[Any]) -> Closure:
    make = _closure(item)

    def add_item(machine: Machine, locals_: Locals, items: list[Value]) -> bool:
        items.append(make(machine, locals_))
        require_list_size(len(items))
        return True

    rest: Clause = add_item
    cost = 1 + measure(item)[0]
    for clause in reversed(clauses):
        operand = _closure(clause[-1])
        rest = _for_clause(clause[1], operand, rest, cost) if clause[0] == "for" else _if_clause(operand, rest)
        cost += measure(clause)[0]

    def run(machine: Machine, locals_: Locals) -> Value:
        items: list[Value] = []
        return items if rest(machine, locals_, items) else None

    return run


def _for_clause(name: str, source: Closure, rest: Clause, cost: int) -> Clause:
    def run(machine: Machine, locals_: Locals, items: list[Value]) -> bool:
        values = source(machine, locals_)
        if type(values) is not list:
            return False
        machine.spend(cost * len(values))
        inner = dict(locals_)
        for inner[name] in values:  # noqa: SIM110 (a generator would recurse on the C stack)
            if not rest(machine, inner, items):
                return False
        return True

    return run


def _if_clause(test: Closure, rest: Clause) -> Clause:
    def run(machine: Machine, locals_: Locals, items: list[Value]) -> bool:
        truth = truth_of(test(machine, locals_))
        return rest(machine, locals_, items) if truth else truth is not None

    return run
