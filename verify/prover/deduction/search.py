"""The search for a proof that a branch has no point. Nothing here is trusted: the kernel checks the result."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from verify.arithmetic import Balls, Undefined, Unresolved, truth
from verify.certificates.writing import Step
from verify.errors import InputError
from verify.formula import RELATIONS, And, Expr, Statement, postorder, variable
from verify.kernel.rules.goals import Assertion
from verify.kernel.rules.linear import linear_rules as rules
from verify.kernel.rules.linear.branch import Branch
from verify.kernel.rules.linear.linear_rules import narrowed, whole_atoms
from verify.kernel.rules.linear.rows import Row
from verify.kernel.rules.statements import alternatives, conjuncts, has_binder, ruled_out, sides_of
from verify.prover.boxes.decision import on_boxes
from verify.prover.deduction.linear import Relaxation

_MAX_DEPTH = 60
_MAX_ROUNDINGS = 8
_ANALYSIS_SHARE = 1 / 2  # of the time that is left
_LARGEST_COUNT = 64  # at which a guessed point is evaluated


class BranchOpen(Exception):
    """No rule closes one of the cases, or time is up. ``point`` is one where the hypotheses all hold, if known."""

    def __init__(self, reason: str, point: dict[str, Fraction] | None = None) -> None:
        super().__init__(reason)
        self.point = point


class BranchSearch:
    """Looks for a contradiction to a goal's denial. Only the goal's own relations are tried by analysis."""

    def __init__(self, denial: Statement, deadline: float) -> None:
        self.focus = [node for node in postorder(denial, _connected) if node.op in RELATIONS]
        self.analysed = cache(self._analyse)
        self._deadline, self._next_look = deadline, 0.0

    def tick(self) -> None:
        if time.monotonic() >= self._next_look:  # CPU time is costly to read, and passes no faster than this clock
            left = self._deadline - time.process_time()
            if left < 0:
                raise BranchOpen("the search ran out of time")
            self._next_look = time.monotonic() + left

    def refute(self, branch: Branch, depth: int = 0, roundings: int = 0) -> Step:
        self.tick()
        if depth > _MAX_DEPTH:
            raise BranchOpen("there are too many cases")
        if branch.is_absurd:
            return Step(rules.signs)
        relaxed = Relaxation(branch.known, self.tick)
        if terms := relaxed.assume(branch.rows):
            return Step(rules.weighted_sum, {"weights": terms})
        case = _Case(self, branch, relaxed, depth + 1, roundings)
        proof = (
            case.narrow("unfoldings", eager=True)
            or case.narrow("choices", "laws", eager=False)
            or case.split(eager=False)
            or case.give_up_if_possible()
            or case.narrow("choices", "questions", eager=True)
            or case.multiply()
            or case.narrow("choices", "laws", eager=False)
            or case.narrow("choices", "questions", eager=True)
            or case.split(eager=True)
            or case.analyse()
            or case.narrow("laws", eager=True)
            or case.multiply()
            or case.round_off()
        )
        if proof is None:
            raise BranchOpen("no rule applies")
        return proof

    def _analyse(self, goal: Assertion) -> Step | None:
        self.tick()
        found = on_boxes(goal.statement, goal.box, (self._deadline - time.process_time()) * _ANALYSIS_SHARE)
        return found.step if found.proves else None


@dataclass(frozen=True)
class _Case:
    """The moves from one branch. Each gives a proof, or None if it does not apply."""

    search: BranchSearch
    branch: Branch
    relaxed: Relaxation
    depth: int
    roundings: int

    def _refute(self, branch: Branch, rounded: int = 0) -> Step:
        return self.search.refute(branch, self.depth, self.roundings + rounded)

    def narrow(self, *kinds: str, eager: bool) -> Step | None:
        steps = [step for kind in kinds for step in _narrowings(self.branch, self.relaxed, kind, eager=eager)]
        steps = [step for step in steps if None not in step[2]][:1] or steps
        return (
            Step(rules.narrowing, {"dismissals": steps}, [self._refute(narrowed(self.branch, steps))])
            if steps
            else None
        )

    def multiply(self) -> Step | None:
        terms = None if self.relaxed.is_linear else self.relaxed.multiply()
        return Step(rules.weighted_sum, {"weights": terms}) if terms else None

    def split(self, *, eager: bool) -> Step | None:
        for place, clause in enumerate(self.branch.choices):
            if (eager or not _satisfied(self.branch, self.relaxed, clause)) and not _settled(self.branch, clause):
                proofs = [self._refute(self.branch.extended(case)) for case in alternatives(clause)]
                return Step(rules.disjunction, {"clause": ["choices", place]}, proofs)
        return None

    def round_off(self) -> Step | None:
        for place, atom in enumerate(whole_atoms(self.branch) if self.roundings < _MAX_ROUNDINGS else ()):
            if (cut := _cut(self.branch, self.relaxed, atom)) is not None:
                proofs = [self._refute(self.branch.extended(case), 1) for case in (atom <= cut, atom >= cut + 1)]
                return Step(rules.rounding, {"atom": place, "cut": cut}, proofs)
        return None

    def analyse(self) -> Step | None:
        relations = enumerate(self.branch.relations)
        places = [i for i, it in relations if it in self.search.focus and _needs_analysis(self.branch, it)]
        if places and (proof := self.narrow("placements", eager=True)):
            return proof
        for place in places:
            with suppress(InputError):
                if (step := self.search.analysed(*rules.analysis(self.branch, relation=place))) is not None:
                    return Step(rules.analysis, {"relation": place}, [step])
        return None

    def give_up_if_possible(self) -> Step | None:
        """There is no proof to find if the relaxation's point satisfies the hypotheses themselves."""
        everything, known = And(*self.branch.hypotheses), self.branch.known
        point = {name: self.relaxed.value(known.form(variable(name))) for name in sorted(everything.variables)}
        counts = [point[name] for name in self.branch.integers & point.keys()]
        with suppress(Undefined, Unresolved):
            is_small = all(count.denominator == 1 and abs(count) <= _LARGEST_COUNT for count in counts)
            if is_small and truth(everything, Balls(128), point):
                raise BranchOpen(
                    "it fails at " + ", ".join(f"{name} = {value}" for name, value in point.items()), point
                )
        return None


def _connected(node: Statement) -> tuple[Statement, ...]:
    return () if node.op in RELATIONS else node.args


def _needs_analysis(branch: Branch, relation: Statement) -> bool:
    """Whether the inequality prover can take it, and it is not linear in the variables."""
    if has_binder(relation) or any(node.op == "enclosed" for node in postorder(relation)):
        return False
    atoms = (part.lone_atom for _, part in branch.known.difference(relation).parts if part.variables)
    return not all(lone and lone[1] == 1 and lone[0].kind == "variable" for lone in atoms)


def _satisfied(branch: Branch, relaxed: Relaxation, statement: Statement) -> bool:
    """Whether it holds at the relaxation's point."""

    def fails(relation: Statement) -> bool:
        try:
            if relation.op == "ne":
                return all(map(fails, sides_of(relation)))
            return not all(map(relaxed.satisfies, branch.rows_of(relation)))
        except (Undefined, Unresolved):
            return True

    return not ruled_out(statement, fails)


def _settled(branch: Branch, clause: Statement) -> bool:
    """Whether one alternative says nothing new."""

    def is_old(part: Statement) -> bool:
        if part in branch.hypotheses or part.op not in RELATIONS:
            return part in branch.hypotheses
        try:
            return branch.known.truth(part) is True and all(
                row.is_trivial or _is_kept(row) for row in branch.rows_of(part)
            )
        except (Undefined, Unresolved):
            return False

    def _is_kept(row: Row) -> bool:
        return len(row.form.parts) <= 1 or row in branch.rows

    return any(all(map(is_old, conjuncts(case))) for case in alternatives(clause))


def _narrowings(branch: Branch, relaxed: Relaxation, kind: str, *, eager: bool) -> Iterator[list[Any]]:
    """Clauses with one alternative left, or none. Unless eager, only those that the relaxation's point violates."""
    for place, clause in enumerate(branch.clauses(kind)):
        cases = alternatives(clause)
        possible = [case for case in cases if _satisfied(branch, relaxed, case)]
        if len(possible) > eager or (possible and _settled(branch, clause)):
            continue
        dismissals = _dismissals(branch, relaxed, cases, possible)
        if dismissals is not None and not _settled(branch, clause):
            yield [kind, place, dismissals]


def _dismissals(
    branch: Branch, relaxed: Relaxation, cases: Sequence[Statement], possible: Sequence[Statement]
) -> list[Any] | None:
    found, remaining = [], len(possible)
    for case in cases:
        found.append(None if case in possible else _dismissal(branch, relaxed, case))
        remaining += found[-1] is None and case not in possible
        if remaining > 1:
            return None
    return found


def _dismissal(branch: Branch, relaxed: Relaxation, case: Statement) -> Any:
    try:
        if branch.excludes(case):
            return "signs"
        if case.op != "ne":
            return relaxed.trial(branch.rows_of(case))
        sides = [relaxed.trial(branch.rows_of(side)) for side in sides_of(case)]
    except (Undefined, Unresolved):
        return None
    return {"sides": sides} if all(sides) else None


def _cut(branch: Branch, relaxed: Relaxation, atom: Expr) -> int | None:
    """Where to cut a whole number's range: at a fractional value, or anywhere if the range is short."""
    form = branch.known.form(atom)
    value, span = relaxed.value(form), branch.known.span(form)
    if value.denominator != 1:
        return math.floor(value)
    if span.is_bounded and 0 < span.upper - span.lower < 2**_MAX_ROUNDINGS / 4:
        return int((span.lower + span.upper) // 2)
    return None
