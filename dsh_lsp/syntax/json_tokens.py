"""Reading one JSON scalar that may be misspelled: a string in any quotes, a number or a bare word."""

import re
from functools import lru_cache

from dsh_lsp.model.findings import Rule, TextFinding, example
from dsh_lsp.model.fixes import TextFix, replacement
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.javascript import number_text, parse_number
from dsh_lsp.syntax.json_tree import BROKEN, JsonNode, scan_value
from dsh_lsp.syntax.json_writer import string_text

INVALID_JSON = Rule(
    "invalid-json",
    "error",
    """The text is not strict JSON.

    The host takes no comments, trailing commas, single or curly quotes, or a code fence round the text.
    The rest of the card is still checked. Fixes change tokens only, never the text inside a string.""",
    wrong=example("{'kind': 'divider',}"),
    right=example('{"kind": "divider"}'),
)

CLOSING_QUOTES = {'"': '"', "'": "'", "“": '”“"', "”": "”“", "‘": "’‘"}
ESCAPE = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\.", re.DOTALL)
WORD = re.compile(r"[^\s\"'“”‘’,:{}\[\]，：｛｝［］/]+|.", re.DOTALL)
_SIMPLE_ESCAPES = dict(zip('"\\/bfnrt', '"\\/\b\f\n\r\t', strict=True))
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?")
_KEYWORDS = {"true": True, "false": False, "null": None}
_ENDS_TOKEN = re.compile(r"[ \t]*(?:[,:}\]，：\r\n\"]|/[/*]|$)")
_NEXT_KEY = re.compile(r'\w+"\s*:')
_INNER_QUOTES = re.compile(r'[^"\r\n]{1,400}+"(?:[^"\r\n]{0,400}+"[^"\r\n]{1,400}+")*?[^"\r\n]{0,400}+"(?=\s*[,}\]])')
_MORE_LINES = re.compile(r'(?:\r?\n(?![ \t]*["{}\[\]])(?:[^"\\\r\n]|\\.)*+)++"(?=\s*[,}\]])')


def unescape(escape: str) -> str:
    """What one escape stands for. An unknown one stays as it is, which is what `C:\\dir` means."""
    if len(escape) > 2:
        return str(scan_value(f'"{escape}"', 0)[0])
    return "'" if escape == "\\'" else _SIMPLE_ESCAPES.get(escape[1], escape)


@lru_cache
def _string_body(closers: str) -> re.Pattern[str]:
    return re.compile(rf"(?:[^{closers}\\\r\n]++|\\[^\r\n]?)*+")


def read_string(text: str, start: int, problems: list[TextFinding]) -> JsonNode:
    quote = text[start]
    body_end, fault = _find_body_end(text, start)
    closed = fault != "unclosed"
    body = text[start + 1 : body_end]
    value = ESCAPE.sub(lambda match: unescape(match[0]), body)
    node = JsonNode(text, start, body_end + closed, value)
    node.closed = closed

    def report(at: int, end: int, message: str, help: str, *, safe: bool = True) -> None:
        fix = replacement(help, start, node.end, string_text(value), safe=safe)
        problems.append(TextFinding(INVALID_JSON, at, end, message, help, fix))

    if not closed:
        report(start, node.end, "this string has no closing quote", 'close it with `"`', safe=False)
    elif quote != '"':
        report(start, node.end, "a JSON string takes straight double quotes", 'write it between `"` and `"`')
    elif fault == "inner quotes":
        report(start, node.end, "a quote inside this string ends it early", 'write inner quotes as `\\"`', safe=False)
    elif control := re.search(r"[\x00-\x1f]", body):
        at, help = start + 1 + control.start(), "write it as an escape, such as `\\n`"
        value = value.replace("\r\n", "\n")
        report(at, at + 1, "a string cannot hold a raw line break, tab or control character", help)
    elif bad := next((m for m in ESCAPE.finditer(body) if len(m[0]) == 2 and m[0][1] not in _SIMPLE_ESCAPES), None):
        at, help = start + 1 + bad.start(), "drop the backslash" if bad[0] == "\\'" else "double the backslash"
        report(at, at + 2, f"{code(bad[0])} is not a JSON escape", help)
    return node


def _find_body_end(text: str, start: int) -> tuple[int, str | None]:
    closers = CLOSING_QUOTES[text[start]]
    body = _string_body(closers)
    end = _end_of(body, text, start + 1)
    if text[start] != '"':
        # Chinese text has “quotes” of its own, and English has apostrophes: only one that ends the token closes it.
        while end < len(text) and text[end] in closers and not _ENDS_TOKEN.match(text, end + 1):
            end = _end_of(body, text, end + 1)
    if end < len(text) and text[end] in closers:
        if _ENDS_TOKEN.match(text, end + 1):
            return end, None
        if _NEXT_KEY.match(text, end + 1) and text[start:end].rstrip(" {").endswith(","):
            return _before_punctuation(text, start, text.rindex(",", start, end)), "unclosed"
        if inner := _INNER_QUOTES.match(text, end + 1):
            return inner.end() - 1, "inner quotes"
        return end, None
    if text[start] == '"' and (more := _MORE_LINES.match(text, end)):
        return more.end() - 1, None
    return _before_punctuation(text, start, end), "unclosed"


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _before_punctuation(text: str, start: int, end: int) -> int:
    """Where an unclosed string ends: before the commas and brackets that belong to what is round it."""
    kept = text[start:end].rstrip(" \t,]}")
    cut = start + len(kept)
    if kept.count("{") > kept.count("}") and (brace := text.find("}", cut, end)) >= 0:
        return brace + 1
    return cut if text[cut:end].strip() else end


def read_word(text: str, start: int, problems: list[TextFinding], *, is_key: bool) -> JsonNode:
    end = _end_of(WORD, text, start)
    word = text[start:end]

    def wrong(value: object, message: str, spelling: str | None, *, safe: bool = True) -> JsonNode:
        help = f"write {code(spelling)}" if spelling else None
        fix: TextFix | None = replacement(help, start, end, spelling, safe=safe) if help and spelling else None
        problems.append(TextFinding(INVALID_JSON, start, end, message, help, fix))
        return JsonNode(text, start, end, value)

    if is_key:
        return wrong(word, "a key needs double quotes", string_text(word))
    if word in _KEYWORDS:
        return JsonNode(text, start, end, _KEYWORDS[word])
    if _NUMBER.fullmatch(word):
        return JsonNode(text, start, end, float(word))
    if (keyword := "null" if word in ("None", "undefined") else word.lower()) in _KEYWORDS:
        return wrong(_KEYWORDS[keyword], f"JSON has no {code(word)}", keyword)
    if (number := parse_number(word.replace("_", ""))) is not None:
        return wrong(number, f"{code(word)} is not how JSON spells a number", number_text(number))
    if word.lstrip("+-") in ("NaN", "Infinity"):
        return wrong(BROKEN, f"JSON has no {code(word)}: numbers must be finite", None)
    return wrong(
        BROKEN, f"{code(word)} is not a JSON value", string_text(word) if word[0].isalnum() else None, safe=False
    )
