"""The values that depend on none of a control's fields: any text, or a flag."""

from dsh_lsp.catalog.values.base import ControlValues
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import trim

_TRUTH = {"true": True, "on": True, "false": False, "off": False}


class FreeText(ControlValues):
    """Whatever the reader types."""

    def is_filled(self, value: Value) -> bool:
        return bool(trim(str(value)))

    def submitted(self, value: Value) -> str | None:
        return str(value) if self.is_filled(value) else None

    def samples(self, start: Value) -> tuple[Value, ...]:
        return tuple(dict.fromkeys([start, "", "text"]))


class OnOrOff(ControlValues):
    """A flag."""

    value_type = bool

    @property
    def default(self) -> Value:
        return False

    def entered(self, given: object) -> object:
        return _TRUTH.get(given.lower(), given) if isinstance(given, str) else given

    def submitted(self, value: Value) -> str:
        return "on" if value else "off"

    @property
    def count(self) -> float:
        return 2

    def reachable(self) -> tuple[bool, ...]:
        return False, True
