"""Programs and expanded cards as files: where they go, how they are laid out, and how to recognise them."""

import os
import re
from pathlib import Path

from dsh_lsp.compiler.program import VERSION, Program
from dsh_lsp.edits.layout import format_text
from dsh_lsp.model.errors import DshError
from dsh_lsp.sources.forms import CARD_FILE
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.workspace.files import read_text
from dsh_lsp.workspace.project import absolute

PROGRAM_ENDING = ".program.json"
SPEC_ENDING = ".spec.json"
_SOURCE_ENDING = re.compile(r"(\.dshx?)?\.json$", re.IGNORECASE)
_OUR_VERSION = re.compile(r"dshx-\d+")


def stem_of(source: Path) -> str:
    """Returns the source's name without its endings, which starts the names of the files made from it."""
    return _SOURCE_ENDING.sub("", source.name)


def program_path(source: Path, tree: Path | None = None, out_dir: Path | None = None) -> Path:
    """Returns the program's path, which is beside the source.

    With `out_dir`, it is at the relative path that the source has in `tree`.
    """
    path = source.with_name(stem_of(source) + PROGRAM_ENDING)
    if out_dir and tree and absolute(path).is_relative_to(absolute(tree)):
        path = out_dir / absolute(path).relative_to(absolute(tree))
    return _unless_shared(path, source)


def spec_path(source: Path) -> Path:
    """Where a card with formulas is written as a plain one."""
    return _unless_shared(source.with_name(stem_of(source) + SPEC_ENDING), source)


def _unless_shared(path: Path, source: Path) -> Path:
    """Refuses an output that another card in the folder has too. `a.json` may be data, so it blocks no card."""
    stem = stem_of(source)
    ending = source.name[len(stem) :].lower()
    claims = CARD_FILE.endings if ending else (*CARD_FILE.endings, ".json")
    neighbours = (source.with_name(stem + claim) for claim in claims if claim != ending)
    if rival := next(filter(os.path.isfile, neighbours), None):
        raise DshError(f"cannot write {path}: {rival} and {source} would both compile to {path.name}; rename one")
    return path


def program_text(program: Program) -> str:
    """A line for each top-level field and node, so that a change to a card makes a small diff."""

    def member(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"    {json_text(item)}" for item in value) + "\n  ]"
        return json_text(value)

    return "{\n" + ",\n".join(f"  {json_text(key)}: {member(value)}" for key, value in program.items()) + "\n}\n"


def plain_card_text(card: object) -> str:
    return format_text(json_text(card))


def is_current(path: Path, value: object) -> bool:
    """Whether the file holds this JSON, however git or a formatter has laid it out since."""
    return json_text(read_json(path)) == json_text(value)


def holds_program(path: Path) -> bool:
    stored = read_json(path)
    if not isinstance(stored, dict):
        return False
    version, kind = stored.get("v"), stored.get("kind")
    if kind in ("ask", "deliver"):
        is_known_version = version == VERSION or (isinstance(version, str) and _OUR_VERSION.fullmatch(version))
        return bool(is_known_version) and "title" in stored and isinstance(stored.get("nodes"), list)
    if kind == "followup":
        return version == 1 and isinstance(stored.get("replies"), list)
    # The program of a board or of questions is much like its source, so only our exact layout identifies it.
    has_rows = isinstance(stored.get("options") or stored.get("questions"), list)
    return has_rows and read_text(path).replace("\r\n", "\n") == program_text(stored)


def read_json(path: Path) -> object:
    """The file's value, or None if it is missing, unreadable or not valid JSON."""
    if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
        return None
    try:
        stored = parse_json(read_text(path).removeprefix("\ufeff"))
    except DshError:
        return None
    return None if stored.problems else stored.root.value
