"""Random formulas of every shape, and what they show in exact arithmetic. It shares no code with the product."""

import math
import operator
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import NamedTuple

_FINE = Context(prec=60)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_CONSTANTS = ["0", "1", "2", "3", "7", "10", "12", "100", "0.1", "0.3", "0.5", "0.05", "1.1", "1.44", "2.5", "1000"]


class Term(NamedTuple):
    text: str
    value: Callable  # From a dict of fractions to a fraction, a boolean, text, or None for no value.


def rounded(x, digits):
    size = Fraction(math.floor(abs(x) * Fraction(10) ** digits + Fraction(1, 2))) / Fraction(10) ** digits
    return -size if x < 0 else size


def _decimal(x):
    return _FINE.divide(Decimal(x.numerator), Decimal(x.denominator))


def figure(x, digits, separator="", symbol=""):
    x = rounded(x, digits)
    return f"{'-' if x < 0 else ''}{symbol}{abs(_decimal(x)):{separator}.{max(digits, 0)}f}"


def shown(value):
    if not isinstance(value, Fraction):
        return "–" if value is None else str(value).lower() if isinstance(value, bool) else value
    if abs(value) >= 10**11:
        return figure(value, 0)
    return f"{Context(prec=12, rounding=ROUND_HALF_UP).create_decimal(_decimal(value)).normalize():f}"


def _near_fraction(number):
    """The root of a square is exact, and so is the logarithm of a power, once its last digits are dropped."""
    return Fraction(Context(prec=45).create_decimal(number))


def apply(form, work, *terms):
    def value(state):
        operands = [term.value(state) for term in terms]
        return None if any(operand is None for operand in operands) else work(*operands)

    return Term(form.format(*(term.text for term in terms)), value)


def constant(text):
    return Term(text, lambda state: Fraction(text))


def name(text):
    return Term(text, lambda state: state[text])


ARITHMETIC = [
    ("({} + {})", operator.add),
    ("({} - {})", operator.sub),
    ("({} - {})", operator.sub),
    ("({} * {})", operator.mul),
    ("({} * {})", operator.mul),
    ("({} / {})", lambda a, b: a / b if b else None),
    ("({} % {})", lambda a, b: a - b * math.trunc(a / b) if b else None),
    ("mod({}, {})", lambda a, b: a % b if b else None),
    ("min({}, {})", min),
    ("max({}, {})", max),
]
EXACT_FUNCTIONS = [
    ("(-{})", operator.neg),
    ("abs({})", abs),
    ("floor({})", lambda x: Fraction(math.floor(x))),
    ("ceil({})", lambda x: Fraction(math.ceil(x))),
    ("trunc({})", lambda x: Fraction(math.trunc(x))),
    ("round({})", lambda x: rounded(x, 0)),
    ("round({}, 1)", lambda x: rounded(x, 1)),
    ("round({}, -1)", lambda x: rounded(x, -1)),
    ("({} ** 2)", lambda x: x * x),
    ("clamp({}, 2, 7.5)", lambda x: min(max(x, Fraction(2)), Fraction(15, 2))),
]
SMOOTH_FUNCTIONS = [
    ("sqrt({})", lambda x: _near_fraction(_FINE.sqrt(_decimal(x))) if x >= 0 else None),
    ("log({}, 10)", lambda x: _near_fraction(_FINE.log10(_decimal(x))) if x > 0 else None),
    ("(1.05 ** min({}, 50))", lambda x: _near_fraction(_FINE.power(Decimal("1.05"), _decimal(min(x, Fraction(50)))))),
]
FIGURES = [
    ("fixed({}, 2)", lambda x: figure(x, 2)),
    ("fixed({}, 1)", lambda x: figure(x, 1)),
    ("grouped({})", lambda x: figure(x, 0, ",")),
    ("grouped({}, -2)", lambda x: figure(x, -2, ",")),
    ("money({}, '¥')", lambda x: figure(x, 2, ",", "¥")),
    ("percent({}, 1)", lambda x: figure(x * 100, 1) + "%"),
    ("pad({}, 3)", lambda x: figure(x, 0).zfill(3)),
    ("round({}, 2)", lambda x: rounded(x, 2)),
    ("floor({})", lambda x: Fraction(math.floor(x))),
    ("{}", lambda x: x),
]


class Generator:
    def __init__(self, random, names, functions):
        self._random, self._names, self._functions = random, names, functions

    def number(self, depth):
        random, roll = self._random, self._random.random()
        if depth == 0:
            return name(random.choice(self._names)) if roll < 0.65 else constant(random.choice(_CONSTANTS))
        if roll < 0.55:
            return apply(*random.choice(ARITHMETIC), self.number(depth - 1), self.number(random.randrange(depth)))
        if roll < 0.85:
            return apply(*random.choice(self._functions), self.number(depth - 1))
        a, b = self.number(depth - 1), self.number(0)
        if roll < 0.95:
            return _choice(self.test(depth - 1), a, b)
        return Term(
            f"({a.text} ?? {b.text})", lambda state: b.value(state) if a.value(state) is None else a.value(state)
        )

    def test(self, depth):
        random, roll = self._random, self._random.random()
        if roll < 0.7:
            symbol = random.choice(list(_COMPARISONS))
            return apply(
                f"({{}} {symbol} {{}})", _COMPARISONS[symbol], self.number(depth), self.number(random.randint(0, depth))
            )
        if roll < 0.8:
            return apply("(!{})", operator.not_, random.choice([self.test, self.number])(depth))
        a, b, settles = self.test(depth), self.test(0), roll < 0.9

        def value(state):
            truths = [a.value(state), b.value(state)]
            return settles if settles in truths else None if None in truths else not settles

        return Term(f"({a.text} {'||' if settles else '&&'} {b.text})", value)

    def text(self, depth):
        roll = self._random.random()
        if roll < 0.15:
            return self.test(depth)
        a = apply(*self._random.choice(FIGURES), self.number(depth))
        if roll < 0.3:
            return _choice(self.test(1), a, Term("'no'", lambda state: "no"))
        return Term(f"'<' + {a.text}", lambda state: "<" + shown(a.value(state))) if roll < 0.4 else a


def _choice(test, a, b):
    def value(state):
        truth = test.value(state)
        return None if truth is None else (a if truth else b).value(state)

    return Term(f"({test.text} ? {a.text} : {b.text})", value)
