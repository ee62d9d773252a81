"""A refutation is a proof too: that the witness is in the domains, and that the statement fails there."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from verify.kernel.algebra.checked import Exact, sign
from verify.kernel.algebra.membership import contains, require_nonempty
from verify.kernel.numbers.arithmetic import Arithmetic, Undefined
from verify.kernel.numbers.balls import Balls
from verify.kernel.numbers.evaluation import truth
from verify.kernel.rejection import require
from verify.kernel.rules.enclosures import Enclosures
from verify.kernel.rules.goals import Assertion, Denial, assertion_of, replaced
from verify.kernel.rules.statement_rules import written_out
from verify.kernel.terms.building import And, Eq, Implies, Ne, Not, floor
from verify.kernel.terms.conditions import side_conditions
from verify.kernel.terms.derivatives import formal_derivative
from verify.kernel.terms.domains import Box, Interval
from verify.kernel.terms.records import may_break
from verify.kernel.terms.rewriting import substitute
from verify.kernel.terms.tree import Expr, Statement, postorder, variable

Point = Mapping[str, Expr]


def conditions_of(statement: Statement) -> list[Statement]:
    """What must hold for the statement to be defined."""
    return side_conditions(written_out(statement))


def _failure(goal: Denial, values: Point, undefined: int | None) -> list[Statement]:
    """That the values lie in their domains, and that the statement, or that condition for being defined, is false."""
    there = substitute(goal.statement, values)
    inside = [_inside(value, name, goal.box) for name, value in values.items()]
    return [*inside, Not(there if undefined is None else conditions_of(there)[undefined])]


def witness(goal: Denial, *, values: Point, undefined: int | None) -> list[Assertion]:
    """It is false at the point or, with ``undefined``, that one of its conditions for being defined is."""
    require(goal.statement.variables <= values.keys(), "a variable has no value")
    return [assertion_of(And(*_failure(goal, values, undefined)), {})]


def witness_root(
    goal: Denial, *, values: Point, undefined: int | None, name: str, value: Expr, parts: Sequence[Expr]
) -> list[Assertion]:
    """One variable has no closed form. It is the zero of ``value`` between two ends, across which that changes sign."""
    require(goal.statement.variables <= {*values, name} and name not in values, "wrong variables")
    require(value.variables == {name} and not goal.box[name].integer, "the root's equation has the wrong variable")
    require(not any(map(may_break, postorder(value))), "the root's equation is not smooth")
    *inside, fails = _failure(goal, values, undefined)
    (lower, upper), (first, last) = parts, (substitute(value, {name: end}) for end in parts)
    require_nonempty(name, Interval(lower, upper))
    isolated = [*(_inside(end, name, goal.box) for end in parts), lower < upper, first * last < 0]
    whole = And(*inside, *isolated, Ne(formal_derivative(value, name), 0), Implies(Eq(value, 0), fails))
    return [assertion_of(whole, {name: Interval(lower, upper)})]


def _inside(value: Expr, name: str, box: Box) -> Statement:
    require(not value.variables, "the witness is not a constant")
    return And(Eq(floor(value) if box[name].integer else value, value), box[name].bounds_on(value))


def _require_inside(goal: Denial, values: Point) -> None:
    require(goal.statement.variables <= values.keys() <= goal.box.keys(), "wrong variables")
    for name, value in values.items():
        require(not value.variables and sign(value) is not None, f"{value} is not a number")
        require(contains(goal.box[name], value) is True, f"{value} may lie outside the domain of {name}")


def at(goal: Denial, *, values: Point) -> list[Denial]:
    """It fails at this point of the domains."""
    _require_inside(goal, values)
    return [Denial(substitute(goal.statement, values), ())]


def pinned(goal: Denial, *, values: Point) -> list[Assertion]:
    """The opposite holds where the variables have these values. They keep their names, for an argument to use."""
    _require_inside(goal, values)
    return [Assertion(opposite_at(goal.statement, values), goal.domains)]


def opposite_at(statement: Statement, values: Point) -> Statement:
    return Implies(And(*(Eq(variable(name), values[name]) for name in sorted(values))), Not(statement))


def false_in_balls(goal: Denial, *, bits: int) -> list[Denial]:
    return _false_in(Balls(bits), goal.statement)


def false_exactly(goal: Denial) -> list[Denial]:
    return _false_in(Exact(), goal.statement)


def _false_in(arithmetic: Arithmetic[Any], statement: Statement) -> list[Denial]:
    require(not statement.variables, "the statement has variables")
    with suppress(Undefined):
        require(not truth(statement, arithmetic), "the statement evaluates to true")
    return []


def false_in_intervals(goal: Denial, *, count: int) -> list[Denial]:
    """With each integral bounded on so many pieces."""
    require(not goal.statement.variables and count > 0, "the statement has variables, or there are no pieces")
    require(Enclosures(count).failure(goal.statement) is not None, "the bounds do not show that the statement fails")
    return []


def measured_integrals(goal: Denial, *, integrals: Sequence[tuple[Expr, Expr]]) -> list[Denial]:
    """Each of these integrals equals a measured constant. The theorem lists that, for measuring to confirm."""
    statement: Any = goal.statement
    for integral, value in integrals:
        require((integral.op, value.op) == ("integral", "enclosed"), "that is not an integral and its measurement")
        require(not goal.domains and value not in set(postorder(statement)), "the measurement is not a new constant")
        statement = replaced(statement, integral, value)
    return [Denial(statement, goal.domains)]
