"""The search on boxes, from a whole statement to its proof or its witness."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import suppress

from verify.arithmetic import Undefined, Unresolved, decimal_text
from verify.certificates.explanation import shortened, subject_of
from verify.certificates.outcome import Root
from verify.certificates.writing import Step
from verify.errors import InputError
from verify.formula import BINDERS, Statement, postorder, substitute
from verify.kernel.numbers.ranges import fraction_of
from verify.kernel.rejection import Rejected
from verify.kernel.rules import statement_rules
from verify.kernel.rules.goals import Assertion, Denial, Goal, assertion_of
from verify.kernel.rules.refutation_rules import conditions_of, witness, witness_root
from verify.kernel.rules.steps import Rule
from verify.kernel.terms.domains import Box
from verify.prover.boxes.engine import Exhausted, Fails, OutOfTime, Search, Stuck
from verify.prover.boxes.integers import count
from verify.prover.boxes.points import Point, inner_point
from verify.prover.boxes.refutation import along_lines, at_landmarks
from verify.prover.boxes.strategy import strategy
from verify.prover.findings import Finding

_DEEPEST = 6
_CONFIRMING_SECONDS = 2.0


class _Refuted(Exception):
    def __init__(self, step: Step) -> None:
        self.step = step


def on_boxes(statement: Statement, domains: Box, seconds: float) -> Finding:
    """The work allowed is in proportion to ``seconds``."""
    return _Decision(statement, domains, seconds).finding()


def refutation_at(statement: Statement, domains: Box, point: Point, root: Root | None = None) -> Step | None:
    """If the point lies in the domains, and the statement is false or undefined there."""
    point = {name: point[name] for name in domains if name in point}
    zero = {} if root is None else {"name": root.variable, "value": root.function, "parts": [root.lower, root.upper]}
    rule: Rule = witness if root is None else witness_root
    search = Search(strategy, _CONFIRMING_SECONDS, deadline=math.inf)
    for depth, condition in ((depth, way) for depth in range(2) for way in _ways_to_fail(statement, point)):
        with suppress(Stuck, Fails, Exhausted, InputError, Rejected):
            options = {"values": point, "undefined": condition, **zero}
            (fails,) = rule(Denial(statement, tuple(domains.items())), **options)
            step = by_evaluation(fails) or Step(
                statement_rules.clauses, {}, [search.prove(goal, depth) for goal in statement_rules.clauses(fails)]
            )
            return Step(rule, options, [step])
    return None


def _ways_to_fail(statement: Statement, point: Point) -> Iterator[int | None]:
    yield None
    with suppress(InputError, Rejected):
        yield from range(len(conditions_of(substitute(statement, point))))


def by_expansion(claim: Assertion, seconds: float) -> Step | None:
    """Equations that are too large for the normal form may still multiply out."""
    with suppress(Rejected, InputError, Unresolved, Stuck, Fails, Exhausted):
        search = Search(strategy, seconds, deadline=math.inf)
        return Step(
            statement_rules.identities, {}, [search.prove(goal, 1) for goal in statement_rules.identities(claim)]
        )
    return None


def by_evaluation(claim: Assertion) -> Step | None:
    for bits in () if claim.statement.variables else (128, 1024):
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

    def finding(self) -> Finding:
        try:
            return Finding(self._prove(assertion_of(self._statement, self._domains), {}))
        except _Refuted as refuted:
            return Finding(refuted.step)
        except (Stuck, Exhausted):
            reason = self._obstacle()
        except OutOfTime:
            reason = f"the time limit of {self._seconds:g} s was reached; {self._obstacle()}"
        except (Rejected, InputError, Undefined, Unresolved) as failure:
            reason = str(failure)
        return Finding(reason=reason)

    def _obstacle(self) -> str:
        return _obstacle(next(iter(self._obstacles.values()), None))

    def _prove(self, claim: Assertion, fixed: Point) -> Step:
        if step := by_evaluation(claim):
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
        if (step := refutation_at(self._statement, self._domains, {**others, **point}, root)) is not None:
            raise _Refuted(step)


def _counting_variables(claim: Assertion) -> list[str]:
    """Whole numbers with a finite range that say how many terms or steps there are."""
    binders = [node for node in postorder(claim.statement) if node.op in BINDERS]
    counts = frozenset[str]().union(*(arg.variables for node in binders for arg in node.args[1:]))
    return [name for name, span in claim.domains if name in counts and span.integer and count(span) <= 10**4]


def _obstacle(stuck: Stuck | None) -> str:
    """Where the search stopped, and what to try."""
    advice = "try a longer time limit, a smaller or bounded domain, or a statement with a little slack"
    if stuck is None:
        return f"the work allowed ran out; {advice}"
    spots = [
        f"{name} = {decimal_text(fraction_of(side.lower), 12)}" if side.bounded else f"large |{name}|"
        for name, side in (stuck.near or {}).items()
    ]
    near = f" near {', '.join(spots)}" if spots else ""
    return f"could not show {subject_of(stuck.goal, None)}: {shortened(stuck.obstacle, 160)}{near}; {advice}"
