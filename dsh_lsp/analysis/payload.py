"""One tool call's worth of JSON, checked."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dsh_lsp.analysis.tools import Tool
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.compiler.program import Program
from dsh_lsp.compiler.request import Request
from dsh_lsp.compiler.walk import MAX_SHOWN
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.findings import Finding, Rule
from dsh_lsp.model.fixes import Fix
from dsh_lsp.model.places import JsonPath, Place, Span, pointer_of
from dsh_lsp.model.settings import AcceptedWarning
from dsh_lsp.model.wording import code, codes, count
from dsh_lsp.runtime.outcome import ReaderInput, RunResult
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_writer import json_text

if TYPE_CHECKING:
    from dsh_lsp.fixes.adviser import Adviser

MORE_FINDINGS = Rule(
    "more-findings",
    "hint",
    f"A payload has more than {MAX_SHOWN} findings. Errors are listed first, and the rest are counted.",
)

_RANK = {"error": 0, "warning": 1, "hint": 2}


@dataclass(frozen=True, eq=False)
class Payload:
    """A checked payload.

    Offsets in `request.document` count from the start of its block, and those in `document` from the start of the file.
    """

    request: Request
    tool: Tool | None
    checked: Any
    findings: list[Finding]  # Every finding, at the level that the settings give it.
    compiles: bool  # The host would take it. Raising a warning to an error does not change that.
    prefix: JsonPath = ()  # The path to the payload, if it is a part of a reply.
    call_id: str | None = None  # Set in a session log, whose pointers start at the call's arguments.
    is_cut_off: bool = False
    is_template: bool = False
    is_rewritable: bool = True
    accepted: tuple[AcceptedWarning, ...] = ()  # The entries that silenced one of its warnings.
    block: Excerpt | None = None  # Where its block lies in the file.
    plain: Any = None  # `expanded` sets this to the payload without formulas. For a log's event, it is only the call.
    _unplaced: "Payload | None" = None

    def within(self, block: Excerpt) -> "Payload":
        return replace(self, block=block, _unplaced=self.unplaced)

    def with_findings(self, more: list[Finding]) -> "Payload":
        return replace(self, findings=self.findings + more, _unplaced=None)

    @property
    def unplaced(self) -> "Payload":
        """The payload without its position in the file.

        Every analysis that reuses the payload shares this object, and so the work that is cached on it.
        """
        return self._unplaced or self

    @cached_property
    def document(self) -> Document:
        return self.request.document.within(self.block) if self.block else self.request.document

    @property
    def span(self) -> Span:
        """The span of the payload's whole text in the file."""
        own = self.request.document
        return self._in_file(own.excerpt.span(0, len(own.text)))

    @property
    def card(self) -> Card | None:
        return self.checked if isinstance(self.checked, Card) else None

    @property
    def has_program(self) -> bool:
        is_whole = not (self.request.is_fragment or self.request.is_shared_file or self.is_template)
        return self.compiles and self.tool is not None and is_whole

    @property
    def program(self) -> Program | None:
        return self.unplaced._program

    def expanded(self) -> "Payload":
        """Returns the payload with its `plain` form, or with errors that say why the host cannot show it.

        This can take seconds.
        """
        if not (self.tool and self.has_program):
            return self
        arguments, refusals = self.tool.export(self.checked, self.request)
        if refusals:
            return replace(self.with_findings(refusals), compiles=False)
        whole = _with_arguments(self.request.document.root.value, self.request.path, arguments)
        return replace(self, plain=whole if self.call_id is None else whole[self.request.path[0]])

    @property
    def adviser(self) -> "Adviser":
        return self.unplaced._adviser

    def fix_for(self, finding: Finding) -> Fix | None:
        return self.adviser.fix_for(finding) if self.is_rewritable else None

    def run(self, given: ReaderInput) -> RunResult:
        """Runs the payload with a reader's input. The payload has to compile."""
        tool = self.whole_tool("run")
        for name, value in vars(given).items():
            if name not in tool.actions and value != getattr(ReaderInput(), name):
                raise DshError(f"{code(tool.name)} takes {codes(tool.actions, 'and')}, not {code(name)}")
        return tool.run(self.checked, given, self.request.settings)

    def whole_tool(self, verb: str) -> Tool:
        if self.request.is_shared_file:
            raise DshError(f"cannot {verb} a file of shared names: only a card that uses it")
        if self.tool is None or self.request.is_fragment or self.is_template:
            raise DshError(f"cannot {verb} a {'template' if self.is_template else 'node'}: only a whole payload")
        return self.tool

    def located(self) -> list[tuple[Span, Finding]]:
        """The findings to show, with their offsets in the file, in order. The count of those left out comes last."""
        return [(self._in_file(span), finding) for span, finding in self.unplaced._located] if self.findings else []

    def pointer(self, path: JsonPath) -> str:
        return pointer_of(self.prefix + path if self.call_id is None else path[len(self.request.path) :])

    def field_at(self, path: JsonPath) -> tuple[CardNode | None, str]:
        """The node that a path is in, and the keys below it or below the spec, such as `options.label`."""
        node = self.card.node_at(path) if self.card else None
        holders = (node, self.card and self.card.spec, self.request)
        start = next((len(h.path) for h in holders if h and path[: len(h.path)] == h.path), 0)
        return node, ".".join(step for step in path[start:] if isinstance(step, str))

    def _in_file(self, span: Span) -> Span:
        return self.block.span(*span) if self.block else span

    @cached_property
    def _program(self) -> Program | None:
        return self.tool.emit(self.checked, self.request.settings) if self.tool and self.has_program else None

    @cached_property
    def _adviser(self) -> "Adviser":
        from dsh_lsp.fixes.adviser import Adviser  # A clean card does not pay for the import.

        return Adviser(self.request, self.checked, self.findings)

    @cached_property
    def _located(self) -> list[tuple[Span, Finding]]:
        shown, rest = self.findings, []
        if len(shown) > MAX_SHOWN:
            ranked = sorted(shown, key=lambda finding: _RANK[finding.severity])
            shown, rest = ranked[:MAX_SHOWN], ranked[MAX_SHOWN:]
        span_of = self.request.document.span_of
        located = sorted(((span_of(finding.place), finding) for finding in shown), key=lambda row: row[0].start)
        if rest:
            errors = sum(finding.severity == "error" for finding in rest)
            message = f"{count(len(rest), 'more finding')} not shown, with {count(errors, 'error')}"
            more = MORE_FINDINGS.at(Place((), "head"), message)
            located.append((span_of(more.place), more))
        return located


def _with_arguments(value: Any, path: JsonPath, arguments: Any) -> Any:
    """Returns the value with other arguments at `path`. Arguments that were JSON text stay text."""
    if path:
        return value | {path[0]: _with_arguments(value[path[0]], path[1:], arguments)}
    return json_text(arguments) if isinstance(value, str) else arguments
