"""Completion: picks the source of the offers, and fits them into the text with the right quotes and commas."""

import re

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.ide import loop_completion, snippets
from dsh_lsp.ide.cursor import Cursor, cursor_at
from dsh_lsp.ide.expression_completion import complete_in_expression
from dsh_lsp.ide.json_completion import offered_keys, offered_values
from dsh_lsp.ide.offers import Completions, Offer, holes
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.model.places import Span
from dsh_lsp.sources.blocks import Block
from dsh_lsp.syntax.json_tree import CLOSING_QUOTES, JsonNode

_QUOTE_OR_ESCAPE = re.compile(r'"|\\.')
_NO_PAYLOAD_YET = re.compile(r"[\w\s]{0,200}")  # This matches an empty payload, or the name of a starter snippet.


def complete(analysis: Analysis, offset: int) -> Completions:
    block = analysis.block_at(offset)
    if block and (analysis.form.is_one_json or block.marks.is_tagged) and _has_no_payload_yet(block, offset):
        return _starters(analysis, block, offset)
    if block and (quote := _missing_quote(analysis.text, offset)):
        return _as_if_closed(analysis, offset, quote)
    return _complete_in_payload(analysis, offset)


def _complete_in_payload(analysis: Analysis, offset: int) -> Completions:
    cursor = cursor_at(analysis, offset)
    if cursor is None:
        return Completions(Span(offset, offset), [])
    if cursor.in_expression:
        found = complete_in_expression(cursor)
    elif cursor.part == "key":
        found = _placed(cursor, list(offered_keys(cursor)))
    else:
        loops = loop_completion.loop(cursor) if cursor.has_formulas else ()
        found = _placed(cursor, [*offered_values(cursor), *loops])
    if _covers_neighbour(found, analysis.text, cursor):
        return found._replace(span=Span(found.span.start, offset))
    return found


def _covers_neighbour(found: Completions, text: str, cursor: Cursor) -> bool:
    """Whether the span runs on over something that the author is typing in front of, as `seats` in `rou|seats`."""
    typed, rest = text[found.span.start : cursor.file_offset], text[cursor.file_offset : found.span.end]
    if cursor.in_expression and rest.endswith("'"):
        _, embed, content, at = cursor.in_expression
        return content.text.count("'", at, embed.end) % 2 == 0  # Then that quote opens another string.
    if not rest or typed.lstrip("\\")[:1] in CLOSING_QUOTES:
        return False
    is_begun = bool(typed) or text[found.span.start - 1] == "."
    return not (is_begun and any(offer.label.startswith(typed + rest) for offer in found.offers))


def _missing_quote(text: str, offset: int) -> str | None:
    """Returns the quote that the string at the cursor lacks, if the quotes in the rest of the line are paired."""
    before, after = text[:offset].rpartition("\n")[2], text[offset:].partition("\n")[0]
    marks_before, marks_after = _QUOTE_OR_ESCAPE.findall(before), _QUOTE_OR_ESCAPE.findall(after)
    for quote in ('"', '\\"'):  # The second is for a card inside `source`.
        if marks_before.count(quote) % 2 == 1 and marks_after.count(quote) % 2 == 0:
            return quote
    return None


def _as_if_closed(analysis: Analysis, offset: int, quote: str) -> Completions:
    """Completes as if the string at the cursor were closed.

    Editors do not close a quote that is typed before other text, so the parser would end the string at the next
    string's quote.
    """
    closed = analysis.of(analysis.text[:offset] + quote + analysis.text[offset:])
    (start, end), offers, edits = _complete_in_payload(closed, offset)

    def back(at: int) -> int:
        return max(at - len(quote), offset) if at > offset else at

    if back(end) > offset:  # The parser still joined the string to the following text, which must not be replaced.
        return Completions(Span(offset, offset), [])
    return Completions(Span(start, offset), offers, tuple(TextEdit(back(a), back(b), new) for a, b, new in edits))


def _has_no_payload_yet(block: Block, offset: int) -> bool:
    """Whether no payload has been begun in the block.

    A fence that is not closed yet also takes in the prose below it.
    """
    text, at = block.excerpt.text, block.excerpt.from_file(offset)
    rest_of_line, _, below = text[at:].partition("\n")
    is_alone = not below.strip() or (block.marks.is_tagged and not below.lstrip().startswith(("{", '"')))
    return is_alone and _NO_PAYLOAD_YET.fullmatch(text[:at] + rest_of_line) is not None


def _starters(analysis: Analysis, block: Block, offset: int) -> Completions:
    excerpt = block.excerpt
    has_formulas = block.marks.formulas or bool(analysis.options and analysis.options.formulas)
    before = excerpt.text[: excerpt.from_file(offset)]
    typed = before.rpartition("\n")[2].lstrip()
    starters = snippets.FORMULA_STARTERS | snippets.STARTERS if has_formulas else snippets.STARTERS
    # A file ends with a line break. A fence has one already, unless the cursor is on its closing line.
    ending = "\n" if not block.marks.is_tagged or analysis.text.startswith(("```", "~~~"), offset) else ""
    offers = [Offer(name, "snippet", holes(body.rstrip() + ending), doc=doc) for name, (doc, body) in starters.items()]
    return Completions(Span(offset - len(typed), offset), [offer.spelled(excerpt) for offer in offers])


def _placed(cursor: Cursor, offers: list[Offer]) -> Completions:
    """Replaces the whole token, quotes and all, and supplies the commas that are missing on either side."""
    text, excerpt, entry, token = cursor.document.text, cursor.document.excerpt, cursor.entry, cursor.token
    start, end = (token.start, token.end) if token else (cursor.offset, cursor.offset)
    has_value = bool(entry and cursor.part == "value" and not token and entry.node.start < entry.node.end)
    if has_value or "\n" in text[start:end] or (not entry and _before_entry(cursor)):
        return Completions(Span(cursor.file_offset, cursor.file_offset), [])
    following = text[end : end + 200].lstrip()[:1]
    before = " " if text[start - 1 : start] == ":" else ""
    after = "" if following in ("", ",", ":", "}", "]") else "," if text[end].isspace() else ", "
    commas = _commas_around_container(cursor)
    if (gap := _gap_without_comma(text, cursor.container, entry.start if entry else start)) == start:
        before = ", "
    elif gap is not None:
        commas.append(gap)
    quote = excerpt.spelled('"') if token and text[start] in CLOSING_QUOTES else ""
    placed = [offer.between(before, after).spelled(excerpt, quote) for offer in offers]
    return Completions(excerpt.span(start, end), placed, tuple(excerpt.edit(at, at, ",") for at in commas))


def _gap_without_comma(text: str, container: JsonNode, start: int) -> int | None:
    """The end of the entry before the one at `start`, if no comma stands between them."""
    ends = (entry.node.end for entry in reversed(container.entries) if entry.start < start)
    end = next(ends, None)
    return end if end is not None and "," not in text[end:start] else None


def _commas_around_container(cursor: Cursor) -> list[int]:
    """Returns where commas are missing around the container, as after typing `{}` beside another node."""
    text, own, parent = cursor.document.text, cursor.container, cursor.parent
    if parent is None or not isinstance(parent.value, list):
        return []
    later = [entry.start for entry in parent.entries if entry.start >= own.end and own.closed]
    gaps = (_gap_without_comma(text, parent, start) for start in (own.start, *later[:1]))
    return [gap for gap in gaps if gap is not None]


def _before_entry(cursor: Cursor) -> bool:
    """Whether the cursor is between a key and its value, where nothing can be inserted."""
    return any(key and key.end <= cursor.offset <= node.start for key, node in cursor.container.entries)
