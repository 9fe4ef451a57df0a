"""Primitives that search for a rate of interest. Of several, they give the lowest from 0 up, else the highest below."""

import math
from collections.abc import Callable
from itertools import accumulate, repeat
from operator import mul

from dsh_lsp.semantics.numbers import add
from dsh_lsp.semantics.primitives.lists import require_numbers, total
from dsh_lsp.semantics.steps import Meter
from dsh_lsp.semantics.values import Value

_STEPS_PER_PAYMENT = 40
_HALVINGS = 100
# From 0.5% to about a million percent, and then the rates that undo each of those.
_GAINS = list(accumulate(repeat(1.25, 65), mul, initial=0.005))
_LOSSES = [1 / (1 + gain) - 1 for gain in _GAINS]


def irr(meter: Meter, items: list[Value]) -> float | None:
    flows = require_numbers(meter, items)
    meter.spend(_STEPS_PER_PAYMENT * len(flows))
    if not min(flows) < 0 < max(flows):
        return None

    def present_value(rate: float) -> float:
        value = 0.0
        for flow in reversed(flows):
            value = value / (1 + rate) + flow
        return value

    return _root(present_value, total(meter, items))


def rate(meter: Meter, periods: float, payment: float, present: float, future: float) -> float | None:
    meter.spend(_STEPS_PER_PAYMENT * 5)
    if periods <= 0 or not min(payment, present, future) < 0 < max(payment, present, future):
        return None

    def present_value(rate: float) -> float:
        exponent = min(-periods * math.log1p(rate), 600)  # Beyond that only its sign matters.
        return present - payment * math.expm1(exponent) / rate + future * math.exp(exponent)

    return _root(present_value, add(add(present, payment * periods), future))


def _root(value_at: Callable[[float], float], at_zero: float) -> float | None:
    """Walks away from 0 until the value changes its sign, and then halves the last stride."""
    if at_zero == 0:
        return 0.0
    is_positive = at_zero > 0
    for rates in (_GAINS, _LOSSES):
        near = 0.0
        for far in rates:
            if (value_at(far) > 0) != is_positive:
                for _ in range(_HALVINGS):
                    if (middle := (near + far) / 2) in (near, far):
                        break
                    near, far = (middle, far) if (value_at(middle) > 0) == is_positive else (near, middle)
                return far
            near = far
    return None
