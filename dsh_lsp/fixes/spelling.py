"""Which near misses are plain typos. Only those get a safe fix."""

import re
from collections.abc import Collection, Iterable

from dsh_lsp.model.wording import folded

_SHORTEST = 4  # Among shorter words, one other letter makes another word.
_NEGATING_LETTERS = ("a", "n")  # `async` and `sync`, `never` and `ever`.
_NUMBER = re.compile(r"(?:^-)?\d+")
_LONE_LETTER = re.compile(r"(?<![A-Za-z])[A-Za-z](?![a-z])|(?<=[a-z])[A-Z](?![a-z])")  # `plan_a`, `planA`, `xMax`.


def typo_of(word: str, candidates: Iterable[str], *, used: Collection[str] = ()) -> str | None:
    """The one candidate that differs only in case and separators, or by one letter wrong, missing, extra or swapped.

    There is none if the candidate is among `used`: someone who spelt it right nearby meant something else here.
    """
    alike = [each for each in dict.fromkeys(candidates) if _NUMBER.findall(each) == _NUMBER.findall(word)]
    close = [each for each in alike if folded(each) == folded(word)]
    close = close or [each for each in alike if _is_one_letter_off(word, each)]
    return close[0] if len(close) == 1 and close[0] not in used else None


def _is_one_letter_off(word: str, candidate: str) -> bool:
    shorter, longer = sorted((folded(word), folded(candidate)), key=len)
    if len(longer) < _SHORTEST or len(longer) - len(shorter) > 1 or _lone_letters(word) != _lone_letters(candidate):
        return False
    at = next((index for index, letter in enumerate(shorter) if letter != longer[index]), len(shorter))
    if not _is_letter(longer[at]):
        return False
    if len(shorter) < len(longer):
        return shorter[at:] == longer[at + 1 :] and not (at == 0 and longer[0] in _NEGATING_LETTERS)
    is_swapped = shorter[at : at + 2] == longer[at : at + 2][::-1] and shorter[at + 2 :] == longer[at + 2 :]
    return _is_letter(shorter[at]) and (is_swapped or shorter[at + 1 :] == longer[at + 1 :])


def _is_letter(character: str) -> bool:
    """Of the Latin alphabet: a Chinese character is a word in itself."""
    return character.isascii() and character.isalpha()


def _lone_letters(word: str) -> str:
    """They number things, as digits do."""
    return "".join(_LONE_LETTER.findall(word)).lower()
