"""The Python API. Only `load_settings` reads files, and everything that goes in or comes out can be pickled."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal

from dsh_lsp.analysis.analysis import Analysis, analyse
from dsh_lsp.analysis.tools import BY_CALL
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.edits.fix_all import fix_all
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.feedback import feedback as feedback
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import code, codes, count
from dsh_lsp.runtime.outcome import ReaderInput, RunResult
from dsh_lsp.sources.forms import FORMS
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.workspace.project import Projects
from dsh_lsp.workspace.settings_file import validate

Source = str | Mapping[str, Any]
_NAME = "<input>"
FormName = Literal["json", "markdown", "lines"]


@dataclass(frozen=True)
class CompileResult:
    json: str | None
    """The program as JSON text, or None if the host would refuse the payload."""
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
    """The payload has errors, so it cannot be run."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        errors = [diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error"]
        return f"the payload has {count(len(errors), 'error')}; the first is: {errors[0].message}"


def check(
    source: Source, settings: Settings | None = None, *, tool: str | None = None, form: FormName = "json"
) -> list[Diagnostic]:
    """Every finding in a text or an already parsed value. `form` may also be `markdown` or `lines`."""
    return diagnostics_of(_analyse(source, settings, tool, form), _NAME)


def compile(source: Source, settings: Settings | None = None, *, tool: str | None = None) -> CompileResult:
    """The program that the host would make, and every finding."""
    analysis = _analyse(source, settings, tool)
    program = analysis.payloads[0].program
    return CompileResult(None if program is None else json_text(program), diagnostics_of(analysis, _NAME))


def fix(
    source: Source,
    settings: Settings | None = None,
    *,
    unsafe: bool = False,
    tool: str | None = None,
    form: FormName = "json",
) -> str:
    """The text with its safe fixes applied, or with all of them."""
    analysis = _analyse(source, settings, tool, form)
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
) -> RunResult:
    """What a reader sees and sends, having set a card's `values` and `note`, made a `pick`, or given `answers`.

    Raises `CompileError` if the payload has errors, and `DshError` for an action that the reader could not take.
    """
    analysis = _analyse(source, settings, tool)
    payload, actions = analysis.payloads[0], ReaderInput(values or {}, note, pick, answers or {})
    if not (payload.compiles and payload.tool):
        raise CompileError(diagnostics_of(analysis, _NAME))
    for name, given in vars(actions).items():
        if name not in payload.tool.actions and given != getattr(ReaderInput(), name):
            raise DshError(f"{code(payload.tool.name)} takes {codes(payload.tool.actions, 'and')}, not {code(name)}")
    return payload.tool.run(payload.checked, actions, payload.request.settings)


def load_settings(path: str | Path = ".") -> Settings:
    """The settings that the command line would use for this file or folder."""
    path = Path(path)
    return Projects().for_folder(path if path.is_dir() else path.parent).settings_for(path)


def _analyse(source: Source, settings: Settings | None, tool: str | None, form: FormName = "json") -> Analysis:
    if tool is not None and tool not in BY_CALL:
        raise DshError(f"the tool must be {codes(BY_CALL)}, not {code(tool)}")
    if form not in FORMS:
        raise DshError(f"the form must be {codes(FORMS)}, not {code(form)}")
    if settings:
        plain = {field.name.replace("_", "-"): getattr(settings, field.name) for field in fields(settings)}
        hosts = settings.image_hosts
        plain |= {"image-hosts": hosts if isinstance(hosts, str) else list(hosts), "rules": dict(settings.rules)}
        validate(plain, "Settings")
    try:
        text = source if isinstance(source, str) else json.dumps(source, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise DshError(f"the value cannot be written as JSON: {error}") from error
    return analyse(text, settings or Settings(), FORMS[form], tool)
