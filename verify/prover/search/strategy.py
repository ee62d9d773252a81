"""Which method is tried on which goal, and in what order."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from verify.prover.checker.algebra_rules import identity
from verify.prover.checker.case_rules import first_kink
from verify.prover.checker.goals import Goal
from verify.prover.search import algebra, calculus, cases, polynomials, regions
from verify.prover.search.engine import Attempts, Fails, Search, Step, Stuck
from verify.prover.search.integers import over_integers
from verify.prover.search.line import on_a_line
from verify.prover.search.minima import around_a_minimum, first_look, lowest_point
from verify.prover.search.points import fails_at
from verify.prover.search.subdivision import Subdivision, by_ranges

Tactic = Callable[[Search, Goal, int], Attempts]

_CONSTANT_BITS = (256, 1024, 4096, 16384, 65536)
_FOR_CLAUSES: list[Tactic] = [cases.fewer_literals, algebra.fewer_variables, cases.equations, cases.thresholds]
_FOR_CLAUSES_SPECULATIVE: list[Tactic] = [calculus.periodic, regions.along_guards, cases.combinations, regions.halved]
_SAFE: list[Tactic] = [algebra.fewer_variables, algebra.factored, polynomials.on_an_orthant, around_a_minimum]
_SPECULATIVE: list[Tactic] = [
    calculus.periodic,
    regions.in_new_variables,
    calculus.along_a_valley,
    calculus.from_a_face,
    algebra.without_radicals,
    algebra.term_by_term,
    algebra.by_discriminant,
    calculus.between_faces,
    regions.across_diagonals,
    algebra.in_logarithms,
    regions.halved,
]


def strategy(search: Search, goal: Goal, depth: int) -> Step:
    if not goal.literals:
        raise Fails({})
    if step := by_ranges(goal):
        return step
    if not goal.domains:
        return _constants(search, goal, depth)
    survey = search.survey(goal)
    if survey.failure is not None:
        raise Fails(survey.failure)
    for index in sorted(survey.vanishing):
        if not goal.literals[index].strict and (step := search.attempt(identity, goal, depth, literal=index)):
            return step
    if first_kink(goal) is not None:
        return cases.without_kinks(search, goal, depth)
    if any(interval.integer for _, interval in goal.domains):
        return over_integers(search, goal, depth)
    return _smooth(search, goal, depth)


def _constants(search: Search, goal: Goal, depth: int) -> Step:
    for bits in _CONSTANT_BITS:
        search.spend(bits)
        if step := by_ranges(goal, bits):
            return step
        if bits == _CONSTANT_BITS[0]:
            for index, literal in enumerate(goal.literals):
                if not literal.strict and (step := search.attempt(identity, goal, depth, literal=index)):
                    return step
            if fails_at(goal, {}):
                raise Fails({})
            if first_kink(goal) is not None:
                return cases.without_kinks(search, goal, depth)
    if all(by_ranges(Goal((literal.negated(),), ()), _CONSTANT_BITS[-1]) for literal in goal.literals):
        raise Fails({})
    raise Stuck(goal, "the two sides agree to thousands of digits, but are not seen to be equal")


def _smooth(search: Search, goal: Goal, depth: int) -> Step:
    """No kinks, and real variables: numerical methods first, then exact ones, then subdivision at length."""
    several = len(goal.domains) > 1
    stuck = search.once(first_look, search, goal) if several else _line(search, goal, depth)
    if isinstance(stuck, Step):
        return stuck
    single = len(goal.literals) == 1
    if several and single:
        search.once(lowest_point, search, goal)
    safe, speculative = (_SAFE, _SPECULATIVE) if single else (_FOR_CLAUSES, _FOR_CLAUSES_SPECULATIVE)
    for tactics, remaining in ((safe, depth), (speculative if depth else [], depth - 1)):
        for tactic in tactics:
            for step in tactic(search, goal, remaining):
                if step is not None:
                    return step
        if tactics is safe and several and depth and _has_room(search, goal):
            with search.share(0.5), suppress(Stuck):
                return Subdivision(search, goal).run(cells=250 * 4**depth, finest=60 * depth)
    raise stuck


def _line(search: Search, goal: Goal, depth: int) -> Step | Stuck:
    try:
        return on_a_line(search, goal, depth)
    except Stuck as stuck:
        return stuck


def _has_room(search: Search, goal: Goal) -> bool:
    """Whether subdivision stands a chance: the sides are not seen to touch."""
    if search.survey(goal).zeros:
        return False
    return len(goal.literals) > 1 or not search.once(lowest_point, search, goal).touches
