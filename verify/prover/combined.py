"""The choice between the search on boxes and deduction, for `prove` and for the claims alike."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace

from verify.formula import BINDERS, Statement, plain, postorder
from verify.kernel.rules.goals import Box
from verify.kernel.terms.records import (
    may_break,
)
from verify.prover.checker.certificate import certificate_of
from verify.prover.decision import confirm, decide, require_domains
from verify.prover.outcome import Outcome
from verify.verdict import Verdict

_MOST_BOX_VARIABLES = 3  # past this, algebra is likelier to succeed than subdivision


def decide_or_deduce(statement: Statement, domains: Box, seconds: float) -> Outcome:
    """The work of `prove`, in this process."""
    deadline = time.monotonic() + seconds
    outcome = by_either_method(statement, domains, seconds)
    if outcome.verdict is Verdict.PROVED and any(node.op == "implies" for node in postorder(statement)):
        from verify.prover.vacuity import require_satisfiable

        require_satisfiable(statement, domains, max(min(deadline - time.monotonic(), seconds / 2), 0))
    return outcome


def by_either_method(statement: Statement, domains: Box, seconds: float) -> Outcome:
    """The likelier method first, and the other for at most half of the time if that leaves the statement open."""
    require_domains(statement, domains)
    statement, deadline = plain(statement), time.monotonic() + seconds
    ops = {node.op for node in postorder(statement)}
    has_binders = not ops.isdisjoint(BINDERS)
    algebra_first = has_binders or len(statement.variables) > _MOST_BOX_VARIABLES
    branches = any(map(may_break, postorder(statement))) or not ops.isdisjoint({"implies", "or", "not"})
    has_cases = len(statement.variables) > 1 and branches
    suits_both = algebra_first or has_cases or any(domains[name].integer for name in statement.variables)
    methods: list[Callable[..., Outcome]] = [_deduce, decide] if algebra_first else [decide, _deduce]
    first = methods[0](statement, domains, seconds=seconds / 2 if suits_both else seconds)
    if first.verdict is not Verdict.UNDECIDED or (left := deadline - time.monotonic()) <= 0:
        return first
    second = methods[1](statement, domains, seconds=min(left, seconds / 2))
    # Only the search on boxes can say near which point the trouble is.
    return second if second.verdict is not Verdict.UNDECIDED or (algebra_first and not has_binders) else first


def _deduce(statement: Statement, domains: Box, seconds: float) -> Outcome:
    from verify.prover.deduction import attempt, because

    deadline = time.monotonic() + seconds
    if (proved := attempt(statement, domains, seconds=seconds / 2)) is not None:
        certificate = certificate_of(statement, domains, Verdict.PROVED, deduction=proved.certificate)
        return replace(proved, certificate=certificate)
    outcome = because(statement).decide(domains, seconds=max(deadline - time.monotonic(), 0))
    confirmed = None if outcome.witness is None else confirm(statement, domains, outcome.witness)
    return outcome if confirmed is None else confirmed
