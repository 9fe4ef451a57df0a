"""Markup that the reader sees as stray characters, or that appears where none was meant."""

import re
from collections.abc import Iterator

from dsh_lsp.catalog.shapes import Code, Scalar, Url
from dsh_lsp.compiler.checked import PlainText
from dsh_lsp.lints.probe import HOLE, Probe
from dsh_lsp.lints.trials import evidence_finder
from dsh_lsp.model.findings import Finding, Rule, TextFinding, text_example
from dsh_lsp.model.fixes import TextEdit, TextFix, replacement
from dsh_lsp.model.wording import code, quoted
from dsh_lsp.syntax.markup import Styled, parse_markup
from dsh_lsp.syntax.rich_text import RichText, Run

BROKEN_MARKUP = Rule(
    "broken-markup",
    "warning",
    """Markup does not come out as it was meant.

    Rich text has `**bold**`, `*italic*`, code in backticks and http(s) links, and nothing else. In a plain card, markup
    cannot span an expression. An expression's value is never parsed, and a link's address cannot follow a control.
    Asterisks need no word boundary: `2*3*4` has an italic 3.""",
    wrong=text_example("**{= seats } seats**"),
    right=text_example("{= seats } **seats**"),
)

MARKER_CHARACTERS = r"*`\[~#<_|&\\"
MARKERS = re.compile(f"[{MARKER_CHARACTERS}]")
_NOUNS = {"strong": "bold", "em": "italics", "code": "code markup", "link": "a link"}
_UNSUPPORTED = re.compile(
    r"(?P<strikethrough>~~(?=\S)[^~\n]{1,200}~~)"
    r"|(?P<underscores>(?<!\w)__(?=[^\W_])(?!\w+__)[^_\n]{1,200}(?<=\S)__(?!\w))"
    r"|(?P<headings>^(?:#{2,6} |# (?![a-z\d])))"
    r"|(?P<fences>^```)"
    r"|(?P<tables>^\|(?: ?:?-{3,99}:? ?\|){2,20})"
    r"|(?P<triples>(?<![*\w])\*\*\*[^*\s\ufffc][^*\n\ufffc]{0,200}\*\*\*(?!\*))"
    r"|(?P<escapes>\\\*[^*\n]{1,200}\\\*)"
    r"|(?P<LaTeX>\\(?:frac|sqrt|text|mathrm|mathbf)\{)"
    r"|(?P<entities>&(?:nbsp|amp|lt|gt|quot);)"
    r"|(?P<Slack><(?P<target>https?://[^\s|<>]{1,2048})\|(?P<words>[^<>\n]{1,200})>)"
    r"|(?P<images>!\[[^\]\[\n]{0,200}\]\([^)\s]{1,2048}\))"
    r"|(?P<links>\[[^\]\[\n]{1,200}\]\((?!\s*(?i:https?)://[^\s)]+\s*\))(?:[/#]|\w{1,20}:|[\w-]{1,99}[./][^)\s])[^)\n]{0,999}\))"
    r"|(?P<HTML><br\s*/?>(?! ?(?:tag|element|标签|元素))"
    r"|<(?P<tag>b|i|u|em|strong|span|a|p|code|sub|sup|font)\b[^<>]{0,200}>(?=[^<]{0,500}</(?P=tag)>))",
    re.MULTILINE,
)
_INSTEAD = {
    "strikethrough": ("there is no strikethrough", "say it in words"),
    "underscores": ("underscores do not make bold", "write `**bold**`"),
    "headings": ("rich text has no headings", "use a `heading` node"),
    "fences": ("rich text has no code fences", "use a `codeblock` node"),
    "tables": ("rich text has no tables", "use a `table` node"),
    "triples": ("there is no bold italic, so two asterisks stay in the text", "write `**bold**`"),
    "escapes": ("a backslash escapes nothing, and is shown", "put the text in backticks"),
    "LaTeX": ("LaTeX is shown as it stands", "write the formula with `×`, `÷`, `√` and `/`"),
    "entities": ("an HTML entity is shown as it stands", "write the character itself"),
    "Slack": ("this is no link here", "write `[text](address)`"),
    "images": ("rich text has no images", "use an `image` node"),
    "links": ("this is no link: its target must be an http(s) address with no blanks", "write the address as text"),
    "HTML": ("HTML is shown as it stands", "use `**bold**`, `*italic*` or a line break"),
}


def _styled(spans: tuple[str | Styled, ...]) -> Iterator[Styled]:
    for span in spans:
        if isinstance(span, Styled):
            yield span
            yield from _styled(span.children)


def _is_accidental(text: str, span: Styled) -> bool:
    """Whether the emphasis is unintended, as in `2*3*4` and `*.js,*.ts`.

    Chinese has no blanks between words, so only ASCII neighbours count.
    """
    around = text[max(span.start - 1, 0) : span.start] + text[span.end : span.end + 1]
    glued = re.fullmatch(r"[\w)\ufffc][\w(\ufffc]", around, re.ASCII)
    return span.kind == "em" and bool(glued or re.match(r"\.\w", text[span.inner_start : span.inner_end]))


def _intended(text: str) -> list[Styled]:
    return [span for span in parse_markup(text) if isinstance(span, Styled) and not _is_accidental(text, span)]


def _without_markers(span: Styled) -> TextFix | None:
    edits = TextEdit(span.start, span.inner_start, ""), TextEdit(span.inner_end, span.end, "")
    return None if span.kind == "link" else TextFix("remove the markers", False, edits)


def markup_in_text(rich: RichText, *, is_parsed: bool, has_formulas: bool = False) -> Iterator[TextFinding]:
    if not any([MARKERS.search(part.text) for part in rich.parts if isinstance(part, Run)]):
        return
    text = "".join(part.text if isinstance(part, Run) else HOLE * (part.end - part.start) for part in rich.parts)
    if has_formulas:  # Between two formulas, an asterisk is shown as it is.
        text = re.sub(rf"(?<={HOLE})\*(?={HOLE})", HOLE, text)
    if not is_parsed:
        yield from _unparsed(text, "this field" if has_formulas else "a select's option")
        return
    spans = list(_styled(parse_markup(text)))
    fences = text.startswith("```") or "\n```" in text
    for span in spans if not fences else ():
        if HOLE in text[span.start : span.end] and not has_formulas:
            if not _is_accidental(text, span) and (span.kind != "em" or not text[span.start + 1].isspace()):
                message = f"{_NOUNS[span.kind]} cannot span an expression, so the reader sees the markers"
                help = "put the markup beside the expression; a `stat` or `badge` makes a value stand out"
                yield TextFinding(BROKEN_MARKUP, span.start, span.end, message, help, _without_markers(span))
        elif _is_accidental(text, span):
            inner = text[span.inner_start : span.inner_end]
            message = f"these asterisks vanish, and put {code(rich.text[span.inner_start : span.inner_end])} in italics"
            fix = (
                None
                if inner[0] == "." or HOLE in inner
                else replacement("put blanks around them", span.start, span.end, f" * {inner} * ", safe=False)
            )
            yield TextFinding(
                BROKEN_MARKUP, span.start, span.end, message, "put blanks around them, or use backticks", fix
            )
    samples = [span for span in spans if span.kind == "code"]
    said_latex = False
    for match in _UNSUPPORTED.finditer(text):
        if match["LaTeX"] and said_latex:
            continue
        said_latex = said_latex or bool(match["LaTeX"])
        what = next(name for name in _INSTEAD if match[name])
        if what == "fences" or not (fences or any(span.start < match.start() < span.end for span in samples[:50])):
            yield _unsupported(match, what)
            if what == "fences":
                return
    for match in re.finditer(rf"\[[^\]\[]{{1,200}}\]\({HOLE}+\)", "" if has_formulas else text):
        message = "a link's target cannot be an expression, so the reader sees the brackets"
        yield TextFinding(
            BROKEN_MARKUP, *match.span(), message, "use a `link` node for each address, with `visibleWhen`"
        )


def _unsupported(match: re.Match[str], what: str) -> TextFinding:
    start, end = match.span()
    fix = None
    if what == "underscores":
        fix = TextFix("write `**`", False, (TextEdit(start, start + 2, "**"), TextEdit(end - 2, end, "**")))
    elif what == "headings":
        fix = replacement("remove the `#`", start, end, "", safe=False)
    elif what == "triples":
        fix = replacement("write `**`", start, end, match[0][1:-1], safe=False)
    elif what == "Slack" and not re.search(rf"[{HOLE}\])]", match[0]):
        fix = replacement("write a Markdown link", start, end, f"[{match['words']}]({match['target']})", safe=False)
    elif match[0].startswith("<br"):
        fix = replacement("write a line break", start, end, "\n", safe=False)
    return TextFinding(BROKEN_MARKUP, start, end, *_INSTEAD[what], fix)


def _unparsed(text: str, what: str) -> Iterator[TextFinding]:
    for span in _intended(text)[:1]:
        message = f"{what} takes no markup, so the reader sees the markers"
        yield TextFinding(BROKEN_MARKUP, span.start, span.end, message, "remove them", _without_markers(span))


def markup_in_plain_text(plain: PlainText) -> Iterator[Finding]:
    """Reports markup in a field that shows it raw.

    An item's markup counts only where a template shows it, and backticks read well enough as quotes.
    """
    if (
        not isinstance(plain.shape, Code | Url | Scalar)
        and plain.path[-1] != "initial"
        and re.search(r"\*\*|\]\(", plain.text)
    ):
        yield from (problem.finding(plain.path) for problem in _unparsed(plain.text, "plain text"))


def markup_in_values(probe: Probe) -> Iterator[TextFinding]:
    context = probe.context
    if not context.is_text or not (context.rows or str in probe.types[-1]):
        return
    evidence_for = evidence_finder(probe)
    for term in probe.shown:
        if term.op == "ref" and context.rows:
            values = [scope.get(str(term.value)) for scope in context.rows.scopes]
        elif context.has_formulas:
            values = [*sorted(probe.info(term).texts or ())]
        else:
            values = [term.value] if term.op == "lit" else []
        marked = next((v for v in values if isinstance(v, str) and MARKERS.search(v) and _intended(v)), None)
        if marked is not None and evidence_for(term, None) is not None:
            message = f"a value is never parsed for markup, so the reader sees {quoted(marked)}"
            help = "remove the markers, or use one node for each case, with `visibleWhen`"
            yield probe.finding(BROKEN_MARKUP, term, message, help)
