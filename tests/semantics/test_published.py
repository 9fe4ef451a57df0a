"""The money and statistics functions, against figures from the tests of numpy-financial and of Formula.js."""

import pytest

import dsh_lsp
from tests.semantics.cases import card_for

# Each figure is right to all the digits that it is given with, or to twelve. Where its source stops searching
# early, it is cut short.
PUBLISHED = """
pmt(0.08 / 12, 60, 15000) = -304.1459143262052
pmt(0.3, 12, 2000) = -626.9081401700758
pmt(0.06 / 12, 18 * 12, 0, 50000) = -129.0811608679973
pmt(0.1 / 12, 24, 100000, 1000000) = -42426.08563793503
pmt(0, 24, 100000) = -4166.666666666667
fv(0.075, 20, -2000) = 86609.362673043
fv(0.01, 12, -1000) = 12682.503013196976
fv(0, 12, -100, -1000) = 2200
pv(0.07, 20, 12000) = -127128.1709461939
pv(0.1 / 12, 24, 1000, 10000) = -29864.950264779152
pv(0, 24, 1000, 10000) = -34000
nper(0.075, -2000, 0, 100000) = 21.544944
nper(0.1, 0, -500, 1500) = 11.52670461
nper(0.1 / 12, -100, -1000, 10000) = 63.39385422740764
nper(0.1 / 12, -100, -1000) = -9.645090919837394
nper(0, -100, -1000, 10000) = 90
rate(10, 0, -3500, 10000) = 0.1106908537
rate(24, -1000, -10000, 100000) = 0.06517891177181546
rate(48, -200, 8000) = 0.007701472
rate(37, -7200, -40000, 4477839) = 0.10646164
rate(348, -157119 / 12, 790000) = 0.016518358
npv(0.1, [-10000, 2000, 4000, 8000]) = 1031.3503176012546
npv(0.05, [1500, 2500, 3500, 4500, 6000]) - 15000 = 122.8948549509
irr([-75000, 12000, 15000, 18000, 21000, 24000]) = 0.05715142887178467
irr([-9765000, -24338874, -3354506, 814300, 1595562, 1975118, 1688159, 391944]) = -0.339234191
irr([-100, 0, 0, 74]) = -0.0955
irr([-100, 39, 59, 55, 20]) = 0.28095
irr([-100, 100, 0, -7]) = -0.0833
irr([-100, 100, 0, 7]) = 0.06206
irr([-5, 10.5, 1, -8, 1, 0, 0, 0]) = 0.0886
normcdf(1) = 0.8413447460685429
norminv(0.908789) = 1.3333346730441074
stdev([1345, 1301, 1368, 1322, 1310, 1370, 1318, 1350, 1303, 1299]) = 27.46391571984349
median([1, 2, 3, 4, 5, 6]) = 3.5
comb(10, 3) = 120
"""
FIGURES = [line.split(" = ") for line in PUBLISHED.strip().splitlines()]


def value_of(formula):
    return dsh_lsp.run(card_for("x", {"x": formula}), formulas=True).named["x"]


@pytest.mark.parametrize(("formula", "figure"), FIGURES)
def test_a_published_figure(formula, figure):
    last_digit = 10 ** -len(figure.partition(".")[2]) if "." in figure else 0
    assert value_of(formula) == pytest.approx(float(figure), rel=1e-12, abs=last_digit / 2)


@pytest.mark.parametrize("formula", ["rate(12, 400, 10000, 5000)", "irr([-1, -2, -3])", "nper(0, 0, 1000)"])
def test_a_figure_that_does_not_exist(formula):
    assert value_of(formula) is None
