"""Characters that a slip leaves in a text: a brace too many, or what JSON makes of a single backslash."""

import re
from collections.abc import Iterator

from dsh_lsp.model.findings import Rule, TextFinding, text_example
from dsh_lsp.model.fixes import TextEdit, TextFix, replacement
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.rich_text import RichText, Run

STRAY_BRACE = Rule(
    "stray-brace",
    "warning",
    "A `}` follows an expression and closes nothing, so it is shown. `{=` is closed by a single brace.",
    wrong=text_example("{= seats * 12 }} in all"),
    right=text_example("{= seats * 12 } in all"),
)
ACCIDENTAL_ESCAPE = Rule(
    "accidental-escape",
    "warning",
    r"""A backslash that was meant as text is read by JSON as a control character.

    `\frac` is a form feed followed by `rac`, and `\times` a tab followed by `imes`. A backslash has to be doubled. The
    host does not typeset LaTeX, so formulas read better in plain characters.""",
    wrong=text_example(r"{= seats } \times 12"),
    right=text_example("{= seats } × 12"),
)

_LETTERS = {"\f": "f", "\b": "b", "\t": "t", "\r": "r", "\n": "n"}
# Tabs and line breaks are often meant, so they count only before the rest of a LaTeX command.
_LATEX_COMMAND = re.compile(
    r"[\f\b][A-Za-z]*|\t(?:imes|heta|riangle|ilde|frac)\b|\text(?:bf|it)?\{|\r(?:ho|ight|ightarrow)\b|\n(?:abla|eq)\b"
)
# This matches a path in which every backslash became an escape. Line breaks alone may be a list under `D:`.
_WINDOWS_PATH = re.compile(r"(?<![A-Za-z])[C-Z]:(?=(?:\n[\w.-]+)*+[\t\r\f\b])(?:[\t\r\n\f\b][a-z][\w.-]*+){2,}")
_STEP_OF_PATH = re.compile(r"[\t\r\n\f\b][\w.-]+")


def stray_braces(rich: RichText) -> Iterator[TextFinding]:
    unclosed = 0
    for run in rich.parts:
        if not isinstance(run, Run):
            continue
        if run.start and not unclosed and (braces := re.match(r" ?\}+", run.text)):
            start, end = run.start, run.start + braces.end()
            message = "this `}` closes nothing, so the reader sees it"
            fix = replacement("remove it", start, end, "", safe=False)
            yield TextFinding(STRAY_BRACE, start, end, message, "`{=` is closed by a single `}`", fix)
        unclosed = max(unclosed + run.text.count("{") - run.text.count("}"), 0)


def accidental_escapes(text: str) -> Iterator[TextFinding]:
    if text.isprintable():
        return
    steps = [step for path in _WINDOWS_PATH.finditer(text) for step in _STEP_OF_PATH.finditer(text, *path.span())]
    in_paths = {step.start() for step in steps}
    commands = [command for command in _LATEX_COMMAND.finditer(text) if command.start() not in in_paths]
    found = sorted(steps + commands, key=re.Match.start)
    if not found:
        return
    edits = tuple(TextEdit(each.start(), each.start() + 1, "\\" + _LETTERS[each[0][0]]) for each in found)
    escape, rest = edits[0].text, found[0][0][1:]
    message = f"JSON reads the {code(escape)} of {code(escape + rest)} as a control character"
    help = "double the backslash"
    if commands:
        help += "; the host does not typeset LaTeX, so write a formula with `×`, `÷` and `/`"
    yield TextFinding(
        ACCIDENTAL_ESCAPE, *found[0].span(), message, help, TextFix("double the backslashes", False, edits)
    )
