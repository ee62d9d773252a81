"""From a certificate to the outcome that it supports."""

from __future__ import annotations

from verify.kernel.rules.goals import Rejected, require
from verify.prover import explanation
from verify.prover.checker.certificate import Certificate, check_proof, check_refutation, subject_of
from verify.prover.outcome import Outcome
from verify.verdict import Verdict


def replayed(certificate: Certificate) -> Outcome:
    try:
        statement, domains = subject_of(certificate)
        if certificate.get("verdict") == Verdict.REFUTED.value:
            check_refutation(statement, domains, certificate)
            return explanation.refuted(statement, certificate)
        require(certificate.get("verdict") == Verdict.PROVED.value, "its verdict is neither proved nor refuted")
        if "deduction" not in certificate:
            return explanation.proved(statement, certificate, check_proof(statement, domains, certificate))
        from verify.prover.deduction.replay import check

        check(statement, domains, certificate["deduction"])
        return Outcome(Verdict.PROVED, "deduction", certificate=certificate)
    except Rejected as failure:
        return Outcome(Verdict.ERROR, reason=f"the certificate is rejected: {failure}")
