"""Finding, reading and checking the files that a card takes names from with `use`."""

import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from dsh_lsp.catalog.card import MAX_SPEC_BYTES
from dsh_lsp.compiler.request import Neighbours, Request, Unreadable, holds_only_names
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.lets import Let
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.scopes import scoping_of
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt

MAX_USED_FILES = 20  # By one card, counting those that its files use in turn.
ENDING = ".dshx.json"

_LONGEST_TEXT = 8 * MAX_SPEC_BYTES  # That leaves room for any layout.
_LONGEST_PATH = 500
_NOT_RELATIVE = re.compile(r"^[/\\]|^~[/\\]|:")
_IN_NO_FILE_NAME = re.compile("[\x00-\x1f\ud800-\udfff]")


@dataclass(frozen=True, eq=False)
class SharedFile:
    lets: tuple[Let, ...]  # Its own and those that it takes in turn. Each says which file defines it.
    is_sound: bool


class Refusal(NamedTuple):
    """Why an entry of `use` gives no names."""

    message: str
    help: str | None = None


Opener = Callable[[str], SharedFile | Refusal]  # From an entry of `use`, as it is written.
Check = Callable[[Request, Opener], tuple[FormulaCard, list[Finding]]]


def resolved(own_path: str, written: str) -> str | Refusal:
    """The file that an entry of `use` names. Both that and `own_path` start at the folder that `use` cannot leave."""
    name = code(written)
    if _NOT_RELATIVE.search(written):
        return Refusal(f"{name} is not a relative path", "write it from this file's folder, such as `../tax.dshx.json`")
    if len(written) > _LONGEST_PATH or _IN_NO_FILE_NAME.search(written):
        return Refusal(f"{name} cannot name a file", "write `/` between folders: in JSON, `\\` starts an escape")
    if not written.lower().endswith(ENDING):
        return Refusal(f"`use` takes a file whose name ends in `{ENDING}`, not {name if written else 'an empty path'}")
    path = posixpath.normpath(posixpath.join(posixpath.dirname(own_path), written.replace("\\", "/")))
    if path.startswith("../"):
        help = "move the file inside; a project starts at the folder that has `dsh-lsp.toml` or `.git`"
        return Refusal(f"{name} lies outside this file's project, skill or card folder", help)
    return path


def written_paths(spec: object) -> list[str]:
    """The entries of a spec's `use`."""
    entries = spec.get("use") if isinstance(spec, dict) else None
    return [entry for entry in entries if isinstance(entry, str)] if isinstance(entries, list) else []


class SharedFiles:
    """Opens the files for one card. Each is read once, however many ways lead to it."""

    def __init__(self, neighbours: Neighbours | None, today: str, check: Check) -> None:
        self._neighbours = neighbours
        self._today = today
        self._check = check
        self._opened: dict[str, SharedFile | Refusal] = {}
        self._leading_back: set[str] = set()  # The files that use the card's own file, directly or not.
        self._is_over_limit = False

    def open(self, written: str) -> SharedFile | Refusal:
        if self._neighbours is None:
            return Refusal("`use` works only in a card that is saved in a file", "write the names into `let`")
        path, name = resolved(self._neighbours.path, written), code(written)
        if isinstance(path, Refusal):
            return path
        if path == self._neighbours.path:
            return Refusal("a file cannot use itself")
        opened = self._open(self._neighbours, path)
        if path in self._leading_back:
            return Refusal(f"{name} uses this file in turn, which makes a cycle", "move what both need to a third file")
        if self._is_over_limit and not (isinstance(opened, SharedFile) and opened.is_sound):
            return Refusal(f"{name} takes this file past the limit of {MAX_USED_FILES} used files")
        return opened._replace(message=opened.message.format(name=name)) if isinstance(opened, Refusal) else opened

    def _open(self, neighbours: Neighbours, path: str) -> SharedFile | Refusal:
        """The message of a refusal is a template, with `{name}` for the path as its user writes it."""
        if path not in self._opened:
            if len(self._opened) >= MAX_USED_FILES:
                self._is_over_limit = True
                return Refusal("{name} is one file too many")
            self._opened[path] = Refusal("{name} is part of a cycle")  # Until it has been checked.
            self._opened[path] = self._read_and_check(neighbours, path)
        return self._opened[path]

    def _read_and_check(self, neighbours: Neighbours, path: str) -> SharedFile | Refusal:
        text = neighbours.read(path)
        if isinstance(text, Unreadable):
            return Refusal("cannot use {name}: " + text.reason.replace("{", "{{").replace("}", "}}"))
        if len(text) > _LONGEST_TEXT:
            return Refusal(f"cannot use {{name}}: it has over {_LONGEST_TEXT:,} characters")
        document = _parsed(text.removeprefix("\ufeff"))
        if document.is_valid and not holds_only_names(document.root.value):
            help = "a shared file holds only `let`, `use` and `tests`"
            return Refusal("{name} is not a shared file, so its names cannot be used", help)
        used: dict[str, SharedFile] = {}
        for written in written_paths(document.root.value):
            if isinstance(inner := resolved(path, written), Refusal):
                continue
            opened = None if inner == neighbours.path else self._open(neighbours, inner)
            if opened is None or inner in self._leading_back:
                self._leading_back.add(path)
            if isinstance(opened, SharedFile):
                used[written] = opened
        return _checked(self._check, path, document, self._today, tuple(used.items()))


# Hundreds of cards may use one table, which is then checked once. These two depend on their arguments alone.
@lru_cache(maxsize=MAX_USED_FILES)
def _parsed(text: str) -> Document:
    return Document(Excerpt(text))


@lru_cache(maxsize=MAX_USED_FILES)
def _checked(
    check: Check, path: str, document: Document, today: str, used: tuple[tuple[str, SharedFile], ...]
) -> SharedFile:
    """Only whether the file has errors matters here. They are reported when it is checked itself."""
    opened: Mapping[str, SharedFile] = dict(used)
    request = Request(document, (), document.root.value, Settings(today=today), formulas=True, is_shared_file=True)
    card, findings = check(request, lambda written: opened.get(written, Refusal("this file cannot be used")))
    lets = tuple(let if let.file else _shared(let, path, card) for let in card.all_lets)
    return SharedFile(lets, document.is_valid and all(finding.severity != "error" for finding in findings))


def _shared(let: Let, path: str, home: FormulaCard) -> Let:
    if let.site is None:
        return let._replace(file=path)
    scoping = scoping_of(let.site.rich.embeds[0].expression)
    functions = [(name, True) for name in scoping.functions if name not in home.functions]
    constants = [(name, False) for name in scoping.free_names if name not in (*home.lets, *(let.parameters or ()))]
    return let._replace(file=path, built_ins=(*functions, *constants))
