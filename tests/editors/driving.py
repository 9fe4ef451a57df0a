"""What driving any editor takes: the files that we ship, and patience."""

import time
from pathlib import Path

EDITORS = Path(__file__).parents[2] / "editors"
PATIENCE = 90  # Seconds. Only a failing test waits this long.


def wait_until(condition, describe=lambda: "", pause=time.sleep):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting\n{describe()}"
        pause(0.1)  # Asking more often takes a core from the tests that run beside this one.
    return value


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def read(path):
    return path.read_text(encoding="utf-8")
