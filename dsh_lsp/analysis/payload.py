"""One tool call's worth of JSON, checked."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dsh_lsp.analysis.tools import Tool
from dsh_lsp.compiler.checked import Card
from dsh_lsp.compiler.program import Program
from dsh_lsp.compiler.request import Request
from dsh_lsp.compiler.walk import MAX_SHOWN
from dsh_lsp.model.findings import Finding, Rule
from dsh_lsp.model.fixes import Fix
from dsh_lsp.model.places import JsonPath, Place, Span, pointer_of
from dsh_lsp.model.wording import count
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt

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
    """`request.document` counts offsets from the start of the payload's block, and `document` from that of the file."""

    request: Request
    tool: Tool | None
    checked: Any
    findings: list[Finding]  # All of them, at the levels that the settings give.
    compiles: bool  # The host would take it. Raising a warning to an error does not change that.
    prefix: JsonPath = ()  # Where it lies in its record, if it is a part of a reply.
    call_id: str | None = None  # Set in a session log, whose pointers start at the call's arguments.
    is_cut_off: bool = False
    is_template: bool = False
    is_rewritable: bool = True
    block: Excerpt | None = None  # Where its block lies in the file.
    _unplaced: "Payload | None" = None

    def within(self, block: Excerpt) -> "Payload":
        return replace(self, block=block, _unplaced=self.unplaced)

    @property
    def unplaced(self) -> "Payload":
        """The same object in every analysis that reuses this payload. It keeps the work that needs no file offsets."""
        return self._unplaced or self

    @cached_property
    def document(self) -> Document:
        return self.request.document.within(self.block) if self.block else self.request.document

    @property
    def span(self) -> Span:
        """Of its whole text, in the file."""
        own = self.request.document
        return self._in_file(own.excerpt.span(0, len(own.text)))

    @property
    def card(self) -> Card | None:
        return self.checked if isinstance(self.checked, Card) else None

    @property
    def program(self) -> Program | None:
        return self.unplaced._program

    @property
    def adviser(self) -> "Adviser":
        return self.unplaced._adviser

    def fix_for(self, finding: Finding) -> Fix | None:
        return self.adviser.fix_for(finding) if self.is_rewritable else None

    def located(self) -> list[tuple[Span, Finding]]:
        """The findings to show, with their offsets in the file, in order. The count of those left out comes last."""
        return [(self._in_file(span), finding) for span, finding in self.unplaced._located] if self.findings else []

    def pointer(self, path: JsonPath) -> str:
        return pointer_of(self.prefix + path if self.call_id is None else path[len(self.request.path) :])

    def _in_file(self, span: Span) -> Span:
        return self.block.span(*span) if self.block else span

    @cached_property
    def _program(self) -> Program | None:
        is_whole = self.compiles and not (self.request.is_fragment or self.is_template)
        return self.tool.emit(self.checked, self.request.settings) if self.tool and is_whole else None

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


def __getattr__(name: str) -> Any:  # For callers that still import these from here.
    from dsh_lsp.analysis import checking, recognition
    from dsh_lsp.sources.blocks import Location, Marks
    from dsh_lsp.sources.calls import call_in

    def check_payload(document: Document, settings: Any, **_: object) -> Payload:
        location = Location(document, call_in(document.root.value), may_be_node=True)
        return checking.check_location(location, Marks(), settings, None, None)

    if name not in ("check_payload", "call_in", "is_evidently_ours", "is_lone_node"):
        raise AttributeError(name)
    return check_payload if name == "check_payload" else getattr(recognition, name)
