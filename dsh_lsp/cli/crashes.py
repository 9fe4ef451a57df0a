"""A fault of ours is reported in one line, and one on a file must not hide the results of the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import shorten


@contextmanager
def crash_as_failure(name: str) -> Iterator[None]:
    """Turns an unexpected exception into a failure of the named file, with enough detail for a bug report."""
    try:
        yield
    except (DshError, OSError):  # An OSError here comes from the output stream, and ends the whole run.
        raise
    except Exception as error:
        from traceback import extract_tb

        frame = extract_tb(error.__traceback__, limit=-1)[0]
        cause = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}: {shorten(str(error))}"
        raise DshError(f"dsh-lsp failed on {name} through a bug of its own; please report it ({cause})") from error
