"""One tool call's worth of JSON, checked."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from dsh_lsp.analysis.tools import BY_CALL, CARD, TOOLS, Tool, call_meant_by, tool_by_keys
from dsh_lsp.catalog.card import NODES
from dsh_lsp.compiler.checked import Card
from dsh_lsp.compiler.keys import MISSING_FIELD
from dsh_lsp.compiler.program import Program
from dsh_lsp.compiler.request import MediaProbe, Request
from dsh_lsp.compiler.walk import MAX_SHOWN
from dsh_lsp.lints.json_quirks import lint_json
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.fixes import SetValue, Wrap, safe_fix, unsafe_fix
from dsh_lsp.model.places import JsonPath, Place, pointer_of
from dsh_lsp.model.settings import Settings
from dsh_lsp.model.wording import code, codes, count
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.json_tree import BROKEN

UNKNOWN_PAYLOAD = Rule(
    "unknown-payload",
    "error",
    """The JSON is neither a card, nor the arguments of one of the tools, nor a call to one.

    The keys tell the tool: `controls`, `spec` or `source` for a card, `replies`, `options` or `questions` for the
    others, and `name` with `arguments` for a call. `--tool` overrides them.""",
    wrong='{"kind": "divider"}',
    right=example('{"kind": "divider"}'),
)
MORE_FINDINGS = Rule(
    "more-findings",
    "hint",
    f"A payload has more than {MAX_SHOWN} findings. Errors are listed first, and the rest are counted.",
)

_RANK = {"error": 0, "warning": 1, "hint": 2}


@dataclass(eq=False)
class Payload:
    request: Request
    tool: Tool | None = None
    checked: Any = None
    findings: list[Finding] = field(default_factory=list)  # All of them, at the levels that the settings give.
    compiles: bool = False  # The host would take it. Raising a warning to an error does not change that.
    call_id: str | None = None  # Set in a session log, whose pointers start at the call's arguments.

    @property
    def document(self) -> Document:
        return self.request.document

    @property
    def card(self) -> Card | None:
        return self.checked if isinstance(self.checked, Card) else None

    @cached_property
    def program(self) -> Program | None:
        is_whole = self.tool and self.compiles and not self.request.is_fragment
        return self.tool.emit(self.checked, self.request.settings) if self.tool and is_whole else None

    @cached_property
    def shown(self) -> list[Finding]:
        if len(self.findings) <= MAX_SHOWN:
            return self.findings
        ranked = sorted(self.findings, key=lambda finding: _RANK[finding.severity])
        errors = sum(finding.severity == "error" for finding in ranked[MAX_SHOWN:])
        message = f"{count(len(ranked) - MAX_SHOWN, 'more finding')} not shown, with {count(errors, 'error')}"
        return [*ranked[:MAX_SHOWN], MORE_FINDINGS.at(Place((), "head"), message)]

    def pointer(self, path: JsonPath) -> str:
        return pointer_of(path if self.call_id is None else path[len(self.request.path) :])


def call_in(value: object) -> JsonPath | None:
    """The path of the object that has `name` and `arguments`. Chat APIs put it under `function`."""
    if not isinstance(value, dict):
        return None
    if "name" in value and "arguments" in value:
        return ()
    return ("function",) if call_in(value.get("function")) == () else None


def name_and_arguments(value: Any, call: JsonPath) -> tuple[str, Any]:
    holder = value[call[0]] if call else value
    return holder["name"] if isinstance(holder["name"], str) else "", holder["arguments"]


def is_lone_node(value: object) -> bool:
    return isinstance(value, dict) and isinstance(kind := value.get("kind"), str) and kind in NODES


def is_evidently_ours(value: object) -> bool:
    if (call := call_in(value)) is not None:
        return name_and_arguments(value, call)[0] in BY_CALL
    return isinstance(value, dict) and (is_lone_node(value) or any(tool.is_evident(value) for tool in TOOLS))


def check_payload(
    document: Document,
    settings: Settings,
    tool: str | None = None,
    probe_media: MediaProbe | None = None,
    *,
    call: JsonPath | None = None,
    allow_fragment: bool = False,
) -> Payload:
    """`call` says where the call is, if not at the root."""
    value, findings = document.root.value, document.syntax_findings(())
    call = call_in(value) if call is None else call
    request = Request(document, (), value, settings, tool, probe_media=probe_media)
    cut_off = document.cut_off
    if call is not None:
        name, arguments = name_and_arguments(value, call)
        path = (*call, "arguments")
        if isinstance(arguments, str):
            inner = document.document_at(path)
            findings += inner.syntax_findings(path)
            arguments = inner.root.value
            cut_off |= {path + below for below in inner.cut_off}
        request = request._replace(path=path, value=arguments, tool=tool or name, is_call=True)
    elif allow_fragment and is_lone_node(value) and not any(tool.is_evident(value) for tool in TOOLS):
        request = request._replace(is_fragment=True)

    payload = Payload(request, _tool_for(request))
    if payload.tool:
        payload.checked, found = payload.tool.check(request)
        # What a cut-off text lacks follows from the cut.
        findings += [f for f in found if not (cut_off and f.rule is MISSING_FIELD and f.path[:-1] in cut_off)]
    elif not findings:
        findings.append(_unknown_payload(request))
    payload.compiles = not any(finding.severity == "error" for finding in findings)
    if payload.tool and payload.checked:
        findings += lint_json(request)
        findings += payload.tool.lint(payload.checked, request)
    payload.findings = _at_levels(findings, settings) if settings.rules else findings
    return payload


def _tool_for(request: Request) -> Tool | None:
    if request.is_fragment:
        return CARD
    if request.tool is not None:
        return BY_CALL.get(request.tool) if request.value is not BROKEN else None
    return tool_by_keys(request.value) if isinstance(request.value, dict) else None


def _unknown_payload(request: Request) -> Finding:
    if request.is_call:
        path, near = (*request.path[:-1], "name"), call_meant_by(request.tool or "", request.value)
        fix = safe_fix(f"write {code(near)}", SetValue(path, near)) if near else None
        return UNKNOWN_PAYLOAD.at(path, f"the tool must be {codes(BY_CALL)}", fix=fix)
    place, value = Place((), "head"), request.value
    if is_lone_node(value) or (isinstance(value, list) and value and all(map(is_lone_node, value))):
        opening, closing = ("", "") if isinstance(value, list) else ("[", "]")
        fix = unsafe_fix("put it in a card", Wrap((), '{"title": "Untitled", "controls": ' + opening, closing + "}"))
        return UNKNOWN_PAYLOAD.at(place, "nodes alone are not a card", "a card has `title` and `controls`", fix)
    help = "a card has `title` and `controls`; the other tools have `replies`, `options` or `questions`"
    return UNKNOWN_PAYLOAD.at(place, "this is not a card or the arguments of a DSH tool", help)


def _at_levels(findings: list[Finding], settings: Settings) -> list[Finding]:
    kept = []
    for finding in findings:
        level = "error" if finding.severity == "error" else settings.rules.get(finding.rule.code, finding.severity)
        if level != "off":
            kept.append(finding._replace(severity=level))
    return kept
