"""The names that only a card with formulas has, and every place where each is written."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from dsh_lsp.export.card import Formula, FormulaCard
from dsh_lsp.export.functions import FUNCTIONS
from dsh_lsp.export.lets import SIGNATURE, Let
from dsh_lsp.model.places import JsonPath, Span
from dsh_lsp.syntax.expression_tree import Token


class FormulaName(NamedTuple):
    kind: Literal["value", "function", "parameter", "loop variable"]
    name: str
    path: JsonPath  # Of the entry of `let`, or the `for`, that declares it.


class Use(NamedTuple):
    name: FormulaName
    path: JsonPath
    span: Span  # In the string at that path, or in its key.
    declares: bool = False
    is_in_key: bool = False


def uses(card: FormulaCard) -> set[Use]:
    found = {use for let in card.lets.by_key.values() for use in _declared_by(let)}
    for formula in card.formulas:
        for name, path in formula.loops.declared.items():
            found.add(Use(FormulaName("loop variable", name, path), path, Span(0, len(name)), declares=True))
        for embed in formula.rich.embeds:
            for token in embed.expression.tokens:
                if meant := meaning(card, formula, token):
                    start = embed.offset + token.start
                    found.add(Use(meant, formula.path, Span(start, start + len(meant.name))))
    return found


def meaning(card: FormulaCard, formula: Formula, token: Token) -> FormulaName | None:
    """Of `p.name`, that of `p`. None for a control, an item and a built-in function."""
    name = token.text.partition(".")[0]
    if token.type == "FUNCTION" and (let := card.lets.by_key.get(f"{token.text}(")):
        return FormulaName("function", let.name, let.path)
    if token.type != "FORMULA":
        return None
    if formula.let and name in (formula.let.parameters or ()):
        return FormulaName("parameter", name, formula.let.path)
    if name in formula.loops.declared:
        return FormulaName("loop variable", name, formula.loops.declared[name])
    return FormulaName("value", name, card.lets.by_key[name].path) if name in card.lets.values else None


def _declared_by(let: Let) -> Iterator[Use]:
    key = SIGNATURE.fullmatch(str(let.path[-1]))
    assert key
    name = FormulaName("value" if let.parameters is None else "function", let.name, let.path)
    yield Use(name, let.path, Span(*key.span("name")), declares=True, is_in_key=True)
    for word in re.compile(r"[^\s,]+").finditer(key.string, *key.span("parameters")) if let.parameters else ():
        yield Use(FormulaName("parameter", word[0], let.path), let.path, Span(*word.span()), True, True)


def names_beside_controls(card: FormulaCard) -> set[str]:
    """Those that would hide a control or an item of the same name."""
    return {use.name.name for use in uses(card) if use.name.kind != "function"}


def taken_names(card: FormulaCard, renamed: FormulaName) -> set[str]:
    """The names that it cannot have, because the card would break or change its meaning."""
    if renamed.kind == "function":
        return {*FUNCTIONS, *(let.name for let in card.lets.by_key.values() if let.parameters is not None)}
    taken = {*card.controls, *(node.item_name for node in card.nodes if node.is_list), *card.lets.values}
    locals_ = {use.name for use in uses(card) if use.name.kind in ("parameter", "loop variable")}
    return taken | {each.name for each in locals_ if renamed.kind == "value" or _share_a_scope(each, renamed)}


def _share_a_scope(one: FormulaName, other: FormulaName) -> bool:
    outer, inner = sorted(
        (each.path[:-1] if each.kind == "loop variable" else each.path for each in (one, other)), key=len
    )
    return inner[: len(outer)] == outer


def signature_of(let: Let) -> str:
    return let.name if let.parameters is None else f"{let.name}({', '.join(let.parameters)})"
