"""Running an argument: the search supplies its proofs and, if one is missing, looks for a counterexample."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, takewhile

from verify.arithmetic import Undefined, Unresolved, contains, require_nonempty
from verify.arithmetic.exact import holds
from verify.errors import InputError
from verify.formula import Eq, Expr, Interval, Not, Statement, number, plain, postorder, substitute, variable
from verify.prover.checker.goals import Rejected
from verify.prover.deduction.arguments import Argument, Step
from verify.prover.deduction.branch import Branch
from verify.prover.deduction.context import Context, Judge
from verify.prover.deduction.counterexamples import Enclosures, Estimates, sample_points
from verify.prover.deduction.pieces import by_pieces
from verify.prover.deduction.refutations import Proof, check_refutation
from verify.prover.deduction.replay import unaided
from verify.prover.deduction.search import Search, Stuck
from verify.prover.deduction.statements import Unproved, binders_in, has_binder
from verify.prover.outcome import Outcome
from verify.verdict import Verdict

Domains = Mapping[str, Interval]

_FIRST_SECONDS = 0.4
_QUADRATURES = (10, 40, 160, 640)
_EXACT_POINTS = 3


class Searching(Judge):
    """A judge that searches, within a time. ``suspects`` are points where a goal was seen to fail."""

    def __init__(self, seconds: float, found: dict[Branch, Proof] | None = None) -> None:
        super().__init__()
        self._deadline = time.process_time() + seconds
        self.proofs: list[Proof | None] = []
        self.suspects: list[Mapping[str, Fraction]] = []
        self.found = {} if found is None else found

    def refute(self, branch: Branch, denial: Statement) -> None:
        case = branch.extended(denial)
        self.proofs.append(None)
        if case not in self.found:
            try:
                proof = Search(denial, self._deadline).refute(case)
                check_refutation(case, proof)
            except (Stuck, Rejected) as failure:
                self.suspects += [failure.point] if isinstance(failure, Stuck) and failure.point else []
                raise Unproved(str(failure)) from None
            self.found[case] = proof
        self.proofs[-1] = self.found[case]


def _run(argument: Argument, domains: Domains, judge: Searching) -> None:
    if missing := argument.statement.variables - domains.keys():
        raise InputError(f"the variable {min(missing)} has no domain")
    for name, interval in domains.items():
        require_nonempty(name, interval)
    argument.establish(Context(judge).introduce(**domains))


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
            judge = Searching((deadline - time.process_time()) / (len(counters) - place))
            _run(argument, domains, judge)
            certificate = json.loads(json.dumps({"induction": counter, "proofs": judge.proofs}))
            return Outcome(Verdict.PROVED, argument.rule, lines=tuple(judge.notes), certificate=certificate)
    return None


def decide_argument(argument: Argument, domains: Domains, seconds: float) -> Outcome:
    """A short search, a quick look for a counterexample, and then both at length. A refutation cites no claim."""
    deadline, statement = time.process_time() + seconds, plain(argument.statement)
    found: dict[Branch, Proof] = {}
    for budget in (min(_FIRST_SECONDS, seconds / 4), seconds / 2):
        judge = Searching(budget, found)
        try:
            _run(argument, domains, judge)
        except Unproved as failure:
            reason = f"{failure}; give a step between, or cite the claim that shows it"
        else:
            return Outcome(Verdict.PROVED, argument.rule, lines=tuple(judge.notes))
        points = [*_inside(judge.suspects, domains), *sample_points(domains)]
        if (refuted := _counterexample(statement, points, deadline)) is not None:
            return refuted
    integrals: list[Expr] = [node for node in binders_in(statement) if node.op == "integral"]  # type: ignore[misc]
    steps = [*(step for step in argument.steps if not step.sources), *map(by_pieces, integrals)]
    for point in points[: _EXACT_POINTS if has_binder(statement) else 0]:
        if _fails_at(statement, steps, domains, point, min(_FIRST_SECONDS, seconds / 10)):
            return Outcome(Verdict.REFUTED, "deduction", "violated", point)
    return Outcome(Verdict.UNDECIDED, argument.rule, reason)


def _inside(suspects: Sequence[Mapping[str, Fraction]], domains: Domains) -> Iterator[Mapping[str, Expr]]:
    """Each suspect, filled out to a point of the domains."""
    for filler in islice(sample_points(domains), 1):
        for suspect in suspects:
            point = {name: number(suspect[name]) if name in suspect else filler[name] for name in domains}
            if all(contains(domains[name], value) for name, value in point.items()):
                yield point


def _counterexample(statement: Statement, points: Sequence[Mapping[str, Expr]], deadline: float) -> Outcome | None:
    ops = {node.op for node in postorder(statement)}
    for point in takewhile(lambda _: time.process_time() < deadline, points):
        there = substitute(statement, point)
        if ops.isdisjoint(("integral", "limit", "infinity")) and (fault := _exact_fault(there)):
            return Outcome(Verdict.REFUTED, "exact arithmetic", fault, point)
        if "integral" in ops and Estimates(_QUADRATURES[0]).failure(there) is None:
            continue
        for pieces in _QUADRATURES[: None if "integral" in ops else 1]:
            if time.process_time() < deadline and (sides := Enclosures(pieces).failure(there)) is not None:
                pair = (sides[0], sides[1]) if len(sides) == 2 else None
                return Outcome(Verdict.REFUTED, "interval arithmetic", "violated", point, pair)
    return None


def _exact_fault(statement: Statement) -> str:
    try:
        return "" if holds(statement) else "violated"
    except Undefined as failure:
        return f"undefined: {failure}"
    except Unresolved:
        return ""


def _fails_at(
    statement: Statement, steps: list[Step], domains: Domains, point: Mapping[str, Expr], seconds: float
) -> bool:
    """Whether those steps that do follow show the opposite at a point."""
    context = Context(Searching(seconds)).introduce(**domains)
    for name, value in point.items():
        context = context.assume(Eq(variable(name), value))
    for step in steps:
        with suppress(Unproved):
            context = step.establish(context)
    return context.can_show(Not(statement))
