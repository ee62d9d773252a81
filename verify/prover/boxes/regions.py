"""Reshaping the box: diagonals, curves and halves."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, permutations, product

from verify.arithmetic import precision
from verify.formula import ZERO, Expr, number, postorder, substitute, variable
from verify.kernel.algebra import is_zero, simplify
from verify.kernel.numbers.ranges import fraction_of, hull
from verify.kernel.rules.boxes.case_rules import order, peel, sides, split
from verify.kernel.rules.boxes.numeric_rules import end_of
from verify.kernel.rules.goals import Goal
from verify.prover.boxes.algebra import idle_variables
from verify.prover.boxes.calculus import vanishes
from verify.prover.boxes.engine import Attempts, Search, size
from verify.prover.boxes.guesses import solutions
from verify.prover.boxes.points import BITS, lies_strictly_in, rational_ends
from verify.prover.boxes.subdivision import middle


def across_diagonals(search: Search, goal: Goal, depth: int) -> Attempts:
    """Where the sides meet on a diagonal, make it a face."""
    expr, box = goal.literal.expr, goal.box
    on_main = len(box) > 2 and vanishes(substitute(expr, dict.fromkeys(box, variable(min(box)))), goal)
    for name, second in combinations(box, 2):
        on_diagonal = substitute(expr, {name: variable(second)})
        if on_main or vanishes(on_diagonal, goal) or idle_variables(on_diagonal, goal):
            yield search.attempt(order, goal, depth, names=[name, second])
            if box[name].upper is not None and box[name] == box[second]:
                yield search.attempt(sides, goal, depth, name=name, value=variable(second))


def along_guards(search: Search, goal: Goal, depth: int) -> Attempts:
    """Make the boundary of a condition a face."""
    for guard in sorted((expr for expr, _ in goal.literals if len(expr.variables) > 1), key=size)[:2]:
        for name, curve in islice(_boundaries(guard, goal), 1):
            if curve.op == "variable":
                yield search.attempt(order, goal, depth, names=[name, curve.payload])
            yield search.attempt(sides, goal, depth, name=name, value=curve)


def _boundaries(guard: Expr, goal: Goal) -> Iterator[tuple[str, Expr]]:
    for name, second in permutations(sorted(guard.variables), 2):
        if vanishes(substitute(guard, {name: variable(second)}), goal):
            yield name, variable(second)
    for name in sorted(guard.variables) if size(guard) <= 12 else ():
        yield from ((name, simplify(curve, goal.box)) for curve in solutions(guard, name))


def off_singular_faces(search: Search, goal: Goal, depth: int) -> Attempts:
    """A power with a moving exponent has no logarithm where its base vanishes, so such a face goes apart."""
    bases = [node.args[0] for node in postorder(goal.literal.expr) if node.op == "pow" and node.args[1].variables]
    for base, (name, interval), inward in product(bases if len(goal.domains) > 1 else (), goal.domains, (1, -1)):
        end, is_open = end_of(interval, inward)
        if end is not None and not is_open and is_zero(substitute(base, {name: end})):
            yield search.attempt(peel, goal, depth, name=name, inward=inward)
            return


def halved(search: Search, goal: Goal, depth: int) -> Attempts:
    """Cut at a point where the sides touch, or else halve the widest side."""
    if len(goal.domains) == 1 and None not in rational_ends(goal.domains[0][1]):
        return
    for point in [*search.survey(goal).zeros, dict.fromkeys(goal.box, ZERO)]:
        for name, interval in goal.domains:
            if point[name].payload in (0, 1, -1) and lies_strictly_in(point[name], interval):
                yield search.attempt(split, goal, depth, name=name, parts=[point[name]], apart=False)
                return
    with precision(BITS):
        spans = {name: hull(interval) for name, interval in goal.domains}
        name = max(spans, key=lambda name: float(spans[name].upper - spans[name].lower))
    yield search.attempt(split, goal, depth, name=name, parts=[number(fraction_of(middle(spans[name])))], apart=False)
