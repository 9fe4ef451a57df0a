"""Moving a formula, or a part of one, into `let`."""

from itertools import count

from dsh_lsp.compiler.checked import Site
from dsh_lsp.edits.changes import text_edits
from dsh_lsp.formulas.card import FormulaCard
from dsh_lsp.ide.cursor import Cursor
from dsh_lsp.ide.starting_state import standalone_source
from dsh_lsp.model.fixes import SetValue, TextEdit
from dsh_lsp.model.places import JsonPath
from dsh_lsp.semantics.scopes import scoping_of
from dsh_lsp.syntax.document import Document
from dsh_lsp.syntax.expression_tree import Term
from dsh_lsp.syntax.json_writer import string_text
from dsh_lsp.syntax.rich_text import Embed
from dsh_lsp.syntax.verbatim import line_start, margin_at


def extraction(cursor: Cursor, selection_end: int) -> list[TextEdit]:
    """Returns the edits that move the selected term, or else the whole formula, into `let`.

    Its locals become parameters.
    """
    card, document = cursor.payload.card, cursor.payload.document
    if not (cursor.in_expression and isinstance(card, FormulaCard) and card.spec and cursor.document.is_valid):
        return []
    site, embed, content, start = cursor.in_expression
    term = _selected(embed, start - embed.offset, content.from_file(selection_end) - embed.offset)
    is_whole_let = term and term.parent < 0 and site.path[:-1] == card.spec.path_of("let")
    if (
        term is None
        or is_whole_let
        or site in card.quoted
        or cursor.part == "key"
        or not isinstance(card.spec.raw.get("let", {}), dict)
    ):
        return []
    parameters = _locals_in(term, card, site, embed)
    name = _free_name(card) + (f"({', '.join(parameters)})" if parameters else "")
    use = content.edit(embed.offset + term.outer_start, embed.offset + term.outer_end, name)
    return [*_definition(document, card.spec.path, name, standalone_source(embed.expression, term)), use]


def _locals_in(term: Term, card: FormulaCard, site: Site, embed: Embed) -> list[str]:
    """The names in a term that `let` cannot see."""
    clauses, around = scoping_of(embed.expression).clauses, card.locals_at(site)
    uses = (each for each in embed.expression.terms if each.op == "ref" and term.start <= each.start < term.end)
    found = (
        use
        for use in uses
        if (not term.start <= clauses[use].start < term.end if use in clauses else use.value in around)
    )
    return list(dict.fromkeys(str(use.value) for use in found))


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
    return next((term for term in terms if term.op not in ("ref", "entry", "for", "if")), None)


def _free_name(card: FormulaCard) -> str:
    words = (token.text for site in card.sites for embed in site.rich.embeds for token in embed.expression.tokens)
    taken = {
        *card.controls,
        *card.lets,
        *card.functions,
        *words,
        *(each.name for site in card.sites for each in site.bindings),
    }
    return next(name for number in count(1) if (name := f"formula{number}") not in taken)


def _definition(document: Document, spec_path: JsonPath, key: str, source: str) -> list[TextEdit]:
    """Returns the edits that add an entry to `let`. A new `let` goes before `controls`, where a reader looks for it."""
    spec = document.find_structure(spec_path)
    if "let" in spec.node.value:
        return text_edits(document, [SetValue((*spec_path, "let", key), source)])
    text, start = spec.document.text, (spec.node.entry("controls") or spec.node.entries[0]).start
    line = line_start(text, start)
    gap = "\n" + margin_at(text, start) if line and not text[line:start].strip() else " "
    return [spec.document.excerpt.edit(start, start, f'"let": {{ {string_text(key)}: {string_text(source)} }},{gap}')]
