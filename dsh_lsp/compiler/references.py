"""Names in expressions and keys in `state`: each must be declared."""

from collections.abc import Iterator

from dsh_lsp.catalog.card import VARIABLE_KEYS
from dsh_lsp.compiler.checked import Card, CardNode, Fields, Site
from dsh_lsp.compiler.facts import UnknownName, UnknownStateKey
from dsh_lsp.compiler.symbols import name_spans
from dsh_lsp.model.findings import SEATS, Finding, Rule, example, text_example
from dsh_lsp.model.places import Place, Span
from dsh_lsp.model.wording import code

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

    `state` only gives controls their starting values. A plain card has no constants or variables, so the unsafe fix
    writes the value into each expression that uses it. A `*.dshx.json` has them, in `let`.""",
    wrong=example(SEATS, '{"kind": "text", "text": "{= seats * price }"}', state='{"price": 9}'),
    right=text_example("{= seats * 9 }"),
)

Uses = dict[str, list[tuple[Site, Span]]]


def undeclared_uses(card: Card) -> Uses:
    """Returns the places where names are used outside their scope."""
    uses: Uses = {}
    declared = frozenset(card.controls)
    for site in [site for site in card.sites + card.stray_sites if not site.rich.names <= declared]:
        for name, span in name_spans(site):
            if not card.knows(name, site.in_list):
                uses.setdefault(name, []).append((site, span))
    return uses


def check_references(card: Card) -> Iterator[Finding]:
    spec = card.spec
    if spec is None or card.is_fragment or not card.nodes:
        return
    if spec.get("controls"):
        yield from check_state(card, spec)
    stray, constants = {site.path for site in card.stray_sites}, would_be_constants(card, spec)
    for name, uses in undeclared_uses(card).items():
        # An attempt to define a constant is one mistake, so it is reported at the definition and not at each use.
        if name in constants:
            continue
        for site, span in uses:
            if site.path not in stray and not _may_be_a_field(name, site.in_list):
                yield _unknown_name(card, site, name, span)


def would_be_constants(card: Card, spec: Fields) -> set[str]:
    """The names that `state`, or a block such as `computed`, tries to define."""
    names = set(card.state)
    for key in card.state:
        members = spec.written("state")[key]
        if isinstance(members, dict | list):
            names.update(f"{key}.{member}" for member in (members if isinstance(members, dict) else ["length"]))
    return names.union(*(block for key in VARIABLE_KEYS if isinstance(block := spec.raw.get(key), dict)))


def _may_be_a_field(name: str, in_list: CardNode | None) -> bool:
    """Whether the name could be a field of a list whose items, `itemName` or nesting are broken."""
    if in_list is None:
        return False
    if "." in name and (in_list.in_list or (in_list.has("itemName") and "itemName" not in in_list.values)):
        return True
    items = in_list.values.get("items")
    return name.partition(".")[0] == in_list.item_name and (not items or None in items)


def check_state(card: Card, spec: Fields) -> Iterator[Finding]:
    strange = [key for key in card.state if key not in card.controls]
    # A control whose id is broken or missing is reported there, and may well be the one that `state` means.
    if not strange or len(strange) <= sum(node.is_control and node.id is None for node in card.nodes):
        return
    for key in strange:
        if card.state[key] is not None:
            place, message = Place((*spec.path_of("state"), key), "key"), "is not the id of a card-wide control"
            yield UNKNOWN_STATE_KEY.at(place, f"{code(key)} {message}", fact=UnknownStateKey(key))


def _unknown_name(card: Card, site: Site, name: str, span: Span) -> Finding:
    place, (base, dot, key) = Place(site.path, "string", span), name.partition(".")
    if name in card.row_control_ids:
        message = f"{code(name)} has a value for each row of its list, so no expression can read it"
        help = "an item's field of that name would not follow the reader either; to compute with such values, "
        return UNKNOWN_NAME.at(place, message, help + "use an ordinary control for each row")
    if site.in_list and name == site.in_list.item_name:
        message = f"{code(name)} alone is not a value"
    elif dot and base in card.controls:
        message = f"{code(base)} has no {code('.' + key)}: only a list's item has fields"
    else:
        message = f"there is no name {code(name)} here"
    return UNKNOWN_NAME.at(place, message, fact=UnknownName(site, name))
