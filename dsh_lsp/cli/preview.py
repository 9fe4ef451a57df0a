"""`dsh-lsp preview`."""

import webbrowser
from argparse import Namespace
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread

from dsh_lsp.analysis.analysis import Analysis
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
        write_output(out, page, within=out.parent, source=source.path)
        tell(f"Wrote {out}.")
    refused = [number for number, payload in enumerate(view.payloads, 1) if not payload.compiles]
    if not refused:
        return FINE
    if len(view.payloads) == 1:
        tell(f"{view.name} has errors, so the page is a draft that lists them.")
    else:
        share = f"{len(refused):,} of its {len(view.payloads):,} payloads"
        tell(f"{view.name} has errors in {share}, first in payload {refused[0]}. The page lists them.")
    return FAILED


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
                view = view.following(_analysis_of(Inputs(options).one(options.file)))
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


def _analysis_of(source: Input) -> Analysis:
    """Of the whole file, even one that is compressed or read by the line."""
    texts, length = [], 0
    for batch in source.batches():
        if isinstance(batch, DshError):
            raise batch
        texts.append(batch.text)
        length += len(batch.text)
        if length > (limit := _LONGEST_LOG if batch.form.is_mixed else MAX_BYTES):
            raise DshError(f"{source.name} is too large to preview: the limit is {limit >> 20} MiB")
    analysis = source.analyse("".join(texts))
    if not analysis.payloads:
        raise DshError(f"{source.name} holds no payload to preview")
    return analysis
