"""One version of a text: its payloads, checked. The next version takes over the blocks that an edit left alone."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from typing import NamedTuple

from dsh_lsp.analysis.blocks import CheckedBlock, Options, check_block
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.analysis.recognition import ONCE_IN_A_FILE
from dsh_lsp.analysis.silencing import with_stale_entries
from dsh_lsp.analysis.tools import CARD
from dsh_lsp.compiler.request import MediaProbe, Neighbours, Unreadable
from dsh_lsp.model.findings import Finding, Rule
from dsh_lsp.model.places import JsonPath, Span
from dsh_lsp.model.settings import Settings
from dsh_lsp.sources.blocks import Block, Marks
from dsh_lsp.sources.forms import JSON, MARKDOWN, REPLY, Form, form_by_text
from dsh_lsp.sources.replies import is_list_of_replies
from dsh_lsp.sources.streams import is_stream
from dsh_lsp.sources.vocabulary import reports_failure
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt
from dsh_lsp.syntax.json_parser import MAX_CHARACTERS


class SavedReply(NamedTuple):
    """One reply: a line, a stream, an item of a list, a call in a log, or else the whole file."""

    span: Span
    payloads: Sequence[Payload]
    value: object = None  # The record's parsed JSON, or None for Markdown.

    def value_at(self, path: JsonPath) -> object:
        """Returns the record's value at `path`, or None.

        A stream is read at its first chunk, which has its id and model.
        """
        value = self.value[0] if isinstance(self.value, list) and is_stream(self.value) else self.value
        for step in path:
            members = {str(index): item for index, item in enumerate(value)} if isinstance(value, list) else value
            value = members.get(step) if isinstance(members, dict) else None
        return value

    @property
    def has_failed(self) -> bool:
        """Whether the API reports a failure. A record that has a good payload all the same has got over it."""
        if any(payload.compiles for payload in self.payloads):
            return False
        is_itself_a_payload = any(
            payload.tool and payload.request.document.root.value is self.value for payload in self.payloads
        )
        return not is_itself_a_payload and reports_failure(self.value)

    @property
    def ends_with_good_card(self) -> bool:
        """Whether its last card has no errors. In a record without a card, another tool's last payload decides."""
        cards = [payload for payload in self.payloads if payload.tool is None or payload.tool.name == CARD.name]
        return any(payload.compiles for payload in (cards or self.payloads)[-1:])


@dataclass(frozen=True)
class Analysis:
    text: str
    form: Form
    payloads: Sequence[Payload] = ()  # In the order of the text.
    options: Options | None = field(default=None, repr=False)
    blocks: Sequence[tuple[Block, CheckedBlock]] = field(default=(), repr=False)

    def located(self) -> Iterator[tuple[Span, Payload, Finding]]:
        """The findings to show, in the order of the text."""
        told: set[Rule] = set()
        for payload in self.payloads:
            for span, finding in payload.located():
                if finding.rule not in told:
                    yield span, payload, finding
                if finding.rule in ONCE_IN_A_FILE:
                    told.add(finding.rule)

    def payload_at(self, offset: int) -> Payload | None:
        """Returns the payload at an offset. One that is a whole file covers every offset, even that before a BOM."""
        index = max(bisect_right(self.payloads, offset, key=lambda payload: payload.span.start) - 1, 0)
        for payload in self.payloads[index : index + 1]:
            if payload.span.holds(offset) or (self.form.is_one_json and not payload.prefix):
                return payload
        return None

    def block_at(self, offset: int) -> Block | None:
        """The fence, line or JSON file around an offset, even if it holds no payload yet."""
        return next((block for block, _ in self.blocks if self.form.is_one_json or block.span.holds(offset)), None)

    def records(self) -> list[SavedReply]:
        if not (self.form.is_by_line or self.form.is_one_json):
            return [SavedReply(Span(0, len(self.text)), self.payloads)]
        if self.form.is_one_json and all(payload.prefix for payload in self.payloads):
            for block, checked in self.blocks:
                if is_list_of_replies(checked.document.root.value):
                    return _item_records(checked.document.within(block.excerpt), self.payloads)
        payloads = iter(self.payloads)
        return [
            SavedReply(block.span, list(islice(payloads, len(checked.payloads))), checked.document.root.value)
            for block, checked in self.blocks
            if checked.payloads or not self.form.is_mixed
        ]

    def only(self, payloads: Sequence[Payload]) -> "Analysis":
        return replace(self, payloads=payloads)

    @property
    def used_texts(self) -> dict[str, str | Unreadable]:
        """The texts of the files that `use` has asked for, directly or not, by their paths."""
        return {k: v for _, checked in self.blocks if checked.used for k, v in checked.used.by_path.items()}

    def freshness_check(self) -> Callable[[], bool]:
        """Returns a function that does what `is_current` does, without keeping the whole analysis in memory."""
        asked = [each for _, checked in self.blocks for each in (checked.media, checked.used) if each and each.by_path]
        return lambda: all(answers.still_hold() for answers in asked)

    def is_current(self) -> bool:
        """False once a used file has changed, or a media file that was looked at has come or gone."""
        return all(checked.is_current() for _, checked in self.blocks)

    def of(self, text: str) -> "Analysis":
        """The analysis of another version of the text, which checks only the blocks that differ."""
        return _analyse(text, self.form, self.options or Options(Settings()), self)


def _item_records(document: Document, payloads: Sequence[Payload]) -> list[SavedReply]:
    by_item = {index: list(group) for index, group in groupby(payloads, key=lambda payload: payload.prefix[0])}
    items = enumerate(entry.node for entry in document.root.entries)
    return [SavedReply(document.excerpt.span(n.start, n.end), by_item.get(index, []), n.value) for index, n in items]


def analyse(
    text: str,
    settings: Settings,
    form: Form = JSON,
    tool: str | None = None,
    probe_media: MediaProbe | None = None,
    *,
    formulas: bool = False,
    is_declared_ours: bool = True,
    neighbours: Neighbours | None = None,
    is_linted: bool = True,
    previous: Analysis | None = None,
) -> Analysis:
    """Analyses a text.

    `previous` may be the analysis of any other text: it saves time, and never changes the result.
    """
    options = Options(settings, tool, formulas, probe_media, is_declared_ours, neighbours, is_linted)
    return _analyse(text, form, options, previous)


def _analyse(text: str, form: Form, options: Options, previous: Analysis | None) -> Analysis:
    file = Excerpt.of_file(text)
    if text.startswith("\ufeff"):
        file = Excerpt(text[1:], file, (0,), (1,))
    form = form_by_text(form, file.text)
    # As JSON, a text that is too large is refused at once, with a finding that says so.
    reader = JSON if form in (MARKDOWN, REPLY) and len(text) > MAX_CHARACTERS else form
    known: Mapping[tuple[str, Marks], CheckedBlock] = {}
    if previous and previous.form is form and previous.options == options:
        known = {(block.excerpt.text, block.marks): checked for block, checked in previous.blocks}
    blocks = []
    for block in reader.blocks(file):
        checked = known.get((block.excerpt.text, block.marks))
        if checked is None or not checked.is_current():
            checked = check_block(block.excerpt.text, block.marks, reader, options)
        blocks.append((block, checked))
    placed = [payload.within(block.excerpt) for block, checked in blocks for payload in checked.payloads]
    payloads = with_stale_entries(placed, options.settings)
    return Analysis(text, form, payloads, options, blocks)
