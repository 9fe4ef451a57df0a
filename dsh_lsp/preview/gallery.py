"""The previews on show, shared between the thread that changes them and those that serve them."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from dsh_lsp.preview.media import MediaFile, media_files
from dsh_lsp.preview.page import page_update
from dsh_lsp.preview.view import View


@dataclass(frozen=True)
class Exhibit:
    update: str
    # By URL, relative to the page: a request never names a path.
    media: Mapping[str, MediaFile]
    on_reveal: Callable[[str], None] | None


def slug_of(key: str) -> str:
    """A preview's name in URLs. It depends on the key alone, so an open page finds a restarted server."""
    return hashlib.sha256(ascii(key).encode()).hexdigest()[:12]


class Gallery:
    def __init__(self) -> None:
        self._exhibits: dict[str, Exhibit] = {}
        self._changed = threading.Condition()

    def put(self, slug: str, view: View, on_reveal: Callable[[str], None] | None) -> None:
        files = media_files(view.media)
        urls = {source: f"media/{file.fingerprint}" for source, file in files.items()}
        update = page_update(view, urls, reveals=on_reveal is not None)
        with self._changed:
            self._exhibits[slug] = Exhibit(update, {urls[source]: files[source] for source in files}, on_reveal)
            self._changed.notify_all()

    def remove(self, slug: str) -> None:
        with self._changed:
            self._exhibits.pop(slug, None)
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

    def follow(self, slug: str, patience: float) -> Iterator[str | None]:
        """The current update and each later one, until the preview is removed; None after `patience` quiet seconds."""
        seen = None
        while True:
            with self._changed:
                if seen is not None and self._exhibits.get(slug) is seen:
                    self._changed.wait(patience)
                current = self._exhibits.get(slug)
            if current is None:
                return
            yield None if current is seen else current.update
            seen = current
