"""Previews that follow a document's unsaved text: in a browser, or in a panel of the editor."""

from functools import partial
from typing import TYPE_CHECKING

from lsprotocol import types

from dsh_lsp.model.places import Place, path_of
from dsh_lsp.preview.page import embedded_page, embedded_update
from dsh_lsp.preview.view import View, build_view
from dsh_lsp.server.documents import OpenDocument
from dsh_lsp.workspace.files import explained

if TYPE_CHECKING:
    from pygls.lsp.server import LanguageServer

    from dsh_lsp.preview.http_server import PreviewServer

_LONGEST_PATH = 100


def range_of_pointer(document: OpenDocument, pointer: str) -> types.Range | None:
    """In the first payload, which is the one that is previewed."""
    for payload in document.analysis.payloads[:1]:
        return document.range(payload.document.span_of(Place(path_of(pointer)[:_LONGEST_PATH])))
    return None


def _view(document: OpenDocument) -> View:
    return build_view(document.analysis, document.name, document.uri)


class Previews:
    def __init__(self, server: "LanguageServer") -> None:
        self._server = server
        self._http: PreviewServer | None = None
        self._served: set[str] = set()
        self._embedded: set[str] = set()

    def serve(self, document: OpenDocument) -> str:
        if self._http is None:
            from dsh_lsp.preview.http_server import PreviewServer  # Most sessions never open a browser.

            with explained("listen on", "the loopback address"):
                self._http = PreviewServer()
        self._served.add(document.uri)
        return self._http.show(document.uri, _view(document), partial(self._reveal, document))

    def embed(self, document: OpenDocument) -> str:
        self._embedded.add(document.uri)
        return embedded_page(_view(document))

    def update(self, document: OpenDocument) -> None:
        if document.uri in self._served:
            self.serve(document)
        if document.uri in self._embedded:
            change = {"uri": document.uri, "view": embedded_update(_view(document))}
            self._server.protocol.notify("dsh-lsp/previewChanged", change)

    def forget(self, uri: str) -> None:
        """A panel outlives its document's tab, and follows it again when it is reopened."""
        if self._http and uri in self._served:
            self._served.remove(uri)
            self._http.hide(uri)

    def _reveal(self, document: OpenDocument, pointer: str) -> None:
        window = self._server.client_capabilities.window
        if window and window.show_document and window.show_document.support:
            selection = range_of_pointer(document, pointer)
            self._server.window_show_document(types.ShowDocumentParams(document.uri, selection=selection))
