"""Completion inside an expression: the names in scope, an item's fields, and a control's values."""

import re

from dsh_lsp.catalog.values.additions import NumberOptions
from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.ide import docs
from dsh_lsp.ide.cursor import Cursor
from dsh_lsp.ide.formula_completion import offers_in_formula
from dsh_lsp.ide.offers import BOOLEANS, Completions, Offer
from dsh_lsp.model.places import Span
from dsh_lsp.syntax.expression_writer import STRINGS, literal
from dsh_lsp.syntax.json_writer import text_of

# `plan == 'p` or `has(extras, 'p`: a control, and the start of one of its values.
_COMPARED = re.compile(r"""(?:([\w.]+)\s*[=!]==?|\bhas\(\s*(\w+)\s*,)\s*(['"][^'"]*|\w*)\Z""")
_LOOK_BACK = 200


def complete_in_expression(cursor: Cursor) -> Completions:
    assert cursor.in_expression and cursor.payload.card
    (site, embed, content, at), card = cursor.in_expression, cursor.payload.card
    text = site.rich.text
    before = text[min(embed.offset, at) : at]
    is_in_string = re.search("['\"]", re.sub(STRINGS, "", before)) is not None
    # The host's names are ASCII, so Chinese text around the cursor is not part of one. A formula's may be Chinese.
    word = re.search(r"\w*\Z" if card.has_formulas else r"(?a)[\w.]*\Z", before[-_LOOK_BACK:])
    ending = re.match(r"\w*" if card.has_formulas else r"[\w.]*", text[at:], re.ASCII)
    start, end = at - len(word[0] if word else ""), at + len(ending[0] if ending else "")
    offers: list[Offer] = []

    compared = _COMPARED.search(before[-_LOOK_BACK:])
    if compared and (control := _control_named(compared[1] or compared[2], card, site.in_list)):
        quote = compared[3][:1] if is_in_string else ""
        if is_in_string:
            rest = re.match(rf"[^'\"}}?&|]*{quote}", text[at:])
            start, end = at - len(compared[3]), at + len(rest[0] if rest else "")
        for value in option_values(control):
            offer = Offer(text_of(value), "value", (literal(value),), doc=docs.control_doc(control, card))
            offers.append(offer.spelled(content, content.spelled(quote)))
    if text[start:at][:1].isdigit() or (is_in_string and (offers or not card.has_formulas)):
        return Completions(content.span(start, end) if offers else Span(cursor.file_offset, cursor.file_offset), offers)

    owner, dot, _ = text[start:at].partition(".")
    if isinstance(card, FormulaCard):
        names = offers_in_formula(card, site, embed, Span(start, end))
    elif dot:
        return Completions(content.span(start + len(owner) + 1, end), _fields(owner, site.in_list))
    else:
        names = _host_names(card, site.in_list)
    return Completions(content.span(start, end), offers + [offer.spelled(content) for offer in names])


def option_values(control: CardNode) -> list[str | float]:
    takes = control.takes
    return (
        [value for value in takes.values if value is not None] if isinstance(takes, NumberOptions) else [*takes.choices]
    )


def _control_named(name: str, card: Card, in_list: CardNode | None) -> CardNode | None:
    """Returns the control that a name reads. In a card with formulas, `item.size` reads a row's control."""
    item, _, key = name.partition(".")
    if card.has_formulas and in_list and item == in_list.item_name:
        return next((node for node in card.descendants_of(in_list) if node.id == key), None)
    return card.controls.get(name)


def _host_names(card: Card, in_list: CardNode | None) -> list[Offer]:
    offers = []
    for key in in_list.item_fields if in_list else ():
        assert in_list
        name = f"{in_list.item_name}.{key}"
        offers.append(Offer(name, "variable", (name,), "item field", docs.item_field_doc(in_list, key)))
    for name, control in card.controls.items():
        offers.append(Offer(name, "variable", (name,), docs.control_summary(control), docs.control_doc(control, card)))
    return offers + BOOLEANS


def _fields(owner: str, in_list: CardNode | None) -> list[Offer]:
    if in_list is None or owner != in_list.item_name:
        return []
    return [Offer(key, "field", (key,), "item field", docs.item_field_doc(in_list, key)) for key in in_list.item_fields]
