"""What must hold for any text, not only for the ones that we thought of."""

from hypothesis import given, settings

import dsh_lsp
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.changes import apply_edits
from dsh_lsp.ide import navigation
from tests.exercise import exercise
from tests.strategies import GOOD, mutations, seeded


@settings(seeded, max_examples=300)
@given(mutations())
def test_every_feature_survives_and_stays_within_the_text(mutation):
    source, offsets = mutation
    spans = exercise(source, offsets)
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
