"""The limits on formulas. They count work and do not time it, so both interpreters stop at the same point."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from dsh_lsp.semantics.values import Value, show
from dsh_lsp.syntax.javascript import length

MAX_FIGURE_STEPS = 2_000_000
MAX_STATE_STEPS = 4_000_000
MAX_DEPTH = 100_000  # In terms: 2,000 calls of a formula that is 30 terms deep, and about 4,000 of a usual one.
CALL_DEPTH = 20  # What a call of a card's own function adds, so that a recursion without end stops soon.
MAX_LIST = 100_000
MAX_TEXT = 20_000  # That a formula builds. What a reader types can be longer.
CHARACTERS_PER_STEP = 16

_FRAMES_PER_TERM = 4


class LimitPassed(Exception):
    """Ends the figure that is being worked out, which then has no value. The text follows "this formula"."""


class Meter:
    """Counts the steps of one state."""

    def __init__(self) -> None:
        self.steps = 0
        self.last_step = MAX_FIGURE_STEPS  # That the present figure may take.

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.last_step:
            raise self.out_of_steps()

    def out_of_steps(self) -> LimitPassed:
        if self.last_step == MAX_STATE_STEPS:
            return LimitPassed(f"takes the card past {MAX_STATE_STEPS:,} steps")
        return LimitPassed(f"takes over {MAX_FIGURE_STEPS:,} steps")

    def spend_on_text(self, text: str) -> None:
        self.spend(length(text) // CHARACTERS_PER_STEP)

    def built(self, text: str) -> str:
        """Checks and counts a text that a formula has made."""
        require_text_size(size := length(text))
        self.spend(size // CHARACTERS_PER_STEP)
        return text

    def joined(self, items: list[Value], separator: str) -> str:
        self.spend(len(items))
        texts, size, gap = [], 0, length(separator)
        for item in items:
            texts.append(text := show(item))
            require_text_size((size := size + length(text) + gap) - gap)
        return self.built(separator.join(texts))

    def text_of(self, value: Value) -> str:
        """As a reader sees it. A list shows its items with commas between them."""
        return self.joined(value, ", ") if type(value) is list else show(value)

    def shown(self, value: Value) -> str:
        """Counts a text that goes onto the card, where each character takes room."""
        self.spend(length(text := self.text_of(value)))
        return text


def require_text_size(size: int) -> None:
    if size > MAX_TEXT:
        raise LimitPassed(f"makes a text of over {MAX_TEXT:,} characters")


def require_list_size(size: float) -> None:
    if size > MAX_LIST:
        raise LimitPassed(f"makes a list of over {MAX_LIST:,} items")


_lock = threading.Lock()
_deep_users: list[int] = []  # The recursion limit to go back to, once for each thread that needs a higher one.


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Makes room for `MAX_DEPTH`. Calls between Python functions use no C stack, so only Python's own limit binds."""
    with _lock:
        _deep_users.append(_deep_users[0] if _deep_users else sys.getrecursionlimit())
        sys.setrecursionlimit(_deep_users[0] + _FRAMES_PER_TERM * MAX_DEPTH)
    try:
        yield
    finally:
        with _lock:
            usual = _deep_users.pop()
            if not _deep_users:
                sys.setrecursionlimit(usual)
