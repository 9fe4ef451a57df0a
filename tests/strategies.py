"""Inputs for the property-based tests."""

import json
from itertools import product

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from tests.cards import in_source
from tests.recorded import ACCEPTED, DRAFTS, EXAMPLES, cases

seeded = settings(derandomize=True, deadline=None, max_examples=120, suppress_health_check=list(HealthCheck))

GOOD = [path.read_text(encoding="utf-8") for path in ACCEPTED + EXAMPLES]
SAMPLES = GOOD + [path.read_text(encoding="utf-8") for path in DRAFTS]
SAMPLES += [in_source(json.dumps(json.loads(sample)["spec"], ensure_ascii=False)) for sample in GOOD[:4]]
SAMPLES += [case["text"] for case in cases("siblings") if len(case["text"]) < 400]
JUNK = [*"\"'{}[],:\\\n .“：😀\ud800", "{=", "{{", "**", "null", "1e999", '"kind"', "//", "\\u", "item.", "==", ""]

json_values = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4),
    max_leaves=12,
)
expressions = st.recursive(
    st.sampled_from(["n", "on", "name", "years", "0", "2.5", "'a'", "'20'", "''", "true"]),
    lambda inner: st.one_of(
        st.builds(
            "({} {} {})".format,
            inner,
            st.sampled_from(["+", "-", "*", "/", "%", "<", ">=", "==", "!=", "&&", "||"]),
            inner,
        ),
        st.builds("({}{})".format, st.sampled_from("!-"), inner),
        st.builds("({} ? {} : {})".format, inner, inner, inner),
    ),
    max_leaves=6,
)
SCOPES = [
    {"n": float(n), "on": on, "name": name, "years": years}
    for n, on, name, years in product(range(11), (True, False), ("", "a", "20", "zz"), ("20", "30"))
]


@st.composite
def mutations(draw):
    source = draw(st.sampled_from(SAMPLES))
    random = draw(st.randoms(use_true_random=True))
    for _ in range(random.randrange(4)):
        at = random.randrange(len(source) + 1)
        source = source[:at] + random.choice(JUNK) + source[at + random.choice([0, 0, 1, 9]) :]
    source = source[: random.randrange(len(source) + 1)] if random.random() < 0.3 else source
    return source, [len(source), *(random.randrange(len(source) + 1) for _ in range(6))]
