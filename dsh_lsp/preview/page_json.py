"""Writing JSON for the page. Most of a large card is its texts, and an edit changes one, so theirs is reused."""

import json
import os
from itertools import chain, groupby
from operator import attrgetter

from dsh_lsp.catalog.shapes import Condition, Shape
from dsh_lsp.compiler.checked import Site
from dsh_lsp.compiler.program import emit_text
from dsh_lsp.model.caches import cached
from dsh_lsp.syntax.json_writer import ascii_json, json_text
from dsh_lsp.syntax.rich_text import RichText

# Marks where a text's JSON is to go. It never reaches a page, and no card can guess it.
_GAP = os.urandom(8).hex()
# A table's texts are looked up this many at a time, since a look-up for each cell was most of the work.
_RUN = 10


class PageJson:
    """Writes ASCII JSON, filling in the gaps that it has handed out. Texts are reused while a `Cache` is in use."""

    def __init__(self) -> None:
        self._sites: list[Site] = []

    def gap_for(self, site: Site) -> str:
        self._sites.append(site)
        return _GAP

    def write(self, value: object) -> str:
        """Writes the value and fills in its gaps, which must stand in the order in which they were handed out."""
        texts: list[str] = []
        for _, group in groupby(self._sites, attrgetter("owner_index")):
            sites = list(group)
            riches, shapes = tuple([site.rich for site in sites]), tuple([site.shape for site in sites])
            for start in range(0, len(sites), _RUN):
                texts += _texts_json(riches[start : start + _RUN], shapes[start : start + _RUN])
        around = _as_json(value).split(f'"{_GAP}"')
        return "".join(chain.from_iterable(zip(around, [*texts, ""], strict=True)))


@cached
def _texts_json(riches: tuple[RichText, ...], shapes: tuple[Shape, ...]) -> tuple[str, ...]:
    pairs = zip(riches, shapes, strict=True)
    return tuple([_as_json(emit_text(rich, isinstance(shape, Condition))) for rich, shape in pairs])


def _as_json(value: object) -> str:
    try:
        return json.dumps(value, separators=(",", ":"), allow_nan=False, check_circular=False)
    except (RecursionError, TypeError, ValueError):  # A very deep expression, a half-typed value, or an infinity.
        return ascii_json(json_text(value))
