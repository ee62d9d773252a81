"""Several variables: trade the awkward parts of a formula for simpler bounds that touch where it does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice, pairwise
from math import factorial
from operator import mul

from verify.arithmetic.factors import factor
from verify.formula import ONE, ZERO, Expr, formal_derivative, postorder, sqrt, substitute, total, variable
from verify.kernel.algebra import simplify
from verify.kernel.rules.boxes.algebra_rules import terms
from verify.kernel.rules.goals import Goal, replaced
from verify.prover.boxes.algebra import is_rational, summands
from verify.prover.boxes.calculus import vanishes
from verify.prover.boxes.engine import Attempts, Search, size
from verify.prover.boxes.points import Point, generic_values, keeps_sign, sign_at, value_at

_MOST_FUNCTIONS, _MOST_DEGREE, _MOST_CHAINS = 3, 5, 2


def decoupled(search: Search, goal: Goal, depth: int) -> Attempts:
    """Absorb the one term f(x) g(y) into a square, which leaves an inequality in x and one in y."""
    if len(goal.domains) == 2:
        for parts in search.once(_decouplings, search, goal, work=60 * size(goal.literal.expr)):
            yield search.attempt(terms, goal, depth, parts=parts)


def _decouplings(search: Search, goal: Goal) -> list[list[Expr]]:
    expr, (x, y) = goal.literal.expr, goal.box
    content, factors = factor(total(t for t in summands(expr) if len(t.variables) > 1), goal.box, rewrite=False)
    if not content or any(len(base.variables) > 1 for base, _ in factors):
        return []
    f, g = (reduce(mul, (b**k for b, k in factors if (x in b.variables) == first), ONE) for first in (True, False))
    found = []
    for point in _touching_points(search, goal):
        bends = [
            formal_derivative(expr, name, 2) / formal_derivative(part, name) ** 2 for name, part in ((x, f), (y, g))
        ]
        balance = substitute(sqrt(bends[0] / bends[1]), point)
        weight = simplify(balance) if sign_at(balance, {}) == 1 else ONE
        square = abs(content) / (2 * weight) * (weight * f + (g if content > 0 else -g)) ** 2
        parts = [simplify(substitute(expr - square, {name: point[name]}), goal.box) for name in (x, y)]
        if all(keeps_sign(part, goal) > 0 or part is ZERO for part in parts):
            found.append([*parts, square])
    return found


def _touching_points(search: Search, goal: Goal) -> list[Point]:
    return [point for point in search.survey(goal).zeros[:4] if sign_at(goal.literal.expr, point) == 0][:1]


def by_tangents(search: Search, goal: Goal, depth: int) -> Attempts:
    """Jensen's argument: the terms in each single variable lie above their tangent at a mean of the variables."""
    for parts in search.once(_tangent_gaps, goal, work=40 * size(goal.literal.expr)):
        yield search.attempt(terms, goal, depth, parts=parts)


def _tangent_gaps(goal: Goal) -> list[list[Expr]]:
    expr = goal.literal.expr
    means = [node.args[0] for node in postorder(expr) if _is_function(node) and len(node.args[0].variables) > 1]
    if not means:
        return []
    mean, gaps = means[0], []
    # The mean and the other variables are held at constants, which drop out of the gap.
    fixed = {name: generic_values(span)[0] for name, span in goal.domains}
    for name in goal.box:
        alone = replaced(expr, mean, substitute(mean, fixed))
        alone = substitute(alone, {other: at for other, at in fixed.items() if other != name})
        height, slope = (substitute(part, {name: mean}) for part in (alone, formal_derivative(alone, name)))
        gaps.append(alone - height - slope * (variable(name) - mean))
    return [gaps] if vanishes(expr - total(gaps), goal) and all(keeps_sign(gap, goal) > 0 for gap in gaps) else []


def through_bounds(search: Search, goal: Goal, depth: int) -> Attempts:
    """Replace each function in turn by a rational bound, in the direction that lowers the formula."""
    for chain in search.once(_chains, search, goal) if len(goal.domains) > 1 else ():
        drops = [higher - lower for higher, lower in pairwise(chain)]
        yield search.attempt(terms, goal, depth, parts=[*drops, chain[-1]])


def _chains(search: Search, goal: Goal) -> list[list[Expr]]:
    """Falling sequences of formulas, from the goal's own to a rational one that still seems positive."""
    expr = goal.literal.expr
    functions = [node for node in postorder(expr, lambda n: () if _is_function(n) else n.args) if _is_function(node)]
    if not 0 < len(functions) <= _MOST_FUNCTIONS:
        return []
    search.spend(200 * size(expr))
    points = _touching_points(search, goal)
    choices = [(node, [*_taylor_polynomials(node, points), *_chords(node, goal)]) for node in functions]
    return list(islice(_descents(search, goal, expr, choices), _MOST_CHAINS))


def _is_function(node: Expr) -> bool:
    return not is_rational(node.with_args(*(variable("?") if arg.variables else arg for arg in node.args)))


def _descents(
    search: Search, goal: Goal, expr: Expr, choices: Sequence[tuple[Expr, list[Expr]]]
) -> Iterator[list[Expr]]:
    if not choices:
        yield [expr]
        return
    node, bounds = choices[0]
    for bound in bounds:
        lower = replaced(expr, node, bound)
        search.spend(30 * size(lower))
        if keeps_sign(expr - lower, goal) > 0 and keeps_sign(lower, goal) > 0:
            yield from ([expr, *rest] for rest in _descents(search, goal, lower, choices[1:]))


def _taylor_polynomials(node: Expr, points: Sequence[Point]) -> Iterator[Expr]:
    """In the function's argument, around its value at a touching point."""
    argument = node.args[0]
    outer = replaced(node, argument, variable("?"))
    for point in points if outer.variables == {"?"} and is_rational(argument) else ():
        centre, polynomial = simplify(substitute(argument, point)), ZERO
        for degree in range(_MOST_DEGREE + 1):
            derivative = substitute(formal_derivative(outer, "?", degree), {"?": centre})
            if value_at(derivative, {}) is None:
                break
            if (coefficient := simplify(derivative / factorial(degree))) is not ZERO:
                polynomial = simplify(polynomial + coefficient * (argument - centre) ** degree)
                yield polynomial


def _chords(node: Expr, goal: Goal) -> Iterator[Expr]:
    """The chord of the function across one side of the box, and the reciprocal of its reciprocal's chord."""
    for name, interval in goal.domains:
        lower, upper = interval.lower, interval.upper
        if name in node.variables and lower is not None and upper is not None:
            first, last = (simplify(substitute(node, {name: end}), goal.box) for end in (lower, upper))
            if is_rational(first) and is_rational(last):
                share = (variable(name) - lower) / (upper - lower)
                yield simplify(first + share * (last - first))
                if ZERO not in (first, last):
                    yield simplify(1 / (1 / first + share * (1 / last - 1 / first)))
