"""Applying every fix, again and again until nothing changes."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterator
from typing import NamedTuple

from dsh_lsp.analysis.analysis import Analysis
from dsh_lsp.analysis.payload import Payload
from dsh_lsp.compiler.walk import MAX_SHOWN
from dsh_lsp.edits.changes import apply_edits
from dsh_lsp.edits.offers import FixOffers, OfferedFix
from dsh_lsp.model.caches import Cache
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import TextEdit
from dsh_lsp.syntax.json_rules import INVALID_JSON

_MAX_PASSES = 30
_MAX_FIXES_PER_PASS = 2000


class Fixed(NamedTuple):
    analysis: Analysis
    count: int  # type: ignore[assignment]


def fix_all(analysis: Analysis, analyse: Callable[[str], Analysis], *, unsafe: bool = False) -> Fixed:
    total, cache = 0, Cache()
    for _ in range(_MAX_PASSES if analysis.form.is_rewritable else 0):
        chosen = [edits for payload in analysis.payloads for edits in _compatible(payload, analysis.text, unsafe)]
        text = apply_edits(analysis.text, (edit for edits in chosen for edit in edits))
        if text == analysis.text:
            break
        with cache.in_use():
            after = analyse(text)
        # Fixing warnings must not stop a card from compiling, as it could by growing past a limit.
        if sum(p.compiles for p in after.payloads) < sum(p.compiles for p in analysis.payloads):
            break
        analysis, total = after, total + len(chosen)
    return Fixed(analysis, total)


def count_fixable(analysis: Analysis, *, unsafe: bool = False) -> int:
    """How many fixes `fix_all` would make. One fix can bring the next mistake to light, so only a trial can tell."""
    return fix_all(analysis, analysis.of, unsafe=unsafe).count


def _candidates(payload: Payload, text: str, unsafe: bool) -> list[list[TextEdit]]:
    """The edits of each fix that may be made now, the most pressing first."""
    all_offers = FixOffers(payload, text)
    in_json = [finding for finding in payload.findings if finding.rule is INVALID_JSON]
    others = [finding for finding in payload.findings if finding.rule is not INVALID_JSON]
    # Until the JSON is sound, the tree may not be what the author meant, so its fixes get a pass of their own.
    for findings in (in_json, others):
        errors_first = sorted(findings, key=lambda finding: finding.rule.severity != "error")
        offers = list(_offered(errors_first[:_MAX_FIXES_PER_PASS], all_offers, unsafe))
        offers.sort(key=lambda pair: (pair[0].rule.severity != "error", not pair[1].safe))
        if offers:
            return [offer.edits for _, offer in offers]
    return []


def _offered(findings: list[Finding], offers: FixOffers, unsafe: bool) -> Iterator[tuple[Finding, OfferedFix]]:
    """Yields the findings that have a fix. It gives up once as many have had none as a report shows.

    Looking for a fix can mean a search of the whole card, and every pass would repeat the searches that failed.
    """
    failures = 0
    for finding in findings:
        if offer := offers.for_finding(finding, unsafe=unsafe):
            yield finding, offer
        elif (failures := failures + 1) == MAX_SHOWN:
            return


def _compatible(payload: Payload, text: str, unsafe: bool) -> list[list[TextEdit]]:
    """Returns the edits of the fixes that do not overlap. The others are found again in the next pass."""
    chosen: list[list[TextEdit]] = []
    claimed: list[TextEdit] = []
    for edits in _candidates(payload, text, unsafe):
        if not any(_collides(edit, claimed) for edit in edits):
            chosen.append(edits)
            for edit in edits:
                insort(claimed, edit)
    return chosen


def _collides(edit: TextEdit, claimed: list[TextEdit]) -> bool:
    index = bisect_left(claimed, edit)
    for other in claimed[max(index - 1, 0) : index + 1]:
        overlap = min(edit.end, other.end) - max(edit.start, other.start)
        if overlap > 0 or (overlap == 0 and (edit.start == edit.end or other.start == other.end)):
            return True
    return False
