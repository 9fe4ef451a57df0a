"""Checking one block apart from its file, so that the result holds wherever an edit moves the block."""

from collections.abc import Callable
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from dsh_lsp.analysis.checking import check_location
from dsh_lsp.analysis.logged_calls import names_stored_card, stored_card
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.analysis.recognition import SIGNS, may_be_rewritten
from dsh_lsp.analysis.silencing import rules_named, silenced
from dsh_lsp.analysis.templates import without_placeholder_findings
from dsh_lsp.compiler.request import MediaProbe, Neighbours, Unreadable, holds_only_names
from dsh_lsp.model.settings import Settings
from dsh_lsp.sources.blocks import Location, Marks
from dsh_lsp.sources.calls import call_in
from dsh_lsp.sources.forms import MARKDOWN, Form
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt


class Options(NamedTuple):
    """All that an analysis depends on, besides its text and form."""

    settings: Settings
    tool: str | None = None
    formulas: bool = False
    probe_media: MediaProbe | None = None
    is_declared_ours: bool = True  # It is False if the file's name does not mark it as a payload.
    neighbours: Neighbours | None = None
    is_linted: bool = True  # Lints take most of the time, and a caller who shows no findings can do without them.


Answer = TypeVar("Answer")


class _FileLookups(Generic[Answer]):
    """Asks a front end about files, and remembers what it said, so as to tell later whether they have changed."""

    def __init__(self, ask: Callable[[str], Answer]) -> None:
        self._ask = ask
        self.by_path: dict[str, Answer] = {}

    def __call__(self, path: str) -> Answer:
        if path not in self.by_path:
            self.by_path[path] = self._ask(path)
        return self.by_path[path]

    def still_hold(self) -> bool:
        return all(self._ask(path) == answer for path, answer in list(self.by_path.items()))


class CheckedBlock(NamedTuple):
    document: Document
    payloads: list[Payload]
    media: _FileLookups[str | None] | None = None
    used: _FileLookups[str | Unreadable] | None = None

    def is_current(self) -> bool:
        return all(answers.still_hold() for answers in (self.media, self.used) if answers)


def check_block(text: str, marks: Marks, form: Form, options: Options) -> CheckedBlock:
    document = Document(Excerpt(text), is_template=marks.is_template)
    ignored = rules_named(marks.ignored or ())
    if marks.ignored is not None and not ignored:  # A comment that names no rule exempts the whole fence.
        return CheckedBlock(document, [])
    tool = None if form.is_mixed or marks.is_stream else options.tool
    # A whole file can hold shared names, and a `dshx` fence can show such a file. A model's reply cannot.
    may_share = (form.is_one_json and options.formulas and not tool) or (form is MARKDOWN and marks.formulas)
    is_shared_file = may_share and holds_only_names(document.root.value)
    if tool or is_shared_file:
        locations = [Location(document, call_in(document.root.value))]
    else:
        locations = form.locate(document, marks, SIGNS)
    media = _FileLookups(options.probe_media) if options.probe_media else None
    used = _FileLookups(options.neighbours.read) if options.neighbours else None
    neighbours = Neighbours(options.neighbours.path, used) if options.neighbours and used else None
    marks = marks._replace(formulas=marks.formulas or options.formulas)
    is_declared_ours = options.is_declared_ours or form.is_mixed or tool is not None
    payloads = []
    for location in locations:
        if location.logged_id and names_stored_card(location):
            # If nothing was drawn, the log has neither the card nor its program, so there is nothing to check.
            payloads += [stored_card(location, marks.drawn_program, options.settings)] if marks.drawn_program else []
            continue
        # A logged call was made earlier, and perhaps on another machine, so today's files say nothing about it.
        files = (None, None) if location.logged_id else (media, neighbours)
        payload = check_location(
            location, marks, options.settings, tool, *files, is_shared_file=is_shared_file, is_linted=options.is_linted
        )
        # Our plugin takes a card that compiles either as a plain one or with formulas.
        if marks.may_have_formulas and not (payload.compiles or marks.formulas):
            payload = check_location(
                location, marks._replace(formulas=True), options.settings, tool, None, is_linted=options.is_linted
            )
        if marks.is_template:
            payload = without_placeholder_findings(payload)
        is_in_one_piece = not (location.is_assembled or location.is_lone_chunk or marks.is_stream)
        if not (
            form.is_rewritable and is_in_one_piece and may_be_rewritten(payload, is_declared_ours=is_declared_ours)
        ):
            payload = replace(payload, is_rewritable=False)
        payloads.append(silenced(payload, form, ignored))
    return CheckedBlock(document, payloads, media, used)
