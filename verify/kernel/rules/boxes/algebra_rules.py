"""Rules that rest on an exact identity. The formulas that a step brings in have to be defined on the box."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import mul

from verify.kernel.algebra.questions import is_zero
from verify.kernel.rejection import require
from verify.kernel.rules.goals import Goal, Literal, clauses_of, defined, goal_of, goals_of, opposite, positive
from verify.kernel.terms.building import ONE, Ne, Not, log, total
from verify.kernel.terms.rewriting import substitute
from verify.kernel.terms.tree import Expr, variable


def _require_equal(left: Expr, right: Expr, goal: Goal) -> None:
    require(is_zero(left - right, goal.box), "an identity does not hold")


def identity(goal: Goal, *, literal: int) -> list[Goal]:
    """The two sides are equal."""
    expr, strict = goal.literals[literal]
    require(not strict and is_zero(expr, goal.box), "the two sides are not identical")
    return []


def rewrite(goal: Goal, *, literal: int, value: Expr) -> list[Goal]:
    """Another form of the same function."""
    old = goal.literals[literal]
    _require_equal(old.expr, value, goal)
    literals = [Literal(value, old.strict) if kept == old else kept for kept in goal.literals]
    return [goal_of(literals, goal.box), *defined([value], goal.box)]


def factor(goal: Goal, *, factors: Sequence[tuple[Expr, int]]) -> list[Goal]:
    """A product of squares and of factors that are not negative."""
    (expr, strict), box = goal.literal, goal.box
    _require_equal(expr, reduce(mul, (base**power for base, power in factors), ONE), goal)
    premises = []
    for base, power in factors:
        if power % 2:
            premises.append(positive(base, box, strict=strict or power < 0))
        elif strict or power < 0:
            premises += goals_of(Ne(base, 0), box)
    return premises + defined((base for base, _ in factors), box)


def terms(goal: Goal, *, parts: Sequence[Expr]) -> list[Goal]:
    """A sum of parts that are not negative, of which the first is positive if need be."""
    (expr, strict), box = goal.literal, goal.box
    require(bool(parts), "the sum is empty")
    _require_equal(expr, total(parts), goal)
    return [positive(part, box, strict=strict and not i) for i, part in enumerate(parts)] + defined(parts, box)


def compare(goal: Goal, *, left: Expr, right: Expr, power: int) -> list[Goal]:
    """Compare the two sides through a power of each, or through their logarithms if the power is 0."""
    (expr, strict), box = goal.literal, goal.box
    require(power >= 0, "the power is negative")
    _require_equal(expr, left - right, goal)
    signs = (
        [positive(left, box, strict=False)] if power else [positive(side, box, strict=True) for side in (left, right)]
    )
    gap = left**power - right**power if power else log(left) - log(right)
    return [*signs, positive(gap, box, strict=strict), *defined([left, right], box)]


def quadratic(goal: Goal, *, value: Expr, parts: Sequence[Expr], one_sided: bool) -> list[Goal]:
    """c + b u + a u^2 with a, c >= 0 and b^2 <= 4ac. If u is ``one_sided``, that is u >= 0, then b >= 0 does too."""
    (expr, strict), box, (c, b, a) = goal.literal, goal.box, parts
    _require_equal(expr, c + b * value + a * value**2, goal)
    signs = [positive(a, box, strict=False), positive(c, box, strict=strict)]
    gap = [Literal(4 * a * c - b**2, strict)]
    if one_sided:
        signs.append(positive(value, box, strict=False))
        gap.append(Literal(b, False))
    return [*signs, goal_of(gap, box), *defined([value, *parts], box)]


def combine(goal: Goal, *, literal: int, other: int, value: Expr, strict: bool) -> list[Goal]:
    """Where the other literal is false, adding a multiple of it lowers this one; strictly so, if ``strict``."""
    require(literal != other, "a literal cannot be combined with itself")
    target, spent, box = goal.literals[literal], goal.literals[other], goal.box
    require(not (strict and spent.strict), "a false strict inequality may still be an equality")
    lowered = Literal(target.expr + value * spent.expr, target.strict and not strict)
    rest = [kept for kept in goal.literals if kept != target]
    is_zero_there = spent.strict and Literal(opposite(spent.expr), True) in rest
    sign = [] if is_zero_there else [goal_of([Literal(value, strict), *rest], box)]
    return [*sign, goal_of([lowered, *rest], box), *defined([value], box)]


def eliminate(goal: Goal, *, literal: int, other: int, name: str, value: Expr, slope: Expr) -> list[Goal]:
    """Where two opposite literals are both false they are zero, and that fixes one variable."""
    first, second, box = goal.literals[literal], goal.literals[other], goal.box
    require(name not in value.variables, "the value depends on the variable itself")
    _require_equal(first.expr, -second.expr, goal)
    _require_equal(first.expr, slope * (variable(name) - value), goal)
    kept = [
        Literal(substitute(e, {name: value}), strict) for e, strict in goal.literals if e not in (first[0], second[0])
    ]
    (outside,) = clauses_of(Not(box[name].bounds_on(value)))
    moved = goal_of([*kept, *outside], box)
    return [
        Goal(moved.literals, moved.domains, {name: value}),
        *goals_of(Ne(slope, 0), box),
        *defined([value, slope], box),
    ]
