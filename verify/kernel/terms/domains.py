"""The set that a variable ranges over: an interval with exact ends, of reals or of whole numbers."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from verify.errors import InputError
from verify.kernel.terms.building import And
from verify.kernel.terms.rationals import rational_value
from verify.kernel.terms.tree import Expr, ExprLike, Statement, number, relation


@dataclass(frozen=True)
class Interval:
    """An end of None is infinite, and open. Whole-number intervals have closed, whole ends.

    `require_nonempty` checks the order of irrational ends.

    >>> Interval(number(0), None, lower_open=True)
    (0, oo)
    """

    lower: Expr | None
    upper: Expr | None
    lower_open: bool = False
    upper_open: bool = False
    integer: bool = False

    def __post_init__(self) -> None:
        for side, inward in (("lower", 1), ("upper", -1)):
            end, is_open = getattr(self, side), getattr(self, f"{side}_open")
            if end is not None and end.variables:
                raise InputError(f"the end {end} is not a constant; state how variables relate with `implies`")
            if end is not None and self.integer:
                if (value := rational_value(end)) is None:
                    raise InputError(f"a range of whole numbers needs rational ends, not {end}")
                first = math.floor(inward * value) + 1 if is_open else math.ceil(inward * value)
                end, is_open = number(inward * first), False
            object.__setattr__(self, side, end)
            object.__setattr__(self, f"{side}_open", is_open or end is None)
        low, high = (None if end is None else rational_value(end) for end in (self.lower, self.upper))
        if low is not None and high is not None and (low > high or (low == high and not self.is_closed)):
            raise InputError(f"the interval {self} is empty")

    @property
    def is_closed(self) -> bool:
        """Whether both ends are finite and belong to it."""
        return not (self.lower_open or self.upper_open)

    def bounds_on(self, value: ExprLike) -> Statement:
        """The statement that the value lies between the ends. It says nothing of being a whole number."""
        parts = []
        if self.lower is not None:
            parts.append(relation("lt" if self.lower_open else "le", self.lower, value))
        if self.upper is not None:
            parts.append(relation("lt" if self.upper_open else "le", value, self.upper))
        return And(*parts)

    def __repr__(self) -> str:
        return self.text(str)

    def text(self, show: Callable[[Expr], str]) -> str:
        lower, upper = (far if end is None else show(end) for end, far in ((self.lower, "-oo"), (self.upper, "oo")))
        return f"{'integers ' * self.integer}{'[('[self.lower_open]}{lower}, {upper}{'])'[self.upper_open]}"


REALS, INTEGERS = Interval(None, None), Interval(None, None, integer=True)
NONNEGATIVES, POSITIVES = Interval(number(0), None), Interval(number(0), None, lower_open=True)

Box = Mapping[str, Interval]
