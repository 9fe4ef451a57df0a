"""The entries of a card's `let`: named formulas, functions and constant data."""

import re
from collections.abc import Callable, Iterator, Mapping
from math import isfinite
from typing import Any, NamedTuple

from dsh_lsp.compiler.checked import Site
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.functions import FUNCTIONS
from dsh_lsp.semantics.names import Parameter, Signature
from dsh_lsp.semantics.rules import INVALID_LET
from dsh_lsp.semantics.scopes import scoping_of
from dsh_lsp.syntax.json_tree import BROKEN

MAX_LETS = 500
SIGNATURE = re.compile(r"\s*(?P<name>[^\s()]+)\s*(?:\((?P<parameters>[^()]*)\)\s*)?")


class Let(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None  # None for a value, as opposed to a function.
    path: JsonPath
    site: Site | None = None  # Its formula, if it has one.
    data: Any = None  # Or else its constant. It has neither if it was refused.
    # Of a name that `use` brings: the shared file that defines it. Its `path` and `site` are then in no text.
    file: str | None = None
    # Of such a name: those of our functions (True) and constants (False) that its formula reads.
    built_ins: tuple[tuple[str, bool], ...] = ()


def is_name(name: object) -> bool:
    """Unlike an id, such a name never reaches the host, so it can be in any script."""
    return isinstance(name, str) and name not in ("true", "false") and bool(re.fullmatch(r"(?!\d)\w+", name))


def is_sound_data(data: object) -> bool:
    """False if it holds JSON that could not be read, or a number that is too large."""
    stack = [data]
    while stack:
        value = stack.pop()
        if value is BROKEN or (isinstance(value, float) and not isfinite(value)):
            return False
        stack += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return True


def read_lets(
    raw: Mapping[str, Any],
    path: JsonPath,
    parse: Callable[[str, JsonPath, tuple[Parameter, ...]], Site],
    findings: list[Finding],
) -> Iterator[Let]:
    if len(raw) > MAX_LETS:
        findings.append(INVALID_LET.at(Place(path, "key"), f"`let` can have {MAX_LETS} entries at most"))
    seen = set()
    for key, value in list(raw.items())[:MAX_LETS]:
        here = (*path, key)
        if (let := _declared_by(key, here)) is None:
            help = "write a name such as `total`, or one with distinct parameters such as `tax(x, rate)`"
            findings.append(INVALID_LET.at(Place(here, "key"), f"{code(key)} cannot name a formula", help))
            continue
        if (identity := (let.name, let.parameters is None)) in seen:  # A value and a function can have one name.
            findings.append(INVALID_LET.at(Place(here, "key"), f"{code(let.name)} is defined twice", "keep one"))
        seen.add(identity)
        if isinstance(value, str):
            yield let._replace(site=parse(value, here, tuple(Parameter(name, here) for name in let.parameters or ())))
        elif value is not None and is_sound_data(value):
            yield let._replace(data=value)
        else:
            if value is None:
                help = "write a formula in a string, or constant data"
                findings.append(INVALID_LET.at(here, f"{code(let.name)} cannot be `null`", help))
            elif value is not BROKEN:
                findings.append(INVALID_LET.at(here, f"{code(let.name)} holds a value that cannot be stored"))
            yield let


def _declared_by(key: str, path: JsonPath) -> Let | None:
    if not (match := SIGNATURE.fullmatch(key)):
        return None
    listed = match["parameters"]
    parameters = None if listed is None else tuple(map(str.strip, listed.split(","))) if listed.strip() else ()
    names = parameters or ()
    is_sound = all(map(is_name, (match["name"], *names))) and len(set(names)) == len(names)
    return Let(match["name"], parameters, path) if is_sound else None


def signatures_of(functions: Mapping[str, Let]) -> dict[str, Signature]:
    """A parameter needs its control if it is given to `label` or `picked`, or to a function that needs it."""
    signatures = {name: Signature(name, let.parameters or ()) for name, let in functions.items()}
    handed_on = [(name, *each) for name, let in functions.items() for each in _parameters_handed_on(let)]

    def needs_control(callee: str, index: int) -> bool:
        if own := signatures.get(callee):
            return index < len(own.parameters) and own.parameters[index] in own.controls
        return index == 0 and callee in FUNCTIONS and FUNCTIONS[callee].table is not None

    is_growing = True
    while is_growing:
        is_growing = False
        for name, parameter, callee, index in handed_on:
            if parameter not in signatures[name].controls and needs_control(callee, index):
                signatures[name] = signatures[name]._replace(controls=(*signatures[name].controls, parameter))
                is_growing = True
    return signatures


def _parameters_handed_on(let: Let) -> Iterator[tuple[str, str, int]]:
    """Each parameter that is a whole argument of a call, with the function and the argument's index."""
    if let.site is None:
        return
    expression = let.site.rich.embeds[0].expression
    for call in (term for term in expression.terms if term.op == "call"):
        for index, term in enumerate(call.operands):
            if term.op == "ref" and term.value in (let.parameters or ()) and term not in scoping_of(expression).clauses:
                yield str(term.value), str(call.value), index
