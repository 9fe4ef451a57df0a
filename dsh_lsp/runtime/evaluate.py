"""The former place of `semantics.host`."""

from dsh_lsp.semantics.host import BINARY, Scope, evaluate, holds, negate, render, show, trace

__all__ = ["BINARY", "Scope", "evaluate", "holds", "negate", "render", "show", "trace"]
