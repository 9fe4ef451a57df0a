"""`dsh-lsp-expanded.json`: a hash of each card that `expand --write` wrote into the same folder."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.model.errors import DshError
from dsh_lsp.syntax.json_writer import escape_surrogates, json_text
from dsh_lsp.workspace.programs import read_json
from dsh_lsp.workspace.writing import write_text

MANIFEST_NAME = "dsh-lsp-expanded.json"


class Manifest(NamedTuple):
    path: Path
    hashes: Mapping[str, str]  # The hash of each card, by the name of its file.

    def vouches_for(self, path: Path) -> bool:
        """Whether the file still holds what we wrote, however git or a formatter has laid it out since."""
        return self.hashes.get(path.name) == _hash_of(read_json(path))

    def record(self, path: Path, card: object) -> None:
        """Stores the card's hash, and drops those of the files that no longer exist."""
        hashes = {name: known for name, known in self.hashes.items() if os.path.lexists(self.path.parent / name)}
        hashes[path.name] = _hash_of(card)
        if hashes != self.hashes:
            text = json.dumps(hashes, indent=2, sort_keys=True, ensure_ascii=False)
            write_text(self.path, escape_surrogates(text) + "\n", within=self.path.parent)


def read_manifest(folder: Path, *, discard_if_damaged: bool) -> Manifest:
    path = folder / MANIFEST_NAME
    hashes = read_json(path) if os.path.lexists(path) else {}
    if isinstance(hashes, dict) and all(map(_is_hash, hashes.values())):
        return Manifest(path, hashes)
    if discard_if_damaged:
        return Manifest(path, {})
    raise DshError(f"{path} is not a manifest that dsh-lsp wrote; mend it, or add --force to replace it")


def _hash_of(value: object) -> str:
    from hashlib import sha256  # It loads OpenSSL, and every folder search imports this module.

    return sha256(json_text(value).encode()).hexdigest()


def _is_hash(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch("[0-9a-f]{64}", value) is not None
