"""Work that can wait until the user pauses. It is done in small steps, so that no keystroke waits for all of it."""

import time
from collections.abc import Hashable, Iterator

_PAUSE_IN_TYPING = 0.15  # Seconds.
_DONE = object()


class Background:
    def __init__(self) -> None:
        self._tasks: dict[Hashable, Iterator[None]] = {}
        self._resumes_at = 0.0

    def hold_off(self) -> None:
        """Postpones the work. Call it at each edit, since another is likely to follow."""
        self._resumes_at = time.monotonic() + _PAUSE_IN_TYPING

    @property
    def seconds_to_wait(self) -> float:
        return max(self._resumes_at - time.monotonic(), 0.0)

    @property
    def has_work(self) -> bool:
        return bool(self._tasks)

    def start(self, name: Hashable, steps: Iterator[None]) -> None:
        """A task is a generator that yields between its steps. It replaces an unfinished one of the same name."""
        self._tasks[name] = steps

    def step(self) -> None:
        """Runs one step of the next task in turn. A task that raises is dropped."""
        name = next(iter(self._tasks))
        steps = self._tasks.pop(name)
        if next(steps, _DONE) is not _DONE:
            self._tasks.setdefault(name, steps)
