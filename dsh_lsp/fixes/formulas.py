"""Fixes for calls and powers, and for the names and functions in a card with formulas."""

from dsh_lsp.catalog.values import Subset
from dsh_lsp.compiler.checked import Card, Site
from dsh_lsp.fixes.javascript import as_formula
from dsh_lsp.fixes.scene import Advice, Fixer, Scene
from dsh_lsp.fixes.spelling import correct_name, correct_reference
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.references import UnknownFormulaName
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Change, Fix, Splice
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import code, codes
from dsh_lsp.semantics.binder import UnknownFunction
from dsh_lsp.semantics.functions import public_functions
from dsh_lsp.syntax.expression import parse_expression
from dsh_lsp.syntax.expression_habits import ForeignCall
from dsh_lsp.syntax.formula_habits import formula_for
from dsh_lsp.syntax.rich_text import Embed


def _sites(scene: Scene) -> dict[JsonPath, Site]:
    return {site.path: site for site in scene.card.stray_sites} | scene.sites


def _expression_of(finding: Finding, scene: Scene) -> tuple[Site, Embed] | None:
    site, start = scene.once(_sites).get(finding.place.path), finding.place.span.start
    embeds = [embed for embed in site.rich.embeds if embed.start <= start <= embed.end] if site else []
    return (site, embeds[-1]) if site and embeds else None


def rewrite_calls(finding: Finding, fact: object, scene: Scene) -> Fix | None:
    """The whole expression at once: as a formula where the card takes them, and else with the host's operators."""
    if (found := _expression_of(finding, scene)) is None:
        return None
    (site, embed), card = found, scene.card
    checklists = frozenset(name for name, control in card.controls.items() if isinstance(control.takes, Subset))
    reading, has_formulas = as_formula(embed.expression.text, checklists), isinstance(card, FormulaCard)
    if reading is None or (has_formulas and reading.formula == embed.expression.text):
        return None
    if not (changes := _changes_for(reading.formula, card, site, embed)):
        return None
    title = f"write {code(reading.formula)}" if has_formulas else "rewrite it with operators"
    # Beside another mistake, such as a prefix `+`, the call may not mean what it seems to.
    is_safe = has_formulas and reading.is_sure and not parse_expression(reading.formula, formulas=True).problems
    return Fix(title, is_safe, changes)


def _changes_for(formula: str, card: Card, site: Site, embed: Embed) -> tuple[Change, ...]:
    if card.has_formulas:
        span = Span(embed.offset, embed.offset + len(embed.expression.text))
        return (Splice(Place(site.path, "string", span), formula),)
    from dsh_lsp.export.rewriting import changes_for  # Only a plain card's rewrite pays for the import.

    return changes_for(formula, card, site, embed)


def _unknown_function(finding: Finding, fact: UnknownFunction, scene: Scene) -> Advice | Fix:
    assert isinstance(scene.card, FormulaCard)
    if fact.name in scene.card.lets:
        name = code(fact.name)
        return Advice(f"{name} has no parameters; to give it one, name it {code(fact.name + '(x)')} in `let`")
    if fix := rewrite_calls(finding, fact, scene):
        return fix
    if formula := formula_for(fact.name):
        return Advice(f"write {code(formula)}")
    names = [*scene.card.functions, *public_functions()]
    # It may be a function that the author meant to define, so even a built-in one is not a sure reading of a typo.
    if meant := correct_name(fact.name, names):
        return Fix(f"write {code(meant.name)}", meant.is_safe, (Splice(finding.place, meant.name),))
    return Advice(f"the functions are {codes(names, 'and', most=30)}")


def _unknown_name(finding: Finding, fact: UnknownFormulaName, scene: Scene) -> Advice | Fix:
    assert isinstance(scene.card, FormulaCard)
    if fix := rewrite_calls(finding, fact, scene):
        return fix
    names = scene.card.names_at(fact.site)
    # A formula that is made to use itself would only have another error.
    known = [name for name in names if name != finding.path[-1]]
    if meant := correct_reference(fact.name, known, has_locals=fact.has_locals, used=scene.words_in(fact.site)):
        fix = Fix(f"write {code(meant.name)}", meant.is_safe, (Splice(finding.place, meant.name),))
        return Advice(f"did you mean {code(meant.name)}?", fix)
    return Advice(f"the names here are {codes(names, 'and')}")


FIXERS: dict[type, Fixer] = {
    ForeignCall: rewrite_calls,
    UnknownFunction: _unknown_function,
    UnknownFormulaName: _unknown_name,
}
