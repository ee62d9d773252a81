"""Whole-number variables: as reals, one by one, by induction or by remainders."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from verify.certificates.writing import Step
from verify.formula import Interval, Rational, number, postorder, variable
from verify.kernel.numbers.ranges import fraction_of
from verify.kernel.rules.boxes.calculus_rules import induction
from verify.kernel.rules.boxes.case_rules import change, each, keep, residues, split
from verify.kernel.rules.goals import Goal
from verify.prover.boxes.algebra import fewer_variables
from verify.prover.boxes.engine import Attempts, Fails, Search, Stuck, weight
from verify.prover.boxes.points import Point, fails_at, generic_points, lies_strictly_in, rational_ends, value_at

_SHORT, _LONG, _PROBED = 60, 100_000, 130


def count(interval: Interval) -> float:
    lower, upper = rational_ends(interval)
    return math.inf if lower is None or upper is None else int(upper - lower) + 1


def is_short(interval: Interval) -> bool:
    return count(interval) <= _SHORT


def one_by_one(search: Search, goal: Goal, depth: int, name: str) -> Step | None:
    return search.attempt(each, goal, depth, name=name) if count(goal.box[name]) <= _LONG else None


def over_integers(search: Search, goal: Goal, depth: int) -> Step:
    names = sorted((name for name, span in goal.domains if span.integer), key=lambda name: count(goal.box[name]))
    if is_short(goal.box[names[0]]):
        return search.by(each, goal, depth, name=names[0])
    for name in names:
        search.once(_probe, goal, name, work=weight(goal) * _PROBED)
    for step in _attempts(search, goal, depth, names):
        if step is not None:
            return step
    raise Stuck(goal, f"neither induction on {names[0]} nor treating it as a real number gives a proof")


def _attempts(search: Search, goal: Goal, depth: int, names: list[str]) -> Attempts:
    powers = [node.args for expr, _ in goal.literals for node in postorder(expr) if node.op == "pow"]
    exponents = [name for name in names if any(name in exponent.variables for _, exponent in powers)]
    yield from fewer_variables(search, goal, depth)
    if len(goal.literals) > 1:
        for index in sorted(search.survey(goal).useful):
            yield search.attempt(keep, goal, depth, literals=[index])
    if len(goal.domains) > 1:
        yield from _inductions(search, goal, depth, exponents)
    step = None
    with search.share(0.6):
        step = _as_real(search, goal, depth, names[0])
    yield step
    if depth:
        yield from _inductions(search, goal, depth, names)
        yield one_by_one(search, goal, depth, names[0])
        for name in names:
            yield search.attempt(residues, goal, depth - 1, name=name, count=2)


def _inductions(search: Search, goal: Goal, depth: int, names: list[str]) -> Attempts:
    for name in names if depth and len(goal.literals) == 1 else ():
        if goal.box[name].lower is not None:
            yield search.attempt(induction, goal, depth - 1, name=name)


def _as_real(search: Search, goal: Goal, depth: int, name: str) -> Step | None:
    """If the goal fails between two whole numbers, cut there and try each side."""
    whole, same = goal.box[name], variable(name)
    real = replace(whole, integer=False)
    try:
        search.prove(goal.on(name, real), depth)
    except Stuck:
        return None
    except Fails as failure:
        value = value_at(failure.point.get(name, same), {name: 0}, 256)
        if value is not None and not value.is_integer():
            gap = Rational(2 * math.floor(fraction_of(value)) + 1, 2)
            can_cut = depth and lies_strictly_in(gap, real)
            return search.attempt(split, goal, depth - 1, name=name, parts=[gap], apart=False) if can_cut else None
    return search.attempt(change, goal, depth, name=name, value=same, inverse=same, interval=real)


def _probe(goal: Goal, name: str) -> None:
    """Try the first values, and then powers of two."""
    for point in _early_points(goal, name):
        if not any((v := value_at(expr, point)) is None or v > 0 for expr, _ in goal.literals) and fails_at(
            goal, point
        ):
            raise Fails(point)


def _early_points(goal: Goal, name: str) -> Iterator[Point]:
    lower, upper = rational_ends(goal.box[name])
    start, others = lower if lower is not None else upper or 0, next(generic_points(goal))
    for offset in (*range(_PROBED // 2), *(2**k for k in range(7, 20))):
        for value in (start + offset, start - offset):
            if (lower is None or lower <= value) and (upper is None or value <= upper):
                yield {**others, name: number(value)}
