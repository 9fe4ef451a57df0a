"""The checker of types and ranges, for the expressions of plain cards and for formulas.

It follows each branch with what its test proves, and each call with the types of its arguments. It recurses, so a long
expression needs `deep_recursion`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from types import NoneType

from dsh_lsp.model.caches import cached
from dsh_lsp.semantics import intervals, operations
from dsh_lsp.semantics.domains import Domain
from dsh_lsp.semantics.function import TYPES, Function
from dsh_lsp.semantics.intervals import ANY_NUMBER, Interval
from dsh_lsp.semantics.operations import MIRRORED, OPPOSITE, tests_for_empty
from dsh_lsp.semantics.types import (
    BOOLEAN,
    HERE,
    NEVER,
    NO_VALUE,
    NUMBER,
    SCALAR,
    UNDEFINED,
    UNKNOWN,
    Kinds,
    TypeInfo,
    join,
    join_all,
    kinds_of,
    kinds_of_result,
    list_of,
    possible_truths,
    record_of,
    type_of,
)
from dsh_lsp.syntax.expression import Expression, parse_formula
from dsh_lsp.syntax.expression_tree import Term

Names = Mapping[str, TypeInfo]
Facts = Mapping[str, TypeInfo]  # What tests have proved, by the source of the term that each is about.
Pairs = tuple[tuple[str, TypeInfo], ...]

_ZERO = type_of(0.0)
_MINUS_ONE = type_of(-1.0)
_type_of_literal = lru_cache(maxsize=1024, typed=True)(type_of)


@dataclass(frozen=True, eq=False)
class Callee:
    """One of a card's functions, with all that it reads. Without an expression, it can give anything."""

    name: str
    parameters: tuple[str, ...] = ()
    expression: Expression | None = None
    names: Pairs = ()
    functions: tuple["Callee", ...] = ()


@dataclass(eq=False)
class Typing:
    """The type of each term of an expression, by its index."""

    expression: Expression
    types: list[TypeInfo]
    callees: Mapping[str, Callee]
    unreached: set[Term] = field(default_factory=set)  # In a branch that is never taken.
    calls: list[tuple[Callee, "Typing"]] = field(default_factory=list)  # Each body, with that call's arguments.

    @property
    def result(self) -> TypeInfo:
        return self.types[-1] if self.types else UNKNOWN

    @property
    def cache_size(self) -> int:
        return len(self.types)

    def function_of(self, term: Term) -> Function | None:
        """The record of what a term calls, unless that is one of the card's own functions."""
        return _our_functions().get(str(term.value)) if term.op == "call" and term.value not in self.callees else None


@cached
def check(
    expression: Expression,
    names: Pairs,
    functions: tuple[Callee, ...] = (),
    facts: Pairs = (),
    *,
    is_plain: bool = False,
) -> Typing:
    checker = _Checker(expression, {callee.name: callee for callee in functions}, is_plain)
    if expression.terms:
        checker.visit(expression.root, dict(names), dict(facts))
    return checker.typing


def kinds_of_terms(expression: Expression, names: Mapping[str, Kinds]) -> list[Kinds]:
    """Only the types, of a plain card's expression. Most need no more, and this takes a fifth of the time."""
    found: list[Kinds] = []
    for term in expression.terms:
        op, operands = term.op, term.operands
        if op == "lit":
            found.append(kinds_of(term.value))
        elif op == "ref":
            found.append(names.get(str(term.value), SCALAR))
        elif op == "?:":
            found.append(found[operands[1].index] | found[-1])
        elif op == "!":
            found.append(BOOLEAN)
        else:
            found.append(kinds_of_result("-" if op == "neg" else op, found[operands[0].index], found[-1], True))
    return found


def rough_range(term: Term, domains: Mapping[str, Domain], depth: int = 8) -> Interval:
    """Only the range, of a term in a plain card. It heeds no test and no type, which makes it much quicker."""
    op, operands = term.op, term.operands
    if op == "ref":
        return domain.numbers if (domain := domains.get(str(term.value))) else ANY_NUMBER
    if op == "lit":
        return _type_of_literal(term.value).numbers
    if not depth or not (op in intervals.OPERATORS or op in ("?:", "neg")):
        return ANY_NUMBER
    last = rough_range(operands[-1], domains, depth - 1)
    if op == "neg":
        return intervals.negated(last)
    return intervals.OPERATORS.get(op, intervals.union)(rough_range(operands[-2], domains, depth - 1), last)


def check_call(callee: Callee, arguments: list[TypeInfo]) -> Typing:
    assert callee.expression
    return check(callee.expression, (*callee.names, *zip(callee.parameters, arguments, strict=True)), callee.functions)


def facts_from(typing: Typing, test: Term, truth: bool, *, is_plain: bool = False) -> dict[str, TypeInfo]:
    """What holds wherever the test has this outcome."""
    types, source = typing.types, typing.expression.source
    if test.op == "!":
        return facts_from(typing, test.operands[0], not truth, is_plain=is_plain)
    if test.op in ("&&", "||"):
        known = [
            facts_from(typing, each, truth, is_plain=is_plain) for each in test.operands if truth == (test.op == "&&")
        ]
        return known[0] | known[1] if known else {}
    own = types[test.index]
    if is_plain and not truth and own.may_have_no_value:  # The host takes `undefined` for false.
        return {}
    if own.kinds - UNDEFINED == NUMBER:
        return {source(test): operations.narrowed(own, "!=" if truth else "==", _ZERO)}
    facts = {source(test): own._replace(kinds=own.kinds - UNDEFINED, truths=frozenset([truth]), risks=frozenset())}
    if test.op in OPPOSITE and not tests_for_empty(test):
        op, (left, right) = test.op if truth else OPPOSITE[test.op], test.operands
        for a, relation, b in ((left, op, right), (right, MIRRORED[op], left)):
            if a.op != "lit":
                facts[source(a)] = operations.narrowed(types[a.index], relation, types[b.index], is_plain=is_plain)
            if relation in ("<", ">", "!=") and a.op != "lit" and types[b.index].numbers.peak:
                facts |= _difference(typing, a, relation, b, is_plain)
    return facts


def _difference(typing: Typing, a: Term, relation: str, b: Term, is_plain: bool) -> dict[str, TypeInfo]:
    """`price > cost` guards a division by `price - cost`."""
    left, right, text = typing.types[a.index], typing.types[b.index], typing.expression.text
    if not left.kinds == right.kinds == NUMBER:
        return {}
    source = f"{text[a.outer_start : a.outer_end]} - {text[b.outer_start : b.outer_end]}"
    return {source: operations.narrowed(operations.binary("-", left, right, is_plain=is_plain), relation, _ZERO)}


class _Checker:
    def __init__(self, expression: Expression, functions: Mapping[str, Callee], is_plain: bool) -> None:
        self.typing = Typing(expression, [NEVER] * len(expression.terms), functions)
        self._is_plain = is_plain
        self._is_reached = True

    def visit(self, term: Term, names: Names, facts: Facts) -> TypeInfo:
        op = term.op
        if op == "lit":
            found = _type_of_literal(term.value)
        elif op == "ref":
            found = names.get(str(term.value), UNKNOWN)
        elif op == "?:":
            found = self._conditional(term, names, facts)
        elif op in ("&&", "||"):
            found = self._logical(term, names, facts)
        elif op == "each":
            found = self._comprehension(term, names, facts)
        else:
            found = self._operation(term, [self.visit(operand, names, facts) for operand in term.operands])
        if facts:
            found = facts.get(self.typing.expression.text[term.start : term.end], found)
        if not self._is_reached:
            self.typing.unreached.add(term)
        self.typing.types[term.index] = found
        return found

    def _operation(self, term: Term, operands: list[TypeInfo]) -> TypeInfo:
        op = term.op
        if op in intervals.OPERATORS or op in OPPOSITE:
            if op in ("==", "!=") and not self._is_plain and tests_for_empty(term):
                return TypeInfo(BOOLEAN)
            return operations.binary(op, *operands, is_plain=self._is_plain)
        match op:
            case "call":
                return self._call(str(term.value), operands)
            case "neg":
                return operations.binary("*", operands[0], _MINUS_ONE, is_plain=self._is_plain)
            case "!":
                outcomes = self._outcomes(operands[0])
                return _boolean({None if truth is None else not truth for truth in outcomes}, operands[0].risks)
            case "field":
                return operations.item_of(operands[0], _type_of_literal(term.value))
            case "index":
                return operations.item_of(*operands)
            case "list":
                return list_of(join_all(operands), len(operands), len(operands))
            case "record":
                return record_of({str(entry.value): each for entry, each in zip(term.operands, operands, strict=True)})
            case "??":
                left, right = operands
                given = left._replace(kinds=left.kinds - UNDEFINED, risks=frozenset())
                return join(given, right) if left.may_have_no_value else left
        return operands[0]  # A record's entry.

    def _outcomes(self, test: TypeInfo) -> set[bool | None]:
        return {*possible_truths(test), *([False if self._is_plain else None] if test.may_have_no_value else [])}

    def _branch(self, term: Term, names: Names, facts: Facts, test: Term, truth: bool, is_taken: bool) -> TypeInfo:
        """One that is never taken is checked too, for the editor's sake."""
        was_reached = self._is_reached
        self._is_reached = was_reached and is_taken
        if is_taken and term.op != "lit":
            facts = {**facts, **facts_from(self.typing, test, truth, is_plain=self._is_plain)}
        found = self.visit(term, names, facts)
        self._is_reached = was_reached
        return found if is_taken else NEVER

    def _conditional(self, term: Term, names: Names, facts: Facts) -> TypeInfo:
        test, then, otherwise = term.operands
        tested = self.visit(test, names, facts)
        outcomes = self._outcomes(tested)
        found = join(
            self._branch(then, names, facts, test, True, True in outcomes),
            self._branch(otherwise, names, facts, test, False, False in outcomes),
        )
        return found.or_no_value(tested.risks) if None in outcomes else found

    def _logical(self, term: Term, names: Names, facts: Facts) -> TypeInfo:
        (left, right), settles = term.operands, term.op == "||"
        first = self.visit(left, names, facts)
        outcomes = self._outcomes(first)
        second = self._branch(right, names, facts, left, not settles, bool(outcomes - {settles}))
        found = (outcomes - {not settles}) | self._outcomes(second) | ({settles} if None in outcomes else set())
        return _boolean(found, first.risks | second.risks)

    def _comprehension(self, term: Term, names: Names, facts: Facts) -> TypeInfo:
        was_reached, fewest, most = self._is_reached, 1.0, 1.0
        gaps = NEVER  # How the whole list can lack a value.
        for clause in term.operands[1:]:
            self.typing.types[clause.index] = given = self.visit(clause.operands[0], names, facts)
            gaps = gaps.or_no_value(given.risks) if given.may_have_no_value else gaps
            if clause.op == "if":
                fewest, most = float(self._finds_one(term)), most if True in possible_truths(given) else 0.0
                facts = {**facts, **facts_from(self.typing, clause.operands[0], True)}
            else:
                name, length = str(clause.value), given.length
                gaps = gaps if given.kinds <= {list, NoneType} else gaps.or_no_value(HERE)
                fewest, most = fewest * length.low, most and length.high and most * length.high
                self.typing.types[clause.index] = given.items
                names = {**names, name: given.items}
                facts = {source: fact for source, fact in facts.items() if name not in source}
            self._is_reached = self._is_reached and most > 0
        item = self.visit(term.operands[0], names, facts)
        self._is_reached = was_reached
        return join(list_of(item if most else NEVER, fewest, most), gaps)

    def _finds_one(self, each: Term) -> bool:
        """Whether `… for b in brackets if x <= b.upTo` always has an item, since the table's end covers every `x`."""
        types, clauses = self.typing.types, each.operands[1:]
        source, test = clauses[0].operands[0], clauses[-1].operands[0]
        if len(clauses) != 2 or not types[source.index].is_fixed or test.op not in ("<", "<=", ">", ">="):
            return False
        small, large = test.operands if test.op[0] == "<" else test.operands[::-1]
        if not types[small.index].kinds == types[large.index].kinds == NUMBER:
            return False
        a, b = types[small.index].numbers, types[large.index].numbers
        terms = self.typing.expression.terms[source.index + 1 : test.index]
        uses = [term for term in terms if term.op == "ref" and term.value == clauses[0].value]
        for entry, (low, high) in ((large, (a.high, b.high)), (small, (a.low, b.low))):
            is_entry = uses == [entry] or (entry.op == "field" and uses == list(entry.operands))
            if is_entry and (low < high or (low == high and "=" in test.op)):
                return True
        return False

    def _call(self, name: str, arguments: list[TypeInfo]) -> TypeInfo:
        callee = self.typing.callees.get(name)
        if callee is None:
            return result_of_call(name, *arguments)
        if callee.expression is None or len(arguments) != len(callee.parameters):
            return UNKNOWN.or_no_value(HERE)
        body = check_call(callee, arguments)
        if self._is_reached:
            self.typing.calls.append((callee, body))
        return body.result


def _boolean(outcomes: set[bool | None], risks: frozenset[str]) -> TypeInfo:
    truths = frozenset(truth for truth in outcomes if truth is not None)
    return TypeInfo(Kinds(map(type, outcomes)), truths=truths, risks=risks if None in outcomes else frozenset())


@cache
def _our_functions() -> Mapping[str, Function]:
    from dsh_lsp.semantics.functions import FUNCTIONS  # A plain card does not pay for the import.

    return FUNCTIONS


def fits(function: Function, index: int, argument: TypeInfo) -> bool:
    """False if the argument has a value, but never one that the parameter takes."""
    declared, kinds = function.parameter(index).type, argument.kinds - UNDEFINED
    if kinds and kinds.isdisjoint(TYPES[declared]):
        return False
    items = argument.items.kinds - UNDEFINED
    return not (declared == "numbers" and items and float not in items)


def result_of_call(name: str, *given: TypeInfo) -> TypeInfo:
    function = _our_functions().get(name)
    if function is None or not function.takes(len(given)):
        return UNKNOWN
    defaults = [type_of(each.default) for each in function.parameters[len(given) :] if each.default is not None]
    arguments, gaps = [], NEVER
    for index, argument in enumerate([*given, *defaults]):
        kinds = argument.kinds.intersection(TYPES[function.parameter(index).type])
        if not (kinds and fits(function, index, argument)):
            return NO_VALUE.or_no_value(argument.risks) if argument.kinds else NEVER
        if kinds != argument.kinds:
            gaps = gaps.or_no_value(argument.risks | (HERE if argument.kinds - kinds != UNDEFINED else frozenset()))
            argument = argument._replace(kinds=kinds, risks=frozenset())
        arguments.append(argument)
    return join(_result_for(function, arguments), gaps)


def _result_for(function: Function, arguments: list[TypeInfo]) -> TypeInfo:
    if function.gives:
        declared: TypeInfo = function.gives(*arguments)
        return declared
    if isinstance(function.body, str) and not function.takes_more:
        expression, constants = _body_of(function)
        names = zip((parameter.name for parameter in function.parameters), arguments, strict=False)
        return check(expression, (*constants, *names)).result
    # Nothing is declared but the type of its result.
    kinds = Kinds(TYPES.get(function.result, TYPES["any"]))
    return TypeInfo(kinds).or_no_value(HERE)


@cache
def _body_of(function: Function) -> tuple[Expression, Pairs]:
    from dsh_lsp.semantics.functions import CONSTANTS

    constants = {name: type_of(value) for name, value in CONSTANTS.items()} | {"NONE": NO_VALUE.or_no_value(HERE)}
    expression = parse_formula(str(function.body))
    return expression, tuple(pair for pair in constants.items() if pair[0] in expression.names)
