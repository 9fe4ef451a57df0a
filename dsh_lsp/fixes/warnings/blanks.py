"""Showing a dash where a figure has no value. Any number in its place would be an invented one."""

from dsh_lsp.fixes.scene import Fixer
from dsh_lsp.fixes.warnings.expressions import in_expression
from dsh_lsp.lints.blanks import Blank
from dsh_lsp.lints.probe import Probe, gate_of
from dsh_lsp.model.fixes import TextFix
from dsh_lsp.syntax.expression_tree import Term
from dsh_lsp.syntax.expression_writer import as_operand


def _guard(blank: Blank) -> TextFix | None:
    probe = blank.probe
    tests: dict[Term, list[str]] = {}
    for term in blank.terms:
        figure, gates = _figure_around(term, probe)
        tests.setdefault(figure, []).append(" && ".join([*gates, _has_no_value(term, probe)]))
    is_dash = not probe.context.is_plotted and any(str not in probe.type(each) for each in tests)
    stand_in = "'–'" if is_dash else "''"
    sources = {
        figure: probe.enclosed(figure, f"{' || '.join(dict.fromkeys(each))} ? {stand_in} : {probe.bare_source(figure)}")
        for figure, each in tests.items()
    }
    return probe.rewrite(f"show {'a dash' if is_dash else 'nothing'} where there is no value", sources)


def _figure_around(term: Term, probe: Probe) -> tuple[Term, list[str]]:
    """Returns the shown term that contains this one, and the conditions within it under which this one is evaluated."""
    gates: list[str] = []
    shown = probe.shown
    for parent, operand in probe.ancestry(term):
        if operand in shown:
            return operand, gates
        if (gate := gate_of(parent, operand)) is not None:
            gates.insert(0, ("" if gate else "!") + as_operand(probe.source(parent.operands[0])))
    return probe.expression.root, gates


def _has_no_value(term: Term, probe: Probe) -> str:
    if term.op != "ref":
        return f"{probe.source(term.operands[1])} == 0"
    name, rows = str(term.value), probe.context.rows
    # `!` would take a real 0 or `false` for a missing field. Only undefined is unequal to itself.
    has_false_value = rows and any(scope[name] in (0, False) for scope in rows.scopes)
    return f"!({name} == {name})" if has_false_value else f"!{name}"


FIXERS: dict[type, Fixer] = {Blank: in_expression(_guard)}
