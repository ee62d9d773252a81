"""Deciding a statement in this process: search, then have the checker replay what was found."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress

from verify.arithmetic import Undefined, Unresolved, require_nonempty
from verify.errors import InputError
from verify.formula import BINDERS, Expr, Interval, Statement, plain, postorder, substitute
from verify.kernel.rules import statement_rules
from verify.kernel.rules.goals import Box, Claim, Goal, Rejected, claim_of
from verify.prover import explanation
from verify.prover.boxes.engine import Exhausted, Fails, OutOfTime, Search, Step, Stuck, listed
from verify.prover.boxes.integers import count
from verify.prover.boxes.points import Point, inner_point
from verify.prover.boxes.refutation import along_lines, at_landmarks
from verify.prover.boxes.strategy import strategy
from verify.prover.checker.certificate import certificate_of, check_proof, check_refutation
from verify.prover.checker.steps import written
from verify.prover.checker.witnesses import conditions_of, failure_at
from verify.prover.outcome import Outcome, Root
from verify.verdict import Verdict

_DEEPEST = 6
_CONFIRMING_SECONDS = 2.0


class _Refuted(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def decide(statement: Statement, domains: Mapping[str, Interval], *, seconds: float = 10) -> Outcome:
    """Prove or refute a statement on its domains. The work allowed is in proportion to ``seconds``.

    >>> from verify.formula import parse_domain, parse_statement
    >>> decide(parse_statement("sin(x) <= x"), parse_domain("x in [0, oo)")).verdict
    <Verdict.PROVED: 'proved'>
    >>> decide(parse_statement("exp(x) > 1 + x"), parse_domain("x in [-1, 2]")).witness
    {'x': 0}
    """
    require_domains(statement, domains)
    return _Decision(plain(statement), domains, seconds).outcome()


def confirm(statement: Statement, domains: Mapping[str, Interval], point: Mapping[str, Expr]) -> Outcome | None:
    """The refutation at this point, if it lies in the domains and the statement is false or undefined there."""
    return _refutation(plain(statement), domains, point, None)


def require_domains(statement: Statement, domains: Box) -> None:
    if missing := sorted(statement.variables - domains.keys()):
        raise InputError(f'the variable {missing[0]} has no domain; give one, such as "{missing[0]} in [0, 1]"')
    for name, interval in domains.items():
        if any(end is not None and end.op != "number" for end in (interval.lower, interval.upper)):
            require_nonempty(name, interval)


def _refutation(statement: Statement, domains: Box, point: Point, root: Root | None) -> Outcome | None:
    point = {name: point[name] for name in domains if name in point}
    search = Search(strategy, _CONFIRMING_SECONDS, deadline=math.inf)
    for depth, condition in ((depth, way) for depth in range(2) for way in _ways_to_fail(statement, point)):
        with suppress(Stuck, Fails, Exhausted, InputError, Rejected):
            claim = failure_at(statement, domains, point, condition, root)
            step = _by_evaluation(claim) or Step(
                statement_rules.clauses, {}, [search.prove(goal, depth) for goal in statement_rules.clauses(claim)]
            )
            evidence = {"witness": written(point), "undefined": condition, "steps": listed(step)}
            if root is not None:
                evidence["root"] = written(vars(root))
            certificate = certificate_of(statement, domains, Verdict.REFUTED, **evidence)
            check_refutation(statement, domains, certificate)
            return explanation.refuted(statement, certificate)
    return None


def _ways_to_fail(statement: Statement, point: Point) -> Iterator[int | None]:
    yield None
    with suppress(InputError, Rejected):
        yield from range(len(conditions_of(substitute(statement, point))))


def _by_evaluation(claim: Claim) -> Step | None:
    for bits in () if claim.domains else (128, 1024):
        with suppress(Rejected):
            statement_rules.evaluate(claim, bits=bits)
            return Step(statement_rules.evaluate, {"bits": bits})
    return None


class _Decision:
    """Each goal in turn, ever deeper; a failure of any goal is tried as a witness at once."""

    def __init__(self, statement: Statement, domains: Box, seconds: float) -> None:
        self._statement, self._domains, self._seconds = statement, domains, seconds
        self._search = Search(strategy, seconds, deadline=time.monotonic() + seconds)
        self._obstacles: dict[Goal, Stuck] = {}  # for each goal that is still open

    def outcome(self) -> Outcome:
        statement, domains = self._statement, self._domains
        try:
            step = self._prove(claim_of(statement, domains), {})
            certificate = certificate_of(statement, domains, Verdict.PROVED, steps=listed(step))
            return explanation.proved(statement, certificate, check_proof(statement, domains, certificate))
        except _Refuted as refuted:
            return refuted.outcome
        except (Stuck, Exhausted):
            reason = self._obstacle()
        except OutOfTime:
            reason = f"the time limit of {self._seconds:g} s was reached; {self._obstacle()}"
        except Rejected as failure:
            reason = f"the checker did not accept the proof that was found: {failure}"
        except (InputError, Undefined, Unresolved) as failure:
            reason = str(failure)
        return Outcome(Verdict.UNDECIDED, reason=reason)

    def _obstacle(self) -> str:
        return explanation.obstacle(next(iter(self._obstacles.values()), None))

    def _prove(self, claim: Claim, fixed: Point) -> Step:
        if step := _by_evaluation(claim):
            return step
        for name in _counting_variables(claim):
            cases = zip(
                statement_rules.whole_values(claim.box[name]), statement_rules.instances(claim, name=name), strict=True
            )
            steps = [self._prove(case, {**fixed, name: value}) for value, case in cases]
            return Step(statement_rules.instances, {"name": name}, steps)
        try:
            goals = statement_rules.clauses(claim)
        except (InputError, Rejected):
            self._offer(fixed)
            raise
        return Step(statement_rules.clauses, {}, self._prove_all(goals, fixed))

    def _prove_all(self, goals: list[Goal], fixed: Point) -> list[Step]:
        proved: dict[Goal, Step] = {}
        for depth in range(_DEEPEST + 1):
            for goal in [goal for goal in goals if goal not in proved]:
                if step := self._try(goal, depth, fixed):
                    proved[goal] = step
                    self._obstacles.pop(goal, None)
            if len(proved) == len(goals):
                return [proved[goal] for goal in goals]
        raise Exhausted

    def _try(self, goal: Goal, depth: int, fixed: Point) -> Step | None:
        """The first rounds keep some work back, so that a witness can still be looked for."""
        stuck = Stuck(goal, "it takes too much work")
        try:
            with self._search.share(1 if depth > 1 else 0.8):
                return self._search.prove(goal, depth)
        except Fails as failure:
            self._offer({**fixed, **failure.point})
            self._obstacles[goal] = Stuck(goal, "it seems to fail, but no witness could be confirmed")
            return None
        except Stuck as failure:
            stuck = failure
        if goal not in self._obstacles or stuck.near is not None:
            self._obstacles[goal] = stuck
        for point in () if depth else at_landmarks(goal):
            self._offer({**fixed, **point})
        if depth == (len(goal.domains) > 1):
            for point, root in along_lines(self._search, goal, stuck):
                self._offer({**fixed, **point}, root)
        return None

    def _offer(self, point: Point, root: Root | None = None) -> None:
        """Raises `_Refuted` if the point, filled out with values for the other variables, is a witness."""
        others = {name: inner_point(span) for name, span in self._domains.items() if not root or name != root.variable}
        outcome = _refutation(self._statement, self._domains, {**others, **point}, root)
        if outcome is not None:
            raise _Refuted(outcome)


def _counting_variables(claim: Claim) -> list[str]:
    """Whole numbers with a finite range that say how many terms or steps there are."""
    binders = [node for node in postorder(claim.statement) if node.op in BINDERS]
    counts = frozenset[str]().union(*(arg.variables for node in binders for arg in node.args[1:]))
    return [name for name, span in claim.domains if name in counts and span.integer and count(span) <= 10**4]
