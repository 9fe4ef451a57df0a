"""The search for payloads in a reply, which is the same for every vendor.

A payload is a call to one of our tools at any depth, a card or a call in a text, or a card that stands as an answer.
What the model was given, and what it only thought, is passed over.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from dsh_lsp.model.places import JsonPath
from dsh_lsp.sources import streams
from dsh_lsp.sources.assembly import part_of
from dsh_lsp.sources.blocks import Location, Signs
from dsh_lsp.sources.calls import Call, call_by_any_keys, call_in
from dsh_lsp.sources.leaked_calls import leaked_calls
from dsh_lsp.sources.markdown import fences, locate_in_fence
from dsh_lsp.sources.reply_text import after_thought, unfenced_json
from dsh_lsp.sources.stream_lines import STARTS_AS_EVENTS, streams_and_lines
from dsh_lsp.sources.vocabulary import DEEPEST, answer_keys, answer_objects, is_from_another, ran_out_of_tokens
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_parser import parse_json

_KEYS_OF_TEXT_PART = {"type", "text", "citations", "thoughtSignature", "thought_signature"}


@dataclass
class ReplySearch:
    record: Document
    signs: Signs
    takes_bare_cards: bool  # Outside a reply, a card without a call is one that was wrapped by mistake.
    takes_fences: bool  # This is off where the record may be a faulty card that quotes a fence.
    met_other_call: bool = False
    depth: int = 0  # How many levels of JSON text enclose the record.

    def below(self, value: object, path: JsonPath) -> list[Location]:
        if len(path) + self.depth > DEEPEST:
            return []
        if isinstance(value, dict):
            return self._in_object(value, path)
        if isinstance(value, list):
            if streams.is_stream(value):
                return self._in_stream(value, path)
            found = [each for index, item in enumerate(value) for each in self.below(item, (*path, index))]
            return (self._in_text_parts(value, path) or found) if any(map(_is_cut_off_text, found)) else found
        if isinstance(value, str) and ("{" in value or "<" in value):
            return self.in_text(self.record.find(path).content, path)
        return []

    def _in_object(self, value: dict[str, Any], path: JsonPath) -> list[Location]:
        if is_from_another(value):
            return []
        call = call_by_any_keys(value)
        if call and self.signs.means_our_tool(call):
            document = self._part(path)
            call = call_by_any_keys(part) if isinstance(part := document.root.value, dict) else None
            found = [Location(document, call, path)] if call else []
        elif self.takes_bare_cards and self.signs.is_evident(value):
            found = [Location(self._part(path), None, path)]
        elif streams.is_incomplete_alone(value):
            found = [Location(self._part(path), None, path, is_lone_chunk=True)]
        else:
            self.met_other_call |= call is not None
            found = _without_copies(self.below(value[key], (*path, key)) for key in answer_keys(value))
        return _ending_early(found) if found and ran_out_of_tokens(value) else found

    def _in_text_parts(self, parts: list[Any], path: JsonPath) -> list[Location]:
        """Gemini and Anthropic may split one answer into several parts, even in the middle of a card."""
        if len(parts) < 2 or not all(isinstance(part, dict) and isinstance(part.get("text"), str) for part in parts):
            return []
        is_one_answer = all(part.get("type", "text") == "text" and part.keys() <= _KEYS_OF_TEXT_PART for part in parts)
        strings: list[JsonPath] = [(*path, index, "text") for index in range(len(parts))]
        joined = self.in_text(streams.joined_text(self.record, strings), path) if is_one_answer else []
        return [location._replace(is_assembled=True) for location in joined]

    def _in_stream(self, chunks: list[dict[str, Any]], path: JsonPath) -> list[Location]:
        found: list[Location] = []
        for part in streams.join(self.record, path, chunks):
            if not isinstance(part, streams.JoinedPart):
                found += self.below(self.record.find(part).node.value, part)
                continue
            joined = self.in_text(part.text, path) if part.tool is None else self._call(part.tool, part.text, path)
            found += (location._replace(is_assembled=True) for location in joined)
        return _ending_early(found) if found and any(map(ran_out_of_tokens, answer_objects(chunks))) else found

    def in_text(self, text: Excerpt, path: JsonPath) -> list[Location]:
        if not self.takes_fences:
            return []
        if STARTS_AS_EVENTS.match(text.text):
            arrays = (Document(item) for item in streams_and_lines(text) if isinstance(item, Excerpt))
            found = [location._replace(is_assembled=True) for array in arrays for location in self._in_json(array)]
        else:
            found = list(self._in_answer(after_thought(text)))
        return [location._replace(prefix=path + location.prefix) for location in found]

    def _in_answer(self, answer: Excerpt) -> Iterator[Location]:
        """The calls that stayed in the text as markup, and the cards in the prose between them."""
        start = 0
        for leaked in leaked_calls(answer):
            yield from self._in_prose(part_of(answer, start, leaked.span.start))
            for location in self._call(leaked.name, leaked.arguments, ()):
                yield location._replace(is_assembled=leaked.is_assembled)
            start = leaked.span.end
        yield from self._in_prose(part_of(answer, start, len(answer.text)))

    def _call(self, name: str, arguments: Excerpt, path: JsonPath) -> list[Location]:
        """Locates a call whose name is written apart from the JSON of its arguments."""
        document = Document(arguments)
        call = Call(name, document.root.value)
        if self.signs.names_our_tool(call):
            return [Location(document, call, path)]
        self.met_other_call = True
        return []

    def _in_prose(self, text: Excerpt) -> list[Location]:
        """Locates the cards in prose.

        Beside a fenced card, a card in a sentence is taken for a quotation, but a call between tags still counts.
        """
        if "{" not in text.text:
            return []
        fenced = list(self._in_fences(text))
        if not self.takes_bare_cards or (fenced and "<tool_call>" not in text.text):
            return fenced
        bare = [location for part in unfenced_json(text) for location in self._in_json(Document(part))]
        taken = set(map(_start, fenced))
        more = [location for location in bare if (location.call or not fenced) and _start(location) not in taken]
        return sorted(fenced + more, key=_start)

    def _in_fences(self, text: Excerpt) -> Iterator[Location]:
        for fence in fences(text):
            document = Document(fence.excerpt)
            locations = locate_in_fence(document, fence.marks, self.signs)
            if not locations and self.takes_bare_cards and _is_attempt_at_card(document):
                locations = [Location(document)]
            if not self.signs.is_node(document.root.value):
                yield from (location._replace(formulas=fence.marks.formulas) for location in locations)

    def _in_json(self, document: Document) -> list[Location]:
        """Locates the payloads in JSON that is either a payload or a whole reply that was saved as text."""
        value = document.root.value
        call = call_in(value)
        if self.signs.means_our_tool(call) if call else self.signs.is_evident(value) or _is_attempt_at_card(document):
            return [Location(document, call)]
        return replace(self, record=document, depth=self.depth + 4).below(value, ())

    def _part(self, path: JsonPath) -> Document:
        """Returns the value at `path` as a document of its own, so that JSON errors in its neighbours do not count
        against it.
        """
        if not path:
            return self.record
        node, excerpt = self.record.find(path).node, self.record.excerpt
        start, end = node.start, node.end
        # The JSON was repaired for reading, but the error may be in this part.
        if excerpt.parent and not self.record.is_valid:
            piece = Excerpt(excerpt.text, Excerpt(excerpt.parent.text), excerpt.inner, excerpt.outer)
            (start, end), excerpt = piece.span(start, end), excerpt.parent
        return Document(part_of(excerpt, start, end))


def _is_cut_off_text(location: Location) -> bool:
    return "text" in location.prefix[-1:] and bool(location.document.cut_off)


def _start(location: Location) -> int:
    return location.document.excerpt.to_file(location.document.root.start)


def _is_attempt_at_card(document: Document) -> bool:
    """Whether JSON that a model wrote is a card that lacks its title, or that ends before its controls begin."""
    value = document.root.value
    if not isinstance(value, dict):
        return False
    spec = value["spec"] if isinstance(value.get("spec"), dict) else value
    controls = spec.get("controls")
    if isinstance(controls, list):
        return any(isinstance(node, dict) and "kind" in node for node in controls)
    return bool(document.cut_off) and next(iter(spec), None) == "title"


def _ending_early(found: list[Location]) -> list[Location]:
    """Marks the last call of a reply that ran out of tokens. A card in prose needs no mark: its JSON is cut off."""
    return [*found[:-1], found[-1]._replace(ran_out_of_tokens=found[-1].call is not None)]


def _without_copies(found_by_key: Iterable[list[Location]]) -> list[Location]:
    """Drops the copies of a call that libraries save under several keys. Two equal calls in one array are both kept."""
    kept: list[Location] = []
    for found in filter(None, found_by_key):
        earlier = [_content(location) for location in kept]
        kept += [location for location in found if not earlier or _content(location) not in earlier]
    return kept


def _content(location: Location) -> object:
    """Returns a value by which copies of a payload compare equal, even if one is parsed and the other is still text."""
    if not location.call:
        return location.document.root.value
    arguments = location.call.arguments
    return location.call.name, parse_json(arguments).root.value if isinstance(arguments, str) else arguments
