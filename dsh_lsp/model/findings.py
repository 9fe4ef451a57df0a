"""Rules, and the findings that they make.

A `TextFinding` knows only its offsets in one string. A `Finding` knows its place in a payload. A `Diagnostic`
(see `diagnostics`) knows its line and column in a file.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from dsh_lsp.model.fixes import Fix, Splice, TextFix
from dsh_lsp.model.places import JsonPath, Place, Span

Severity = Literal["error", "warning", "hint"]


@dataclass(frozen=True, eq=False)
class Rule:
    """One kind of mistake. A rule of severity `error` is a refusal by the host.

    The explanation's first paragraph is its summary. Tests check that `wrong` breaks the rule and `right` does not.
    """

    code: str
    severity: Severity
    explanation: str
    wrong: str = ""
    right: str = ""
    formulas: bool = False  # Only a card with formulas can break it, and its examples are such cards.

    def at(
        self,
        where: Place | JsonPath,
        message: str,
        help: str | None = None,
        fix: Fix | None = None,
        *,
        path: JsonPath | None = None,
        fact: object = None,
    ) -> "Finding":
        """A finding that marks `where`. Give `path` if its pointer is to name something else.

        Without `help`, the fix speaks for itself.
        """
        help = help or (fix.title if fix else None)
        place = where if isinstance(where, Place) else Place(where)
        return Finding(self, self.severity, message, place.path if path is None else path, place, help, fix, fact)


class Finding(NamedTuple):
    """A mistake in a payload.

    Front ends get `help` and `fix` through `fixes.adviser`, which derives from `fact` those that need a guess.
    """

    rule: Rule
    severity: Severity
    message: str
    path: JsonPath
    place: Place
    help: str | None
    fix: Fix | None
    fact: object = None  # What was found, as a small record. Its type picks the fixer.


class TextFinding(NamedTuple):
    """A finding within one string.

    It does not know where the string lies, so it can be cached by the string's content.
    """

    rule: Rule
    start: int
    end: int
    message: str
    help: str | None = None
    fix: TextFix | None = None
    fact: object = None

    def finding(self, path: JsonPath, shift: int = 0, part: Literal["string", "json"] = "string") -> Finding:
        """Returns this as a `Finding`, given that its text starts at offset `shift` in the string at `path`."""

        def place(start: int, end: int) -> Place:
            return Place(path, part, Span(start + shift, end + shift))

        fix = None
        if self.fix:
            splices = tuple(Splice(place(start, end), text) for start, end, text in self.fix.edits)
            fix = Fix(self.fix.title, self.fix.safe, splices)
        return self.rule.at(place(self.start, self.end), self.message, self.help, fix, fact=self.fact)


def example(*nodes: str, state: str = "", ask: bool = False) -> str:
    """A whole card around some nodes, for a rule's documentation."""
    state = f' "state": {state},' if state else ""
    spec = f'{{"title": "Example",{state} "controls": [\n  ' + ",\n  ".join(nodes) + "\n]}"
    return f'{{"ask": {{"prompt": "Ready?"}}, "spec": {spec}}}' if ask else spec


SEATS = '{"kind": "slider", "id": "seats", "label": "Seats", "min": 0, "max": 10}'


def text_example(text: str, control: str = SEATS) -> str:
    """A card with one control and one line of rich text."""
    return example(control, f'{{"kind": "text", "text": "{text}"}}')
