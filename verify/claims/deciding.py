"""One statement, decided rigorously: by its argument, by balls, or by the prover."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from verify.arithmetic import Balls, Enclosure, Undefined, Unresolved, enclose, truth
from verify.claims.strategies import Point
from verify.errors import InputError, NotReached
from verify.formula import (
    RELATIONS,
    Expr,
    Interval,
    Node,
    Statement,
    closed,
    fold,
    fresh_name,
    plain,
    postorder,
    substitute,
    variable,
)
from verify.kernel.algebra import is_zero
from verify.prover.combined import by_either_method
from verify.prover.outcome import Outcome
from verify.prover.vacuity import require_satisfiable
from verify.verdict import Verdict

_BITS = 512
_WITNESS_DIGITS = 20


def measured_constants(statement: Statement) -> list[Any]:
    return [node for node in postorder(statement) if node.op == "enclosed"]


def decide(
    statement: Statement, argument: Any, domains: Mapping[str, Interval], *, seconds: float, granted: Collection[Any]
) -> Outcome:
    if argument is not None:
        return argument.decide(domains, seconds=seconds, granted=granted)
    if not statement.variables:
        with suppress(Undefined, Unresolved):
            if truth(statement, Balls(_BITS)):
                return Outcome(Verdict.PROVED, "ball arithmetic")
    bare, ranges = _with_variables_for_measurements(plain(statement), domains)
    outcome = by_either_method(bare, {**domains, **ranges}, seconds)
    if ranges and outcome.verdict is Verdict.REFUTED:
        # It fails for some value in an enclosure, which need not be the true one.
        point = {name: value for name, value in (outcome.witness or {}).items() if name in domains}
        confirmed = None if outcome.root else refutation(statement, point)
        loose = Outcome(Verdict.UNDECIDED, reason="a measured value is enclosed too loosely to tell")
        return loose if confirmed is None else confirmed
    return outcome


def require_not_vacuous(statement: Statement, domains: Mapping[str, Interval], *, seconds: float) -> None:
    bare, ranges = _with_variables_for_measurements(plain(statement), domains)
    require_satisfiable(bare, {**domains, **ranges}, seconds)


def _with_variables_for_measurements(statement: Statement, taken: Mapping[str, Any]) -> tuple[Any, dict[str, Interval]]:
    ranges: dict[str, Interval] = {}

    def combine(node: Node, args: list[Node]) -> Node:
        if node.op != "enclosed":
            return node.with_args(*args)
        name = fresh_name("measured", [*taken, *ranges])
        ranges[name] = closed(*node.payload.bounds)
        return variable(name)

    return fold(statement, combine), ranges


def refutation(statement: Statement, point: Point) -> Outcome | None:
    """The evidence against the statement at a point of its domain, if balls confirm that it fails there."""
    try:
        if truth(statement, Balls(_BITS), point):
            return None
    except Undefined as failure:
        return Outcome(Verdict.REFUTED, "ball arithmetic", f"undefined: {failure}", point)
    except (Unresolved, InputError):
        return None
    return Outcome(Verdict.REFUTED, "ball arithmetic", "violated", point, _failing_sides(statement, point))


def _value_at(side: Expr, point: Point) -> Enclosure:
    value = enclose(side, point, digits=_WITNESS_DIGITS)
    return Enclosure.exactly(0) if 0 in value and is_zero(plain(substitute(side, point))) else value


def _failing_sides(statement: Statement, point: Point) -> tuple[Enclosure, Enclosure] | None:
    if statement.op in RELATIONS:
        with suppress(NotReached):
            left, right = (_value_at(side, point) for side in statement.args)
            return left, right
    for part in statement.args[statement.op == "implies" :] if statement.op in ("and", "implies") else ():
        with suppress(Unresolved):
            if not truth(part, Balls(_BITS), point):
                return _failing_sides(part, point)
    return None
