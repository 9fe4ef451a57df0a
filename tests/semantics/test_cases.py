import pytest

from tests.semantics.cases import CASES, shown


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["formula"])
def test_a_formula_shows(case):
    assert shown(case["formula"], case.get("let")) == case["shows"]
