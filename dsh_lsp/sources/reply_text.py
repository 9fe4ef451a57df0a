"""The JSON that a model wrote into the text of its reply."""

import re
from collections.abc import Iterator

from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_parser import parse_json

# Open models, served as they are, write their thoughts and their calls between tags.
_END_OF_THOUGHT = re.compile(r"</think(?:ing)?>")
_START_OF_THOUGHT = re.compile(r"\s*<think(?:ing)?>")
_START_OF_JSON = re.compile(r'(?:^|[>：]\s*|\w: +|\]\[|```\w* *)(\{)\s*"', re.MULTILINE)
_MOST_TEXTS = 16  # Each is parsed from its start to the reply's end, so many would take quadratic time.


def after_thought(reply: Excerpt) -> Excerpt:
    """The opening tag may have been a part of the prompt. Without the closing one, the reply is all thought."""
    if reply.text.lstrip().startswith("{"):
        return reply
    if closing := _END_OF_THOUGHT.search(reply.text):
        return _part(reply, closing.end(), len(reply.text))
    return _part(reply, 0, 0) if _START_OF_THOUGHT.match(reply.text) else reply


def unfenced_json(reply: Excerpt) -> Iterator[Excerpt]:
    """The objects that start a line, or follow a tag or a colon. A reply that starts with one is all JSON."""
    text, end = reply.text, 0
    if text.lstrip().startswith("{"):
        yield reply
        return
    for _ in range(_MOST_TEXTS):
        if not (match := _START_OF_JSON.search(text, end)):
            return
        start = match.start(1)
        rest = text[start:].partition("</tool_call>")[0]
        end = start + parse_json(rest).root.end
        yield _part(reply, start, end)


def _part(whole: Excerpt, start: int, end: int) -> Excerpt:
    return Excerpt(whole.text[start:end], whole, (0,), (start,))
