"""A formula with few states, worked out now and written as a chain of `? :`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from dsh_lsp.export.host_expression import Host, Operand, TooLong, any_of, build, choose, fitting, host, reference
from dsh_lsp.export.states import held_by_host, ordered
from dsh_lsp.export.variables import Variable
from dsh_lsp.syntax.expression import MAX_LENGTH
from dsh_lsp.syntax.javascript import utf16

_MOST_PIECES = 40


class Key(NamedTuple):
    """Something that a table looks at, with all its values in order."""

    expression: Host
    values: list[Any]


def keys_of(variables: frozenset[Variable]) -> list[Key]:
    return [Key(reference(each), [held_by_host(each, value) for value in each.values]) for each in ordered(variables)]


def table(keys: Sequence[Key], outcomes: list[Any]) -> Host:
    """Picks among the outcomes, which come in the order of the keys' combinations."""
    distinct = set(zip(map(type, outcomes), outcomes, strict=True))
    if len(distinct) == 1:
        return host(outcomes[0])
    if len(distinct) > MAX_LENGTH / 4:
        raise TooLong
    (name, values), width = keys[0], len(outcomes) // len(keys[0].values)
    rows = [tuple(outcomes[start : start + width]) for start in range(0, len(outcomes), width)]
    texts = list(map(repr, rows))  # To Python, `True` equals 1.
    cases: dict[str, Host] = {}
    for text, row in dict(zip(texts, rows, strict=True)).items():
        cases[text] = table(keys[1:], list(row))
        if sum(len(case.text) for case in cases.values()) > MAX_LENGTH:
            raise TooLong
    if values == [False, True] and type(values[0]) is bool:
        return fitting(choose(name, cases[texts[1]], cases[texts[0]]))
    usual = texts[-1] if values[-1] is None else Counter(texts).most_common(1)[0][0]
    changes = [index for index in range(1, len(texts)) if texts[index] != texts[index - 1]]
    places: list[Any] = [utf16(value) if type(value) is str else value for value in values]
    has_order = set(map(type, values)) in ({float}, {str}) and places == sorted(places)
    # A fraction may reach the host a hair off, so it is not tested for equality.
    has_fractions = any(type(value) is float and not value.is_integer() for value in values)
    if has_order and (has_fractions or len(changes) + (type(values[0]) is str) < len(texts) - texts.count(usual)):
        chain = cases[texts[-1]]
        for index in reversed(changes):
            chain = choose(build("<", name, _between(values[index - 1], values[index])), cases[texts[index - 1]], chain)
        return fitting(chain)
    chain = cases[usual]
    for text in reversed([text for text in cases if text != usual]):
        tests = (build("==", name, value) for value, own in zip(values, texts, strict=True) if own == text)
        chain = choose(any_of(*tests), cases[text], chain)
    return fitting(chain)


def table_in_pieces(keys: Sequence[Key], texts: list[str]) -> list[Host]:
    """Tables that stand side by side, or none if they do not fit. Each has a stretch of the states."""
    pieces: list[Host] = []
    waiting = [(0, len(texts))]
    while waiting:
        start, end = waiting.pop()
        try:
            pieces.append(table(keys, [""] * start + texts[start:end] + [""] * (len(texts) - end)))
        except TooLong:
            if end - start == 1 or len(pieces) + len(waiting) >= _MOST_PIECES:
                return []
            waiting += [((start + end) // 2, end), (start, (start + end) // 2)]
    return pieces


def _between(below: Any, above: Any) -> Operand:
    """A short value that is more than `below`, and at most `above`."""
    if isinstance(above, str):
        return next(above[:end] for end in range(1, len(above) + 1) if utf16(above[:end]) > utf16(below))
    middles = (round((below + above) / 2, digits) for digits in range(17))
    between: float = next((middle for middle in middles if below < middle < above), above)
    return between
