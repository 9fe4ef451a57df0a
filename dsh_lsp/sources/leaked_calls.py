"""Tool calls in a model's own markup, which stay in the text of a reply when the server does not parse them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dsh_lsp.model.places import Span
from dsh_lsp.sources.assembly import Assembly, part_of
from dsh_lsp.sources.reply_text import without_json
from dsh_lsp.syntax.excerpt import Excerpt

_NAME = r"(?P<name>[\w./-]{1,200})"
# What may come before a tag's name: DeepSeek's `｜DSML｜`, which proxies respell, or an XML namespace.
_PREFIX = r"(?:[｜| ]{1,4}DSML[｜| ]{1,4}|\w{1,20}:)?"


class _Dialect(NamedTuple):
    """The markup in which one family of models writes a call.

    Its body is one JSON object, or a series of parameters.
    """

    opening: str
    closing: str
    parameter: str | None = None
    end_of_parameter: str = ""


_DIALECTS = (
    # DeepSeek from V3.2 on, and MiniMax.
    _Dialect(
        rf'<{_PREFIX}invoke name="{_NAME}" *>',
        rf"</{_PREFIX}invoke>",
        rf'<{_PREFIX}parameter name="(?P<name>[^"<>]*)"(?: string="(?P<is_string>true|false)")? *>',
        rf"</{_PREFIX}parameter>",
    ),
    # Qwen3-Coder, and Llama.
    _Dialect(rf"<function={_NAME}>", r"</function>|</tool_call>", r"<parameter=(?P<name>[^<>]*)>", r"</parameter>"),
    # GLM.
    _Dialect(
        rf"<tool_call>\s*{_NAME}\s*(?=<arg_key>|</tool_call>)",
        r"</tool_call>",
        r"<arg_key>(?P<name>[^<>]*)</arg_key>\s*<arg_value>",
        r"</arg_value>",
    ),
    # DeepSeek V3 and R1, then V3.1.
    _Dialect(rf"<｜tool▁call▁begin｜>function<｜tool▁sep｜>{_NAME}\s*```json", r"(?:```\s*)?<｜tool▁call▁end｜>"),
    _Dialect(rf"<｜tool▁call▁begin｜>{_NAME}<｜tool▁sep｜>", r"<｜tool▁call▁end｜>"),
    # Kimi.
    _Dialect(rf"<\|tool_call_begin\|>\s*{_NAME}(?::\d+)?\s*<\|tool_call_argument_begin\|>", r"<\|tool_call_end\|>"),
    # Mistral.
    _Dialect(rf"\[TOOL_CALLS\]{_NAME}(?:\[CALL_ID\]\w+)?\[ARGS\]", r"</s>|(?=\[TOOL_CALLS\])"),
    # gpt-oss.
    _Dialect(rf"\bto={_NAME}(?:[ \w]|<\|channel\|>|<\|constrain\|>){{0,60}}<\|message\|>", r"<\|call\|>|<\|end\|>"),
)
_STARTS_AS_JSON = re.compile(r'\s*(?:\{|\[\s*[\[\]{"\'])')


class LeakedCall(NamedTuple):
    name: str
    arguments: Excerpt  # The arguments as JSON text.
    is_assembled: bool  # That text was put together from parameters.
    span: Span  # The span of the call's whole markup in the reply.


def leaked_calls(reply: Excerpt) -> list[LeakedCall]:
    """Returns the calls to any tool.

    A model uses one dialect, so markup of another is a quotation inside an argument.
    """
    if "<" not in reply.text and "[ARGS]" not in reply.text:
        return []
    prose = without_json(reply.text)
    openings = [(match.start(), dialect) for dialect in _DIALECTS if (match := re.search(dialect.opening, prose))]
    return list(_calls(reply, *min(openings, key=lambda opening: opening[0]))) if openings else []


def _calls(reply: Excerpt, position: int, dialect: _Dialect) -> Iterator[LeakedCall]:
    text = reply.text
    opening_pattern, closing_pattern = re.compile(dialect.opening), re.compile(dialect.closing)
    while opening := opening_pattern.search(text, position):
        closing = closing_pattern.search(text, opening.end())
        end, position = closing.span() if closing else (len(text), len(text))
        body = _trimmed(text, opening.end(), end)
        is_assembled = dialect.parameter is not None and not text.startswith("{", body.start)
        arguments = _as_object(reply, body, dialect, is_closed=bool(closing)) if is_assembled else part_of(reply, *body)
        yield LeakedCall(opening["name"], arguments, is_assembled, Span(opening.start(), position))


def _as_object(reply: Excerpt, body: Span, dialect: _Dialect, *, is_closed: bool) -> Excerpt:
    """Assembles the parameters into a JSON object. If the reply is cut off within a parameter, so is the object."""
    text, assembly = reply.text, Assembly(reply, body.start)
    parameters = list(re.compile(dialect.parameter or "").finditer(text, *body))
    limits = [*(parameter.start() for parameter in parameters), body.end][1:]
    is_whole = is_closed
    assembly.insert("{")
    for parameter, limit in zip(parameters, limits, strict=True):
        closing = re.compile(dialect.end_of_parameter).search(text, parameter.end(), limit)
        value = _trimmed(text, parameter.end(), closing.start() if closing else limit)
        is_whole = is_closed or closing is not None or limit < body.end
        if parameter is not parameters[0]:
            assembly.insert(",")
        assembly.copy_as_string(*parameter.span("name"))
        assembly.insert(":")
        if _is_string(parameter, text[value.start : value.end]):
            assembly.copy_as_string(*value, is_closed=is_whole)
        else:
            assembly.copy(*value)
    if is_whole:
        assembly.insert("}")
    return assembly.excerpt()


def _is_string(parameter: re.Match[str], value: str) -> bool:
    """Whether a parameter is a string.

    If the markup does not say, servers follow the tool's schema, in which `source` is a string of JSON.
    """
    if flag := parameter.groupdict().get("is_string"):
        return flag == "true"
    return parameter["name"] == "source" or not _STARTS_AS_JSON.match(value)


def _trimmed(text: str, start: int, end: int) -> Span:
    stripped = text[start:end].lstrip()
    start = end - len(stripped)
    return Span(start, start + len(stripped.rstrip()))
