"""The server's changes to `dsh-lsp-accepted.json`. Each reads the file afresh, so that no entry in it is lost."""

from pathlib import Path

from dsh_lsp.model.settings import AcceptedWarning
from dsh_lsp.workspace.accepted import ACCEPTED_NAME, AcceptedFile, accepted_file_for, read_accepted


def add_acceptances(card: Path, entries: tuple[AcceptedWarning, ...], root: Path | None) -> None:
    """Adds entries for a card. If no file applies to it yet, one is made in `root`."""
    accepted = accepted_file_for(card, _nearest_file(card), [root])
    accepted.update({accepted.key_of(card): dict.fromkeys([*accepted.entries_for(card), *entries])})


def move_acceptances(old: Path, new: Path, root: Path | None) -> None:
    """Moves the entries of a renamed file or folder. The new ones are added first, so that a failure loses none."""
    if str(old) == str(new) or (before := _nearest_file(old)) is None:
        return
    cards = {key: before.path.parent / key for key in before.entries}
    moved = {key: new / card.relative_to(old) for key, card in cards.items() if card.is_relative_to(old)}
    for key, card in moved.items():
        add_acceptances(card, before.entries[key], root)
    if moved:
        read_accepted(before.path).update(dict.fromkeys(moved, ()))


def _nearest_file(card: Path) -> AcceptedFile | None:
    paths = (folder / ACCEPTED_NAME for folder in card.parents)
    return next((read_accepted(path) for path in paths if path.is_file()), None)
