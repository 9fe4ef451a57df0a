"""`dsh-lsp preview`."""

import webbrowser
from argparse import Namespace
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread

from dsh_lsp.cli.inputs import Inputs
from dsh_lsp.cli.terminal import FAILED, FINE, complain, tell
from dsh_lsp.cli.watch import changes
from dsh_lsp.model.errors import DshError
from dsh_lsp.preview.http_server import PreviewServer
from dsh_lsp.preview.page import standalone_page
from dsh_lsp.preview.view import View, build_view
from dsh_lsp.workspace.files import explained, write_text
from dsh_lsp.workspace.project import absolute


def run(options: Namespace) -> int:
    view, compiles = _load(options)
    if out := options.html:
        if absolute(out) == absolute(Path(options.file)):
            raise DshError("--html would overwrite the card itself")
        write_text(out, standalone_page(view), within=out.parent)
        tell(f"Wrote {out}" + ("." if compiles else ", as a draft: the payload has errors."))
        return FINE if compiles else FAILED
    if options.file == "-":
        raise DshError("a live preview cannot follow standard input; add --html OUT")
    if not 0 <= options.port <= 65535:
        raise DshError("--port must be from 0 to 65535")
    with explained("listen on port", options.port):
        server = PreviewServer(options.port)
    with closing(server), suppress(KeyboardInterrupt):
        url = server.show(options.file, view)
        print(url, flush=True)
        tell("The page redraws on each save. Press Ctrl+C to stop.")
        if not options.no_open:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        for _ in changes([Path(options.file)]):
            try:
                server.show(options.file, _load(options)[0])
            except DshError as error:
                complain(error)
    return FINE


def _load(options: Namespace) -> tuple[View, bool]:
    source = Inputs(options).one(options.file)
    analysis = source.analyse(source.read())
    if not analysis.payloads:
        raise DshError(f"{source.name} holds no payload to preview")
    name = Path(source.name).name
    return build_view(analysis, name, name), analysis.payloads[0].compiles
