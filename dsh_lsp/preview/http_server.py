"""Serves previews on the loopback interface, from background threads."""

import os
import socket
import sys
import threading
from functools import partial
from socketserver import ThreadingTCPServer
from typing import Any

from dsh_lsp.preview.gallery import Exhibit, Gallery, OnClick, OnTest, slug_of
from dsh_lsp.preview.http_handler import PreviewHandler
from dsh_lsp.preview.view import View


class PreviewServer:
    def __init__(self, port: int = 0) -> None:
        """Start listening, on a free port by default. Raises OSError if the port cannot be had."""
        self._gallery = Gallery()
        self._listener = _Listener(("127.0.0.1", port), partial(PreviewHandler, self._gallery))
        serve = partial(self._listener.serve_forever, poll_interval=0.1)
        threading.Thread(target=serve, name="preview", daemon=True).start()

    def show(self, key: str, view: View, on_click: OnClick | None = None, on_test: OnTest | None = None) -> str:
        """Add or update a preview, push it to its open pages, and return the URL of the view's payload.

        `on_click` is called when a node or finding is clicked, and `on_test` to add a test, both on a server thread.
        """
        slug = slug_of(key)
        self._gallery.put(slug, Exhibit(view, on_click, on_test))
        query = f"?payload={view.payload}" if view.payload > 1 else ""
        return f"http://127.0.0.1:{self._listener.server_address[1]}/{slug}/{query}"

    def close(self) -> None:
        """Stops serving. Open pages keep their last view, marked as disconnected."""
        self._listener.shutdown()
        self._listener.server_close()
        self._gallery.clear()


class _Listener(ThreadingTCPServer):
    """A plain TCP server, since `HTTPServer` looks up the machine's name on starting and can stall there."""

    daemon_threads = True
    # On Windows the same option would let two servers share the port.
    allow_reuse_address = os.name == "posix"
    # A board asks for all its pictures at once.
    request_queue_size = socket.SOMAXCONN

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Ignores dropped connections. Browsers drop them all the time, and the default prints a traceback for each."""
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)
