"""What a search found, and the kernel's word on it."""

from dataclasses import dataclass, replace

from verify.arithmetic import require_nonempty
from verify.certificates.explanation import outcome_of
from verify.certificates.outcome import Outcome
from verify.certificates.writing import Step, certificate_of
from verify.errors import InputError
from verify.formula import Statement
from verify.kernel.certificate import is_name
from verify.kernel.rejection import Rejected
from verify.kernel.rules.goals import Denial
from verify.kernel.rules.steps import RULES
from verify.kernel.terms.domains import Box
from verify.kernel.terms.rewriting import bare
from verify.kernel.theorem import check
from verify.verdict import Verdict


@dataclass(frozen=True)
class Finding:
    """The last step of a proof or a refutation that is not yet checked; or none, and why."""

    step: Step | None = None
    reason: str = ""
    method: str = ""

    @property
    def refutes(self) -> bool:
        return self.step is not None and RULES[self.step.rule.__name__][0] is Denial

    @property
    def proves(self) -> bool:
        return self.step is not None and not self.refutes


def checked(statement: Statement, domains: Box, finding: Finding) -> Outcome:
    """The outcome of replaying the finding as a certificate. Claims that it cites are assumptions of its theorem."""
    if finding.step is None:
        return Outcome(Verdict.UNDECIDED, finding.method, finding.reason)
    certificate = certificate_of(statement, domains, finding.step, refutes=finding.refutes)
    try:
        theorem = check(certificate, assume=True)
    except Rejected as failure:
        return Outcome(Verdict.UNDECIDED, reason=f"the kernel did not accept the proof that was found: {failure}")
    return replace(outcome_of(theorem, certificate), step=finding.step)


def box_for(statement: Statement, domains: Box) -> Box:
    """The domains as the kernel will read them. Refuses those that leave a variable out, or may be empty."""
    if missing := sorted(statement.variables - domains.keys()):
        raise InputError(f'the variable {missing[0]} has no domain; give one, such as "{missing[0]} in [0, 1]"')
    box = {}
    for name, span in domains.items():
        if not is_name(name):
            raise InputError(f"{name} could be read as a constant or a formula; give the variable a plain name")
        if any(end is not None and end.op != "number" for end in (span.lower, span.upper)):
            require_nonempty(name, span)
        lower, upper = (None if end is None else bare(end) for end in (span.lower, span.upper))
        box[name] = replace(span, lower=lower, upper=upper)
    return box
