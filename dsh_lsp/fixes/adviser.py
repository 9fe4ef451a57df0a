"""The way into this package: the help and the fix for each finding of one payload, worked out when asked for."""

from collections.abc import Sequence
from typing import Any

from dsh_lsp.compiler.checked import Card
from dsh_lsp.compiler.request import Request
from dsh_lsp.fixes import errors, formulas, record_fields, warnings
from dsh_lsp.fixes.additions import addition_behind
from dsh_lsp.fixes.losses import loses_a_formula
from dsh_lsp.fixes.scene import Advice, Fixer, Scene
from dsh_lsp.model.findings import Finding, Rule
from dsh_lsp.model.fixes import Fix

FIXERS: dict[type | Rule, Fixer] = {**formulas.FIXERS}
FIXERS.update([*errors.FIXERS.items(), *record_fields.FIXERS.items(), *warnings.FIXERS.items()])
# Only the fixes of these warnings and hints can leave what the card shows unchanged.
_RESPELLINGS = ("legacy-delimiter", "duplicate-key", "host-bug")


class Adviser:
    """Gives help and fixes on demand.

    Its answers do not depend on the order of the questions, so threads can share it.
    """

    def __init__(self, request: Request, checked: Any, findings: Sequence[Finding]) -> None:
        self._scene = Scene(request, checked, findings)
        self._is_working_card = isinstance(checked, Card) and all(each.rule.severity != "error" for each in findings)
        # Findings are keyed by `id`, since a fact need not be hashable. Holding the finding keeps its id from being
        # reused.
        self._known: dict[int, tuple[Finding, Advice]] = {}

    def help_for(self, finding: Finding) -> str | None:
        """Returns the finding's help. If it has help of its own, no fix has to be worked out."""
        help, card = finding.help or self._advice_for(finding).help, self._scene.checked
        if isinstance(card, Card) and not card.has_formulas and (addition := addition_behind(finding, self._scene)):
            return (
                f"{help}; a `*.dshx.json` card takes {addition}" if help else f"a `*.dshx.json` card takes {addition}"
            )
        return help

    def fix_for(self, finding: Finding) -> Fix | None:
        return self._advice_for(finding).fix

    def _advice_for(self, finding: Finding) -> Advice:
        if id(finding) not in self._known:
            help, fix = _combined_advice(finding, self._scene)
            if fix and self._scene.card.has_formulas and loses_a_formula(fix, self._scene):
                help, fix = None if help == fix.title else help, None
            if fix and self._is_working_card and finding.rule.code not in _RESPELLINGS:
                fix = fix._replace(safe=False)
            self._known[id(finding)] = finding, Advice(help, fix)
        return self._known[id(finding)][1]


def _combined_advice(finding: Finding, scene: Scene) -> Advice:
    """Combines the finding's own help and fix with those that the fixer of its fact gives."""
    fixer = FIXERS.get(finding.rule if finding.fact is None else type(finding.fact))
    found = fixer(finding, finding.fact, scene) if fixer else None
    help, fix = found if isinstance(found, Advice) else (None, found)
    fix = fix or finding.fix
    return Advice(finding.help or help or (fix.title if fix else None), fix)
