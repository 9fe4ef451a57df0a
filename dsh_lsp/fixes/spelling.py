"""Which near misses are plain typos. Only those get a safe fix."""

import re
from collections.abc import Collection, Iterable

from dsh_lsp.model.wording import folded

_SHORTEST = 4  # Among shorter words, one other letter makes another word.
_NUMBER = re.compile(r"(?:^-)?\d+|-$")  # With a sign in front, or behind as in the grade `A-`.
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_RANK = re.compile(r"[a-z]|[ivx]+|x+[sl]")  # The words that number things, as in `planA`, `typeII` and `XXL`.


def typo_of(word: str, candidates: Iterable[str], *, used: Collection[str] = ()) -> str | None:
    """The one candidate that differs only in case and separators, or by one letter wrong, missing, extra or swapped.

    There is none if the candidate is among `used`: someone who spelt it right nearby meant something else here.
    """
    alike = [each for each in dict.fromkeys(candidates) if _NUMBER.findall(each) == _NUMBER.findall(word)]
    respelt = [each for each in alike if folded(each) == folded(word)]
    close = respelt or [each for each in alike if _is_one_letter_off(word, each)]
    if len(close) != 1 or close[0] in used:
        return None
    meant = close[0]
    if respelt:
        return meant
    return meant if _has_same_initials(word, meant) and not _differs_in_a_short_word(word, meant) else None


def option_typo_of(text: str, options: Iterable[str], *, used: Collection[str] = ()) -> str | None:
    """An option may be any word, and one other letter often makes another: `Iraq` and `Iran`."""
    meant = typo_of(text, options, used=used)
    written, right = folded(text), folded(meant or "")
    return meant if len(written) != len(right) or sorted(written) == sorted(right) else None


def _differs_in_a_short_word(word: str, candidate: str) -> bool:
    """As in `costJan` and `costJun`, or `doseMg` and `doseMcg`."""
    different = set(_words(word)) ^ set(_words(candidate))
    return len(different) == 2 and max(map(len, different)) < _SHORTEST


def _is_one_letter_off(word: str, candidate: str) -> bool:
    shorter, longer = sorted((folded(word), folded(candidate)), key=len)
    if len(longer) < _SHORTEST or len(longer) - len(shorter) > 1 or _ranks(word) != _ranks(candidate):
        return False
    at = _first_difference(shorter, longer)
    if not _is_letter(longer[at]):
        return False
    if len(shorter) < len(longer):
        return shorter[at:] == longer[at + 1 :]
    is_swapped = shorter[at : at + 2] == longer[at : at + 2][::-1] and shorter[at + 2 :] == longer[at + 2 :]
    return _is_letter(shorter[at]) and (is_swapped or shorter[at + 1 :] == longer[at + 1 :])


def _has_same_initials(word: str, candidate: str) -> bool:
    """Another first letter makes another word: `height` and `weight`, `age` and `wage`, `sync` and `async`."""
    shorter, longer = sorted((word, candidate), key=lambda name: len(folded(name)))
    word_starts = {len(folded(longer[: part.start()])) for part in _WORD.finditer(longer)}
    is_swapped = sorted(folded(word)) == sorted(folded(candidate))
    return is_swapped or _first_difference(folded(shorter), folded(longer)) not in word_starts


def _first_difference(shorter: str, longer: str) -> int:
    return next((index for index, letter in enumerate(shorter) if letter != longer[index]), len(shorter))


def _is_letter(character: str) -> bool:
    """Of the Latin alphabet: a Chinese character is a word in itself."""
    return character.isascii() and character.isalpha()


def _ranks(name: str) -> list[str]:
    return [word for word in _words(name) if _RANK.fullmatch(word)]


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
