"""The Python API. It reads files only if given a path, and everything that goes in or comes out can be pickled."""

from dsh_lsp.analysis.verdicts import RecordResult
from dsh_lsp.api.calls import CompileError, CompileResult, check, compile, expand, fix, load_settings, records, run
from dsh_lsp.model.diagnostics import Diagnostic
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.feedback import feedback
from dsh_lsp.model.settings import AcceptedWarning, Settings
from dsh_lsp.runtime.outcome import RunResult

__all__ = [
    "AcceptedWarning",
    "CompileError",
    "CompileResult",
    "Diagnostic",
    "DshError",
    "RecordResult",
    "RunResult",
    "Settings",
    "check",
    "compile",
    "expand",
    "feedback",
    "fix",
    "load_settings",
    "records",
    "run",
]
