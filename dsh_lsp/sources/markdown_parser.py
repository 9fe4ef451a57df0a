"""A CommonMark parser of blocks that also looks inside admonitions and MDX components.

Both indent what they hold, which CommonMark would read as code. It would also read all that follows a tag as HTML.
"""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?|:::+) *\w|===[!+]* +"')
_TAG = re.compile(r"</?(?!(?i:pre|script|style|textarea)\b)[A-Za-z][\w.-]*(?:[\s/>]|$)")
_MOST_LINES_OF_A_TAG = 20


@cache
def markdown_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").disable(["inline", "text_join"])
    parser.block.ruler.before("html_block", "container", _container, {"alt": ["paragraph"]})
    return parser


def _container(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Takes an opening line, and parses the lines that are indented below it as blocks of their own."""
    opening = _line(state, start)
    if state.is_code_block(start) or not (_ADMONITION.match(opening) or _TAG.match(opening)):
        return False
    if silent:
        return True
    body = start + 1
    if opening.startswith("<") and ">" not in opening:
        lines = range(body, min(start + _MOST_LINES_OF_A_TAG, end))
        body = next((line + 1 for line in lines if _line(state, line).endswith(">")), body)
    state.line = body
    first = state.skipEmptyLines(body)
    if first < end and state.sCount[first] > state.sCount[start]:
        outer_indent, state.blkIndent = state.blkIndent, state.sCount[first]
        state.push("container_open", "div", 1)
        state.md.block.tokenize(state, first, end)
        state.push("container_close", "div", -1)
        state.blkIndent = outer_indent
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()
