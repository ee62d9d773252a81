"""Polynomials on an orthant: order the variables, pass to their differences, and read off the signs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any

from flint import fmpq_mpoly

from verify.arithmetic.factors import as_polynomials
from verify.certificates.writing import Step
from verify.formula import ZERO, Expr, Interval, to_fmpq, variable
from verify.kernel.algebra import simplify
from verify.kernel.rules.boxes.algebra_rules import rewrite
from verify.kernel.rules.boxes.case_rules import change, order
from verify.kernel.rules.goals import Goal
from verify.prover.boxes.engine import Attempts, Search, Stuck, size
from verify.prover.boxes.points import rational_ends
from verify.prover.boxes.subdivision import by_ranges

Plan = tuple[tuple[str, Any], ...]  # a plan for each variable of a group as its least; none if the signs already show
_MOST_ROUNDS = 6
_MOST_TERMS_TRIED = 100_000


def on_an_orthant(search: Search, goal: Goal, depth: int) -> Attempts:
    found = search.once(_planned, search, goal, min(depth, 1)) if len(goal.domains) > 1 else None
    if found is not None:
        try:
            yield _shifted(search, goal, *found)
        except Stuck:
            return


def _planned(search: Search, goal: Goal, effort: int) -> tuple[list[tuple[str, Expr, int]], Plan] | None:
    """The corner and direction for each variable, and the plan that works from there."""
    search.spend(20 * size(goal.literal.expr))
    top, bottom, atoms = as_polynomials(goal.literal.expr, goal.box, rewrite=False)
    if not bottom.is_constant() or any(atom.op != "variable" for atom in atoms) or len(atoms) < 2:
        return None
    if math.comb(int(top.total_degree()) + len(atoms), len(atoms)) > _MOST_TERMS_TRIED // 4:
        return None
    names, generators = [atom.payload for atom in atoms], top.context().gens()
    for corners in _corners(goal, names):
        shifts = [to_fmpq(at.payload) + side * g for (_, at, side), g in zip(corners, generators, strict=True)]
        planner = _Planner(search, names, _MOST_TERMS_TRIED if effort else _MOST_TERMS_TRIED // 20)
        if (plan := planner.plan((top / bottom).compose(*shifts))) is not None:
            return corners, plan
    return None


def _corners(goal: Goal, names: Sequence[str]) -> list[list[tuple[str, Expr, int]]]:
    box, choices = goal.box, []
    if all((lower := rational_ends(box[name])[0]) is not None and lower >= 0 for name in names):
        choices.append([(name, ZERO, 1) for name in names])
    for preferred in (1, -1):
        corner = []
        for name in names:
            ends = [(name, box[name].lower, 1), (name, box[name].upper, -1)][::preferred]
            corner += [(name, at, side) for name, at, side in ends if at is not None and at.op == "number"][:1]
        if len(corner) == len(names) and corner not in choices:
            choices.append(corner)
    return choices


class _Planner:
    def __init__(self, search: Search, names: Sequence[str], allowance: int) -> None:
        self._search, self._names, self._allowance = search, names, allowance

    def plan(self, polynomial: fmpq_mpoly) -> Plan | None:
        """First by sorting all the variables, over and over; then by trying pairs."""
        everything = tuple(range(len(self._names)))
        tries = [(2 * len(everything) - 2, everything), *((rounds, None) for rounds in range(1, _MOST_ROUNDS + 1))]
        return next(
            (plan for rounds, rest in tries if (plan := self._plan(polynomial, rounds, rest)) is not None), None
        )

    def _plan(self, polynomial: fmpq_mpoly, rounds: int, unsorted: tuple[int, ...] | None) -> Plan | None:
        self._allowance -= len(polynomial) + 20
        self._search.spend(len(polynomial) * 2 + 20)
        values = polynomial.coeffs()
        if min(values, default=0) >= 0:
            return ()
        if not rounds or self._allowance < 0 or sum(values) < 0:
            return None
        generators, everything = polynomial.context().gens(), tuple(range(len(self._names)))
        groups = combinations(everything, 2) if unsorted is None else [unsorted if len(unsorted) > 1 else everything]
        for group in groups:
            plans = {}
            for least in group:
                others = tuple(i for i in group if i != least)
                moved = polynomial.compose(
                    *(g + generators[least] if i in others else g for i, g in enumerate(generators))
                )
                if (plan := self._plan(moved, rounds - 1, None if unsorted is None else others)) is None:
                    break
                plans[self._names[least]] = plan
            else:
                return tuple(plans.items())
        return None


def _shifted(search: Search, goal: Goal, corners: Sequence[tuple[str, Expr, int]], plan: Plan) -> Step:
    if not corners:
        return _ordered(search, goal, plan)
    (name, at, side), interval, same = corners[0], goal.box[corners[0][0]], variable(corners[0][0])
    reached = (at is interval.lower and not interval.lower_open) or (at is interval.upper and not interval.upper_open)
    ray = Interval(ZERO, None, lower_open=not reached)
    if at is ZERO and side > 0 and interval == ray:
        return _shifted(search, goal, corners[1:], plan)
    value, inverse = (
        (same, same) if at is ZERO and side > 0 else (at + same, same - at) if side > 0 else (at - same,) * 2
    )
    then = partial(_shifted, search, corners=corners[1:], plan=plan)
    return search.by(change, goal, 0, then=then, name=name, value=value, inverse=inverse, interval=ray)


def _ordered(search: Search, goal: Goal, plan: Plan) -> Step:
    if plan:

        def then(case: Goal) -> Step:
            return _ordered(search, case, next(rest for least, rest in plan if least not in case.origin))

        return search.by(order, goal, 0, then=then, names=[name for name, _ in plan])
    search.spend(30 * size(goal.literal.expr))
    if step := by_ranges(goal) or by_ranges(goal, order=2):
        return step
    expanded = simplify(goal.literal.expr)
    if by_ranges(Goal((goal.literal._replace(expr=expanded),), goal.domains)) is None:
        raise Stuck(goal, "the coefficients do not show the sign")
    return search.by(rewrite, goal, 0, literal=0, value=expanded)
