"""Runs everything on one text. Property tests and the fuzzer share it."""

from contextlib import suppress
from functools import partial

from dsh_lsp import DshError, Settings, run
from dsh_lsp.analysis.analysis import analyse
from dsh_lsp.edits.diagnostics import diagnostics_of
from dsh_lsp.edits.fix_all import fix_all
from dsh_lsp.edits.layout import format_text
from dsh_lsp.ide import actions, budget, completion, hover, inlay_hints, navigation, outline, semantic_tokens
from dsh_lsp.ide.passages import passages
from dsh_lsp.ide.signatures import signature_at
from dsh_lsp.model.places import Span
from dsh_lsp.preview.page import embedded_update
from dsh_lsp.preview.view import build_view
from dsh_lsp.sources.forms import JSON


def exercise(source, offsets, form=JSON, *, formulas=False):
    """Every span that any feature gave."""
    analyser = partial(analyse, settings=Settings(), form=form, formulas=formulas)
    analysis, whole = analyser(source), Span(0, len(source))
    diagnostics_of(analysis, "card")
    embedded_update(build_view(analysis, "card", "card"))
    fix_all(analysis, analyser, unsafe=True)
    for attempt in (format_text, partial(run, formulas=formulas)):
        with suppress(DshError):
            attempt(source)
    spans = [span for span, *_ in analysis.located()]
    spans += [found.span for found in map(budget.budget_of, analysis.payloads) if found]
    spans += [*outline.folds(analysis), *(heading.span for heading in outline.outline(analysis))]
    for passage in passages(analysis):
        spans += [span for span, _ in semantic_tokens.semantic_tokens(passage)]
        spans += [(hint.offset, hint.offset) for hint in inlay_hints.inlay_hints(passage)]
    offered = [*actions.quick_fixes(analysis, whole), *actions.conversions(analysis, whole, only_at_key=False)]
    for offset in offsets:
        offered += [*actions.roundings(analysis, offset), *actions.extractions(analysis, Span(offset, offset))]
        signature_at(analysis, offset)
        spans += [
            found.span for found in (completion.complete(analysis, offset), hover.hover(analysis, offset)) if found
        ]
        if target := navigation.target_at(analysis, offset):
            spans += [mention.span for mention in target.mentions()]
            with suppress(DshError):
                spans += [edit[:2] for edit in navigation.rename(target, "renamed")]
    return spans + [edit[:2] for action in offered for edit in action.edits]
