"""Writing out a card's loops, and the constant formulas in its plain and numeric fields."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from math import isfinite
from typing import Any, NamedTuple

from dsh_lsp.catalog.fields import ListOf, MapOf, Record, record_of
from dsh_lsp.catalog.shapes import AnyNode, Condition, Plotted, RichString, Shape, Text, describe_value, is_identifier
from dsh_lsp.compiler.checked import Card
from dsh_lsp.compiler.kinds import model_of
from dsh_lsp.export.binding import Binder, Surroundings, uses_formulas
from dsh_lsp.export.lets import MAX_FORMULA_LENGTH, Lets, resolved
from dsh_lsp.export.nodes import Node, constant
from dsh_lsp.model.findings import Finding
from dsh_lsp.model.places import JsonPath, Place, Span
from dsh_lsp.model.wording import code, codes
from dsh_lsp.runtime.evaluate import show
from dsh_lsp.semantics.rules import INVALID_LOOP, NOT_CONSTANT
from dsh_lsp.syntax.json_tree import BROKEN
from dsh_lsp.syntax.rich_text import RichText, Run, parse_rich_text

LOOP_KEYS = {
    "for": "The name by which `each` reads the current value.",
    "in": "The values: constants, or flat objects whose fields are read as `p.name`.",
    "from": "The first value.",
    "to": "The last value, which is included.",
    "step": "The distance between values. 1 by default.",
    "each": "What stands in the array once for each value.",
}
MAX_ROUNDS = 1000  # Of one loop.
MAX_SIZE = 400_000  # Of all that loops give, in characters: three times what the host takes.
_DEEPEST = 80


class Loops(NamedTuple):
    """The loops around a value."""

    values: Mapping[str, Node] = {}  # By a variable's name, or as `p.name`.
    declared: Mapping[str, JsonPath] = {}  # The path of each variable's `for`.


class Computed(NamedTuple):
    """A plain or numeric field that holds a formula."""

    path: JsonPath  # As written.
    rich: RichText
    loops: Loops


def is_loop(item: object, shape: Shape | None = None) -> bool:
    if not isinstance(item, dict) or "for" not in item or "kind" in item:
        return False
    # A list's item may have fields of any name, but only plain values.
    return not isinstance(shape, MapOf) or any(isinstance(value, dict | list) for value in item.values())


class Unrolling:
    """Paths into the result are the card's own. `written_path` leads from them back to the text."""

    def __init__(self, lets: Lets, root: JsonPath, written_root: JsonPath) -> None:
        self.lets = lets
        self.findings: list[Finding] = []
        self.loops: dict[JsonPath, Loops] = {}  # Of each string in a loop.
        self.computed: dict[JsonPath, Computed] = {}
        self.has_gaps = False  # A loop is broken, so what it would declare or fill is not known.
        self._root, self._written_root = root, written_root
        self._steps: dict[JsonPath, list[JsonPath]] = {}  # For an array with a loop, the way to each item's text.
        self._size = 0
        self._binder = Binder(lets, Card(), {})

    def written_path(self, path: JsonPath) -> JsonPath:
        if path[: len(self._root)] != self._root:
            return path
        written = self._written_root
        for depth in range(len(self._root), len(path)):
            step, ways = path[depth], self._steps.get(path[:depth], ())
            written += ways[step] if isinstance(step, int) and step < len(ways) else (step,)
        return written

    def unrolled_path(self, written: JsonPath) -> JsonPath | None:
        """That of its first copy. None for a loop's own keys, and for what it repeats no times."""
        if written[: len(self._written_root)] != self._written_root:
            return written
        path, rest = self._root, written[len(self._written_root) :]
        while rest:
            ways = self._steps.get(path)
            index = next((i for i, way in enumerate(ways or ()) if rest[: len(way)] == way), None)
            if ways is not None and index is None:
                return None
            path, rest = (
                ((*path, index), rest[len(ways[index]) :])
                if ways and index is not None
                else ((*path, rest[0]), rest[1:])
            )
        return path

    def differs_within(self, path: JsonPath) -> bool:
        """Whether the value at a path is, or holds, something other than what was written."""
        with_let = [self._root] if self.lets.by_key or self.lets.findings else []
        return any(other[: len(path)] == path for other in (*with_let, *self._steps, *self.computed))

    def is_repeated(self, path: JsonPath) -> bool:
        """Whether it is an item of an array with a loop."""
        return path[:-1] in self._steps

    def value(self, raw: Any, shape: Shape | None, path: JsonPath, loops: Loops) -> Any:
        if loops.declared:
            self._size += len(raw) + 8 if isinstance(raw, str) else 8
        if len(path) > _DEEPEST or self._size > MAX_SIZE:
            return raw
        if isinstance(raw, dict):
            shape = record_of(model_of(raw)) if isinstance(shape, AnyNode) else shape
            return {
                key: self.value(item, _shape_of(shape, key), (*path, key), loops) if _may_change(item, loops) else item
                for key, item in raw.items()
            }
        if isinstance(raw, list):
            return self._array(raw, shape.item if isinstance(shape, ListOf) else None, path, loops)
        if not isinstance(raw, str):
            return raw
        if loops.declared:
            self.loops[path] = loops
        if shape and "{=" in raw and not isinstance(shape, RichString | Plotted | Condition):
            return self._field(raw, shape, path, loops)
        return raw

    def _array(self, raw: list[Any], shape: Shape | None, path: JsonPath, loops: Loops) -> Any:
        if not any([is_loop(item, shape) for item in raw]):
            return [self.value(item, shape, (*path, index), loops) for index, item in enumerate(raw)]
        items: list[Any] = []
        ways: list[JsonPath] = []
        written, self._steps[path] = self.written_path(path), ways
        errors = len(self.findings)
        for index, item in enumerate(raw):
            for way, each, inner in self._copies(item, shape, written, (index,), loops):
                ways.append(way)
                items.append(self.value(each, shape, (*path, len(items)), inner))
        is_whole = (
            not any(finding.rule is INVALID_LOOP for finding in self.findings[errors:]) and self._size <= MAX_SIZE
        )
        self.has_gaps = self.has_gaps or not is_whole
        return items if is_whole or (isinstance(shape, AnyNode) and 0 < len(items) <= 20) else BROKEN

    def _copies(
        self, item: Any, shape: Shape | None, array: JsonPath, way: JsonPath, loops: Loops
    ) -> Iterator[tuple[JsonPath, Any, Loops]]:
        """An item; or what a loop stands for, whose `each` may be another loop."""
        if not is_loop(item, shape) or len(way) > _DEEPEST:
            yield way, item, loops
            return
        path, name = array + way, item["for"]
        for value in self._values(item, path, loops) if self._size <= MAX_SIZE else ():
            fields = (
                {f"{name}.{key}": field for key, field in value.items()} if isinstance(value, dict) else {name: value}
            )
            values = {key: node for key, node in loops.values.items() if key.partition(".")[0] != name}
            values |= {key: constant(field) for key, field in fields.items()}
            inner = Loops(values, {**loops.declared, name: (*path, "for")})
            self._size += 8 + len(values)
            yield from self._copies(item["each"], shape, array, (*way, "each"), inner)
            if self._size > MAX_SIZE:
                if not any(finding.help == _FEWER for finding in self.findings):
                    self._refuse((*path, "for"), "the loops give far more than the host takes in a card", _FEWER)
                return

    def _values(self, loop: dict[str, Any], path: JsonPath, loops: Loops) -> list[Any]:
        """Empty if the loop has a mistake."""
        errors = len(self.findings)
        allowed = ("for", "in", "each") if "in" in loop else ("for", "from", "to", "step", "each")
        for key in loop.keys() - set(allowed):
            self._refuse(
                Place((*path, key), "key"), f"this loop takes no {code(key)}", f"it takes {codes(allowed, 'and')}"
            )
        if missing := [key for key in allowed if key not in loop and key != "step"]:
            help = "a loop has `for` and `each`, with `in` or with `from` and `to`"
            self._refuse(Place((*path, "for"), "key"), f"this loop needs {codes(missing, 'and')}", help)
        if not (isinstance(loop["for"], str) and is_identifier(loop["for"])) or loop["for"] in ("true", "false"):
            self._refuse((*path, "for"), "`for` must be a name, such as `year`", "`each` reads it as `{= year }`")
        if missing:
            return []
        values = self._listed(loop["in"], (*path, "in"), loops) if "in" in loop else self._counted(loop, path, loops)
        return values if len(self.findings) == errors else []

    def _listed(self, values: object, path: JsonPath, loops: Loops) -> list[Any]:
        if not isinstance(values, list) or len(values) > MAX_ROUNDS:
            self._refuse(path, f"`in` must be an array of {MAX_ROUNDS:,} values at most", "write the values here")
            return []
        self._size += len(values)
        return [
            {key: self._constant(field, (*path, index, key), loops) for key, field in value.items()}
            if isinstance(value, dict)
            else self._constant(value, (*path, index), loops)
            for index, value in enumerate(values)
        ]

    def _counted(self, loop: dict[str, Any], path: JsonPath, loops: Loops) -> list[float]:
        numbers = []
        for key in ("from", "to", "step"):
            errors, value = len(self.findings), self._constant(loop.get(key, 1.0), (*path, key), loops)
            if type(value) is float and (value or key != "step"):
                numbers.append(Decimal(repr(value)))  # So that three steps of 0.1 are 0.3.
            elif len(self.findings) == errors:
                wanted = "a number other than 0" if key == "step" else "a number"
                self._refuse((*path, key), f"{code(key)} must be {wanted}", "or a constant formula, as in `{= years }`")
        if len(numbers) < 3:
            return []
        first, last, step = numbers
        rounds = (last - first) / step + Decimal("1.000000001")
        if rounds > MAX_ROUNDS + 1:
            self._refuse((*path, "to"), f"a loop can have {MAX_ROUNDS:,} values at most", "raise `step`, or lower `to`")
        elif rounds < 1 and not loops.declared:  # An inner loop may well be empty in some rounds.
            self._refuse((*path, "to"), "this loop never reaches `to`", "to count down, give a negative `step`")
        return [float(first + index * step) for index in range(min(int(rounds), MAX_ROUNDS))]

    def _constant(self, raw: object, written: JsonPath, loops: Loops) -> object:
        """A value of a loop's own keys."""
        if isinstance(raw, str) and "{=" in raw:
            rich = self._parse(raw, loops)
            self.computed[(*written, "")] = Computed(written, rich, loops)
            if (value := self._evaluate(rich, written, loops, is_text=False)) is not None:
                return value
            self._refuse(written, "a loop's values must be constants", "it is written out before any control moves")
        elif isinstance(raw, str | bool) or (isinstance(raw, float) and isfinite(raw)):
            return raw
        else:
            message = f"a loop's value must be a constant or a flat object, not {describe_value(raw)}"
            self._refuse(written, message, 'for several values a round, write `{"name": "Tea", "price": 3}`')
        return None

    def _field(self, raw: str, shape: Shape, path: JsonPath, loops: Loops) -> object:
        """What is no constant stays, and is then judged as in a plain card."""
        rich, written = self._parse(raw, loops), self.written_path(path)
        value = self._evaluate(rich, written, loops, is_text=isinstance(shape, Text))
        is_formula = any(uses_formulas(embed.expression) for embed in rich.embeds)
        if value is not None or is_formula:
            self.computed[path] = Computed(written, rich, loops)
        if value is None and is_formula and str in shape.types and path[-1] != "code":
            message = (
                f"{code(next(step for step in reversed(path) if isinstance(step, str)))} takes only a constant formula"
            )
            help = "what follows a control goes into rich text, such as a label, a cell or a `text` node"
            self.findings.append(NOT_CONSTANT.at(Place(written, "string", Span(0, len(raw))), message, help))
            return BROKEN
        return raw if value is None else value

    def _parse(self, text: str, loops: Loops) -> RichText:
        return resolved(parse_rich_text(text, (), MAX_FORMULA_LENGTH, True), self.lets.values, tuple(loops.declared))

    def _evaluate(self, rich: RichText, written: JsonPath, loops: Loops, *, is_text: bool) -> object:
        """None unless every expression in it is a constant with a value."""
        values = []
        for part in rich.parts:
            if isinstance(part, Run) or rich.text.startswith("{{", part.start):
                values.append(part.text if isinstance(part, Run) else rich.text[part.start : part.end])
            elif (node := self._binder.bind(part, Surroundings(written, loops.values))) and node.op == "lit":
                values.append(node.value)
            else:
                return None
        if None in values:
            return None
        return values[0] if len(values) == 1 and not is_text else "".join(map(show, values))

    def _refuse(self, where: Place | JsonPath, message: str, help: str) -> None:
        self.findings.append(INVALID_LOOP.at(where, message, help))


_FEWER = "use fewer rounds, or fewer loops within loops"


def _may_change(raw: object, loops: Loops) -> bool:
    return bool(loops.declared) or isinstance(raw, dict | list) or (isinstance(raw, str) and "{=" in raw)


def _shape_of(container: Shape | None, key: str) -> Shape | None:
    if isinstance(container, Record):
        fields = [container.fields[key]] if key in container.fields else container.meant_by(key)
        return fields[0].shape if fields else None
    return container.item if isinstance(container, MapOf) else None
