"""The text of a reply: where its answer starts, and the JSON that stands in its prose."""

import re
from collections.abc import Iterator

from dsh_lsp.sources.assembly import part_of
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.json_tree import StrictReader

# Open models, served without a parser, write their reasoning between tags.
_THOUGHT_TAG = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
_START_OF_THOUGHT = re.compile(rf"\s*(?:<{_THOUGHT_TAG}>|\[THINK\]|◁think▷|<\|channel\|>analysis)")
_END_OF_THOUGHT = re.compile(rf"</{_THOUGHT_TAG}>|\[/THINK\]|◁/think▷|<\|end\|>(?=<\|start\|>assistant)")
_START_OF_OBJECT = re.compile(r"""\{\s*(?:["'“]|(?:title|spec|name)\s*:)""")
_END_OF_WRAPPER = re.compile(r"</tool_call>|\n```")
_MORE_JSON = re.compile(r'\s*(?:[}\]]|(?:,\s*)?"\w+"\s*:)')
_MOST_BROKEN_OBJECTS = 16  # Each is parsed from its start to the reply's end, so many would take quadratic time.


def after_thought(reply: Excerpt) -> Excerpt:
    """Returns the reply without its reasoning.

    The opening tag may have been in the prompt, and without a closing tag the whole reply is reasoning.
    """
    if reply.text.lstrip().startswith("{"):
        return reply
    if _END_OF_THOUGHT.search(reply.text) and (closings := list(_END_OF_THOUGHT.finditer(without_json(reply.text)))):
        return part_of(reply, closings[-1].end(), len(reply.text))
    return part_of(reply, 0, 0) if _START_OF_THOUGHT.match(reply.text) else reply


def without_json(text: str) -> str:
    """Returns the text with its valid JSON objects blanked out, since a tag inside one is only a quotation."""
    reader, end = StrictReader(text), 0
    pieces: list[str] = []
    for match in _START_OF_OBJECT.finditer(text):
        if match.start() >= end and (node := reader.node_at(match.start())):
            pieces += text[end : node.start], " " * (node.end - node.start)
            end = node.end
    return "".join([*pieces, text[end:]])


def unfenced_json(reply: Excerpt) -> Iterator[Excerpt]:
    """The outermost JSON objects, wherever in a sentence they start."""
    text, reader = reply.text, StrictReader(reply.text)
    end = broken = 0
    while broken < _MOST_BROKEN_OBJECTS and (match := _START_OF_OBJECT.search(text, end)):
        start = match.start()
        node = reader.node_at(start)
        starts_reply = end == 0 and not text[:start].strip()
        if node and not (starts_reply and _MORE_JSON.match(text, node.end)):
            end = node.end
        elif node:  # A stray bracket has closed it early, and the parser should see the rest to say so.
            end = len(text)
        else:
            rest = _END_OF_WRAPPER.split(text[start:], maxsplit=1)[0]
            end, broken = start + _length_of_broken(rest), broken + 1
        yield part_of(reply, start, end)


def _length_of_broken(text: str) -> int:
    """How much of the text belongs to the faulty object that it starts with."""
    end = max(parse_json(text).root.end, 1)
    return len(text) if _MORE_JSON.match(text, end) else end
