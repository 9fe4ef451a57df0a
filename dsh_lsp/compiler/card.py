"""Checking a card, from its arguments down."""

from collections.abc import Callable
from typing import Any, TypeVar

from dsh_lsp.catalog.card import MAX_SOURCE_BYTES, MAX_SPEC_BYTES, Ask, CardArguments, Spec
from dsh_lsp.catalog.fields import record_of
from dsh_lsp.compiler.card_walk import CardWalk
from dsh_lsp.compiler.checked import Card, Fields
from dsh_lsp.compiler.declarations import declare, odd_names
from dsh_lsp.compiler.facts import EmptyBesideCard, NotAPayload, SpecAsArguments
from dsh_lsp.compiler.keys import IGNORED_FIELD, MISSING_FIELD
from dsh_lsp.compiler.references import check_references
from dsh_lsp.compiler.request import Request
from dsh_lsp.compiler.starting_values import settle_starting_values
from dsh_lsp.compiler.structure import CARD_LIMIT, check_structure, excess_size, utf8_size
from dsh_lsp.compiler.values import WRONG_TYPE
from dsh_lsp.model.findings import Finding, Rule, example
from dsh_lsp.model.places import JsonPath, Place
from dsh_lsp.model.settings import Settings
from dsh_lsp.syntax.json_parser import parse_json
from dsh_lsp.syntax.json_writer import escape_surrogates, json_text

_DIVIDER_CARD = example('{"kind": "divider"}')
_NOT_BOTH = "give the card as `spec` or as `source`, not both"

SPEC_OR_SOURCE = Rule(
    "spec-or-source",
    "error",
    "A card's arguments must have exactly one of `spec` and `source`.",
    wrong=f'{{"source": "{{}}", "spec": {_DIVIDER_CARD}}}',
    right=f'{{"spec": {_DIVIDER_CARD}}}',
)


AnyWalk = TypeVar("AnyWalk", bound=CardWalk)


def check_card(request: Request) -> tuple[Card, list[Finding]]:
    walk = walk_card(request, CardWalk)
    card, findings = walk.card, walk.findings
    findings += declare(card)
    findings += check_structure(card)
    findings += settle_starting_values(card)
    findings += check_references(card)
    return card, findings


def walk_card(request: Request, kind: Callable[[JsonPath, Settings, tuple[str, ...]], AnyWalk]) -> AnyWalk:
    walk = _walk(request, kind(request.path, request.settings, ()))
    names = odd_names(walk.card)
    return _walk(request, kind(request.path, request.settings, names)) if names else walk


def is_bare_spec(value: object) -> bool:
    if not isinstance(value, dict) or "spec" in value or "source" in value:
        return False
    return "title" in value or "controls" in value or "ask" not in value


def _walk(request: Request, walk: AnyWalk) -> AnyWalk:
    value, path = request.value, request.path
    if request.is_fragment:
        walk.card.is_fragment = True
        walk.node(value, path)
    elif is_bare_spec(value) and (not request.is_call or any(map(record_of(Spec).meant_by, value))):
        if request.is_call:
            message = "a call takes the card in `spec`, not directly in its arguments"
            walk.findings.append(SPEC_OR_SOURCE.at(Place(path, "head"), message, fact=SpecAsArguments()))
        walk.card.has_ask = "ask" in value
        _walk_spec(walk, request, value, path)
    elif isinstance(value, dict):
        _walk_arguments(walk, request)
    else:
        walk.record(record_of(CardArguments), value, path)
    if request.tool == "ask_with_ui" and isinstance(value, dict) and "ask" not in value:
        help = 'add `"ask": {"prompt": "…"}` beside `spec`, or call `render_ui`'
        walk.findings.append(MISSING_FIELD.at((*path, "ask"), "`ask_with_ui` needs `ask`", help))
    return walk


def _walk_arguments(walk: CardWalk, request: Request) -> None:
    raw, path = request.value, request.path
    if empty := _empty_beside_card(raw):
        place = Place((*path, empty), "key")
        walk.findings.append(SPEC_OR_SOURCE.at(place, _NOT_BOTH, path=path, fact=EmptyBesideCard()))
        raw = {key: value for key, value in raw.items() if key != empty}
    spec, ask = raw.get("spec"), raw.get("ask")
    drops_ask = request.tool == "render_ui" and "ask" in raw
    walk.card.has_ask = "ask" in raw and not drops_ask
    # Well-formed parts are walked below; `fill` reports the others.
    skip = [key for key in ("spec", "ask") if isinstance(raw.get(key), dict) or (key == "ask" and drops_ask)]
    source = walk.fill(Fields(record_of(CardArguments), path, raw), skip).values.get("source")
    walk.card.plain_texts.clear()
    if ("spec" in raw) == ("source" in raw):
        both = "spec" in raw
        place = Place((*path, "source"), "key") if both else Place(path, "head")
        message = _NOT_BOTH if both else "the card is missing: add `spec`"
        walk.findings.append(SPEC_OR_SOURCE.at(place, message, path=path, fact=NotAPayload()))
    if drops_ask:
        message = "`render_ui` has no submit button, so `ask` has no effect"
        walk.findings.append(IGNORED_FIELD.at(Place((*path, "ask"), "key"), message, "call `ask_with_ui`"))
    elif isinstance(ask, dict):
        unchecked = ["noteLabel"] if ask.get("allowNote") is False else []
        walk.card.ask = walk.fill(Fields(walk.record_for(Ask), (*path, "ask"), ask), unchecked)
    if isinstance(spec, dict):
        _walk_spec(walk, request, spec, (*path, "spec"))
    elif source is not None:
        _walk_source(walk, request, source, (*path, "source"))
    # An object in `source`, or JSON text in `spec`, is already an error. Its content is still checked.
    elif isinstance(raw.get("source"), dict):
        _walk_spec(walk, request, raw["source"], (*path, "source"))
    elif isinstance(spec, str) and spec.lstrip().startswith("{") and not _starts_with_expression(spec):
        _walk_source(walk, request, spec, (*path, "spec"))


def _empty_beside_card(arguments: dict[str, Any]) -> str | None:
    """Returns which of `spec` and `source` is empty beside the other.

    Some models fill in every parameter, and so send `"source": ""` beside their `spec`.
    """
    empty = [key for key in ("spec", "source") if key in arguments and arguments[key] in ("", {})]
    return empty[0] if len(empty) == 1 and "spec" in arguments and "source" in arguments else None


def _starts_with_expression(text: str) -> bool:
    """Such a text also starts with a brace, but reading it as JSON would report one mistake many times over."""
    return text.lstrip().startswith("{=")


def _walk_source(walk: CardWalk, request: Request, source: str, path: JsonPath) -> None:
    if _starts_with_expression(source):
        message = "`source` cannot be an expression: it must be the spec as JSON text"
        walk.findings.append(WRONG_TYPE.at(path, message, CardArguments.instead_of_expression))
        return
    if (size := utf8_size(source)) > MAX_SOURCE_BYTES:
        walk.findings.append(_too_large(path, "`source`", size, MAX_SOURCE_BYTES))
        if size > 4 * MAX_SOURCE_BYTES:
            return
    inner = request.document.document_at(path)
    walk.findings += inner.syntax_findings(path)
    spec = inner.root.value
    if inner.is_valid and escape_surrogates(source) != source:
        # One half of an emoji may be escaped and the other not. Writing the JSON again joins them into one character.
        spec = parse_json(json_text(spec)).root.value
    if isinstance(spec, dict):
        _walk_spec(walk, request, spec, path)
    else:
        walk.record(record_of(Spec), spec, path)


def _walk_spec(walk: CardWalk, request: Request, raw: dict[str, Any], path: JsonPath) -> None:
    sized = {key: value for key, value in raw.items() if key != "$schema"} if path == request.path else raw
    if size := excess_size(sized, request.document.text):
        walk.findings.append(_too_large(path, "the spec, as compact JSON,", size, MAX_SPEC_BYTES))
        walk.card.is_oversized = True
        if size > 2 * MAX_SPEC_BYTES:  # Its other mistakes can wait, and finding them all would take long.
            return
    walk.card.spec = Fields(walk.record_for(Spec), path, raw)
    walk.fill(walk.card.spec, ("title", "controls") if request.is_shared_file else ())


def _too_large(path: JsonPath, what: str, size: int, limit: int) -> Finding:
    place = Place(path, "key" if path else "head")
    return CARD_LIMIT.at(place, f"{what} has {size:,} bytes; the most is {limit:,}", "leave some of it out")
