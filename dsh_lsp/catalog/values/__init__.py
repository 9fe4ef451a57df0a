"""The values that a control can take: a range, one of some options, a subset of them, text or a flag.

Each control's model declares one of these in `values()`, and the compiler, the runtime, the lints and the editor ask
it. They are immutable and compare by content, so work can be cached by them.
"""

from dsh_lsp.catalog.values.base import ControlValues
from dsh_lsp.catalog.values.options import OneOption, Subset
from dsh_lsp.catalog.values.plain import FreeText, OnOrOff
from dsh_lsp.catalog.values.ranges import Range, Stars, TypedNumber

__all__ = ["ControlValues", "FreeText", "OnOrOff", "OneOption", "Range", "Stars", "Subset", "TypedNumber"]
