"""A cache changes nothing but speed, and does not grow with the number of edits."""

import json
import tracemalloc

from hypothesis import given, settings
from hypothesis import strategies as st

import dsh_lsp
from dsh_lsp.model.caches import Cache, cached
from tests.cards import NAME, SLIDER, SWITCH, YEARS, card, listing, text
from tests.strategies import expressions, seeded

# Alike in all but one thing that a finding depends on, so that a key which leaves it out gives a stale result.
CONTROLS = [
    (SLIDER, SWITCH, NAME, YEARS),
    (SLIDER.replace('"min": 0', '"min": 1'), SWITCH, NAME, YEARS),
    (SLIDER.replace('"max": 10', '"max": 10, "step": 0.1'), SWITCH, NAME, YEARS),
    (SLIDER, SWITCH.replace("switch", "rating"), NAME, YEARS),
    (SLIDER, SWITCH, NAME, YEARS.replace('"20"', '"a"')),
]
PLACES = [
    lambda source: text(f"{{= {source} }}"),
    lambda source: text(f"${{= {source} }} and {{= {source} }}", "n > 0"),
    lambda source: text("x", source),
    lambda source: f'{{"kind": "sparkline", "values": [1, "{{= {source} }}"]}}',
    lambda source: listing(text(f"{{= item.a * {source} }}"), '{"a": 1}'),
    lambda source: listing(text(f"{{= item.a * {source} }}"), '{"a": true}'),
]


@settings(seeded, max_examples=40)
@given(expressions, st.lists(st.tuples(st.sampled_from(CONTROLS), st.sampled_from(PLACES)), min_size=6, max_size=6))
def test_warm_and_cold_caches_give_the_same_results(expression, edits):
    cache = Cache()
    for controls, place in edits:
        source = card(*controls, place(expression), place("10 / n"), text("{= years * 2 }"))
        with cache.in_use():
            warm = dsh_lsp.check(source)
        assert warm == dsh_lsp.check(source) != []


def test_what_is_in_use_stays_and_the_rest_is_dropped():
    worked_on = []
    work, cache = cached(worked_on.append), Cache()
    for version in [*range(100), 0]:
        with cache.in_use():
            work("untouched")
            work(f"{version:1000}")
    assert worked_on.count("untouched") == 1
    assert worked_on.count(f"{0:1000}") == 2


def test_edits_of_a_long_string_do_not_add_up():
    cache, sizes = Cache(), []
    dsh_lsp.check(card(SLIDER, text("{= n }")))
    tracemalloc.start()
    try:
        for version in range(12):
            long = json.dumps(f"{version} " + ("{= n * 2 } " + "and so on " * 12) * 200)
            with cache.in_use():
                dsh_lsp.check(card(SLIDER, f'{{"kind": "text", "text": {long}}}'))
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert sizes[-1] < 1.5 * sizes[3]
