"""From a payload's location to its findings: its JSON, its tool's rules, then the lints."""

from dsh_lsp.analysis import recognition
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.compiler.keys import MISSING_FIELD
from dsh_lsp.compiler.request import MediaProbe, Neighbours, Request
from dsh_lsp.lints.json_quirks import lint_json
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath
from dsh_lsp.model.settings import Settings
from dsh_lsp.sources.blocks import Location, Marks
from dsh_lsp.sources.calls import call_by_any_keys, call_in
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt


def check_location(
    location: Location,
    marks: Marks,
    settings: Settings,
    named_tool: str | None,
    probe_media: MediaProbe | None,
    neighbours: Neighbours | None = None,
    *,
    is_shared_file: bool = False,
    is_linted: bool = True,
) -> Payload:
    request = _request(location, settings, named_tool, probe_media, marks.formulas or location.formulas)
    request = request._replace(neighbours=neighbours, is_shared_file=is_shared_file)
    findings, cut_off = _read_json(location)
    tool, checked = recognition.tool_for(request), None
    if marks.is_laid_out:
        tool, findings, cut_off = None, [recognition.not_json_lines()], set()
    elif location.is_lone_chunk:
        tool, findings = None, [recognition.lone_chunk()]
    elif location.call and not named_tool and (foreign := recognition.other_plugin(location.call, request.value)):
        tool, findings = None, [foreign]
    elif tool:
        checked, found = tool.check(request)
        # Fields that are missing only because the text is cut off are not reported.
        findings += [f for f in found if not (cut_off and f.rule is MISSING_FIELD and f.path[:-1] in cut_off)]
    elif not findings:
        findings.append(recognition.unknown_payload(request, location.call))
    compiles = not any(finding.severity == "error" for finding in findings)
    if tool and checked and is_linted:
        findings += lint_json(request)
        findings += tool.lint(checked, request)
    return Payload(
        request,
        tool,
        checked,
        findings,
        compiles,
        location.prefix,
        location.logged_id,
        is_cut_off=bool(cut_off) or (location.ran_out_of_tokens and not compiles),
    )


def would_compile(payload: Payload, text: str) -> bool:
    """Whether the host would take the payload if its own text were this one."""
    request, document = payload.request, Document(Excerpt(text))
    value = document.root.value
    call = call_in(value) or (call_by_any_keys(value) if request.is_call and isinstance(value, dict) else None)
    location = Location(document, call, may_be_node=True)
    marks = Marks(formulas=request.formulas)
    return check_location(
        location, marks, request.settings, request.tool, None, request.neighbours, is_shared_file=request.is_shared_file
    ).compiles


def _request(
    location: Location, settings: Settings, named_tool: str | None, probe_media: MediaProbe | None, formulas: bool
) -> Request:
    document, call, value = location.document, location.call, location.document.root.value
    request = Request(document, (), value, settings, named_tool, probe_media=probe_media, formulas=formulas)
    if call:
        path, arguments = call.arguments_path, call.arguments
        value = document.document_at(path).root.value if isinstance(arguments, str) else arguments
        name = named_tool or recognition.unprefixed_name(call)
        return request._replace(path=path, value=value, tool=name, is_call=True)
    if location.may_be_node and recognition.is_lone_node(value) and not recognition.is_evident(value):
        return request._replace(is_fragment=True)
    return request


def _read_json(location: Location) -> tuple[list[Finding], set[JsonPath]]:
    """Returns the JSON errors, and the paths of the containers that are cut off.

    Arguments that are JSON text are read too.
    """
    call = location.call
    findings: list[Finding] = []
    cut_off: set[JsonPath] = set()
    has_text = call and call.arguments_path and isinstance(call.arguments, str)
    for path in [(), call.arguments_path] if call and has_text else [()]:
        document = location.document.document_at(path)
        findings += document.syntax_findings(path)
        cut_off.update(path + below for below in document.cut_off)
    return findings, cut_off
