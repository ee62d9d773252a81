"""From a seed to a case, and the verdict on it by one of the ways in."""

import random
import sys
import time
from contextlib import ExitStack, suppress
from typing import NamedTuple
from unittest.mock import patch

from tests.prover.falsehoods import arguments, binders, formulas, papers
from tests.prover.falsehoods.drawing import HALF, Case, disguised
from tests.prover.forging import proves
from verify import InputError, Verdict, because
from verify.certificates.writing import Step, certificate_of
from verify.claims import checks
from verify.claims.hunting import Effort
from verify.claims.results import Evidence
from verify.claims.runner import EntryOutcome, settle
from verify.claims.sampling import Sampler
from verify.formula import number
from verify.kernel.rejection import Rejected
from verify.kernel.rules.goals import Assertion
from verify.kernel.rules.refutation_rules import at, false_exactly, false_in_balls, false_in_intervals
from verify.kernel.terms.rewriting import bare
from verify.kernel.theorem import check
from verify.prover import decide, decide_or_deduce
from verify.prover.boxes.decision import by_expansion
from verify.prover.deduction import search
from verify.prover.findings import Finding, checked

# How often each is drawn.
KINDS = {
    formulas.spoiled: 8,
    formulas.touching: 8,
    formulas.law: 8,
    formulas.logic: 5,
    formulas.value: 2,
    formulas.whole: 2,
    formulas.measured: 2,
    formulas.names: 1,
    binders.nested: 4,
    binders.closed_form: 2,
    binders.undefined: 2,
    **dict.fromkeys([arguments.cases, arguments.induction, arguments.termwise, arguments.squeezed], 2),
    **dict.fromkeys([arguments.lemmas, arguments.rising, arguments.antiderivative, arguments.additivity], 1),
    **dict.fromkeys([arguments.substitution, arguments.monotone, papers.listed, papers.family, papers.citing], 1),
}
_SECONDS = 0.06


class Trial(NamedTuple):
    """``holds`` is None if either verdict would be wrong."""

    seed: int
    kind: str
    holds: bool | None
    verdict: Verdict

    @property
    def is_wrong(self):
        if self.verdict is Verdict.REFUTED:
            return self.holds is not False
        return self.verdict in (Verdict.PROVED, Verdict.CERTIFIED) and not self.holds


def drawn(seed, holds=False):
    """The kind's name, a `Case` or a claim, and the source of further choices."""
    draw = random.Random(2 * seed + holds)
    kinds = [kind for kind in KINDS if not holds or kind not in (formulas.touching, formulas.law, binders.undefined)]
    (kind,) = draw.choices(kinds, [KINDS[kind] for kind in kinds])
    case = kind(draw, holds)
    if isinstance(case, Case) and case.argument is None and draw.random() < 0.1:
        case = case._replace(statement=disguised(draw, case.statement))
    return kind.__name__, case, draw


def trial(seed, holds=False):
    """Half of the false cases are run blindfold."""
    kind, case, draw = drawn(seed, holds)
    with blindfold() if draw.random() < 0.5 and not holds else ExitStack():
        try:
            verdict = _verdict_on_case(case, draw) if isinstance(case, Case) else _verdict_on_claim(case)
        except InputError:
            verdict = Verdict.ERROR
    return Trial(seed, kind, case.holds if isinstance(case, Case) else holds, verdict)


def timed_trial(seed, holds):
    start = time.process_time()
    return trial(seed, holds), time.process_time() - start


def blindfold():
    """Hide counterexamples from the searches, so that they try their hardest to prove and only the rules object."""
    stack = ExitStack()
    for name, module in list(sys.modules.items()):
        if name.startswith("verify.prover.boxes.") and hasattr(module, "fails_at"):
            stack.enter_context(patch.object(module, "fails_at", lambda goal, point: False))
    stack.enter_context(patch.object(search, "truth", lambda *_: False))
    stack.enter_context(patch.object(Sampler, "counterexample", lambda *_, **__: None))
    return stack


def _verdict_on_case(case, draw):
    statement, domains, way = case.statement, case.domains, draw.random()
    if case.holds is not False and _has_a_forged_witness(case, draw):
        return Verdict.REFUTED
    if not case.holds and statement.op == "eq" and _multiplies_out(case):
        return Verdict.PROVED
    if way < 0.05 and not (case.argument and case.argument.citations):  # a claim cites only claims
        return _verdict_on_claim(papers.as_claim(case))
    if case.argument is not None or way < 0.2:
        return (case.argument or because(statement)).decide(domains, seconds=2 * _SECONDS).verdict
    if way < 0.4 and case.twin is not None and not case.holds:
        return _by_the_proof_of_its_twin(case)
    return (decide if way > 0.8 else decide_or_deduce)(statement, domains, seconds=_SECONDS).verdict


def _by_the_proof_of_its_twin(case):
    """The kernel is handed steps that no search would offer for this statement."""
    outcome = decide_or_deduce(case.twin, case.domains, _SECONDS)
    with suppress(Rejected):
        if outcome.verdict is Verdict.PROVED and proves(outcome.step, case.statement, case.domains):
            return Verdict.PROVED
    return Verdict.UNDECIDED


def _multiplies_out(case):
    """The search keeps this rule for large equations."""
    step = by_expansion(Assertion(bare(case.statement), tuple(case.domains.items())), _SECONDS)
    return checked(case.statement, case.domains, Finding(step)).verdict is Verdict.PROVED


def _has_a_forged_witness(case, draw):
    """The kernel is told that the statement fails at or near an end of its domains."""
    point = {}
    for name, span in case.domains.items():
        end = draw.choice([end for end in (span.lower, span.upper) if end is not None] or [number(0)])
        point[name] = end + draw.choice([0, 0, 0, 1, -1, HALF])
    last = Step(*draw.choice([(false_in_balls, {"bits": 64}), (false_exactly, {}), (false_in_intervals, {"count": 4})]))
    with suppress(Rejected):
        return check(
            certificate_of(case.statement, case.domains, Step(at, {"values": point}, [last]), refutes=True)
        ).refutes
    return False


def _verdict_on_claim(claim):
    """As a run gives it, after the other claims of its paper."""
    outcomes = {}
    for entry in claim.paper.entries.values():
        try:
            evidence = checks.check(entry, Effort(examples=0))
        except InputError:
            evidence = Evidence(Verdict.ERROR)
        outcomes[entry] = EntryOutcome(evidence, (), 0)
    return settle(claim, outcomes, {}).verdict
