"""Reshaping the box: new variables, diagonals, curves and halves."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, permutations, product

from verify.arithmetic import precision, to_fraction
from verify.arithmetic.exact import simplify
from verify.formula import ZERO, Expr, Interval, closed, number, postorder, substitute, variable
from verify.prover.checker.case_rules import change, order, sides, split
from verify.prover.checker.goals import Goal
from verify.prover.checker.numeric_rules import enclosing_cell
from verify.prover.checker.ranges import hull, range_of
from verify.prover.search.algebra import idle_variables
from verify.prover.search.calculus import vanishes
from verify.prover.search.engine import Attempts, Search, size, weight
from verify.prover.search.guesses import solutions
from verify.prover.search.points import BITS, generic_points, lies_strictly_in, value_at
from verify.prover.search.subdivision import middle

_NEW = variable("?")


def in_new_variables(search: Search, goal: Goal, depth: int) -> Attempts:
    """Name a combination of the variables on which alone the inequality depends, or their ratio if it scales."""
    if len(goal.domains) > 1:
        for name, value, inverse in search.once(_changes, goal, work=60 * weight(goal)):
            yield search.attempt(
                change, goal, depth, name=name, value=value, inverse=inverse, interval=_image(inverse, goal)
            )


def _changes(goal: Goal) -> list[tuple[str, Expr, Expr]]:
    expr = goal.literal.expr
    parts = [node for node in postorder(expr) if len(node.variables) > 1 and size(node) <= 8 and node is not expr]
    pairs = [(variable(a), variable(b)) for a, b in combinations(goal.box, 2)]
    for inverse in dict.fromkeys([*parts[:6], *(form for a, b in pairs for form in (a - b, a / b))]):
        name = min(inverse.variables)
        for solution in islice(solutions(inverse, name, _NEW), 1):
            value = substitute(solution, {_NEW.payload: variable(name)})
            if idle_variables(substitute(expr, {name: value}), goal):
                return [(name, value, inverse)]
    if len(pairs) == 1 and _scales(goal):
        a, b = pairs[0]
        return [(a.payload, a * b, a / b)]
    return []


def _scales(goal: Goal) -> bool:
    expr = goal.literal.expr
    ratio = substitute(expr, {name: 2 * variable(name) for name in goal.box}) / expr
    values = [value for point in islice(generic_points(goal), 5) if (value := value_at(ratio, point)) is not None]
    return len(values) > 2 and all(value.overlaps(values[0]) for value in values)


def _image(expr: Expr, goal: Goal) -> Interval:
    """An interval that should hold the formula's values: exact if they are extreme at corners."""
    with precision(BITS):
        span = range_of(expr, enclosing_cell(goal))
    names = sorted(expr.variables)
    ends = [(goal.box[name].lower, goal.box[name].upper) for name in names]
    corners = [
        substitute(expr, dict(zip(names, at, strict=True))) for at in product(*ends) if all(e is not None for e in at)
    ]  # type: ignore[arg-type]
    known = [(to_fraction(value), corner) for corner in corners if (value := value_at(corner, {})) is not None]

    def end(bound: object) -> Expr | None:
        if not bound.is_finite():
            return None
        near = (corner for value, corner in known if abs(value - to_fraction(bound)) < 2**-40)
        return simplify(next(near, number(to_fraction(bound))))

    lower, upper = end(span.lower), end(span.upper)
    if lower is ZERO or upper is ZERO:
        return Interval(lower, upper, span.nonzero and lower is ZERO, span.nonzero and upper is ZERO)
    return closed(lower, upper)


def across_diagonals(search: Search, goal: Goal, depth: int) -> Attempts:
    """Where the sides meet on a diagonal, make it a face."""
    expr, box = goal.literal.expr, goal.box
    on_main = len(box) > 2 and vanishes(substitute(expr, dict.fromkeys(box, variable(min(box)))), goal)
    for name, second in combinations(box, 2):
        on_diagonal = substitute(expr, {name: variable(second)})
        if on_main or vanishes(on_diagonal, goal) or idle_variables(on_diagonal, goal):
            yield search.attempt(order, goal, depth, name=name, second=second)
            if box[name].upper is not None and box[name] == box[second]:
                yield search.attempt(sides, goal, depth, name=name, value=variable(second))


def along_guards(search: Search, goal: Goal, depth: int) -> Attempts:
    """Make the boundary of a condition a face."""
    for guard in sorted((expr for expr, _ in goal.literals if len(expr.variables) > 1), key=size)[:2]:
        for name, curve in islice(_boundaries(guard, goal), 1):
            if curve.op == "variable":
                yield search.attempt(order, goal, depth, name=name, second=curve.payload)
            yield search.attempt(sides, goal, depth, name=name, value=curve)


def _boundaries(guard: Expr, goal: Goal) -> Iterator[tuple[str, Expr]]:
    for name, second in permutations(sorted(guard.variables), 2):
        if vanishes(substitute(guard, {name: variable(second)}), goal):
            yield name, variable(second)
    for name in sorted(guard.variables) if size(guard) <= 12 else ():
        yield from ((name, simplify(curve, goal.box)) for curve in solutions(guard, name))


def halved(search: Search, goal: Goal, depth: int) -> Attempts:
    """Cut at a point where the sides touch, or else halve the widest side."""
    if len(goal.domains) < 2:
        return
    for point in [*search.survey(goal).zeros, dict.fromkeys(goal.box, ZERO)]:
        for name, interval in goal.domains:
            if size(point[name]) == 1 and point[name].op == "number" and point[name].payload in (0, 1, -1):
                if lies_strictly_in(point[name], interval):
                    yield search.attempt(split, goal, depth, name=name, parts=[point[name]], apart=False)
                    return
    with precision(BITS):
        spans = {name: hull(interval) for name, interval in goal.domains}
        name = max(spans, key=lambda name: float(spans[name].upper - spans[name].lower))
    yield search.attempt(split, goal, depth, name=name, parts=[number(middle(spans[name]))], apart=False)
