"""Counterexamples to an argument's statement, each confirmed exactly or by enclosures."""

import time
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product

from verify.arithmetic import Enclosure, Undefined, Unresolved, contains
from verify.formula import Expr, Interval, Statement, number, postorder, substitute
from verify.kernel.algebra import holds
from verify.kernel.numbers.spans import Span
from verify.kernel.rules.enclosures import Enclosures
from verify.prover.outcome import Outcome
from verify.verdict import Verdict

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


def counterexample(
    statement: Statement, points: Sequence[Point], pieces: Sequence[int], deadline: float
) -> Outcome | None:
    ops, integrated = {node.op for node in postorder(statement)}, 0
    for point in points:
        if time.process_time() > deadline or integrated == _MOST_INTEGRATED:
            break
        there = substitute(statement, point)
        if ops.isdisjoint(("integral", "limit", "infinity")) and (fault := _exact_fault(there)):
            return Outcome(Verdict.REFUTED, "exact arithmetic", fault, point)
        if "integral" in ops and Estimates(pieces[0]).failure(there) is None:
            continue
        integrated += "integral" in ops
        for count in pieces if "integral" in ops else pieces[:1]:
            if time.process_time() < deadline and (sides := Enclosures(count).failure(there)) is not None:
                ends = [Enclosure(Fraction(side.lower), Fraction(side.upper)) for side in sides]
                pair = (ends[0], ends[1]) if len(sides) == 2 else None
                return Outcome(Verdict.REFUTED, "interval arithmetic", "violated", point, pair)
    return None


def _exact_fault(statement: Statement) -> str:
    try:
        return "" if holds(statement) else "violated"
    except Undefined as failure:
        return f"undefined: {failure}"
    except Unresolved:
        return ""
