"""Names in expressions and keys in `state`: each must be declared."""

from collections.abc import Iterator

from dsh_lsp.compiler.checked import Card, CardNode, Fields, Site
from dsh_lsp.compiler.symbols import name_spans
from dsh_lsp.model.findings import SEATS, Finding, Rule, example, text_example
from dsh_lsp.model.fixes import Change, Fix, Remove, RenameKey, SetValue, Splice, safe_fix, unsafe_fix
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import code, codes, nearest
from dsh_lsp.syntax.expression import parse_expression
from dsh_lsp.syntax.rewrites import grouped, literal
from dsh_lsp.syntax.rich_text import parse_rich_text

UNKNOWN_NAME = Rule(
    "unknown-name",
    "error",
    """An expression uses a name that is not in scope.

    A name is the id of a control anywhere in the card, or `item.key` inside a list's template. The control in a
    template is not a name: it has a value for each row, and nothing can read them.""",
    wrong=text_example("{= seat * 2 }"),
    right=text_example("{= seats * 2 }"),
)
UNKNOWN_STATE_KEY = Rule(
    "unknown-state-key",
    "error",
    """A key of `state` is not the id of a card-wide control.

    `state` only gives controls their starting values. A card has no constants or variables, so the unsafe fix writes
    the value into each expression that uses it.""",
    wrong=example(SEATS, '{"kind": "text", "text": "{= seats * price }"}', state='{"price": 9}'),
    right=text_example("{= seats * 9 }"),
)

Uses = dict[str, list[tuple[Site, Span]]]

_VARIABLE_KEYS = ("computed", "derived", "variables", "constants", "vars")
_MOST_GUESSES = 200


def check_references(card: Card, findings: list[Finding]) -> None:
    """A would-be constant is one mistake, reported where it is defined and not again at each use."""
    spec = card.spec
    if spec is None or card.is_fragment:
        return
    loose: Uses = {}
    declared = frozenset(card.controls)
    for site in [site for site in card.sites + card.stray_sites if not site.rich.names <= declared]:
        for name, span in name_spans(site):
            if not card.knows(name, site.in_list):
                loose.setdefault(name, []).append((site, span))
    if spec.get("controls"):
        _flatten_state(card, spec, loose, findings)
        findings += _check_state(card, spec.path_of("state"), loose)
    for key in spec.raw.keys() & _VARIABLE_KEYS:
        _inline_variables((*spec.path, key), spec.raw[key], loose, findings)
    stray = {site.path for site in card.stray_sites}
    uses = ((name, site, span) for name, places in loose.items() for site, span in places if site.path not in stray)
    for index, (name, site, span) in enumerate(uses):
        if not _may_be_a_field(name, site.in_list) and card.nodes:
            findings.append(_unknown_name(card, site, name, span, guess=index < _MOST_GUESSES))


def _may_be_a_field(name: str, in_list: CardNode | None) -> bool:
    """Where a list's items, its `itemName` or its nesting is broken, its fields are not known."""
    if in_list is None:
        return False
    if "." in name and (in_list.in_list or (in_list.has("itemName") and "itemName" not in in_list.values)):
        return True
    items = in_list.values.get("items")
    return name.partition(".")[0] == in_list.item_name and (not items or None in items)


def _check_state(card: Card, state: JsonPath, loose: Uses) -> Iterator[Finding]:
    strange = [key for key in card.state if key not in card.controls]
    # A control whose id is broken or missing is reported there, and may well be the one that `state` means.
    nameless = sum(node.is_control and node.id is None for node in card.nodes) if strange else 0
    for index, key in enumerate(strange):
        path, value, uses = (*state, key), card.state[key], loose.pop(key, [])
        if len(strange) <= nameless or value is None:
            continue
        free = [name for name in card.controls if name not in card.state]
        fix: Fix | None
        if any(node.id == key for node in card.nodes):
            help = "`state` cannot set the control in a list; give it `initial`, or give each item such a field"
            fix = unsafe_fix("remove it", Remove(path))
        elif not uses and index < _MOST_GUESSES and (near := nearest(key, free)):
            help = f"rename it to {code(near)}"
            fix = safe_fix(help, RenameKey(path, near))
        else:
            help = "`state` cannot hold constants: write the value where it is used, or add a control with this id"
            splices = _written_at(uses, _as_expression(value))
            fix = unsafe_fix("write the value where it is used" if uses else "remove it", Remove(path), *splices)
        yield UNKNOWN_STATE_KEY.at(Place(path, "key"), f"{code(key)} is not the id of a card-wide control", help, fix)


def _flatten_state(card: Card, spec: Fields, loose: Uses, findings: list[Finding]) -> None:
    """Gives the finding about an object or array in `state` its advice, and a fix if its uses allow one."""
    state, path = spec.written("state"), spec.path_of("state")
    for key, value in list(state.items())[:_MOST_GUESSES] if isinstance(state, dict) else ():
        if not isinstance(value, dict | list) or key in card.controls:
            continue
        members = {k: v for k, v in value.items() if isinstance(v, str | float | bool)} if type(value) is dict else {}
        members |= {"length": float(len(value))} if isinstance(value, list) else {}
        changes: list[Change] = [Remove((*path, key))]
        if starts := {name: start for name, start in members.items() if name in card.controls}:
            changes = [SetValue(path, starts | {name: other for name, other in state.items() if name != key})]
        for name, member in members.items():
            source = name if name in starts else _as_expression(member)
            changes += _written_at(loose.pop(f"{key}.{name}", []), source)
        is_used = any(name.partition(".")[0] == key for name in loose)
        fix = None if is_used else unsafe_fix("write its values where they are used", *changes)
        help = "`state` holds one starting value for each control; write other data where it is used"
        findings[:] = [f._replace(fix=fix, help=help) if f.path == (*path, key) else f for f in findings]


def _written_at(uses: list[tuple[Site, Span]], source: str) -> list[Splice]:
    return [Splice(Place(site.path, "string", span), source) for site, span in uses]


def _as_expression(value: str | float | bool) -> str:
    if isinstance(value, str) and len((rich := parse_rich_text(value)).parts) == len(rich.embeds) == 1:
        return grouped(rich.embeds[0].expression.text)
    return literal(value)


def _inline_variables(path: JsonPath, variables: object, loose: Uses, findings: list[Finding]) -> None:
    """Gives the finding about a `computed` block a fix that writes each formula where it is used."""
    if not isinstance(variables, dict):
        return
    sources: dict[str, str] = {}
    splices = []
    for name, value in list(variables.items())[:_MOST_GUESSES]:
        if not isinstance(value, str | float | bool):
            continue
        is_formula = path[-1] in ("computed", "derived") and isinstance(value, str) and "{" not in value
        source = grouped(str(value)) if is_formula else _as_expression(value)
        for token in reversed(parse_expression(source).name_tokens()):
            source = source[: token.start] + sources.get(token.text, token.text) + source[token.end :]
        sources[name] = source[:2000]
        uses = [(site, span) for site, span in loose.pop(name, []) if site.path[: len(path)] != path]
        splices += _written_at(uses, source)
    fix = unsafe_fix("write each formula where it is used", Remove(path), *splices)
    findings[:] = [finding._replace(fix=fix) if finding.path == path else finding for finding in findings]


def _unknown_name(card: Card, site: Site, name: str, span: Span, *, guess: bool) -> Finding:
    place, message = Place(site.path, "string", span), f"there is no name {code(name)} here"
    if not guess:
        return UNKNOWN_NAME.at(place, message)
    in_list, names = site.in_list, card.names_in(site.in_list)
    base, dot, key = name.partition(".")

    def instead(new: str, *, safe: bool) -> Fix:
        return Fix(f"write {code(new)}", safe, (Splice(place, new),))

    as_field = f"{in_list.item_name}.{key or name}" if in_list else None
    fix = None
    if any(node.id == name for node in card.nodes):
        message = f"{code(name)} has a value for each row of its list, so no expression can read it"
        help = "to compute with such values, use an ordinary control for each row"
        fix = instead(as_field, safe=False) if as_field in names and as_field else None
    elif in_list and name == in_list.item_name:
        fields = names[: len(in_list.item_fields)]
        message, help = f"{code(name)} alone is not a value", f"name a field: {codes(fields)}" if fields else "add one"
        fix = instead(fields[0], safe=True) if len(fields) == 1 else None
    elif dot and base in card.controls:
        message = f"{code(base)} has no {code('.' + key)}: only a list's item has fields"
        help = "there are no properties; test for empty text with `== ''`"
        if key in ("value", "checked"):
            fix = instead(base, safe=True)
            help = fix.title
    elif name in ("null", "undefined", "None"):
        help = "a control always has a value: compare with `''` or `0`, or test the name itself"
    elif near := (as_field if as_field in names else None) or nearest(name, [*names, "true", "false"]):
        fix = instead(near, safe=near.lower() == name.lower() or near == as_field or len(name) > 3)
        help = f"did you mean {code(near)}?"
    else:
        help = f"the names here are {codes(names, 'and')}" if names else "a name is the `id` of a control"
        if dot and not in_list and any(node.kind == "list" for node in card.nodes):
            help = "an item's fields are names only inside its list's `template`"
        fix = _shown_as_text(site, span)
    return UNKNOWN_NAME.at(place, message, help, fix)


def _shown_as_text(site: Site, span: Span) -> Fix | None:
    """`{{ name }}` is often a sample of some other template language."""
    for embed in site.rich.embeds:
        source = site.rich.text[embed.start : embed.end]
        if embed.start <= span.start < embed.end and source.startswith("{{") and embed.offset > embed.start:
            place = Place(site.path, "string", Span(embed.start, embed.end))
            return unsafe_fix("show the braces as text", Splice(place, f"{{= {literal(source)} }}"))
    return None
