"""The table of forms. A form is one record: how a file holds its payloads, and what can be done with such a file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from dsh_lsp.sources.blocks import Block, Location, Marks, Signs
from dsh_lsp.sources.calls import call_in
from dsh_lsp.sources.lines import locate_in_line, records
from dsh_lsp.sources.logs import call_events, is_log_header, locate_in_event
from dsh_lsp.sources.markdown import fences, locate_in_fence
from dsh_lsp.sources.replies import locate_in_record, locate_in_reply_text
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.excerpt import Excerpt


@dataclass(frozen=True, eq=False)
class Form:
    name: str
    endings: tuple[str, ...]
    blocks: Callable[[Excerpt], Iterable[Block]]
    locate: Callable[[Document, Marks, Signs], list[Location]]
    is_one_json: bool = False  # The whole file is one JSON text, so it can be formatted and have a program file.
    is_by_line: bool = False  # Each line is a record, and the file can be read a few lines at a time.
    is_mixed: bool = False  # Most of the file is about other things. Only payloads count, and each implies its tool.
    is_rewritable: bool = True


def _whole(file: Excerpt) -> list[Block]:
    return [Block(file)]


def _locate_at_least_one(document: Document, marks: Marks, signs: Signs) -> list[Location]:
    return locate_in_record(document, marks, signs) or [Location(document, call_in(document.root.value))]


_COMPRESSED = (".zstd", ".zst")

JSON = Form("json", (), _whole, locate_in_record, is_one_json=True)
# Its name promises a payload, so it is a mistake if there is none.
CARD_FILE = Form("json", (".dsh.json", ".dshx.json"), _whole, _locate_at_least_one, is_one_json=True)
MARKDOWN = Form("markdown", (".md", ".markdown", ".mdx"), fences, locate_in_fence, is_mixed=True)
LINES = Form("lines", (".jsonl", ".ndjson", *_COMPRESSED), records, locate_in_line, is_by_line=True)
LOG = Form("log", (), call_events, locate_in_event, is_by_line=True, is_mixed=True, is_rewritable=False)
# This is for a later batch of a log, once an earlier batch has shown that our plugin is in use.
LOG_WITH_PLUGIN = replace(LOG, blocks=partial(call_events, has_our_plugin=True))
# What a model wrote, as plain text: prose, with a card in a fence, in a sentence or in a call's markup.
REPLY = Form("reply", (), _whole, locate_in_reply_text, is_mixed=True)

# A caller can ask for these forms. A log is recognised by its first line instead.
FORMS = {form.name: form for form in (JSON, MARKDOWN, LINES, REPLY)}


def form_of(file_name: str) -> Form:
    return next((form for form in (CARD_FILE, MARKDOWN, LINES) if file_name.lower().endswith(form.endings)), JSON)


def form_by_text(expected: Form, text: str) -> Form:
    """Returns `LOG` if the text is a session log, and otherwise the expected form.

    Markdown is never a log, and a header that is alone in a JSON file is only a faulty payload.
    """
    first_line, _, rest = text.partition("\n")
    may_be_log = expected.is_by_line or (expected.is_one_json and rest.startswith("{"))
    return LOG if may_be_log and is_log_header(first_line) else expected


def is_compressed(file_name: str) -> bool:
    return file_name.lower().endswith(_COMPRESSED)


def has_formulas(file_name: str) -> bool:
    return ".dshx.json" in file_name.lower().replace("\\", "/").rpartition("/")[2]
