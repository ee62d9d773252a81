"""The constants of the bounds (23) and (25), computed for a given target."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from verify.arithmetic import Enclosure, bits_for, precision
from verify.arithmetic.recording import recorded
from verify.errors import InputError
from verify.fourier.constructions.decomposition import Decomposition, Subtraction, decomposition, require_class
from verify.limits import DIGITS, SMOOTHNESS
from verify.measure.model import Model
from verify.measure.norms import Exponent, ExponentLike, as_exponent, norm, over_length
from verify.measure.quantities import half_width
from verify.measure.refinement import refine
from verify.measure.waves import apply_waves, slopes
from verify.targets import TargetLike, as_target
from verify.typed import typed


@dataclass(frozen=True)
class ErrorConstants:
    """``total`` is the C_m of (25), (1 + C_H)(C_2 + C_R) with C_2 = sqrt(2); without a jump, that of (23), C_R.

    ``lipschitz`` is C_H, the largest slope of H on the range of z. ``width`` is C_R = sqrt(2 d') sup|g^(m)| / pi^m,
    with the factor 2 of Parseval's identity and the least d' of Proposition 1, 2^(2m - 1)/(2m - 1).
    ``derivative_bound`` is sup|g^(m)|. All but ``total`` are for the interval mapped onto [-1, 1].
    """

    lipschitz: Enclosure
    derivative_bound: Enclosure
    width: Enclosure
    total: Enclosure


@typed
@recorded
def error_constants(target: TargetLike, m: int, *, jump: bool = True, digits: int = 6) -> ErrorConstants:
    """The constants of Theorem 3, or without ``jump`` of Theorem 2.

    >>> error_constants("1 + x if x <= 0 else 1 + cos(pi*x)", 1).total.text(4)
    '8.300'
    """
    subtraction = _subtraction(target, m, jump)
    if not m:
        raise InputError("the bounds (23) and (25) need m >= 1")
    finer = min(digits + 2, DIGITS.most)
    steepest = remainder_norm(subtraction.target, m, derivative=m, p=math.inf, jump=jump, digits=finer)
    lipschitz = refine(lambda bits: _lipschitz(decomposition(subtraction, bits), bits), digits=finer)

    def width() -> arb:
        return (arb(4) ** m / (2 * m - 1)).sqrt() * steepest.to_arb() / arb.pi() ** m

    def total() -> arb:
        constant = (1 + lipschitz.to_arb()) * (arb(2).sqrt() + width()) if jump else width()
        return over_length(constant, half_width(subtraction.target), Fraction(2))

    return ErrorConstants(lipschitz, steepest, _derived(width, digits), _derived(total, digits))


@typed
@recorded
def remainder_norm(
    target: TargetLike, m: int, *, derivative: int = 0, p: ExponentLike = 2, jump: bool = True, digits: int = 15
) -> Enclosure:
    """The norm on [-1, 1] of a derivative of the periodic remainder g = f - q - H_r.

    >>> remainder_norm("x^2", 0, p="inf", jump=False).text(6)
    '1.41421'
    """
    subtraction, exponent = _subtraction(target, m, jump), as_exponent(p)
    return refine(lambda bits: _norm(decomposition(subtraction, bits), derivative, exponent, bits), digits=digits)


@typed
def remainder_derivatives(
    target: TargetLike, m: int, point: int, side: int, order: int, bits: int = 64, *, jump: bool = True
) -> list[arb]:
    """g, g', ..., g^(order) from one side (-1 left, 1 right) of the point -1, 0 or 1.

    >>> [value.contains(0) for value in remainder_derivatives("exp(x)", 2, 1, -1, 3, jump=False)]
    [True, True, True, False]
    """
    if point not in (-1, 0, 1):
        raise InputError(f"the point is {point}; it must be -1, 0 or 1")
    return decomposition(_subtraction(target, m, jump), bits).derivatives(point, side, order)


@typed
@recorded
def remainder_limits(
    target: TargetLike, m: int, point: int, side: int, order: int, *, jump: bool = True, digits: int = 15
) -> list[Enclosure]:
    """The same limits as enclosures. Many are exactly 0, so the digits count from the size of the target.

    >>> remainder_limits("x^2", 0, 1, -1, 1, jump=False)[1].text(6)
    '2.78540'
    """
    balls = remainder_derivatives(target, m, point, side, order, bits_for(DIGITS.check(digits)), jump=jump)
    return [Enclosure.from_arb(ball) for ball in balls]


def _subtraction(target: TargetLike, m: int, jump: bool) -> Subtraction:
    subtraction = Subtraction(as_target(target), SMOOTHNESS.check(m), jump)
    require_class(subtraction)
    return subtraction


def _norm(parts: Decomposition, derivative: int, p: Exponent, bits: int) -> arb:
    with precision(parts.precision):
        return norm(parts.remainder_model(derivative), p, bits)


def _lipschitz(parts: Decomposition, bits: int) -> arb:
    with precision(parts.precision):
        z_range = Model.line(0, 1 + arb(1).sin())
        return norm(apply_waves(slopes(parts.jump_waves), z_range, parts.tolerance), math.inf, bits)


def _derived(value: Callable[[], arb], digits: int) -> Enclosure:
    with precision(53 + 4 * digits):
        found = Enclosure.from_arb(value())
    return Enclosure(max(found.lower, Fraction(0)), found.upper)
