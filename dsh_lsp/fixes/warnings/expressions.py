"""Fixers that edit one expression."""

from collections.abc import Callable
from typing import Any

from dsh_lsp.fixes.scene import Fixer, Scene
from dsh_lsp.lints.probe import Probe
from dsh_lsp.model.findings import Finding, TextFinding
from dsh_lsp.model.fixes import Fix, TextFix


def in_expression(write: Callable[[Any], TextFix | None]) -> Fixer:
    """Makes a fixer of `write`, which takes a fact that has a `probe` and returns edits within its expression."""
    return lambda finding, fact, scene: placed(write(fact), finding, fact.probe, scene)


def placed(fix: TextFix | None, finding: Finding, probe: Probe, scene: Scene) -> Fix | None:
    return TextFinding(finding.rule, 0, 0, "", fix=fix).finding(finding.place.path, probe.embed.offset).fix
