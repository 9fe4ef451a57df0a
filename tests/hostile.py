"""Input that is far too large, deep or broken, each with words that its answer must hold. The benchmarks time them."""

import json

from tests.cards import SLIDER, card, in_source, listing, text


def sliders(count):
    return [SLIDER.replace('"n"', f'"n{index}"') for index in range(count)]


def with_bad_ids(count):
    return [node.replace('"id": "n', '"id": "n-') for node in sliders(count)]


def bad_ids_beside_calls(count):
    return card(*with_bad_ids(count), *[text(f"{{= round(n-{n} + m{n}) }}") for n in range(count)])


def with_let(let, content):
    return card(*sliders(2), text(content), extra=f'"let": {json.dumps(let)}, ')


def looped(each, depth):
    return looped(f'{{"for": "k{depth}", "from": 1, "to": 999, "each": {each}}}', depth - 1) if depth else each


def file_name(name):
    return "card.dshx.json" if name.startswith("formulas") else "card.dsh.json"


HOSTILE = {
    "open brackets": (lambda: "[" * 500_000, "nested more than"),
    "open objects": (lambda: '{"a":' * 500_000, "nested more than"),
    "balanced brackets": (lambda: card("[" * 250_000 + "]" * 250_000), "nested more than"),
    "open brackets in source": (lambda: in_source("[" * 500_000), "nested more than"),
    "closing brackets": (lambda: "]" * 500_000, "closes nothing"),
    "quotes": (lambda: card(text('"' * 100_000)), "invalid-json"),
    "50 MB": (lambda: card(text("x" * 50_000_000)), "too large"),
    "3 MB of numbers": (lambda: card(",".join(["1"] * 1_500_000)), "card-limit"),
    "bad nodes": (lambda: card(*['{"kind": "txt", "txet": 1}'] * 40_000), "card-limit"),
    "empty nodes": (lambda: card(*["{}"] * 40_000), "more findings"),
    "unknown keys": (
        lambda: card("{" + ",".join(f'"k{n}":0' for n in range(11_000)) + ',"kind":"text"}'),
        "more findings",
    ),
    "deep nodes": (lambda: card('{"kind":"box","children":[' * 900 + "{}" + "]}" * 900), "levels at most"),
    "bad ids": (lambda: card(*with_bad_ids(2000)), "more findings"),
    "bad ids beside calls": (lambda: bad_ids_beside_calls(600), "more findings"),
    "formulas beside bad ids": (lambda: bad_ids_beside_calls(600), "more findings"),
    "unclosed bold": (lambda: card(text("**a " * 25_000)), "Checked"),
    "unclosed links": (lambda: card(text("[a](" * 25_000)), "Checked"),
    "unclosed tags": (lambda: card(text("<b <= ~~" * 12_500)), "Checked"),
    "unclosed expressions": (lambda: card(text("{= " * 33_000)), "unclosed-expression"),
    "unclosed expressions in plain text": (
        lambda: card('{"kind":"codeblock","code":"' + "{=" * 50_000 + '"}'),
        "Checked",
    ),
    "unknown names": (lambda: card(*sliders(39), text("".join(f"{{=m{n}}}" for n in range(12_000)))), "more findings"),
    "costly expressions": (
        lambda: card(*sliders(2), text("".join(f"{{=n0<1?1:{n}%(n0*n1*n1+n0)}}" for n in range(1999)))),
        "no findings",
    ),
    "hidden nodes": (
        lambda: card(*sliders(3), *[text("x", f"n0*n1*n2+n0*n1+n2*n0-n1=={n}.5") for n in range(230)]),
        "more findings",
    ),
    "wide rows": (
        lambda: card(
            listing(text("{= item.a/item.b }" * 2000), ",".join(f'{{"a":1,"b":1,"k{n}":1}}' for n in range(2000)))
        ),
        "wrong-length",
    ),
    "formulas that double": (
        lambda: with_let(
            {"a0": "n0 / (n1 + 1)"} | {f"a{n + 1}": f"max(a{n}, a{n} * 2, 3)" for n in range(400)},
            "".join(f"{{= round(a400 + {n}) }}" for n in range(100)),
        ),
        "no findings",
    ),
    "formulas without end": (
        lambda: with_let(
            {"f(a, b)": "f(a + 1, b * 2) + f(a + 1, b * 2 + 1)", "xs": "seq(1, 9999)"},
            "".join(f"{{= f({n}, 0) }}{{= sum(x * y for x in xs for y in xs if x == {n}) }}" for n in range(500)),
        ),
        "formula-limit",
    ),
    "formulas in empty loops": (lambda: card(looped('{"for": "k", "in": [], "each": {}}', 4)), "formula-limit"),
    "formulas with many roots": (
        lambda: card(
            *[node.replace("10", "900") for node in sliders(2)],
            text("".join(f"{{= fixed(sqrt(n0 * n1 + {n}), 4) }}" for n in range(2000))),
        ),
        "no findings",
    ),
}
