"""The values of formulas: a number, text, a boolean, a list, a record, or no value, which is None."""

from typing import Any

from dsh_lsp.semantics.numbers import as_whole, number_as_text

Value = float | str | bool | list[Any] | dict[str, Any] | None  # Lists and records are shared: never change one.

NO_VALUE = "–"

_DEEPEST_WRITTEN = 100


def show(value: Value) -> str:
    """The text of a single value. A list or a record has none of its own."""
    if type(value) is str:
        return value
    if type(value) is float:
        return number_as_text(value)
    if type(value) is bool:
        return "true" if value else "false"
    return NO_VALUE


def truth_of(value: Value) -> bool | None:
    """False for `false`, 0, empty text and an empty list."""
    return None if value is None else type(value) is dict or bool(value)


def item_of(container: Value, key: Value) -> Value:
    """`xs[0]`, `r.name` and `r[key]`."""
    found: Value = None
    if type(container) is dict:
        found = container.get(show(key)) if type(key) in (str, float) else None
    elif type(container) is list and type(key) is float:
        index = key if key.is_integer() else as_whole(key)
        found = container[int(index)] if index is not None and 0 <= index < len(container) else None
    return found


def written_size(value: Value, most: int) -> int | None:
    """About how many items a value has once it is written out. None past `most`, or past a depth of 100.

    Lists can share their parts, so a value that is quick to make can be far too large to write.
    """
    size, level = 0, [value]
    for _ in range(_DEEPEST_WRITTEN):
        containers = [each for each in level if isinstance(each, list | dict)]
        size += sum(map(len, containers)) + sum(len(each) // 16 for each in level if isinstance(each, str))
        if size > most:
            return None
        if not containers:
            return size
        level = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
    return None
