"""Following one variable: monotone from a face, convex around a curve, concave between faces, or periodic."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from verify.formula import (
    ONE,
    ZERO,
    Expr,
    Interval,
    Max,
    Min,
    closed,
    formal_derivative,
    pi,
    positive,
    postorder,
    reals,
    substitute,
    total,
    variable,
)
from verify.kernel.algebra import is_zero, simplify
from verify.kernel.rules.boxes.calculus_rules import concave, increasing, monotone, period, tangent
from verify.kernel.rules.boxes.case_rules import change, split
from verify.kernel.rules.boxes.numeric_rules import end_of
from verify.kernel.rules.goals import Goal, opposite, replaced
from verify.kernel.terms.records import UNKNOWN, is_call, record_of
from verify.prover.boxes.algebra import signed_sides, summands
from verify.prover.boxes.engine import Attempts, Search, size
from verify.prover.boxes.guesses import zeros
from verify.prover.boxes.points import (
    generic_points,
    generic_values,
    image,
    keeps_sign,
    lies_strictly_in,
    rational_ends,
    sign_at,
    special_values,
    value_at,
)


def _slope_sign(goal: Goal, name: str, order: int) -> int:
    return keeps_sign(formal_derivative(goal.literal.expr, name, order), goal)


def slope_sign(search: Search, goal: Goal, name: str, order: int = 1) -> int:
    return search.once(_slope_sign, goal, name, order, work=size(goal.literal.expr) * 12 * order * len(goal.domains))


def from_a_face(search: Search, goal: Goal, depth: int) -> Attempts:
    for name, interval in goal.domains:
        inward = slope_sign(search, goal, name)
        point, is_open = end_of(interval, inward)
        if inward and point is not None:
            for strict in (False, True) if is_open and goal.literal.strict else (False,):
                yield search.attempt(monotone, goal, depth, name=name, inward=inward, strict=strict)


def at_a_corner(search: Search, goal: Goal, depth: int) -> Attempts:
    """A formula with constant slopes, which needs no guessing."""
    if len(goal.domains) > 1 and not any(formal_derivative(goal.literal.expr, name).variables for name in goal.box):
        yield from islice(from_a_face(search, goal, depth), 1)


def between_faces(search: Search, goal: Goal, depth: int) -> Attempts:
    for name, interval in goal.domains if len(goal.domains) > 1 else ():
        if interval.lower is not None and interval.upper is not None:
            bend = formal_derivative(goal.literal.expr, name, 2)
            if slope_sign(search, goal, name, 2) < 0 or vanishes(bend, goal):
                yield search.attempt(concave, goal, depth, name=name)


def vanishes(expr: Expr, goal: Goal) -> bool:
    """Whether the formula seems to be zero throughout."""
    values = [value_at(expr, point, 512) for point in islice(generic_points(goal), 4)]
    return any(value is not None for value in values) and all(value is None or value.contains(0) for value in values)


def valleys(goal: Goal, name: str) -> list[Expr]:
    """Curves on which the slope in this variable vanishes."""
    slope = formal_derivative(goal.literal.expr, name)
    found = (curve for curve in _candidate_curves(slope, goal, name) if name not in curve.variables)
    curves = (curve for curve in found if vanishes(substitute(slope, {name: curve}), goal))
    return [simplify(curve, goal.box) for curve in islice(curves, 1)]


def _candidate_curves(slope: Expr, goal: Goal, name: str) -> Iterator[Expr]:
    others = [variable(other) for other in goal.box if other != name]
    yield from (*others, ZERO, ONE, *(-other for other in others))
    yield from zeros(slope, name, goal.box)


def along_a_valley(search: Search, goal: Goal, depth: int) -> Attempts:
    """Where the curve leaves the box, the variable's interval is widened first."""
    for name, interval in goal.domains if len(goal.domains) > 1 else ():
        if slope_sign(search, goal, name, 2) <= 0:
            continue
        for curve in search.once(valleys, goal, name, work=100 * size(goal.literal.expr)):
            yield search.attempt(tangent, goal, depth, name=name, value=curve)
            same = variable(name)
            for wider in _wider(interval):
                yield search.attempt(
                    change,
                    goal,
                    depth,
                    then=lambda widened, name=name, curve=curve: search.by(
                        tangent, widened, depth, name=name, value=curve
                    ),
                    name=name,
                    value=same,
                    inverse=same,
                    interval=wider,
                )


def _wider(interval: Interval) -> list[Interval]:
    lower = rational_ends(interval)[0]
    is_positive = lower is not None and (lower > 0 or (lower == 0 and interval.lower_open))
    choices = [positive()] * is_positive + [reals(0)] * (lower is not None and lower >= 0) + [reals()]
    return [choice for choice in choices if choice != interval]


def periodic(search: Search, goal: Goal, depth: int) -> Attempts:
    calls = (node for expr, _ in goal.literals for node in postorder(expr) if is_call(node.op))
    nodes = [node for node in calls if record_of(node.op).shape.period is not UNKNOWN]
    for name, interval in goal.domains:
        slopes = (simplify(formal_derivative(node.args[0], name)) for node in nodes if name in node.variables)
        rates = [slope for slope in slopes if not slope.variables and slope is not ZERO]
        if not rates:
            continue
        lower, upper = rational_ends(interval)
        for turns in (1, 2, 3, 4, 6, 12):
            length = simplify(abs(2 * turns * pi / rates[0]))
            if lower is not None and upper is not None and sign_at(upper - lower - 3 * length, {}) != 1:
                break
            shift = {name: variable(name) + length}
            if all(vanishes(substitute(expr, shift) - expr, goal) for expr, _ in goal.literals):
                yield search.attempt(period, goal, depth, name=name, value=length)
                break


def same_function(search: Search, goal: Goal, depth: int) -> Attempts:
    """The two sides are one function at two arguments."""
    terms = summands(goal.literal.expr)
    if len(goal.domains) < 2 or len(terms) not in (2, 4, 6):
        return
    for value, other in (
        signed_sides(goal),
        (total(terms[: len(terms) // 2]), total(map(opposite, terms[len(terms) // 2 :]))),
    ):
        for left, right in _differences(value, other):
            inward = keeps_sign(left - right, goal)
            reach = closed(image(Min(left, right), goal).lower, image(Max(left, right), goal).upper)
            spans = [reach, *goal.box.values(), positive()]
            for interval in dict.fromkeys(spans if inward else []):
                options = {"value": value, "left": left, "right": right, "interval": interval, "inward": inward}
                yield search.attempt(increasing, goal, depth, **options)


def _differences(one: Expr, other: Expr) -> list[tuple[Expr, Expr]]:
    """The innermost proper part of the first formula which, replaced, gives the second."""
    found, left, right = [], one, other
    while left.op == right.op and (pairs := [(a, b) for a, b in zip(left.args, right.args, strict=True) if a is not b]):
        left, right = pairs[0]
        if left.variables and isinstance(left, Expr) and replaced(one, left, right) is other:
            found.append((left, right))
    return found[-1:]


def constant_along(search: Search, goal: Goal, depth: int) -> Attempts:
    """An identity that algebra misses may follow from its derivative and one value."""
    for name, interval in goal.domains:
        if is_zero(formal_derivative(goal.literal.expr, name), goal.box):
            for inward in (1, -1):
                if end_of(interval, inward)[0] is not None and not end_of(interval, inward)[1]:
                    yield search.attempt(monotone, goal, depth, name=name, inward=inward, strict=False)
            inner = [
                value
                for value in special_values(interval) + generic_values(interval)
                if lies_strictly_in(value, interval)
            ]
            if (interval.lower_open and interval.upper_open) or (depth and interval.is_closed):
                yield search.attempt(split, goal, max(depth - 1, 0), name=name, parts=inner[:1], apart=False)
            return
