"""The coefficients of an expansion, and the Taylor coefficients of the elementary functions.

A coefficient is a rational, another exact `Constant`, or a ball that holds the values of some unknown function.
Exact ones can cancel exactly, which is what lets an inequality touch equality.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from flint import arb, fmpq

from verify.kernel.algebra.questions import is_zero, rational_value
from verify.kernel.numbers.arithmetic import Undefined, Unresolved
from verify.kernel.numbers.balls import Balls
from verify.kernel.numbers.ranges import Ranges
from verify.kernel.rejection import Rejected
from verify.kernel.terms.building import pi
from verify.kernel.terms.rationals import from_fmpq, to_fmpq
from verify.kernel.terms.tree import Expr, apply, as_expr

_MOST_BITS = 50_000  # of a rational power that is worked out


@dataclass(frozen=True)
class Constant:
    """A defined, exact constant with its value."""

    expr: Expr
    ball: arb = field(compare=False)

    def __add__(self, other: Coefficient | int) -> Coefficient:
        if isinstance(other, arb):
            return self.ball + other
        if other == 0:
            return self
        total = Constant(self.expr + formula(other), self.ball + ball(other))
        return fmpq(0) if total.ball.contains(0) and is_zero(total.expr) else total

    def __mul__(self, other: Coefficient | int) -> Coefficient:
        if isinstance(other, arb):
            return self.ball * other
        if other == 0:
            return fmpq(0)
        return self if other == 1 else Constant(self.expr * formula(other), self.ball * ball(other))

    __radd__, __rmul__ = __add__, __mul__


Coefficient: TypeAlias = Any  # fmpq, Constant or arb: FLINT's own annotations do not let them mix
Taylor: TypeAlias = Callable[[Coefficient, int], list[Coefficient]]  # so many coefficients, where it is analytic


def ball(value: Coefficient) -> arb:
    return value.ball if isinstance(value, Constant) else arb(value)


def formula(value: Coefficient) -> Expr:
    return value.expr if isinstance(value, Constant) else as_expr(value)


def vanishes(value: Coefficient) -> bool:
    return not isinstance(value, Constant) and bool(value == 0)


def constant(expr: Expr) -> Coefficient:
    """The value of a formula with no variables, which must be certainly defined."""
    ranges = Ranges()
    value = ranges.of((expr,), {})[0]
    if not (ranges.regular and value.bounded):
        raise Rejected(f"cannot tell that {expr} is defined")
    known = rational_value(expr)
    return Constant(expr, value.ball) if known is None else to_fmpq(known)


def call(op: str, *values: Coefficient) -> Coefficient:
    """An operation on coefficients, which must be certainly in its domain."""
    if not any(isinstance(value, arb) for value in values):
        return constant(apply(op, *map(formula, values)))
    try:
        return _finite(Balls().operation(op)(*map(ball, values)))
    except (Undefined, Unresolved):
        raise Rejected("a function may leave its domain") from None


def power(value: Coefficient, exponent: fmpq) -> Coefficient:
    """A power of a coefficient that is not zero, and is positive unless the exponent is whole."""
    size = ball(value)
    if not (size > 0 or (size < 0 and exponent.q == 1)):
        raise Rejected("a base or denominator cannot be told from zero")
    if isinstance(value, arb):
        return _finite(value**exponent if size > 0 else (-value) ** exponent * (-1 if exponent.p % 2 else 1))
    if isinstance(value, fmpq) and exponent.q == 1 and abs(exponent) * value.height_bits() <= _MOST_BITS:
        return value ** int(exponent.p)
    return constant(formula(value) ** from_fmpq(exponent))


def _finite(value: arb) -> arb:
    if not value.is_finite():
        raise Rejected("a function may leave its domain")
    return value


def of_power(exponent: fmpq, centre: Coefficient, count: int) -> list[Coefficient]:
    return _solution(power(centre, exponent), (centre, 1, 0), (exponent, 0), count)


def of_exp(centre: Coefficient, count: int) -> list[Coefficient]:
    return _solution(call("exp", centre), (fmpq(1), 0, 0), (1, 0), count)


def of_wave(quarters: int, centre: Coefficient, count: int) -> list[Coefficient]:
    """Of the sine, moved by so many quarter turns."""
    sine, cosine = call("sin", centre), call("cos", centre)
    cycle = [sine, cosine, sine * -1, cosine * -1]
    return [cycle[(k + quarters) % 4] * size for k, size in enumerate(of_exp(fmpq(0), count))]


def of_log(centre: Coefficient, count: int) -> list[Coefficient]:
    return _integrated("log", centre, of_power(fmpq(-1), centre, count))


def of_atan(centre: Coefficient, count: int) -> list[Coefficient]:
    rest = centre * centre + 1
    return _integrated(
        "atan", centre, _solution(power(rest, fmpq(-1)), (rest, centre * 2, 1), (centre * -2, -2), count)
    )


def of_asin(centre: Coefficient, count: int) -> list[Coefficient]:
    rest = centre * centre * -1 + 1
    return _integrated("asin", centre, _solution(power(rest, fmpq(-1, 2)), (rest, centre * -2, -1), (centre, 1), count))


def of_erf(centre: Coefficient, count: int) -> list[Coefficient]:
    height = call("exp", centre * centre * -1) * constant(2 / apply("sqrt", pi))
    return _integrated("erf", centre, _solution(height, (fmpq(1), 0, 0), (centre * -2, -2), count))


def _integrated(op: str, centre: Coefficient, slopes: list[Coefficient]) -> list[Coefficient]:
    return [call(op, centre), *(slope * fmpq(1, k) for k, slope in enumerate(slopes[:-1], 1))]


def _solution(start: Coefficient, q: tuple[Coefficient, ...], p: tuple[Coefficient, ...], count: int) -> list[Any]:
    """The series of g, where q g' = p g for a quadratic q and a linear p."""
    scale = power(q[0], fmpq(-1))
    terms = [fmpq(0), start]
    for k in range(count - 1):
        rise = terms[-1] * (p[0] + q[1] * -k) + terms[-2] * (p[1] + q[2] * (1 - k))
        terms.append(rise * scale * fmpq(1, k + 1))
    return terms[1:]
