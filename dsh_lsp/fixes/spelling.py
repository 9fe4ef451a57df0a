"""Which word a near miss stands for, and whether that is sure enough for a safe fix.

Our own words, such as fields and kinds, are few and known, so a plain typo of one has a single reading. A name that
the author chose may be any word of any language: `nianxian` (term) is one letter from `nianxin` (salary).
"""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

_SHORTEST_WITH_TYPO = 4
_SHORTEST_WITH_WRONG_LETTER = 5  # In a shorter word, another letter usually makes another word: `stop` and `step`.
# A separator stands between two words. The `-` of `A-`, `-5` or `1-2` is part of the name.
_SEPARATOR = re.compile(r"(?<=[^\W\d_])[-_ ]+(?=[^\W_])|(?<=\d)[-_ ]+(?=[^\W\d_])")


class Correction(NamedTuple):
    name: str
    is_safe: bool


def is_respelling(word: str, other: str) -> bool:
    """Whether they differ only in letter case and separators, as `unit_price` and `unitPrice` do."""
    return _folded(word) == _folded(other)


def typo_of(word: str, candidates: Iterable[str]) -> str | None:
    """The one candidate that differs only in case and separators, or else by one mistyped letter."""
    distinct = set(candidates)
    respellings = [each for each in distinct if is_respelling(word, each)]
    close = respellings or [each for each in distinct if _is_one_letter_off(word, each)]
    return close[0] if len(close) == 1 else None


def correct_name(name: str, known: Iterable[str], *, used: Collection[str] = ()) -> Correction | None:
    """For a name that the author chose. Only a change of case and separators is safe.

    There is no correction to a name among `used`: someone who spelt it right nearby meant something else here.
    """
    meant = typo_of(name, known)
    if meant is None or meant in used:
        return None
    return Correction(meant, is_respelling(name, meant))


def correct_reference(
    name: str, known: Iterable[str], *, has_locals: bool, used: Collection[str] = ()
) -> Correction | None:
    """For a name in an expression, where a plural `s` is safe too: `seat` for `seats`.

    `has_locals` says that a loop, a parameter or a list's item is in scope. Then `year` may well mean one of `years`.
    """
    correction = correct_name(name, known, used=used)
    if correction and not has_locals and (correction.name == name + "s" or name == correction.name + "s"):
        return correction._replace(is_safe=True)
    return correction


def _folded(word: str) -> str:
    return _SEPARATOR.sub("", word.strip()).lower()


def _is_one_letter_off(word: str, candidate: str) -> bool:
    """Whether one Latin letter is missing, extra, swapped or wrong.

    A different first letter is not taken for a typo.
    """
    shorter, longer = sorted((_folded(word), _folded(candidate)), key=len)
    if len(longer) < _SHORTEST_WITH_TYPO or len(longer) - len(shorter) > 1:
        return False
    at = next((index for index, letter in enumerate(shorter) if letter != longer[index]), len(shorter))
    if not _is_latin(longer[at]):
        return False
    if len(shorter) < len(longer):
        return at > 0 and shorter[at:] == longer[at + 1 :]
    if not _is_latin(shorter[at]):
        return False
    is_swapped = shorter[at : at + 2] == longer[at : at + 2][::-1] and shorter[at + 2 :] == longer[at + 2 :]
    is_wrong = at > 0 and len(longer) >= _SHORTEST_WITH_WRONG_LETTER and shorter[at + 1 :] == longer[at + 1 :]
    return is_swapped or is_wrong


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalpha()
