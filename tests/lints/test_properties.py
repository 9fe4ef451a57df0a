"""What must hold for the lints of any expression."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings

import dsh_lsp
from dsh_lsp.catalog.shapes import RichString
from dsh_lsp.lints.context import NodeContext, StringContext
from dsh_lsp.lints.screening import Screen
from dsh_lsp.lints.tables import TrialTable
from dsh_lsp.semantics.host import evaluate, trace
from dsh_lsp.syntax.expression import parse_expression
from tests.cards import BOX, NAME, SLIDER, SWITCH, YEARS, card, text
from tests.strategies import SCOPES, expressions, seeded

CAUSES_OF_BLANKS = {"type-mismatch", "string-addition", "division-by-zero"}


def values_of(source):
    expression = parse_expression(source)
    return [evaluate(expression, scope) for scope in SCOPES]


def test_a_finding_is_true_and_a_blank_has_a_finding():
    seen = Counter()

    @settings(seeded, max_examples=200)
    @given(expressions)
    def holds(expression):
        shown, hiding = (
            card(SLIDER, SWITCH, NAME, YEARS, n) for n in (text(f"{{= {expression} }}"), text("x", expression))
        )
        for source in (shown, hiding):
            findings = dsh_lsp.check(source)
            seen.update(found.code for found in findings)
            for found in findings:
                marked = source[found.column - 1 : found.end_column - 1]
                if found.code == "type-mismatch" and " can be " not in found.message:
                    assert set(values_of(marked)) == {None}
                elif found.code in ("type-mismatch", "division-by-zero"):
                    assert None in values_of(marked)
                elif found.code == "never-visible":
                    assert not any(values_of(marked))
            if source is shown and None in values_of(expression):
                assert CAUSES_OF_BLANKS & {found.code for found in findings}

    holds()
    assert min(seen[code] for code in ("type-mismatch", "division-by-zero", "never-visible")) > 0


@pytest.mark.parametrize(
    "holder",
    [text("共 {= HOLE }"), '{"kind": "sparkline", "values": [1, "{= HOLE }"]}'],
    ids=["shown", "plotted"],
)
def test_an_expression_that_passes_the_screen_has_no_finding(monkeypatch, holder):
    random, passes, screened = Random(0), Screen.passes, []

    texts = ["'n'", "(years == '30')", "(years != '30')", "(years == 'Long')", "(years == 30)", "(n == '30')"]

    def made(depth):
        if not depth:
            return random.choice(["n", "n", "box", "box", "on", "0", "3", "10", "2.5", "name", "years", *texts])
        form = random.choice(["{} + {}", "{} * {}", "{} % {}", "{} > {}", "{} <= {}", "-{}", "{} ? {} : {}", "{} / {}"])
        return "(" + form.format(*(made(random.randrange(depth)) for _ in range(3))) + ")"

    def note(screen, expression, **where):
        screened.append(passes(screen, expression, **where))
        return False

    monkeypatch.setattr(Screen, "passes", note)
    for _ in range(1500):
        found = dsh_lsp.check(card(SLIDER, SWITCH, NAME, BOX, YEARS, holder.replace("HOLE", made(3))))
        assert not screened[-1] or {each.code for each in found} <= {"unused-control"}
    assert sum(screened) > 40


@given(expressions)
@settings(seeded, max_examples=100)
def test_a_table_gives_what_single_trials_do(source):
    expression = parse_expression(source)
    scopes = [*SCOPES[::7], *({**SCOPES[0], "n": n} for n in (-7.5, 1e308, 1e-320))]
    context = StringContext(RichString(), NodeContext((), (), effort=0))
    table = TrialTable(expression, context, {name: [scope[name] for scope in scopes] for name in scopes[0]})
    lines = zip(*map(table.column, expression.terms), strict=True)
    assert [repr(list(line)) for line in lines] == [repr(trace(expression, scope)) for scope in scopes]
