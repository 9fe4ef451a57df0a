"""The named formulas of a card's `let`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from math import isfinite
from typing import NamedTuple

from dsh_lsp.catalog.shapes import describe_value, is_identifier
from dsh_lsp.model.caches import cached
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.wording import code, series
from dsh_lsp.semantics.rules import INVALID_LET
from dsh_lsp.syntax.expression import Expression
from dsh_lsp.syntax.json_tree import BROKEN
from dsh_lsp.syntax.rich_text import Embed, RichText, parse_condition

LET_DOC = "Named formulas. Each is a bare expression, a number or a boolean; a key such as `tax(x)` takes parameters."
MAX_LETS = 500
MAX_FORMULA_LENGTH = 4000
SIGNATURE = re.compile(r"\s*(?P<name>[^\s()]+)\s*(?:\((?P<parameters>[^()]*)\)\s*)?")


class Let(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None  # None for a value, as opposed to a function.
    path: JsonPath
    rich: RichText | None  # None for a number or a boolean, or what is neither those nor a formula.
    constant: float | bool | None = None

    @property
    def expression(self) -> Expression | None:
        return self.rich.embeds[0].expression if self.rich else None

    @property
    def key(self) -> str:
        """A value and a function can have one name."""
        return self.name if self.parameters is None else f"{self.name}("


def keys_in(expression: Expression, shadowed: tuple[str, ...] = ()) -> Iterator[str]:
    """The keys of the formulas that it may be using."""
    for token in expression.tokens:
        if token.type == "FUNCTION":
            yield f"{token.text}("
        elif token.type == "FORMULA" and token.text not in shadowed:
            yield token.text


class Lets:
    def __init__(self, raw: object, path: JsonPath) -> None:
        self.findings: list[Finding] = []
        self.by_key: dict[str, Let] = {}
        self.in_order: list[Let] = []  # Each after those that it uses, and without those in a cycle.
        self.values = frozenset[str]()
        if not isinstance(raw, dict):
            if raw is not BROKEN:
                message = f"`let` must be an object, not {describe_value(raw)}"
                self.findings.append(INVALID_LET.at(path, message, 'write `{"total": "price * count"}`'))
            return
        if len(raw) > MAX_LETS:
            self.findings.append(INVALID_LET.at(Place(path, "key"), f"`let` can have {MAX_LETS} entries at most"))
        for key, value in list(raw.items())[:MAX_LETS]:
            if let := self._read(key, value, (*path, key)):
                self.by_key[let.key] = let
        self.values = frozenset(let.name for let in self.by_key.values() if let.parameters is None)
        for key, let in self.by_key.items():
            if let.rich:
                self.by_key[key] = let._replace(rich=resolved(let.rich, self.values, let.parameters or ()))
        self._uses = {key: self._used_directly(let) for key, let in self.by_key.items()}
        self._sort()

    def _read(self, key: str, value: object, path: JsonPath) -> Let | None:
        match = SIGNATURE.fullmatch(key)
        listed = match["parameters"] if match else None
        parameters = None if listed is None else tuple(map(str.strip, listed.split(","))) if listed.strip() else ()
        names = [match["name"], *(parameters or ())] if match else [""]
        # Unlike an id, such a name never reaches the host, so it can be in any script.
        if not all(_is_name(name) for name in names) or len(set(names[1:])) < len(names[1:]):
            help = "write a name such as `total`, or one with distinct parameters such as `tax(x, rate)`"
            self.findings.append(INVALID_LET.at(Place(path, "key"), f"{code(key)} cannot name a formula", help))
            return None
        let = Let(names[0], parameters, path, None)
        if let.key in self.by_key:
            self.findings.append(INVALID_LET.at(Place(path, "key"), f"{code(let.name)} is defined twice", "keep one"))
        if isinstance(value, str):
            rich = parse_condition(value, (), MAX_FORMULA_LENGTH, True)
            self.findings += [problem.finding(path, offset) for offset, problem in rich.problems]
            return let._replace(rich=rich)
        if isinstance(value, bool) or (isinstance(value, float) and isfinite(value)):
            return let._replace(constant=value)
        if value is not BROKEN:
            message = f"{code(let.name)} must be a formula in a string, a number or a boolean"
            help = "there are no arrays or objects; choose with `? :`, or put the data in a `for` item's `in`"
            self.findings.append(INVALID_LET.at(path, f"{message}, not {describe_value(value)}", help))
        return let

    def _used_directly(self, let: Let) -> list[str]:
        keys = keys_in(let.expression, let.parameters or ()) if let.expression else ()
        return [key for key in dict.fromkeys(keys) if key in self.by_key]

    def _sort(self) -> None:
        uses = dict(self._uses)
        while True:
            try:
                self.in_order = [self.by_key[key] for key in TopologicalSorter(uses).static_order() if key in uses]
                return
            except CycleError as error:
                cycle = [self.by_key[key] for key in reversed(error.args[1][1:])]
                others = [code(let.name) for let in cycle[1:6]]
                through = f", through {series(others, 'and')}" if others else ""
                message, help = f"{code(cycle[0].name)} uses itself{through}", "solve for it, or write each step out"
                self.findings.append(INVALID_LET.at(Place(cycle[0].path, "key"), message, help))
                uses = {key: used for key, used in uses.items() if key not in error.args[1]}

    def used_by(self, expression: Expression, shadowed: tuple[str, ...] = ()) -> list[Let]:
        """Directly, or through others."""
        keys = [key for key in dict.fromkeys(keys_in(expression, shadowed)) if key in self.by_key]
        seen = set(keys)
        for key in keys:
            keys += (fresh := [used for used in self._uses[key] if used not in seen])
            seen.update(fresh)
        return [self.by_key[key] for key in keys]

    def clashes(self, ids: Mapping[str, object]) -> Iterator[Finding]:
        for name in sorted(self.values & ids.keys()):
            message = f"{code(name)} is already the id of a control"
            yield INVALID_LET.at(Place(self.by_key[name].path, "key"), message, "give one of them another name")


def _is_name(name: str) -> bool:
    return name not in ("true", "false") and (is_identifier(name) or bool(re.fullmatch(r"(?!\d)\w+", name)))


def resolved(rich: RichText, lets: frozenset[str], locals_: tuple[str, ...]) -> RichText:
    """The text with its formulas, parameters and loop variables as `FORMULA` tokens, leaving the host's as `NAME`."""
    own = [name for name in rich.names if name in lets or name.partition(".")[0] in locals_]
    return _resolved(rich, tuple(sorted(own))) if own else rich


@cached
def _resolved(rich: RichText, own: tuple[str, ...]) -> RichText:
    def marked(embed: Embed) -> Embed:
        old = embed.expression
        tokens = tuple(t.read_as("FORMULA") if t.type == "NAME" and t.text in own else t for t in old.tokens)
        names = tuple(name for name in old.names if name not in own)
        return replace(embed, expression=replace(old, tokens=tokens, names=names))

    return rich.with_embeds([marked(embed) for embed in rich.embeds])
