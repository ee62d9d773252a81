"""An argument: a statement with the steps that show it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from verify.certificates.explanation import outcome_of
from verify.certificates.outcome import Outcome
from verify.certificates.writing import inferences_in, sealed
from verify.errors import InputError
from verify.formula import Expr, Interval, Statement, as_domains
from verify.kernel.certificate import hash_of
from verify.kernel.rejection import Rejected
from verify.kernel.rules.arguments.argument_rule import INFERENCES
from verify.kernel.rules.arguments.context import Inference
from verify.kernel.terms.domains import Box
from verify.kernel.theorem import Theorem, check
from verify.prover.findings import box_for, checked
from verify.verdict import Verdict

Reason: TypeAlias = Statement | Inference
ReasonAt: TypeAlias = Reason | Callable[[Expr], Reason | Iterable[Reason]]  # under a bound variable


@dataclass(frozen=True, eq=False)
class Citation(Inference):
    """Another claim at particular values. ``claim.at(...)`` makes one."""

    claim: Any
    argument: Argument | None


@dataclass(frozen=True, eq=False, init=False)
class Argument(Inference):
    """A statement and a way to show it, as data for the kernel. A claim may return one, and it may be a reason."""

    def __init__(self, statement: Statement, rule: str, options: Mapping[str, Any], *more: object) -> None:
        if more or rule not in INFERENCES or not isinstance(options, Mapping):
            raise InputError("an argument is made by a rule, such as because(...) or by_induction(...)")
        super().__init__(require_statement(statement), rule, options)

    @property
    def citations(self) -> list[Citation]:
        return [part for part in inferences_in(self) if isinstance(part, Citation)]

    def decide(self, domains: Mapping[str, Interval | str], *, seconds: float = 10) -> Outcome:
        """The verdict on the statement throughout the domains. The claims that it cites are proved too.

        >>> from verify import because, positive, symbols
        >>> a, b = symbols("a b")
        >>> because(a / b + b / a >= 2).decide({"a": positive(), "b": positive()}).verdict
        <Verdict.PROVED: 'proved'>
        """
        from verify.prover.vacuity import require_satisfiable

        box = box_for(self.statement, as_domains(domains))
        outcome = _with_premises(self.statement, self, box, seconds)
        if outcome.verdict is Verdict.PROVED:
            require_satisfiable(self.statement, box, seconds / 2)
        return outcome


def given_citations(statement: Statement, argument: Argument | None, domains: Box, seconds: float) -> Outcome:
    """By the argument if there is one, with the claims that it cites as assumptions, and otherwise by the prover."""
    from verify.prover.combined import find
    from verify.prover.deduction.deciding import by_argument

    box = box_for(statement, domains)
    finding = find(statement, box, seconds) if argument is None else by_argument(argument, box, seconds)
    return checked(statement, box, finding)


def _with_premises(statement: Statement, argument: Argument | None, domains: Box, seconds: float) -> Outcome:
    """The certificate carries those of its premises, so that it replays by itself."""
    outcome = given_citations(statement, argument, domains, seconds)
    if outcome.theorem is None or outcome.certificate is None or not outcome.theorem.assumptions:
        return outcome
    lemmas, known = [], dict[str, Theorem]()
    for cited in argument.citations if argument else ():
        if hash_of(cited.statement, cited.options["domains"]) not in known:
            premise = _with_premises(cited.statement, cited.argument, cited.options["domains"], seconds)
            if premise.theorem is None or premise.theorem.refutes:
                reason = f"it cites {cited.options['source']}, which is {premise.verdict}"
                return Outcome(Verdict.UNDECIDED, outcome.method, reason)
            lemmas.append(premise.certificate)
            known |= dict.fromkeys(premise.theorem.hashes, premise.theorem)
    certificate = sealed(outcome.certificate, lemmas=lemmas)
    try:
        return outcome_of(check(certificate, known), certificate)
    except Rejected as failure:
        return Outcome(Verdict.UNDECIDED, outcome.method, str(failure))


def inferences_of(reasons: Iterable[ReasonAt], bound: Expr | None = None) -> tuple[Inference, ...]:
    """A statement has to follow by itself, and a function is called with the bound variable."""
    steps: list[Inference] = []
    for reason in reasons:
        if bound is not None and callable(reason):
            made = reason(bound)
            steps += inferences_of([made] if isinstance(made, Statement | Inference) else made)
        elif isinstance(reason, Statement | Inference):
            steps.append(Argument(reason, "because", {"reasons": ()}) if isinstance(reason, Statement) else reason)
        else:
            raise InputError(f"{reason!r} is not a reason; give a statement, an argument, or some_claim.at(x=...)")
    return tuple(steps)


def require_statement(statement: object) -> Statement:
    if not isinstance(statement, Statement):
        raise InputError(f"an argument starts with a statement, not {statement!r}; for an equation write Eq(a, b)")
    return statement
