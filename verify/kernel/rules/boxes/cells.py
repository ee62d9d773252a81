"""Lower bounds of a formula on one small box. Call these inside a `precision` block."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flint import arb, ctx

from verify.kernel.numbers.arithmetic import Undefined, Unresolved
from verify.kernel.numbers.evaluation import evaluator
from verify.kernel.numbers.ranges import MINUS_INFINITY, Cell, Range, Ranges, add, down, multiply, range_of, up
from verify.kernel.numbers.series import Series
from verify.kernel.rules.boxes.bernstein import has_positive_coefficients
from verify.kernel.rules.goals import Literal
from verify.kernel.terms.derivatives import formal_derivative
from verify.kernel.terms.tree import Expr


def halves(cell: Cell, name: str, point: arb) -> tuple[Cell, Cell]:
    side = cell[name]
    return {**cell, name: side._replace(upper=point)}, {**cell, name: side._replace(lower=point)}


def holds_on(literal: Literal, cell: Cell, order: int) -> bool:
    """By plain ranges at order 0; else by a Taylor form in one variable.

    In several variables order 1 is the mean value form, and order 2 the Bernstein form.
    """
    if order == 0:
        return range_of(literal.expr, cell).is_positive(strict=literal.strict)
    names = sorted(literal.expr.variables)
    if len(names) > 1 and order > 1:
        return has_positive_coefficients(literal, cell)
    if not all(cell[name].bounded for name in names):
        return False
    if len(names) == 1:
        return _taylor_bound(literal.expr, names[0], cell[names[0]], order) > 0
    return _mean_value_bound(literal.expr, names, cell) > 0


@lru_cache(maxsize=256)
def _compiled(expr: Expr, series: Series) -> Callable[..., Any]:
    return evaluator(expr, series)


def coefficients_at(expr: Expr, name: str, centre: arb, order: int) -> list[arb] | None:
    """Taylor coefficients up to this order for every point of the ball, if the formula is analytic there."""
    series = Series(ctx.prec, order)
    try:
        found = _compiled(expr, series)({name: series.variable(centre)}).coeffs()
    except (Undefined, Unresolved):
        return None
    return [*found, *[arb(0)] * (order + 1 - len(found))]


def _taylor_bound(expr: Expr, name: str, side: Range, order: int) -> arb:
    centre = ((side.lower + side.upper) / 2).mid()
    radius = max(up(side.upper - centre), up(centre - side.lower))
    step = arb(0, radius)
    over_cell = coefficients_at(expr, name, centre + step, order + 1)
    at_centre = None if over_cell is None else coefficients_at(expr, name, centre, order)
    if over_cell is None or at_centre is None:
        return MINUS_INFINITY
    bend = over_cell[-1]
    for coefficient in reversed(at_centre[2:]):
        bend = coefficient + bend * step
    # What is left is a parabola in the step, lowest at its vertex or at an end.
    slope, bend = at_centre[1].abs_upper(), down(bend)
    at_end = bend <= 0 or slope >= 2 * bend * radius
    return down(at_centre[0] + ((bend * radius - slope) * radius if at_end else -slope * slope / (4 * bend)))


@lru_cache(maxsize=256)
def gradient(expr: Expr, names: tuple[str, ...]) -> tuple[Expr, ...]:
    return tuple(formal_derivative(expr, name) for name in names)


def _closure(cell: Cell) -> Cell:
    return {name: Range(side.lower, side.upper) for name, side in cell.items()}


def _mean_value_bound(expr: Expr, names: list[str], cell: Cell) -> arb:
    ranges = Ranges()
    slopes = ranges.of((expr, *gradient(expr, tuple(names))), _closure(cell))[1:]
    if not (ranges.regular and all(slope.bounded for slope in slopes)):
        return MINUS_INFINITY
    centre = {name: _best_centre(cell[name], slope) for name, slope in zip(names, slopes, strict=True)}
    total = range_of(expr, {name: Range(point, point) for name, point in centre.items()})
    for (name, point), slope in zip(centre.items(), slopes, strict=True):
        total = add(total, multiply(slope, Range(down(cell[name].lower - point), up(cell[name].upper - point))))
    return total.lower


def _best_centre(side: Range, slope: Range) -> arb:
    """The point of the side that makes the lower bound largest."""
    if slope.lower >= 0 or slope.upper <= 0:
        return side.lower if slope.lower >= 0 else side.upper
    balanced = (slope.upper * side.lower - slope.lower * side.upper) / (slope.upper - slope.lower)
    return min(max(down(balanced), side.lower), side.upper)


def is_convex(expr: Expr, cell: Cell) -> bool:
    """Whether the Hessian is positive definite throughout, by elimination with positive pivots."""
    names = tuple(sorted(expr.variables))
    slopes, size, ranges = gradient(expr, names), len(names), Ranges()
    entries = ranges.of(
        (*(entry for slope in slopes for entry in gradient(slope, names)), *slopes, expr), _closure(cell)
    )
    if not (ranges.regular and all(entry.bounded for entry in entries)):
        return False
    rows = [[entry.ball for entry in entries[size * i : size * (i + 1)]] for i in range(size)]
    while rows:
        (pivot, *first), *rest = rows
        if not pivot > 0:
            return False
        rows = [[entry - row[0] * above / pivot for entry, above in zip(row[1:], first, strict=True)] for row in rest]
    return True
