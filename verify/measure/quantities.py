"""Integrals, norms, suprema and Fourier coefficients of a typed function, to the digits asked for."""

from flint import acb, arb, ctx

from verify.arithmetic import Enclosure, bits_for
from verify.arithmetic.recording import recorded
from verify.formula import Interval
from verify.limits import WIDTH, Limit
from verify.measure.approximation import magnitude, model_of
from verify.measure.extremes import maximum
from verify.measure.model import Model
from verify.measure.norms import ExponentLike, as_exponent, norm, over_length
from verify.measure.refinement import refine
from verify.measure.spectrum import Spectrum
from verify.targets import Point, Target, TargetLike, as_target

On = Interval | str | None

_HIGHEST = Limit("the highest mode", WIDTH.most // 2)


@recorded
def integral(target: TargetLike, *, on: On = None, digits: int = 15) -> Enclosure:
    """
    >>> integral("abs(cos(pi*x))").text(12)
    '1.27323954474'
    """
    function = as_target(target, on)
    return refine(
        lambda bits: _model(function, bits).integral() * half_width(function),
        digits=digits,
        nonnegative=False,
        scale=lambda: lp_norm(function, p=1, digits=1).lower,
    )


@recorded
def lp_norm(target: TargetLike, *, p: ExponentLike = 2, on: On = None, digits: int = 15) -> Enclosure:
    """For any p > 0; ``p="inf"`` is the essential supremum of the size.

    >>> lp_norm("sin(x)/x", p="1/2", on="[0, 2*pi]").text(10)
    '11.51462773'
    """
    function, exponent = as_target(target, on), as_exponent(p)

    def size(bits: int) -> arb:
        return over_length(norm(_model(function, bits), exponent, bits_for(digits)), half_width(function), exponent)

    return refine(size, digits=digits)


@recorded
def supremum(target: TargetLike, *, on: On = None, digits: int = 15) -> Enclosure:
    """The essential supremum, with its sign.

    >>> supremum("x + exp(-1e12*(x - 0.9)^2)").text(10)
    '1.900000000'
    """
    function = as_target(target, on)
    return refine(lambda bits: maximum(_model(function, bits), bits_for(digits)), digits=digits, nonnegative=False)


@recorded
def fourier_coefficients(
    target: TargetLike, highest: int, *, on: On = None, digits: int = 15
) -> list[tuple[Enclosure, Enclosure]]:
    """The real and imaginary parts of c_0, ..., c_highest, with the interval mapped onto [-1, 1].

    Many coefficients are exactly 0, so here the digits count from the size of the target.

    >>> fourier_coefficients("sign(x)", 1)[1][1].text(10)
    '-0.6366197724'
    """
    function = as_target(target, on)
    _HIGHEST.check(highest)
    found: list[acb] = []

    def worst(accuracy: int) -> arb:
        found[:] = Spectrum(_model(function, accuracy)).upto(highest)
        return magnitude(function) + arb(0, max(c.rad() for c in found))

    refine(worst, digits=digits)
    return [(Enclosure.from_arb(c.real), Enclosure.from_arb(c.imag)) for c in found]


def half_width(target: Target) -> arb:
    """Half the length of the target's interval, to the relative precision in force."""
    return Point(target.half_width).ball(ctx.prec + target.pieces[0].bits)


def _model(target: Target, bits: int) -> Model:
    return model_of(target, magnitude(target) * arb(2) ** -bits)
