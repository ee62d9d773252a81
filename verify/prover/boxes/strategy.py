"""Which method is tried on which goal, and in what order."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext, suppress

from verify.certificates.writing import Step
from verify.kernel.rules.boxes.algebra_rules import identity
from verify.kernel.rules.boxes.case_rules import first_kink
from verify.kernel.rules.goals import Goal
from verify.prover.boxes import algebra, bounds, calculus, cases, polynomials, regions, variables
from verify.prover.boxes.engine import Attempts, Fails, Search, Stuck
from verify.prover.boxes.integers import over_integers
from verify.prover.boxes.line import on_a_line
from verify.prover.boxes.minima import around_a_minimum, first_look, lowest_point
from verify.prover.boxes.points import fails_at
from verify.prover.boxes.subdivision import Subdivision, by_ranges

Tactic = Callable[[Search, Goal, int], Attempts]

_CONSTANT_BITS = (256, 1024, 4096, 16384, 65536)
# Steps that lose nothing: if one applies and fails, the goal is not tried another way.
_DECISIVE: list[Tactic] = [algebra.fewer_variables, regions.off_singular_faces]
_DECISIVE_FOR_CLAUSES: list[Tactic] = [algebra.fewer_variables, cases.thresholds]
_FOR_CLAUSES: list[Tactic] = [cases.equations, cases.fewer_literals, variables.as_composite]
_SPECULATIVE_FOR_CLAUSES: list[Tactic] = [regions.along_guards, cases.combinations, regions.halved]
# Steps that simplify, and so cost no depth.
_SIMPLIFYING: list[Tactic] = [
    bounds.by_tangents,
    variables.with_a_free_argument,
    algebra.factored,
    variables.in_roots,
    polynomials.on_an_orthant,
    calculus.at_a_corner,
    variables.as_composite,
    algebra.by_discriminant,
    around_a_minimum,
]
_SPECULATIVE: list[Tactic] = [
    calculus.same_function,
    bounds.decoupled,
    variables.in_new_variables,
    calculus.along_a_valley,
    calculus.from_a_face,
    algebra.without_radicals,
    algebra.term_by_term,
    algebra.by_any_discriminant,
    calculus.between_faces,
    regions.across_diagonals,
    bounds.through_bounds,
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
    raise Stuck(goal, "the two sides cannot be told apart with thousands of digits, and are not seen to be equal")


def _smooth(search: Search, goal: Goal, depth: int) -> Step:
    """No kinks, and real variables: numerical methods first, then exact ones."""
    several, single = len(goal.domains) > 1, len(goal.literals) == 1
    if step := _first(search, goal, depth, [cases.multiples, *[calculus.periodic] * (not several)]):
        return step
    if single and search.survey(goal).vanishing and calculus.vanishes(goal.literal.expr, goal):
        if step := _first(search, goal, depth, [calculus.constant_along]):
            return step
        depth = 0  # longer series and finer cells are no help against an identity
    if not several and (step := _first(search, goal, depth, [algebra.fewer_variables])):
        return step
    found = search.once(first_look, search, goal) if several else _line(search, goal, depth)
    if isinstance(found, Step):
        return found
    if step := (_inequality if single else _clause)(search, goal, depth):
        return step
    raise found


def _inequality(search: Search, goal: Goal, depth: int) -> Step | None:
    several = len(goal.domains) > 1
    has_room = several and not search.once(lowest_point, search, goal).touches
    for tactic in _DECISIVE:
        for step in tactic(search, goal, depth):
            return step
    simplifying, speculative = _SIMPLIFYING, [*_SPECULATIVE, *[calculus.periodic] * several]
    for step in algebra.factored(search, goal, depth) if algebra.is_rational(goal.literal.expr) else ():
        if step is not None:
            return step
        simplifying, speculative = [], [algebra.term_by_term]  # the rest was tried on the factors
    # Clearing denominators can tangle a transcendental formula, so the form as typed keeps most of the work.
    with search.share(0.25) if several and not algebra.is_rational(goal.literal.expr) else nullcontext():
        if step := _first(search, goal, depth, simplifying):
            return step
    return (_at_length(search, goal, depth, 250) if has_room else None) or _deeper(search, goal, depth, speculative)


def _clause(search: Search, goal: Goal, depth: int) -> Step | None:
    several = len(goal.domains) > 1
    if step := _first(search, goal, 0, [cases.fewer_literals]):
        return step
    for tactic in _DECISIVE_FOR_CLAUSES:
        for step in tactic(search, goal, depth):
            return step
    return (
        _first(search, goal, depth, _FOR_CLAUSES)
        or (_at_length(search, goal, depth, 30) if several and not search.survey(goal).zeros else None)
        or _deeper(search, goal, depth, [*_SPECULATIVE_FOR_CLAUSES, *[calculus.periodic] * several])
    )


def _at_length(search: Search, goal: Goal, depth: int, cells: int) -> Step | None:
    with search.share(0.5), suppress(Stuck):
        return Subdivision(search, goal).run(cells=cells * 4**depth, finest=60 * depth) if depth else None
    return None


def _deeper(search: Search, goal: Goal, depth: int, tactics: list[Tactic]) -> Step | None:
    return _first(search, goal, depth - 1, tactics) if depth else None


def _first(search: Search, goal: Goal, depth: int, tactics: list[Tactic]) -> Step | None:
    return next((step for tactic in tactics for step in tactic(search, goal, depth) if step is not None), None)


def _line(search: Search, goal: Goal, depth: int) -> Step | Stuck:
    """A longer try than the first leaves work over for the other methods."""
    try:
        with search.share(0.6 if depth else 1):
            return on_a_line(search, goal, depth)
    except Stuck as stuck:
        return stuck
    return Stuck(goal, "it takes too many pieces")
