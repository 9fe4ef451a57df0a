"""The names that are bound around a formula, and a card's own functions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from dsh_lsp.model.places import JsonPath


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    path: JsonPath  # Of its function, in `let`.


@dataclass(frozen=True, eq=False)
class LoopVariable:
    """Of a `for` item that runs with the card."""

    name: str
    path: JsonPath  # Of the item.
    source: Mapping[str, Any]  # Its `in`, or its `from`, `to` and `step`: JSON, with a `Site` for each formula.


@dataclass(frozen=True, eq=False)
class Round:
    """One value of a `for` item that is written out when the card is compiled, since it makes controls or URLs."""

    name: str
    path: JsonPath
    value: Any


Binding = Parameter | LoopVariable | Round


class Local(NamedTuple):
    """What the binder needs to know of a parameter, a loop's variable, or a list's item or index."""

    name: str  # As the program has it.
    is_parameter: bool = False
    list_id: str | None = None  # Set for the item of a list that has controls.


class Signature(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    # The parameters that reach `label` or `picked`. A call passes each one's control too, after all the arguments.
    controls: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"
