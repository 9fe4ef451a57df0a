"""Controls that do not start, block or report as their author expects."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dsh_lsp.catalog.values import Range, Stars, Subset, TypedNumber
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.compiler.facts import BadStart
from dsh_lsp.model.findings import SEATS, Finding, Rule, example, text_example
from dsh_lsp.model.fixes import Remove, unsafe_fix
from dsh_lsp.model.places import Place
from dsh_lsp.model.wording import code, quoted
from dsh_lsp.runtime.submission import row_labels, stand_in_label
from dsh_lsp.semantics.host import show
from dsh_lsp.syntax.javascript import trim
from dsh_lsp.syntax.json_writer import json_text

_CHECKLIST = '{"kind": "checklist", "id": "size", "label": "Size", "options": [{"value": "%s", "label": "1,000"}]}'
_EMAIL = '{"kind": "input", "id": "%s", "label": "%s"}'

CANNOT_SUBMIT = Rule(
    "cannot-submit",
    "warning",
    """Something can never reach the model.

    A checklist keeps its value as one comma-separated string, so an option with a comma or outer blanks never counts
    as ticked. An ask card with no control and no note box has nothing to send.""",
    wrong=example(_CHECKLIST % "1,000", ask=True),
    right=example(_CHECKLIST % "1000", ask=True),
)
BAD_STARTING_VALUE = Rule(
    "bad-starting-value",
    "warning",
    """A starting value is ignored, or leaves the control stuck.

    A row starts from its item's field only if that is of the control's type, and a string is not checked against the
    options. `initial` wins over `state`. A slider whose step exceeds its range cannot move.""",
    wrong=example(SEATS[:-1] + ', "initial": 2}', state='{"seats": 5}', ask=True),
    right=example(SEATS, state='{"seats": 5}', ask=True),
)
UNUSED_CONTROL = Rule(
    "unused-control",
    "hint",
    "No expression reads a control, and the card has no `ask`, so its value goes nowhere.",
    wrong=text_example("Pick your seats"),
    right=text_example("{= seats } seats"),
)
INEFFECTIVE_REQUIRED = Rule(
    "ineffective-required",
    "hint",
    """`required` never blocks a submit here.

    It counts only on an ask card. A slider, stepper, select, radio, choice or number box always passes, even a
    cleared number box. In a card with formulas, a box can be empty, and so can options that start with no value.""",
    wrong=example(SEATS[:-1] + ', "required": true}', ask=True),
    right=example(SEATS, ask=True),
)
CONFUSING_MESSAGE = Rule(
    "confusing-message",
    "hint",
    """The model could not tell the lines of the submitted message apart.

    A line has only the control's label, and in a list the row's. Section titles, tab names and ids are not sent.""",
    wrong=example(_EMAIL % ("work", "Email"), _EMAIL % ("home", "Email"), ask=True),
    right=example(_EMAIL % ("work", "Work email"), _EMAIL % ("home", "Home email"), ask=True),
)


class Untickable(NamedTuple):
    value: str
    options: tuple[str, ...]


def cannot_submit(card: Card, controls: list[CardNode]) -> Iterator[Finding]:
    if (
        card.ask
        and card.nodes
        and not controls
        and not card.ask.has("results")
        and card.ask.get("allowNote") is False
        and all(n.kind for n in card.nodes)
    ):
        message = "the card has no control and no note box, so its button is always disabled"
        yield CANNOT_SUBMIT.at(card.ask.path_of("allowNote"), message, "add a control, allow the note, or drop `ask`")
    for node in controls:
        for option in node.each("options") if isinstance(node.takes, Subset) else ():
            if isinstance(value := option.get("value"), str) and value and Subset.parts(value) != [value]:
                what = "a comma" if "," in value else "outer blanks"
                message = f"a {node.kind}'s value cannot hold {what}: it never counts as ticked"
                fact = Untickable(value, node.takes.choices)
                yield CANNOT_SUBMIT.at(option.path_of("value"), message, "the label can keep the text", fact=fact)


def bad_starting_value(card: Card, node: CardNode) -> Iterator[Finding]:
    name, takes = node.id or "", node.takes
    if isinstance(takes, Range) and takes.step and takes.lowest < takes.highest and takes.count == 1:
        ends = f"{show(takes.lowest)} to {show(takes.highest)}"
        message = f"a step of {show(takes.step)} is more than the range of {ends}, so the {node.kind} cannot move"
        yield BAD_STARTING_VALUE.at(node.path_of("step"), message, "give it a smaller `step`")
    if node.in_list:
        yield from (_live_row_starts if card.has_formulas else _row_starts)(node, node.in_list)
    elif card.spec and name in card.state:
        stated, initial = card.state[name], node.get("initial")
        if stated is not None and initial is not None and json_text(stated) != json_text(initial):
            path = (*card.spec.path_of("state"), name)
            message = f"this has no effect: {code(name)} starts at its own `initial`, {code(json_text(initial))}"
            yield BAD_STARTING_VALUE.at(
                path, message, "keep one of the two", unsafe_fix("remove this value", Remove(path))
            )


def _row_starts(node: CardNode, owner: CardNode) -> Iterator[Finding]:
    for index, item in enumerate(owner.values.get("items", ())):
        if item and (seed := item.get(node.id)) is not None and (objection := node.takes.objection_to(seed)):
            path, fits = (*owner.path_of("items"), index, node.id or ""), isinstance(seed, node.takes.value_type)
            outcome = "starts with nothing selected" if isinstance(seed, str) else "starts at the end of the range"
            help = f"this row {outcome if fits else 'ignores the field and starts like the others'}"
            fact = None if fits else BadStart(node, seed)
            yield BAD_STARTING_VALUE.at(path, f"the row's control {code(node.id or '')} {objection}", help, fact=fact)


def _live_row_starts(node: CardNode, owner: CardNode) -> Iterator[Finding]:
    """Checks the rows' starting values in a card with formulas.

    Every control but a rating keeps a number that is out of range. A number box then shows a note of its own.
    """
    items = owner.values.get("items")
    for index, item in enumerate(items if isinstance(items, list) else ()):
        seed = item.get(node.id) if isinstance(item, dict) else None
        if not isinstance(seed, float | str | bool) or not (objection := node.takes.objection_to(seed)):
            continue
        is_number = isinstance(seed, float) and isinstance(node.takes, Range)
        if node.takes.objection_to_move(seed) or not (is_number or isinstance(seed, node.takes.value_type)):
            path = (*owner.path_of("items"), index, node.id or "")
            if not is_number:
                help = "this row ignores the field"
            elif isinstance(node.takes, Stars):
                help = "this row starts at the nearest count of stars"
            else:
                help = "set `min` and `max` so that they take it in"
            fact = None if isinstance(seed, node.takes.value_type) else BadStart(node, seed)
            yield BAD_STARTING_VALUE.at(path, f"the row's control {code(node.id or '')} {objection}", help, fact=fact)


def names_read(card: Card) -> set[str] | None:
    """Returns the names that a plain card reads, or None if a broken expression or a misspelt name may hide a use."""
    used = set[str]().union(*(site.rich.names for site in card.sites + card.stray_sites))
    is_broken = any(not embed.expression.terms for site in card.sites for embed in site.rich.embeds)
    is_broken = is_broken or any(site.rich.problems for site in card.sites)
    return None if is_broken or any("." not in name for name in used - card.controls.keys()) else used


def unused_controls(card: Card, used: set[str] | None) -> Iterator[Finding]:
    if card.has_ask or card.is_fragment or used is None:
        return
    for name, node in card.controls.items():
        if name not in used and node.kind and not node.is_list:
            help = "use it in an expression, or add `ask` to have it submitted"
            yield UNUSED_CONTROL.at(node.path_of("id"), f"nothing reads {code(name)}", help)


def _can_be_empty(card: Card, node: CardNode) -> bool:
    """Whether the control can be unfilled. With formulas, a box can be cleared, and an option can start unchosen."""
    may_lack_a_value = isinstance(node.takes, TypedNumber) or node.start is None or node.in_list is not None
    is_nullable = card.has_formulas and "initial" in node.record.model.nullable
    starts_unchosen = node.has("initial") and node.written("initial") is None
    return not node.takes.is_always_filled or (is_nullable and (may_lack_a_value or starts_unchosen))


def ineffective_required(card: Card, node: CardNode) -> Iterator[Finding]:
    is_display_only = not (card.has_ask or card.is_fragment)
    if node.get("required") is True and (is_display_only or not _can_be_empty(card, node)):
        why = (
            "a card without `ask` is never submitted" if is_display_only else f"{node.noun} always counts as filled in"
        )
        path = node.path_of("required")
        fix = unsafe_fix("remove it", Remove(path))
        yield INEFFECTIVE_REQUIRED.at(Place(path, "key"), f"`required` has no effect: {why}", fix=fix)


class Line(NamedTuple):
    """What distinguishes a control's line in the submitted message from the other lines."""

    control: CardNode
    label: str
    guards: tuple[str, ...]  # Controls behind different conditions may never be sent together.
    rows: list[str]  # What its list's rows are called, unless the label itself tells them apart.


def line_of(node: CardNode) -> Line:
    """Returns the submitted line of a plain card's control."""
    label, owner, rows = node.get("label"), node.in_list, []
    if label and owner and not any(name.startswith(f"{owner.item_name}.") for name in label.rich.names):
        rows = row_labels(owner.each("items"), owner.get("itemLabel"))
    return Line(node, trim(label.rich.text) if label else "", tuple(guard.text for guard in node.guards), rows)


def confusing_message(lines: Iterable[Line]) -> Iterator[Finding]:
    seen: set[object] = set()
    for node, text, guards, rows in lines:
        label = node.get("label")
        if not text and (label or not node.has("label")):
            message = f"with no label, the submitted message calls this {quoted(stand_in_label(node))}"
            yield CONFUSING_MESSAGE.at(Place(node.path, "head"), message, "add a `label`")
        elif label and node.in_list:
            if len(set(rows)) < len(rows) or (len(rows) > 1 and "[0]" in rows):
                message = "the submitted message does not give these rows distinct names"
                help = "set `itemLabel` to a field that differs from row to row"
                yield CONFUSING_MESSAGE.at(Place(node.in_list.path, "head"), message, help)
        elif label:
            if (text, guards) in seen:
                message = f"another control is also submitted as {quoted(text)}"
                yield CONFUSING_MESSAGE.at(node.path_of("label"), message, "section titles and tab names are not sent")
            seen.add((text, guards))
