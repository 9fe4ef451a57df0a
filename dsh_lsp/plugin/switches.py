"""What a user can turn off in the plugin's row."""

from collections.abc import Mapping
from typing import NamedTuple, Self


class Switches(NamedTuple):
    repairs: bool = True
    formulas: bool = True
    warnings: bool = True

    @classmethod
    def of(cls, config: Mapping[str, object]) -> Self:
        return cls(*(config.get(name) is not False for name in cls._fields))
