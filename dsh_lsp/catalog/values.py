"""The values that a control can take: a range, one of some options, a subset of them, text or a flag.

Each control's model declares one of these in `values()`, and the compiler, the runtime, the lints and the editor ask
it. They are immutable and compare by content, so work can be cached by them.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import ClassVar

from dsh_lsp.catalog.shapes import describe_value
from dsh_lsp.model.wording import codes, quoted
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import number_text, parse_number, trim

_TYPE_NAMES = {float: "a number", bool: "`true` or `false`", str: "a string"}
_TRUTH = {"true": True, "on": True, "false": False, "off": False}


@dataclass(frozen=True)
class ControlValues:
    """An objection is worded to follow the control's name: "goes up to 5, so it cannot be 7"."""

    value_type: ClassVar[type] = str

    @property
    def is_known(self) -> bool:
        """False if a field that the values depend on is missing or was refused."""
        return True

    @property
    def default(self) -> Value:
        """Where the control starts without `initial` or `state`. None if that is not known."""
        return ""

    @property
    def choices(self) -> tuple[str, ...]:
        """The option values or categories, if there are any and all of them are good."""
        return ()

    def objection_to(self, value: object) -> str | None:
        """Why the host refuses this as a starting value."""
        if isinstance(value, self.value_type):
            return None
        return f"takes {_TYPE_NAMES[self.value_type]}, not {describe_value(value)}"

    def compiled(self, start: Value) -> Value:
        """A good starting value, as the program holds it."""
        return start

    def started_from(self, start: Value) -> Value:
        """What the client makes of a starting value, which in a list's row has not been checked."""
        return start

    def entered(self, given: object) -> object:
        """The value that someone means by `given`, which may be text that they typed."""
        return given

    def objection_to_move(self, value: object) -> str | None:
        """Why a reader cannot move the control to this value."""
        return self.objection_to(value)

    @property
    def is_always_filled(self) -> bool:
        """Whether `required` can never block a submit."""
        return False

    def is_filled(self, value: Value) -> bool:
        return self.is_always_filled or bool(value)

    def picked(self, value: Value) -> list[str]:
        """The choices that show as selected."""
        return [choice for choice in self.choices if choice == value]

    def submitted(self, value: Value) -> str | None:
        """The value in the submitted message, or None if its line is left out."""
        return number_text(value) if isinstance(value, float) else str(value)

    @property
    def count(self) -> float:
        """How many values a reader can move to. Infinite for what is typed."""
        return math.inf

    def reachable(self) -> Iterable[Value]:
        """Each of those values. Look at `count` first."""
        raise NotImplementedError

    def samples(self, start: Value) -> tuple[Value, ...]:
        """A few telling values, with `start` first."""
        return tuple(dict.fromkeys([start, *self.reachable()]))


@dataclass(frozen=True)
class Range(ControlValues):
    """Numbers from `low` to `high`, in whole steps from `low`. None stands for a field that is absent or refused."""

    value_type = float
    low: float | None
    high: float | None
    step: float | None
    may_be_single: bool = True  # `low` may equal `high`.
    reaches_high: bool = False  # Even where it lies between two steps.

    @cached_property
    def lowest(self) -> float:
        return -math.inf if self.low is None else self.low

    @cached_property
    def highest(self) -> float:
        return math.inf if self.high is None else self.high

    @cached_property
    def stride(self) -> float:
        return self.step or 1.0

    @property
    def is_known(self) -> bool:
        return self.low is not None and self.high is not None

    @property
    def has_wrong_ends(self) -> bool:
        return self.lowest > self.highest or (self.lowest == self.highest and not self.may_be_single)

    @property
    def default(self) -> Value:
        return self.low

    def objection_to(self, value: object) -> str | None:
        if isinstance(value, float) and value < self.lowest:
            return f"goes down to {number_text(self.lowest)}, so it cannot be {number_text(value)}"
        if isinstance(value, float) and value > self.highest:
            return f"goes up to {number_text(self.highest)}, so it cannot be {number_text(value)}"
        return super().objection_to(value)

    def started_from(self, start: Value) -> Value:
        """The client clamps a starting value, but does not align it to the step."""
        return self.clamped(start) if isinstance(start, float) else start

    def entered(self, given: object) -> object:
        number = parse_number(given) if isinstance(given, str) else None
        return given if number is None else number

    def objection_to_move(self, value: object) -> str | None:
        objection = self.objection_to(value)
        if objection or not isinstance(value, float):
            return objection
        rounding_error = max(self.stride * 1e-6, (abs(value) + abs(self.lowest)) * 1e-14)
        if (closest := self.closest(value)) is None or abs(closest - value) <= rounding_error:
            return None
        moves = f"moves from {number_text(self.lowest)} in steps of {number_text(self.stride)}"
        return f"{moves}, so it cannot be {number_text(value)}"

    @property
    def is_always_filled(self) -> bool:
        return True

    def clamped(self, number: float) -> float:
        return min(max(number, self.lowest), self.highest)

    def closest(self, target: float) -> float | None:
        """The reachable value nearest to `target`, or None if the arithmetic overflows."""
        target = self.clamped(target)
        if self.reaches_high and target == self.high:
            return target
        steps = (target - self.lowest) / self.stride
        return self.at_step(min(round(steps), self._whole_steps)) if math.isfinite(steps) else None

    def at_step(self, steps: float) -> float:
        """The browser snaps to clean decimals: three steps of 0.1 are 0.3."""
        value = self.lowest + steps * self.stride
        return 0.0 if abs(value) < self.stride * 1e-9 else float(f"{value:.15g}")

    @cached_property
    def _whole_steps(self) -> float:
        steps = (self.highest - self.lowest) / self.stride
        return math.floor(steps + 1e-6) if math.isfinite(steps) else math.inf

    @property
    def _has_extra_stop(self) -> bool:
        return self.reaches_high and self.at_step(self._whole_steps) < self.highest

    @property
    def count(self) -> float:
        return self._whole_steps + (2 if self._has_extra_stop else 1)

    def reachable(self) -> Iterable[float]:
        yield from map(self.at_step, range(int(self._whole_steps) + 1))
        if self._has_extra_stop:
            yield self.highest

    def samples(self, start: Value) -> tuple[Value, ...]:
        """The start, then the ends and zero, then a few values near the start."""
        assert isinstance(start, float)
        nearby = (start + steps * self.stride for steps in (1, -1, 2, 3, 5, 7, 13))
        values = map(self.closest, (self.lowest, self.highest, 0.0, *nearby))
        return tuple(dict.fromkeys([start, *(value for value in values if value is not None)]))


class Stars(Range):
    """A count of stars, in which 0 stands for no answer."""

    def started_from(self, start: Value) -> Value:
        return self.clamped(float(math.floor(start + 0.5))) if isinstance(start, float) else start

    def objection_to_move(self, value: object) -> str | None:
        if isinstance(value, float) and not value.is_integer():
            return f"takes a whole number of stars, not {number_text(value)}"
        return self.objection_to(value)

    @property
    def is_always_filled(self) -> bool:
        return False


class TypedNumber(Range):
    """A number that the reader types. The ends bind only its starting value, and a cleared box holds `""`."""

    @property
    def is_known(self) -> bool:
        return True

    @property
    def default(self) -> Value:
        return 0.0 if self.low is None else self.low

    def objection_to_move(self, value: object) -> str | None:
        return None if isinstance(value, float) or value == "" else self.objection_to(value)

    def closest(self, target: float) -> float | None:
        """Within the ends, since a reader who is shown them can be expected to keep to them."""
        target = self.clamped(target)
        if not math.isfinite(target):
            return None
        return 0.0 if abs(target) < self.stride * 1e-9 else float(f"{target:.15g}")

    @property
    def count(self) -> float:
        return math.inf


@dataclass(frozen=True)
class _Options(ControlValues):
    options: tuple[str | None, ...]  # None for one that was refused.
    noun: str = "option"

    @cached_property
    def choices(self) -> tuple[str, ...]:
        good = tuple(option for option in self.options if option is not None)
        return good if len(good) == len(self.options) else ()

    @property
    def is_known(self) -> bool:
        return bool(self.choices)

    def _objection_to_parts(self, parts: list[str]) -> str | None:
        strange = [part for part in parts if part not in self.choices]
        if strange and self.is_known:
            return f"has no {self.noun} {quoted(strange[0])}; it takes {codes(self.choices)}"
        return None


@dataclass(frozen=True)
class OneOption(_Options):
    """The value of one option, which is text even where it looks like a number."""

    may_be_empty: bool = False  # It starts at `""`, with nothing picked, and the reader can return to that.

    @property
    def default(self) -> Value:
        return "" if self.may_be_empty else next(iter(self.choices), None)

    def objection_to(self, value: object) -> str | None:
        if not isinstance(value, str):
            return super().objection_to(value)
        return None if self.may_be_empty and not value else self._objection_to_parts([value])

    @property
    def is_always_filled(self) -> bool:
        return not self.may_be_empty

    def is_filled(self, value: Value) -> bool:
        return self.is_always_filled or (bool(value) and value in self.choices)

    @property
    def count(self) -> float:
        return len(self.reachable())

    def reachable(self) -> tuple[str, ...]:
        return (*self.choices, "") if self.may_be_empty else self.choices


class Subset(_Options):
    """The values of any number of options, joined by commas."""

    @staticmethod
    def parts(value: Value) -> list[str]:
        return [trim(part) for part in str(value).split(",")] if value else []

    def objection_to(self, value: object) -> str | None:
        return self._objection_to_parts(self.parts(value)) if isinstance(value, str) else super().objection_to(value)

    def compiled(self, start: Value) -> Value:
        return ",".join(self.parts(start))

    def entered(self, given: object) -> object:
        """A click puts the values into the order of the options."""
        text = ",".join(map(str, given)) if isinstance(given, list | tuple) else given
        return self.submitted(text) if isinstance(text, str) and not self.objection_to(text) else text

    def is_filled(self, value: Value) -> bool:
        return bool(self.picked(value))

    def picked(self, value: Value) -> list[str]:
        parts = self.parts(value)
        return [choice for choice in self.choices if choice in parts]

    def submitted(self, value: Value) -> str:
        return ",".join(self.picked(value))

    @property
    def count(self) -> float:
        return int(2 ** len(self.choices))

    def reachable(self) -> Iterable[str]:
        """The smaller subsets first."""
        sizes = range(len(self.choices) + 1)
        return (",".join(subset) for size in sizes for subset in combinations(self.choices, size))

    def samples(self, start: Value) -> tuple[Value, ...]:
        return tuple(dict.fromkeys([start, "", *self.choices, ",".join(self.choices)]))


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
