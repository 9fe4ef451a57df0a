"""Keeps the folders of this machine, which tell a user's name and more, out of a page that is shared."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.model.wording import shorten

_PATH = re.compile(r"(?!\s*(?:https?|data):).+[/\\](?P<name>[^/\\]+)[/\\]?", re.IGNORECASE)
_ABSOLUTE_FILE = re.compile(r"\s*(?:file:|[A-Za-z]:|~)?[/\\].+\.\w{2,5}\s*", re.IGNORECASE)
_ADDRESS_KEYS = ("src", "href")


class PathMask:
    """Writes each local file that the payloads name as `…/cover.png`. Files of one name stay distinct."""

    def __init__(self, payloads: Iterable[Payload]) -> None:
        self._masked: dict[str, str] = {}
        namesakes: Counter[str] = Counter()
        for text in dict.fromkeys(text for payload in payloads for text in _file_references(payload)):
            if local := _PATH.fullmatch(text):
                name = local["name"]
                namesakes[name] += 1
                self._masked[text] = f"…/{name}" if namesakes[name] == 1 else f"…{namesakes[name]}/{name}"

    def of(self, path: str) -> str:
        return self._masked.get(path, path)

    def in_json(self, text: str) -> str:
        """Wherever a path stands in ASCII JSON, whole or cut short as a finding quotes it."""
        spellings = {shorten(path): masked for path, masked in self._masked.items()} | self._masked
        for path in sorted(spellings, key=len, reverse=True):
            text = text.replace(json.dumps(path)[1:-1], json.dumps(spellings[path])[1:-1])
        return text


def _file_references(payload: Payload) -> Iterator[str]:
    # A card can name a local file only by mistake, so only its findings can quote one.
    for finding in payload.findings:
        if finding.path and finding.path[-1] in _ADDRESS_KEYS:
            yield from _strings_in(payload.request.document.find(finding.path).node.value)
    # A board's arguments reach the page whole, and a row may also have its file for a `value` or an `id`.
    if not payload.card:
        yield from filter(_ABSOLUTE_FILE.fullmatch, _strings_in(payload.request.value))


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
