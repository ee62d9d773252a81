"""Checking a recorded deduction. The statement fixes what has to be shown; the record only supplies the proofs."""

from collections.abc import Iterable, Mapping
from typing import Any

from verify.formula import Interval, Statement, variable
from verify.kernel.rules.arguments.context import Context, Judge
from verify.kernel.rules.goals import Rejected, require
from verify.kernel.rules.linear.branch import Branch
from verify.kernel.rules.statements import Unproved
from verify.prover.deduction.arguments import Argument, because, by_induction
from verify.prover.deduction.refutations import check_refutation


class _Recorded(Judge):
    def __init__(self, proofs: Iterable[Any]) -> None:
        super().__init__()
        self.unread = list(proofs)[::-1]

    def refute(self, branch: Branch, denial: Statement) -> None:
        if not self.unread or (proof := self.unread.pop()) is None:
            raise Unproved("the certificate has no proof of it")
        check_refutation(branch.extended(denial), proof)


def unaided(statement: Statement, counter: str | None) -> Argument:
    """The argument with no reasons: direct, or by induction on a variable."""
    return because(statement) if counter is None else by_induction(variable(counter), statement)


def check(statement: Statement, domains: Mapping[str, Interval], certificate: Any) -> list[str]:
    """The lines of the proof. Raises `Rejected` unless the certificate from `attempt` proves this statement."""
    match certificate:
        case {"induction": str() | None as counter, "proofs": list() as proofs}:
            judge = _Recorded(proofs)
        case _:
            raise Rejected("the deduction's record is damaged")
    require(statement.variables <= domains.keys(), "a variable has no domain")
    try:
        unaided(statement, counter).establish(Context(judge).introduce(**domains))
    except Unproved as failure:
        raise Rejected(str(failure)) from None
    require(not judge.unread, "the deduction's record has steps left over")
    return judge.notes
