"""Results of work on a card's strings, kept so that the next version of a text reuses what an edit did not touch.

A `Cache` belongs to whoever checks one text again and again, such as an open document, and is freed with its owner.
While no cache is in use, a `cached` function just runs.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# A generation's size counts the characters and items of arguments and results. Each takes up to 300 bytes.
_GENERATION_SIZE = 16_000
_ENTRY_SIZE = 8
_MISSING: Any = object()


class Cache:
    """Holds two generations of results. Each time enough new text has been worked on, the older one is dropped,
    but for what has been asked for since. So it outgrows the text in use by a fixed size, however long it lives."""

    def __init__(self) -> None:
        self.recent: dict[object, Any] = {}
        self._older: dict[object, Any] = {}
        self._added_size = 0

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Serves the `cached` functions that this thread calls. Nothing is dropped meanwhile."""
        if self._added_size > _GENERATION_SIZE:
            self.recent, self._older, self._added_size = {}, self.recent, 0
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)

    def fill(self, key: object, work: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        result = self._older.get(key, _MISSING)
        if result is _MISSING:
            result = work(*arguments, **keywords)
            self._added_size += _ENTRY_SIZE + _size(key) + _size(result)
        self.recent[key] = result
        return result


_in_use: ContextVar[Cache | None] = ContextVar("cache", default=None)


def _size(value: object) -> int:
    """Estimates the size of a value, unless the value states its own in `cache_size`."""
    if isinstance(value, str):
        return len(value)
    size: int | None = None if type(value) is tuple else getattr(value, "cache_size", None)
    return size or (sum(map(_size, value)) if isinstance(value, tuple) else 1)


def cached(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Caches a pure function of hashable arguments. Its results are shared, so never change one."""

    @wraps(work)
    def look_up(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        cache = _in_use.get()
        if cache is None:
            return work(*arguments, **keywords)
        key = (work, arguments, *keywords.items()) if keywords else (work, arguments)
        result: Result = cache.recent.get(key, _MISSING)
        if result is _MISSING:
            result = cache.fill(key, work, arguments, keywords)
        return result

    return look_up
