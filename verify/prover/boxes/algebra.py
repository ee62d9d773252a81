"""Rewriting one inequality: factors, sums, squares and logarithms."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import reduce
from operator import mul
from typing import Any

from verify.arithmetic.factors import as_polynomials, coefficients, factor, from_polynomial
from verify.formula import ZERO, Expr, number, postorder, rational_value, substitute, total, variable
from verify.kernel.algebra import simplify
from verify.kernel.rules.boxes import algebra_rules as rules
from verify.kernel.rules.goals import Goal, opposite
from verify.prover.boxes.engine import Attempts, Search, size
from verify.prover.boxes.points import generic_points, generic_values, keeps_sign, rational_ends, value_at

_EXACT_WORK = 30  # for each node of a formula that is put in normal form
_LARGEST = 3000


def simplified(search: Search, expr: Expr, goal: Goal) -> Expr:
    return search.once(_simplified, expr, goal.domains, work=_EXACT_WORK * size(expr))


def _simplified(expr: Expr, domains: tuple[tuple[str, object], ...]) -> Expr:
    return simplify(expr, dict(domains))  # type: ignore[arg-type]


def idle_variables(expr: Expr, goal: Goal) -> list[str]:
    """The variables on which the formula seems not to depend."""
    point = next(generic_points(goal))
    value, idle = value_at(expr, point), []
    for name in sorted(expr.variables):
        moved = (value_at(expr, {**point, name: other}) for other in generic_values(goal.box[name])[2::-1])
        if value is not None and all(other is not None and other.overlaps(value) for other in moved):
            idle.append(name)
    return idle


def fewer_variables(search: Search, goal: Goal, depth: int) -> Attempts:
    for index, (expr, _) in enumerate(goal.literals):
        if search.once(idle_variables, expr, goal, work=4 * size(expr) * len(goal.domains)):
            simple = simplified(search, expr, goal)
            if simple.variables < expr.variables:
                yield search.attempt(rules.rewrite, goal, depth, literal=index, value=simple)
                return


def factored(search: Search, goal: Goal, depth: int) -> Attempts:
    """Clear denominators and take the factors one by one, first with the functions as typed."""
    expr = goal.literal.expr
    for rewrite in (False,) if is_rational(expr) else (False, True):
        factors = search.once(_signed_factors, goal, rewrite, work=2 * _EXACT_WORK * size(expr))
        if factors and all(base is not expr for base, _ in factors):
            yield search.attempt(rules.factor, goal, depth, factors=factors)


def is_rational(expr: Expr) -> bool:
    return all(
        node.op in ("add", "sub", "mul", "div", "neg", "variable")
        or not node.variables
        or (node.op == "pow" and node.args[1].op == "number" and node.args[1].payload.denominator == 1)
        for node in postorder(expr)
    )


def _signed_factors(goal: Goal, rewrite: bool) -> list[tuple[Expr, int]]:
    """Each odd factor turned to be positive. Those that change sign stay together."""
    expr = goal.literal.expr
    content, found = factor(expr, goal.box, rewrite=rewrite)
    factors, mixed = [], []
    for base, power in found:
        sign = keeps_sign(base, goal) if power % 2 else 1
        if sign:
            factors.append((base if sign > 0 else -base, power))
            content *= sign
        else:
            mixed.append(base if power == 1 else base**power)
    if not content or (content < 0 and not mixed) or sum(size(base) for base, _ in found) > _LARGEST:
        return []
    if len(found) == 1 and found[0][1] == 1 and not (is_rational(expr) or size(found[0][0]) < size(expr) - 1):
        return []
    if mixed:
        if not factors:
            return []
        factors.append((reduce(mul, mixed) if content > 0 else -reduce(mul, mixed), 1))
    return factors if abs(content) == 1 else [*factors, (number(abs(content)), 1)]


def summands(expr: Expr) -> list[Expr]:
    found, waiting = [], [(expr, True)]
    while waiting:
        node, plus = waiting.pop()
        if node.op in ("add", "sub", "neg"):
            waiting += [
                (arg, plus == (node.op == "add" or (node.op == "sub" and not i))) for i, arg in enumerate(node.args)
            ]
        else:
            found.append(node if plus else opposite(node))
    return found[::-1]


def term_by_term(search: Search, goal: Goal, depth: int) -> Attempts:
    """Set aside the terms that are positive anyway."""
    terms = summands(goal.literal.expr)
    signs = [keeps_sign(term, goal) for term in terms]
    if len(terms) > 12:
        return
    if len(terms) > 1 and all(sign > 0 for sign in signs):
        for first in range(len(terms)) if goal.literal.strict else [0]:
            yield search.attempt(rules.terms, goal, depth, parts=terms[first:] + terms[:first])
    for point in search.survey(goal).zeros[:1]:
        rises = [term - substitute(term, point) for term in terms if term.variables]
        if len(rises) > 1 and all(keeps_sign(rise, goal) > 0 for rise in rises):
            yield search.attempt(rules.terms, goal, depth, parts=[substitute(goal.literal.expr, point), *rises])
    for index, term in enumerate(terms):
        rest = total(terms[:index] + terms[index + 1 :])
        if signs[index] > 0 and rest is not ZERO and keeps_sign(rest, goal) > 0:
            yield search.attempt(rules.terms, goal, depth, parts=[term, rest])


def by_discriminant(search: Search, goal: Goal, depth: int) -> Attempts:
    """For the first variable, or square of one, in which the formula is a quadratic on an unbounded range."""
    if len(goal.domains) > 1:
        for options in search.once(_quadratics, goal, work=_EXACT_WORK * size(goal.literal.expr))[:1]:
            yield search.attempt(rules.quadratic, goal, depth, **options)


def by_any_discriminant(search: Search, goal: Goal, depth: int) -> Attempts:
    if len(goal.domains) > 1:
        for options in search.once(_quadratics, goal, True, work=_EXACT_WORK * size(goal.literal.expr))[:2]:
            yield search.attempt(rules.quadratic, goal, depth, **options)


def _quadratics(goal: Goal, bounded: bool = False) -> list[dict[str, Any]]:
    found = []
    for name, interval in goal.domains:
        lower, upper = rational_ends(interval)
        is_whole_range = upper is None and lower in (None, 0)
        parts = (coefficients(goal.literal.expr, name) or []) if is_whole_range != bounded else []
        if len(parts) == 3:
            found.append({"value": variable(name), "parts": parts, "one_sided": lower is not None and lower >= 0})
        elif len(parts) == 5 and parts[1] is parts[3] is ZERO:
            found.append({"value": variable(name) ** 2, "parts": parts[::2], "one_sided": True})
    return sorted(found, key=lambda options: options["one_sided"])


def root_degree(node: Expr) -> int:
    exponent = rational_value(node.args[1]) if node.op == "pow" else None
    degree = {"sqrt": 2, "cbrt": 3}.get(node.op, 1 if exponent is None else exponent.denominator)
    return degree if node.variables else 1


def signed_sides(goal: Goal) -> tuple[Expr, Expr]:
    """The positive terms, and the others."""
    terms = [(term, keeps_sign(term, goal) > 0) for term in summands(goal.literal.expr)]
    return total(term for term, plus in terms if plus), total(opposite(term) for term, plus in terms if not plus)


def without_radicals(search: Search, goal: Goal, depth: int) -> Attempts:
    for left, right, power in search.once(_radical_sides, goal, work=2 * _EXACT_WORK * size(goal.literal.expr)):
        yield search.attempt(rules.compare, goal, depth, left=left, right=right, power=power)


def _radical_sides(goal: Goal) -> list[tuple[Expr, Expr, int]]:
    expr = goal.literal.expr
    degree = math.lcm(*(root_degree(node) for node in postorder(expr)))
    if not 1 < degree <= 12:
        return []
    typed = [(expr.args[0], expr.args[1], degree)] if expr.op == "sub" else []
    return [*typed, *list(_isolated_radicals(goal))[:1]]


def _isolated_radicals(goal: Goal) -> Iterator[tuple[Expr, Expr, int]]:
    top, bottom, atoms = as_polynomials(goal.literal.expr, goal.box)
    for index, atom in enumerate(atoms if bottom.is_constant() else ()):
        if root_degree(atom) == 2:
            odd = top.context().from_dict({powers: c for powers, c in top.terms() if powers[index] % 2})
            sides = [from_polynomial(part / bottom, atoms) for part in (top - odd, odd)]
            for left, right in (sides, sides[::-1]):
                if keeps_sign(left, goal) > 0 and keeps_sign(right, goal) <= 0:
                    yield left, -right, 2


def in_logarithms(search: Search, goal: Goal, depth: int) -> Attempts:
    """Products of powers are simpler in logarithms."""
    left, right = signed_sides(goal)
    powers = [node for node in postorder(goal.literal.expr) if node.op == "pow" and node.args[1].variables]
    exponentials = [side for side in (left, right) if side.op == "exp"]
    if (powers or exponentials) and ZERO not in (left, right) and all(len(summands(s)) == 1 for s in (left, right)):
        yield search.attempt(rules.compare, goal, depth, left=left, right=right, power=0)
