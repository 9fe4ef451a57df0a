"""What a fixer is given, and what it gives back."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from dsh_lsp.compiler.checked import Card, Site
from dsh_lsp.compiler.request import Request
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix, Verbatim
from dsh_lsp.model.places import JsonPath
from dsh_lsp.syntax.json_writer import json_text
from dsh_lsp.syntax.verbatim import margin_at, verbatim

Result = TypeVar("Result")


class Advice(NamedTuple):
    """The help and the fix for a finding. Without `help`, the fix's title is the help."""

    help: str | None = None
    fix: Fix | None = None


# Takes a finding, its fact and its scene. Each module of fixers lists them in `FIXERS`, by the type of the fact,
# or by the rule for findings that have none.
Fixer = Callable[[Finding, Any, "Scene"], Advice | Fix | None]


class Scene:
    """The checked payload that a finding is about."""

    def __init__(self, request: Request, checked: Any, findings: Sequence[Finding]) -> None:
        self.request = request
        self.checked = checked
        self.card: Card = checked if isinstance(checked, Card) else Card()  # Empty for the other tools.
        self.findings = findings
        self._shared: dict[object, Any] = {}

    def once(self, work: Callable[["Scene"], Result]) -> Result:
        """Returns `work(self)` and caches it, so that the fixes of several findings can share the result."""
        if work not in self._shared:
            self._shared[work] = work(self)
        result: Result = self._shared[work]
        return result

    def as_written(self, path: JsonPath, value: object) -> Verbatim:
        """The author's own text of the value at `path`, for a fix that moves it: `3.10` must not become `3.1`."""
        found = self.request.document.find(path)
        node, text = found.node, found.document.text
        if not (found.exact and type(node.value) is type(value) and node.value == value):  # A formula made it.
            return Verbatim(json_text(value, spaced=True))
        return verbatim(text[node.start : node.end], margin_at(text, node.start))

    def text_of(self, path: JsonPath, value: object) -> str:
        """Returns a string's content, or any other value's JSON text as the author wrote it."""
        return value if isinstance(value, str) else self.as_written(path, value).text

    @cached_property
    def sites(self) -> dict[JsonPath, Site]:
        return {site.path: site for site in self.card.sites}

    def words_in(self, site: Site) -> frozenset[str]:
        """Returns the tokens of all the site's expressions, as the author wrote them."""
        if site.rich not in self._shared:
            self._shared[site.rich] = frozenset(t.text for embed in site.rich.embeds for t in embed.expression.tokens)
        words: frozenset[str] = self._shared[site.rich]
        return words
