"""A limit on the work for one formula. It is a count, never time, so that results repeat."""

NODE = 40  # Building a node takes about as long as this many evaluations.
_MOST = 1_500_000


class TooHard(Exception):
    pass


class Effort:
    def __init__(self) -> None:
        self.spent = 0

    def spend(self, evaluations: int) -> None:
        self.spent += evaluations
        if self.spent > _MOST:
            raise TooHard
