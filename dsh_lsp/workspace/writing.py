"""Writing files, so that nothing of the user's is lost: not to a failure, a link, or another writer."""

import os
import signal
import stat
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.files import explained, real_path

# Windows cannot replace a file that is open, and virus scanners and indexers open each new one for a moment.
_PAUSES_BETWEEN_TRIES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8)
_TERMINATING = (signal.SIGTERM,) if sys.platform == "win32" else (signal.SIGTERM, signal.SIGHUP)


def write_text(path: Path, text: str, *, within: Path, was: str | None = None) -> None:
    """Replaces the file in one step. A link is followed, but never out of the folder `within`.

    `was` is the text that the new one was made from. If the file no longer holds it, the file is left alone.
    """
    with explained("write", path):
        target = target_of(path, within)
        old = target.stat() if target.exists() else None
        if old and (obstacle := _obstacle(old)):
            raise DshError(f"cannot write {path}: {obstacle}")
        if was is None:
            target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".dsh-lsp-{os.urandom(6).hex()}.tmp")
        with _termination_postponed():
            try:
                _write_draft(draft, _encoded(text), old)
                if not _replace(target, draft, was):
                    raise DshError(f"cannot write {path}: it has changed since it was read; run the command again")
            finally:
                draft.unlink(missing_ok=True)


def target_of(path: Path, within: Path) -> Path:
    """The file that a write to `path` would reach. Raises if a link leads out of the folder `within`."""
    target, boundary = real_path(path), real_path(within)
    if not target.is_relative_to(boundary):
        raise DshError(f"cannot write {path}: it leads outside {boundary}")
    return target


@contextmanager
def _termination_postponed() -> Iterator[None]:
    """Holds back the signals that would end the process with no clean-up. Only the main thread can do that."""
    received: list[int] = []
    is_main_thread = threading.current_thread() is threading.main_thread()
    held = [number for number in _TERMINATING if is_main_thread and signal.getsignal(number) == signal.SIG_DFL]
    for number in held:
        signal.signal(number, lambda number, _: received.append(number))
    try:
        yield
    finally:
        for number in held:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def _obstacle(old: os.stat_result) -> str | None:
    if not stat.S_ISREG(old.st_mode):
        return "it is not a regular file"
    if not old.st_mode & stat.S_IWUSR:
        return "it is read-only"
    if old.st_nlink > 1:
        return "it has another hard link, which would keep the old text"
    return None


def _write_draft(draft: Path, data: bytes, old: os.stat_result | None) -> None:
    with draft.open("xb") as stream:
        if old:
            _pass_on_access(old, draft)
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _pass_on_access(old: os.stat_result, draft: Path) -> None:
    """Gives the new file the old one's owner and mode.

    A fix made as root, as in a container, must not take the file from its owner.
    """
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(draft, old.st_uid, old.st_gid)
    with suppress(PermissionError):  # Some mounted drives have no modes.
        draft.chmod(stat.S_IMODE(old.st_mode))


def _replace(target: Path, draft: Path, was: str | None) -> bool:
    """Returns False if the file has changed. That is checked last, so that another writer can hardly slip in."""

    def attempt() -> bool:
        if was is not None and not _holds(target, _encoded(was)):
            return False
        draft.replace(target)
        return True

    for pause in _PAUSES_BETWEEN_TRIES:
        with suppress(PermissionError):
            return attempt()
        time.sleep(pause)
    return attempt()


def _holds(path: Path, data: bytes) -> bool:
    with suppress(FileNotFoundError), path.open("rb") as stream:
        return stream.read(len(data) + 1) == data
    return False
