"""Running every lint on a plain card. The findings about a node or a string are cached by all that they depend on."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from types import NoneType
from typing import NamedTuple

from dsh_lsp.catalog.card import MAX_NODES
from dsh_lsp.catalog.shapes import Plotted, RichString, Shape
from dsh_lsp.compiler.checked import Card, PlainText, Site
from dsh_lsp.compiler.request import Request
from dsh_lsp.lints import blanks, charts, comparisons, controls, delimiters, figures, markup, type_faults
from dsh_lsp.lints.checklists import checklist_equals
from dsh_lsp.lints.clipped_axis import clipped_axis
from dsh_lsp.lints.context import Contexts, NodeContext, StringContext
from dsh_lsp.lints.host_bugs import host_bugs
from dsh_lsp.lints.json_quirks import json_texts
from dsh_lsp.lints.probe import COMPARISONS, Probe
from dsh_lsp.lints.raw_values import raw_values
from dsh_lsp.lints.stray_characters import accidental_escapes, stray_braces
from dsh_lsp.lints.visibility import never_visible
from dsh_lsp.model.caches import cached
from dsh_lsp.model.findings import Finding, TextFinding
from dsh_lsp.semantics.types import Kinds
from dsh_lsp.syntax.rich_text import RichText

Lint = Callable[[Probe], Iterable[TextFinding]]

# Each lint runs only on an expression that has at least one of the operators or types listed with it.
EXPRESSION_LINTS: dict[Lint, tuple[object, ...]] = {
    type_faults.wrong_types: (str, NoneType),
    type_faults.boolean_as_text: ("&&", "||"),
    comparisons.impossible_comparisons: COMPARISONS,
    comparisons.always_true_options: (str,),
    comparisons.lone_alternatives: ("&&", "||"),
    blanks.division_by_zero: ("/", "%"),
    blanks.missing_field: (NoneType,),
    blanks.frozen_field: ("ref",),
    figures.unrounded: ("+", "-", "*", "/", "%"),
    figures.unpadded_time: (float,),
    raw_values: (str, bool),
    markup.markup_in_values: (str,),
}
MAX_EXPRESSIONS = 2000  # Later nodes are compiled but not linted. A large real card has a few hundred.


class _Verdict(NamedTuple):
    found: tuple[tuple[int, TextFinding], ...]  # Each finding comes with the offset that it counts from.
    # Each of these is a mistake only if all its names are in scope.
    lookalikes: tuple[tuple[tuple[str, ...], TextFinding], ...]


_CLEAN = _Verdict((), ())
# This matches text with no markup, brace or control character outside its simple `{= }` expressions.
_PLAIN = re.compile(rf"(?:[^{markup.MARKER_CHARACTERS}{{}}｛\x00-\x1f]++|\{{=[^{{}}\\\x00-\x1f]*+\}})*+")


def lint_card(card: Card, request: Request) -> Iterator[Finding]:
    # Such a card must be split anyway, and linting it is slow.
    if card.is_oversized or len(card.nodes) > 2 * MAX_NODES:
        return
    contexts = Contexts(card)
    yield from (in_strings := list(_lint_sites(card, contexts)))
    yield from checklist_equals(card, contexts)
    for plain in card.plain_texts:
        if "{" in plain.text:
            yield from delimiters.literal_expression(card, plain)
        yield from lint_plain_text(plain)
    all_controls = [node for node in card.nodes if node.is_control]
    for node in all_controls:
        yield from controls.bad_starting_value(card, node)
        yield from controls.ineffective_required(card, node)
    for node in card.nodes:
        if node.model.is_chart:
            yield from charts.misleading_chart(card, node, contexts.of(node))
            yield from clipped_axis(node, contexts.of(node))
    yield from controls.cannot_submit(card, all_controls)
    if card.ask:
        yield from controls.confusing_message(map(controls.line_of, all_controls))
    elif not may_hide_a_use(request, in_strings):
        yield from controls.unused_controls(card, controls.names_read(card))
    yield from host_bugs(card)


def lint_plain_text(plain: PlainText) -> Iterator[Finding]:
    if "*" in plain.text or "]" in plain.text:
        yield from markup.markup_in_plain_text(plain)
    if not plain.text.isprintable():
        yield from (found.finding(plain.path) for found in accidental_escapes(plain.text))


def may_hide_a_use(request: Request, in_strings: list[Finding]) -> bool:
    """Whether a use of a control may be hidden behind a wrong delimiter, or in text that was cut off."""
    is_cut_off = any(document.cut_off for document in json_texts(request).values())
    return is_cut_off or any(finding.rule is delimiters.WRONG_DELIMITER for finding in in_strings)


def _lint_sites(card: Card, contexts: Contexts) -> Iterator[Finding]:
    budget = MAX_EXPRESSIONS
    for _, group in groupby(filter(_may_be_faulty, card.sites), attrgetter("owner_index")):
        sites = list(group)
        riches, shapes = tuple([site.rich for site in sites]), tuple([site.shape for site in sites])
        verdicts, spent = _lint_node(riches, shapes, contexts.of(card.owner_of(sites[0])) if budget > 0 else None)
        budget -= spent
        for index, verdict in verdicts:
            site = sites[index]
            for offset, found in verdict.found:
                yield found.finding(site.path, offset)
            for needed, found in verdict.lookalikes:
                if all(card.knows(name, site.in_list) for name in needed):
                    yield found.finding(site.path)


def _may_be_faulty(site: Site) -> bool:
    """Whether the string needs linting. Half of a card's strings are plain labels, which do not."""
    return bool(site.rich.embeds) or not is_plain_words(site.rich, site.shape)


def is_plain_words(rich: RichText, shape: Shape) -> bool:
    return isinstance(shape, RichString) and _PLAIN.fullmatch(rich.text) is not None


@cached
def _lint_node(
    riches: tuple[RichText, ...], shapes: tuple[Shape, ...], place: NodeContext | None
) -> tuple[list[tuple[int, _Verdict]], int]:
    """What is wrong with a node's strings, by their index, and how many expressions they have."""
    verdicts, spent = [], 0
    for index, (rich, shape) in enumerate(zip(riches, shapes, strict=True)):
        spent += len(rich.embeds)
        if not rich.embeds:
            verdict = _lint_text(rich, shape, [], [])
        elif place and spent <= MAX_EXPRESSIONS and not _is_surely_sound(rich, shape, place):
            verdict = _lint_expressions(rich, place.context(rich, shape))
        else:
            continue
        if verdict is not _CLEAN:
            verdicts.append((index, verdict))
    return verdicts, spent


def _is_surely_sound(rich: RichText, shape: Shape, place: NodeContext) -> bool:
    """Whether the string can skip the lints. A number after a colon cannot, since it may be a clock's minutes."""
    if is_plotted := isinstance(shape, Plotted):
        is_simple = rich.is_one_expression and rich.text.startswith("{=")
    else:
        is_simple = is_plain_words(rich, shape) and ":{" not in rich.text and "：{" not in rich.text
    if not (is_simple and (screen := place.screen)):
        return False
    return all([screen.passes(embed.expression, is_plotted=is_plotted) for embed in rich.embeds])


@lru_cache(maxsize=1024)
def _lints_for(operators: frozenset[str], types: frozenset[Kinds]) -> list[Lint]:
    signs = set[object](operators).union(*types)
    return [lint for lint, needs in EXPRESSION_LINTS.items() if not signs.isdisjoint(needs)]


@cached
def _lint_expressions(rich: RichText, context: StringContext) -> _Verdict:
    found: list[tuple[int, TextFinding]] = []
    probes = []
    reported: set[str] = set()  # Adjacent expressions form one figure, whose faults are reported once.
    end = 0
    for embed in rich.embeds:
        if embed.start > end:
            reported = set()
        end = embed.end
        if context.can_try(embed.expression):
            probes.append(probe := Probe(embed, rich, context))
            lints = _lints_for(probe.operators, frozenset(probe.types))
            if new := [each for lint in lints for each in lint(probe) if each.message not in reported]:
                found += [(embed.offset, each) for each in new]
                reported.update(each.message for each in new)
    if not context.is_condition:
        return _lint_text(rich, context.shape, probes, found)
    if probes and not found:  # No more specific rule has reported the cause.
        found += [(rich.embeds[0].offset, each) for each in never_visible(probes[0])]
    return _Verdict(tuple(found), ()) if found else _CLEAN


def _lint_text(rich: RichText, shape: Shape, probes: list[Probe], found: list[tuple[int, TextFinding]]) -> _Verdict:
    """Adds what is wrong with the string as a whole to what was `found` in its expressions."""
    if not found and is_plain_words(rich, shape):
        return _CLEAN
    lookalikes = tuple(delimiters.lookalikes(rich))
    whole = list(accidental_escapes(rich.text))
    if not rich.problems:
        whole += stray_braces(rich)
    if "{{" in rich.text and not rich.problems and len(probes) == len(rich.embeds):
        whole += delimiters.legacy_delimiters(rich)
    if isinstance(shape, RichString):
        whole += markup.markup_in_text(rich, is_parsed=shape.markup)
    elif not (found or whole or lookalikes or rich.problems):
        whole += charts.non_numeric_value(rich, probes)
    if not (found or whole or lookalikes):
        return _CLEAN
    return _Verdict((*found, *((0, each) for each in whole)), lookalikes)
