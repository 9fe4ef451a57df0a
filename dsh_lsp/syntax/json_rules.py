"""The rules and limits for a text's JSON."""

from typing import NamedTuple

from dsh_lsp.model.findings import Rule, example

MAX_CHARACTERS = 4 * 1024 * 1024
MAX_DEPTH = 2000  # A compiled expression alone can be 1,024 deep.

INPUT_LIMIT = Rule(
    "input-limit",
    "error",
    f"""The text is too large, too deeply nested or too broken to be read.

    A file, or a line of JSON Lines, may have {MAX_CHARACTERS:,} characters, and JSON may nest {MAX_DEPTH:,} levels.
    Both are far above anything that the host accepts.""",
)
INVALID_JSON = Rule(
    "invalid-json",
    "error",
    """The text is not strict JSON.

    The host takes no comments, trailing commas, single or curly quotes, or a code fence around the text.
    The rest of the card is still checked. Mending JSON's own punctuation is safe where it has one reading. Removing a
    comment is not, and neither is doubling a backslash or reading `2,050` as one number.""",
    wrong=example("{'kind': 'divider',}"),
    right=example('{"kind": "divider"}'),
)


class Isolated(NamedTuple):
    """The fact of a mistake within one token, which does not change how the rest is read."""
