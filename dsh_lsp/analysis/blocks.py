"""Checking one block apart from its file, so that the result holds wherever an edit moves the block."""

from typing import NamedTuple

from dsh_lsp.analysis.checking import check_location
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.analysis.recognition import SIGNS
from dsh_lsp.compiler.request import MediaProbe
from dsh_lsp.model.settings import Settings
from dsh_lsp.sources.blocks import Location, Marks
from dsh_lsp.sources.calls import call_in
from dsh_lsp.sources.forms import Form
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt


class Options(NamedTuple):
    """All that an analysis depends on, besides its text and form."""

    settings: Settings
    tool: str | None = None
    formulas: bool = False
    probe_media: MediaProbe | None = None


class _MediaAnswers:
    """A probe that remembers what it said."""

    def __init__(self, probe: MediaProbe) -> None:
        self._probe = probe
        self._answers: dict[str, str | None] = {}

    def __call__(self, path: str) -> str | None:
        if path not in self._answers:
            self._answers[path] = self._probe(path)
        return self._answers[path]

    def still_hold(self) -> bool:
        return all(self._probe(path) == answer for path, answer in self._answers.items())


class CheckedBlock(NamedTuple):
    document: Document
    payloads: list[Payload]
    media: _MediaAnswers | None

    def is_current(self) -> bool:
        return self.media is None or self.media.still_hold()


def check_block(text: str, marks: Marks, form: Form, options: Options) -> CheckedBlock:
    document = Document(Excerpt(text))
    tool = None if form.is_mixed else options.tool
    if marks.ignored is not None:
        return CheckedBlock(document, [], None)
    locations = [Location(document, call_in(document.root.value))] if tool else form.locate(document, marks, SIGNS)
    # A log is of another time, and perhaps of another machine.
    media = _MediaAnswers(options.probe_media) if options.probe_media and form.is_rewritable else None
    marks = marks._replace(formulas=marks.formulas or options.formulas)
    payloads = [check_location(location, marks, options.settings, tool, media) for location in locations]
    return CheckedBlock(document, payloads, media)
