"""The HTML around a view: served, exported, or embedded in an editor. Each holds all its scripts and styles."""

import hashlib
import json
import posixpath
import re
from functools import cache
from pathlib import Path

from dsh_lsp.preview.media import data_url, data_urls
from dsh_lsp.preview.update import exported_update, live_update
from dsh_lsp.preview.view import View
from dsh_lsp.workspace.outputs import sealed

_PACKAGE = Path(__file__).parent.parent
_BROWSER_FOLDERS = ("client", "preview/static")
_RELATIVE_IMPORT = re.compile(r'(?<= from ")\.\.?/[^"]+(?=";$)', re.MULTILINE)

_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src {connect}; "
    "img-src data: http: https:; media-src data: http: https:; base-uri 'none'; form-action 'none'"
)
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
<style nonce="{nonce}">
{styles}</style>
<script type="importmap" nonce="{nonce}">{modules}</script>
<script type="module" nonce="{nonce}">import "preview/static/entries/{entry}.js";</script>
</head>
<body>
<div id="preview"></div>
<noscript>The preview needs JavaScript.</noscript>
<script type="application/json" id="update">{update}</script>
</body>
</html>
"""


def standalone_page(view: View) -> str:
    """One file that holds every payload of the view and needs no server. The same view always gives the same bytes."""
    return sealed(_page("standalone", exported_update(view)))


def embedded_page(view: View) -> str:
    """The page for a VS Code webview: it takes `view` messages, and posts `ready`, `pick`, `reveal` and `test`."""
    return _page("embedded", embedded_update(view))


def embedded_update(view: View) -> str:
    """What to post to an embedded page, as the `view` of a `view` message. Quickest with a `Cache` in use."""
    return live_update(view, data_urls, reveals=True)


def served_page(update: str) -> str:
    """The page that follows the preview server."""
    return _page("served", update, connect="'self'")


def _page(entry: str, update: str, connect: str = "'none'") -> str:
    # A digest keeps the page reproducible, and no card can contain the digest of itself.
    nonce = hashlib.sha256(update.encode()).hexdigest()
    # In JSON a `<` can only be inside a string, where the escape means the same and cannot end the element.
    update = update.replace("<", "\\u003c")
    policy = _POLICY.format(nonce=nonce, connect=connect)
    return _DOCUMENT.format(
        policy=policy, nonce=nonce, styles=_styles(), modules=_import_map(), entry=entry, update=update
    )


@cache
def _styles() -> str:
    return "\n".join(_read("*.css").values())


@cache
def _import_map() -> str:
    """Every module as a data: URL, which stands in for a bundler."""
    imports = {
        name: data_url("text/javascript", _with_mapped_imports(name, source).encode())
        for name, source in _read("*.js").items()
    }
    return json.dumps({"imports": imports})


def _with_mapped_imports(name: str, source: str) -> str:
    """Rewrites a module's relative imports to the names in the import map, since nothing can be relative to a data:
    URL.
    """
    folder = posixpath.dirname(name)
    return _RELATIVE_IMPORT.sub(lambda found: posixpath.normpath(posixpath.join(folder, found[0])), source)


def _read(pattern: str) -> dict[str, str]:
    """The text of each such file, by its path in the package."""
    paths = [path for folder in _BROWSER_FOLDERS for path in sorted((_PACKAGE / folder).rglob(pattern))]
    return {path.relative_to(_PACKAGE).as_posix(): path.read_text(encoding="utf-8") for path in paths}
