"""Writing JSON for the page. Most of a large card is its texts, and an edit changes one, so theirs is reused."""

import json
import os
import re

from dsh_lsp.catalog.shapes import Condition
from dsh_lsp.compiler.checked import Site
from dsh_lsp.compiler.program import emit_text
from dsh_lsp.model.caches import cached
from dsh_lsp.syntax.json_writer import ascii_json, json_text
from dsh_lsp.syntax.rich_text import RichText

# Marks where a text's JSON is to go. It never reaches a page, and no card can guess it.
_GAP_MARK = os.urandom(8).hex()
_GAP = re.compile(f'"{_GAP_MARK}([0-9]+)"')


class PageJson:
    """Writes ASCII JSON, filling in the gaps that it has handed out. Texts are reused while a `Cache` is in use."""

    def __init__(self) -> None:
        self._texts: list[str] = []

    def gap_for(self, site: Site) -> str:
        self._texts.append(_text_json(site.rich.text, site.rich, isinstance(site.shape, Condition)))
        return f"{_GAP_MARK}{len(self._texts) - 1}"

    def write(self, value: object) -> str:
        return _GAP.sub(lambda gap: self._texts[int(gap[1])], _as_json(value))


@cached
def _text_json(source: str, rich: RichText, is_condition: bool) -> str:
    """`source` tells the cache how large the entry is."""
    return _as_json(emit_text(rich, is_condition))


def _as_json(value: object) -> str:
    try:
        return json.dumps(value, separators=(",", ":"), allow_nan=False, check_circular=False)
    except (RecursionError, TypeError, ValueError):  # A very deep expression, a half-typed value, or an infinity.
        return ascii_json(json_text(value))
