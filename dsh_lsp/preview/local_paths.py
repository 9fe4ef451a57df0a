"""Keeps the folders of this machine, which tell a user's name and more, out of a page that is shared."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.model.wording import shorten

_PATH = re.compile(r"(?!(?:https?|data):).*[/\\](?P<name>[^/\\]+)[/\\]?", re.IGNORECASE)
_ABSOLUTE_START = re.compile(r"(?:file:|[A-Za-z]:|~)?[/\\]", re.IGNORECASE)
_ADDRESS_KEYS = ("src", "href", "url")
# A path is masked only where it is not part of a longer path or of a URL. Chinese prose puts no space around it.
_WHOLE_PATH = r"(?<![\w./\\~…-])(?:file://)?(?P<path>{paths})(?![\w/\\-]|\.\w)"
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')


class PathMask:
    """Writes a local file as `…/cover.png`. Files of one name stay distinct.

    In what the author wrote, only the `src` of a board's row changes, and that same path where it recurs. Other text
    may merely look like a path. Our findings also hide any local address that they object to.
    """

    def __init__(self, payloads: Sequence[Payload]) -> None:
        sources = [source for payload in payloads for source in _row_sources(payload)]
        faulty = [address for payload in payloads for address in _faulty_addresses(payload)]
        masks = _masks_of([*sources, *faulty])
        self._in_payloads = _Replacer({path: masks[path] for path in map(str.strip, sources) if path in masks})
        # A finding cuts a long text short when it quotes it.
        quotes = {shorten(text).strip(): masks[text.strip()] for text in (*sources, *faulty) if text.strip() in masks}
        self._in_findings = _Replacer(quotes | masks)

    def in_text(self, text: str) -> str:
        return self._in_payloads.apply(text)

    def in_finding(self, text: str) -> str:
        return self._in_findings.apply(text)

    def in_json(self, text: str) -> str:
        """Masks each string of the JSON text in turn, since the whole can be too deep to load."""
        if self._in_payloads.is_empty:
            return text
        return _JSON_STRING.sub(lambda string: json.dumps(self.in_text(json.loads(string[0]))), text)


class _Replacer:
    def __init__(self, masks: dict[str, str]) -> None:
        self._masks = masks
        self.is_empty = not masks
        longest_first = sorted(masks, key=len, reverse=True)
        self._pattern = re.compile(_WHOLE_PATH.format(paths="|".join(map(re.escape, longest_first))), re.ASCII)

    def apply(self, text: str) -> str:
        return text if self.is_empty else self._pattern.sub(lambda match: self._masks[match["path"]], text)


def _masks_of(addresses: Iterable[str]) -> dict[str, str]:
    masks = {}
    namesakes: Counter[str] = Counter()
    for path in dict.fromkeys(map(str.strip, addresses)):
        if local := _PATH.fullmatch(path):
            name = local["name"]
            namesakes[name] += 1
            masks[path] = f"…/{name}" if namesakes[name] == 1 else f"…{namesakes[name]}/{name}"
    return masks


def _row_sources(payload: Payload) -> Iterator[str]:
    arguments, key = payload.request.value, payload.tool and payload.tool.rows
    rows = arguments.get(key) if isinstance(arguments, dict) else None
    for row in rows if isinstance(rows, list) else ():
        source = row.get("src") if isinstance(row, dict) else None
        if isinstance(source, str) and _ABSOLUTE_START.match(source.strip()):
            yield source


def _faulty_addresses(payload: Payload) -> Iterator[str]:
    for finding in payload.findings:
        if finding.path and finding.path[-1] in _ADDRESS_KEYS:
            yield from _strings_in(payload.request.document.find(finding.path).node.value)


def _strings_in(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        match waiting.pop():
            case str(text):
                yield text
            case dict(members):
                waiting += reversed(members.values())
            case list(items):
                waiting += reversed(items)
