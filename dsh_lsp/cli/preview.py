"""`dsh-lsp preview`."""

import webbrowser
from argparse import Namespace
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from threading import Thread

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.cli.inputs import InputFile, Inputs, payload_number
from dsh_lsp.cli.terminal import FAILED, FINE, complain, tell, write_source
from dsh_lsp.cli.watch import changes
from dsh_lsp.edits.changes import apply_edits
from dsh_lsp.edits.new_tests import new_test_edits
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import count
from dsh_lsp.preview.http_server import PreviewServer
from dsh_lsp.preview.media import media_files
from dsh_lsp.preview.page import standalone_page
from dsh_lsp.preview.update import local_files
from dsh_lsp.preview.view import View, build_view, notice_view
from dsh_lsp.workspace.files import MAX_BYTES, explained
from dsh_lsp.workspace.outputs import store_page
from dsh_lsp.workspace.writing import write_text

# Payloads are a small part of a log, so it may be far longer than other files.
_LONGEST_LOG = 256 << 20


def run(options: Namespace) -> int:
    source = Inputs(options).file_or_conversation(options.file, options.payload)
    return _write_page(source, options) if options.html else _serve(source, options)


def _write_page(source: InputFile, options: Namespace) -> int:
    out: Path = options.html
    view = _first_view(source, options.payload)
    total = len(view.payloads)
    if options.payload:
        view = view.alone()
    page = standalone_page(view)
    if str(out) == "-":
        write_source(page)
    else:
        store_page(out, page, source=source.path, force=options.force)
        tell(f"Wrote {out}.")
    _tell_contents(view, total)
    faulty = [number for number, payload in enumerate(view.payloads, 1) if _has_errors(payload)]
    if not faulty:
        return FINE
    where = f" in {len(faulty):,} of its {len(view.payloads):,} payloads, first in payload {faulty[0]}"
    tell(f"{view.name} has errors{where if len(view.payloads) > 1 else ''}. The page lists them.")
    return FAILED


def _tell_contents(view: View, total: int) -> None:
    """Says what an exported page holds. It is made to be shared, so its maker has to know all that went into it."""
    files = dict.fromkeys(file.path for file in media_files(local_files(view.payloads)).values())
    held = count(len(view.payloads), "payload")
    if len(view.payloads) < total:
        held += f" of the file's {total:,}"
    tell(f"The page holds {held}, and {count(len(files), 'local file') + ':' if files else 'no local files.'}")
    for path in files:
        tell(f"  {path}")
    if len(view.payloads) > 1:
        tell("To share only one payload, add --payload N.")


def _has_errors(payload: Payload) -> bool:
    """Whether the payload has errors. As in `check`, a warning that the settings raise to an error counts."""
    return not payload.compiles or any(finding.severity == "error" for finding in payload.findings)


def _serve(source: InputFile, options: Namespace) -> int:
    if source.path is None:
        raise DshError("a live preview cannot follow standard input; add --html OUT")
    if not 0 <= options.port <= 65535:
        raise DshError("--port must be from 0 to 65535")
    view = _first_view(source, options.payload)
    with explained("listen on port", options.port):
        server = PreviewServer(options.port)
    with closing(server), suppress(KeyboardInterrupt):
        on_test = partial(_add_test, options, source.name)
        url = server.show(options.file, view, on_test=on_test)
        shown = view  # Unlike `view`, it is a notice while the file cannot be read.
        print(url, flush=True)
        tell("The page redraws on each save. Press Ctrl+C to stop.")
        if not options.no_open:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        paths = [Path(path) for path in (source.name, options.config, options.host_config) if path]

        def is_current() -> bool:
            return shown.analysis is None or shown.analysis.is_current()

        for _ in changes(paths, is_current=is_current):
            try:
                # The input is made anew, since it may be the settings that changed.
                shown = view = view.following(_analysis_of(Inputs(options).one(source.name), view.analysis))
            except DshError as error:
                complain(error)
                shown = notice_view(str(error), view.name, view.key)
            server.show(options.file, shown, on_test=on_test)
    return FINE


def _add_test(options: Namespace, name: str, values: Mapping[str, object], payload: int) -> str:
    """Adds a test to the card. The file is read afresh, and written only if nobody changes it meanwhile."""
    source = Inputs(options).one(name)
    analysis = source.analyse(text := source.read())
    edits = new_test_edits(analysis.payloads[payload_number(analysis.payloads, payload, name) - 1], values)
    write_text(Path(source.name), apply_edits(text, edits), within=source.boundary, was=text)
    return f"A test was added to {Path(name).name}. Check its figures against a source that you trust."


def _first_view(source: InputFile, choice: int | str | None) -> View:
    """Returns the view to open with: a conversation's latest payload, or any other file's first."""
    analysis = _analysis_of(source)
    default = len(analysis.payloads) if analysis.payloads[0].call_id else 1
    payload = payload_number(analysis.payloads, choice or default, source.name)
    name = Path(source.name).name  # The folders are left out, since a page may be shared.
    return build_view(analysis, name, name, payload)


def _analysis_of(source: InputFile, previous: Analysis | None = None) -> Analysis:
    """Analyses the whole file, even one that is compressed or read by the line."""
    texts, length, form = [], 0, None
    for batch in source.batches():
        if isinstance(batch, DshError):
            raise batch
        texts.append(batch.text)
        length += len(batch.text)
        form = form or batch.form  # A log's batches lack the header that identifies it as a log.
        if length > (limit := _LONGEST_LOG if batch.form.is_mixed else MAX_BYTES):
            raise DshError(f"{source.name} is too large to preview: the limit is {limit >> 20} MiB")
    analysis = source.analyse("".join(texts), form, previous=previous)
    if not analysis.payloads:
        raise DshError(f"{source.name} holds no payload to preview")
    return analysis
