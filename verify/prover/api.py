"""`prove`: the prover in a worker process, so that its time limit holds even inside a C call."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from verify.certificates.isolation import within
from verify.certificates.outcome import Outcome
from verify.errors import InputError
from verify.formula import Interval, Statement, as_domains, parse_statement


def prove(
    statement: str | Statement, on: str | Iterable[str] | Mapping[str, Interval | str] = (), *, timeout: float = 10
) -> Outcome:
    """Prove or refute a statement for all values of its variables in their domains.

    >>> prove("x - sin(pi*x)/pi <= x^2", on="x in [0, 1]").verdict
    <Verdict.PROVED: 'proved'>
    >>> prove("sin(x)/x <= 1", on={"x": "[-1, 2]"}).witness
    {'x': 0}
    """
    domains = as_domains(on)
    if isinstance(statement, str):
        statement = parse_statement(statement, domains)
    if not isinstance(statement, Statement):
        raise InputError(
            f"{statement!r} is not a statement; give text such as 'sin(x) <= x', or build one with Eq or <="
        )
    return within(timeout, "verify.prover.proving:decide_or_deduce", statement, domains, timeout)
