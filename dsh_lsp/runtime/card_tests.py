"""Running a card's `tests`, and saying how one missed."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import isfinite
from typing import Any

from dsh_lsp.compiler.references import UNKNOWN_NAME
from dsh_lsp.compiler.request import Request
from dsh_lsp.compiler.values import INVALID_VALUE, OUT_OF_RANGE
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.card_tests import CardTest
from dsh_lsp.formulas.lets import is_sound_data
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code, count, quoted, series, shorten
from dsh_lsp.runtime.formula_session import FormulaSession
from dsh_lsp.semantics.machine import Machine
from dsh_lsp.semantics.numbers import MAX_DIGITS, are_equal, decimals_for, figure, rounded
from dsh_lsp.semantics.rules import FAILED_TEST, FORMULA_LIMIT, INVALID_LET
from dsh_lsp.semantics.steps import MAX_STATE_STEPS
from dsh_lsp.semantics.values import Value, show
from dsh_lsp.syntax.document import Document

MAX_TEST_STEPS = MAX_STATE_STEPS  # No further test is started once a file's tests have taken so many.
_MOST_NAMED = 4
_FEWEST_DECIMALS = -308


def run_tests(card: FormulaCard, request: Request, earlier: Sequence[Finding]) -> Iterator[Finding]:
    """`earlier` are the card's other findings. A test that one of them may spoil waits until that is mended."""
    if not card.tests or card.has_gaps or card.is_oversized:
        return
    errors = [finding for finding in earlier if finding.severity == "error"]
    is_valid_json = request.document.find(card.tests[0].path).document.is_valid
    if not is_valid_json or any(_spoils_every_test(card, error) for error in errors):
        return
    spent = 0
    for test in card.tests:
        if spent > MAX_TEST_STEPS:
            message = f"the tests before this one take over {MAX_TEST_STEPS:,} steps"
            yield FORMULA_LIMIT.at(Place(test.path, "head"), message, "keep fewer tests, or lighter ones")
            return
        starter = Machine(card, {}, test.today or card.today)
        session = FormulaSession(card.started_by(starter) if test.today else card, request.settings)
        spent += starter.steps
        yield from (mistakes := list(_set_values(session, test)))
        if mistakes or not test.is_whole:
            continue
        machine, when = session.machine(), _circumstances(test)
        for path, site, expected in test.expectations:
            formula = card.code_of(site)
            if errors and not card.is_sound(formula):
                continue
            value = machine.evaluate(formula)
            if machine.limit_passed:
                yield FORMULA_LIMIT.at(Place(path, "key"), f"{when}this formula {machine.limit_passed}")
                break
            if miss := _first_miss(request.document, path, site.rich.text.strip(), value, expected):
                yield miss._replace(message=when + miss.message)
        spent += machine.steps


def _spoils_every_test(card: FormulaCard, finding: Finding) -> bool:
    """A mistake in a control leaves the starting state in doubt. One in a formula spoils only the tests that use it."""
    node = card.node_at(finding.path)
    is_in_state = card.spec is not None and finding.path[: len(state := card.spec.path_of("state"))] == state
    is_in_control = node is not None and (node.is_control or node.is_list or not node.kind)
    return is_in_state or is_in_control or finding.rule in (FORMULA_LIMIT, INVALID_LET)


def _set_values(session: FormulaSession, test: CardTest) -> Iterator[Finding]:
    for path, value in test.values.items():
        key = str(path[-1])
        name = key.partition("[")[0]
        if name in session.card.lets and name not in session.card.controls:
            yield UNKNOWN_NAME.at(Place(path, "key"), f"{code(name)} is not a control, so a test cannot set it")
        elif not is_sound_data(value):
            yield OUT_OF_RANGE.at(path, "this value is too large for a number")
        else:
            try:
                session.set_as_move_or_start(key, value)
            except DshError as error:
                is_known = any(node.id == name for node in session.card.nodes)
                yield (
                    INVALID_VALUE.at(path, str(error)) if is_known else UNKNOWN_NAME.at(Place(path, "key"), str(error))
                )


def _circumstances(test: CardTest) -> str:
    """The start of a message, such as "with salary = 20000, "."""
    values = [f"{shorten(str(path[-1]))} = {_as_set(value)}" for path, value in test.values.items()]
    if len(values) > _MOST_NAMED:
        values[_MOST_NAMED:] = [f"{len(values) - _MOST_NAMED} more"]
    values += [f"today = {test.today}"] if test.today else []
    return f"with {series(values, 'and')}, " if values else ""


def _as_set(value: Any) -> str:
    if isinstance(value, list):
        return count(len(value), "row" if any(isinstance(item, dict) for item in value) else "item")
    return quoted(value) if isinstance(value, str) else "null" if value is None else show(value)


def _first_miss(document: Document, path: JsonPath, formula: str, value: Value, expected: Any) -> Finding | None:
    """Lists and records are compared part by part, so that the finding marks the part that differs."""
    waiting = [(path, formula, value, expected)]
    while waiting:
        path, formula, value, expected = waiting.pop()
        if isinstance(value, list) and isinstance(expected, list) and len(value) == len(expected):
            waiting += [((*path, i), f"{formula}[{i}]", value[i], expected[i]) for i in reversed(range(len(value)))]
        elif isinstance(value, dict) and isinstance(expected, dict) and value.keys() == expected.keys():
            waiting += [((*path, key), f"{formula}.{key}", value[key], expected[key]) for key in reversed(expected)]
        elif type(expected) is float and not isfinite(expected):
            return OUT_OF_RANGE.at(path, "this value is too large for a number")
        else:
            decimals = _written_decimals(document, path) if type(expected) is float else 0
            if not _is_right(value, expected, decimals):
                return FAILED_TEST.at(path, _miss_message(code(formula), value, expected, decimals))
    return None


def _written_decimals(document: Document, path: JsonPath) -> int:
    """Two for `15230.50`, and minus five for `1.5e6`."""
    found = document.find(path)
    try:
        exponent = Decimal(found.document.text[found.node.start : found.node.end]).as_tuple().exponent
    except ArithmeticError:  # An exponent of many digits.
        return MAX_DIGITS
    return max(min(-int(exponent), MAX_DIGITS), _FEWEST_DECIMALS)


def _is_right(value: Value, expected: Any, decimals: int) -> bool:
    if type(value) is float and type(expected) is float:
        return rounded(value, decimals) == expected or are_equal(value, expected)
    return type(value) is type(expected) and not isinstance(value, list | dict) and value == expected


def _miss_message(formula: str, value: Value, expected: Any, decimals: int) -> str:
    wanted = figure(expected, max(decimals, 0), ",") if type(expected) is float else _described(expected)
    if value is None:
        return f"{formula} has no value, but should be {wanted}"
    found = figure(value, decimals_to_show(value, decimals), ",") if type(value) is float else _described(value)
    return (
        f"{formula} is {found}, but should have no value" if expected is None else f"{formula} is {found}, not {wanted}"
    )


def decimals_to_show(number: float, at_least: int = 0) -> int:
    """None for a whole number. Any other gets two, as money does, or more if it takes those to show three digits."""
    if are_equal(number, float(round(number))):
        return max(at_least, 0)
    usual = max(at_least, 2)
    most = min(max(usual, decimals_for(number, 3)), MAX_DIGITS)
    return next(digits for digits in range(usual, most + 1) if rounded(number, digits) == rounded(number, most))


def _described(value: Value) -> str:
    if isinstance(value, list):
        return f"a list of {count(len(value), 'item')}"
    if isinstance(value, dict):
        return f"a record of {shorten(', '.join(value)) or 'no fields'}"
    return quoted(value) if isinstance(value, str) else show(value)
