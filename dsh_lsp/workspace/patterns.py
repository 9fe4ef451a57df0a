"""File patterns, written as in `.gitignore`."""

import re
import warnings
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@lru_cache(maxsize=256)
def pattern_set(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Slow to import, and one named file seldom needs it.

    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # `re` frowns on `[[:alpha:]]`.
        return GitIgnoreSpec.from_lines(patterns)


def is_pattern(text: str) -> bool:
    try:
        pattern_set((text,))
    except (ValueError, re.error):
        return False
    return True
