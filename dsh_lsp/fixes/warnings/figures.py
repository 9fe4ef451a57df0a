"""Rounding and padding numbers. A plain card has no functions, so it gets the export's rewrite of the call."""

from dsh_lsp.fixes.scene import Fixer, Scene
from dsh_lsp.lints.figures import Unpadded, Unrounded
from dsh_lsp.lints.probe import Probe
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix, unsafe_fix
from dsh_lsp.syntax.expression_tree import Term


def _round(finding: Finding, fact: Unrounded, scene: Scene) -> Fix | None:
    """All the numbers of an expression at once, since what it becomes is no longer pleasant to edit."""
    title = f"round to {fact.decimals} decimals"
    facts = scene.once(_unrounded_by_expression)[finding.place.path, fact.probe]
    calls = {each.term: (each.function, each.decimals) for each in facts}
    shortest = {each.term: ("round", each.decimals) for each in facts}
    return _wrap(title, calls, finding, fact.probe, scene) or _wrap(title, shortest, finding, fact.probe, scene)


def _unrounded_by_expression(scene: Scene) -> dict[object, list[Unrounded]]:
    found: dict[object, list[Unrounded]] = {}
    for finding in scene.findings:
        if isinstance(finding.fact, Unrounded):
            found.setdefault((finding.place.path, finding.fact.probe), []).append(finding.fact)
    return found


def _pad(finding: Finding, fact: Unpadded, scene: Scene) -> Fix | None:
    return _wrap("add the leading zero", {fact.term: ("pad", 2)}, finding, fact.probe, scene)


def _wrap(title: str, calls: dict[Term, tuple[str, int]], finding: Finding, probe: Probe, scene: Scene) -> Fix | None:
    """Puts each term into a call of a function, with its number of digits."""
    from dsh_lsp.export.rewriting import changes_for  # Only a fix that is asked for pays for the import.

    sources = {term: f"{name}({probe.bare_source(term)}, {digits})" for term, (name, digits) in calls.items()}
    formula = probe.expression.text
    for term in sorted(sources, key=lambda term: -term.start):
        formula = formula[: term.start] + sources[term] + formula[term.end :]
    changes = changes_for(formula, scene.card, scene.sites[finding.place.path], probe.embed)
    return unsafe_fix(title, *changes) if changes else None


FIXERS: dict[type, Fixer] = {Unrounded: _round, Unpadded: _pad}
