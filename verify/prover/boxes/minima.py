"""Several variables: where is the formula least, and does it touch zero there?"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import arb, arb_mat

from verify.arithmetic import ball, precision
from verify.certificates.writing import Step
from verify.formula import Expr, number
from verify.kernel.numbers.ranges import Range, fraction_of
from verify.kernel.rules.boxes.case_rules import split
from verify.kernel.rules.boxes.cells import gradient, is_convex
from verify.kernel.rules.boxes.numeric_rules import enclosing_cell, minimum
from verify.kernel.rules.goals import Goal
from verify.prover.boxes.engine import Attempts, Fails, Search, Stuck, size
from verify.prover.boxes.guesses import closed_forms
from verify.prover.boxes.points import BITS, Point, fails_at, lies_in, rational_ends, simplest_between, value_at
from verify.prover.boxes.subdivision import Subdivision, middle

_NEWTON_BITS = 384
_NEWTON_STEPS = 14
_NEGLIGIBLE = Fraction(1, 2**300)


class Lowest(NamedTuple):
    """An exact point if one was recognised, and whether the formula seems to come down to zero."""

    point: Point | None
    touches: bool


def first_look(search: Search, goal: Goal) -> Step | Stuck:
    """A short subdivision, which settles the easy cases and otherwise shows where the trouble is."""
    try:
        return Subdivision(search, goal).run(cells=8 if search.survey(goal).zeros else 120, finest=30)
    except Stuck as stuck:
        return stuck


def lowest_point(search: Search, goal: Goal) -> Lowest:
    """Raises `Fails` if the formula goes below zero."""
    expr, look = goal.literal.expr, search.once(first_look, search, goal)
    if zeros := search.survey(goal).zeros:
        return Lowest(zeros[0], True)
    if not isinstance(look, Stuck) or look.near is None or not all(side.bounded for side in look.near.values()):
        return Lowest(None, True)
    search.spend(size(expr) * len(goal.domains) ** 2 * 3 * _NEWTON_STEPS)
    place = _descend(expr, goal, {name: fraction_of(middle(side)) for name, side in look.near.items()})
    value = value_at(expr, place, _NEWTON_BITS)
    exact = {name: _recognised(goal, name, coordinate) for name, coordinate in place.items()}
    candidates: list[Point] = [{name: value for name, value in exact.items() if value is not None}]
    if value is not None and value < 0:
        for reach in (Fraction(1, 2**bits) for bits in (4, 8, 16, 32, 64, 128, 256)):
            near = {name: number(simplest_between(at - reach, at + reach)) for name, at in place.items()}
            candidates += [near | dict(candidates[0]), near]
    for point in candidates:
        if len(point) == len(place) and lies_in(point, goal) and fails_at(goal, point):
            raise Fails(point)
    recognised = candidates[0] if len(candidates[0]) == len(place) else None
    if recognised is not None:
        value = value_at(expr, recognised, _NEWTON_BITS)
    return Lowest(recognised, value is None or not value > ball(_NEGLIGIBLE))


def _recognised(goal: Goal, name: str, value: Fraction) -> Expr | None:
    interval = goal.box[name]
    for end, near in zip((interval.lower, interval.upper), rational_ends(interval), strict=True):
        if near is not None and abs(near - value) < _NEGLIGIBLE:
            return end
    reach = Fraction(1, 2**60)
    forms = ((form, value_at(form, {}, 128)) for form in closed_forms(value - reach, value + reach))
    return next((form for form, at in forms if at is not None and abs(fraction_of(at) - value) < 2 * reach), None)


def _descend(expr: Expr, goal: Goal, start: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """Damped Newton steps that stay in the box, holding the variables that press against a face."""
    names, place = tuple(start), dict(start)
    ends = {name: rational_ends(interval) for name, interval in goal.domains}
    slopes = dict(zip(names, gradient(expr, names), strict=True))

    def at(formula: Expr, point: Mapping[str, Fraction]) -> arb:
        value = value_at(formula, point, _NEWTON_BITS)
        if value is None:
            raise ZeroDivisionError
        return value.mid()

    def clipped(name: str, value: Fraction) -> Fraction:
        lower, upper = ends[name]
        return lower if lower is not None and value < lower else upper if upper is not None and value > upper else value

    with precision(_NEWTON_BITS), suppress(ZeroDivisionError):
        damping, height = arb(1) / 16, at(expr, place)
        for _ in range(_NEWTON_STEPS):
            slope = {name: at(slopes[name], place) for name in names}
            free = tuple(name for name in names if place[name] != ends[name][int(slope[name] < 0)])
            steepness = sum((abs(slope[name]) for name in free), arb(0))
            if not ball(_NEGLIGIBLE) < steepness < 2**200:
                break
            bends = [[at(entry, place) for entry in gradient(slopes[name], free)] for name in free]
            for _ in range(8):
                rows = [[b + damping * steepness * (i == j) for j, b in enumerate(row)] for i, row in enumerate(bends)]
                moves = arb_mat(rows).solve(arb_mat([[slope[name]] for name in free])).entries()
                shifts = zip(free, moves, strict=True)
                trial = place | {name: clipped(name, fraction_of(ball(place[name]) - move)) for name, move in shifts}
                if (lower := value_at(expr, trial, _NEWTON_BITS)) is not None and not lower > height:
                    place, height, damping = trial, lower.mid(), damping / 4
                    break
                damping *= 8
    return place


def around_a_minimum(search: Search, goal: Goal, depth: int) -> Attempts:
    """Cut out a box on which the formula is convex, around a point where its gradient vanishes."""
    expr, names = goal.literal.expr, tuple(goal.box)
    if len(names) < 2:
        return
    lowest = search.once(lowest_point, search, goal).point
    for point in (search.survey(goal).zeros or ([] if lowest is None else [lowest]))[:6]:
        slopes = [value_at(slope, point, 256) for slope in gradient(expr, names)]
        cuts = None if any(s is None or s != 0 for s in slopes) else search.once(_cuts, search, goal, (*point.items(),))
        if cuts is not None:
            if name := next((name for name in names if cuts[name]), None):
                yield search.attempt(split, goal, depth, name=name, parts=cuts[name], apart=False)
            else:
                yield search.attempt(minimum, goal, depth, point=point, bits=BITS)
            return


def _cuts(search: Search, goal: Goal, point: tuple[tuple[str, Expr], ...]) -> dict[str, list[Expr]] | None:
    """Where to cut each variable so that the formula is convex around the point."""
    centre = {name: fraction_of(value_at(value, {}) or arb(0)) for name, value in point}
    for halvings in (None, *range(1, 12)):
        search.spend(size(goal.literal.expr) * len(point) ** 2 * 4)
        cuts: dict[str, list[Expr]] = {name: [] for name in centre}
        with precision(BITS):
            cell = dict(enclosing_cell(goal))
            for name, at in centre.items() if halvings else ():
                grain, (lower, upper) = Fraction(1, 2 ** (halvings or 0)), rational_ends(goal.box[name])
                left, right = (round(at / grain) - 1) * grain, (round(at / grain) + 1) * grain
                cuts[name] = [
                    number(c) for c in (left, right) if (lower is None or lower < c) and (upper is None or c < upper)
                ]
                cell[name] = Range(max(cell[name].lower, ball(left).mid()), min(cell[name].upper, ball(right).mid()))
            if is_convex(goal.literal.expr, cell):
                return cuts
    return None
