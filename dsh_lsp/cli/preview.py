"""`dsh-lsp preview`."""

import webbrowser
from argparse import Namespace
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.cli.inputs import Input, Inputs
from dsh_lsp.cli.terminal import FAILED, FINE, complain, tell, write_source
from dsh_lsp.cli.watch import changes
from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import count
from dsh_lsp.preview.http_server import PreviewServer
from dsh_lsp.preview.page import standalone_page
from dsh_lsp.preview.view import View, build_view, notice_view
from dsh_lsp.workspace.files import MAX_BYTES, explained
from dsh_lsp.workspace.writing import write_output

# Little of a log is payloads, so it may be far longer than other files.
_LONGEST_LOG = 256 << 20
_PAGE_START = b"<!doctype html>"


def run(options: Namespace) -> int:
    source = Inputs(options).one(options.file)
    return _write_page(source, options) if options.html else _serve(source, options)


def _write_page(source: Input, options: Namespace) -> int:
    out: Path = options.html
    view = _first_view(source, options.payload or 1)
    page = standalone_page(view)
    if str(out) == "-":
        write_source(page)
    else:
        _require_room_for_page(out)
        write_output(out, page, within=out.parent, source=source.path)
        tell(f"Wrote {out}.")
    faulty = [number for number, payload in enumerate(view.payloads, 1) if _has_errors(payload)]
    if not faulty:
        return FINE
    where = f" in {len(faulty):,} of its {len(view.payloads):,} payloads, first in payload {faulty[0]}"
    tell(f"{view.name} has errors{where if len(view.payloads) > 1 else ''}. The page lists them.")
    return FAILED


def _require_room_for_page(out: Path) -> None:
    """A card can be in a file of any name, and `--html FILE OUT` is easily typed the wrong way around."""
    with explained("write", out):
        if not out.is_file() or out.resolve().suffix.lower() in (".html", ".htm"):
            return
        with out.open("rb") as stream:
            start = stream.read(len(_PAGE_START))
    if start and start != _PAGE_START:
        raise DshError(f"cannot write {out}: that would overwrite a file that is not a page; --html names the output")


def _has_errors(payload: Payload) -> bool:
    """As for `check`, a warning that the settings raise to an error counts."""
    return not payload.compiles or any(finding.severity == "error" for finding in payload.findings)


def _serve(source: Input, options: Namespace) -> int:
    if source.path is None:
        raise DshError("a live preview cannot follow standard input; add --html OUT")
    if not 0 <= options.port <= 65535:
        raise DshError("--port must be from 0 to 65535")
    view = _first_view(source, options.payload or 1)
    with explained("listen on port", options.port):
        server = PreviewServer(options.port)
    with closing(server), suppress(KeyboardInterrupt):
        url = server.show(options.file, view)
        print(url, flush=True)
        tell("The page redraws on each save. Press Ctrl+C to stop.")
        if not options.no_open:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        for _ in changes(Path(path) for path in (options.file, options.config, options.host_config) if path):
            try:
                # A new input, since the settings may be what has changed.
                view = view.following(_analysis_of(Inputs(options).one(options.file), view.analysis))
                server.show(options.file, view)
            except DshError as error:
                complain(error)
                server.show(options.file, notice_view(str(error), view.name, view.key))
    return FINE


def _first_view(source: Input, payload: int) -> View:
    analysis = _analysis_of(source)
    if payload > len(analysis.payloads):
        held = count(len(analysis.payloads), "payload")
        raise DshError(f"{source.name} holds {held}, so there is no payload {payload}")
    name = Path(source.name).name  # Without its folders, since a page may be shared.
    return build_view(analysis, name, name, payload)


def _analysis_of(source: Input, previous: Analysis | None = None) -> Analysis:
    """Of the whole file, even one that is compressed or read by the line."""
    texts, length = [], 0
    for batch in source.batches():
        if isinstance(batch, DshError):
            raise batch
        texts.append(batch.text)
        length += len(batch.text)
        if length > (limit := _LONGEST_LOG if batch.form.is_mixed else MAX_BYTES):
            raise DshError(f"{source.name} is too large to preview: the limit is {limit >> 20} MiB")
    analysis = source.analyse("".join(texts), previous=previous)
    if not analysis.payloads:
        raise DshError(f"{source.name} holds no payload to preview")
    return analysis
