"""`dsh-lsp preview`."""

import os
import webbrowser
from argparse import Namespace
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.cli.inputs import Inputs
from dsh_lsp.cli.terminal import FAILED, FINE, complain, tell, write_source
from dsh_lsp.cli.watch import changes
from dsh_lsp.model.errors import DshError
from dsh_lsp.preview.http_server import PreviewServer
from dsh_lsp.preview.page import standalone_page
from dsh_lsp.preview.view import build_view, notice_view
from dsh_lsp.workspace.files import explained, write_text


def run(options: Namespace) -> int:
    return _write_page(options) if options.html else _serve(options)


def _write_page(options: Namespace) -> int:
    out: Path = options.html
    name, analysis = _load(options)
    page = standalone_page(build_view(analysis, name, name))
    if str(out) == "-":
        write_source(page)
    elif os.path.realpath(out) == os.path.realpath(options.file):
        raise DshError(f"--html {out} would overwrite {options.file}")
    else:
        write_text(out, page, within=out.parent)
        tell(f"Wrote {out}.")
    if analysis.payloads[0].compiles:
        return FINE
    tell(f"{name} has errors, so the page is a draft that lists them.")
    return FAILED


def _serve(options: Namespace) -> int:
    if options.file == "-":
        raise DshError("a live preview cannot follow standard input; add --html OUT")
    if not 0 <= options.port <= 65535:
        raise DshError("--port must be from 0 to 65535")
    name, analysis = _load(options)
    with explained("listen on port", options.port):
        server = PreviewServer(options.port)
    with closing(server), suppress(KeyboardInterrupt):
        url = server.show(options.file, build_view(analysis, name, name))
        print(url, flush=True)
        tell("The page redraws on each save. Press Ctrl+C to stop.")
        if not options.no_open:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        for _ in changes(Path(path) for path in (options.file, options.config, options.host_config) if path):
            try:
                view = build_view(_load(options)[1], name, name)
            except DshError as error:
                complain(error)
                view = notice_view(str(error), name, name)
            server.show(options.file, view)
    return FINE


def _load(options: Namespace) -> tuple[str, Analysis]:
    """The file's name, without folders since a page may be shared, and its text checked under today's settings."""
    source = Inputs(options).one(options.file)
    analysis = source.analyse(source.read())
    if not analysis.payloads:
        raise DshError(f"{source.name} holds no payload to preview")
    return Path(source.name).name, analysis
