"""Payloads with mistakes of the sorts that authors make. What is put in is marked, so that it can be looked for."""

import json
import re

from hypothesis import strategies as st

from dsh_lsp.catalog.card import NODES
from dsh_lsp.catalog.fields import record_of
from tests.recorded import DRAFTS, EXAMPLES

_SAMPLES = [path.read_text(encoding="utf-8") for path in DRAFTS + EXAMPLES]
_FIELDS = [field for model in NODES.values() for field in record_of(model).fields.values()]
_KEYS = sorted({key for field in _FIELDS for key in (field.name, *field.also)} | {"unit", "range", "computed"})
# A number's spelling does not survive `json.dumps`, so it travels in a string.
_NUMBER = re.compile(r'"#([\d.]+)#"')
MARK = re.compile(r"zq\d+qz|77\d+\.10|77\d+12345678901234567")


def _places(value):
    steps = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for step in steps:
        yield value, step
        yield from _places(value[step])


def _marked(random, numbers, depth=0):
    number, sort = next(numbers), random.randrange(9 if depth < 2 else 6)
    if sort < 6:
        word = f"zq{number}qz"
        return [word, f"<b>{word}</b> {{{word}}}", f"#77{number}.10#", f"#77{number}12345678901234567#", None, word][
            sort
        ]
    items = [_marked(random, numbers, depth + 1) for _ in range(random.randint(1, 3))]
    if sort == 6:
        return items
    keys = ["value", "label", "name", "text", "x", "y", "data", "type"]
    return dict(zip(random.sample(keys, len(items)), items, strict=True))


def _wrapped(random, text):
    name = random.choice(["render_ui", "ask_with_ui", "followup", "ask_user_question", "ask_user_choice"])
    for _ in range(random.randrange(3)):
        text = random.choice([json.dumps(text), f'{{"arguments": {text}}}', f"[{text}]", f'{{"card": {text}}}'])
    return f'{{"name": "{name}", "arguments": {text}}}'


@st.composite
def mistaken_payloads(draw):
    random = draw(st.randoms(use_true_random=True))
    value, numbers = json.loads(random.choice(_SAMPLES)), iter(range(100, 1000))
    for _ in range(random.randint(1, 6)):
        container, step = random.choice(list(_places(value)))
        if isinstance(container, dict) and random.random() < 0.4:
            step = random.choice(_KEYS)
        container[step] = _marked(random, numbers)
    text = _NUMBER.sub(r"\1", json.dumps(value, ensure_ascii=False, indent=random.choice([None, 2, "\t"])))
    if random.random() < 0.15:
        return _wrapped(random, text)
    lines = text.split("\n")
    for index in random.sample(range(len(lines)), len(lines) // 8) if random.random() < 0.3 else ():
        lines[index] += random.choice([" // zq{}qz", " /* zq{}qz */"]).format(next(numbers))
    return random.choice(["\n", "\r\n"]).join(lines)
