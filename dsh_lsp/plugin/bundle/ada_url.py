"""Stands in for the `ada_url` package, which has no build for Pyodide. Node's `URL` is the same parser."""

import js  # type: ignore[import-not-found]


class URL:
    def __init__(self, text: str) -> None:
        parsed = js.URL.parse(text)
        if not parsed:
            raise ValueError("invalid URL")
        self.hostname: str = parsed.hostname
        self.protocol: str = parsed.protocol
