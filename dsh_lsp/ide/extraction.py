"""Moving a formula, or a part of one, into `let`."""

from itertools import count

from dsh_lsp.edits.changes import text_edits
from dsh_lsp.export.card import Formula, FormulaCard
from dsh_lsp.ide import formula_names
from dsh_lsp.ide.cursor import Cursor
from dsh_lsp.model.fixes import SetValue, TextEdit
from dsh_lsp.model.places import JsonPath
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.expression_tree import Term
from dsh_lsp.syntax.json_writer import string_text
from dsh_lsp.syntax.rich_text import Embed
from dsh_lsp.syntax.verbatim import line_start, margin_at


def extraction(cursor: Cursor, selection_end: int) -> list[TextEdit]:
    """Of the selected term, or of the whole formula if nothing is selected. Loop variables become parameters."""
    card, document = cursor.payload.card, cursor.payload.document
    if not (cursor.in_expression and isinstance(card, FormulaCard) and card.spec and cursor.document.is_valid):
        return []
    formula, embed, content, start = cursor.in_expression
    assert isinstance(formula, Formula)
    term = _selected(embed, start - embed.offset, content.from_file(selection_end) - embed.offset)
    if term is None or (formula.let and term is embed.expression.root) or card.lets.findings:
        return []
    tokens = [token for token in embed.expression.tokens if term.start <= token.start < term.end]
    if any(token.type in ("NAME", "FORMULA") and "." in token.text for token in tokens):
        return []  # `let` cannot see a list's item, and a parameter cannot be an object.
    meanings = filter(None, (formula_names.meaning(card, formula, token) for token in tokens))
    parameters = dict.fromkeys(each.name for each in meanings if each.kind in ("parameter", "loop variable"))
    name = _free_name(card) + (f"({', '.join(parameters)})" if parameters else "")
    use = content.edit(embed.offset + term.outer_start, embed.offset + term.outer_end, name)
    return [*_definition(document, card.written_path(card.spec.path), name, embed.expression.source(term)), use]


def _selected(embed: Embed, start: int, end: int) -> Term | None:
    expression = embed.expression
    if expression.problems or not expression.terms:
        return None
    if start == end:
        return expression.root if expression.root.operands else None
    start, end = max(start, 0), min(end, len(expression.text))
    chosen = expression.text[start:end]
    span = start + len(chosen) - len(chosen.lstrip()), end - len(chosen) + len(chosen.rstrip())
    terms = (term for term in expression.terms if span in ((term.start, term.end), (term.outer_start, term.outer_end)))
    return next((term for term in terms if term.op != "ref"), None)


def _free_name(card: FormulaCard) -> str:
    taken = {*card.controls, *(use.name.name for use in formula_names.uses(card))}
    return next(name for number in count(1) if (name := f"formula{number}") not in taken)


def _definition(document: Document, spec_path: JsonPath, key: str, source: str) -> list[TextEdit]:
    """A new `let` goes before `controls`, where a reader looks for it."""
    spec = document.find_structure(spec_path)
    if "let" in spec.node.value:
        return text_edits(document, [SetValue((*spec_path, "let", key), source)])
    text, start = spec.document.text, (spec.node.entry("controls") or spec.node.entries[0]).start
    line = line_start(text, start)
    gap = "\n" + margin_at(text, start) if line and not text[line:start].strip() else " "
    return [spec.document.excerpt.edit(start, start, f'"let": {{ {string_text(key)}: {string_text(source)} }},{gap}')]
