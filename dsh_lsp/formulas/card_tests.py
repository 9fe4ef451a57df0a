"""Reading the entries of a card's `tests`. `runtime/card_tests.py` runs them."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from dsh_lsp.compiler.checked import Fields, Site
from dsh_lsp.model.places import IN_KEY, JsonPath


class Expectation(NamedTuple):
    path: JsonPath  # Of the expected value.
    site: Site  # The formula, which is that value's key.
    value: Any


class CardTest(NamedTuple):
    path: JsonPath
    values: dict[JsonPath, Any]  # What it sets, by the path of each value. The last step names the control.
    today: str | None
    expectations: list[Expectation]
    is_whole: bool  # False if it has a field that was refused.


def read_tests(tests: list[Fields | None], parse: Callable[[str, JsonPath], Site]) -> Iterator[CardTest]:
    for test in filter(None, tests):
        expected = _members(test, "expect")
        expectations = [
            Expectation(path, parse(str(path[-1]), (*path, IN_KEY)), value) for path, value in expected.items()
        ]
        is_whole = len(test.values) == len(test.raw)
        yield CardTest(test.path, _members(test, "set"), test.get("today"), expectations, is_whole)


def _members(test: Fields, name: str) -> dict[JsonPath, Any]:
    return {(*test.path_of(name), key): value for key, value in (test.get(name) or {}).items()}
