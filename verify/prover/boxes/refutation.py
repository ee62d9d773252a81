"""Harder counterexamples: along lines through the box, and at zeros that have no closed form."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from verify.arithmetic import contains
from verify.arithmetic.factors import factor
from verify.certificates.outcome import Root
from verify.errors import InputError
from verify.formula import Expr, Interval, left_open, number, positive, variable
from verify.kernel.numbers.ranges import fraction_of
from verify.kernel.rules.goals import Goal
from verify.prover.boxes.engine import Fails, Search, Stuck, carried_back
from verify.prover.boxes.guesses import landmarks
from verify.prover.boxes.points import Point, fails_at, generic_points, inner_point, lies_in, sign_at, simplest_between
from verify.prover.boxes.subdivision import middle

_T = variable("t")
_MOST_LINES = 24


def at_landmarks(goal: Goal) -> Iterator[Point]:
    """Failures where small parts of the formulas vanish, as at the centre of a bump or a hole."""
    choices = []
    for name, interval in goal.domains:
        marks = [mark for expr, _ in goal.literals for mark in landmarks(expr, name) if contains(interval, mark)]
        choices.append([*dict.fromkeys(marks), inner_point(interval)][:8])
    points = (dict(zip(goal.box, values, strict=True)) for values in islice(product(*choices), 64))
    return (point for point in points if fails_at(goal, point))


def along_lines(search: Search, goal: Goal, stuck: Stuck) -> Iterator[tuple[Point, Root | None]]:
    """Candidates from the methods for one variable, which see violations that are too narrow for samples."""
    if len(goal.domains) == 1:
        yield from (({}, root) for root in _roots(goal, stuck))
        return
    for values, box in islice(_lines(search, goal, stuck), _MOST_LINES):
        line, found = goal.at(values, box), list[tuple[Point, Root | None]]()
        with search.share(0.2), suppress(InputError):
            try:
                search.prove(line, 0)
            except Fails as failure:
                point = carried_back(failure.point, line, goal) if line.domains else None
                found += [(point, None)] if point and lies_in(point, goal) and fails_at(goal, point) else []
            except Stuck as on_line:
                found += [(values, root) for root in _roots(line, on_line) if len(values) < len(goal.domains)]
        yield from found


def _lines(search: Search, goal: Goal, stuck: Stuck) -> Iterator[tuple[Point, Mapping[str, Interval]]]:
    box, inner = goal.box, list(islice(generic_points(goal), 3))
    anchors = inner[:1]
    if stuck.near is not None and stuck.near.keys() == box.keys():
        spot = {name: number(fraction_of(middle(side))) for name, side in stuck.near.items()}
        anchors += [spot] if lies_in(spot, goal) else []
    for anchor, name in product(anchors, box):
        yield {other: value for other, value in anchor.items() if other != name}, box
    if any(interval.integer for interval in box.values()):
        return
    ends = [
        [end for end in (span.lower, span.upper) if end is not None] or [inner[0][name]] for name, span in box.items()
    ]
    corners = [dict(zip(box, values, strict=True)) for values in islice(product(*ends), 4)]
    ways = {name: (span.upper is None) or -(span.lower is None) for name, span in box.items()}
    if any(ways.values()):
        for rates in ([1] * len(box), range(1, len(box) + 1), range(len(box), 0, -1)):
            yield (
                {n: inner[0][n] + rate * int(ways[n]) * _T for n, rate in zip(box, rates, strict=True)},
                {"t": positive()},
            )
    for target, start in product(inner, [*search.survey(goal).zeros[-3:], *corners]):
        yield {name: start[name] + _T * (target[name] - start[name]) for name in box}, {"t": left_open(0, 1)}


def _roots(goal: Goal, stuck: Stuck) -> Iterator[Root]:
    """Factors of a strict inequality that change sign at the trouble spot."""
    if stuck.near is None or len(goal.domains) != 1 or stuck.near.keys() != goal.box.keys():
        return
    ((name, side),) = stuck.near.items()
    if not side.bounded:
        return
    centre = fraction_of(side.lower)
    for function in dict.fromkeys([*_vanishing_candidates(goal), *_vanishing_candidates(stuck.goal)]):
        for reach in (Fraction(1, 10**digits) for digits in (2, 6, 20)):
            lower, upper = (
                number(simplest_between(centre + a * reach, centre + b * reach)) for a, b in ((-2, -1), (1, 2))
            )
            signs = {sign_at(function, {name: end}) for end in (lower, upper)}
            if signs == {1, -1} and lies_in({name: lower}, goal) and lies_in({name: upper}, goal):
                yield Root(name, function, lower, upper)


def _vanishing_candidates(goal: Goal) -> list[Expr]:
    exprs = [expr for expr, strict in goal.literals if strict]
    factors = [base for expr in exprs for base, power in factor(expr)[1] if power > 0]
    return [expr for expr in dict.fromkeys([*exprs[:1], *factors]) if expr.variables]
