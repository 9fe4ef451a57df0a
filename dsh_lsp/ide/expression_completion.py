"""Completion inside an expression: the names in scope, an item's fields, and a control's values."""

import re

from dsh_lsp.ide import docs
from dsh_lsp.ide.cursor import Cursor
from dsh_lsp.ide.offers import Completions, Offer
from dsh_lsp.model.places import Span
from dsh_lsp.syntax.expression_writer import STRINGS, literal

_COMPARED = re.compile(r"""([\w.]+)\s*[=!]==?\s*(['"][^'"]*|\w*)\Z""")
_LOOK_BACK = 200


def complete_in_expression(cursor: Cursor) -> Completions:
    assert cursor.in_expression and cursor.payload.card
    (site, embed, content, at), card = cursor.in_expression, cursor.payload.card
    text, in_list = site.rich.text, site.in_list
    before = text[min(embed.offset, at) : at]
    is_in_string = re.search("['\"]", re.sub(STRINGS, "", before)) is not None
    # Names are ASCII, so Chinese text round the cursor is not part of one.
    word, ending = re.search(r"(?a)[\w.]*\Z", before[-_LOOK_BACK:]), re.match(r"(?a)[\w.]*", text[at:])
    start, end = at - len(word[0] if word else ""), at + len(ending[0] if ending else "")
    offers: list[Offer] = []

    compared = _COMPARED.search(before[-_LOOK_BACK:])
    if compared and (control := card.controls.get(compared[1])):
        quote = compared[2][:1] if is_in_string else ""
        if is_in_string:
            rest = re.match(rf"[^'\"}}?&|]*{quote}", text[at:])
            start, end = at - len(compared[2]), at + len(rest[0] if rest else "")
        for choice in control.takes.choices:
            offer = Offer(choice, "value", (literal(choice),), doc=docs.control_doc(control))
            offers.append(offer.spelled(content, content.spelled(quote)))
    if is_in_string or text[start:at][:1].isdigit():
        return Completions(content.span(start, end) if offers else Span(cursor.file_offset, cursor.file_offset), offers)

    item, dot, _ = text[start:at].partition(".")
    if dot:
        start += len(item) + 1
        keys = in_list.item_fields if in_list and item == in_list.item_name else ()
        offers = [
            Offer(key, "field", (key,), "item field", docs.item_field_doc(in_list, key)) for key in keys if in_list
        ]
    else:
        for name in card.names_in(in_list):
            detail = docs.control_summary(card.controls[name]) if name in card.controls else "item field"
            offers.append(Offer(name, "variable", (content.spelled(name),), detail, docs.name_doc(card, name, in_list)))
        offers += [Offer(word, "value", (word,), doc="A boolean.") for word in ("true", "false")]
    return Completions(content.span(start, end), offers)
