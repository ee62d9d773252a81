"""From one certificate to the outcome that it supports."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from verify.certificates.explanation import outcome_of
from verify.certificates.outcome import Outcome
from verify.certificates.writing import digest
from verify.errors import InputError
from verify.formula import as_domains
from verify.kernel.certificate import Hash
from verify.kernel.rejection import Rejected, require
from verify.kernel.theorem import Theorem, check
from verify.replaying.measurements import unconfirmed, unconfirmed_integral
from verify.verdict import Verdict


def replayed(certificate: Mapping[str, Any]) -> Outcome:
    try:
        theorem = theorem_of(certificate, {})
        require(not (fault := unconfirmed(theorem.measurements)), fault)
        with showing():
            return replace(outcome_of(theorem, dict(certificate)), theorem=None)
    except Rejected as failure:
        return rejection(str(failure))


@contextmanager
def showing() -> Iterator[None]:
    """The kernel does not read display data, so damage to that appears only when it is printed."""
    try:
        yield
    except (LookupError, RecursionError) as failure:
        raise Rejected(f"its statement or its steps cannot be shown: {failure}") from failure


def rejection(cause: str) -> Outcome:
    return Outcome(Verdict.ERROR, reason=f"the certificate is rejected: {cause}")


def theorem_of(certificate: Mapping[str, Any], known: Mapping[Hash, Theorem]) -> Theorem:
    """From an intact certificate of any version, and the lemmas that it carries. Its own recipes are not followed."""
    require(isinstance(certificate, Mapping) and isinstance(certificate.get("lemmas", []), list), "it is malformed")
    require(certificate.get("sha256") == digest(certificate), "it was changed after it was written: its sha256 differs")
    if certificate.get("version") == 1:
        from verify.replaying.version_1 import migrated

        certificate = migrated(certificate)
    for lemma in certificate.get("lemmas", ()):
        premise = theorem_of(lemma, known)
        require(not (fault := unconfirmed(premise.measurements)), fault)
        known = {**known, **dict.fromkeys(premise.hashes, premise)}
    theorem = check(certificate, known)
    try:
        as_domains(theorem.domains)  # refuses the names that `prove` does
    except InputError as failure:
        raise Rejected(str(failure)) from None
    require(not (fault := unconfirmed_integral(theorem.integrals)), fault)
    return theorem
