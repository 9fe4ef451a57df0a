"""Turning a chart's values into the numbers that it can plot."""

import re

from dsh_lsp.fixes.scene import Fixer, Scene
from dsh_lsp.lints.charts import Fractions, NotANumber
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.fixes import Fix, SetValue, Splice, unsafe_fix
from dsh_lsp.model.wording import code
from dsh_lsp.syntax.expression import parse_expression
from dsh_lsp.syntax.expression_writer import as_operand
from dsh_lsp.syntax.javascript import parse_number, trim
from dsh_lsp.syntax.rich_text import Run

_UNIT = re.compile(r"^\s*[$¥￥€£]\s*|\s*[%％元]\s*$")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")


def _as_number(finding: Finding, fact: NotANumber, scene: Scene) -> Fix | None:
    rich = fact.rich
    pieces = (part.text if isinstance(part, Run) else as_operand(part.expression.text) for part in rich.parts)
    source = trim(_UNIT.sub("", "".join(pieces)))
    if rich.embeds:
        expression, new = parse_expression(source), f"{{= {source} }}"
        # `{= a }.5` and `1{= a }` glue digits, which would make another name or number.
        is_good = len(rich.parts) > 1 and not expression.problems and set(expression.names) == rich.names
    else:
        new = source.replace(",", "") if _GROUPED.fullmatch(source) else source
        is_good = parse_number(new) is not None
    return unsafe_fix(f"write {code(new)}", Splice(finding.place, new)) if is_good else None


def _as_percentages(finding: Finding, fact: Fractions, scene: Scene) -> Fix:
    changes = (SetValue(path, float(f"{value * 100:.12g}")) for path, value in fact.values.items())
    return unsafe_fix("multiply the values by 100", *changes)


FIXERS: dict[type, Fixer] = {NotANumber: _as_number, Fractions: _as_percentages}
