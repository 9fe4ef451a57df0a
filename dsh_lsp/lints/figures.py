"""Numbers that print badly. The host prints each in full, with no rounding and no padding."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from dsh_lsp.lints.decimals import is_rounded, is_whole_throughout, most_decimals
from dsh_lsp.lints.probe import HOLE, Probe, constant
from dsh_lsp.lints.trials import Test, Trials
from dsh_lsp.model.findings import Rule, TextFinding, text_example
from dsh_lsp.semantics.host import show
from dsh_lsp.syntax.expression_tree import Term, Value
from dsh_lsp.syntax.javascript import number_text

_MINUTES = '{"kind": "slider", "id": "minutes", "label": "Minutes", "min": 0, "max": 55, "step": 5}'

UNROUNDED_NUMBER = Rule(
    "unrounded-number",
    "warning",
    """A number is shown with more than six decimals, such as `118.80000000000001`.

    The host prints numbers in full and has no rounding function, but a `*.dshx.json` card has `round(x, 2)`. The
    unsafe fix rounds in the host's own terms: to two decimals, or to more where the values are small. Scaling to whole
    numbers first is often shorter.""",
    wrong=text_example("{= seats * 9.9 } kg"),
    right=text_example("{= seats * 99 / 10 } kg"),
)
UNROUNDED_MONEY = Rule(
    "unrounded-money",
    "warning",
    """An amount of money is shown with fractions of a cent, such as `$33.552`.

    A computed number counts as money if it follows a currency sign or stands before `元`. Amounts below 1, and rates
    below 10 such as `$3.459 per gallon`, are left alone. A `*.dshx.json` card has `money(x, '$')`.""",
    wrong=text_example("${= seats * 1864 / 1000 }"),
    right=text_example("${= seats * 186 / 100 }"),
)
UNPADDED_TIME = Rule(
    "unpadded-time",
    "warning",
    """Minutes or seconds are shown without their leading zero, as in `5:5`.

    A number after a colon counts as such if its values fill the hour or it is a remainder by 60, so ratios and scores
    are left alone. A `*.dshx.json` card has `pad(x, 2)`.""",
    wrong=text_example("Starts at 9:{= minutes }", _MINUTES),
    right=text_example("Starts at 9:{= minutes < 10 ? '0' : '' }{= minutes }", _MINUTES),
)
NEGATIVE_REMAINDER = Rule(
    "negative-remainder",
    "warning",
    """A remainder that goes round a clock, a week or a circle is shown below 0, as in `-3:00`.

    `%` keeps the sign of its left side, and `mod` takes that of its right side.""",
    wrong=text_example("{= (seats - 5) % 24 }:00"),
    right=text_example("{= mod(seats - 5, 24) }:00"),
    formulas=True,
)

MOST_DECIMALS = 6
CENTS = 2
_FINEST = 12
_NOISE = 1e-6  # A value below this fraction of a typical value is rounding error, as in `0.1 + 0.2 - 0.3`.
_CURRENCY_BEFORE = re.compile(r"(?:[$¥￥€£]|\b(?:USD|EUR|GBP|CNY|RMB)) ?$")
_CURRENCY_AFTER = re.compile(r" ?(?:[美欧港日]?元(?![素件组])|块钱|[€£]|(?:USD|EUR|GBP|CNY|RMB|dollars|euros|yuan)\b)")
_SCALE = re.compile(r" ?(?:[千万亿]|百万|(?:[kmbt]|bn|mn|thousand|[mb]illion|trillion)\b)", re.IGNORECASE)
_RATE = re.compile(r"[/每]|\b(?:per|an?|each|rate)\b|单价|汇率", re.IGNORECASE)
HOURS = re.compile(rf"[\d{HOLE}][:：]$")
_COLON_BEFORE_VALUE = re.compile(r"""[:：](?:\{[={]|['"])""")


class Unrounded(NamedTuple):
    probe: Probe
    term: Term
    decimals: int  # The number of decimals to round to.
    is_money: bool

    @property
    def function(self) -> str:
        """The function to round with: `fixed` for money, which keeps its trailing zeros, and otherwise `round`."""
        return "fixed" if self.is_money else "round"


class Unpadded(NamedTuple):
    probe: Probe
    term: Term


def unrounded(probe: Probe) -> Iterator[TextFinding]:
    if not probe.context.is_text or is_whole_throughout(probe):
        return
    trials = Trials(probe)
    for term in probe.shown:
        # A bare name or number is shown as someone typed it.
        if len(term.operands) < 2 or float not in probe.type(term):
            continue
        if (decimals := most_decimals(term, probe)) <= CENTS or is_rounded(term, probe):
            continue
        least_amount = least_amount_between(*probe.text_around(term))
        if decimals > MOST_DECIMALS and (trial := trials.find(term, _has_more_decimals(MOST_DECIMALS))):
            rule, message = UNROUNDED_NUMBER, f"this number is shown in full, as in {show(trial.value)}"
        elif least_amount and (trial := trials.find(term, _has_more_decimals(CENTS, least_amount))):
            rule, message = UNROUNDED_MONEY, f"this amount is shown with fractions of a cent, as in {show(trial.value)}"
        else:
            continue
        values = trials.numbers(term, trials.simple_tables()) or trials.numbers(term, trials.tables())
        fact = Unrounded(probe, term, deserved_decimals(values), least_amount is not None)
        help = f"{trial.evidence()}; {probe.advice(_formula(fact), 'round it')}"
        yield probe.finding(rule, term, message, help, fact=fact)


def deserved_decimals(values: set[float]) -> int:
    """Returns how many decimals to show.

    That is two, or where values are typically below 1, enough for two digits of the smallest.
    """
    sizes = sorted(abs(value) for value in values if abs(value) > 10.0**-_FINEST)
    if not sizes or (typical := sizes[len(sizes) // 2]) >= 1:
        return CENTS
    smallest = min(size for size in sizes if size > typical * _NOISE)
    return min(max(1 - math.floor(math.log10(smallest) + _NOISE), CENTS), _FINEST)


def _formula(fact: Unrounded) -> str:
    sign = fact.probe.text_around(fact.term)[0][-1:] if fact.is_money and fact.decimals == CENTS else ""
    return f"money(…, '{sign}')" if _CURRENCY_BEFORE.search(sign) else f"{fact.function}(…, {fact.decimals})"


def _has_more_decimals(most: int, least_size: float = 0) -> Test:
    scale = 10.0**most

    def test(value: Value) -> bool:
        # Printing is slow, so arithmetic first rules out the doubles that are nearest to a short decimal.
        if type(value) is not float or (value * scale + 0.5) // 1 / scale == value or abs(value) < least_size:
            return False
        text = number_text(value)
        return "e-" in text or ("e" not in text and len(text.partition(".")[2]) > most)

    return test


def least_amount_between(before: str, after: str) -> float | None:
    """Returns the amount from which fractions of a cent look wrong.

    It is None if the text around the number does not mark it as a plain amount of money.
    """
    if not (_CURRENCY_BEFORE.search(before) or _CURRENCY_AFTER.match(after)) or _SCALE.match(after):
        return None
    return 10.0 if _RATE.search(f"{before} {after}") else 1.0


def unpadded_time(probe: Probe) -> Iterator[TextFinding]:
    if not probe.context.is_text or not _has_colon_before_value(probe):
        return
    trials = Trials(probe)
    for term in probe.shown:
        if float not in probe.type(term) or not HOURS.search(probe.text_around(term)[0]):
            continue
        trial = trials.find(term, lambda value: isinstance(value, float) and value.is_integer() and 0 <= value < 10)
        is_remainder = term.op == "%" and constant(term.operands[1]) == 60
        if trial and (is_remainder or _fill_the_hour(sorted(trials.numbers(term, trials.tables())))):
            message = f"this is shown as {show(trial.value)} where a clock has 0{show(trial.value)}"
            help = f"{trial.evidence()}; {probe.advice('pad(…, 2)', 'add the zero')}"
            yield probe.finding(UNPADDED_TIME, term, message, help, fact=Unpadded(probe, term))


def _has_colon_before_value(probe: Probe) -> bool:
    start = probe.embed.start
    return bool(_COLON_BEFORE_VALUE.search(probe.rich.text, max(start - 1, 0), probe.embed.end))


def _fill_the_hour(values: list[float]) -> bool:
    """Whether the values look like the minutes of an hour, such as 0 to 59, or 0, 15, 30 and 45."""
    if len(values) < 2 or not all(value.is_integer() for value in values):
        return False
    gap = min(later - earlier for earlier, later in pairwise(values))
    return values[0] == 0 and values[-1] + gap == 60
