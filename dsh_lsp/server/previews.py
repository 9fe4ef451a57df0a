"""Previews that follow a document, saved or not: in a browser, or in a panel of the editor."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from dsh_lsp.model.caches import Cache
from dsh_lsp.model.errors import DshError
from dsh_lsp.preview.page import embedded_update
from dsh_lsp.preview.view import View, build_view, notice_view
from dsh_lsp.server.documents import OpenDocument, path_of_uri
from dsh_lsp.workspace.files import explained, stamp

if TYPE_CHECKING:
    from dsh_lsp.preview.http_server import PreviewServer


@dataclass
class _Preview:
    name: str
    file_stamp: object
    panel: View | None = None  # What the editor's panel shows, if there is one.
    address: str | None = None  # The key of its page in a browser, if any. A rename keeps it.
    is_current: Callable[[], bool] = lambda: True  # Whether the files that the card uses are as they were.
    cache: Cache = field(default_factory=Cache)


class Previews:
    def __init__(
        self,
        read: Callable[[str], OpenDocument],
        notify: Callable[[str, object], None],
        on_click: Callable[[str, str, int], None],
        on_test: Callable[[str, Mapping[str, object], int], str],
    ) -> None:
        """`read` gives a URI's buffer or file.

        `on_click` and `on_test` are as in `PreviewServer.show`, but take a URI first.
        """
        self._read, self._notify, self._on_click, self._on_test = read, notify, on_click, on_test
        self._http: PreviewServer | None = None
        self._by_uri: dict[str, _Preview] = {}

    @property
    def uris(self) -> list[str]:
        return list(self._by_uri)

    def serve(self, document: OpenDocument, payload: int) -> str:
        """Serves a preview of the payload, and returns its URL."""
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

    def rename(self, old_uri: str, new_uri: str) -> list[str]:
        """Follows the renaming of a file or a folder. Returns the new URIs of the previews that moved."""
        moved = {uri: new_uri + uri.removeprefix(old_uri) for uri in self.uris if f"{uri}/".startswith(f"{old_uri}/")}
        for before, after in moved.items():
            self._by_uri[after] = self._by_uri.pop(before)
        return list(moved.values())

    def changed_on_disk(self, open_uris: Container[str]) -> list[str]:
        closed = ((uri, preview) for uri, preview in self._by_uri.items() if uri not in open_uris)
        return [uri for uri, preview in closed if _stamp_of(uri) != preview.file_stamp or not preview.is_current()]

    def update(self, uri: str) -> None:
        if (preview := self._by_uri.get(uri)) is None:
            return
        preview.file_stamp = _stamp_of(uri)
        try:
            document = self._read(uri)
        except DshError as error:
            view = in_panel = notice_view(str(error), preview.name, uri)
            preview.is_current = lambda: True
        else:
            preview.is_current = document.analysis.freshness_check()
            payload = preview.panel.following(document.analysis).payload if preview.panel else 1
            view = build_view(document.analysis, document.name, preview.address or uri)
            in_panel = build_view(document.analysis, document.name, uri, payload)
        if preview.address:
            self._show(uri, preview.address, view)
        if preview.panel:
            preview.panel = in_panel
            with preview.cache.in_use():
                update = embedded_update(in_panel)
            self._notify("dsh-lsp/previewChanged", {"uri": uri, "view": update})

    def _preview_of(self, document: OpenDocument) -> _Preview:
        preview = self._by_uri.setdefault(document.uri, _Preview(document.name, _stamp_of(document.uri)))
        preview.is_current = document.analysis.freshness_check()
        return preview

    def _show(self, uri: str, address: str, view: View) -> str:
        if self._http is None:
            from dsh_lsp.preview.http_server import PreviewServer  # Most sessions never open a browser.

            with explained("listen on", "the loopback address"):
                self._http = PreviewServer()

        return self._http.show(address, view, partial(self._on_click, uri), partial(self._on_test, uri))


def _stamp_of(uri: str) -> object:
    return stamp(path) if (path := path_of_uri(uri)) else None
