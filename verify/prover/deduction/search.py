"""The search for a proof that a branch has no point. Nothing here is trusted: `refutations` checks the result."""

import time
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from verify.arithmetic.base import Undefined, Unresolved
from verify.formula import RELATIONS, Interval, Statement, postorder
from verify.prover.deduction.branch import Branch
from verify.prover.deduction.linear import Relaxation
from verify.prover.deduction.refutations import Proof, analytic_goal, around, narrowed, sides_of, whole_atoms
from verify.prover.deduction.statements import alternatives, conjuncts, has_binder, ruled_out
from verify.verdict import Verdict

_MAX_DEPTH = 60
_MAX_ROUNDINGS = 8
_ANALYSIS_SHARE = 1 / 2  # of the time that is left


class Stuck(Exception):
    """No rule closes one of the cases, or time is up."""


class Search:
    """Looks for a contradiction to a goal's denial, in which the goal's own relations are tried by analysis."""

    def __init__(self, denial: Statement, deadline: float) -> None:
        self._focus = [node for node in postorder(denial, _connected) if node.op in RELATIONS]
        self._deadline = deadline
        self._analysed = cache(self._analyse)

    def refute(self, branch: Branch, depth: int = 0, *, splits: int = 0, roundings: int = 0) -> Proof:
        if depth > _MAX_DEPTH or time.process_time() > self._deadline:
            raise Stuck("the search ran out of time" if depth <= _MAX_DEPTH else "there are too many cases")
        if branch.is_absurd:
            return {"by": "signs"}
        relaxed = Relaxation(branch.known)
        if terms := relaxed.assume(branch.rows):
            return {"by": "sum", "terms": terms}

        def narrow(*kinds: str, eager: bool) -> Proof | None:
            if not (steps := [step for kind in kinds for step in _narrowings(branch, relaxed, kind, eager=eager)]):
                return None
            then = self.refute(narrowed(branch, steps), depth + 1, splits=splits, roundings=roundings)
            return {"by": "narrowing", "steps": steps, "then": then}

        def multiply() -> Proof | None:
            terms = None if relaxed.is_linear else relaxed.multiply()
            return {"by": "sum", "terms": terms} if terms else None

        def split(*, eager: bool) -> Proof | None:
            for place, clause in enumerate(branch.choices):
                if not _settled(branch, clause) and (eager or not _satisfied(branch, relaxed, clause)):
                    cases = [branch.extended(case) for case in alternatives(clause)]
                    proofs = [self.refute(case, depth + 1, splits=splits + 1, roundings=roundings) for case in cases]
                    return {"by": "cases", "clause": ["choices", place], "cases": proofs}
            return None

        def round_off() -> Proof | None:
            for place, atom in enumerate(whole_atoms(branch) if roundings < _MAX_ROUNDINGS else ()):
                if (cut := _cut(branch, relaxed, atom)) is not None:
                    cases = [branch.extended(case) for case in around(atom, cut)]
                    proofs = [self.refute(case, depth + 1, splits=splits, roundings=roundings + 1) for case in cases]
                    return {"by": "rounding", "atom": place, "at": cut, "cases": proofs}
            return None

        stages = (
            lambda: narrow("unfoldings", eager=True),
            lambda: narrow("choices", "laws", eager=False),
            lambda: split(eager=False),
            lambda: narrow("choices", "questions", eager=True),
            multiply,
            lambda: narrow("choices", "laws", "questions", eager=True),
            lambda: split(eager=True),
            lambda: self._by_analysis(branch, relaxed, narrow),
            multiply,
            round_off,
        )
        for stage in stages:
            if (proof := stage()) is not None:
                return proof
        raise Stuck("no rule applies")

    def _by_analysis(self, branch: Branch, relaxed: Relaxation, narrow: Any) -> Proof | None:
        places = [i for i, relation in enumerate(branch.relations) if relation in self._focus and _is_plain(relation)]
        places = [i for i in places if not _is_linear(branch, branch.relations[i])]
        if places and (proof := narrow("placements", eager=True)) is not None:
            return proof  # type: ignore[no-any-return]
        for place in places:
            goal, box = analytic_goal(branch, place)
            if (certificate := self._analysed(goal, tuple(box.items()))) is not None:
                return {"by": "analysis", "relation": place, "certificate": certificate}
        return None

    def _analyse(self, goal: Statement, box: tuple[tuple[str, Interval], ...]) -> Any:
        from verify.prover import decide

        seconds = (self._deadline - time.process_time()) * _ANALYSIS_SHARE
        outcome = decide(goal, dict(box), seconds=seconds) if seconds > 0 else None
        return outcome.certificate if outcome is not None and outcome.verdict is Verdict.PROVED else None


def _connected(node: Statement) -> tuple[Statement, ...]:
    return () if node.op in RELATIONS else node.args


def _is_plain(relation: Statement) -> bool:
    return not has_binder(relation) and all(node.op != "enclosed" for node in postorder(relation))


def _is_linear(branch: Branch, relation: Statement) -> bool:
    atoms = (part.lone_atom for _, part in branch.known.difference(relation).parts if part.variables)
    return all(lone and lone[1] == 1 and lone[0].kind == "variable" for lone in atoms)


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

    def _is_kept(row: Any) -> bool:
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


def _cut(branch: Branch, relaxed: Relaxation, atom: Any) -> int | None:
    """Where to cut a whole number's range: at a fractional value, or anywhere if the range is short."""
    form = branch.known.form(atom)
    value, span = relaxed.value(form), branch.known.span(form)
    cut = int(value.floor())
    if not (relaxed.satisfies(*branch.rows_of(atom <= cut)) or relaxed.satisfies(*branch.rows_of(atom >= cut + 1))):
        return cut
    if span.is_bounded and 0 < span.upper - span.lower < 2**_MAX_ROUNDINGS / 4:
        return int((span.lower + span.upper) // 2)
    return None
