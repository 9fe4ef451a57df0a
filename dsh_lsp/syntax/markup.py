"""The host's inline markup: code, bold, italic and links, in one run of literal text."""

import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from dsh_lsp.syntax.javascript import WHITESPACE, length, trim

_MAX_DEPTH = 8
_MAX_TARGET = 2048
_RESULT = "x\tx"  # Stands for a result while markup is read. No address can hold its blank.
_MARKER = re.compile(r"[`*\[]")
_TARGET = re.compile(f"https?://[^{WHITESPACE}]+", re.IGNORECASE | re.ASCII)


class Styled(NamedTuple):
    """`start` and `end` take in the markers; the inner pair does not."""

    kind: Literal["code", "strong", "em", "link"]
    start: int
    end: int
    inner_start: int
    inner_end: int
    href: str = ""
    children: "tuple[str | Styled, ...]" = ()


def parse_markup(text: str, start: int = 0, end: int | None = None, depth: int = 0) -> tuple[str | Styled, ...]:
    end = len(text) if end is None else end
    find = _finder(text, end)
    spans: list[str | Styled] = []
    plain_from = at = start
    while depth <= _MAX_DEPTH and (marker := _MARKER.search(text, at, end)):
        at = marker.start()
        styled = _styled_at(text, at, end, find)
        if styled is None:
            at += 1
            continue
        if plain_from < at:
            spans.append(text[plain_from:at])
        inner = styled.inner_start, styled.inner_end
        children = (text[slice(*inner)],) if styled.kind == "code" else parse_markup(text, *inner, depth + 1)
        spans.append(styled._replace(children=children))
        plain_from = at = styled.end
    if plain_from < end:
        spans.append(text[plain_from:end])
    return tuple(spans)


def without_markup(spans: tuple[str | Styled, ...]) -> str:
    return "".join(span if isinstance(span, str) else without_markup(span.children) for span in spans)


def parts_without_markup(parts: list[Any]) -> list[Any]:
    """Takes the author's text and results in turn. Markup may span a result, but the address of a link cannot."""
    text = _RESULT.join(parts[::2])
    if not _MARKER.search(text):
        return parts
    markers, spans = set[int](), list(parse_markup(text))
    for span in spans:
        if isinstance(span, Styled):
            markers.update(range(span.start, span.inner_start), range(span.inner_end, span.end))
            spans += span.children
    plain, start = parts.copy(), 0
    for index in range(0, len(parts), 2):
        plain[index] = "".join(char for at, char in enumerate(parts[index], start) if at not in markers)
        start += len(parts[index]) + len(_RESULT)
    return plain


def _finder(text: str, end: int) -> Callable[[str, int], int]:
    """`str.find` for offsets that only grow. It remembers its answers, so unclosed markers do not take square time."""
    known: dict[str, int] = {}

    def find(needle: str, start: int) -> int:
        if needle not in known or 0 <= known[needle] < start:
            known[needle] = text.find(needle, start, end)
        return known[needle]

    return find


def _styled_at(text: str, at: int, end: int, find: Callable[[str, int], int]) -> Styled | None:
    if text[at] == "`":
        close = find("`", at + 1)
        return Styled("code", at, close + 1, at + 1, close) if close > at + 1 else None
    if text[at] == "[":
        close = find("]", at + 1)
        if close <= at + 1 or not text.startswith("(", close + 1, end) or (last := find(")", close + 2)) < 0:
            return None
        target = trim(text[close + 2 : last]) if last - close < 4 * _MAX_TARGET else ""
        is_link = _TARGET.fullmatch(target) and length(target) <= _MAX_TARGET
        return Styled("link", at, last + 1, at + 1, close, target) if is_link else None
    if text.startswith("**", at, end) and (close := find("**", at + 2)) > at + 2:
        return Styled("strong", at, close + 2, at + 2, close)
    close = find("*", at + 1)
    if close <= at + 1 or text.startswith("*", close + 1, end) or " " in (text[at + 1], text[close - 1]):
        return None
    return Styled("em", at, close + 1, at + 1, close)
