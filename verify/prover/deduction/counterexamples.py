"""Counterexamples to an argument's statement, each confirmed exactly or by enclosures."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from verify.arithmetic import Undefined, Unresolved, contains
from verify.certificates.writing import Step
from verify.errors import InputError
from verify.formula import Expr, Interval, Statement, number, postorder, substitute
from verify.kernel.numbers.spans import Span
from verify.kernel.rejection import Rejected
from verify.kernel.rules.enclosures import Enclosures
from verify.kernel.rules.goals import Denial
from verify.kernel.rules.refutation_rules import at, false_exactly, false_in_intervals
from verify.kernel.rules.steps import Rule
from verify.kernel.terms.domains import Box

Point = Mapping[str, Expr]

COARSE, FINE = (10, 40), (40, 160, 640)  # pieces of an integral
_FAVOURITES = [Fraction(text) for text in ("1", "1/2", "2", "-1/2", "3", "1/10", "-2", "0", "9/10", "6", "-1")]
_MOST_POINTS = 24
_MOST_INTEGRATED = 4  # points


class Estimates(Enclosures):
    """Integrals by the midpoint rule, give or take a little. They suggest where to enclose."""

    def _total(self, height: Callable[[Span], Span]) -> Span:
        middles = (Span.of(k + Fraction(1, 2)) for k in range(self._pieces))
        return sum(map(height, middles), Span.of(0)) * Span.of(Fraction(99, 100), Fraction(101, 100))


def sample_points(domains: Mapping[str, Interval], suspects: Sequence[Mapping[str, Fraction]]) -> list[Point]:
    """A few exact points of the domains: the suspects, filled out, and then simple values of every variable."""
    choices = []
    for interval in domains.values():
        ends = [end for end in (interval.lower, interval.upper) if end is not None]
        inner = [(ends[0] + ends[1]) / 2] if len(ends) == 2 else [end + step for end in ends for step in (-1, 1)]
        choices.append([v for v in dict.fromkeys([*map(number, _FAVOURITES), *ends, *inner]) if contains(interval, v)])
    places = islice(product(*(range(len(values)) for values in choices)), 5000)
    simplest = sorted(places, key=lambda picks: (max(picks, default=0), sum(picks)))[:_MOST_POINTS]
    points = [{name: values[i] for name, values, i in zip(domains, choices, picks, strict=True)} for picks in simplest]
    filled = [{name: number(it[name]) if name in it else p[name] for name in p} for it in suspects for p in points[:1]]
    return [*(point for point in filled if all(contains(domains[name], point[name]) for name in point)), *points]


def by_evaluation_at(statement: Statement, domains: Box, point: Point, rule: Rule, **options: int) -> Step | None:
    """The refutation at a point, if this rule of evaluation shows it."""
    with suppress(Rejected, Undefined, Unresolved, InputError):
        rule(*at(Denial(statement, tuple(domains.items())), values=point), **options)
        return Step(at, {"values": point}, [Step(rule, options)])
    return None


def counterexample(
    statement: Statement, domains: Box, points: Sequence[Point], pieces: Sequence[int], deadline: float
) -> Step | None:
    ops, integrated = {node.op for node in postorder(statement)}, 0
    for point in points:
        if time.process_time() > deadline or integrated == _MOST_INTEGRATED:
            break
        is_finite = ops.isdisjoint(("integral", "limit", "infinity"))
        if is_finite and (step := by_evaluation_at(statement, domains, point, false_exactly)):
            return step
        if "integral" in ops and Estimates(pieces[0]).failure(substitute(statement, point)) is None:
            continue
        integrated += "integral" in ops
        for count in pieces if "integral" in ops else pieces[:1]:
            in_time = time.process_time() < deadline
            if in_time and (step := by_evaluation_at(statement, domains, point, false_in_intervals, count=count)):
                return step
    return None
