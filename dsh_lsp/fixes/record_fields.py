"""The fix for a field that no record has."""

from dsh_lsp.fixes.scene import Advice, Fixer, Scene
from dsh_lsp.fixes.spelling import Correction, correct_name
from dsh_lsp.formulas.lets import is_name
from dsh_lsp.formulas.type_errors import UnknownField
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix, Splice
from dsh_lsp.model.wording import code, codes


def _unknown_field(finding: Finding, fact: UnknownField, scene: Scene) -> Advice:
    names = list(filter(is_name, fact.known))
    # A record has few fields, so even a short name with its letters out of order is a fair guess.
    shuffled = [Correction(name, False) for name in names if sorted(name) == sorted(fact.name)]
    if meant := correct_name(fact.name, names) or next(iter(shuffled), None):
        fix = Fix(f"write {code(meant.name)}", meant.is_safe, (Splice(finding.place, meant.name),))
        return Advice(f"did you mean {code(meant.name)}?", fix)
    return Advice(f"it has {codes(fact.known, 'and')}" if fact.known else "it has no fields")


FIXERS: dict[type, Fixer] = {UnknownField: _unknown_field}
