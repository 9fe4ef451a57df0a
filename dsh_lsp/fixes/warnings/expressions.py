"""Fixers that edit one expression."""

from collections.abc import Callable
from typing import Any

from dsh_lsp.fixes.scene import Fixer, Scene
from dsh_lsp.model.findings import Finding, TextFinding
from dsh_lsp.model.fixes import Fix, TextFix


def in_expression(write: Callable[[Any], TextFix | None]) -> Fixer:
    """Makes a fixer of `write`, which takes a fact that has a `probe` and returns edits within its expression."""

    def fixer(finding: Finding, fact: Any, scene: Scene) -> Fix | None:
        within = TextFinding(finding.rule, 0, 0, "", fix=write(fact))
        return within.finding(finding.place.path, fact.probe.embed.offset).fix

    return fixer
