"""Adding a test to a card, which expects the figures that the card gives now."""

from collections.abc import Iterator, Mapping
from typing import Any

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.catalog.additions import MAX_TESTS
from dsh_lsp.catalog.shapes import Condition
from dsh_lsp.edits.changes import text_edits
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.constants import TODAY
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.fixes import Change, InsertBeside, SetValue, TextEdit, Verbatim
from dsh_lsp.runtime.card_tests import decimals_to_show
from dsh_lsp.runtime.formula_session import FormulaSession
from dsh_lsp.semantics.code import Code
from dsh_lsp.semantics.machine import Machine
from dsh_lsp.semantics.numbers import figure
from dsh_lsp.semantics.rules import FAILED_TEST

_MOST_EXPECTATIONS = 12
_LONGEST_TEXT = 200


def takes_tests(payload: Payload) -> bool:
    """Whether it is a whole card with formulas, whose text can be edited."""
    request = payload.request
    is_part = request.is_fragment or request.is_shared_file or payload.is_template
    return isinstance(payload.card, FormulaCard) and payload.is_rewritable and not is_part


def new_test_edits(payload: Payload, values: Mapping[str, object]) -> list[TextEdit]:
    """`values` are those of the controls, where they differ from the start. Raises `DshError` if there is no test to
    add."""
    card = payload.card
    if not (takes_tests(payload) and isinstance(card, FormulaCard)):
        raise DshError("only a card with formulas can have tests")
    if card.spec is None or any(f.rule.severity == "error" and f.rule is not FAILED_TEST for f in payload.findings):
        raise DshError("the card has errors, so its figures cannot be trusted; mend them first")
    if len(card.tests) >= MAX_TESTS:
        raise DshError(f"a card can have {MAX_TESTS} tests at most")
    session = FormulaSession(card, payload.request.settings)
    for name in card.controls:
        if name in values:
            session.set_as_move_or_start(name, values[name])
    test, path = _test_of(card, session), card.spec.path_of("tests")
    change: Change = SetValue(path, [test])
    if card.tests:
        change = InsertBeside(card.tests[-1].path, test, is_before=False)
    return text_edits(payload.document, [change])


def _test_of(card: FormulaCard, session: FormulaSession) -> dict[str, Any]:
    """Builds the test.

    It sets every control that its figures read, so that it still holds when a starting value changes.
    """
    figures = _figures(card, session.machine())
    if not figures:
        raise DshError("no figure of this card follows a control, so there is nothing to test")
    reached = card.reach(reference for formula, _ in figures.values() for reference in formula.references)
    values = {name: session.state[name] for name in card.controls if ("name", name) in reached}
    for known in card.tests:
        is_set_alike = {path[-1]: value for path, value in known.values.items()} == values
        if is_set_alike and figures.keys() <= {each.path[-1] for each in known.expectations}:
            raise DshError("the card already has a test with these values")
    test: dict[str, Any] = {"set": values} if values else {}
    test |= {"today": card.today} if TODAY in reached else {}
    return test | {"expect": {text: _written(value) for text, (_, value) in figures.items()}}


def _figures(card: FormulaCard, machine: Machine) -> dict[str, tuple[Code, Any]]:
    """The formulas to expect, each with its value: first the card's names, then what it shows beyond those."""
    found: dict[str, tuple[Code, Any]] = {}
    for text, formula in _formulas(card):
        if len(found) == _MOST_EXPECTATIONS:
            break
        references = [each for each in formula.references if each.kind in ("name", "call")]
        is_covered = bool(references) and all(kind == "name" and name in found for kind, name in references)
        is_live = card.controls_read_by(references) or TODAY in card.reach(formula.references)
        if is_live and not is_covered and text not in card.controls:
            value = machine.evaluate(formula)
            is_brief = not isinstance(value, list | dict) and len(str(value)) <= _LONGEST_TEXT
            if is_brief and not machine.limit_passed:
                found[text] = formula, value
    return found


def _formulas(card: FormulaCard) -> Iterator[tuple[str, Code]]:
    yield from ((name, Code(["name", name])) for name in card.lets)
    for site in card.sites:
        is_shown = site.owner_index is not None and not isinstance(site.shape, Condition) and site not in card.quoted
        if is_shown and not (site.bindings or site.in_list):
            for embed, bound in zip(site.rich.embeds, card.bound(site), strict=True):
                yield embed.expression.text.strip(), bound.code


def _written(value: Any) -> Any:
    return Verbatim(figure(value, decimals_to_show(value))) if isinstance(value, float) else value
