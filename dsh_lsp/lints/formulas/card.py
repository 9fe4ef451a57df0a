"""Running every lint on a card with formulas. Types settle most questions, and trials answer the rest."""

from collections.abc import Collection, Iterator

from dsh_lsp.catalog.shapes import Condition
from dsh_lsp.catalog.values import Subset
from dsh_lsp.compiler.checked import CardNode, Site
from dsh_lsp.compiler.references import UNKNOWN_NAME
from dsh_lsp.compiler.request import Request
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.lints import controls
from dsh_lsp.lints.card import may_hide_a_use
from dsh_lsp.lints.formula_rules import UNQUOTED_DATE
from dsh_lsp.lints.formulas import charts, expressions, fields, figures, text
from dsh_lsp.lints.formulas.no_value import LostValues
from dsh_lsp.lints.formulas.search import Searches
from dsh_lsp.lints.type_faults import STRING_ADDITION, TYPE_MISMATCH
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath
from dsh_lsp.runtime.submission import row_labels
from dsh_lsp.semantics.code import NOTHING
from dsh_lsp.semantics.names import Round
from dsh_lsp.semantics.rules import INVALID_CALL
from dsh_lsp.semantics.scopes import scoping_of
from dsh_lsp.semantics.steps import deep_recursion
from dsh_lsp.semantics.values import show
from dsh_lsp.syntax.javascript import trim

_CAUSES_OF_NO_VALUE = (TYPE_MISMATCH, STRING_ADDITION, UNQUOTED_DATE, UNKNOWN_NAME, INVALID_CALL)


def lint_formula_card(card: FormulaCard, request: Request) -> list[Finding]:
    """A place gets one finding, however many loops and figures lead to it."""
    if card.is_oversized:
        return []
    first: dict[object, Finding] = {}
    with deep_recursion():
        for finding in _lint(card, request):
            first.setdefault((finding.place, finding.path, finding.severity), finding)
    return list(first.values())


def _lint(card: FormulaCard, request: Request) -> Iterator[Finding]:
    searches = Searches(card)
    yield from (in_strings := [finding for site in card.sites for finding in text.lint_string(card, site)])
    yield from (in_texts := [finding for plain in card.plain_texts for finding in text.lint_constant_text(card, plain)])
    yield from text.formulas_in_data(card)
    sites = [site for site, typings in card.types.typings.items() if typings and not site.rich.problems]
    sites = [site for site in sites if site not in card.types.shared]
    sites = [site for site in sites if not (site in card.types.hidden or site in card.quoted)]
    errors = {error.path for error in card.type_errors}
    certain = [each for each in _lint_formulas(card, sites) if not (each.path in errors and each.rule is TYPE_MISMATCH)]
    yield from certain
    yield from _try_values(searches, sites, certain + card.type_errors)
    yield from _lint_nodes(searches, sites)
    all_controls = [node for node in card.nodes if node.is_control and not node.is_list]
    for node in all_controls:
        yield from controls.bad_starting_value(card, node)
        yield from controls.ineffective_required(card, node)
    yield from controls.cannot_submit(card, all_controls)
    if card.ask:
        yield from controls.confusing_message(_lines(card, all_controls))
    elif not may_hide_a_use(request, in_strings + in_texts):
        yield from controls.unused_controls(card, _names_read(searches))


def _lint_formulas(card: FormulaCard, sites: list[Site]) -> Iterator[Finding]:
    has_checklists = any(isinstance(domain.takes, Subset) for domain in card.types.domains.values())
    compared = []
    for site in sites:
        for index, typing in enumerate(card.types.typings[site]):
            if not typing.types:
                continue
            found = list(expressions.lint_formula(site.rich, index, site.shape, typing))
            for call in card.types.typings_of(site, index) if site.bindings else ():
                found += expressions.lint_call(site.rich, site.shape, call) if call is not typing else ()
            offset = site.rich.embeds[index].offset
            yield from (each.finding(site.path, offset) for each in found)
            if has_checklists and "=" in typing.expression.text:
                pairs = expressions.checklist_comparisons(site.rich, index, site.shape, typing)
                compared += [(domain, each and each.finding(site.path, offset)) for domain, each in pairs]
    understood = {domain for domain, finding in compared if finding is None}
    yield from (finding for domain, finding in compared if finding and domain not in understood)


def _try_values(searches: Searches, sites: list[Site], certain: list[Finding]) -> Iterator[Finding]:
    """`certain` are the faults that types have shown. What only follows from one of them is left out."""
    card, lost = searches.card, LostValues(searches)
    by_path: dict[JsonPath, list[Finding]] = {}
    for finding in certain:
        by_path.setdefault(finding.path, []).append(finding)
    named = {let.site for let in card.all_lets}
    typings = (typing for site in sites for typing in card.types.typings_of(site) if "%" in site.rich.text)
    has_remainders, guards = any(map(figures.has_negative_remainder, typings)), []
    for site in sites:
        if site in named or site in card.constants or _is_fixed_at_compile_time(card, site):
            continue
        found = [*lost.at(site), *fields.unsuitable_values(searches, site)]
        if figures.is_shown_as_text(site.shape):
            found += figures.unrounded(searches, site)
            found += figures.negative_remainders(searches, site) if has_remainders else ()
        placed = [each.finding(card, site) for each in found]
        yield from (each for each in placed if not any(_follows(each, known) for known in by_path.get(each.path, ())))
        if isinstance(site.shape, Condition) and not (found or (by_path and _uses_any(card, site, by_path))):
            guards.append(site)
    yield from fields.never_visible(searches, guards)


def _follows(finding: Finding, known: Finding) -> bool:
    """One wrong type is one finding, however often its string uses it."""
    if known.rule not in _CAUSES_OF_NO_VALUE:
        return False
    mine, theirs = finding.place.span, known.place.span
    return finding.rule is TYPE_MISMATCH or (mine.start <= theirs.start and theirs.end <= mine.end)


def _uses_any(card: FormulaCard, site: Site, paths: Collection[JsonPath]) -> bool:
    used = card.reach(card.code_of(site).references)
    lets = [(card.lets if kind == "name" else card.functions).get(name) for kind, name in used]
    return site.path in paths or any(let and let.path in paths for let in lets)


def _is_fixed_at_compile_time(card: FormulaCard, site: Site) -> bool:
    """The compiler has worked out the items of a list whose rows are in the state, and reports their faults."""
    owner = card.owner_of(site)
    return owner in card.list_ids and owner is not None and site.path[: len(owner.path) + 1] == owner.path_of("items")


def _lint_nodes(searches: Searches, sites: list[Site]) -> Iterator[Finding]:
    inside = {site.owner_index: site for site in sites}
    for node in searches.card.nodes:
        if node.model.is_chart:
            yield from charts.lint_chart(searches, node, inside.get(node.index))
        if node.model.header_field and node.index in inside:
            yield from charts.uneven_lengths(searches, node, inside[node.index])


def _lines(card: FormulaCard, all_controls: list[CardNode]) -> Iterator[controls.Line]:
    """The copies that a loop makes have one text for their labels, so it is what they show that counts."""
    machine = card.machine()
    for node in all_controls:
        label, owner, words, rows = node.get("label"), node.in_list, "", []
        if isinstance(label, Site):
            has_rounds = any(isinstance(each, Round) for each in label.bindings) and not owner
            names = {name for embed in label.rich.embeds for name in scoping_of(embed.expression).free_names}
            words = trim(label.rich.text)
            if has_rounds and names:
                code = card.code_of(label)
                is_live = not card.is_sound(code) or card.controls_read_by(code.references)
                words = f"{words} {node.id}" if is_live else show(machine.evaluate(code, as_text=True))
            start = card.start.get(card.list_ids.get(owner, "")) if owner else None
            if owner and isinstance(start, list) and names.isdisjoint(card.locals_at(label)):
                name = owner.get("itemLabel")
                # The reader can still name a row that starts without a name.
                rows = [each for each in row_labels(start, name) if each] if not isinstance(name, Site) else []
        guards = card.guards_of(label) if isinstance(label, Site) else []
        yield controls.Line(node, words, tuple(_identity(card, guard) for guard in guards), rows)


def _identity(card: FormulaCard, guard: Site) -> str:
    """A condition that reads a loop's value is another one in each copy."""
    names = scoping_of(guard.rich.embeds[0].expression).free_names
    return f"{guard.rich.text} {guard.owner_index}" if card.locals_at(guard).keys() & names else guard.rich.text


def _names_read(searches: Searches) -> set[str] | None:
    """None if a broken formula or a misspelt name may hide a use."""
    card = searches.card
    sites = [site for site in card.sites if site.rich.embeds and site not in card.quoted]
    codes = [bound.code for site in sites for bound in card.bound(site)]
    if (
        NOTHING in codes
        or card.stray_sites
        or card.has_gaps
        or card.lacks_names
        or any(site.rich.problems for site in sites)
    ):
        return None
    references = set().union(*[code.references for code in codes])
    references |= {
        each for reference in references if reference.kind == "library" for each in searches.reach(reference)
    }
    names = {name for kind, name in references if kind == "name"}
    return names if all(card.declares(name) or card.is_added(name) for name in names) else None
