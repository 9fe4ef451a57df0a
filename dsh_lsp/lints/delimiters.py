"""Expressions that are shown raw, because of where they stand or how they are marked off."""

import re
from collections.abc import Iterator

from dsh_lsp.catalog.shapes import Code, Scalar, Url
from dsh_lsp.compiler.checked import Card, PlainText
from dsh_lsp.model.findings import SEATS, Finding, Rule, TextFinding, example, text_example
from dsh_lsp.model.fixes import TextEdit, TextFix, replacement
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression import parse_expression
from dsh_lsp.syntax.formula_habits import ForeignCall
from dsh_lsp.syntax.markup import Styled, parse_markup
from dsh_lsp.syntax.rich_text import RichText, Run, parse_rich_text

LITERAL_EXPRESSION = Rule(
    "literal-expression",
    "warning",
    """An expression stands in a plain field, where it is shown raw.

    The title, table headers, chart categories, series names, placeholders, code, option values, list items, addresses
    and the texts of `ask` are plain. In a card with formulas they are all live, but the strings of constant data in
    `let` are not, and code is shown as it stands if one of its formulas has a mistake.""",
    wrong=example(SEATS, '{"kind": "table", "columns": ["For {= seats }"], "rows": [["$9"]]}'),
    right=example(SEATS, '{"kind": "table", "columns": ["Price"], "rows": [["$9 for {= seats }"]]}'),
)
WRONG_DELIMITER = Rule(
    "wrong-delimiter",
    "warning",
    """An expression over known names is marked off with `<= >`, `{ }` or `${ }`, which the host shows as plain text.

    The fix is unsafe: `{name}` may be a placeholder that the text speaks of, and the `$` of `${ }` a currency sign.
    One in a path, such as `/users/{name}`, is left alone.""",
    wrong=text_example("<= seats * 2 > in all"),
    right=text_example("{= seats * 2 } in all"),
)
LEGACY_DELIMITER = Rule(
    "legacy-delimiter",
    "hint",
    """`{{ }}` is the older spelling of `{= }`.

    It still compiles, but DSH renders system prompts as templates, and `{{ }}` in one makes every turn fail.""",
    wrong=text_example("{{ seats }} seats"),
    right=text_example("{= seats } seats"),
)

_LOOKALIKE = re.compile(r"\$?[{｛](?:\s*[=＝])?(?P<braced>[^{}｛｝]{1,300})[}｝]|<%?=(?P<angled>[^{}<]{1,300}>)")
_PATH = re.compile(r"(?<![\w}])/[\w./{}-]*[A-Za-z}]/$")


def lookalikes(rich: RichText, *, has_formulas: bool = False) -> Iterator[tuple[tuple[str, ...], TextFinding]]:
    """Yields text that looks like an expression in wrong delimiters.

    Each is a mistake only if its names are in scope.
    """
    for run in rich.parts:
        if not isinstance(run, Run) or not ("{" in run.text or "<" in run.text or "｛" in run.text):
            continue
        samples = [span for span in parse_markup(run.text) if isinstance(span, Styled) and span.kind == "code"]
        for match in _LOOKALIKE.finditer(run.text):
            is_in_path = _PATH.search(run.text, max(match.start() - 80, 0), match.start())
            if is_in_path or any(span.start < match.start() < span.end for span in samples[:20]):
                continue
            for body, end in _readings(match):
                expression = parse_expression(body, formulas=has_formulas)
                if expression.names and not expression.problems:
                    start, end, new = run.start + match.start(), run.start + end, f"{{= {body} }}"
                    fix = replacement(f"write {code(new)}", start, end, new, safe=False)
                    message = f"{code(rich.text[start:end])} is shown as it stands: an expression is written `{{= … }}`"
                    yield expression.names, TextFinding(WRONG_DELIMITER, start, end, message, fix.title, fix)
                    break


def _readings(match: re.Match[str]) -> Iterator[tuple[str, int]]:
    """Yields each possible body with its end.

    A `>` may be an operator or the closing sign, so the longest comes first.
    """
    if match["braced"]:
        yield match["braced"].strip(), match.end()
        return
    closers = [index for index, char in enumerate(match["angled"]) if char == ">"]
    for index in reversed(closers[:4]):
        # In `a <= b > c` the signs are comparisons.
        if not re.match(r"=|\s*\d+(?:\.\d+)?\s*$", match.string[match.start("angled") + index + 1 :][:12]):
            yield match["angled"][:index].removesuffix("%").strip(), match.start("angled") + index + 1


def legacy_delimiters(rich: RichText) -> Iterator[TextFinding]:
    for embed in rich.embeds:
        start, end = embed.start, embed.end
        if rich.text.startswith("{{", start) and embed.expression.terms:
            fix = TextFix("write `{= … }`", True, (TextEdit(start, start + 2, "{="), TextEdit(end - 2, end, "}")))
            yield TextFinding(LEGACY_DELIMITER, start, end, "`{{ }}` is the older spelling of `{= }`", fix.title, fix)


def literal_expression(card: Card, plain: PlainText) -> Iterator[Finding]:
    path, text, shape, owner = plain.path, plain.text, plain.shape, plain.owner
    if owner is None and isinstance(shape, Scalar) and path[-1] not in card.controls:
        return  # A formula in `state` is already an error.
    for embed in parse_rich_text(text).embeds:
        expression, is_legacy = embed.expression, text.startswith("{{", embed.start)
        in_list = owner and owner.nearest_list
        is_known = bool(expression.names) and all(card.knows(name, in_list) for name in expression.names)
        # Code is full of braces, and `{{ }}` belongs to many template languages.
        is_code = isinstance(shape, Code) and path[-1] == "code"
        is_formula = any(isinstance(problem.fact, ForeignCall) for problem in expression.problems)
        if not (expression.terms or is_formula) or (is_code and is_legacy) or ((is_code or is_legacy) and not is_known):
            continue
        what = (
            "an address" if isinstance(shape, Url) else code(str(next(s for s in reversed(path) if isinstance(s, str))))
        )
        help = "only rich text takes expressions; move it to a label, a `text` node or the card's `description`"
        if not isinstance(shape, Url) and path[-1] not in ("value", "initial") and not is_legacy:
            help += ", or make this a `*.dshx.json` card, which takes it here"
        message = f"{what} is plain text, so this expression is shown raw"
        yield TextFinding(LITERAL_EXPRESSION, embed.start, embed.end, message, help).finding(path)
        return
