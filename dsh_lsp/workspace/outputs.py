"""Writing what dsh-lsp makes from a card. An output replaces only a file that is provably an earlier output.

A name proves nothing. A program and a page show by their content that they are ours. An expanded card looks like any
other card, so the manifest in its folder remembers it.
"""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from dsh_lsp.compiler.program import Program
from dsh_lsp.model.errors import DshError
from dsh_lsp.workspace.files import explained
from dsh_lsp.workspace.manifest import read_manifest
from dsh_lsp.workspace.programs import holds_program, is_current, plain_card_text, program_text
from dsh_lsp.workspace.writing import target_of, write_text

_SEAL = "<!-- dsh-lsp sha256:{} -->\n"  # The last line of an exported page, with the hash of all before it.
_PAGE_START = b"<!doctype html>"


def store_program(path: Path, program: Program, *, within: Path, source: Path | None, force: bool = False) -> bool:
    """Returns False if the file already held this program, and so was left as it was."""
    if is_current(path, program):
        return False
    _require_room(path, within, source, None if force else holds_program, "compile --write")
    write_text(path, program_text(program), within=within)
    return True


def sealed(page: str) -> str:
    """Returns the page with the line that proves it is ours, and that nobody has edited it."""
    return page + _seal_of(page.encode())


def store_page(path: Path, page: str, *, source: Path | None, force: bool = False) -> None:
    _require_room(path, path.parent, source, None if force else _holds_page, "preview --html")
    write_text(path, page, within=path.parent)


def store_plain_card(path: Path, card: object, *, within: Path, source: Path | None, force: bool = False) -> bool:
    """Returns False if the file already held this card, and so was left as it was."""
    manifest = read_manifest(path.parent, discard_if_damaged=force)
    if is_changed := not is_current(path, card):
        _require_room(path, within, source, None if force else manifest.vouches_for, "expand --write")
        write_text(path, plain_card_text(card), within=within)
    manifest.record(path, card)
    return is_changed


def _require_room(
    path: Path, within: Path, source: Path | None, is_ours: Callable[[Path], bool] | None, command: str
) -> None:
    """Raises unless the file may be replaced. Without `is_ours`, any file may be, except the source itself."""
    with explained("write", path):
        target = target_of(path, within)
        if not target.is_file() or target.stat().st_size == 0:
            return
        if source and os.path.lexists(source) and target.samefile(source):
            raise DshError(f"cannot write {path}: that would overwrite {source}")
        if is_ours and not is_ours(path):
            raise DshError(
                f"cannot write {path}: that would overwrite a file that dsh-lsp did not write, or one edited since; "
                f"move it away, or run `{command}` with --force to replace it"
            )


def _holds_page(path: Path) -> bool:
    with path.open("rb") as stream:
        if stream.read(len(_PAGE_START)) != _PAGE_START:  # Any other file, however large, is not read.
            return False
        *lines, last = (_PAGE_START + stream.read()).splitlines(keepends=True)
    return last.strip() == _seal_of(b"".join(lines)).encode().strip()


def _seal_of(page: bytes) -> str:
    return _SEAL.format(hashlib.sha256(page.replace(b"\r\n", b"\n")).hexdigest())  # git may change the line ends.
