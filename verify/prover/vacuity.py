"""Hypotheses that never hold. Anything follows from them, so they are refused as an empty domain is."""

from collections.abc import Mapping
from contextlib import suppress

from verify.arithmetic import Balls, Undefined, Unresolved, truth
from verify.errors import InputError
from verify.formula import FALSE, And, Interval, Not, Or, Statement, plain
from verify.prover.combined import find
from verify.prover.deduction.counterexamples import sample_points
from verify.prover.findings import checked
from verify.verdict import Verdict


def require_satisfiable(statement: Statement, domains: Mapping[str, Interval], seconds: float) -> None:
    """Raises `InputError` if the statement's hypotheses are proved to hold nowhere in the domains.

    >>> from verify.formula import parse_domain, parse_statement
    >>> require_satisfiable(parse_statement("x > 2 implies x = 7"), parse_domain("x in [0, 1]"), 5)
    Traceback (most recent call last):
    verify.errors.InputError: the hypotheses contradict each other or the domains, so the statement is vacuous: x > 2 \
never holds for x in [0, 1]
    """
    needed = _hypotheses(plain(statement))
    if needed is None:
        return
    box = {name: span for name, span in domains.items() if name in needed.variables}
    for point in sample_points(box, []):
        with suppress(Undefined, Unresolved):
            if truth(needed, Balls(64), point):
                return
    if checked(Not(needed), box, find(Not(needed), box, seconds)).verdict is Verdict.PROVED:
        where = ", ".join(f"{name} in {span}" for name, span in box.items())
        raise InputError(
            "the hypotheses contradict each other or the domains, so the statement is vacuous: "
            f"{needed} never holds{' for ' * bool(where)}{where}"
        )


def has_hypotheses(statement: Statement) -> bool:
    return _hypotheses(statement) is not None


def _hypotheses(statement: Statement) -> Statement | None:
    """What has to hold for the statement to assert anything; None if it always does, or asserts a contradiction."""
    if statement.op == "implies" and statement.args[1] is not FALSE:
        further = _hypotheses(statement.args[1])
        return statement.args[0] if further is None else And(statement.args[0], further)
    parts = [_hypotheses(part) for part in statement.args] if statement.op == "and" else []
    known = [part for part in parts if part is not None]
    return Or(*known) if known and len(known) == len(parts) else None
