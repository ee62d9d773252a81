"""Deciding a statement in this process: a search, and then the kernel's replay of what it found."""

import time

from verify.certificates.outcome import Outcome
from verify.formula import Statement, postorder
from verify.kernel.terms.domains import Box
from verify.prover.boxes.decision import on_boxes
from verify.prover.combined import find
from verify.prover.findings import box_for, checked
from verify.verdict import Verdict


def decide(statement: Statement, domains: Box, *, seconds: float = 10) -> Outcome:
    """Prove or refute a statement by the search on boxes alone. The work allowed is in proportion to ``seconds``.

    >>> from verify.formula import parse_domain, parse_statement
    >>> decide(parse_statement("sin(x) <= x"), parse_domain("x in [0, oo)")).verdict
    <Verdict.PROVED: 'proved'>
    >>> decide(parse_statement("exp(x) > 1 + x"), parse_domain("x in [-1, 2]")).witness
    {'x': 0}
    """
    box = box_for(statement, domains)
    return checked(statement, box, find(statement, box, seconds, on_boxes))


def decide_or_deduce(statement: Statement, domains: Box, seconds: float) -> Outcome:
    """The work of `prove`, in this process.

    >>> from verify.formula import parse_domain, parse_statement
    >>> decide_or_deduce(parse_statement("(1 + x)^n >= 1 + n x"), parse_domain("x > 0, n in 0..oo"), 20).verdict
    <Verdict.PROVED: 'proved'>
    """
    deadline, box = time.monotonic() + seconds, box_for(statement, domains)
    outcome = checked(statement, box, find(statement, box, seconds))
    if outcome.verdict is Verdict.PROVED and any(node.op == "implies" for node in postorder(statement)):
        from verify.prover.vacuity import require_satisfiable

        require_satisfiable(statement, box, max(min(deadline - time.monotonic(), seconds / 2), 0))
    return outcome
