"""JavaScript's `.length` and `.includes`, where the control's values are few enough to compare with each."""

import re
from itertools import combinations

from dsh_lsp.compiler.checked import Card, CardNode
from dsh_lsp.model.fixes import Fix, Splice, unsafe_fix
from dsh_lsp.model.places import Place, Span
from dsh_lsp.syntax.rewrites import literal

_PROPERTY = re.compile(
    r"(?P<name>\w+)\.(?:includes\(\s*(?P<quote>['\"])(?P<option>[^'\"]+)(?P=quote)\s*\)"
    r"|length(?:\s*(?P<test>>|!==?|===?)\s*0(?![\d.]))?)"
)
_MOST_OPTIONS = 4  # Each one doubles the number of comparisons.


def without_property(card: Card, place: Place, text: str) -> Fix | None:
    """`place` is where a finding starts in the string `text`."""
    use = _PROPERTY.match(text, place.span.start)
    if use is None or (control := card.controls.get(use["name"])) is None or control.value_type is not str:
        return None
    if use["test"]:
        source = f"{control.id} {'==' if use['test'][0] == '=' else '!='} ''"
    elif control.kind != "checklist" or not (choices := control.choices) or len(choices) > _MOST_OPTIONS:
        return None
    else:
        by_size = [list(combinations(choices, size)) for size in range(len(choices) + 1)]
        if use["option"] in choices:
            source = _is_one_of(control, [ticked for group in by_size for ticked in group if use["option"] in ticked])
        elif use["option"]:
            return None
        else:
            cases = (f"{_is_one_of(control, group)} ? {size} : " for size, group in enumerate(by_size[:-1]))
            source = f"{''.join(cases)}{len(choices)}"
    return unsafe_fix("compare the whole value instead", Splice(place._replace(span=Span(*use.span())), f"({source})"))


def _is_one_of(checklist: CardNode, selections: list[tuple[str, ...]]) -> str:
    return " || ".join(f"{checklist.id} == {literal(','.join(ticked))}" for ticked in selections)
