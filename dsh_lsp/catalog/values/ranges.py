"""The values of a control that holds a number."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from dsh_lsp.catalog.values.base import ControlValues
from dsh_lsp.syntax.expression_tree import Value
from dsh_lsp.syntax.javascript import number_text, parse_number


@dataclass(frozen=True)
class Range(ControlValues):
    """Numbers from `low` to `high`, in whole steps from `low`. None stands for a field that is absent or refused."""

    value_type = float
    low: float | None
    high: float | None
    step: float | None
    may_be_single: bool = True  # `low` may equal `high`.
    reaches_high: bool = False  # The reader can reach `high` even if it lies between two steps.

    @property
    def lowest(self) -> float:
        return -math.inf if self.low is None else self.low

    @property
    def highest(self) -> float:
        return math.inf if self.high is None else self.high

    @property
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
        """Returns the value after this many steps, rounded as the browser does: three steps of 0.1 are 0.3."""
        value = self.lowest + steps * self.stride
        return 0.0 if abs(value) < self.stride * 1e-9 else float(f"{value:.15g}")

    @property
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
    """A number that the reader types. `low` and `high` limit only its starting value, and a cleared box holds `""`."""

    @property
    def is_known(self) -> bool:
        return True

    @property
    def default(self) -> Value:
        return 0.0 if self.low is None else self.low

    def objection_to_move(self, value: object) -> str | None:
        return None if isinstance(value, float) or value == "" else self.objection_to(value)

    def closest(self, target: float) -> float | None:
        """Stays between `low` and `high`, since a reader who is shown these limits will usually respect them."""
        target = self.clamped(target)
        if not math.isfinite(target):
            return None
        return 0.0 if abs(target) < self.stride * 1e-9 else float(f"{target:.15g}")

    @property
    def count(self) -> float:
        return math.inf
