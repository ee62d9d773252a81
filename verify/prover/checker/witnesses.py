"""A refutation is a proof too: that the witness is in the domains, and that the statement fails there."""

from __future__ import annotations

from collections.abc import Mapping

from verify.formula import (
    And,
    Eq,
    Expr,
    Implies,
    Ne,
    Not,
    Statement,
    closed,
    floor,
    formal_derivative,
    postorder,
    side_conditions,
    substitute,
)
from verify.kernel.rules.goals import Box, Claim, claim_of, require
from verify.kernel.rules.statement_rules import written_out
from verify.kernel.terms.records import (
    may_break,
)
from verify.prover.outcome import Root


def conditions_of(statement: Statement) -> list[Statement]:
    """What must hold for the statement to be defined."""
    return side_conditions(written_out(statement))


def failure_at(
    statement: Statement, box: Box, point: Mapping[str, Expr], condition: int | None, root: Root | None = None
) -> Claim:
    """The claim that the statement is false at the point or, if ``condition`` is given, that this condition is."""
    names = [*point, *([] if root is None else [root.variable])]
    require(statement.variables <= set(names) <= box.keys() and len(set(names)) == len(names), "wrong variables")
    inside = [_inside(value, name, box) for name, value in point.items()]
    there = substitute(statement, point)
    fails = Not(there if condition is None else conditions_of(there)[condition])
    if root is None:
        return claim_of(And(*inside, fails), {})
    # The function is differentiable and changes sign, so it has a zero, and only one.
    name, function, ends = root.variable, root.function, (root.lower, root.upper)
    require(function.variables == {name} and not box[name].integer, "the root's equation has the wrong variable")
    require(not any(map(may_break, postorder(function))), "the root's equation is not smooth")
    first, last = (substitute(function, {name: end}) for end in ends)
    isolated = [*(_inside(end, name, box) for end in ends), root.lower < root.upper, first * last < 0]
    whole = And(*inside, *isolated, Ne(formal_derivative(function, name), 0), Implies(Eq(function, 0), fails))
    return claim_of(whole, {name: closed(*ends)})


def _inside(value: Expr, name: str, box: Box) -> Statement:
    require(not value.variables, "the witness is not a constant")
    return And(Eq(floor(value) if box[name].integer else value, value), box[name].bounds_on(value))
