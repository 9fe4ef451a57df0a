"""The JSON that a page draws from, which `static/update.d.ts` describes. It is ASCII, and can be too deep to load."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any
from zlib import crc32

from dsh_lsp.analysis.payload import Payload
from dsh_lsp.analysis.titles import title_of
from dsh_lsp.preview.drawable import drawable_of
from dsh_lsp.preview.local_paths import PathMask
from dsh_lsp.preview.media import data_urls
from dsh_lsp.preview.page_json import PageJson
from dsh_lsp.preview.view import View
from dsh_lsp.syntax.lines import Lines

# A live page lists about this many findings of the payloads that it does not show, and counts the rest.
_FINDINGS_ELSEWHERE = 50

MediaUrls = Callable[[Iterable[str]], Mapping[str, str]]


def live_update(view: View, media_urls: MediaUrls, *, reveals: bool) -> str:
    """Returns the update for a live page.

    It is made after every edit, so it holds one program, and the page asks for any other.
    """
    shown = [view.payload] if view.payloads else []
    view_json = _view_json(view, drawn=shown, with_findings=shown + _others_to_list(view))
    media = media_urls(local_files(view.payloads[number - 1] for number in shown))
    return _update_json(view_json, media, reveals=reveals)


def exported_update(view: View) -> str:
    """Returns everything that an exported page needs, with the folders of its local files masked."""
    numbers = range(1, len(view.payloads) + 1)
    mask = PathMask(view.payloads)
    view_json = mask.in_json(_view_json(view, drawn=numbers, with_findings=numbers, mask=mask))
    media = {mask.in_text(source): url for source, url in data_urls(local_files(view.payloads)).items()}
    return _update_json(view_json, media, reveals=False)


def local_files(payloads: Iterable[Payload]) -> list[str]:
    """The pictures and sounds that the boards among these payloads take from this machine."""
    files = (each.tool.media(each.checked) for each in payloads if each.tool and each.compiles)
    return list(dict.fromkeys(chain.from_iterable(files)))


def _view_json(view: View, drawn: Iterable[int], with_findings: Iterable[int], mask: PathMask | None = None) -> str:
    lines, writer = Lines(view.analysis.text if view.analysis else ""), PageJson()
    fields = {
        "name": view.name,
        "key": view.key,
        "notice": view.notice or (None if view.payloads else f"{view.name} holds no payload to preview"),
        "payload": view.payload,
        "payloads": [_summary(payload, lines) for payload in view.payloads],
        "drawables": {str(number): drawable_of(view.payloads[number - 1], writer.gap_for) for number in drawn},
        "findings": list(_findings(view, with_findings, lines, mask.in_finding if mask else str)),
    }
    return writer.write(fields)


def _update_json(view_json: str, media: Mapping[str, str], *, reveals: bool) -> str:
    return f'{{"view":{view_json},"media":{json.dumps(media)},"reveals":{json.dumps(reveals)}}}'


def _summary(payload: Payload, lines: Lines) -> dict[str, Any]:
    counts: dict[str, int] = {}
    for finding in payload.findings:
        counts[finding.severity] = counts.get(finding.severity, 0) + 1
    title = title_of(payload) or (payload.tool.name if payload.tool else "")
    # The page tells payloads of one title apart by the digest, so that a reader's values stay with the right one.
    digest = crc32(payload.request.document.text.encode(errors="surrogatepass"))
    return {"title": title, "line": bisect_right(lines.starts, payload.span.start), "counts": counts, "digest": digest}


def _others_to_list(view: View) -> list[int]:
    """Returns the numbers of the other payloads whose findings are listed.

    Those that the host would refuse come first.
    """
    others = [
        (number, each) for number, each in enumerate(view.payloads, 1) if each.findings and number != view.payload
    ]
    numbers, room = [], _FINDINGS_ELSEWHERE
    for number, payload in sorted(others, key=lambda other: other[1].compiles):
        if room <= 0:
            break
        numbers.append(number)
        room -= len(payload.findings)
    return numbers


def _findings(
    view: View, numbers: Iterable[int], lines: Lines, masked: Callable[[str], str]
) -> Iterator[dict[str, Any]]:
    number_of = {view.payloads[number - 1]: number for number in numbers}
    for span, payload, finding in view.analysis.only(list(number_of)).located() if view.analysis else ():
        line, column = lines.position(span.start)
        if line == 0 and column and lines.text.startswith("\ufeff"):  # Editors do not show the BOM.
            column -= 1
        yield {
            "payload": number_of[payload],
            "line": line + 1,
            "column": column + 1,
            "pointer": payload.pointer(finding.path),
            "code": finding.rule.code,
            "severity": finding.severity,
            "message": masked(finding.message),
            "help": (help := payload.adviser.help_for(finding)) and masked(help),
        }
