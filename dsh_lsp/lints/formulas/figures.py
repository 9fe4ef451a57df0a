"""Numbers that a card with formulas shows badly: unrounded, or as a remainder below 0."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from dsh_lsp.catalog.additions import BareFormula
from dsh_lsp.catalog.fields import ListOf
from dsh_lsp.catalog.shapes import Condition, Shape, Text
from dsh_lsp.compiler.checked import Site
from dsh_lsp.lints import figures
from dsh_lsp.lints.figures import CENTS, MOST_DECIMALS
from dsh_lsp.lints.formulas.search import Search, Searches, Trial
from dsh_lsp.lints.formulas.tracing import Spot, Traced
from dsh_lsp.lints.probe import constant
from dsh_lsp.model.caches import cached
from dsh_lsp.model.wording import code, quoted
from dsh_lsp.semantics.checker import Typing
from dsh_lsp.semantics.function import Function
from dsh_lsp.semantics.numbers import SHOWN_DIGITS
from dsh_lsp.semantics.types import shown_decimals
from dsh_lsp.semantics.values import Value, show
from dsh_lsp.syntax.expression_tree import Term

_LONG = re.compile(r"-?\d+\.\d{3,}")
_CYCLES = (7, 12, 24, 60, 360, 1440, 3600, 86400)
_MOST_STATES = 40  # Long decimals show at nearly every value, if at any.
_MOST_ITEMS = 50
_MOST_LOOKED_AT = 5_000  # Items of one value.
_PASSING_ON = ("ref", "?:", "??", "field", "index", "list", "each", "record")


def is_shown_as_text(shape: Shape) -> bool:
    if isinstance(shape, ListOf):
        return is_shown_as_text(shape.item)
    return isinstance(shape, Text) and not isinstance(shape, Condition | BareFormula)


def unrounded(searches: Searches, site: Site) -> Iterator[Traced]:
    card = searches.card
    for index, typing in enumerate(card.types.typings[site]):
        decimals = shown_decimals(typing.result)
        if decimals > CENTS and not (typing.result.domain or _is_rounded_last(typing)):
            codes = [card.bound(site)[at].code for at in (index, *_neighbours(site, index))]
            yield from searches.run(site, codes, _unrounded, index)


def _is_rounded_last(typing: Typing) -> bool:
    return not typing.types or _chooses_digits(typing.function_of(typing.expression.root))


def _text(value: Value) -> str:
    return ", ".join(map(show, value[:_MOST_ITEMS])) if isinstance(value, list) else show(value)


def _neighbours(site: Site, index: int) -> range:
    """The indexes of an expression and of those beside it in its string."""
    return range(max(index - 1, 0), min(index + 2, len(site.rich.embeds)))


def _around(trial: Trial, index: int) -> tuple[str, str]:
    """What the reader sees just before one of a string's expressions, and just after it."""
    site, bound = trial.search.site, trial.search.card.bound(trial.search.site)
    embeds, text, near = site.rich.embeds, site.rich.text, _neighbours(site, index)
    before = text[embeds[index - 1].end if index else 0 : embeds[index].start]
    after = text[embeds[index].end : embeds[index + 1].start if index + 1 in near else None]
    earlier, later = (_text(trial.value(bound[at].code)) if at in near else "" for at in (index - 1, index + 1))
    return earlier + before, after + later


def _unrounded(search: Search, index: int) -> Iterator[Traced]:
    states = islice(chain(search.states.simple(), search.states.further()), _MOST_STATES)
    for trial in search.trials(states):
        text = _text(trial.value(search.codes[0]))
        for match in islice(_LONG.finditer(text), _MOST_ITEMS):
            before, after = _around(trial, index)
            before, after = before + text[: match.start()], text[match.end() :] + after
            least, number = figures.least_amount_between(before[-20:], after[:20]), float(match[0])
            digits = match[0].lstrip("-0.").replace(".", "")
            if len(match[0].partition(".")[2]) > MOST_DECIMALS or len(digits) >= SHOWN_DIGITS:
                rule, message = figures.UNROUNDED_NUMBER, f"this number is shown in full, as in {match[0]}"
            elif least and abs(number) >= least:
                rule, message = (
                    figures.UNROUNDED_MONEY,
                    f"this amount is shown with fractions of a cent, as in {match[0]}",
                )
            else:
                continue
            spot = _shown_number(Spot.of(trial, index), lambda value, wanted=match[0]: wanted in _text(value))
            if spot and _is_computed(spot):
                decimals = figures.deserved_decimals({number})
                source = f"{'fixed' if least else 'round'}({spot.source}, {decimals})"
                title = f"round to {decimals} decimals"
                if not round(number, decimals):
                    source, title = f"significant({spot.source}, 3)", "show three significant digits"
                shown = quoted(f"{before[-20:]}{match[0]}{after[:20]}")
                help = f"{trial.given()}the card shows {shown}; write {code(source)}"
                yield spot.finding(rule, message, help, (title, source))
                return


def _shown_number(spot: Spot | None, holds_it: Callable[..., bool]) -> Spot | None:
    """The term whose number is turned into text."""
    while spot and (type(spot.value) is not float or spot.term.op in ("?:", "??")):
        if _chooses_digits(spot.function):
            return None
        spot = next((part for part in spot.parts() if holds_it(part.value)), None)
    return spot


def _chooses_digits(function: Function | None) -> bool:
    return bool(function and any(each.type == "digits" for each in function.parameters))


def _holds(value: Value, number: Value) -> bool:
    found = [value]
    for part in islice(found, _MOST_LOOKED_AT):
        if part == number or part == show(number):
            return True
        if isinstance(part, list | dict) and len(found) < _MOST_LOOKED_AT:
            found += part.values() if isinstance(part, dict) else part
    return False


def _is_computed(start: Spot) -> bool:
    """False for a number that is shown as someone typed it, or with as many digits as the author asked for."""
    spot, number = start, start.value
    while not _chooses_digits(spot.function):
        same = next((part for part in spot.parts() if _holds(part.value, number)), None)
        if same is None or not (spot.term.op in _PASSING_ON or spot.term.op == "call"):
            return spot.term.op not in (*_PASSING_ON, "lit") and constant(spot.term) is None
        spot = same
    return False


@cached
def has_negative_remainder(typing: Typing) -> bool:
    terms = typing.expression.terms if "%" in typing.expression.text else ()
    return any(_goes_round(term) and typing.types[term.index].numbers.low < 0 for term in terms)


def _goes_round(term: Term) -> bool:
    return term.op == "%" and constant(term.operands[1]) in _CYCLES


def negative_remainders(searches: Searches, site: Site) -> Iterator[Traced]:
    for index, bound in enumerate(searches.card.bound(site)):
        yield from searches.run(site, [bound.code], _negative_remainders, index)


def _has_minus(value: Value) -> bool:
    return bool(re.search(r"(?<!\d)-\d", _text(value)))


def _negative_remainders(search: Search, index: int) -> Iterator[Traced]:
    for trial in search.trials(search.states.simple()):
        spot: Spot | None = Spot.of(trial, index) if _has_minus(shown := trial.value(search.codes[0])) else None
        while spot and not _goes_round(spot.term):
            is_sum = type(spot.value) is float and spot.term.op not in (*_PASSING_ON, "call", "/")
            spot = None if is_sum else next((part for part in spot.parts() if _has_minus(part.value)), None)
        if spot:
            source = "mod({}, {})".format(*(operand.source for operand in spot.operands))
            message = f"`%` keeps the sign of its left side, so this can be {show(spot.value)}"
            help = f"{trial.given()}the card shows {quoted(_text(shown))}; write {code(source)}"
            yield spot.finding(figures.NEGATIVE_REMAINDER, message, help, ("use `mod`", source))
            return
