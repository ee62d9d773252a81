"""The state of one search: its budget, what it has learnt, and how a rule's premises get proved."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

from verify.arithmetic import Undefined, Unresolved
from verify.certificates.writing import Step
from verify.errors import InputError
from verify.formula import Expr, postorder, substitute
from verify.kernel.algebra import simplify
from verify.kernel.rejection import Rejected
from verify.kernel.rules.goals import Assertion, Goal
from verify.kernel.rules.steps import Rule
from verify.prover.boxes.points import Point, Survey, fails_at, inner_point, lies_in

T = TypeVar("T")
_MOST_NESTED = 70  # goals; each takes several frames of the stack
WORK_PER_SECOND = 300_000  # a unit is about one operation on ranges; a current core does about twice this


class Stuck(Exception):
    """No proof was found. ``near`` is the trouble spot, if there is one, as a narrow cell."""

    def __init__(self, goal: Goal, obstacle: str, near: Mapping[str, Any] | None = None) -> None:
        self.goal, self.obstacle, self.near = goal, obstacle, near


class Fails(Exception):
    """The goal seems to fail at this exact point."""

    def __init__(self, point: Point) -> None:
        self.point = point


class Exhausted(Exception):
    """The work allowed is spent."""


class OutOfTime(Exception):
    """The clock ran out before the work did."""


Attempts = Iterator[Step | None]  # a tactic yields one item for each thing that it tries


@lru_cache(maxsize=512)
def size(expr: Expr) -> int:
    return sum(1 for _ in postorder(expr))


def weight(goal: Goal) -> int:
    return sum(size(expr) for expr, _ in goal.literals)


class Search:
    """``depth`` bounds how many speculative steps may still be nested."""

    def __init__(self, strategy: Callable[[Search, Goal, int], Step], seconds: float, *, deadline: float) -> None:
        self._strategy = strategy
        self._deadline = deadline
        self.work = int(seconds * WORK_PER_SECOND)
        self._proved: dict[Goal, Step] = {}
        self._failed: dict[Goal, tuple[float, Stuck | Fails]] = {}
        self._active: set[Goal] = set()
        self._notes: dict[Hashable, Any] = {}

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise Exhausted
        if time.monotonic() > self._deadline:
            raise OutOfTime

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Run the block on part of the work that is left, and leave it quietly when that is spent."""
        reserve = int(self.work * (1 - fraction))
        self.work -= reserve
        try:
            yield
        except Exhausted:
            pass
        finally:
            self.work += reserve

    def survey(self, goal: Goal) -> Survey:
        return self.once(Survey, goal, work=100 + weight(goal) * 8 * len(goal.domains))

    def once(self, function: Callable[..., T], *args: Hashable, work: int = 0) -> T:
        """The function's value, which is paid for and worked out only the first time."""
        if (function, args) not in self._notes:
            self.spend(work)
            self._notes[function, args] = function(*args)
        return self._notes[function, args]

    def prove(self, goal: Goal, depth: int) -> Step:
        if goal in self._proved:
            return self._proved[goal]
        if goal in self._failed and self._failed[goal][0] >= depth:
            raise self._failed[goal][1].with_traceback(None)
        if goal in self._active or len(self._active) > _MOST_NESTED:
            raise Stuck(goal, "the search goes round in a circle")
        self.spend(50 + 3 * weight(goal))
        self._active.add(goal)
        try:
            try:
                step = self._proved[goal] = self._strategy(self, goal, depth)
            except (Unresolved, Undefined, InputError) as failure:
                raise Stuck(goal, str(failure)) from None
        except (Stuck, Fails) as failure:
            self._failed[goal] = (depth if isinstance(failure, Stuck) else float("inf"), failure)
            raise
        finally:
            self._active.remove(goal)
        return step

    def by(
        self, rule: Rule, goal: Goal, depth: int, then: Callable[[Goal], Step] | None = None, **options: Any
    ) -> Step:
        """Apply a rule and prove what remains, with ``then`` for the premises that come from a substitution.

        A counterexample to a premise is tried on the goal itself.
        """
        self.spend(50 + 5 * weight(goal))
        try:
            premises = [premise for premise in rule(goal, **options) if isinstance(premise, Goal)]
        except (Rejected, InputError) as failure:
            raise Stuck(goal, str(failure)) from None
        steps, premise = [], goal
        try:
            for premise in () if then else premises[:8]:
                if premise.domains and premise not in self._proved and (point := self.survey(premise).failure):
                    raise Fails(point)
            for premise in premises:
                steps.append(then(premise) if then and premise.origin else self.prove(premise, depth))
        except Fails as failure:
            point = carried_back(failure.point, premise, goal)
            self.spend(20 * weight(goal))
            if lies_in(point, goal) and fails_at(goal, point):
                raise Fails(point) from None
            raise Stuck(goal, f"{premise} is false") from None
        return Step(rule, options, steps)

    def attempt(self, rule: Rule, goal: Goal, depth: int, **options: Any) -> Step | None:
        try:
            return self.by(rule, goal, depth, **options)
        except Stuck:
            return None


def carried_back(point: Point, premise: Goal, goal: Goal | Assertion) -> Point:
    """The point of the goal that a point of its premise stands for."""
    known = {name: inner_point(interval) for name, interval in goal.domains} | dict(point)
    return {
        name: simplify(substitute(premise.origin[name], known)) if name in premise.origin else known[name]
        for name in goal.box
    }
