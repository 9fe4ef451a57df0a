"""Completion inside an expression: the names in scope, an item's fields, and a control's values."""

import re

from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.export.card import FormulaCard
from dsh_lsp.ide import docs, formula_completion
from dsh_lsp.ide.cursor import Cursor
from dsh_lsp.ide.offers import Completions, Offer
from dsh_lsp.model.places import Span
from dsh_lsp.syntax.expression_writer import STRINGS, literal

# `plan == 'p` or `has(extras, 'p`: a control, and the start of one of its values.
_COMPARED = re.compile(r"""(?:([\w.]+)\s*[=!]==?|\bhas\(\s*(\w+)\s*,)\s*(['"][^'"]*|\w*)\Z""")
_LOOK_BACK = 200


def complete_in_expression(cursor: Cursor) -> Completions:
    assert cursor.in_expression and cursor.payload.card
    (string, embed, content, at), card = cursor.in_expression, cursor.payload.card
    text = string.rich.text
    before = text[min(embed.offset, at) : at]
    is_in_string = re.search("['\"]", re.sub(STRINGS, "", before)) is not None
    # The host's names are ASCII, so Chinese text around the cursor is not part of one. Those of `let` may be Chinese.
    word = re.search(r"[\w.]*\Z", before[-_LOOK_BACK:], 0 if isinstance(card, FormulaCard) else re.ASCII)
    ending = re.match(r"[\w.]*", text[at:], re.ASCII)
    start, end = at - len(word[0] if word else ""), at + len(ending[0] if ending else "")
    offers: list[Offer] = []

    compared = _COMPARED.search(before[-_LOOK_BACK:])
    if compared and (control := card.controls.get(compared[1] or compared[2])):
        quote = compared[3][:1] if is_in_string else ""
        if is_in_string:
            rest = re.match(rf"[^'\"}}?&|]*{quote}", text[at:])
            start, end = at - len(compared[3]), at + len(rest[0] if rest else "")
        for choice in control.takes.choices:
            offer = Offer(choice, "value", (literal(choice),), doc=docs.control_doc(control))
            offers.append(offer.spelled(content, content.spelled(quote)))
    if is_in_string or text[start:at][:1].isdigit():
        return Completions(content.span(start, end) if offers else Span(cursor.file_offset, cursor.file_offset), offers)

    owner, dot, _ = text[start:at].partition(".")
    if dot:
        return Completions(content.span(start + len(owner) + 1, end), _fields(cursor, owner, string.in_list))
    names = _host_names(card, string.in_list)
    if isinstance(card, FormulaCard):
        own = list(formula_completion.names(cursor, card, string, is_called=text[end:].lstrip().startswith("(")))
        names = sorted([*own, *names], key=lambda offer: offer.kind == "function")
    names += [Offer(word, "value", (word,), doc="A boolean.") for word in ("true", "false")]
    return Completions(content.span(start, end), offers + [offer.spelled(content) for offer in names])


def _host_names(card: Card, in_list: CardNode | None) -> list[Offer]:
    offers = []
    for key in in_list.item_fields if in_list else ():
        assert in_list
        name = f"{in_list.item_name}.{key}"
        offers.append(Offer(name, "variable", (name,), "item field", docs.item_field_doc(in_list, key)))
    for name, control in card.controls.items():
        offers.append(Offer(name, "variable", (name,), docs.control_summary(control), docs.control_doc(control)))
    return offers


def _fields(cursor: Cursor, owner: str, in_list: CardNode | None) -> list[Offer]:
    """Of a loop's variable or a list's item."""
    dotted = (name.partition(".") for name in formula_completion.loop_variables(cursor))
    if keys := [key for name, dot, key in dotted if name == owner and dot]:
        return [Offer(key, "field", (key,), "loop field") for key in keys]
    if in_list is None or owner != in_list.item_name:
        return []
    return [Offer(key, "field", (key,), "item field", docs.item_field_doc(in_list, key)) for key in in_list.item_fields]
