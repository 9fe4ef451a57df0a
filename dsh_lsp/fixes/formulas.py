"""Fixes for calls and powers, and for any finding of a card with formulas."""

from dsh_lsp.catalog.values import Subset
from dsh_lsp.compiler.checked import Site
from dsh_lsp.fixes.javascript import as_formula
from dsh_lsp.fixes.scene import Advice, Fixer, Scene
from dsh_lsp.fixes.spelling import correct_name, correct_reference
from dsh_lsp.formulas.binding import UnknownFormulaName, UnknownFunction
from dsh_lsp.formulas.card import FormulaCard, Unrolled
from dsh_lsp.formulas.functions import FUNCTIONS
from dsh_lsp.formulas.rewriting import changes_for
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Change, Dissolve, Fix, InsertBeside, Quote, Remove, SetValue, Splice, Unwrap
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.wording import code, codes
from dsh_lsp.syntax.expression import parse_expression
from dsh_lsp.syntax.expression_habits import ForeignCall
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
    if not (changes := changes_for(reading.formula, card, site, embed)):
        return None
    title = f"write {code(reading.formula)}" if has_formulas else "rewrite it with operators"
    # Beside another mistake, such as a prefix `+`, the call may not mean what it seems to.
    is_safe = has_formulas and reading.is_sure and not parse_expression(reading.formula, formulas=True).problems
    return Fix(title, is_safe, changes)


def _unknown_function(finding: Finding, fact: UnknownFunction, scene: Scene) -> Advice | Fix:
    assert isinstance(scene.card, FormulaCard)
    lets = scene.card.lets.by_key
    names = [*(let.name for let in lets.values() if let.parameters is not None), *FUNCTIONS]
    if fact.name in lets:
        return Advice(
            f"{code(fact.name)} has no parameters; to give it one, name it {code(fact.name + '(x)')} in `let`"
        )
    if fix := rewrite_calls(finding, fact, scene):
        return fix
    # It may be a function that the author meant to define, so even a built-in one is not a sure reading of a typo.
    if meant := correct_name(fact.name, names):
        return Fix(f"write {code(meant.name)}", meant.is_safe, (Splice(finding.place, meant.name),))
    return Advice(f"the functions are {codes(names, 'and', most=30)}")


def _unknown_name(finding: Finding, fact: UnknownFormulaName, scene: Scene) -> Advice | Fix:
    found = _expression_of(finding, scene)
    used = scene.words_in(found[0]) if found else frozenset()
    if fix := rewrite_calls(finding, fact, scene):
        return fix
    # A formula that is made to use itself would only have another error.
    known = [name for name in fact.known if name != finding.path[-1]]
    if meant := correct_reference(fact.name, known, has_locals=has_locals(finding, scene), used=used):
        fix = Fix(f"write {code(meant.name)}", meant.is_safe, (Splice(finding.place, meant.name),))
        return Advice(f"did you mean {code(meant.name)}?", fix)
    if finding.place.path[-2:-1] == ("let",) and "." in fact.name:
        return Advice('`let` sees no item and no loop; pass the value in, as in `"line(price)": "price * 2"`')
    return Advice(f"the names here are {codes(fact.known, 'and')}" if fact.known else "a name is a control's `id`")


def has_locals(finding: Finding, scene: Scene) -> bool:
    """Whether a loop, a parameter or a list's item is in scope."""
    path = scene.card.written_path(finding.place.path) if isinstance(scene.card, FormulaCard) else finding.place.path
    return "each" in path or "template" in path or "(" in str(path[-1])


def _on_unrolled(finding: Finding, fact: Unrolled, scene: Scene) -> Advice:
    """The fix is worked out on the unrolled card, and is kept if it can be made to what was written."""
    card = scene.card
    assert isinstance(card, FormulaCard)
    help, fix = scene.once(_unrolled_scene).advice_for(fact.original)
    changes = [_as_written(change, card) for change in fix.changes] if fix else []
    if fix is None or None in changes:
        return Advice(help)
    # Every copy that a loop makes asks for the same change.
    once = {repr(change): change for change in changes if change}
    return Advice(help, fix._replace(changes=tuple(once.values())))


def _unrolled_scene(scene: Scene) -> Scene:
    assert isinstance(scene.card, FormulaCard)
    originals = [each.fact.original if isinstance(each.fact, Unrolled) else each for each in scene.findings]
    return scene.about(scene.card.request, originals)


def _as_written(change: Change, card: FormulaCard) -> Change | None:
    """None if it would lose a loop or a formula, or write one round's values into all of them."""
    unrolling = card.unrolling
    if isinstance(change, Splice):
        path = change.place.path
        is_lost = unrolling.differs_within(path)
        return None if is_lost else change._replace(place=change.place._replace(path=card.written_path(path)))
    path = change.path
    if isinstance(change, SetValue):
        # Its value may also have been made from one that a formula beside it gave.
        is_lost = unrolling.differs_within(path) or any(
            other[: len(path) - 1] == path[:-1] for other in unrolling.computed
        )
    elif isinstance(change, Quote | Unwrap):
        is_lost = unrolling.differs_within(path)
    elif isinstance(change, Remove | InsertBeside | Dissolve):
        is_lost = unrolling.is_repeated(path)
    else:
        is_lost = card.is_source and path[-1:] == ("spec",)
    return None if is_lost else change._replace(path=card.written_path(path))


FIXERS: dict[type, Fixer] = {
    ForeignCall: rewrite_calls,
    UnknownFunction: _unknown_function,
    UnknownFormulaName: _unknown_name,
    Unrolled: _on_unrolled,
}
