"""Fixes for calls and powers, and for the names, functions and loops of a card with formulas."""

import re

from dsh_lsp.catalog.values import Subset
from dsh_lsp.compiler.checked import Card, Site
from dsh_lsp.compiler.references import UNKNOWN_NAME
from dsh_lsp.fixes.javascript import CardNames, as_formula
from dsh_lsp.fixes.scene import Advice, Fixer, Scene
from dsh_lsp.fixes.spelling import correct_name, correct_reference
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.meanings import meaning_at
from dsh_lsp.formulas.records import Records
from dsh_lsp.formulas.references import UnknownFormulaName
from dsh_lsp.model.findings import Finding, Rule
from dsh_lsp.model.fixes import Change, Fix, Remove, SetValue, Splice, unsafe_fix
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import code, codes, nearest
from dsh_lsp.semantics.binder import UnknownFunction
from dsh_lsp.semantics.functions import public_functions
from dsh_lsp.semantics.rules import INVALID_LOOP
from dsh_lsp.syntax.expression import MAX_FORMULA_LENGTH, parse_formula
from dsh_lsp.syntax.expression_writer import literal
from dsh_lsp.syntax.formula_habits import ForeignCall, formula_for
from dsh_lsp.syntax.rich_text import Embed, parse_rich_text

_NO_VALUE = "no word stands for no value: give a fallback with `x ?? 0`, or test for an empty box with `x == ''`"
_INSTEAD_OF_NAMES = {
    **dict.fromkeys(("null", "undefined", "None", "nil", "NaN"), _NO_VALUE),
    **dict.fromkeys(("Infinity", "inf"), "there is no infinity; write a large number, such as `1e15`"),
}
_FILTER_KEYS = ("if", "where", "filter")
_FIELD = re.compile(r"\.(\w+)")


def _sites(scene: Scene) -> dict[JsonPath, Site]:
    return {site.path: site for site in scene.card.stray_sites} | scene.sites


def expression_of(finding: Finding, scene: Scene) -> tuple[Site, Embed] | None:
    site, start = scene.once(_sites).get(finding.place.path), finding.place.span.start
    embeds = [embed for embed in site.rich.embeds if embed.start <= start <= embed.end] if site else []
    return (site, embeds[-1]) if site and embeds else None


def _records(scene: Scene) -> Records:
    assert isinstance(scene.card, FormulaCard)
    return Records(scene.card)


def _card_names(scene: Scene) -> CardNames:
    card = scene.card
    single_values = {
        name for name, node in card.controls.items() if not (isinstance(node.takes, Subset) or node.is_list)
    }
    if not isinstance(card, FormulaCard):
        return CardNames(card.controls, (), single_values, has_formulas=False)
    has_length_field = "length" in scene.once(_records).declared_in(None)
    return CardNames({*card.controls, *card.lets}, card.functions, single_values, True, has_length_field)


def rewrite_calls(finding: Finding, fact: object, scene: Scene) -> Fix | None:
    """Rewrites the whole expression: as a formula if the card takes formulas, or else with the host's operators."""
    if (found := expression_of(finding, scene)) is None:
        return None
    (site, embed), card = found, scene.card
    reading = as_formula(embed.expression.text, scene.once(_card_names))
    if reading is None or (card.has_formulas and reading.formula == embed.expression.text):
        return None
    if not (changes := _changes_for(reading.formula, card, site, embed)):
        return None
    title = f"write {code(reading.formula)}" if card.has_formulas else "rewrite it with operators"
    # Beside another mistake, such as a prefix `+`, the call may not mean what it seems to.
    is_sure = reading.is_sure and not parse_formula(reading.formula).problems
    return Fix(title, card.has_formulas and is_sure, changes)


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
    # The author may have meant to define this function, so even a close match with a built-in one is only a guess.
    if meant := correct_name(fact.name, names):
        is_safe = meant.is_safe and meant.name in scene.card.functions
        return Fix(f"write {code(meant.name)}", is_safe, (Splice(finding.place, meant.name),))
    return Advice(f"the functions are {codes(names, 'and', most=len(names))}")


def _unknown_name(finding: Finding, fact: UnknownFormulaName, scene: Scene) -> Advice | Fix:
    card, place, (site, name, has_locals) = scene.card, finding.place, fact
    assert isinstance(card, FormulaCard)
    names, field = card.names_at(site), _FIELD.match(site.rich.text, place.span.end)

    def write(new: str, end: int = place.span.end, *, is_safe: bool = False) -> Advice:
        splice = Splice(place._replace(span=Span(place.span.start, end)), new)
        return Advice(f"did you mean {code(new)}?", Fix(f"write {code(new)}", is_safe, (splice,)))

    if name in ("Math", "math") and (fix := rewrite_calls(finding, fact, scene)):
        return fix
    if name in _INSTEAD_OF_NAMES:
        return Advice(_INSTEAD_OF_NAMES[name])
    if name in ("True", "False", "TRUE", "FALSE") and name.lower() not in map(str.lower, names):
        return write(name.lower(), is_safe=True)
    key = field[1] if field else name
    if field and key in card.controls and name in ("state", "this", "values", "form"):
        return write(key, field.end())
    owners = _locals_with_field(key, card, site, scene)
    if len(owners) == 1:
        return write(f"{owners[0]}.{key}", field.end() if field else place.span.end)
    # A formula's own name is not suggested, since that would make a cycle.
    known = [each for each in names if each not in card.lets or card.lets[each].site is not site]
    if meant := correct_reference(name, known, has_locals=has_locals, used=scene.words_in(site)):
        return write(meant.name, is_safe=meant.is_safe)
    return _without_a_match(name, known, site, finding, scene)


def _without_a_match(name: str, known: list[str], site: Site, finding: Finding, scene: Scene) -> Advice:
    card = scene.card
    assert isinstance(card, FormulaCard)
    if name in card.functions or name in public_functions():
        signature = card.signatures[name] if name in card.functions else public_functions()[name].signature
        if name in card.functions or not nearest(name, known):
            return Advice(
                f"to call the function, write {code(str(signature))}; the names here are {codes(known, 'and')}"
            )
    if control := next((node for node in card.nodes if node.id == name and node.in_list), None):
        rows = control.in_list and control.in_list.id
        total = code(f"sum(row.{name} for row in {rows or 'rows'})")
        return Advice(
            f"it has a value for each row: write {total}" + ("" if rows else ', and give the list `"id": "rows"`')
        )
    if near := nearest(name, [each for each in known if each not in scene.words_in(site)]):
        return Advice(f"did you mean {code(near)}?")
    return Advice(f"the names here are {codes(known, 'and')}", braces_as_text(finding, scene))


def _locals_with_field(key: str, card: FormulaCard, site: Site, scene: Scene) -> list[str]:
    """The loops' variables, parameters and rows around a site whose records have this field."""
    records = scene.once(_records)
    symbols = filter(None, (meaning_at(card, site, name) for name in card.locals_at(site)))
    return [symbol.name for symbol in symbols if key in records.declared_in(records.group_of(symbol))]


def braces_as_text(finding: Finding, scene: Scene) -> Fix | None:
    """Keeps `{{ }}` as text, since an unknown name in it is often a sample of another template language."""
    site, embed = expression_of(finding, scene) or (None, None)
    if not (site and embed and embed.offset > embed.start and site.rich.text.startswith("{{", embed.start)):
        return None
    sample = f"{{= {literal(site.rich.text[embed.start : embed.end])} }}"
    return unsafe_fix(
        "show the braces as text", Splice(Place(site.path, "string", Span(embed.start, embed.end)), sample)
    )


def _length_of_text(finding: Finding, fact: None, scene: Scene) -> Fix | None:
    """Fixes the `.length` of a text, as in `note.length > 0`. The type checker itself fixes that of a list."""
    site = scene.sites.get(finding.place.path)
    is_length = site is not None and site.rich.text[slice(*finding.place.span)] == "length"
    return rewrite_calls(finding, fact, scene) if is_length and scene.card.has_formulas and not finding.fix else None


def _filter_in_loop(finding: Finding, fact: None, scene: Scene) -> Fix | None:
    """Moves a loop's `if` into a comprehension in its `in`."""
    path, key = finding.path[:-1], finding.path[-1]
    loop = scene.request.document.find(path).node.value
    if key not in _FILTER_KEYS or not (isinstance(loop, dict) and isinstance(name := loop.get("for"), str)):
        return None
    keys = ["in"] if "in" in loop else ["from", "to", *(["step"] if "step" in loop else [])]
    test, *sources = formulas = [_as_bare_formula((*path, each), loop.get(each), scene) for each in (key, *keys)]
    if None in formulas:
        return None
    values = sources[0] if "in" in loop else f"seq({', '.join(map(str, sources))})"
    removals = (Remove((*path, each)) for each in (key, *keys) if each != "in")
    filtered = SetValue((*path, "in"), f"[{name} for {name} in {values} if {test}]")
    return unsafe_fix("filter the values in `in`", *removals, filtered)


def _as_bare_formula(path: JsonPath, value: object, scene: Scene) -> str | None:
    if isinstance(value, str):
        rich = parse_rich_text(value, (), MAX_FORMULA_LENGTH, True)
        return rich.embeds[0].expression.text if rich.is_one_expression else None if "{=" in value else value
    if isinstance(value, list) and all(type(item) in (float, str) and "{=" not in str(item) for item in value):
        return f"[{', '.join(map(literal, value))}]"
    return scene.text_of(path, value) if isinstance(value, float) else None


FIXERS: dict[type | Rule, Fixer] = {
    ForeignCall: rewrite_calls,
    UnknownFunction: _unknown_function,
    UnknownFormulaName: _unknown_name,
    UNKNOWN_NAME: _length_of_text,
    INVALID_LOOP: _filter_in_loop,
}
