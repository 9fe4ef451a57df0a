"""Coverage-guided fuzzing of the parsers and all that reads them. It takes libFuzzer's flags, and is not run in CI."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["dsh_lsp"]):
    from tests.exercise import exercise

from dsh_lsp.syntax.json_writer import string_text
from tests.cards import BOX, PLAN, SLIDER, card, in_source, listing
from tests.recorded import cases

EXPRESSIONS = [
    "{= n > 1 ? n / box : 'a' + plan }",
    "**a** [b](https://c) {{ item.qty }}",
    "not Math.round(n ** 2).toFixed(1)",
]


def in_a_card(text):
    """Most bytes of a whole card are JSON, so expressions and markup get inputs of their own."""
    string = string_text(text)
    node = f'{{"kind": "sparkline", "values": [{string}, 1], "visibleWhen": {string}}}'
    return card(SLIDER, PLAN, BOX, node, listing(f'{{"kind": "text", "text": {string}}}'))


# The first byte of an input chooses among these.
WAYS = [(str, "json"), (in_a_card, "json"), (in_source, "json"), (str, "markdown"), (str, "lines")]


def try_input(data):
    (wrap, form), text = WAYS[data[0] % len(WAYS) if data else 0], data[1:].decode(errors="ignore")
    source = wrap(text)
    offsets = [len(source) // 2, sum(data) % (len(source) + 1), max(len(source) - 9, 0)]
    assert all(0 <= start <= end <= len(source) for start, end in exercise(source, offsets, form))


def seeds():
    texts = [case["text"] for case in cases("cards")[::5] + cases("siblings")[::3] if len(case["text"]) < 600]
    yield from ("\0" + text for text in texts)
    yield from (
        "\1" + text for text in EXPRESSIONS + [f"{{= {case['expression']} }}" for case in cases("values")[::20]]
    )
    for text in texts[::20]:
        yield from ("\2" + text, f"\3- a\n  > ```json\n  > {text}\n  > ```\n", f"\4{text}\n{text}\n")


if __name__ == "__main__":
    with TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds()):
            Path(corpus, str(number)).write_bytes(seed.encode(errors="ignore"))
        atheris.Setup([sys.argv[0], "-max_len=700", "-timeout=10", *sys.argv[1:], corpus], try_input)
        atheris.Fuzz()
