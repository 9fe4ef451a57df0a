"""The functions of the API, and their results."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any, Literal

from dsh_lsp.analysis.analysis import Analysis, analyse
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.analysis.verdicts import RecordResult, record_results
from dsh_lsp.api.arguments import (
    checked_form,
    checked_input,
    checked_path,
    checked_settings,
    checked_tool,
    require,
    text_of,
)
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.edits.fix_all import fix_all
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import count
from dsh_lsp.runtime.outcome import RunResult
from dsh_lsp.sources.forms import CARD_FILE, has_formulas
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.workspace.neighbours import neighbours_of
from dsh_lsp.workspace.programs import plain_card_text
from dsh_lsp.workspace.project import Projects

Source = str | Mapping[str, Any] | list[Any]
FormName = Literal["json", "markdown", "lines", "reply"]
FilePath = str | os.PathLike[str]


@dataclass(frozen=True)
class CompileResult:
    json: str | None
    """The program as JSON text, or None if the payload has errors."""
    diagnostics: list[Diagnostic]

    @property
    def ok(self) -> bool:
        return self.json is not None

    @property
    def program(self) -> dict[str, Any] | None:
        """The program, parsed. It is kept as text because a legal one can be too deep for `pickle`."""
        if self.json is None:
            return None
        try:
            program: dict[str, Any] = json.loads(self.json)
        except RecursionError:
            program = parse_json(self.json).root.value
        return program


class CompileError(DshError):
    """The payload has errors, so it cannot be run or expanded."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        errors = [diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error"]
        return f"the payload has {count(len(errors), 'error')}; the first is: {errors[0].message}"


def check(
    source: Source,
    settings: Settings | None = None,
    *,
    tool: str | None = None,
    form: FormName = "json",
    formulas: bool = False,
    path: FilePath | None = None,
    today: str | date | None = None,
) -> list[Diagnostic]:
    """Every finding in a text or an already parsed value, which may be a payload or a model's whole reply."""
    return diagnostics_of(_analyse(source, _on_day(today, settings), tool, form, formulas, path), _name_of(path))


def records(
    source: Source,
    settings: Settings | None = None,
    *,
    tool: str | None = None,
    form: FormName = "json",
    formulas: bool = False,
    path: FilePath | None = None,
) -> list[RecordResult]:
    """The verdict on each line of JSON Lines, or on the whole of any other text.

    Unlike `check`, it distinguishes a reply without a card from one with a good card.
    """
    return list(record_results(_analyse(source, settings, tool, form, formulas, path)))


def compile(
    source: Source,
    settings: Settings | None = None,
    *,
    tool: str | None = None,
    form: FormName = "json",
    formulas: bool = False,
    path: FilePath | None = None,
    payload: int | None = None,
) -> CompileResult:
    """The program, and every finding: ours for a card with formulas, and else the host's.

    `payload` picks one of several, from 1.
    """
    analysis = _analyse(source, settings, tool, form, formulas, path)
    if not analysis.payloads and payload is None:
        if not analysis.form.is_one_json:
            return CompileResult(None, [])
        # This reports why it is not a payload.
        analysis = analyse(analysis.text, checked_settings(settings), CARD_FILE)
    chosen = _chosen(analysis, payload)
    text = None if chosen.program is None else json_text(chosen.program)
    return CompileResult(text, diagnostics_of(analysis.only([chosen]), _name_of(path)))


def expand(
    source: Source,
    settings: Settings | None = None,
    *,
    tool: str | None = None,
    form: FormName = "json",
    formulas: bool = True,
    path: FilePath | None = None,
    payload: int | None = None,
) -> str:
    """The same payload without formulas, as JSON text that the host takes.

    Raises `CompileError` if it has errors, or if the host cannot show the same.
    """
    analysis = _analyse(source, settings, tool, form, formulas, path)
    (chosen := _compiled(analysis, payload, path)).whole_tool("expand")
    return plain_card_text(_compiled(analysis.only([chosen.expanded()]), None, path).plain)


def fix(
    source: Source,
    settings: Settings | None = None,
    *,
    unsafe: bool = False,
    tool: str | None = None,
    form: FormName = "json",
    formulas: bool = False,
    path: FilePath | None = None,
) -> str:
    """The text with its safe fixes applied, or with all of them."""
    require("unsafe", unsafe in (True, False, None), "True or False", unsafe)
    analysis = _analyse(source, settings, tool, form, formulas, path)
    return fix_all(analysis, analysis.of, unsafe=unsafe).analysis.text


def run(
    source: Source,
    settings: Settings | None = None,
    *,
    values: Mapping[str, object] | None = None,
    note: str = "",
    pick: int | None = None,
    answers: Mapping[str, Any] | None = None,
    tool: str | None = None,
    form: FormName = "json",
    formulas: bool = False,
    path: FilePath | None = None,
    payload: int | None = None,
    today: str | date | None = None,
) -> RunResult:
    """What a reader sees and sends, having set a card's `values` and `note`, made a `pick`, or given `answers`.

    Raises `CompileError` if the payload has errors, and `DshError` for an action that the reader could not take.
    """
    given = checked_input(values, note, pick, answers)
    return _compiled(_analyse(source, _on_day(today, settings), tool, form, formulas, path), payload, path).run(given)


def load_settings(path: str | Path = ".") -> Settings:
    """The settings that the command line would use for this file or folder, with the file's accepted warnings."""
    path = checked_path(path)
    is_folder = os.path.isdir(path)  # noqa: PTH112 (it never raises)
    return Projects().for_folder(path if is_folder else path.parent).settings_for(path)


def _on_day(today: str | date | None, settings: Settings | None) -> Settings | None:
    if today is None:
        return settings
    return replace(checked_settings(settings), today=today.isoformat()[:10] if isinstance(today, date) else today)


def _analyse(
    source: Source, settings: Settings | None, tool: str | None, form: FormName, formulas: bool, path: FilePath | None
) -> Analysis:
    require("formulas", formulas in (True, False, None), "True or False", formulas)
    options = checked_settings(settings), checked_form(form), checked_tool(tool)
    if path is None:
        return analyse(text_of(source), *options, formulas=bool(formulas))
    file = checked_path(path)
    neighbours = neighbours_of(file, Projects(skips_mistakes=True).for_folder(file.parent), Path())
    return analyse(text_of(source), *options, formulas=formulas or has_formulas(file.name), neighbours=neighbours)


def _name_of(path: FilePath | None) -> str:
    return "<input>" if path is None else os.fsdecode(path)


def _chosen(analysis: Analysis, number: int | None) -> Payload:
    require("payload", number is None or type(number) is int, "a whole number", number)
    held = len(analysis.payloads)
    if not held:
        raise DshError("the source holds no payload")
    if (number is None and held > 1) or (number is not None and not 1 <= number <= held):
        raise DshError(f"the source holds {count(held, 'payload')}: give `payload`, from 1 to {held}")
    return analysis.payloads[(number or 1) - 1]


def _compiled(analysis: Analysis, number: int | None, path: FilePath | None) -> Payload:
    payload = _chosen(analysis, number)
    if not payload.compiles:
        raise CompileError(diagnostics_of(analysis.only([payload]), _name_of(path)))
    return payload
