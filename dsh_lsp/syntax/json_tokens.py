"""Reading one JSON scalar that may be misspelled: a string in any quotes, a number or a bare word."""

import re
from functools import lru_cache

from dsh_lsp.model.findings import TextFinding
from dsh_lsp.model.fixes import replacement
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.javascript import number_text, parse_number
from dsh_lsp.syntax.json_escapes import decoded, first_stray_escape, has_only_known_escapes, respelled
from dsh_lsp.syntax.json_numbers import strictly_spelled, without_commas
from dsh_lsp.syntax.json_rules import INVALID_JSON, Isolated
from dsh_lsp.syntax.json_tree import BROKEN, CLOSING_QUOTES, JsonNode
from dsh_lsp.syntax.json_writer import string_text

_WORD = re.compile(r"[a-z]+://[^\s\"',}\]]+|[^\s\"'“”‘’,:{}\[\]，：｛｝［］/]+|.", re.DOTALL)
_LONGEST_QUOTATION = 400  # How far to look for the partner of an inner quote.
_TIME_OR_DATE = re.compile(r"[0-9]++(?:[:：/][0-9]++)++")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?")
_KEYWORDS = {"true": True, "false": False, "null": None}
_ENDS_TOKEN = re.compile(r"[ \t]*(?:[,:}\]，：\r\n\"]|/[/*]|$)")
_ENDS_IN_BACKSLASH = re.compile(r'[^"\r\n]*+(?<=\\)(?="[ \t]*[,}\]\r\n])')
_CURLY_KEY = re.compile(r"[A-Za-z][”“]\s*[:：]")
_NEXT_KEY = re.compile(r'\w+"\s*:')
_INNER_QUOTES = re.compile(r'[^"\r\n]{1,400}+"(?:[^"\r\n]{0,400}+"[^"\r\n]{1,400}+")*?[^"\r\n]{0,400}+"(?=\s*[,}\]])')
_MORE_LINES = re.compile(r'(?:\r?\n(?![ \t]*["{}\[\]])(?:[^"\\\r\n]|\\.)*+)++"(?=\s*[,}\]])')


@lru_cache
def _string_body(closers: str) -> re.Pattern[str]:
    return re.compile(rf"(?:[^{closers}\\\r\n]++|\\[^\r\n]?)*+")


def read_string(text: str, start: int, problems: list[TextFinding]) -> JsonNode:
    body_end, fault = _find_body_end(text, start)
    body = text[start + 1 : body_end]
    node = JsonNode(text, start, body_end if fault == "unclosed" else body_end + 1, decoded(body))
    node.closed = fault != "unclosed"

    def report(at: int, end: int, message: str, help: str) -> None:
        may_have_run_on = text[start] in "“”" and ('"' in body or bool(_CURLY_KEY.search(body)))
        is_end_sure = not fault and not may_have_run_on and not body.endswith("\\")
        # Whether a stray backslash is to be shown, as in a path or in code, is always a guess.
        has_stray_backslash = not has_only_known_escapes(body, text[start])
        is_safe = not fault and not may_have_run_on and not has_stray_backslash
        fix = replacement(help, start, node.end, respelled(body), safe=is_safe)
        fact = Isolated() if has_stray_backslash and is_end_sure else None
        problems.append(TextFinding(INVALID_JSON, at, end, message, help, fix, fact))

    if not node.closed:
        report(start, node.end, "this string has no closing quote", 'close it with `"`')
    elif text[start] != '"':
        report(start, node.end, "a JSON string takes straight double quotes", 'write it between `"` and `"`')
    elif fault == "inner quotes":
        report(start, node.end, "a quote inside this string ends it early", 'write inner quotes as `\\"`')
    elif control := re.search(r"[\x00-\x1f]", body):
        at, help = start + 1 + control.start(), "write it as an escape, such as `\\n`"
        report(at, at + 1, "a string cannot hold a raw line break, tab or control character", help)
    elif stray := first_stray_escape(body):
        help = "drop the backslash" if stray[0] == "\\'" else "double each backslash that is to be shown"
        report(start + 1 + stray.start(), start + 1 + stray.end(), f"{code(stray[0])} is not a JSON escape", help)
    return node


def _find_body_end(text: str, start: int) -> tuple[int, str | None]:
    closers = CLOSING_QUOTES[text[start]]
    end = _end_of(_string_body(closers), text, start + 1)
    if text[start] != '"':
        end = _past_inner_quotes(text, start, end)
    is_at_quote = end < len(text) and text[end] in closers
    if is_at_quote and _ENDS_TOKEN.match(text, end + 1):
        return end, None
    path = _ENDS_IN_BACKSLASH.match(text, start + 1, end + 1)
    if path and text[start] == '"' and "\\" in path[0][:-1]:  # As in `"C:\temp\"`.
        return path.end(), None
    if is_at_quote:
        if _NEXT_KEY.match(text, end + 1) and text[start:end].rstrip(" {").endswith(","):
            return _before_punctuation(text, start, text.rindex(",", start, end)), "unclosed"
        if inner := _INNER_QUOTES.match(text, end + 1):
            return inner.end() - 1, "inner quotes"
        return end, None
    if text[start] == '"' and (more := _MORE_LINES.match(text, end)):
        return more.end() - 1, None
    return _before_punctuation(text, start, end), "unclosed"


def _past_inner_quotes(text: str, start: int, end: int) -> int:
    """Chinese text has “quotes” of its own, and English has apostrophes. `end` is at the first that might close it."""
    opener, closers = text[start], CLOSING_QUOTES[text[start]]
    first_ending = None
    open_quotes, counted_to = 0, start + 1
    while end < len(text) and text[end] in closers and end - (first_ending or end) < _LONGEST_QUOTATION:
        if opener in "“‘":
            open_quotes += text.count(opener, counted_to, end)
            counted_to = end
        if _ENDS_TOKEN.match(text, end + 1):
            if not open_quotes:
                return end
            first_ending = first_ending or end
        if text[end] != opener:
            open_quotes = max(open_quotes - 1, 0)
        end = _end_of(_string_body(closers), text, end + 1)
    return first_ending or end  # The inner quotes do not pair up.


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _before_punctuation(text: str, start: int, end: int) -> int:
    """Where an unclosed string ends: before the commas and brackets that belong to what is around it."""
    kept = text[start:end].rstrip(" \t,]}")
    cut = start + len(kept)
    if kept.count("{") > kept.count("}") and (brace := text.find("}", cut, end)) >= 0:
        return brace + 1
    return cut if text[cut:end].strip() else end


def read_word(text: str, start: int, problems: list[TextFinding], *, is_key: bool) -> JsonNode:
    time_or_date = None if is_key else _TIME_OR_DATE.match(text, start)
    end = time_or_date.end() if time_or_date else _end_of(_WORD, text, start)
    word = text[start:end]

    def wrong(value: object, message: str, spelling: str | None, *, safe: bool = True, fact: object = None) -> JsonNode:
        fix = replacement(f"write {code(spelling)}", start, end, spelling, safe=safe) if spelling else None
        problems.append(TextFinding(INVALID_JSON, start, end, message, fix.title if fix else None, fix, fact))
        return JsonNode(text, start, end, value)

    if is_key:
        return wrong(word, "a key needs double quotes", string_text(word))
    if word in _KEYWORDS:
        return JsonNode(text, start, end, _KEYWORDS[word])
    if _NUMBER.fullmatch(word):
        return JsonNode(text, start, end, float(word))
    if (keyword := "null" if word in ("None", "undefined") else word.lower()) in _KEYWORDS:
        return wrong(_KEYWORDS[keyword], f"JSON has no {code(word)}", keyword)
    if spelling := strictly_spelled(word):
        if _NUMBER.fullmatch(spelling):
            message = f"{code(word)} is not how JSON spells a number"
            if word.startswith("+"):  # The sign may be meant to show, as in a rise or a phone number.
                return wrong(float(spelling), message, spelling, safe=False, fact=Isolated())
            return wrong(float(spelling), message, spelling)
        # It may be a postcode, or a number that was padded.
        message = "a JSON number cannot start with a zero, but text can"
        return wrong(BROKEN, message, string_text(word), safe=False, fact=Isolated())
    if (number := parse_number(word)) is not None:
        return wrong(number, f"JSON has only decimal numbers, not {code(word)}", number_text(number), safe=False)
    if word.lstrip("+-") in ("NaN", "Infinity"):
        return wrong(BROKEN, f"JSON has no {code(word)}: numbers must be finite", None)
    as_text = string_text(word) if any(char.isalnum() for char in word) else None
    return wrong(BROKEN, f"{code(word)} is not a JSON value", as_text, safe=False)


def read_with_commas(written: re.Match[str], problems: list[TextFinding], *, in_array: bool) -> JsonNode:
    """A number such as `50,000` or `73,5`. Its fix is a guess: `1,234` is also a little over one."""
    spelling = without_commas(written[0], in_array=in_array)
    fix = replacement(f"write {code(spelling)}", *written.span(), spelling, safe=False) if spelling else None
    help = fix.title if fix else "write thousands with no separator, and decimals with a point"
    message = "a JSON number cannot hold a comma"
    problems.append(TextFinding(INVALID_JSON, *written.span(), message, help, fix, Isolated()))
    return JsonNode(written.string, *written.span(), float(spelling) if spelling else BROKEN)
