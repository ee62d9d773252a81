"""Values at exact points. They steer the search and suggest witnesses; they prove nothing."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from typing import Any

from flint import arb

from verify.arithmetic import Balls, Undefined, Unresolved, contains, evaluator, precision
from verify.formula import ZERO, Expr, Interval, closed, number, rational_value, substitute
from verify.kernel.algebra import is_zero, sign, simplify
from verify.kernel.numbers.ranges import fraction_of, hull, range_of
from verify.kernel.rules.boxes.numeric_rules import enclosing_cell
from verify.kernel.rules.goals import Goal

Point = Mapping[str, Expr]
BITS = 64
PRECISIONS = (BITS, 256, 1024, 4096)
_SHARES = [Fraction(k, 97) for k in (37, 71, 11, 59, 89, 3, 23, 96)]
_REACHES = [Fraction(7, 5), Fraction(3, 11), Fraction(37, 7), Fraction(1, 29), Fraction(211, 9), Fraction(5, 8)]


@lru_cache(maxsize=512)
def _compiled(expr: Expr, bits: int) -> Callable[..., Any]:
    return evaluator(expr, Balls(bits))


def value_at(expr: Expr, point: Mapping[str, Any], bits: int = BITS) -> arb | None:
    """None where the formula is undefined, or cannot be evaluated with this many bits."""
    try:
        values = {name: _constant(value, bits) if isinstance(value, Expr) else value for name, value in point.items()}
        return _compiled(expr, bits)(values)
    except (Undefined, Unresolved):
        return None


@lru_cache(maxsize=512)
def _constant(expr: Expr, bits: int) -> arb:
    return _compiled(expr, bits)({})


def sign_at(expr: Expr, point: Point) -> int | None:
    """With rising precision and an exact test for zero. None if the formula is undefined there, or out of reach."""
    for bits in PRECISIONS:
        value = value_at(expr, point, bits)
        if value is not None and (value > 0 or value < 0):
            return 1 if value > 0 else -1
        if bits == PRECISIONS[1] and value is None:
            try:
                return sign(substitute(expr, point))
            except (Undefined, Unresolved):
                return None
        if bits == PRECISIONS[1] and is_zero(substitute(expr, point)):
            return 0
    return None


def fails_at(goal: Goal, point: Point) -> bool:
    return all(sign_at(expr, point) in ((-1, 0) if strict else (-1,)) for expr, strict in goal.literals)


def lies_in(point: Point, goal: Goal) -> bool:
    try:
        return all(contains(interval, point[name]) for name, interval in goal.domains)
    except (Undefined, Unresolved):
        return False


def lies_strictly_in(value: Expr, interval: Interval) -> bool:
    return contains(Interval(interval.lower, interval.upper, lower_open=True, upper_open=True), value) is True


def simplest_between(lower: Fraction, upper: Fraction) -> Fraction:
    """The fraction with the least denominator in a closed interval.

    >>> simplest_between(Fraction(31, 100), Fraction(35, 100))
    Fraction(1, 3)
    """
    if lower <= 0:
        return Fraction(0) if upper >= 0 else -simplest_between(-upper, -lower)
    p, q, earlier_p, earlier_q = 1, 0, 0, 1
    while (whole := math.ceil(lower)) > upper:
        p, q, earlier_p, earlier_q = (whole - 1) * p + earlier_p, (whole - 1) * q + earlier_q, p, q
        lower, upper = 1 / (upper - whole + 1), 1 / (lower - whole + 1)
    return Fraction(whole * p + earlier_p, whole * q + earlier_q)


@lru_cache(maxsize=512)
def rational_ends(interval: Interval) -> tuple[Fraction | None, Fraction | None]:
    """The ends, rounded closely where they are irrational."""
    with precision(512):
        span = hull(interval)
    ends = (interval.lower, span.lower), (interval.upper, span.upper)
    lower, upper = (None if end is None else rational_value(end) or fraction_of(near) for end, near in ends)
    return lower, upper


@lru_cache(maxsize=512)
def generic_values(interval: Interval) -> list[Expr]:
    """Some unremarkable points inside the interval."""
    lower, upper = rational_ends(interval)
    if lower is not None and upper is not None:
        width = upper - lower
        values = [simplest_between(lower + width * s, lower + width * (s + Fraction(1, 200))) for s in _SHARES]
    elif lower is None and upper is None:
        values = [reach * (-1) ** k for k, reach in enumerate(_REACHES + _REACHES[:1] + _REACHES[2:3])]
        values += [-value for value in values[:3]]
    else:
        start, side = (lower, 1) if lower is not None else (upper or Fraction(0), -1)
        near = simplest_between(*sorted([start, start + Fraction(side, 1000)]))
        values = [near + side * reach for reach in _REACHES]
    return list(dict.fromkeys(number(round(value) if interval.integer else value) for value in values))


@lru_cache(maxsize=512)
def special_values(interval: Interval) -> list[Expr]:
    """The closed ends, and 0, 1 and -1 where they lie inside."""
    lower, upper = rational_ends(interval)
    ends = [(interval.lower, interval.lower_open), (interval.upper, interval.upper_open)]
    inside = [k for k in (0, 1, -1) if (lower is None or lower < k) and (upper is None or k < upper)]
    return [*map(number, inside), *(end for end, is_open in ends if end is not None and not is_open)]


def inner_point(interval: Interval) -> Expr:
    return (special_values(interval) + generic_values(interval))[0]


def generic_points(goal: Goal) -> Iterator[Point]:
    choices = {name: generic_values(interval) for name, interval in goal.domains}
    if len(choices) == 1:
        ((name, values),) = choices.items()
        yield from ({name: value} for value in values[:4])
        return
    draws = random.Random(len(choices))
    for _ in range(6 * len(choices)):
        yield {name: draws.choice(values) for name, values in choices.items()}


def special_points(goal: Goal) -> Iterator[Point]:
    """Corners, and points on the faces and on the diagonal."""
    box = goal.box
    special = {name: special_values(interval) for name, interval in box.items()}
    yield from (dict(zip(box, values, strict=True)) for values in islice(product(*special.values()), 32))
    if len(box) > 1:
        first, second = islice(generic_points(goal), 2)
        yield from ({**first, name: value} for name, values in special.items() for value in values)
        for value in dict.fromkeys([*first.values(), *second.values()]):
            if all(_within(value.payload, interval) for interval in box.values()):
                yield dict.fromkeys(box, value)
                return


def _within(value: Fraction, interval: Interval) -> bool:
    lower, upper = rational_ends(interval)
    whole = value.denominator == 1 or not interval.integer
    return whole and (lower is None or lower < value) and (upper is None or value < upper)


class Survey:
    """What a goal looks like at a few points.

    Attributes:
        failure: A point at which it fails, if one was met.
        useful: The literals that were not false everywhere.
        vanishing: The literals that were zero at every generic point.
        zeros: The points at which no literal was clearly true.
    """

    def __init__(self, goal: Goal) -> None:
        self.failure: Point | None = None
        self.useful: set[int] = set()
        self.vanishing = set(range(len(goal.literals)))
        self.zeros: list[Point] = []
        special = list(special_points(goal))
        for count, point in enumerate([*special, *generic_points(goal)]):
            values = [value_at(expr, point) for expr, _ in goal.literals]
            if count >= len(special):
                self.vanishing -= {i for i, value in enumerate(values) if value is not None and value != 0}
            if any(value is not None and value > 0 for value in values):
                self.useful |= {i for i, value in enumerate(values) if value is None or value > 0}
                continue
            open_cases = [i for i, value in enumerate(values) if value is None or not value < 0]
            if all(values[i] is not None and goal.literals[i].strict for i in open_cases) and fails_at(goal, point):
                self.failure = point
                return
            self.useful |= set(open_cases)
            self.zeros.append(point)


def keeps_sign(expr: Expr, goal: Goal) -> int:
    """1 or -1 if the formula has only that sign at the goal's generic points, else 0."""
    values = [value for point in generic_points(goal) if (value := value_at(expr, point)) is not None]
    return any(value > 0 for value in values) - any(value < 0 for value in values)


def image(expr: Expr, goal: Goal) -> Interval:
    """An interval that should hold the formula's values: exact if they are extreme at corners."""
    with precision(BITS):
        span = range_of(expr, enclosing_cell(goal))
    names = sorted(expr.variables)
    ends = [[end for end in (goal.box[name].lower, goal.box[name].upper) if end is not None] for name in names]
    corners = [substitute(expr, dict(zip(names, at, strict=True))) for at in islice(product(*ends), 64)]
    known = [(fraction_of(value), corner) for corner in corners if (value := value_at(corner, {})) is not None]

    def end(bound: arb) -> Expr | None:
        if not bound.is_finite():
            return None
        near = (corner for value, corner in known if abs(value - fraction_of(bound)) < 2**-40)
        return simplify(next(near, number(fraction_of(bound))))

    lower, upper = end(span.lower), end(span.upper)
    if lower is ZERO or upper is ZERO:
        return Interval(lower, upper, span.nonzero and lower is ZERO, span.nonzero and upper is ZERO)
    return closed(lower, upper)
