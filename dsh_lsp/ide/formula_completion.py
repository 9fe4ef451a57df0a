"""What completion offers only in a card with formulas: `let`, loops, functions and the names that they declare."""

from collections.abc import Iterator
from functools import cache

from dsh_lsp.catalog.card import Spec
from dsh_lsp.catalog.fields import ListOf, Record
from dsh_lsp.export.card import FormulaCard
from dsh_lsp.export.functions import FUNCTIONS
from dsh_lsp.export.lets import LET_DOC
from dsh_lsp.export.unrolling import LOOP_KEYS
from dsh_lsp.ide import docs, snippets
from dsh_lsp.ide.cursor import Cursor, LoopOf
from dsh_lsp.ide.formula_names import signature_of
from dsh_lsp.ide.offers import Offer, holes
from dsh_lsp.ide.written import WrittenString

_LOOP_DOC = "A loop. It stands for one `each` for every value."
_LOOP_SAMPLES = {"in": "[«1, 2, 3»]", "from": "«1»", "to": "«12»", "step": "«1»"}
_COUNTING_KEYS = {"from", "to", "step"}


def keys(cursor: Cursor, present: set[str]) -> Iterator[tuple[str, str, str]]:
    """Each with a sample value and its documentation."""
    shape = cursor.container_shape
    if isinstance(shape, LoopOf):
        hidden = _COUNTING_KEYS if "in" in present else {"in"} if present & _COUNTING_KEYS else set()
        samples = _LOOP_SAMPLES | {"for": '"«x»"', "each": _sample_item(cursor, shape)}
        yield from ((key, samples[key], doc) for key, doc in LOOP_KEYS.items() if key not in present | hidden)
    elif isinstance(shape, Record) and shape.model is Spec and "let" not in present:
        yield "let", '{ "«total»": "«1 + 1»" }', LET_DOC
    elif not present and cursor.parent and isinstance(cursor.parent.value, list):
        yield "for", '"«x»"', f"{_LOOP_DOC} {LOOP_KEYS['for']}"


def loop(cursor: Cursor) -> Iterator[Offer]:
    if isinstance(shape := cursor.container_shape, ListOf):
        text = f'{{ "for": "«x»", "in": {_LOOP_SAMPLES["in"]}, "each": {_sample_item(cursor, shape)} }}'
        yield Offer("for", "snippet", holes(text), "loop", _LOOP_DOC)


def _sample_item(cursor: Cursor, container: ListOf | LoopOf) -> str:
    name = next(step for step in reversed(cursor.container_path) if isinstance(step, str) and step != "each")
    return snippets.sample_to_match(cursor.node, name, is_item=True) or snippets.sample(container.item, name, "1")


def names(cursor: Cursor, card: FormulaCard, string: WrittenString, *, is_called: bool) -> Iterator[Offer]:
    """The nearest first. `is_called` says that a parenthesis follows already."""
    own = next((let for let in card.lets.by_key.values() if let.path == string.path), None)
    for parameter in own.parameters or () if own else ():
        yield Offer(parameter, "variable", (parameter,), "parameter")
    for variable in loop_variables(cursor):
        yield Offer(variable, "variable", (variable,), "loop variable")
    for let in card.lets.by_key.values():
        if let is not own and let.parameters is None:
            yield Offer(let.name, "variable", (let.name,), "formula", docs.let_doc(let))
        elif let is not own:
            call = _call(let.name, tuple(f"«{name}»" for name in let.parameters or ()), is_called)
            yield Offer(let.name, "function", call, signature_of(let), docs.let_doc(let))
    yield from (offer for offer in _built_in(is_called) if f"{offer.label}(" not in card.lets.by_key)


def loop_variables(cursor: Cursor) -> list[str]:
    """From the text, since a loop that is half typed has no rounds. One that runs over objects gives their fields."""
    found: list[str] = []
    for each in reversed(cursor.loops):
        listed = each.get("in")
        fields = (
            [key for value in listed if isinstance(value, dict) for key in value] if isinstance(listed, list) else []
        )
        if isinstance(name := each["for"], str):
            found += [f"{name}.{key}" for key in fields] or [name]
    return list(dict.fromkeys(found))


@cache
def _built_in(is_called: bool) -> list[Offer]:
    offers = []
    for function in FUNCTIONS.values():
        required = (each for each in function.parameters if each.default is None)
        arguments = tuple(f"'«{each.name}»'" if each.takes == "text" else f"«{each.name}»" for each in required)
        call = _call(function.name, arguments, is_called)
        offers.append(Offer(function.name, "function", call, function.signature, function.doc))
    return offers


def _call(name: str, arguments: tuple[str, ...], is_called: bool) -> tuple[str, ...]:
    return holes("" if is_called else f"({', '.join(arguments)})", name)
