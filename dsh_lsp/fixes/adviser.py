"""The way into this package: the help and the fix for each finding of one payload, worked out when asked for."""

from collections.abc import Sequence
from typing import Any

from dsh_lsp.compiler.request import Request
from dsh_lsp.fixes import errors, formulas, warnings
from dsh_lsp.fixes.scene import Advice, Fixer, Scene
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix

FIXERS: dict[type, Fixer] = errors.FIXERS | warnings.FIXERS | formulas.FIXERS


class Adviser:
    """Its answers do not depend on the order of the questions, so threads can share it."""

    def __init__(self, request: Request, checked: Any, findings: Sequence[Finding]) -> None:
        self._scene = Scene(request, checked, findings, FIXERS)
        # By identity, since a fact need not be hashable. Holding the finding keeps its id from being reused.
        self._known: dict[int, tuple[Finding, Advice]] = {}

    def help_for(self, finding: Finding) -> str | None:
        """Costs nothing if the finding has help of its own."""
        return finding.help or self._advice_for(finding).help

    def fix_for(self, finding: Finding) -> Fix | None:
        return self._advice_for(finding).fix

    def _advice_for(self, finding: Finding) -> Advice:
        if id(finding) not in self._known:
            self._known[id(finding)] = finding, self._scene.advice_for(finding)
        return self._known[id(finding)][1]
