"""Rules that rest on enclosures. Each returns the goals that remain, or raises `Rejected`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from flint import arb

from verify.kernel.algebra.questions import is_zero
from verify.kernel.germs.expansions import expand
from verify.kernel.germs.germs import Germs
from verify.kernel.numbers.ranges import Cell, Range, Ranges, hull, range_of
from verify.kernel.numbers.working_precision import precision
from verify.kernel.rejection import require
from verify.kernel.rules.boxes.cells import gradient, halves, holds_on, is_convex
from verify.kernel.rules.goals import Goal
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.rationals import to_fmpq
from verify.kernel.terms.rewriting import substitute
from verify.kernel.terms.tree import Expr, number

Cut = tuple[str, Fraction]  # halve the cell at this value of this variable
Bound = tuple[int, int, int]  # this literal holds on the cell, by a form of this order, with this many bits
CONSTANT_BITS = 256


def require_constant(expr: Expr) -> None:
    with precision(CONSTANT_BITS):
        ranges = Ranges()
        require(not expr.variables and ranges.of((expr,), {})[0].bounded and ranges.regular, f"{expr} is not a number")


def require_constant_ends(interval: Interval) -> None:
    for point in (interval.lower, interval.upper):
        if point is not None:
            require_constant(point)


def enclosing_cell(goal: Goal) -> Cell:
    return {name: hull(interval) for name, interval in goal.domains}


def dyadic(value: Fraction) -> arb:
    """The value itself if its denominator is a power of two."""
    return arb((value.numerator, 1 - value.denominator.bit_length()))


def cover(goal: Goal, *, cells: Sequence[Cut | Bound], bits: int) -> list[Goal]:
    """A subdivision of the box, listed depth first, with one literal bounded on each cell."""
    with precision(bits):
        waiting = [enclosing_cell(goal)]
    for entry in cells:
        require(bool(waiting), "there are more cells than the subdivision has")
        cell = waiting.pop()
        if len(entry) == 2:
            waiting += reversed(halves(cell, entry[0], dyadic(entry[1])))
            continue
        with precision(entry[2]):
            require(holds_on(goal.literals[entry[0]], cell, entry[1]), "the bound on a cell is not positive")
    require(not waiting, "the cells do not cover the box")
    return []


def end(goal: Goal, *, literal: int, inward: int, width: Fraction, length: int, bits: int) -> list[Goal]:
    """Within ``width`` of one end, or beyond 1/width, the leading term of the expansion decides the sign."""
    require(len(goal.domains) == 1 and 0 < width <= Fraction(1, 4), "an expansion needs one variable and a small width")
    ((name, interval),) = goal.domains
    point, is_open = end_of(interval, inward)
    with precision(bits):
        germs = Germs(to_fmpq(width), length)
        sign = germs.sign(expand(germs, goal.literals[literal].expr, point, inward))
    require(sign > 0 or (sign == 0 and not goal.literals[literal].strict), "the expansion is not positive")
    if point is None or point.op == "number":
        inner = number(-inward / width if point is None else point.payload + inward * width)
    else:
        inner = point + width if inward > 0 else point - width
    rest = goal.on(name, with_end(interval, inward, inner))
    return [rest] if point is None or is_open else [goal.at({name: point}), rest]


def end_of(interval: Interval, inward: int) -> tuple[Expr | None, bool]:
    """The lower end if ``inward`` is 1 and the upper if it is -1, and whether it is open."""
    return (interval.lower, interval.lower_open) if inward > 0 else (interval.upper, interval.upper_open)


def with_end(interval: Interval, inward: int, point: Expr | None, *, is_open: bool = False) -> Interval:
    """The interval of reals with that end moved."""
    if inward > 0:
        return replace(interval, lower=point, lower_open=is_open, integer=False)
    return replace(interval, upper=point, upper_open=is_open, integer=False)


def minimum(goal: Goal, *, point: Mapping[str, Expr], bits: int) -> list[Goal]:
    """A convex function is least where its gradient vanishes."""
    expr, names = goal.literal.expr, tuple(goal.box)
    with precision(bits):
        cell = dict(enclosing_cell(goal))
        for name, side in cell.items():
            require_constant(point[name])
            value = range_of(point[name], {})
            cell[name] = Range(min(side.lower, value.lower), max(side.upper, value.upper))
        require(is_convex(expr, cell), "the Hessian is not definite")
    require(all(is_zero(substitute(slope, point)) for slope in gradient(expr, names)), "the gradient does not vanish")
    return [goal.at(point)]
