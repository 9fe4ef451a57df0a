"""The previews on show, shared between the thread that changes them and those that serve them."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from dsh_lsp.model.caches import Cache
from dsh_lsp.preview.media import MediaFile, media_files
from dsh_lsp.preview.update import live_update, local_files
from dsh_lsp.preview.view import View

# Takes the JSON Pointer of what was clicked, and the number of its payload.
OnClick = Callable[[str, int], None]
# Takes the controls' values and the number of their payload. It says what it did, or raises `DshError`.
OnTest = Callable[[Mapping[str, object], int], str]


@dataclass(frozen=True)
class Exhibit:
    view: View
    on_click: OnClick | None
    on_test: OnTest | None = None

    def showing(self, payload: int | None) -> "Exhibit":
        return self if payload is None else replace(self, view=self.view.showing(payload))

    def update(self) -> str:
        return live_update(self.view, _media_urls, reveals=self.on_click is not None)

    def media_file(self, url: str) -> MediaFile | None:
        """Looks a file up by its URL relative to the page, so that a request never names a path."""
        files = media_files(local_files(self.view.payloads))
        return next((file for file in files.values() if _url_of(file) == url), None)


def _url_of(file: MediaFile) -> str:
    return f"media/{file.fingerprint}"


def _media_urls(sources: Iterable[str]) -> dict[str, str]:
    return {source: _url_of(file) for source, file in media_files(sources).items()}


def slug_of(key: str) -> str:
    """A preview's name in URLs. It depends on the key alone, so an open page finds a restarted server."""
    return hashlib.sha256(ascii(key).encode()).hexdigest()[:12]


class Gallery:
    def __init__(self) -> None:
        self._exhibits: dict[str, Exhibit] = {}
        self._changed = threading.Condition()

    def put(self, slug: str, exhibit: Exhibit) -> None:
        with self._changed:
            self._exhibits[slug] = exhibit
            self._changed.notify_all()

    def clear(self) -> None:
        with self._changed:
            self._exhibits.clear()
            self._changed.notify_all()

    def get(self, slug: str) -> Exhibit | None:
        with self._changed:
            return self._exhibits.get(slug)

    def newest_slug(self) -> str | None:
        with self._changed:
            return next(reversed(self._exhibits), None)

    def follow(self, slug: str, payload: int | None, patience: float) -> Iterator[str | None]:
        """The current update and each later one, until the gallery is cleared; None after `patience` quiet seconds.

        Each page follows a payload of its own choosing.
        """
        seen, bookmark, cache = None, None, Cache()
        while True:
            with self._changed:
                if seen is not None and self._exhibits.get(slug) is seen:
                    self._changed.wait(patience)
                current = self._exhibits.get(slug)
            if current is None:
                return
            if current is seen:
                yield None
                continue
            own = replace(current, view=current.view.at(bookmark)) if bookmark else current.showing(payload)
            seen, bookmark = current, own.view.bookmark
            with cache.in_use():
                update = own.update()
            yield update
