"""Fixers that edit one expression."""

from collections.abc import Callable
from typing import Any

from dsh_lsp.fixes.scene import Fixer, Scene
from dsh_lsp.model.findings import Finding, TextFinding
from dsh_lsp.model.fixes import Fix, TextFix


def in_expression(write: Callable[[Any], TextFix | None]) -> Fixer:
    """`write` takes a fact that has a `probe`, and gives edits that count from the start of the probe's expression."""

    def fixer(finding: Finding, fact: Any, scene: Scene) -> Fix | None:
        edited = TextFinding(finding.rule, 0, 0, "", fix=write(fact))
        return edited.finding(finding.place.path, fact.probe.embed.offset).fix

    return fixer
