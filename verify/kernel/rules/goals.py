"""What the rules reason about.

An `Assertion` is a statement on its domains. It comes down to `Goal`s. A goal *fails* at a point of its box where
all of its literals are defined and false, and *holds* if it fails nowhere. Being defined is a matter for other goals.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from verify.kernel.rejection import require
from verify.kernel.terms.building import ZERO
from verify.kernel.terms.conditions import side_conditions
from verify.kernel.terms.domains import Box, Interval
from verify.kernel.terms.rewriting import substitute
from verify.kernel.terms.tree import Expr, Statement, fold
from verify.limits import Limit

CLAUSES = Limit("the number of cases in the statement", 4096)


class Literal(NamedTuple):
    """``expr > 0`` if strict, else ``expr >= 0``."""

    expr: Expr
    strict: bool

    def negated(self) -> Literal:
        return Literal(opposite(self.expr), not self.strict)

    def __str__(self) -> str:
        left, right = self.expr.args if self.expr.op == "sub" else (self.expr, ZERO)
        return f"{left} {'>' if self.strict else '>='} {right}"


Clause = tuple[Literal, ...]


@dataclass(frozen=True)
class _Subject:
    statement: Statement
    domains: tuple[tuple[str, Interval], ...]

    @property
    def box(self) -> dict[str, Interval]:
        return dict(self.domains)


class Assertion(_Subject):
    """The statement is defined and true throughout the domains."""


class Denial(_Subject):
    """The statement is false or undefined somewhere in the domains."""


@dataclass(frozen=True)
class Goal:
    """One of the literals is true or undefined at each point.

    ``origin`` gives the earlier goal's variables in terms of this one's. Only the search reads it, to carry a
    counterexample back.
    """

    literals: Clause
    domains: tuple[tuple[str, Interval], ...]
    origin: Mapping[str, Expr] = field(default_factory=dict, compare=False)

    @property
    def box(self) -> dict[str, Interval]:
        return dict(self.domains)

    @property
    def literal(self) -> Literal:
        require(len(self.literals) == 1, "the rule applies to a single inequality")
        return self.literals[0]

    def on(self, name: str, interval: Interval) -> Goal:
        return goal_of(self.literals, {**self.box, name: interval})

    def at(self, values: Mapping[str, Expr], box: Box | None = None) -> Goal:
        """This goal after a substitution, on a new box if one is given."""
        literals = tuple(Literal(substitute(expr, values), strict) for expr, strict in self.literals)
        moved = goal_of(literals, self.box if box is None else box)
        return Goal(moved.literals, moved.domains, {**moved.origin, **values})

    def __str__(self) -> str:
        where = ", ".join(f"{name} in {interval}" for name, interval in self.domains)
        return " or ".join(map(str, self.literals)) + (f" for {where}" if where else "")


def assertion_of(statement: Statement, box: Box) -> Assertion:
    return Assertion(statement, tuple((name, box[name]) for name in sorted(statement.variables)))


def goal_of(literals: Iterable[Literal], box: Box) -> Goal:
    """The goal on the variables that it uses, with those that have one value replaced by it."""
    clause = tuple(dict.fromkeys(literals))
    names = sorted(frozenset[str]().union(*(expr.variables for expr, _ in clause)))
    goal = Goal(clause, tuple((name, box[name]) for name in names))
    fixed = {name: span.lower for name, span in goal.domains if span.lower is not None and span.lower is span.upper}
    return goal.at(fixed) if fixed else goal


def positive(expr: Expr, box: Box, *, strict: bool) -> Goal:
    return goal_of([Literal(expr, strict)], box)


def difference(left: Expr, right: Expr) -> Expr:
    return left if right is ZERO else opposite(right) if left is ZERO else left - right


def opposite(expr: Expr) -> Expr:
    if expr.op == "sub":
        return difference(expr.args[1], expr.args[0])
    return expr.args[0] if expr.op == "neg" else -expr


def replaced(expr: Expr, old: Expr, new: Expr) -> Expr:
    return fold(expr, lambda node, args: new if node is old else node.with_args(*args))


def clauses_of(statement: Statement, *, negate: bool = False) -> list[Clause]:
    """Clauses such that, where the statement is defined and false, all literals of one are defined and false."""
    op, args = statement.op, statement.args
    if op == "not":
        return clauses_of(args[0], negate=not negate)
    if op in ("and", "or", "implies"):
        parts = [clauses_of(arg, negate=negate != (op == "implies" and i == 0)) for i, arg in enumerate(args)]
        if (op == "and") != negate:
            return [clause for part in parts for clause in part]
        joined: list[Clause] = [()]
        for part in parts:
            CLAUSES.check(len(joined) * len(part))
            joined = [first + second for first, second in product(joined, part)]
        return joined
    above, below = difference(*args), difference(*reversed(args))
    if op in ("eq", "ne"):
        if (op == "eq") != negate:
            return [(Literal(above, False),), (Literal(below, False),)]
        return [(Literal(above, True), Literal(below, True))]
    return [(Literal(above if (op in ("gt", "ge")) != negate else below, (op in ("gt", "lt")) != negate),)]


def goals_of(statement: Statement, box: Box) -> list[Goal]:
    """Goals that make the statement true wherever it is defined."""
    return [goal_of(clause, box) for clause in clauses_of(statement)]


@lru_cache(maxsize=512)
def _conditions(expr: Expr) -> list[Clause]:
    return [clause for condition in side_conditions(expr) for clause in clauses_of(condition)]


def defined(exprs: Iterable[Expr], box: Box) -> list[Goal]:
    """Goals that make the formulas defined throughout the box: at an innermost undefined part, one would fail."""
    clauses = dict.fromkeys(clause for expr in exprs for clause in _conditions(expr))
    return [goal_of(clause, box) for clause in clauses]
