"""From a formula's terms to its code. Each name and call is tied to what it means, and calls are checked.

A name that is no local is looked up when the formula runs, so whether a card declares it is judged elsewhere.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from dsh_lsp.model.caches import cached
from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.wording import code, count
from dsh_lsp.semantics import tables
from dsh_lsp.semantics.code import NOTHING, Code, Definition, constant
from dsh_lsp.semantics.function import Function
from dsh_lsp.semantics.functions import CONSTANTS, FUNCTIONS
from dsh_lsp.semantics.names import Local, Round, Signature
from dsh_lsp.semantics.operations import tests_for_empty
from dsh_lsp.semantics.rules import INVALID_CALL
from dsh_lsp.semantics.scopes import scoping_of
from dsh_lsp.semantics.values import item_of
from dsh_lsp.syntax.expression import Expression, parse_formula
from dsh_lsp.syntax.expression_tree import Term


class UnknownFunction(NamedTuple):
    name: str


class Bound(NamedTuple):
    code: Code
    problems: tuple[TextFinding, ...] = ()
    controls: tuple[tuple[Term, Function | None, str], ...] = ()  # Arguments that must be a control, with its key.
    terms: tuple[Any, ...] = ()  # The code of each term, by its index.


def bind(expression: Expression, around: Mapping[str, Local | Round], functions: Mapping[str, Signature]) -> Bound:
    scoping = scoping_of(expression)
    meanings = tuple([(name, around[name]) for name in scoping.free_names if name in around])
    return _bind(expression, meanings, tuple([functions[name] for name in scoping.functions if name in functions]))


@cached
def _bind(
    expression: Expression, meanings: tuple[tuple[str, Local | Round], ...], signatures: tuple[Signature, ...]
) -> Bound:
    binder = _Binder(expression, dict(meanings), {signature.name: signature for signature in signatures})
    json = binder.code()
    is_sound = expression.terms and not (binder.problems or expression.problems)
    whole = Code(json) if is_sound else NOTHING
    return Bound(whole, tuple(binder.problems), tuple(binder.controls), tuple(binder.codes))


@cache
def definition_of(function: Function) -> Definition:
    """Of one of our functions that is written in the language. A card's own names do not reach into it."""
    assert isinstance(function.body, str)
    parameters = (*(parameter.name for parameter in function.parameters), *(["table"] if function.table else []))
    around: dict[str, Local | Round] = {name: Round(name, (), value) for name, value in CONSTANTS.items()}
    around |= {"NONE": Round("NONE", (), None)} | {name: Local(name) for name in parameters}
    expression = parse_formula(function.body)
    binder = _Binder(expression, around, {}, is_library=True)
    body = Code(binder.code())
    assert not (binder.problems or expression.problems), function.name
    return Definition(parameters, body)


class _Binder:
    def __init__(
        self,
        expression: Expression,
        around: Mapping[str, Local | Round],
        functions: Mapping[str, Signature],
        *,
        is_library: bool = False,
    ) -> None:
        self.problems: list[TextFinding] = []
        self.controls: list[tuple[Term, Function | None, str]] = []
        self._expression = expression
        self._variables = scoping_of(expression).clauses
        self._around = around
        self._functions = functions
        self._is_library = is_library
        self.codes: list[Any] = []

    def code(self) -> Any:
        for term in self._expression.terms:
            self.codes.append(self._term(term, [self.codes[operand.index] for operand in term.operands]))
        return self.codes[-1] if self.codes else None

    def _term(self, term: Term, operands: list[Any]) -> Any:
        match term.op:
            case "lit":
                return term.value
            case "ref":
                return self._name(term)
            case "call":
                return self._call(term, operands)
            case "field":
                return _item(operands[0], term.value)
            case "index":
                return _item(*operands)
            case "entry":
                return [term.value, *operands]
            case "record":
                return ["record", *(part for entry in operands for part in entry)]
            case "for":
                return ["for", term.value, *operands]
            case "neg" if type(operands[0]) is float:
                return -operands[0]
            case "==" | "!=" if tests_for_empty(term):
                return [term.op, ["+", ["??", operands[operands[0] == ""], ""], ""], ""]
        return [term.op, *operands]

    def _meaning_of(self, term: Term) -> Local | Round | None:
        return Local(str(term.value)) if term in self._variables else self._around.get(str(term.value))

    def _name(self, term: Term) -> Any:
        match self._meaning_of(term):
            case Round(value=value):
                return constant(value)
            case Local(name=name):
                return ["local", name]
        return ["name", tables.CONTROLS if self._is_library else term.value]

    def _call(self, term: Term, arguments: list[Any]) -> Any:
        name = str(term.value)
        if own := self._functions.get(name):
            if len(arguments) != len(own.parameters):
                return self._wrong_count(term, str(own))
            keys = [self._control(term.operands[own.parameters.index(each)], None) for each in own.controls]
            return ["call", name, *arguments, *keys]
        function = FUNCTIONS.get(name)
        if function is None or not (function.doc or self._is_library):
            return self._report(term, f"there is no function {code(name)}", fact=UnknownFunction(name))
        if not function.takes(len(arguments)):
            return self._wrong_count(term, function.signature)
        arguments += [each.default for each in function.parameters[len(arguments) :] if each.default is not None]
        if not isinstance(function.body, str):
            return [name, *arguments]
        if function.table:
            arguments.append(tables.table_code(function.table, self._control(term.operands[0], function)))
        return ["library", name, *([["list", *arguments]] if function.takes_more else arguments)]

    def _control(self, term: Term, function: Function | None) -> Any:
        """Code for the key of the control that an argument stands for."""
        key, meaning = None, self._meaning_of(term) if term.op == "ref" else None
        if isinstance(meaning, Local) and meaning.is_parameter:
            return ["local", tables.key_parameter(meaning.name)]
        if term.op == "call" and term.value == "value" and "value" not in self._functions and term.operands:
            return self.codes[term.operands[0].index]
        if term.op == "ref" and meaning is None:
            key = str(term.value)
        elif term.op == "field":
            row = self._meaning_of(term.operands[0]) if term.operands[0].op == "ref" else None
            key = tables.row_key(row.list_id if isinstance(row, Local) else None, str(term.value))
        self.controls.append((term, function, key or ""))
        return key or ""

    def _wrong_count(self, term: Term, signature: str) -> None:
        message = f"{code(str(term.value))} is given {count(len(term.operands), 'argument')}"
        self._report(term, message, f"write {code(signature)}")

    def _report(self, call: Term, message: str, help: str | None = None, fact: object = None) -> None:
        end = call.start + len(str(call.value))
        self.problems.append(TextFinding(INVALID_CALL, call.start, end, message, help, fact=fact))


def _item(container: Any, key: Any) -> Any:
    """A field of a written-out loop's value is taken at once, so that the program does not repeat the whole value."""
    if type(container) is list and container[0] == "data" and type(key) is not list:
        return constant(item_of(container[1], key))
    return ["[]", container, key]
