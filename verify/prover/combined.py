"""The search on boxes first, then deduction for what it leaves: hypotheses, recurrences, many unbounded variables."""

from __future__ import annotations

import time
from dataclasses import replace

from verify.formula import BINDERS, Statement, plain, postorder
from verify.prover.checker.certificate import certificate_of
from verify.prover.checker.goals import Box
from verify.prover.checker.ranges import KINKS
from verify.prover.decision import decide
from verify.prover.outcome import Outcome
from verify.verdict import Verdict

_FIRST_SHARE = 0.5


def decide_or_deduce(statement: Statement, domains: Box, seconds: float) -> Outcome:
    statement, start = plain(statement), time.monotonic()
    if not _suits_deduction(statement, domains):
        return decide(statement, domains, seconds=seconds)
    outcome = decide(statement, domains, seconds=seconds * _FIRST_SHARE)
    if outcome.verdict is not Verdict.UNDECIDED:
        return outcome
    from verify.prover.deduction import attempt

    deduced = attempt(statement, domains, seconds=seconds - (time.monotonic() - start))
    if deduced is None or deduced.verdict is not Verdict.PROVED:
        return outcome
    return replace(
        deduced, certificate=certificate_of(statement, domains, Verdict.PROVED, deduction=deduced.certificate)
    )


def _suits_deduction(statement: Statement, domains: Box) -> bool:
    ops = {node.op for node in postorder(statement)}
    has_cases = len(statement.variables) > 1 and not ops.isdisjoint(KINKS | {"implies", "or", "not"})
    return (
        has_cases
        or not ops.isdisjoint(BINDERS)
        or any(domains[name].integer for name in statement.variables & domains.keys())
    )
