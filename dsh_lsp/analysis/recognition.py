"""Which tool a payload is for, and what to say when it is for none of ours."""

import re

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.analysis.tools import BY_CALL, CARD, TOOLS, Tool, spec_in
from dsh_lsp.catalog.card import NODES
from dsh_lsp.compiler.facts import NotAPayload
from dsh_lsp.compiler.request import Request
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.places import Place, Span
from dsh_lsp.model.wording import codes, folded, nearest
from dsh_lsp.sources.blocks import Signs
from dsh_lsp.sources.calls import Call, call_in
from dsh_lsp.syntax.json_parser import parse_json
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
OTHER_PLUGIN = Rule(
    "other-plugin",
    "error",
    """A call to `render_ui` is written for another plugin's tool of that name, such as that of dsh-genui.

    Its `items` with a `type` are not checked as a card. Only the first such call of a file is listed.""",
    wrong='{"name": "render_ui", "arguments": {"spec": {"items": [{"type": "divider"}]}}}',
    right='{"name": "render_ui", "arguments": {"spec": ' + example('{"kind": "divider"}') + "}}",
)
NOT_JSON_LINES = Rule(
    "not-json-lines",
    "error",
    """A file of JSON Lines has JSON that is laid out over several lines.

    Such JSON is neither checked nor fixed, and only its first occurrence in a file is listed.""",
)
STREAM_CHUNK = Rule(
    "stream-chunk",
    "error",
    """A record holds one chunk of a streamed reply, without the others.

    Chunks are joined if they are the items of one array, or follow each other in JSON Lines with nothing wrapped around
    them. Only the first lone chunk of a file is listed.""",
)
ONCE_IN_A_FILE = (OTHER_PLUGIN, NOT_JSON_LINES, STREAM_CHUNK)

# MCP clients and others put a server's name before the tool's: `mcp__dsh__render_ui`, `dsh.render_ui`.
_PREFIXED_NAME = re.compile(rf"(__|[./:_-])({'|'.join(BY_CALL)})$")
_LONGEST_NAME = 200


def is_lone_node(value: object) -> bool:
    return isinstance(value, dict) and isinstance(kind := value.get("kind"), str) and kind in NODES


def is_evident(value: object) -> bool:
    return isinstance(value, dict) and any(tool.is_evident(value) for tool in TOOLS)


def tool_by_keys(raw: object) -> Tool | None:
    """The tool that the keys suggest. If they suggest several, the one whose arguments have the right shape wins."""
    if not isinstance(raw, dict):
        return None
    tools = [tool for tool in TOOLS if any(key in raw for key in tool.keys)]
    if (len(tools) > 1 or "kind" in raw) and (evident := next((t for t in tools if t.is_evident(raw)), None)):
        return evident
    if "kind" in raw and not raw.keys() & {"spec", "controls"}:  # A single node with `options` is not a board.
        return None
    return tools[0] if tools else CARD if raw.keys() & {"title", "ask", "state"} else None


def tool_for(request: Request) -> Tool | None:
    tool = _host_tool_for(request)
    if tool is CARD and request.formulas:
        from dsh_lsp.analysis.formula_cards import FORMULA_CARD

        return FORMULA_CARD
    return tool


def _host_tool_for(request: Request) -> Tool | None:
    if request.is_fragment or request.is_shared_file:
        return CARD
    if request.tool is not None:
        return BY_CALL.get(request.tool) if request.value is not BROKEN else None
    return tool_by_keys(request.value)


def unprefixed_name(call: Call) -> str:
    """Returns the call's name without a server's prefix.

    A single `_` or `-` may be part of another tool's name, as in `schedule_followup`, so there the arguments decide.
    """
    match = _PREFIXED_NAME.search(call.name[-_LONGEST_NAME:])
    if not match:
        return call.name
    separator, name = match.groups()
    is_prefix = separator not in ("_", "-") or (call.name.startswith("mcp_") and name != "followup")
    return name if is_prefix or _is_evidently_for(name, call.arguments) else call.name


def call_meant_by(name: str, arguments: object) -> str | None:
    """Returns our tool that a name stands for. A near miss needs matching arguments, since `render_url` may be real."""
    near = name if name in BY_CALL else nearest(name, BY_CALL)
    if near is None or folded(near) == folded(name):
        return near
    return near if _is_evidently_for(near, arguments) else None


def _is_evidently_for(name: str, arguments: object) -> bool:
    raw = parse_json(arguments).root.value if isinstance(arguments, str) else arguments
    return isinstance(raw, dict) and BY_CALL[name].is_evident(raw)


SIGNS = Signs(
    names_our_tool=lambda call: unprefixed_name(call) in BY_CALL,
    means_our_tool=lambda call: call_meant_by(unprefixed_name(call), call.arguments) is not None,
    is_evident=is_evident,
    is_plausible=lambda value: tool_by_keys(value) is not None,
    is_node=is_lone_node,
)


def is_evidently_ours(value: object, *, is_saved: bool = False) -> bool:
    """Whether the JSON is ours, by its content alone.

    A saved file has to hold a card, since many others have `questions` or `options`.
    """
    if call := call_in(value):
        return SIGNS.names_our_tool(call)
    if not is_saved:
        return is_evident(value) or is_lone_node(value)
    spec = spec_in(value) if isinstance(value, dict) else None
    return spec is not None and any(map(is_lone_node, spec["controls"]))


def may_be_rewritten(payload: Payload, *, is_declared_ours: bool) -> bool:
    """Whether the payload is surely ours to write.

    Someone else's JSON may well have a `title`, `options` or `source` too.
    """
    request = payload.request
    if request.is_call or are_nodes(request.value) or (request.is_shared_file and "let" in request.value):
        return True
    if is_declared_ours:
        return payload.tool is not None or request.document.is_valid
    raw = request.value if isinstance(request.value, dict) else {}
    return (
        is_evident(raw)
        or "controls" in raw
        or "replies" in raw
        or bool(payload.card and payload.card.nodes)
        or any(map(are_nodes, raw.values()))
    )


def other_plugin(call: Call, arguments: object) -> Finding | None:
    if unprefixed_name(call) != "render_ui" or not isinstance(arguments, dict):
        return None
    spec = arguments.get("spec", arguments)
    spec = parse_json(spec).root.value if isinstance(spec, str) else spec
    if not isinstance(spec, dict) or "controls" in spec or not _has_typed_items(spec.get("items")):
        return None
    message = "this call is for another plugin's `render_ui`, such as dsh-genui's, which takes `items` with a `type`"
    help = "the `render_ui` of intelligent-ui takes `spec`, with `title` and `controls`, each with a `kind`"
    return OTHER_PLUGIN.at(call.name_path, message, help)


def _has_typed_items(items: object) -> bool:
    return isinstance(items, list) and any(isinstance(item, dict) and "type" in item for item in items)


def not_json_lines() -> Finding:
    help = "name the file `*.json`, or put each record on one line, as `jq -c .` does"
    return NOT_JSON_LINES.at(
        Place((), "json", Span(0, 1)), "this is JSON, not JSON Lines: it runs over several lines", help
    )


def lone_chunk() -> Finding:
    help = "save the whole reply, or all its chunks in one array, or each chunk alone on a line of a `*.jsonl` file"
    return STREAM_CHUNK.at(Place((), "head"), "this is one chunk of a streamed reply, not a whole reply", help)


def unknown_payload(request: Request, call: Call | None) -> Finding:
    if call:
        fact = NotAPayload(call_meant_by(unprefixed_name(call), request.value))
        return UNKNOWN_PAYLOAD.at(call.name_path, f"the tool must be {codes(BY_CALL)}", fact=fact)
    message, help = "nodes alone are not a card", "a card has `title` and `controls`"
    if not are_nodes(request.value):
        message = "this is not a card or the arguments of a DSH tool"
        help += "; the other tools have `replies`, `options` or `questions`"
    return UNKNOWN_PAYLOAD.at(Place((), "head"), message, help, fact=NotAPayload())


def are_nodes(value: object) -> bool:
    return all(map(is_lone_node, value)) if isinstance(value, list) and value else is_lone_node(value)
