"""From a program's templates and one state to the view: what the reader sees, as JSON with no expression left."""

import math
from typing import Any

from dsh_lsp.model.places import JsonPath
from dsh_lsp.semantics.code import Code
from dsh_lsp.semantics.machine import Locals, Machine
from dsh_lsp.semantics.steps import MAX_STATE_STEPS
from dsh_lsp.semantics.templates import Array, Repeat, Text, Typed
from dsh_lsp.semantics.values import NO_VALUE, Value, truth_of
from dsh_lsp.syntax.javascript import length, parse_number

View = dict[str, Any]

MAX_ITEMS = 600  # Of one array.
MAX_VIEW_ITEMS = 50_000
ITEM_INDEX = "itemIndex"

_CHARACTERS_PER_ITEM = 100


class Viewer:
    """Besides the view, it notes where a limit was passed, and which template each array came from."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        # Each figure that passed one, how it did, and whether it had all the steps that a figure may take.
        self.limits: list[tuple[JsonPath, Code, str, bool]] = []
        self.cuts: list[JsonPath] = []  # The arrays that had no room for all their items.
        self.origins: dict[int, JsonPath] = {}  # By the identity of an array of the view.
        self.items_left = MAX_VIEW_ITEMS
        self._node: View = {}
        self._row: dict[str, Value] | None = None

    def view(self, template: Any, locals_: Locals) -> Any:
        kind = type(template)
        if kind is Text:
            return self._text(template, locals_)
        if kind is Typed:
            return self._typed(template, locals_)
        if kind is Array:
            return self._array(template, locals_)
        if kind is dict and "kind" in template:
            return self._visible_node(template, locals_)
        if kind is dict:  # Outside every node, the whole view is what says that it was cut.
            return self._fill(self._node if "nodes" in template else {}, template, locals_)
        if kind is str:
            self._take_room_for(template)
        return template

    def _take_room_for(self, text: str) -> None:
        """The author's own text costs no steps, but a loop can repeat it."""
        if len(text) * 2 >= _CHARACTERS_PER_ITEM:
            self.items_left -= length(text) // _CHARACTERS_PER_ITEM

    def _evaluate(self, code: Code, locals_: Locals, path: JsonPath, *, as_text: bool = False) -> Value:
        value = self.machine.evaluate(code, locals_, as_text=as_text)
        if self.machine.limit_passed:
            self.limits.append((path, code, self.machine.limit_passed, self.machine.last_step < MAX_STATE_STEPS))
        return value

    def _text(self, template: Text, locals_: Locals) -> str | list[str]:
        parts = template.parts.copy()
        self._take_room_for("".join(parts[::2]))
        for index in range(1, len(parts), 2):
            text = self._evaluate(parts[index], locals_, template.path, as_text=True)
            parts[index] = NO_VALUE if text is None else text
        return parts if template.kind == "rich" else "".join(parts)

    def _typed(self, template: Typed, locals_: Locals) -> Value:
        value, options = self._evaluate(template.code, locals_, template.path), template.options
        match template.kind:
            case "optional" if value is not None:
                text = self._evaluate(template.code, locals_, template.path, as_text=True)
                return ["", text, ""] if options.get("isRich") and text is not None else text
            case "flag":
                return truth_of(value)
            case "choice":
                return value if type(value) is str and value in options["among"] else None
            case "number":
                number = parse_number(value) if type(value) is str else value
                if type(number) is not float:
                    return None
                number = float(math.floor(number + 0.5)) if options.get("whole") else number
                return float(min(max(number, options.get("min", number)), options.get("max", math.inf)))
        return value

    def _array(self, template: Array, locals_: Locals) -> list[Any]:
        items: list[Any] = []
        self.origins[id(items)] = template.path
        if not all(self._add(items, item, locals_) for item in template.items):
            self._cut(template.path)
        return items

    def _add(self, items: list[Any], template: Any, locals_: Locals) -> bool:
        """False if there is no room left. A loop and a hidden node count too, so that no card can spin on those."""
        self.items_left -= 1
        if self.items_left < 0:
            return False
        if type(template) is Repeat:
            values = self._evaluate(template.source, locals_, template.path)
            rounds = values if type(values) is list else ()
            return all(self._add(items, template.each, locals_ | {template.name: value}) for value in rounds)
        view = self.view(template, locals_)
        if view is None and type(template) is dict:
            return True
        if len(items) == MAX_ITEMS:
            return False
        items.append(view)
        return True

    def _cut(self, path: JsonPath) -> None:
        self._node["isCut"] = True
        self.cuts.append(path)

    def _fill(self, view: View, template: dict[str, Any], locals_: Locals) -> View:
        for key, member in template.items():
            if key not in ("visibleWhen", "template") and (value := self.view(member, locals_)) is not None:
                view[key] = value
        return view

    def _visible_node(self, template: dict[str, Any], locals_: Locals) -> View | None:
        if "visibleWhen" in template and not self.view(template["visibleWhen"], locals_):
            return None
        outer, view = self._node, View()
        self._node = view
        self._fill(view, template, locals_)
        if "template" in template:
            view["rows"] = self._rows(view, template, locals_)
        elif "id" in view:
            value = (self.machine.state if self._row is None else self._row).get(view["id"])
            view |= {} if value is None else {"value": value}
        self._node = outer
        return view

    def _rows(self, view: View, template: dict[str, Any], locals_: Locals) -> list[View | None]:
        rows: list[View | None] = []
        for index, item in enumerate(view["items"]):
            if self.items_left < 0:
                self._cut(template["items"].path)
                break
            self._row = item if type(item) is dict else {}
            inner = locals_ | {ITEM_INDEX: float(index), view["itemName"]: item}
            rows.append(self._visible_node(template["template"], inner))
        self._row = None
        return rows
