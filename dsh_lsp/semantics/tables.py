"""The names of what the compiler adds to a program's `let`, for the functions that ask about controls.

Each has a character that no card's own name can have. A control's key is its id, or for one in a row, `list.id`.
"""

from typing import Any

CONTROLS = "controls()"  # A record of every control's value.


def row_key(list_id: str | None, control_id: str) -> str:
    """Without a list's id, it stands for the one row control that has this id."""
    return f"{list_id or ''}.{control_id}"


def key_parameter(parameter: str) -> str:
    return f"key({parameter})"


def table_name(table: str, key: str = "") -> str:
    """`table` is `labels` or `values`. Without a key, it names a record of every control's table."""
    return f"{table}({key})"


def parse_table_name(name: str) -> tuple[str, str]:
    table, _, key = name.partition("(")
    return table, key.removesuffix(")")


def table_code(table: str, key: Any) -> Any:
    """`key` is code, which is a string where the control is known before the card runs."""
    return ["name", table_name(table, key)] if type(key) is str else ["[]", ["name", table_name(table)], key]
