"""The HTML around a view: served, self-contained, or embedded in an editor."""

import hashlib
import json
import posixpath
import re
from functools import cache

from dsh_lsp.preview import assets
from dsh_lsp.preview.media import data_url, data_urls
from dsh_lsp.preview.update import exported_update, live_update
from dsh_lsp.preview.view import View

_RELATIVE_IMPORT = re.compile(r'(?<= from ")\.\.?/[^"]+(?=";$)', re.MULTILINE)

_DOCUMENT = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="same-origin">
<title>Preview</title>
<link rel="icon" href="data:,">
{resources}
</head>
<body>
<div id="preview"></div>
<noscript>The preview needs JavaScript.</noscript>
<script type="application/json" id="update">{update}</script>
</body>
</html>
"""


def standalone_page(view: View) -> str:
    """One file that holds every payload and needs no server. The same view always gives the same bytes."""
    return _self_contained("standalone", exported_update(view))


def embedded_page(view: View) -> str:
    """The page for a VS Code webview: it takes `view` messages, and posts `ready`, `pick` and `reveal`."""
    return _self_contained("embedded", embedded_update(view))


def embedded_update(view: View) -> str:
    """What to post to an embedded page, as the `view` of a `view` message."""
    return live_update(view, data_urls, reveals=True)


def served_page(update: str) -> str:
    resources = (
        '<link rel="stylesheet" href="/static/preview.css">\n'
        '<script type="module" src="/static/entries/served.js"></script>'
    )
    return _document(_policy(own="'self'", connect="'self'"), resources, update)


def _self_contained(entry: str, update: str) -> str:
    # A digest keeps the page reproducible, and no card can contain the digest of itself.
    nonce = hashlib.sha256(update.encode()).hexdigest()
    resources = (
        f'<style nonce="{nonce}">\n{assets.stylesheet()}</style>\n'
        f'<script type="importmap" nonce="{nonce}">{_import_map()}</script>\n'
        f'<script type="module" nonce="{nonce}">import "entries/{entry}.js";</script>'
    )
    return _document(_policy(own=f"'nonce-{nonce}'", connect="'none'"), resources, update)


def _document(policy: str, resources: str, update: str) -> str:
    # In JSON a `<` can only be inside a string, where the escape means the same and cannot end the element.
    return _DOCUMENT.format(policy=policy, resources=resources, update=update.replace("<", "\\u003c"))


def _policy(own: str, connect: str) -> str:
    media = "data: http: https:"
    return (
        f"default-src 'none'; script-src {own}; style-src {own}; connect-src {connect}; "
        f"img-src {media}; media-src {media}; base-uri 'none'; form-action 'none'"
    )


@cache
def _import_map() -> str:
    """Every module as a data: URL, which stands in for a bundler."""
    imports = {
        name: data_url("text/javascript", _with_mapped_imports(name, source).encode())
        for name, source in assets.modules().items()
    }
    return json.dumps({"imports": imports})


def _with_mapped_imports(name: str, source: str) -> str:
    """Nothing is relative to a data: URL, so a module must import the others by their names in the map."""
    folder = posixpath.dirname(name)
    return _RELATIVE_IMPORT.sub(lambda found: posixpath.normpath(posixpath.join(folder, found[0])), source)
