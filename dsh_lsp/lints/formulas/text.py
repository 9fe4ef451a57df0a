"""What is wrong in the text around a card's formulas, and formulas that stand where they do not run."""

import re
from collections.abc import Iterator
from typing import Any

from dsh_lsp.catalog.additions import BareFormula
from dsh_lsp.catalog.shapes import Code, Condition, Plotted, RichString, Scalar, Shape, Text, Url
from dsh_lsp.compiler.checked import PlainText, Site
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.lints import charts, delimiters, markup
from dsh_lsp.lints.card import is_plain_words, lint_plain_text
from dsh_lsp.lints.delimiters import LITERAL_EXPRESSION
from dsh_lsp.lints.stray_characters import accidental_escapes, stray_braces
from dsh_lsp.model.caches import cached
from dsh_lsp.model.findings import Finding, TextFinding
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.code import free_locals
from dsh_lsp.semantics.scopes import scoping_of
from dsh_lsp.syntax.expression import MAX_FORMULA_LENGTH
from dsh_lsp.syntax.rich_text import Embed, RichText, Run, parse_rich_text

_OPEN_LINK = re.compile(r"\[[^\[\]]+\]\([^)\s]*\Z")
_DEEPEST_DATA = 16

Lookalikes = tuple[tuple[tuple[str, ...], TextFinding], ...]


def lint_string(card: FormulaCard, site: Site) -> Iterator[Finding]:
    if site in card.quoted:
        yield from _quoted_formulas(card, site)
        return
    found, lookalikes = _lint_text(site.rich, site.shape)
    yield from (each.finding(site.path) for each in found)
    for needed, each in lookalikes:
        if set(needed) <= set(card.names_at(site)):
            yield each.finding(site.path)
    if "](" in site.rich.text and isinstance(site.shape, RichString):
        yield from _live_addresses(card, site)


@cached
def _lint_text(rich: RichText, shape: Shape) -> tuple[tuple[TextFinding, ...], Lookalikes]:
    if is_plain_words(rich, shape) or isinstance(shape, BareFormula | Condition):
        return (), ()
    found = list(accidental_escapes(rich.text))
    if rich.problems or isinstance(shape, Code | Url):
        return tuple(found), ()
    found += stray_braces(rich)
    found += delimiters.legacy_delimiters(rich)
    lookalikes = tuple(delimiters.lookalikes(rich, has_formulas=True))
    if isinstance(shape, Text):
        found += markup.markup_in_text(
            rich, is_parsed=isinstance(shape, RichString) and shape.markup, has_formulas=True
        )
    elif isinstance(shape, Plotted) and not (rich.embeds or found or lookalikes):
        found += charts.non_numeric_value(rich, [])
    return tuple(found), lookalikes


def _live_addresses(card: FormulaCard, site: Site) -> Iterator[Finding]:
    before, bounds = "", iter(card.bound(site))
    for part in site.rich.parts:
        if isinstance(part, Run):
            before = (before + part.text)[-2500:]
            continue
        json = (bound := next(bounds)).code.json
        if _OPEN_LINK.search(before) and (free_locals(json) or card.controls_read_by(bound.code.references)):
            message = "a link's address must be constant, so the reader sees the brackets and no link"
            help = "use a `link` node for each address, with `visibleWhen` or in a loop over constant data"
            yield TextFinding(markup.BROKEN_MARKUP, part.start, part.end, message, help).finding(site.path)
            before += " "
        before += "x"


def _quoted_formulas(card: FormulaCard, site: Site) -> Iterator[Finding]:
    """Code that reads none of the card's names only quotes the syntax."""
    names = set(card.names_at(site))
    if not any(names.intersection(scoping_of(embed.expression).free_names) for embed in site.rich.embeds):
        return
    for embed, bound in zip(site.rich.embeds, card.bound(site), strict=True):
        unknown = [name for name in scoping_of(embed.expression).free_names if name not in names]
        if unknown or bound.problems:
            why = f"there is no name {code(unknown[0])}" if unknown else bound.problems[0].message
            message, help = (
                f"{why}, so all of this code is shown as it stands",
                "mend it; to show `{=`, write `{= '{=' }`",
            )
            yield TextFinding(LITERAL_EXPRESSION, embed.start, embed.end, message, help).finding(site.path)
            return


def _known_formula(card: FormulaCard, text: str) -> Embed | None:
    """The first that reads only the card's own names."""
    for embed in parse_rich_text(text, (), MAX_FORMULA_LENGTH, True).embeds:
        names = scoping_of(embed.expression).free_names
        if names and embed.expression.terms and all(map(card.declares, names)):
            return embed
    return None


def lint_constant_text(card: FormulaCard, plain: PlainText) -> Iterator[Finding]:
    yield from lint_plain_text(plain)
    if isinstance(plain.shape, Code | Url | Scalar) or not ("{" in plain.text or "<" in plain.text):
        return
    if "{{" in plain.text and (embed := _known_formula(card, plain.text)):
        message, help = "`{{ }}` opens no formula in this field, so it is shown raw", "write `{= … }`"
        yield TextFinding(LITERAL_EXPRESSION, embed.start, embed.end, message, help).finding(plain.path)
        return
    for needed, found in delimiters.lookalikes(RichText(plain.text, (Run(0, plain.text),)), has_formulas=True):
        if all(map(card.declares, needed)):
            yield found.finding(plain.path)


def formulas_in_data(card: FormulaCard) -> Iterator[Finding]:
    for let in (let for let in card.all_lets if isinstance(let.data, list | dict)):
        for path, text in _strings_with_openers(let.data, let.path):
            if embed := _known_formula(card, text):
                message = "the strings of constant data are text, so this formula is shown raw"
                help = "write the whole entry as one formula, such as `[{name: 'A', cost: price * 2}]`"
                yield TextFinding(LITERAL_EXPRESSION, embed.start, embed.end, message, help).finding(path)
                break


def _strings_with_openers(data: Any, path: JsonPath) -> Iterator[tuple[JsonPath, str]]:
    for key, member in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(member, str) and "{=" in member:
            yield (*path, key), member
        elif isinstance(member, list | dict) and len(path) < _DEEPEST_DATA:
            yield from _strings_with_openers(member, (*path, key))
