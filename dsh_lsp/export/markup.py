"""The text of a field, from the author's text and the lowered formulas between it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from dsh_lsp.export.host_expression import Host, host
from dsh_lsp.export.refusal import CannotLower
from dsh_lsp.syntax.markup import Styled, parse_markup

Part = str | Host  # The author's text, or a piece of a result.

_RESULT = "\0\t\0"  # Stands for a result while markup is read. No address can hold its blank.
_MARKERS = set("*`[]{}")
_LONGEST_LITERAL = 200  # Well within an expression, even if each character needs an escape.


def field_text(parts: Sequence[Part], *, has_markup: bool = True) -> str:
    """A constant result becomes plain text, unless that could turn into markup or an expression."""
    wanted = _styles_in_card(parts) if has_markup else None
    for is_inlined in (
        _is_constant_text,
        lambda piece: _is_constant_text(piece) and not _MARKERS & set(piece.value),
        lambda piece: False,
    ):
        runs = _with_runs_joined(
            [part.value if isinstance(part, Host) and is_inlined(part) else part for part in parts]
        )
        opens_expression = any(isinstance(run, str) and ("{=" in run or "{{" in run) for run in runs)
        opens_expression |= any(isinstance(run, str) and run.endswith("{") for run in runs[:-1])
        if not opens_expression and (wanted is None or _styles_in_host(runs) == wanted):
            return "".join(run if isinstance(run, str) else _embedded(run) for run in runs)
    help = "move the `**`, `*`, backticks or link off the formula"
    raise CannotLower("the host's markup cannot span a formula", help)


def _is_constant_text(piece: Host) -> bool:
    return piece.op == "lit" and type(piece.value) is str


def _embedded(piece: Host) -> str:
    if not _is_constant_text(piece):
        return f"{{= {piece.source} }}"
    starts = range(0, len(piece.value) or 1, _LONGEST_LITERAL)
    return "".join(f"{{= {host(piece.value[start : start + _LONGEST_LITERAL]).text} }}" for start in starts)


def _with_runs_joined(parts: Sequence[Part]) -> list[Part]:
    joined: list[Part] = []
    for is_text, group in groupby(parts, key=lambda part: isinstance(part, str)):
        members = list(group)
        joined += ["".join(map(str, members))] if is_text else members
    return [part for part in joined if part != ""]


def _styles_in_card(parts: Sequence[Part]) -> list[tuple[object, ...]]:
    """Each character and live piece with its styles. Markup is read over the whole text, but not in its results."""
    pieces = (part for part in parts if isinstance(part, Host))
    styled = _styled(parse_markup("".join(_RESULT if isinstance(p, Host) else p.replace("\0", " ") for p in parts)), ())
    found: list[tuple[object, ...]] = []
    for character, styles in styled:
        if character == "\0":
            next(styled), next(styled)
        found += _shown(next(pieces), styles) if character == "\0" else [(character, styles)]
    return found


def _styles_in_host(parts: Sequence[Part]) -> list[tuple[object, ...]]:
    """The host reads the markup of each run by itself."""
    found: list[tuple[object, ...]] = []
    for part in parts:
        found += _shown(part, ()) if isinstance(part, Host) else _styled(parse_markup(part.replace("\0", " ")), ())
    return found


def _shown(piece: Host, styles: tuple[object, ...]) -> list[tuple[object, ...]]:
    return [(each, styles) for each in (piece.value if _is_constant_text(piece) else [piece])]


def _styled(spans: Sequence[str | Styled], styles: tuple[object, ...]) -> Iterator[tuple[str, tuple[object, ...]]]:
    for span in spans:
        if isinstance(span, str):
            yield from ((character, styles) for character in span)
        else:
            yield from _styled(span.children, (*styles, span.kind, span.href))
