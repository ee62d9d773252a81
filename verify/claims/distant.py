"""The search for a counterexample among large values, which the ordinary samples never reach."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.arithmetic import Balls, Undefined, Unresolved, contains, evaluator
from verify.claims.integrals import has_integral, with_integrals_enclosed
from verify.claims.strategies import Point, boundary_points
from verify.formula import Expr, Interval, Statement, number, rational_value

_BITS = 512
_POWERS_OF_TEN = (*range(1, 41), 50, 75, 100, 200, 300)
_MOST_BASES = 6
_GROWTH = 3  # a step may take this many times as long as the one before


@dataclass(frozen=True)
class _Timed(Balls):
    """Gives up at a deadline, since a large count can make sums and iterations endless."""

    deadline: float = 0

    def operation(self, op: str) -> Callable[..., Any]:
        function = super().operation(op)

        def timed(*args: Any) -> Any:
            if time.monotonic() > self.deadline:
                raise TimeoutError
            return function(*args)

        return timed


@dataclass(frozen=True)
class _Ray:
    """From a base point, some variables move together in one direction."""

    base: Point
    moving: Mapping[str, Interval]
    direction: int

    def at(self, size: Fraction) -> Point | None:
        """None where that leaves the domain."""
        moved = {name: self._value(interval, size) for name, interval in self.moving.items()}
        inside = all(contains(self.moving[name], value) for name, value in moved.items())
        return {**self.base, **moved} if inside else None

    def _value(self, interval: Interval, size: Fraction) -> Expr:
        step = number(self.direction * (int(size) if interval.integer else size))
        start = interval.lower if self.direction > 0 else interval.upper
        if start is None or contains(interval, step):
            return step
        total = rational_value(start + step)
        return start + step if total is None else number(total)


def distant_counterexample(statement: Statement, domains: Mapping[str, Interval], seconds: float) -> Point | None:
    """A point where balls show that the statement fails or is undefined.

    >>> from verify.formula import parse_domain, parse_statement
    >>> distant_counterexample(parse_statement("log(n) < 10"), parse_domain("n in 1..oo"), 5)
    {'n': 22027}
    """
    deadline, rays = time.monotonic() + seconds, list(_rays(statement, domains))
    for done, ray in enumerate(rays):
        share = (deadline - time.monotonic()) / (len(rays) - done)
        if (point := _along(statement, ray, time.monotonic() + share)) is not None:
            return point
    return None


def _rays(statement: Statement, domains: Mapping[str, Interval]) -> Iterator[_Ray]:
    for direction in (1, -1):
        wide = {
            name: interval
            for name, interval in domains.items()
            if name in statement.variables and _Ray({}, {name: interval}, direction).at(Fraction(100))
        }
        for moving in [{name: wide[name]} for name in wide] + [wide] * (len(wide) > 1):
            others = {name: interval for name, interval in domains.items() if name not in moving}
            for base in boundary_points(others, most=_MOST_BASES):
                yield _Ray(dict.fromkeys(domains, number(0)) | dict(base), moving, direction)


def _sizes() -> Iterator[Fraction]:
    """Round, odd and fractional ones, as a periodic term may vanish at all of one kind."""
    for power in _POWERS_OF_TEN:
        yield from (Fraction(10**power), 2 * 10**power + Fraction(4, 3), Fraction(5 * 10**power))


def _along(statement: Statement, ray: _Ray, deadline: float) -> Point | None:
    balls, needs_measuring = _Timed(_BITS, deadline), has_integral(statement)
    program = evaluator(statement, balls)

    def failing(size: Fraction) -> Point | None:
        if (point := ray.at(size)) is None:
            return None
        try:
            holds = (
                evaluator(with_integrals_enclosed(statement, point), balls)({}) if needs_measuring else program(point)
            )
        except Undefined:
            return point
        except Unresolved:
            return None
        return point if holds is False else None

    found, passed = None, Fraction(0)
    with suppress(TimeoutError):
        for size in _sizes():
            start = time.monotonic()
            if (found := failing(size)) is not None:
                break
            passed, now = Fraction(int(size)), time.monotonic()
            if now + _GROWTH * needs_measuring * (now - start) > deadline:  # a measurement cannot be interrupted
                return None
        while found and size - passed >= 2 and any(interval.integer for interval in ray.moving.values()):
            middle = Fraction((passed + size) // 2)
            nearer = failing(middle)
            found, passed, size = (nearer, passed, middle) if nearer else (found, middle, size)
    return found
