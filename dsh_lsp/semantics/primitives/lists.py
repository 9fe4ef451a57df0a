"""Primitives on lists. `count` and `indexOf` also take a checklist's value, which is text joined by commas."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

from dsh_lsp.catalog.values import Subset
from dsh_lsp.semantics import numbers
from dsh_lsp.semantics.operators import equals
from dsh_lsp.semantics.steps import Meter, require_list_size
from dsh_lsp.semantics.values import Value, item_of, show
from dsh_lsp.syntax.dates import parse_date
from dsh_lsp.syntax.javascript import length, utf16


def seq(meter: Meter, first: float, last: float, step: float) -> list[float]:
    size = max(numbers.floor((last - first) / step) + 1, 0)
    require_list_size(size)
    meter.spend(int(size))
    if first.is_integer() and step.is_integer():
        return [first + index * step for index in range(int(size))]
    return [numbers.cleaned(numbers.add(first, index * step)) for index in range(int(size))]


def _ticked(meter: Meter, checklist: str) -> list[str]:
    meter.spend(length(checklist))
    return list(dict.fromkeys(Subset.parts(checklist)))


def count(meter: Meter, items: list[Value] | str) -> float:
    return float(len(_ticked(meter, items) if isinstance(items, str) else items))


def require_numbers(meter: Meter, items: list[Any]) -> list[float]:
    meter.spend(len(items))
    if not set(map(type, items)) <= {float}:
        raise ValueError("an item is not a number")
    return items


def total(meter: Meter, items: list[Value]) -> float:
    return reduce(numbers.add, require_numbers(meter, items), 0.0)


def product(meter: Meter, items: list[Value]) -> float:
    return math.prod(require_numbers(meter, items), start=1.0)


def extreme(pick: Callable[[list[Any]], Value]) -> Callable[..., Value]:
    """`min` or `max`: of numbers or of dates, given one by one or in lists."""

    def work(meter: Meter, *arguments: Value) -> Value:
        items = [item for each in arguments for item in (each if type(each) is list else (each,))]
        meter.spend(len(items))
        if set(map(type, items)) == {float} or all(type(item) is str and parse_date(item) for item in items):
            return pick(items)
        return None

    return work


def sort(meter: Meter, items: list[Value], *field: str | float) -> list[Value] | None:
    meter.spend(len(items))
    keys: list[Any] = [item_of(item, field[0]) for item in items] if field else items
    types = set(map(type, keys))
    if len(types) > 1 or not types <= {float, str, bool}:
        return None
    if types == {str}:
        for key in keys:
            meter.spend_on_text(key)
        keys = list(map(utf16, keys))
    elif types == {float}:
        keys = list(map(numbers.cleaned, keys))  # Numbers that differ only by noise keep their order.
    return [items[index] for index in sorted(range(len(items)), key=keys.__getitem__)]


def index_of(meter: Meter, items: list[Any] | str, wanted: Value) -> float | None:
    """No value if it is not found and an item has none, since that item might have been it."""
    if isinstance(items, str):
        items, wanted = _ticked(meter, items), show(wanted)
    meter.spend(len(items))
    for index, item in enumerate(items):
        if equals(meter, item, wanted):
            return float(index)
    return None if None in items else -1.0


def join(meter: Meter, items: list[Value], separator: str) -> str | None:
    if set(map(type, items)) <= {float, str, bool}:
        return meter.joined(items, separator)
    meter.spend(len(items))
    return None
