"""The certificate: a statement, its domains, a verdict, and the steps that lead to it."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from verify.arithmetic import require_nonempty
from verify.errors import InputError
from verify.formula import Statement, as_domains, parse, parse_statement, plain, to_text
from verify.kernel.rules.goals import Box, Claim, Rejected, claim_of, require
from verify.prover.checker.steps import Checked, check_steps, written
from verify.prover.checker.witnesses import failure_at
from verify.prover.outcome import FORMAT, VERSION, Root
from verify.verdict import Verdict

Certificate = dict[str, Any]


def digest(certificate: Mapping[str, Any]) -> str:
    """It shows that a file is as it was written. The proof does not rest on it."""
    contents = {key: value for key, value in certificate.items() if key != "sha256"}
    return hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()


def certificate_of(statement: Statement, domains: Box, verdict: Verdict, **evidence: Any) -> Certificate:
    head = {"format": FORMAT, "version": VERSION, "statement": to_text(statement), "domains": written(domains)}
    certificate = {**head, "verdict": verdict.value, **evidence}
    return {**certificate, "sha256": digest(certificate)}


def subject_of(certificate: Mapping[str, Any]) -> tuple[Statement, Box]:
    """The statement and domains that an intact certificate names."""
    require(certificate.get("sha256") == digest(certificate), "it was changed after it was written: its sha256 differs")
    try:
        domains = as_domains(dict(certificate["domains"].items()))
        for name, interval in domains.items():
            require_nonempty(name, interval)
        words = re.findall(r"\w+", certificate["statement"])
        statement = parse_statement(certificate["statement"], [name for name in domains if name in words])
    except (InputError, LookupError, TypeError, AttributeError) as failure:
        raise Rejected(f"its statement or domains cannot be read: {failure}") from failure
    require(statement.variables <= domains.keys(), "a variable has no domain")
    return statement, domains


def check_proof(statement: Statement, domains: Box, certificate: Mapping[str, Any]) -> list[Checked]:
    """Raises `Rejected` unless the certificate's steps prove this statement, whatever statement it names."""
    require(statement.variables <= domains.keys(), "a variable has no domain")
    return check_steps(claim_of(plain(statement), domains), certificate.get("steps"))


def witness_of(certificate: Mapping[str, Any]) -> tuple[dict[str, Any], int | None, Root | None]:
    """The point, the index of the condition for being defined that fails there if one does, and any root."""
    try:
        point = {name: parse(text, ()) for name, text in certificate["witness"].items()}
        if (root := certificate.get("root")) is not None:
            name = root["variable"]
            root = Root(name, parse(root["function"], [name]), parse(root["lower"], ()), parse(root["upper"], ()))
    except (InputError, LookupError, TypeError, AttributeError) as failure:
        raise Rejected(f"its witness cannot be read: {failure}") from failure
    return point, certificate.get("undefined"), root


def check_refutation(statement: Statement, domains: Box, certificate: Mapping[str, Any]) -> list[Checked]:
    """Raises `Rejected` unless the certificate's witness refutes this statement."""
    try:
        claim: Claim = failure_at(plain(statement), domains, *witness_of(certificate))
    except (InputError, LookupError, TypeError) as failure:
        raise Rejected(f"its witness does not fit the statement: {failure}") from failure
    return check_steps(claim, certificate.get("steps"))
