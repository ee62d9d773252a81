"""From the outcomes of a claim's instances to one certificate, and the verdict and statement that it replays to."""

from collections.abc import Sequence
from contextlib import suppress

from verify.arithmetic import Undefined, Unresolved
from verify.certificates.claims import Heading
from verify.certificates.display import Display
from verify.certificates.outcome import Outcome
from verify.certificates.writing import Step, certificate_text, sealed
from verify.claims.integrals import has_integral, refutation_by_integrals
from verify.claims.results import Certified
from verify.claims.strategies import Point
from verify.formula import Statement, postorder
from verify.kernel.rules.goals import Assertion
from verify.kernel.rules.refutation_rules import false_in_balls
from verify.kernel.rules.statement_rules import conjuncts
from verify.kernel.terms.domains import Box
from verify.kernel.terms.rewriting import bare
from verify.prover.boxes.decision import by_expansion
from verify.prover.combined import CONFIRMING_BITS
from verify.prover.deduction.counterexamples import by_evaluation_at
from verify.prover.findings import Finding, box_for, checked
from verify.verdict import Verdict

_COSTLY_TO_SAMPLE = 300  # distinct parts


def refutation(statement: Statement, domains: Box, point: Point) -> Outcome | None:
    """The outcome, if the kernel confirms that the statement fails at a sample point."""
    box = box_for(statement, domains)
    step = by_evaluation_at(bare(statement), box, point, false_in_balls, bits=CONFIRMING_BITS)
    if step is None and has_integral(statement):
        with suppress(Undefined, Unresolved):
            step = refutation_by_integrals(statement, point)
    outcome = checked(statement, box, Finding(step))
    return outcome if outcome.verdict is Verdict.REFUTED else None


def as_large_identities(statement: Statement, domains: Box, seconds: float) -> Outcome | None:
    """The proof of equations so large that multiplying them out is quicker than sampling them, if they hold so."""
    if sum(1 for _ in postorder(statement)) < _COSTLY_TO_SAMPLE:
        return None
    box = box_for(statement, domains)
    step = by_expansion(Assertion(bare(statement), tuple(box.items())), seconds)
    return None if step is None else checked(statement, box, Finding(step))


def together(outcomes: Sequence[Outcome]) -> Outcome:
    """The proofs of several instances as one, of their conjunction."""
    if len(outcomes) == 1:
        return outcomes[0]
    theorems = [outcome.theorem for outcome in outcomes if outcome.theorem is not None]
    domains = {name: span for theorem in theorems for name, span in theorem.domains.items()}
    step = Step(conjuncts, {}, [outcome.step for outcome in outcomes if outcome.step is not None])
    return checked(Statement("and", tuple(theorem.statement for theorem in theorems)), domains, Finding(step))


def certified(outcome: Outcome, heading: Heading) -> tuple[Verdict, Display, Certified] | None:
    if (theorem := outcome.theorem) is None or outcome.certificate is None:
        return None
    text = certificate_text(sealed(outcome.certificate, claim=heading.to_json()))
    stored = Certified(text, heading.subject(theorem), theorem.hashes, theorem.assumptions, theorem.axioms)
    return heading.verdict(theorem), heading.display(theorem), stored
