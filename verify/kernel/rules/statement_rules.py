"""Rules that take a statement apart."""

from __future__ import annotations

from typing import Any

from verify.kernel.algebra.expanding import all_vanish
from verify.kernel.numbers.arithmetic import Undefined, Unresolved
from verify.kernel.numbers.balls import Balls
from verify.kernel.numbers.evaluation import truth
from verify.kernel.rejection import Rejected, require
from verify.kernel.rules.boxes.case_rules import whole_values
from verify.kernel.rules.goals import Assertion, Goal, assertion_of, defined, goals_of
from verify.kernel.terms.building import total
from verify.kernel.terms.conditions import side_conditions
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.rationals import rational_value
from verify.kernel.terms.rewriting import body_at, fresh_name, opened, substitute
from verify.kernel.terms.sorts import BINDERS, CONNECTIVES
from verify.kernel.terms.tree import Node, fold, number, variable
from verify.limits import REPETITIONS


def evaluate(goal: Assertion, *, bits: int) -> list[Goal]:
    """A statement about constants that ball arithmetic settles."""
    require(not goal.statement.variables, "the statement has variables")
    try:
        require(truth(goal.statement, Balls(bits)) is True, "the statement does not evaluate to true")
    except (Undefined, Unresolved) as failure:
        raise Rejected(str(failure)) from failure
    return []


def instances(goal: Assertion, *, name: str) -> list[Assertion]:
    """Take the values of a whole number one by one."""
    box = goal.box
    return [assertion_of(substitute(goal.statement, {name: value}), box) for value in whole_values(box[name])]


def conjuncts(goal: Assertion) -> list[Assertion]:
    """Each part of a conjunction by itself."""
    require(goal.statement.op == "and", "the statement is not a conjunction")
    return [Assertion(part, goal.domains) for part in goal.statement.args]


def clauses(goal: Assertion) -> list[Goal]:
    """The statement is defined, and true where it is defined."""
    statement, box = written_out(goal.statement), goal.box
    return list(dict.fromkeys(it for part in (*side_conditions(statement), statement) for it in goals_of(part, box)))


def identities(goal: Assertion) -> list[Goal]:
    """Equations whose sides multiply out to the same polynomial. They have to be defined."""
    equations = goal.statement.args if goal.statement.op == "and" else (goal.statement,)
    require(all(part.op == "eq" for part in equations), "the statement is not a list of equations")
    differences = [part.args[0] - part.args[1] for part in equations]
    require(all_vanish(*differences), "the two sides differ")
    return defined([total(differences)], goal.box)


def measured(goal: Assertion) -> list[Assertion]:
    """Each measured constant as a variable over its bounds."""
    wider = assertion_of(goal.statement, goal.box).box

    def combine(node: Node, args: list[Any]) -> Any:
        if node.op != "enclosed":
            return node.with_args(*args)
        name = fresh_name("measured", wider)
        wider[name] = Interval(number(node.payload.lower), number(node.payload.upper))
        return variable(name)

    return [assertion_of(fold(goal.statement, combine), wider)]


def written_out(root: Node) -> Any:
    """Each sum and iteration of known length, in full."""

    def combine(node: Node, args: list[Node]) -> Node:
        return _unrolled(node, args) if node.op in ("sum", "iterate") else node.with_args(*args or node.args)

    return fold(root, combine, lambda node: () if node.op in ("integral", "limit") else node.args[node.op in BINDERS :])


def _unrolled(node: Node, args: list[Node]) -> Node:
    values = [rational_value(arg) for arg in (args if node.op == "sum" else args[1:])]
    counts = [int(value) for value in values if value is not None and value.denominator == 1]
    if len(counts) < len(values):
        return node
    if node.op == "sum":
        REPETITIONS.check(max(counts[1] - counts[0], 0))
        return written_out(total(body_at(node, k) for k in range(counts[0], counts[1] + 1)))
    # A step that ignored its argument, even in one case, would hide an undefined start.
    require(_always_reads(*opened(node)), "the step of an iteration may ignore its argument")
    result = node.args[1]
    for _ in range(REPETITIONS.check(counts[0])):
        result = body_at(node, result)
    return written_out(result)


def _always_reads(name: str, body: Node) -> bool:
    def combine(node: Node, reads: list[bool]) -> bool:
        if node.op == "if":
            return reads[0] or all(reads[1:])
        if node.op in BINDERS:
            return any(reads[1:])
        return node is variable(name) or any(reads[:1] if node.op in CONNECTIVES else reads)

    return fold(written_out(body), combine)
