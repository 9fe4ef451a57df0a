"""Primitives on dates. A date has no time, so no time zone can move it."""

import re
from datetime import date, timedelta

from dsh_lsp.semantics.steps import Meter
from dsh_lsp.syntax.dates import parse_date
from dsh_lsp.syntax.javascript import length

_WORD = re.compile("[A-Za-z]+")
_RUN = re.compile(r"(.)\1*")  # Of one letter.
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


def parts(text: str) -> dict[str, float] | None:
    if (day := parse_date(text)) is None:
        return None
    whole = {"year": day.year, "month": day.month, "day": day.day, "weekday": day.isoweekday()}
    return {name: float(number) for name, number in whole.items()} | {"ordinal": float(day.toordinal())}


def make(year: float, month: float, day: float) -> str:
    """Of whole numbers. A month or a day that is out of its range runs over into the years or months around it."""
    years, month_index = divmod(int(month) - 1, 12)
    return (date(int(year) + years, month_index + 1, 1) + timedelta(int(day) - 1)).isoformat()


def formatted(meter: Meter, text: str, pattern: str) -> str | None:
    if (day := parse_date(text)) is None:
        return None
    texts = {"YYYY": text[:4], "MM": text[5:7], "M": str(day.month), "DD": text[8:], "D": str(day.day)}
    texts |= {"MMMM": _MONTHS[day.month - 1], "MMM": _MONTHS[day.month - 1][:3]}

    def filled(word: re.Match[str]) -> str:
        """A word such as `Due` stays as it is."""
        runs = [run[0] for run in _RUN.finditer(word[0])]
        return "".join(map(texts.__getitem__, runs)) if texts.keys() >= set(runs) else word[0]

    meter.spend(length(pattern))
    return meter.built(_WORD.sub(filled, pattern))
