"""`dsh-lsp-accepted.json`: the warnings that a project has accepted, by file. The cards stay as they are."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields
from pathlib import Path

from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import AcceptedWarning
from dsh_lsp.model.wording import code, codes
from dsh_lsp.syntax.json_writer import escape_surrogates
from dsh_lsp.workspace.files import read_text
from dsh_lsp.workspace.writing import write_text

ACCEPTED_NAME = "dsh-lsp-accepted.json"


@dataclass(frozen=True)
class AcceptedFile:
    """One such file. It applies to the cards in its folder and below, unless they have a nearer one."""

    path: Path
    # The entries of each card, by its path from this file's folder.
    entries: Mapping[str, tuple[AcceptedWarning, ...]] = field(default_factory=dict)
    text: str | None = None  # The text that was read, or None if the file does not exist yet.

    def key_of(self, source: Path) -> str:
        return Path(os.path.relpath(source, self.path.parent)).as_posix()

    def entries_for(self, source: Path) -> tuple[AcceptedWarning, ...]:
        return self.entries.get(self.key_of(source), ())

    def update(self, changed: Mapping[str, Iterable[AcceptedWarning]]) -> None:
        """Writes an entry on each line, in a fixed order, so that changes are easy to review and merge."""
        entries = {key: sorted(accepted) for key, accepted in {**self.entries, **changed}.items()}
        members = [
            f"  {_dumped(key)}: [\n" + ",\n".join(f"    {_line(entry)}" for entry in accepted) + "\n  ]"
            for key, accepted in sorted(entries.items())
            if accepted
        ]
        if members or self.text is not None:
            text = "{\n" + ",\n".join(members) + "\n}\n" if members else "{}\n"
            text = text.replace("\n", "\r\n") if "\r\n" in (self.text or "") else text
            if text != self.text:
                write_text(self.path, text, within=self.path.parent, was=self.text)


def _line(entry: AcceptedWarning) -> str:
    return _dumped({key: value for key, value in asdict(entry).items() if value})


def _dumped(value: object) -> str:
    return escape_surrogates(json.dumps(value, ensure_ascii=False))


def read_accepted(path: Path) -> AcceptedFile:
    text = read_text(path)
    try:
        table = json.loads(text.removeprefix("\ufeff"), object_pairs_hook=_merged)
    except (ValueError, RecursionError) as error:
        raise DshError(f"{path} is not valid JSON: {error}") from error
    if not (isinstance(table, dict) and all(isinstance(rows, list) for rows in table.values())):
        raise DshError(f"{path} must be an object that has a list of entries for each file")
    return AcceptedFile(path, {key: tuple(_entry(row, key, path) for row in rows) for key, rows in table.items()}, text)


def _merged(members: list[tuple[str, object]]) -> dict[str, object]:
    """Builds an object that keeps both values of a repeated key.

    A merge in git can leave a key twice, and `json` would keep only the last.
    """
    merged: dict[str, object] = {}
    for key, value in members:
        earlier = merged.get(key)
        if isinstance(earlier, list) and isinstance(value, list):
            merged[key] = earlier + value
        elif key == "reason" and isinstance(earlier, str) and isinstance(value, str):
            merged[key] = joined_reasons([earlier, value])
        elif merged.setdefault(key, value) != value:
            raise ValueError(f"{code(key)} is given twice, with different values")
    return merged


def joined_reasons(reasons: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, reasons)))


def _entry(row: object, key: str, path: Path) -> AcceptedWarning:
    optional = [part.name for part in fields(AcceptedWarning) if part.default is not MISSING]
    is_well_formed = isinstance(row, dict) and "rule" in row and row.keys() <= {"rule", *optional}
    if not (is_well_formed and isinstance(row, dict) and all(isinstance(value, str) for value in row.values())):
        raise DshError(f"{path}: an entry for {code(key)} must have `rule`, and may have {codes(optional)}, as text")
    return AcceptedWarning(**row)


def accepted_file_for(source: Path, present: AcceptedFile | None, homes: Iterable[Path | None]) -> AcceptedFile:
    """Returns the file that applies to `source`.

    A new one goes into the first of `homes` that contains `source`, or else beside it.
    """
    source = Path(os.path.abspath(source))  # noqa: PTH100 (links are not resolved)
    home = next((home for home in homes if home and source.is_relative_to(home)), source.parent)
    return present or AcceptedFile(home / ACCEPTED_NAME)
