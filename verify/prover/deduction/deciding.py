"""Running an argument: the search supplies its proofs and, if one is missing, looks for a counterexample."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress

from verify.errors import InputError
from verify.formula import Eq, Expr, Interval, Not, Statement, plain, substitute, variable
from verify.prover.checker.goals import Rejected
from verify.prover.deduction.arguments import Argument, Step
from verify.prover.deduction.branch import Branch
from verify.prover.deduction.context import Context, Judge
from verify.prover.deduction.counterexamples import Enclosures, sample_points
from verify.prover.deduction.pieces import by_pieces
from verify.prover.deduction.refutations import Proof, check_refutation
from verify.prover.deduction.replay import unaided
from verify.prover.deduction.search import Search, Stuck
from verify.prover.deduction.statements import Unproved, binders_in
from verify.prover.outcome import Outcome
from verify.verdict import Verdict

Domains = Mapping[str, Interval]

_PROVING_SHARE = 2 / 3  # of the time; the rest is for counterexamples
_QUADRATURES = (12, 60, 300)
_EXACT_POINTS = 3


class _Searching(Judge):
    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._deadline = time.process_time() + seconds
        self.proofs: list[Proof | None] = []
        self._found: dict[Branch, Proof] = {}

    def refute(self, branch: Branch, denial: Statement) -> None:
        case = branch.extended(denial)
        self.proofs.append(None)
        if case not in self._found:
            try:
                proof = Search(denial, self._deadline).refute(case)
                check_refutation(case, proof)
            except (Stuck, Rejected) as failure:
                raise Unproved(str(failure)) from None
            self._found[case] = proof
        self.proofs[-1] = self._found[case]


def _run(argument: Argument, domains: Domains, seconds: float) -> _Searching:
    if missing := argument.statement.variables - domains.keys():
        raise InputError(f"the variable {min(missing)} has no domain")
    judge = _Searching(seconds)
    argument.establish(Context(judge).introduce(**domains))
    return judge


def attempt(statement: Statement, domains: Domains, *, seconds: float) -> Outcome | None:
    """A proof with no reasons given: directly, or by induction on one of the whole-number variables.

    >>> from verify.formula import parse_domain, parse_statement
    >>> attempt(parse_statement("2^n >= n + 1"), parse_domain("n in 0..oo"), seconds=10).verdict
    <Verdict.PROVED: 'proved'>
    """
    counters = [name for name in sorted(statement.variables) if domains[name].integer]
    counters = [None, *(name for name in counters if domains[name].lower is not None)]  # type: ignore[list-item]
    deadline = time.process_time() + seconds
    for place, counter in enumerate(counters):
        argument = unaided(statement, counter)
        with suppress(Unproved):
            judge = _run(argument, domains, (deadline - time.process_time()) / (len(counters) - place))
            certificate = json.loads(json.dumps({"induction": counter, "proofs": judge.proofs}))
            return Outcome(Verdict.PROVED, argument.rule, lines=tuple(judge.notes), certificate=certificate)
    return None


def decide_argument(argument: Argument, domains: Domains, seconds: float) -> Outcome:
    deadline = time.process_time() + seconds
    try:
        judge = _run(argument, domains, seconds * _PROVING_SHARE)
    except Unproved as failure:
        found = _counterexample(argument, domains, deadline)
        advice = "give a step between, or cite the claim that shows it"
        return Outcome(Verdict.UNDECIDED, argument.rule, f"{failure}; {advice}") if found is None else found
    return Outcome(Verdict.PROVED, argument.rule, lines=tuple(judge.notes))


def _counterexample(argument: Argument, domains: Domains, deadline: float) -> Outcome | None:
    """It rests on no cited claim."""
    statement, points = plain(argument.statement), list(sample_points(domains))
    integrals: list[Expr] = [node for node in binders_in(statement) if node.op == "integral"]  # type: ignore[misc]
    for pieces in _QUADRATURES[: None if integrals else 1]:
        for point in points[: len(points) * _QUADRATURES[0] // pieces + 1]:
            if time.process_time() > deadline:
                return None
            if (sides := Enclosures(pieces).failure(substitute(statement, point))) is not None:
                pair = (sides[0], sides[1]) if len(sides) == 2 else None
                return Outcome(Verdict.REFUTED, "interval arithmetic", "violated", point, pair)
    steps = [*(step for step in argument.steps if not step.sources), *map(by_pieces, integrals)]
    for point in points[: _EXACT_POINTS if any(True for _ in binders_in(statement)) else 0]:
        if _fails_at(statement, steps, domains, point, deadline - time.process_time()):
            return Outcome(Verdict.REFUTED, "deduction", "violated", point)
    return None


def _fails_at(
    statement: Statement, steps: list[Step], domains: Domains, point: Mapping[str, Expr], seconds: float
) -> bool:
    """Whether those steps that do follow show the opposite at a point."""
    context = Context(_Searching(seconds)).introduce(**domains)
    for name, value in point.items():
        context = context.assume(Eq(variable(name), value))
    for step in steps:
        with suppress(Unproved):
            context = step.establish(context)
    return context.can_show(Not(statement))
