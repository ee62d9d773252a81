"""The germ of a formula at one end of an interval. Success also shows that the formula is defined there."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import factorial

from flint import arb, fmpq

from verify.kernel.germs.coefficients import ball, call, constant, vanishes
from verify.kernel.germs.germs import LOGARITHM, UNIT, Germ, Germs, lifted, parts, scaled
from verify.kernel.rules.goals import require
from verify.kernel.terms.building import pi, sqrt
from verify.kernel.terms.rationals import from_fmpq, rational_value, to_fmpq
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
        if node.op in ("pi", "e"):
            return lifted(constant(node))
        if node.op == "pow":
            known = rational_value(node.args[1])
            if known is not None:
                return germs.power(args[0], known)
            return _exp(germs, args[1] if node.args[0].op == "e" else germs.multiply(args[1], _log(germs, args[0])))
        require(node.op in _FUNCTIONS, f"{node.op} has no expansion")
        return _FUNCTIONS[node.op](germs, *args)

    return fold(expr, combine, lambda node: () if node.op == "if" else node.args)


def _exp(germs: Germs, u: Germ) -> Germ:
    large, centre, small = parts(u)
    if any(isinstance(c, arb) or m[2] or (m[0] == 0 and m[1] < 1) for m, c in large):
        # Beyond the monomials; but exp(-v) <= k!/v^k for v > 0.
        require(germs.sign(u) < 0, "an exponential grows too fast to expand")
        return scaled(germs.power(u, -2 * germs.length), arb(0).union(factorial(2 * germs.length)))
    rates = {m[:2]: c for m, c in large}
    slope = rates.pop(LOGARITHM) if isinstance(rates.get(LOGARITHM), fmpq) else fmpq(0)
    exponent = -int(slope.p) if slope.q == 1 else -from_fmpq(slope)
    monomial = (exponent, 0, tuple((scale, rates[scale]) for scale in sorted(rates)))
    return scaled(germs.compose("exp", centre, small), 1, monomial)


def _log(germs: Germs, u: Germ) -> Germ:
    require(germs.leading_sign(u) > 0, "a logarithm is undefined")
    (a, b, rates), leader = u[0]
    terms: Germ = [(UNIT, call("log", leader)), ((*LOGARITHM, ()), -to_fmpq(a))]
    terms += [((*scale, ()), rate) for scale, rate in rates]
    if b:  # 0 <= log L <= sqrt L, since L > 1
        terms.append(((0, HALF, ()), arb(0).union(to_fmpq(b))))
    return germs.total(terms + germs.compose("log", fmpq(1), germs.relative(u)))


def _wave(name: str) -> Callable[[Germs, Germ], Germ]:
    def function(germs: Germs, u: Germ) -> Germ:
        large, centre, small = parts(u)
        return lifted(arb(0, 1)) if large else germs.compose(name, centre, small)

    return function


_sin, _cos = _wave("sin"), _wave("cos")


def _right_angle(side: int) -> Germ:
    return lifted(constant(pi / 2) * side)


def _atan(germs: Germs, u: Germ) -> Germ:
    large, centre, small = parts(u)
    if not large:
        return germs.compose("atan", centre, small)
    return germs.subtract(_right_angle(germs.sign(u)), _atan(germs, germs.power(u, -1)))


def _asin(germs: Germs, u: Germ) -> Germ:
    large, centre, small = parts(u)
    require(not large, "an inverse sine is undefined")
    for side in (1, -1):
        if vanishes(centre + -side):
            half_chord = germs.power(scaled(small, fmpq(-side, 2)), HALF)
            return germs.subtract(_right_angle(side), scaled(_asin(germs, half_chord), 2 * side))
    return germs.compose("asin", centre, small)


def _erf(germs: Germs, u: Germ) -> Germ:
    large, centre, small = parts(u)
    if not large:
        return germs.compose("erf", centre, small)
    # For real u the asymptotic series of erfc errs by a fraction of the first term left out.
    inverse = germs.power(u, -1)
    ratio, series = germs.power(inverse, 2), lifted(arb(0).union(1))
    for k in range(germs.length, 0, -1):
        series = germs.add(_ONE, scaled(germs.multiply(series, ratio), fmpq(1 - 2 * k, 2)))
    tail = germs.multiply(germs.multiply(series, inverse), _exp(germs, scaled(germs.power(u, 2), -1)))
    return germs.subtract(lifted(fmpq(germs.sign(u))), scaled(tail, constant(1 / sqrt(pi))))


def _hyperbolic(parity: int) -> Callable[[Germs, Germ], Germ]:
    def function(germs: Germs, u: Germ) -> Germ:
        return scaled(germs.add(_exp(germs, u), scaled(_exp(germs, scaled(u, -1)), parity)), fmpq(1, 2))

    return function


_sinh, _cosh = _hyperbolic(-1), _hyperbolic(1)


def _area(germs: Germs, u: Germ, shift: int) -> Germ:
    """log(u + sqrt(u^2 + shift))."""
    return _log(germs, germs.add(u, germs.power(germs.add(germs.power(u, 2), lifted(fmpq(shift))), HALF)))


def _odd(function: Callable[[Germs, Germ], Germ]) -> Callable[[Germs, Germ], Germ]:
    def extended(germs: Germs, u: Germ) -> Germ:
        side = -1 if u and ball(u[0][1]) < 0 else 1
        return scaled(function(germs, scaled(u, side)), side)

    return extended


def _atanh(germs: Germs, u: Germ) -> Germ:
    logs = _log(germs, germs.add(_ONE, u)), _log(germs, germs.subtract(_ONE, u))
    return scaled(germs.subtract(*logs), fmpq(1, 2))


_FUNCTIONS: dict[str, Callable[..., Germ]] = {
    "add": Germs.add,
    "sub": Germs.subtract,
    "mul": Germs.multiply,
    "div": Germs.divide,
    "neg": lambda germs, u: scaled(u, -1),
    "sqrt": lambda germs, u: germs.power(u, HALF),
    "cbrt": _odd(lambda germs, u: germs.power(u, Fraction(1, 3))),
    "exp": _exp,
    "log": _log,
    "sin": _sin,
    "cos": _cos,
    "tan": lambda germs, u: germs.divide(_sin(germs, u), _cos(germs, u)),
    "asin": _asin,
    "acos": lambda germs, u: germs.subtract(_right_angle(1), _asin(germs, u)),
    "atan": _atan,
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": lambda germs, u: germs.divide(_sinh(germs, u), _cosh(germs, u)),
    "asinh": _odd(lambda germs, u: _area(germs, u, 1)),
    "acosh": lambda germs, u: _area(germs, u, -1),
    "atanh": _atanh,
    "erf": _erf,
}
