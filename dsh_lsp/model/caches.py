"""Caches of work on one card's text. They let an edit pay only for what it touched."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

MOST_STRINGS = 4096  # Enough for the largest card, and few enough to keep a long-lived server's memory flat.
_clearers: list[Callable[[], None]] = []


def card_cache(size: int = MOST_STRINGS, *, typed: bool = False) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        cached = lru_cache(size, typed)(function)
        _clearers.append(cached.cache_clear)
        return cast(Function, cached)

    return decorate


def forget_cards() -> None:
    """A run over many files never comes back to one, and is faster if each reuses the memory of the last."""
    for clear in _clearers:
        clear()
