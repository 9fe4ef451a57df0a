"""The names that a card takes from shared files. They join its own, and must mean there what they mean at home."""

from collections.abc import Iterator
from dataclasses import replace

from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.lets import Let
from dsh_lsp.formulas.shared_files import Opener, Refusal
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.functions import CONSTANTS
from dsh_lsp.semantics.names import Parameter
from dsh_lsp.semantics.rules import INVALID_USE

MAX_USED_NAMES = 2000

_Name = tuple[str, bool]  # With whether it is a function's, since a value and a function can have one name.


def take_names(card: FormulaCard, entries: list[object], path: JsonPath, open_file: Opener) -> list[Finding]:
    """Adds the names to the card, whose own `let` has been read. After any mistake they have no formulas, so that
    nothing is worked out from a table that may be wrong."""
    taken: dict[_Name, Let] = {}
    findings = []
    for index, written in enumerate(entries):
        if not isinstance(written, str):  # The walk reports it.
            card.lacks_names = True
            continue
        entry, opened = (*path, index), open_file(written)
        if isinstance(opened, Refusal):
            findings.append(INVALID_USE.at(entry, opened.message, opened.help))
            continue
        rivals = [known for let in opened.lets if (known := taken.get(_name_of(let))) and known.file != let.file]
        if not opened.is_sound:
            findings.append(INVALID_USE.at(entry, f"{code(written)} has errors", "check that file to see them"))
        elif rivals:
            message = f"{code(written)} brings {code(rivals[0].name)}, which {_file_of(rivals[0])} already defines"
            findings.append(INVALID_USE.at(entry, message, "rename it in one of the files"))
        elif len(taken) <= MAX_USED_NAMES < len(taken.keys() | map(_name_of, opened.lets)):
            findings.append(INVALID_USE.at(entry, f"the used files define over {MAX_USED_NAMES:,} names"))
        for let in opened.lets[:MAX_USED_NAMES] if len(taken) <= MAX_USED_NAMES else ():
            taken.setdefault(_name_of(let), _moved_to(entry, let))
    findings = findings or list(_clashes_with_lets(card, taken))
    card.lacks_names |= bool(findings)
    for let in taken.values():
        usable = let._replace(site=None, data=None) if card.lacks_names else let
        (card.lets if let.parameters is None else card.functions).setdefault(let.name, usable)
    return findings


def clashes_with_controls(card: FormulaCard) -> Iterator[Finding]:
    used = {_name_of(let): let for let in card.all_lets if let.file}
    built_in = _built_in_names(used) if not card.controls.keys().isdisjoint(CONSTANTS) else {}
    for name, node in card.controls.items():
        if finding := _clash((name, False), Place(node.path_of("id")), used, built_in):
            yield finding


def _clashes_with_lets(card: FormulaCard, taken: dict[_Name, Let]) -> Iterator[Finding]:
    built_in = _built_in_names(taken)
    for let in card.all_lets:
        if finding := _clash(_name_of(let), Place(let.path, "key"), taken, built_in):
            yield finding
    for name, let in taken.items():
        if finding := _clash(name, Place(let.path[:-1]), {}, built_in):
            yield finding


def _clash(name: _Name, place: Place, taken: dict[_Name, Let], built_in: dict[_Name, Let]) -> Finding | None:
    if let := taken.get(name):
        return INVALID_USE.at(place, f"{code(name[0])} is already defined in {_file_of(let)}", "choose another name")
    if let := built_in.get(name):
        message = f"{code(name[0])} would replace the built-in one, which {code(let.name)} in {_file_of(let)} needs"
        return INVALID_USE.at(place, message, "choose another name")
    return None


def _built_in_names(taken: dict[_Name, Let]) -> dict[_Name, Let]:
    """Those of our functions and constants that the used formulas read, each with the first formula that does."""
    found: dict[_Name, Let] = {}
    for let in taken.values():
        for name in let.built_ins:
            found.setdefault(name, let)
    return found


def _name_of(let: Let) -> _Name:
    return let.name, let.parameters is not None


def _file_of(let: Let) -> str:
    return code((let.file or "").rpartition("/")[2])


def _moved_to(entry: JsonPath, let: Let) -> Let:
    """A used name gets a path below its entry of `use`, so that it is never taken for a part of the card's `let`."""
    path = (*entry, let.path[-1])
    parameters = tuple(Parameter(name, path) for name in let.parameters or ())
    return let._replace(path=path, site=let.site and replace(let.site, path=path, bindings=parameters))
