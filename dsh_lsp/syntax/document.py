"""One JSON text within a file: its tree, and the way from a path to offsets in the file."""

from copy import copy
from typing import NamedTuple

from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import IN_KEY, JsonPath, Place, Span
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_escapes import escapes_in
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.json_tree import CLOSING_QUOTES, JsonNode
from dsh_lsp.syntax.json_writer import string_text


class Found(NamedTuple):
    """A node, with the document that its offsets belong to."""

    document: "Document"
    node: JsonNode
    key: JsonNode | None = None
    parent: JsonNode | None = None
    exact: bool = True  # False if the path does not exist and this is the nearest thing above it.

    @property
    def content(self) -> Excerpt:
        return self.document.content_of(self.node)


class Document:
    def __init__(self, excerpt: Excerpt, *, is_template: bool = False) -> None:
        parsed = parse_json(excerpt.text, is_template=is_template)
        if parsed.may_be_misread:
            from dsh_lsp.syntax.json_slips import mend_slip  # A valid text does not pay for the import.

            if slip := mend_slip(excerpt):
                excerpt, problem = slip
                parsed = parse_json(excerpt.text)._replace(problems=[((), problem)])
        self.excerpt = excerpt
        self.text = excerpt.text
        self.root, self._problems, self.has_duplicate_keys, self.cut_off, _ = parsed
        self.is_valid = not self._problems
        self._contents: dict[int, Excerpt] = {}
        self._embedded: dict[int, Document] = {}
        # The fields of each `Found`, with None for this document: a cycle would keep it until a full collection.
        self._found: dict[JsonPath, tuple[Document | None, JsonNode, JsonNode | None, JsonNode | None, bool]] = {}

    def within(self, outer: Excerpt) -> "Document":
        """The same tree, given that the text that it took for the file is `outer`. Nothing is parsed again."""
        placed = copy(self)
        placed.excerpt = self.excerpt.within(outer)
        # The tables are copied first, since another thread may be adding to them.
        placed._contents = {start: content.within(outer) for start, content in self._contents.copy().items()}
        placed._embedded = {start: inner.within(outer) for start, inner in self._embedded.copy().items()}
        placed._found = {}
        return placed

    def syntax_findings(self, path: JsonPath) -> list[Finding]:
        """The JSON's mistakes, given the path at which this document lies in its payload."""
        return [problem.finding(path, part="json")._replace(path=path + inner) for inner, problem in self._problems]

    def content_of(self, string: JsonNode) -> Excerpt:
        """A string's decoded text."""
        if string.start not in self._contents:
            is_quoted = self.text[string.start] in CLOSING_QUOTES  # A bare key has no escapes.
            start = string.start + 1 if is_quoted else string.start
            body = self.text[start : string.end - 1 if string.closed else string.end]
            inner, outer = [0], [start]
            for escape in escapes_in(body) if is_quoted else ():
                inner.append(inner[-1] + start + escape.start - outer[-1] + len(escape.meaning))
                outer.append(start + escape.end)
            self._contents[string.start] = Excerpt(string.value, self.excerpt, inner, outer, _string_content)
        return self._contents[string.start]

    def embedded_in(self, string: JsonNode) -> "Document":
        """The JSON text that a string holds, such as `source`."""
        if string.start not in self._embedded:
            self._embedded[string.start] = Document(self.content_of(string))
        return self._embedded[string.start]

    def document_at(self, path: JsonPath) -> "Document":
        """This document for the empty path, else the one in the string at `path`."""
        if not path:
            return self
        found = self.find(path)
        return found.document.embedded_in(found.node)

    def find(self, path: JsonPath) -> Found:
        if not path:
            return Found(self, self.root)
        if known := self._found.get(path):
            inner, node, key, parent, exact = known
            return Found(inner or self, node, key, parent, exact)
        if path[-1] == IN_KEY:
            member = self.find(path[:-1])
            return Found(member.document, member.key or member.node, None, member.parent, member.exact)
        above = self.find_structure(path[:-1])
        entry = above.node.entry(path[-1]) if above.exact else None
        found = Found(above.document, entry.node, entry.key, above.node) if entry else above._replace(exact=False)
        self._found[path] = (None if found.document is self else found.document, *found[1:])
        return found

    def find_structure(self, path: JsonPath) -> Found:
        """Like `find`, but a string gives the root of the JSON that it holds."""
        found = self.find(path)
        if found.exact and isinstance(found.node.value, str):
            inner = found.document.embedded_in(found.node)
            return Found(inner, inner.root)
        return found

    def resolve(self, place: Place) -> tuple[Excerpt, int, int]:
        """The text that a place is in, and its offsets there."""
        if place.part == "json":
            return self.document_at(place.path).excerpt, *place.span
        found = self.find(place.path)
        node, excerpt = found.node, found.document.excerpt
        if place.part == "head" or not found.exact:
            if isinstance(node.value, dict) and (kind := node.entry("kind")) and isinstance(kind.node.value, str):
                node = kind.node
            elif isinstance(node.value, dict | list):
                return excerpt, node.start, node.start + 1
        elif place.part == "string":
            return found.content, *place.span
        elif place.part == "key":
            node = found.key or node
        return excerpt, node.start, node.end

    def span_of(self, place: Place) -> Span:
        """A place's offsets in the file."""
        excerpt, start, end = self.resolve(place)
        return excerpt.span(start, end)


def _string_content(text: str) -> str:
    return string_text(text)[1:-1]
