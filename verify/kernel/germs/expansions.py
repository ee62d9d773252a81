"""The germ of a formula at one end of an interval. Success also shows that the formula is defined there."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import factorial

from flint import arb, fmpq

from verify.kernel.germs import coefficients
from verify.kernel.germs.coefficients import ball, call, constant, vanishes
from verify.kernel.germs.germs import LOGARITHM, UNIT, Germ, Germs, lifted, parts, scaled
from verify.kernel.rejection import Rejected, require
from verify.kernel.terms.building import pi, sqrt
from verify.kernel.terms.rationals import from_fmpq, rational_value, to_fmpq
from verify.kernel.terms.records import UNKNOWN, record_of
from verify.kernel.terms.tree import Expr, fold

HALF = Fraction(1, 2)
_ONE = lifted(fmpq(1))


def expand(germs: Germs, expr: Expr, end: Expr | None, inward: int) -> Germ:
    """The formula at ``end + inward * t``, or at ``-inward / t`` if the end is infinite."""

    def combine(node: Expr, args: list[Germ]) -> Germ:
        if node.op == "variable":
            if end is None:
                return [((-1, 0, ()), fmpq(-inward))]
            return [*expand(germs, end, None, 1), ((1, 0, ()), fmpq(inward))]
        if node.op == "number":
            return lifted(to_fmpq(node.payload))
        if node.op == "pow" and (known := rational_value(node.args[1])) is not None:
            return germs.power(args[0], known)
        if node.op == "pow" and node.args[0].op == "e":
            return exp(germs, args[1])
        if node.op == "if" or (function := record_of(node.op).expansion.germ) is UNKNOWN:
            raise Rejected(f"{node.op} has no expansion")
        return function(germs, *args)

    return fold(expr, combine, lambda node: () if node.op == "if" else node.args)


def power(germs: Germs, base: Germ, exponent: Germ) -> Germ:
    return exp(germs, germs.multiply(exponent, log(germs, base)))


def exp(germs: Germs, u: Germ) -> Germ:
    large, centre, small = parts(u)
    if any(isinstance(c, arb) or m[2] or (m[0] == 0 and m[1] < 1) for m, c in large):
        # Beyond the monomials; but exp(-v) <= k!/v^k for v > 0.
        require(germs.sign(u) < 0, "an exponential grows too fast to expand")
        return scaled(germs.power(u, -2 * germs.length), arb(0).union(factorial(2 * germs.length)))
    rates = {m[:2]: c for m, c in large}
    slope = rates.pop(LOGARITHM) if isinstance(rates.get(LOGARITHM), fmpq) else fmpq(0)
    exponent = -int(slope.p) if slope.q == 1 else -from_fmpq(slope)
    monomial = (exponent, 0, tuple((scale, rates[scale]) for scale in sorted(rates)))
    return scaled(germs.compose(coefficients.of_exp, centre, small), 1, monomial)


def log(germs: Germs, u: Germ) -> Germ:
    require(germs.leading_sign(u) > 0, "a logarithm is undefined")
    (a, b, rates), leader = u[0]
    terms: Germ = [(UNIT, call("log", leader)), ((*LOGARITHM, ()), -to_fmpq(a))]
    terms += [((*scale, ()), rate) for scale, rate in rates]
    if b:  # 0 <= log L <= sqrt L, since L > 1
        terms.append(((0, HALF, ()), arb(0).union(to_fmpq(b))))
    return germs.total(terms + germs.compose(coefficients.of_log, fmpq(1), germs.relative(u)))


def _wave(quarters: int, germs: Germs, u: Germ) -> Germ:
    large, centre, small = parts(u)
    return lifted(arb(0, 1)) if large else germs.compose(partial(coefficients.of_wave, quarters), centre, small)


sin, cos = partial(_wave, 0), partial(_wave, 1)


def tan(germs: Germs, u: Germ) -> Germ:
    return germs.divide(sin(germs, u), cos(germs, u))


def _right_angle(side: int) -> Germ:
    return lifted(constant(pi / 2) * side)


def atan(germs: Germs, u: Germ) -> Germ:
    large, centre, small = parts(u)
    if not large:
        return germs.compose(coefficients.of_atan, centre, small)
    return germs.subtract(_right_angle(germs.sign(u)), atan(germs, germs.power(u, -1)))


def asin(germs: Germs, u: Germ) -> Germ:
    large, centre, small = parts(u)
    require(not large, "an inverse sine is undefined")
    for side in (1, -1):
        if vanishes(centre + -side):
            half_chord = germs.power(scaled(small, fmpq(-side, 2)), HALF)
            return germs.subtract(_right_angle(side), scaled(asin(germs, half_chord), 2 * side))
    return germs.compose(coefficients.of_asin, centre, small)


def acos(germs: Germs, u: Germ) -> Germ:
    return germs.subtract(_right_angle(1), asin(germs, u))


def erf(germs: Germs, u: Germ) -> Germ:
    large, centre, small = parts(u)
    if not large:
        return germs.compose(coefficients.of_erf, centre, small)
    # For real u the asymptotic series of erfc errs by a fraction of the first term left out.
    inverse = germs.power(u, -1)
    ratio, series = germs.power(inverse, 2), lifted(arb(0).union(1))
    for k in range(germs.length, 0, -1):
        series = germs.add(_ONE, scaled(germs.multiply(series, ratio), fmpq(1 - 2 * k, 2)))
    tail = germs.multiply(germs.multiply(series, inverse), exp(germs, scaled(germs.power(u, 2), -1)))
    return germs.subtract(lifted(fmpq(germs.sign(u))), scaled(tail, constant(1 / sqrt(pi))))


def _hyperbolic(parity: int, germs: Germs, u: Germ) -> Germ:
    return scaled(germs.add(exp(germs, u), scaled(exp(germs, scaled(u, -1)), parity)), fmpq(1, 2))


sinh, cosh = partial(_hyperbolic, -1), partial(_hyperbolic, 1)


def tanh(germs: Germs, u: Germ) -> Germ:
    return germs.divide(sinh(germs, u), cosh(germs, u))


def _area(shift: int, germs: Germs, u: Germ) -> Germ:
    """log(u + sqrt(u^2 + shift))."""
    return log(germs, germs.add(u, germs.power(germs.add(germs.power(u, 2), lifted(fmpq(shift))), HALF)))


def _odd(function: Callable[[Germs, Germ], Germ], germs: Germs, u: Germ) -> Germ:
    side = -1 if u and ball(u[0][1]) < 0 else 1
    return scaled(function(germs, scaled(u, side)), side)


asinh, acosh = partial(_odd, partial(_area, 1)), partial(_area, -1)
cbrt = partial(_odd, lambda germs, u: germs.power(u, Fraction(1, 3)))


def atanh(germs: Germs, u: Germ) -> Germ:
    logs = log(germs, germs.add(_ONE, u)), log(germs, germs.subtract(_ONE, u))
    return scaled(germs.subtract(*logs), fmpq(1, 2))
