"""Check, compile and run the interactive cards of DeepSeek Harness.

>>> import dsh_lsp
>>> dsh_lsp.check({"title": "Hi", "controls": [{"kind": "txt", "text": "Hello"}]})[0].help
'write `text`'
"""

TYPE_CHECKING = False  # `python -m dsh_lsp` gets here while an import could still come from the working folder.

if TYPE_CHECKING:
    from dsh_lsp.analysis.verdicts import RecordResult
    from dsh_lsp.api.calls import CompileError, CompileResult, check, compile, expand, fix, load_settings, records, run
    from dsh_lsp.model.diagnostics import Diagnostic
    from dsh_lsp.model.errors import DshError
    from dsh_lsp.model.feedback import feedback
    from dsh_lsp.model.settings import AcceptedWarning, Settings
    from dsh_lsp.runtime.outcome import RunResult

__version__ = "0.2.0"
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


def __getattr__(name: str) -> object:
    """The API loads on first use, so that `dsh-lsp --help` does not pay for the compiler."""
    if name not in __all__:
        raise AttributeError(f"module 'dsh_lsp' has no attribute {name!r}")
    from dsh_lsp import api

    return getattr(api, name)
