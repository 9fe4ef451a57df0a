"""The names and calls in a card's formulas: each must mean something where it stands."""

from collections.abc import Iterator
from typing import NamedTuple

from dsh_lsp.catalog.values import OneOption, Subset
from dsh_lsp.compiler.checked import Site
from dsh_lsp.compiler.references import UNKNOWN_NAME, check_state, would_be_constants
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import Place, Span
from dsh_lsp.model.wording import code
from dsh_lsp.semantics.binder import Bound
from dsh_lsp.semantics.functions import CONSTANTS
from dsh_lsp.semantics.rules import INVALID_CALL, INVALID_LET
from dsh_lsp.semantics.scopes import scoping_of
from dsh_lsp.syntax.rich_text import Embed


class UnknownFormulaName(NamedTuple):
    site: Site
    name: str
    has_locals: bool  # A loop, a parameter or an item is in scope, and may be what was meant.


def check_formulas(card: FormulaCard, needed_names: set[str], *, is_shared_file: bool) -> Iterator[Finding]:
    """A loop that is broken might have made any id, but for the `needed_names`, which may be why it is broken."""
    spec = card.spec
    # In a lone node, or a card whose nodes could not be read, a name may be declared elsewhere.
    is_whole = spec is not None and (bool(card.nodes) or is_shared_file) and not card.is_fragment
    excused = set(CONSTANTS)
    if card.has_gaps:
        excused |= {name for site in card.sites for name in site.rich.names} - needed_names
    elif spec and is_whole:
        yield from check_state(card, spec) if spec.get("controls") else ()
        excused |= would_be_constants(card, spec)
    for name in (name for name in card.lets if name in card.controls and not card.lets[name].file):
        message = f"{code(name)} is already the id of a control"
        yield INVALID_LET.at(Place(card.lets[name].path, "key"), message, "give one of them another name")
    if card.lacks_names:
        return
    for site in [site for site in (*card.sites, *card.test_sites) if site.rich.embeds]:
        found = list(_mistakes_in(card, site, excused if is_whole else None))
        if found and site.path[-1] == "code":
            card.quoted.add(site)
        else:
            yield from found


def _mistakes_in(card: FormulaCard, site: Site, excused: set[str] | None) -> Iterator[Finding]:
    for embed, bound in zip(site.rich.embeds, card.bound(site), strict=True):
        yield from (problem.finding(site.path, embed.offset) for problem in bound.problems)
        if excused is not None:
            yield from _unknown_names(card, site, embed, excused) or _wrong_controls(card, site, embed, bound)


def _unknown_names(card: FormulaCard, site: Site, embed: Embed, excused: set[str]) -> list[Finding]:
    scoping = scoping_of(embed.expression)
    strange = [token for token in scoping.free if not card.declares(token.text) and token.text not in excused]
    locals_ = card.locals_at(site) if strange else {}
    has_locals = bool(locals_) or any(token.type == "VARIABLE" for token in embed.expression.tokens if strange)
    return [
        UNKNOWN_NAME.at(
            Place(site.path, "string", Span(embed.offset + token.start, embed.offset + token.end)),
            f"there is no name {code(token.text)} here",
            fact=UnknownFormulaName(site, token.text, has_locals),
        )
        for token in strange
        if token.text not in locals_
    ]


def _wrong_controls(card: FormulaCard, site: Site, embed: Embed, bound: Bound) -> Iterator[Finding]:
    """`label` and `picked` look up a control's options, so they need the control and not only its value."""
    for term, function, key in bound.controls:
        control = card.control_for(key)
        wanted = (OneOption, Subset) if function is None else OneOption if function.table == "labels" else Subset
        is_right = (isinstance(control.takes, wanted) or not control.kind) if control else card.has_gaps
        if is_right:
            continue
        if function is None:
            message, help = "this argument must be the id of a control with options", "the function asks for them"
        elif function.table == "labels":
            message = f"{code(function.name)} takes the id of a select, radio or choice"
            help = "for an id that is worked out, write `label(value(…))`; for a checklist, use `picked`"
        else:
            message, help = f"{code(function.name)} takes the id of a checklist", "any other control is its own value"
        place = Place(site.path, "string", Span(embed.offset + term.start, embed.offset + term.end))
        yield INVALID_CALL.at(place, message, help)
