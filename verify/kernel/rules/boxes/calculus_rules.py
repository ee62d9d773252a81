"""Rules that follow one variable while the others stay fixed."""

from __future__ import annotations

from dataclasses import replace

from verify.kernel.algebra.questions import is_zero
from verify.kernel.rejection import Rejected, require
from verify.kernel.rules.boxes.numeric_rules import end_of, require_constant, require_constant_ends, with_end
from verify.kernel.rules.goals import Goal, Literal, defined, goal_of, goals_of, positive, replaced
from verify.kernel.terms.building import ZERO
from verify.kernel.terms.derivatives import formal_derivative
from verify.kernel.terms.domains import REALS, Box, Interval
from verify.kernel.terms.records import may_break
from verify.kernel.terms.rewriting import fresh_name, substitute
from verify.kernel.terms.tree import Expr, postorder, variable


def _continuous(expr: Expr, name: str, box: Box) -> list[Goal]:
    """A formula with no kinks is continuous wherever it is defined, except at 0^0 with a moving exponent."""
    nodes = [node for node in postorder(expr) if name in node.variables]
    require(not any(map(may_break, nodes)), "the formula has a kink or a jump")
    powers = [node.args for node in nodes if node.op == "pow" and name in node.args[1].variables]
    return defined([expr], box) + [goal_of([Literal(part, True) for part in parts], box) for parts in powers]


def _interior(interval: Interval) -> Interval:
    return Interval(interval.lower, interval.upper, lower_open=True, upper_open=True)


def monotone(goal: Goal, *, name: str, inward: int, strict: bool) -> list[Goal]:
    """The formula starts at or above zero on one face and does not fall. If ``strict``, it rises from an open end."""
    literal, box = goal.literal, goal.box
    point, is_open = end_of(box[name], inward)
    if point is None:
        raise Rejected("there is no face at infinity")
    require(is_open or not strict, "a strict rise says nothing on the face itself")
    slope = formal_derivative(literal.expr, name) if inward > 0 else -formal_derivative(literal.expr, name)
    inside = {**box, name: _interior(box[name])}
    return [
        positive(literal.expr, box, strict=literal.strict and not strict).at({name: point}),
        positive(slope, inside, strict=strict),
        *_continuous(literal.expr, name, {**box, name: with_end(box[name], inward, point)}),
        *defined([slope], inside),
    ]


def tangent(goal: Goal, *, name: str, value: Expr) -> list[Goal]:
    """A formula that is convex in one variable is least where its slope vanishes."""
    expr, interval = goal.literal.expr, replace(goal.box[name], integer=False)
    box, inside = {**goal.box, name: interval}, {**goal.box, name: _interior(interval)}
    require(name not in value.variables, "the place of the minimum depends on the variable itself")
    slope = formal_derivative(expr, name)
    bend, slope_there = formal_derivative(slope, name), substitute(slope, {name: value})
    require(is_zero(slope_there, box), "the slope does not vanish there")
    return [
        goal.at({name: value}),
        *goals_of(interval.bounds_on(value), box),
        positive(bend, inside, strict=False),
        *_continuous(expr, name, box),
        *defined([value, slope_there], box),
        *defined([slope, bend], inside),
    ]


def concave(goal: Goal, *, name: str) -> list[Goal]:
    """A formula that is concave in one variable is least on one of the two faces."""
    expr, interval = goal.literal.expr, goal.box[name]
    if interval.lower is None or interval.upper is None:
        raise Rejected("there is no face at infinity")
    inside, slope = {**goal.box, name: _interior(interval)}, formal_derivative(expr, name)
    return [
        *(goal.at({name: point}) for point in (interval.lower, interval.upper)),
        positive(-formal_derivative(slope, name), inside, strict=False),
        *_continuous(expr, name, {**goal.box, name: Interval(interval.lower, interval.upper)}),
        *defined([slope, formal_derivative(slope, name)], inside),
    ]


def period(goal: Goal, *, name: str, value: Expr) -> list[Goal]:
    """A periodic statement needs checking on one period."""
    require_constant(value)
    line, exprs = {**goal.box, name: REALS}, [literal.expr for literal in goal.literals]
    shift = {name: variable(name) + value}
    require(all(is_zero(substitute(expr, shift) - expr, line) for expr in exprs), "that is not a period")
    return [goal.on(name, Interval(ZERO, value)), positive(value, {}, strict=True), *defined(exprs, line)]


def induction(goal: Goal, *, name: str) -> list[Goal]:
    """The inequality holds at the first whole number, and passes from each to the next."""
    literal, interval = goal.literal, goal.box[name]
    if not interval.integer or interval.lower is None:
        raise Rejected("induction needs whole numbers with a first one")
    following = Literal(substitute(literal.expr, {name: variable(name) + 1}), literal.strict)
    steps = interval if interval.upper is None else replace(interval, upper=interval.upper - 1)
    step = goal_of([following, literal.negated()], {**goal.box, name: steps})
    return [goal.at({name: interval.lower}), step, *defined([literal.expr], goal.box)]


def increasing(goal: Goal, *, value: Expr, left: Expr, right: Expr, interval: Interval, inward: int) -> list[Goal]:
    """g(left) - g(right) for a monotone g, where ``value`` is g(left). It rises if ``inward`` is 1, else it falls."""
    (expr, strict), box = goal.literal, goal.box
    name = fresh_name("t", box)
    function = replaced(value, left, variable(name))
    require(not interval.integer, "the function needs an interval of reals")
    require_constant_ends(interval)
    require(is_zero(expr - (value - substitute(function, {name: right})), box), "an identity does not hold")
    inside, slope = {**box, name: _interior(interval)}, formal_derivative(function, name)
    return [
        positive(left - right if inward > 0 else right - left, box, strict=strict),
        *goals_of(interval.bounds_on(left) & interval.bounds_on(right), box),
        positive(slope if inward > 0 else -slope, inside, strict=strict),
        *_continuous(function, name, {**box, name: interval}),
        *defined([slope], inside),
        *defined([left, right], box),
    ]
