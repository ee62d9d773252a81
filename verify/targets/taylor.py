"""Values and Taylor coefficients of a formula in x, at the precision in force."""

from collections.abc import Sequence
from functools import lru_cache
from math import factorial

from flint import arb, arb_series, ctx

from verify.arithmetic import Balls, Series, Undefined, Unresolved, evaluator, to_fraction
from verify.formula import Expr, variable

X = variable("x")
FAILURES = (Undefined, Unresolved)

_compiled = lru_cache(maxsize=512)(evaluator)


def value_at(formula: Expr, x: arb) -> arb:
    return _compiled(formula, Balls(ctx.prec))({"x": x})


def taylor(formula: Expr, centre: arb, order: int, step: arb | int = 1) -> list[arb]:
    """The coefficients of t^0, ..., t^order in formula(centre + step t). Raises unless it is analytic on the ball.

    >>> [float(c) for c in taylor(X**3, arb(1), 2, step=2)]
    [1.0, 6.0, 12.0]
    """
    length = max(order, 1) + 1
    series = _compiled(formula, Series(ctx.prec, length - 1))({"x": arb_series([centre, step], prec=length)})
    return padded(series.coeffs(), order + 1)


def padded(coefficients: Sequence[arb], length: int) -> list[arb]:
    return [*coefficients[:length], *[arb(0)] * (length - len(coefficients))]


def as_derivatives(coefficients: Sequence[arb]) -> list[arb]:
    return [coefficient * factorial(s) for s, coefficient in enumerate(coefficients)]


def is_analytic(formula: Expr, on: arb) -> bool:
    """True only if the formula is certainly analytic around every point of the ball."""
    try:
        taylor(formula, on, 1)
    except FAILURES:
        return False
    return True


def log2(value: arb) -> int:
    """A whole number e with |value| <= 2^e, within one of the least; very negative for zero."""
    mantissa, exponent = value.abs_upper().man_exp()
    return int(exponent) + mantissa.bit_length() if mantissa else -(2**62)


def nearest_integer(value: arb) -> int:
    """To the midpoint, which may be too small to write as a fraction."""
    return round(to_fraction(value)) if log2(value.mid()) >= 0 else 0


def sign_of(value: arb) -> int | None:
    return 1 if value > 0 else -1 if value < 0 else 0 if value.is_zero() else None


def plus_minus(radius: arb) -> arb:
    return arb(0, radius.abs_upper())
