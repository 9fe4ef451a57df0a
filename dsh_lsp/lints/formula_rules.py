"""The warnings that have no counterpart in a plain card. Their checks are in `formulas/`, which is slow to import."""

from dsh_lsp.model.findings import SEATS, Rule, example, text_example

_CALLOUT = """{"kind": "callout", "text": "Seats", "tone": "{= seats > 8 ? '%s' : 'info' }"}"""
_CHART = """{"kind": "chart", "chart": "bar", "categories": "{= seq(0, %s) }",
    "series": [{"values": "{= [n * 9 for n in seq(0, seats)] }"}]}"""

IGNORED_VALUE = Rule(
    "ignored-value",
    "warning",
    """A formula can give a field such as `tone` or `state` a value that it does not take, so it keeps its default.

    Empty text and no value are taken to ask for the default.""",
    wrong=example(SEATS, _CALLOUT % "danger"),
    right=example(SEATS, _CALLOUT % "error"),
    formulas=True,
)
UNEVEN_LENGTHS = Rule(
    "uneven-lengths",
    "warning",
    "A row or a series fits its columns or categories at the start, but the reader can make their lengths differ.",
    wrong=example(SEATS, _CHART % "0"),
    right=example(SEATS, _CHART % "seats"),
    formulas=True,
)
UNQUOTED_DATE = Rule(
    "unquoted-date",
    "warning",
    "A date in a formula has no quotes, so it is worked out as a sum: `2026-01-05` is 2020.",
    wrong=text_example("{= seats } seats from {= 2026-01-05 }"),
    right=text_example("{= seats } seats from {= '2026-01-05' }"),
    formulas=True,
)
