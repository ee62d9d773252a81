"""Running an argument: the search supplies its proofs and, if one is missing, a counterexample is looked for."""

import json
import math
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from verify.arithmetic import require_nonempty
from verify.errors import InputError
from verify.formula import Eq, Expr, Interval, Not, Statement, plain, variable
from verify.kernel.rules.arguments.context import Context, Judge
from verify.kernel.rules.goals import Rejected
from verify.kernel.rules.linear.branch import Branch
from verify.kernel.rules.statements import Unproved, binders_in, has_binder
from verify.prover.deduction.arguments import Argument
from verify.prover.deduction.counterexamples import COARSE, FINE, counterexample, sample_points
from verify.prover.deduction.pieces import by_pieces
from verify.prover.deduction.refutations import Proof, check_refutation
from verify.prover.deduction.replay import unaided
from verify.prover.deduction.search import Search, Stuck
from verify.prover.outcome import Outcome
from verify.verdict import Verdict

Domains = Mapping[str, Interval]

_PATIENCE = 0.15  # seconds on one step, before a first look for a counterexample
_EXACT_POINTS = 3


class Searching(Judge):
    """A judge that searches, within CPU seconds in all and for each step.

    Attributes:
        proofs: What it found for each request in turn, or None.
        suspects: Points where a goal was seen to fail.
    """

    def __init__(self, seconds: float, *, patience: float = math.inf) -> None:
        super().__init__()
        self._deadline, self.patience = time.process_time() + seconds, patience
        self.proofs: list[Proof | None] = []
        self.suspects: list[Mapping[str, Fraction]] = []
        self._found: dict[Branch, Proof] = {}

    def refute(self, branch: Branch, denial: Statement) -> None:
        case = branch.extended(denial)
        self.proofs.append(None)
        if case not in self._found:
            try:
                proof = Search(denial, min(self._deadline, time.process_time() + self.patience)).refute(case)
                check_refutation(case, proof)
            except (Stuck, Rejected) as failure:
                self.suspects += [failure.point] if isinstance(failure, Stuck) and failure.point else []
                raise Unproved(str(failure)) from None
            self._found[case] = proof
        self.proofs[-1] = self._found[case]

    def run(self, argument: Argument, domains: Domains) -> Outcome:
        """Proved or undecided."""
        if missing := argument.statement.variables - domains.keys():
            raise InputError(f"the variable {min(missing)} has no domain")
        for name, interval in domains.items():
            require_nonempty(name, interval)
        self.notes.clear()
        try:
            argument.establish(Context(self).introduce(**domains))
        except Unproved as failure:
            return Outcome(Verdict.UNDECIDED, argument.rule, f"{failure}; add a step before it, or cite a claim")
        return Outcome(Verdict.PROVED, argument.rule, lines=tuple(self.notes))


def attempt(statement: Statement, domains: Domains, *, seconds: float) -> Outcome | None:
    """A proof with no reasons given: directly, or by induction on one of the whole-number variables.

    >>> from verify.formula import parse_domain, parse_statement
    >>> attempt(parse_statement("(1 + x)^n >= 1 + n x"), parse_domain("x in (0, oo), n in 0..oo"), seconds=9).verdict
    <Verdict.PROVED: 'proved'>
    """
    names = sorted(statement.variables & domains.keys())
    counters = [None, *(name for name in names if domains[name].integer and domains[name].lower is not None)]
    deadline = time.process_time() + seconds
    for patience in (_PATIENCE, math.inf):
        for place, counter in enumerate(counters):
            judge = Searching((deadline - time.process_time()) / (len(counters) - place), patience=patience)
            outcome = judge.run(unaided(statement, counter), domains)
            if outcome.verdict is Verdict.PROVED:
                certificate = json.loads(json.dumps({"induction": counter, "proofs": judge.proofs}))
                return Outcome(Verdict.PROVED, outcome.method, lines=outcome.lines, certificate=certificate)
            if judge.suspects and counter is None:
                return None
    return None


def decide_argument(argument: Argument, domains: Domains, seconds: float, granted: Collection[Any]) -> Outcome:
    from verify.prover.combined import by_either_method

    outcome = _given_its_citations(argument, domains, seconds)
    cited = {(fact.source, fact.statement): fact for fact in argument.facts if fact.source not in granted}
    for fact in cited.values() if outcome.verdict is Verdict.PROVED else ():
        if fact.argument is None:
            premise = by_either_method(fact.statement, fact.domains, seconds)
        else:
            premise = decide_argument(fact.argument, fact.domains, seconds, granted)
        if premise.verdict is not Verdict.PROVED:
            return Outcome(Verdict.UNDECIDED, argument.rule, f"it cites {fact.label}, which is {premise.verdict}")
    return outcome


def _given_its_citations(argument: Argument, domains: Domains, seconds: float) -> Outcome:
    """A short search, a quick look for a counterexample, and then both at length. A refutation cites no claim."""
    deadline, statement = time.process_time() + seconds, plain(argument.statement)
    judge = Searching(seconds * 3 / 4, patience=_PATIENCE)
    if (outcome := judge.run(argument, domains)).verdict is Verdict.PROVED:
        return outcome
    points = sample_points(domains, judge.suspects)
    if (refuted := counterexample(statement, points, COARSE, time.process_time() + seconds / 4)) is not None:
        return refuted
    judge.patience, judge.suspects = math.inf, []
    if (outcome := judge.run(argument, domains)).verdict is Verdict.PROVED:
        return outcome
    points = sample_points(domains, judge.suspects)
    for point in points[: _EXACT_POINTS if has_binder(statement) else 0]:
        if _fails_at(argument, domains, point, (deadline - time.process_time()) / 4):
            return Outcome(Verdict.REFUTED, "deduction", "violated", point)
    refuted = counterexample(statement, points, FINE, deadline)
    return outcome if refuted is None else refuted


def _fails_at(argument: Argument, domains: Domains, point: Mapping[str, Expr], seconds: float) -> bool:
    """Whether the opposite follows at a point, from those of the steps that do follow and cite nothing."""
    context = Context(Searching(seconds, patience=_PATIENCE)).introduce(**domains)
    for name, value in point.items():
        context = context.assume(Eq(variable(name), value))
    integrals = [node for node in binders_in(plain(argument.statement)) if node.op == "integral" and not node.loose]
    for step in [*(step for step in argument.steps if not step.sources), *map(by_pieces, integrals)]:
        with suppress(Unproved):
            context = step.establish(context)
    return context.can_show(Not(argument.statement))
