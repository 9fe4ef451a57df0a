"""A JSON parser that never fails. The standard parser reads a valid text, and `json_recovery` any other."""

from dsh_lsp.model.findings import TextFinding
from dsh_lsp.syntax.json_rules import INPUT_LIMIT, INVALID_JSON, MAX_CHARACTERS
from dsh_lsp.syntax.json_tree import BROKEN, JsonNode, Parsed, StrictReader

__all__ = ["MAX_CHARACTERS", "parse_json"]

_BLANKS = " \t\n\r"


def parse_json(text: str, *, is_template: bool = False) -> Parsed:
    """A template may have comments, and placeholders, which are read as broken values and not reported."""
    if refusal := _refusal(text):
        return Parsed(JsonNode(text, 0, 0, BROKEN), [((), refusal)], False, frozenset())
    reader = StrictReader(text)
    root = reader.node_at(len(text) - len(text.lstrip(_BLANKS)))
    if root and not text[root.end :].strip(_BLANKS):
        return Parsed(root, [], bool(reader.duplicate_keys), frozenset())

    from dsh_lsp.syntax.json_recovery import RecoveringParser  # A valid text does not pay for the import.

    return RecoveringParser(reader, is_template).parse()


def _refusal(text: str) -> TextFinding | None:
    if len(text) > MAX_CHARACTERS:
        message = f"the text has more than {MAX_CHARACTERS:,} characters, which is too large to check"
        help = "the host takes a spec of at most 131,072 bytes"
        if text.lstrip(_BLANKS).startswith("["):
            help = "put each item on a line of a `*.jsonl` file, which may be of any length, as `jq -c '.[]'` does"
        return TextFinding(INPUT_LIMIT, 0, 1, message, help)
    if "\0" in text[:2]:  # Repairs would ruin such a file.
        return TextFinding(INVALID_JSON, 0, 1, "the text has null bytes, as UTF-16 does", "save it as UTF-8")
    return None
