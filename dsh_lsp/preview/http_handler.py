"""What the preview server answers, and whom.

/                       redirects to the newest preview
/SLUG/                  the page
/SLUG/events            its updates, as server-sent events
/SLUG/media/FINGERPRINT a local picture or sound that it lists
/SLUG/reveal            POST: the JSON Pointer of what was clicked
/SLUG/test              POST: the controls' values as JSON, to be added to the card as a test

The page, its updates and a click are about the payload in `?payload=N`.
"""

import re
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from dsh_lsp.model.errors import DshError
from dsh_lsp.model.wording import printable
from dsh_lsp.preview.gallery import Gallery, OnTest
from dsh_lsp.preview.media import MediaFile
from dsh_lsp.preview.page import served_page
from dsh_lsp.syntax.json_parser import parse_json

# Any port is allowed, since a tunnel may forward from another one.
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", re.IGNORECASE)
_BYTE_RANGE = re.compile(r"bytes=([0-9]{1,18})-([0-9]{0,18})")
_PAYLOAD_IN_QUERY = re.compile(r"[?&]payload=([0-9]{1,9})(?:&|$)")
_MAX_POSTED_BYTES = 65536
_KEEP_ALIVE_SECONDS = 15
_GUARD_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PreviewHandler(BaseHTTPRequestHandler):
    timeout = 60

    def __init__(self, gallery: Gallery, *connection: Any) -> None:
        self._gallery = gallery
        super().__init__(*connection)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay silent: inside the language server, the standard streams belong to the editor."""

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        # This stops DNS rebinding: a page can point its own name at 127.0.0.1, but cannot make the browser send our
        # name.
        if not _LOOPBACK_HOST.fullmatch(self.headers.get("Host", "")):
            self._refuse(HTTPStatus.FORBIDDEN)
            return False
        return True

    def do_GET(self) -> None:
        slug, rest = self._route()
        exhibit = self._gallery.get(slug)
        if (slug, rest) == ("", "") and (newest := self._gallery.newest_slug()):
            self._start(HTTPStatus.FOUND, {"Location": f"/{newest}/"})
        elif exhibit and self.path == f"/{slug}":
            self._start(HTTPStatus.FOUND, {"Location": f"/{slug}/"})
        elif exhibit and rest == "":
            self._send_text("text/html", served_page(exhibit.showing(self._payload()).update()))
        elif exhibit and rest == "events":
            self._stream_updates(slug)
        elif exhibit and (file := exhibit.media_file(rest)):
            self._send_media(file)
        else:
            self._refuse(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        slug, rest = self._route()
        exhibit = self._gallery.get(slug)
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,9}", length) or int(length) > _MAX_POSTED_BYTES:
            self._refuse(HTTPStatus.BAD_REQUEST)
            return
        # Read first: closing a connection with unread data can lose the reply.
        body = self.rfile.read(int(length)).decode(errors="replace")
        if self.headers.get("Origin") != f"http://{self.headers['Host']}":
            self._refuse(HTTPStatus.FORBIDDEN)
        elif exhibit and exhibit.on_click and rest == "reveal":
            exhibit.on_click(body, self._payload() or exhibit.view.payload)
            self._start(HTTPStatus.NO_CONTENT, {})
        elif exhibit and exhibit.on_test and rest == "test":
            self._add_test(exhibit.on_test, body, self._payload() or exhibit.view.payload)
        else:
            self._refuse(HTTPStatus.NOT_FOUND)

    def _add_test(self, on_test: OnTest, body: str, payload: int) -> None:
        parsed = parse_json(body)
        if parsed.problems or not isinstance(parsed.root.value, dict):
            self._refuse(HTTPStatus.BAD_REQUEST)
            return
        try:
            self._send_text("text/plain", printable(on_test(parsed.root.value, payload)))
        except DshError as error:
            self._send_text("text/plain", printable(f"No test was added: {error}."), HTTPStatus.CONFLICT)

    def _route(self) -> tuple[str, str]:
        first, _, rest = self.path.partition("?")[0].removeprefix("/").partition("/")
        return first, rest

    def _payload(self) -> int | None:
        asked = _PAYLOAD_IN_QUERY.search(self.path)
        return int(asked[1]) if asked else None

    def _stream_updates(self, slug: str) -> None:
        self._start(HTTPStatus.OK, {"Content-Type": "text/event-stream"})
        for update in self._gallery.follow(slug, self._payload(), _KEEP_ALIVE_SECONDS):
            # Writing a comment now and then detects a page that has been closed.
            event = ":" if update is None else f"data: {update}"
            self.wfile.write(f"{event}\n\n".encode())

    def _send_media(self, file: MediaFile) -> None:
        try:
            content = file.path.read_bytes()
        except OSError:
            self._refuse(HTTPStatus.NOT_FOUND)
            return
        headers = {"Content-Type": file.content_type, "Accept-Ranges": "bytes"}
        # Safari plays a sound only if it can ask for parts of it.
        wanted = _BYTE_RANGE.fullmatch(self.headers.get("Range", ""))
        if wanted and (part := content[int(wanted[1]) : int(wanted[2] or len(content)) + 1]):
            headers["Content-Range"] = f"bytes {wanted[1]}-{int(wanted[1]) + len(part) - 1}/{len(content)}"
            self._send(HTTPStatus.PARTIAL_CONTENT, headers, part)
        else:
            self._send(HTTPStatus.OK, headers, content)

    def _refuse(self, status: HTTPStatus) -> None:
        self._send_text("text/plain", f"{status.value} {status.phrase}\n", status)

    def _send_text(self, content_type: str, text: str, status: HTTPStatus = HTTPStatus.OK) -> None:
        self._send(status, {"Content-Type": f"{content_type}; charset=utf-8"}, text.encode())

    def _send(self, status: HTTPStatus, headers: Mapping[str, str], body: bytes) -> None:
        self._start(status, {**headers, "Content-Length": str(len(body))})
        self.wfile.write(body)

    def _start(self, status: HTTPStatus, headers: Mapping[str, str]) -> None:
        self.send_response(status)
        for name, value in {**_GUARD_HEADERS, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
