"""Previews that follow a document, saved or not: in a browser, or in a panel of the editor."""

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from lsprotocol import types

from dsh_lsp.model.caches import Cache
from dsh_lsp.model.errors import DshError
from dsh_lsp.preview.page import embedded_update
from dsh_lsp.preview.view import View, build_view, notice_view, span_of_pointer
from dsh_lsp.server.documents import OpenDocument, path_of_uri
from dsh_lsp.workspace.files import explained, stamp

if TYPE_CHECKING:
    from dsh_lsp.preview.http_server import PreviewServer
    from dsh_lsp.server.state import Server


@dataclass
class _Preview:
    name: str
    file_stamp: object
    panel: View | None = None  # What the editor's panel shows, if there is one.
    address: str | None = None  # The key of its page in a browser, if there is one. It outlasts a rename.
    cache: Cache = field(default_factory=Cache)


class Previews:
    def __init__(self, server: "Server") -> None:
        self._server = server
        self._http: PreviewServer | None = None
        self._by_uri: dict[str, _Preview] = {}

    @property
    def uris(self) -> list[str]:
        return list(self._by_uri)

    def serve(self, document: OpenDocument, payload: int) -> str:
        """The page's URL."""
        preview = self._preview_of(document)
        preview.address = preview.address or document.uri
        return self._show(
            document.uri, preview.address, build_view(document.analysis, document.name, document.uri, payload)
        )

    def embed(self, document: OpenDocument, payload: int) -> View:
        view = self._preview_of(document).panel = build_view(document.analysis, document.name, document.uri, payload)
        return view

    def close_panel(self, uri: str) -> None:
        if preview := self._by_uri.get(uri):
            preview.panel = None
            if preview.address is None:
                del self._by_uri[uri]

    def rename(self, old_uri: str, new_uri: str) -> None:
        """Of a file, or of a folder above it."""
        for uri in self.uris:
            if uri == old_uri or uri.startswith(old_uri + "/"):
                moved = new_uri + uri.removeprefix(old_uri)
                self._by_uri[moved] = self._by_uri.pop(uri)
                self._server.changed.add(moved)

    def changed_on_disk(self) -> list[str]:
        closed = ((uri, preview) for uri, preview in self._by_uri.items() if uri not in self._server.documents)
        return [uri for uri, preview in closed if _stamp_of(uri) != preview.file_stamp]

    def update(self, uri: str) -> None:
        if (preview := self._by_uri.get(uri)) is None:
            return
        if uri not in self._server.documents:
            preview.file_stamp = _stamp_of(uri)
        try:
            document = self._server.buffer_or_file(uri)
        except DshError as error:
            view = in_panel = notice_view(str(error), preview.name, uri)
        else:
            payload = preview.panel.following(document.analysis).payload if preview.panel else 1
            view = build_view(document.analysis, document.name, preview.address or uri)
            in_panel = build_view(document.analysis, document.name, uri, payload)
        if preview.address:
            self._show(uri, preview.address, view)
        if preview.panel:
            preview.panel = in_panel
            with preview.cache.in_use():
                update = embedded_update(in_panel)
            self._server.protocol.notify("dsh-lsp/previewChanged", {"uri": uri, "view": update})

    def _preview_of(self, document: OpenDocument) -> _Preview:
        return self._by_uri.setdefault(document.uri, _Preview(document.name, _stamp_of(document.uri)))

    def _show(self, uri: str, address: str, view: View) -> str:
        if self._http is None:
            from dsh_lsp.preview.http_server import PreviewServer  # Most sessions never open a browser.

            with explained("listen on", "the loopback address"):
                self._http = PreviewServer()

        def on_click(pointer: str, payload: int) -> None:  # It is called on a thread of the HTTP server.
            self._server.inbox.post(partial(self._reveal, uri, pointer, payload))

        return self._http.show(address, view, on_click=on_click)

    def _reveal(self, uri: str, pointer: str, payload: int) -> None:
        if self._server.client.supports("window.show_document.support"):
            document = self._server.buffer_or_file(uri)
            span = span_of_pointer(document.analysis, pointer, payload)
            selection = document.range(span) if span else None
            self._server.window_show_document(types.ShowDocumentParams(document.uri, selection=selection))


def _stamp_of(uri: str) -> object:
    return stamp(path) if (path := path_of_uri(uri)) else None
