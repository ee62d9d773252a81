"""Kinks, and goals with several literals."""

from __future__ import annotations

from contextlib import suppress
from itertools import combinations as pairs
from itertools import permutations

from verify.arithmetic import precision
from verify.arithmetic.factors import as_polynomials, coefficients, from_polynomial
from verify.certificates.writing import Step
from verify.formula import ONE, Expr, floor, formal_derivative, number, substitute, variable
from verify.kernel.algebra import is_zero, simplify
from verify.kernel.numbers.ranges import fraction_of, range_of
from verify.kernel.rules.boxes.algebra_rules import combine, eliminate
from verify.kernel.rules.boxes.case_rules import (
    cases,
    first_kink,
    fraction,
    is_whole,
    keep,
    peel,
    residues,
    split,
    steps,
)
from verify.kernel.rules.boxes.numeric_rules import enclosing_cell, end_of
from verify.kernel.rules.goals import Goal, Literal, opposite
from verify.kernel.terms.records import Floor, smoothness_of
from verify.prover.boxes.engine import Attempts, Search, Stuck, size
from verify.prover.boxes.guesses import solutions
from verify.prover.boxes.integers import is_short, one_by_one
from verify.prover.boxes.points import BITS, keeps_sign, lies_strictly_in, value_at
from verify.prover.boxes.subdivision import Subdivision

_MOST_STEPS = 200
_MOST_DEGREE, _MOST_TERMS = 24, 200  # of polynomials that are divided


def without_kinks(search: Search, goal: Goal, depth: int) -> Step:
    if goal.domains and not search.survey(goal).zeros:
        with suppress(Stuck):
            return Subdivision(search, goal).run(cells=12 * 4**depth, finest=12)
    node = first_kink(goal)
    assert node is not None
    if not isinstance(rounding := smoothness_of(node), Floor):
        return search.by(cases, goal, depth, value=node)
    for step in _roundings(search, goal, depth, node.args[0] if rounding.side > 0 else -node.args[0]):
        if step is not None:
            return step
    raise Stuck(goal, f"{node} takes too many values")


def _roundings(search: Search, goal: Goal, depth: int, u: Expr) -> Attempts:
    box = goal.box
    whole = sorted(name for name in u.variables if box[name].integer)
    if is_whole(level := simplify(floor(u), box), box):
        yield search.attempt(steps, goal, depth, value=level, count=1)
    for name in whole:
        if is_short(box[name]):
            yield one_by_one(search, goal, depth, name)
        slope = simplify(formal_derivative(u, name))
        if slope.op == "number" and 1 < slope.payload.denominator <= 60:
            yield search.attempt(residues, goal, depth, name=name, count=slope.payload.denominator)
    with precision(4 * BITS):
        span = range_of(u, enclosing_cell(goal))
        few = span.bounded and span.upper - span.lower < _MOST_STEPS
    if goal.domains:
        yield search.attempt(fraction, goal, 0 if few else depth)
    if few:
        first, last = fraction_of(span.lower) // 1, fraction_of(span.upper) // 1
        yield search.by(steps, goal, depth, value=number(first), count=last - first + 1)
    for name in whole:
        yield one_by_one(search, goal, depth, name)


def fewer_literals(search: Search, goal: Goal, depth: int) -> Attempts:
    useful = sorted(search.survey(goal).useful)
    for index in useful:
        yield search.attempt(keep, goal, depth, literals=[index])
    if 1 < len(useful) < len(goal.literals):
        yield search.attempt(keep, goal, depth, literals=useful)


def thresholds(search: Search, goal: Goal, depth: int) -> Attempts:
    """Cut a variable where a condition on it alone changes."""
    for expr, _ in goal.literals if len(goal.domains) > 1 else ():
        for name in sorted(expr.variables) if len(expr.variables) == 1 else ():
            for root in solutions(expr, name):
                if value_at(root, {}) is not None and lies_strictly_in(root := simplify(root), goal.box[name]):
                    yield search.attempt(split, goal, depth, name=name, parts=[root], apart=True)
                    return
            for inward in (1, -1):
                end, is_open = end_of(goal.box[name], inward)
                if end is not None and not is_open and is_zero(substitute(expr, {name: end})):
                    yield search.attempt(peel, goal, depth, name=name, inward=inward)
                    return


def equations(search: Search, goal: Goal, depth: int) -> Attempts:
    """Solve a hypothesis of equality for one variable."""
    for (i, first), (j, second) in pairs(enumerate(goal.literals), 2):
        if first.strict and second == Literal(opposite(first.expr), True):
            for name in sorted(first.expr.variables, reverse=True):
                search.spend(20 * size(first.expr))
                parts = coefficients(first.expr, name)
                if parts is not None and len(parts) == 2:
                    value = simplify(-parts[0] / parts[1])
                    yield search.attempt(
                        eliminate, goal, depth, literal=i, other=j, name=name, value=value, slope=parts[1]
                    )


def multiples(search: Search, goal: Goal, depth: int) -> Attempts:
    """A literal that is a multiple of a quantity which the hypotheses make zero."""
    for (i, target), (j, spent) in permutations(enumerate(goal.literals), 2):
        if spent.strict and not target.strict and Literal(opposite(spent.expr), True) in goal.literals:
            for value in _cancelling(search, target.expr, spent.expr, goal):
                if is_zero(target.expr + value * spent.expr, goal.box):
                    yield search.attempt(combine, goal, depth, literal=i, other=j, value=value, strict=False)


def _cancelling(search: Search, target: Expr, spent: Expr, goal: Goal) -> list[Expr]:
    return search.once(_multipliers, target, spent, goal, work=40 * (size(target) + size(spent)))


def combinations(search: Search, goal: Goal, depth: int) -> Attempts:
    """Add to one literal the multiple of another that cancels most of it."""
    if len(goal.literals) > 5:
        return
    for (i, target), (j, spent) in sorted(permutations(enumerate(goal.literals), 2), key=lambda p: -size(p[0][1].expr)):
        free_sign = spent.strict and Literal(opposite(spent.expr), True) in goal.literals
        for value in _cancelling(search, target.expr, spent.expr, goal):
            if free_sign or keeps_sign(value, goal) > 0 or (value.variables and len(goal.literals) > 2):
                for strict in (True, False) if target.strict and not spent.strict else (False,):
                    yield search.attempt(combine, goal, depth, literal=i, other=j, value=value, strict=strict)


def _multipliers(target: Expr, spent: Expr, goal: Goal) -> list[Expr]:
    """For each atom, the multiple that cancels its highest power."""
    mark = variable("?")
    top, _, atoms = as_polynomials(target + mark * spent, goal.box)
    if mark not in atoms or top.total_degree() > _MOST_DEGREE or len(top) > _MOST_TERMS:
        return [ONE]
    place = atoms.index(mark)
    first, second = top.subs({place: 0}), top.derivative(place)
    found = []
    for index in range(len(atoms)):
        degree = second.degrees()[index]
        if 0 < degree <= first.degrees()[index]:
            a, b = first, second
            for _ in range(degree):
                a, b = a.derivative(index), b.derivative(index)
            found.append(simplify(-from_polynomial(a, atoms) / from_polynomial(b, atoms), goal.box))
    quotient = first // second if not second.is_zero() else second
    if not quotient.is_zero():
        found.append(from_polynomial(-quotient, atoms))
    return list(dict.fromkeys([*found, ONE]))
