"""What must hold for any text, not only for the ones that we thought of."""

from random import Random

from hypothesis import given, settings

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.changes import apply_edits
from dsh_lsp.ide import navigation
from dsh_lsp.model.caches import Cache
from tests.cards import SLIDER, card, listing, text
from tests.exercise import exercise
from tests.strategies import GOOD, JUNK, mutations, seeded

WITH_FORMULAS = card(
    SLIDER,
    '{"for": "p", "in": [{"v": 1}, {"v": 2}], "each": ' + text("{= fixed(f(p.v), 1) }", "a > 2") + "}",
    listing(text("{= round(item.qty * a) }"), '{"for": "i", "from": 1, "to": 2, "each": {"qty": "{= i }"}}'),
    extra='"let": {"a": "n * 2", "f(x)": "x + a"}, ',
)


@settings(seeded, max_examples=150)
@given(mutations())
def test_every_feature_survives_and_stays_within_the_text(mutation):
    source, offsets = mutation
    spans = exercise(source, offsets)
    assert all(0 <= start <= end <= len(source) for start, end in spans)


def test_every_feature_survives_half_typed_formulas():
    random, cache = Random(0), Cache()
    sources = [('{"spec": "{= "}', 9), ('{"source": {"title": "T"}}', 9), (card(listing(text("{= 1 + 1 }"), "")), 90)]
    for at in range(0, len(WITH_FORMULAS), 5):
        rest = random.choice([WITH_FORMULAS[at:], WITH_FORMULAS[at + 9 :], ""])
        sources.append((WITH_FORMULAS[:at] + random.choice(JUNK) + rest, at))
    for source, at in sources:
        with cache.in_use():
            spans = exercise(source, [at, random.randrange(len(source) + 1)], formulas=True)
        assert all(0 <= start <= end <= len(source) for start, end in spans)


def test_renaming_any_name_keeps_what_the_card_shows():
    renames = 0
    for source in GOOD:
        analysis = analyse(source, dsh_lsp.Settings())
        targets = (navigation.target_at(analysis, at + 1) for at, char in enumerate(source) if char in '".')
        for target in {target.symbol: target for target in targets if target}.values():
            result = apply_edits(source, navigation.rename(target, "zz9"))
            assert dsh_lsp.run(result).text.replace("zz9", target.symbol.name) == dsh_lsp.run(source).text
            renames += 1
    assert renames > 50
