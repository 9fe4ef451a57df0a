"""Completion inside a formula: the names in scope, functions, the fields of records, and a comprehension's words."""

from collections.abc import Iterator
from functools import cache

from dsh_lsp.compiler.checked import Site
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.formulas.lets import is_name
from dsh_lsp.formulas.meanings import clauses_around, meaning_at
from dsh_lsp.formulas.records import Records
from dsh_lsp.ide import docs
from dsh_lsp.ide.offers import BOOLEANS, Offer, holes
from dsh_lsp.model.places import Span
from dsh_lsp.semantics.function import Function
from dsh_lsp.semantics.functions import CONSTANTS, public_functions
from dsh_lsp.semantics.scopes import scoping_of
from dsh_lsp.syntax.expression import Expression, parse_formula
from dsh_lsp.syntax.expression_tokens import ends_operand, tokenize
from dsh_lsp.syntax.expression_tree import Token
from dsh_lsp.syntax.rich_text import Embed

_STAND_IN = "_"  # This stands in for the word that is being typed.
_CLOSERS = {"OPEN": ")", "OPEN_LIST": "]", "OPEN_RECORD": "}", "QUESTION": ": 0"}
_FOR = Offer("for", "snippet", holes("for «x» in «xs»"), doc="Works out the item once for each value of a list.")
_IN = Offer("in", "snippet", ("in ",), doc="The list whose values the variable takes.")
_IF = Offer("if", "snippet", ("if ",), doc="Keeps only the items for which a test is true.")
_DETAILS = {"parameter": "parameter", "variable": "loop variable", "item": "a row of the list"}


def offers_in_formula(card: FormulaCard, site: Site, embed: Embed, word: Span) -> list[Offer]:
    """Returns the completions for the word at the cursor, whose span is in the site's text and may be empty."""
    text, offset = site.rich.text, min(embed.offset, word.start)
    before, after = text[offset : word.start], text[word.end : embed.offset + len(embed.expression.text)]
    earlier = tokenize(before, (), True, [])
    quote = next((token for token in earlier if token.type == "OTHER" and token.text in "'\""), None)
    if quote and not after.startswith(quote.text):
        after = quote.text + after
    mended = Embed(offset, word.end, offset, _mended(before + _STAND_IN, after, quote.text if quote else ""))
    previous = earlier[-1].type if earlier else ""
    if quote or previous == "DOT":
        return _fields(card, site, mended, word.start, earlier)
    opened = _unclosed(earlier)
    if previous == "FOR" or (previous in ("OPEN_RECORD", "COMMA") and opened[-1:] == ["OPEN_RECORD"]):
        return []  # The author is declaring a new name.
    if previous == "VARIABLE":
        return [_IN]
    if earlier and ends_operand(earlier[-1]):
        is_in_comprehension = any(token.type == "FOR" for token in earlier)
        return ([_IF, _FOR] if is_in_comprehension else [_FOR]) if opened[-1:] in (["OPEN"], ["OPEN_LIST"]) else []
    variables = _variables_at(mended.expression, len(before))
    names = [Offer(name, "variable", (name,), "loop variable") for name in variables]
    names += [offer for offer in _names(card, site) if offer.label not in variables]
    return [*names, *_functions(card, is_called=after.lstrip().startswith("(")), *BOOLEANS]


def _mended(before: str, after: str, quote: str) -> Expression:
    """Parses the half-typed formula with its brackets closed. If that fails, the formula is cut off at the cursor."""
    attempts = []
    for text in (before + after, before + quote):
        closers = "".join(_CLOSERS[opener] for opener in reversed(_unclosed(tokenize(text, (), True, []))))
        attempts.append(parse_formula(text + closers))
    return next((expression for expression in attempts if expression.terms), attempts[0])


def _unclosed(tokens: list[Token]) -> list[str]:
    """The types of the brackets that are still open, and of each `?` that lacks its `:`."""
    opened: list[str] = []
    for token in tokens:
        if token.type in _CLOSERS:
            opened.append(token.type)
        elif opened and (token.type.startswith("CLOSE") or (token.type, opened[-1]) == ("COLON", "QUESTION")):
            opened.pop()
    return opened


def _variables_at(expression: Expression, at: int) -> list[str]:
    """Returns the variables of the comprehensions around the cursor, the innermost first."""
    if term := next((term for term in expression.terms if term.op == "ref" and term.start == at), None):
        names = [str(clause.value) for clause in clauses_around(expression, term) if clause.op == "for"]
    else:
        names = [token.text for token in expression.tokens if token.type == "VARIABLE"]
    return list(dict.fromkeys(reversed(names)))


def _names(card: FormulaCard, site: Site) -> Iterator[Offer]:
    for name in card.names_at(site):
        symbol = meaning_at(card, site, name)
        if symbol is None:
            yield Offer(name, "variable", (name,), "constant" if name in CONSTANTS else "the row's index, from 0")
        elif symbol.kind == "control":
            control = card.controls[name]
            yield Offer(name, "variable", (name,), docs.control_summary(control), docs.control_doc(control, card))
        elif symbol.kind != "value":
            yield Offer(name, "variable", (name,), _DETAILS[symbol.kind])
        elif (let := card.lets[name]).site is not site:  # Only a function can use itself.
            yield Offer(name, "variable", (name,), "formula" if let.site else "data", docs.let_doc(let))


def _functions(card: FormulaCard, *, is_called: bool) -> Iterator[Offer]:
    """Offers the card's functions and the built-in ones. `is_called` says that a parenthesis follows already."""
    for let in card.functions.values():
        call = _call(let.name, [f"«{name}»" for name in let.parameters or ()], is_called)
        yield Offer(let.name, "function", call, docs.signature_of(let), docs.let_doc(let))
    for name, function in public_functions().items():
        if name not in card.functions:
            yield _built_in(function, is_called)


@cache
def _built_in(function: Function, is_called: bool) -> Offer:
    required = (each for each in function.parameters if not each.is_optional)
    arguments = [f"'«{each.name}»'" if each.type == "text" else f"«{each.name}»" for each in required]
    call = _call(function.name, arguments, is_called)
    return Offer(function.name, "function", call, function.signature, docs.function_doc(function))


def _call(name: str, arguments: list[str], is_called: bool) -> tuple[str, ...]:
    return holes("" if is_called else f"({', '.join(arguments)})", name)


def _fields(card: FormulaCard, site: Site, mended: Embed, at: int, earlier: list[Token]) -> list[Offer]:
    """Offers fields after a dot, or between the quotes of `r['…']`, `sort(xs, '…')` and `value('…')`."""
    records = Records(card)
    known_uses, known_ids = len(records.uses), len(records.control_uses)
    records.follow(site, mended)
    if any(place and place.span.start == at for _, place in records.control_uses[known_ids:]):
        return [Offer(name, "variable", (name,), docs.control_summary(node)) for name, node in card.controls.items()]
    use = next((use for use in records.uses[known_uses:] if use.place.span.start == at and not use.declares), None)
    is_dotted = earlier[-1].type == "DOT"
    # A comprehension's item is typed before its `for`, so any of the card's fields may be meant.
    receiver = earlier[-2].text if is_dotted and len(earlier) > 1 else ""
    is_unbound = receiver in scoping_of(mended.expression).free_names and receiver not in card.names_at(site)
    if not (use or is_unbound):
        return []
    fields = records.declared_in(use.records if use and not is_unbound else None)
    return [
        Offer(name, "field", (name,), "field", docs.data_field_doc(name, [each.data for each in declarations]))
        for name, declarations in fields.items()
        if not is_dotted or is_name(name)
    ]
