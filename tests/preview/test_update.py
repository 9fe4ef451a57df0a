"""The JSON that a page is given."""

import json

import dsh_lsp
from dsh_lsp.model.caches import Cache
from dsh_lsp.preview.page import embedded_update
from tests.preview.views import card, control, text, view_of


def test_reused_texts_give_the_program_that_compile_gives():
    cache = Cache()
    for words in ("n", "{= n }", "{= n + 1 } 元", "n"):
        table = {"kind": "table", "columns": ["a", "b"], "rows": [[f"row {row}", words] for row in range(12)]}
        payload = card(control("number", "n"), text(words, visibleWhen="n"), text("n"), table, description=words)
        with cache.in_use():
            update = json.loads(embedded_update(view_of(payload)))
        assert update["view"]["drawables"]["1"]["program"] == json.loads(dsh_lsp.compile(payload).json)
