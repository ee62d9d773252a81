"""The errors of Theorem 1, and their limit constant.

For p < 1 the far side of the layer matters although the gap there is as small as 10^(-digits/p). So the last layers
are taken in logarithms, where the recursion is l -> 3 l + log h(e^l) with an entire h.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from flint import arb, arb_poly, arb_series, ctx, fmpq

from verify.arithmetic import Enclosure, Unresolved, ball, hull, precision
from verify.arithmetic.recording import recorded
from verify.errors import InputError
from verify.fourier.constructions.transition import climb, first_output, gap_bound, gap_bounds, transition
from verify.limits import DEPTH
from verify.measure.approximation import approximate
from verify.measure.model import Model, Segment
from verify.measure.norms import Exponent, ExponentLike, as_exponent, norm, power
from verify.measure.refinement import refine
from verify.targets.taylor import padded, plus_minus


@recorded
def sign_error(L: int, *, p: ExponentLike = 2, digits: int = 15) -> Enclosure:
    """The L^p distance from sign(x) to the network of Theorem 1.

    >>> sign_error(20, p=1).text(10)
    '0.000001568807512'
    """
    depth, exponent = DEPTH.check(L), as_exponent(p)
    return refine(lambda bits: sign_norm(depth, exponent, bits), digits=digits)


@recorded
def sharp_constant(p: ExponentLike, *, digits: int = 15) -> Enclosure:
    """K_p, the limit of 2^L times the p-th power of the error: 8/pi times the integral of (1 - Phi)^p over (0, oo),
    where Phi(t) is the limit of phi^n(t/2^n).

    >>> sharp_constant(1).text(11)
    '1.6450139053'
    """
    exponent = as_exponent(p)
    if not isinstance(exponent, Fraction):
        raise InputError("the sharp constant needs a finite p; the supremum of the error is 1 at every depth")
    return refine(lambda bits: 8 / arb.pi() * _profile_integral(exponent, bits), digits=digits)


def sign_norm(depth: int, p: Exponent, bits: int) -> arb:
    """The norm of sign - S_L on [-1, 1]."""
    if not isinstance(p, Fraction):
        return arb(1)  # S_L(0) = 0, and S_L stays between 0 and sign
    if p >= 1:
        return norm(transition(depth, bits).whole(), p, bits) * power(arb(2), 1 / p)
    return power(2 * _gap_integral(depth, p, arb(2) ** -bits), 1 / p)


def _gap_integral(depth: int, p: Fraction, tolerance: arb) -> arb:
    """The integral of (1 - S_L)^p over (0, 1)."""
    small = (x for x, gap in gap_bounds(depth) if x < 1 and power(gap, p) <= tolerance / 2**depth)
    end = next(small, None)
    if end is None:
        # The gap vanishes at 1 to a fractional order; the last 2^-bits of the way is left as a bound.
        last = 1 - tolerance.fmpq()
        outer = _power_integral(partial(_log_gap_near_one, depth - 1), fmpq(1, 2), last, p, tolerance)
        end, rest = fmpq(1, 2), outer + hull(arb(0), tolerance)
    else:
        rest = hull(arb(0), tolerance / 2**depth)
    late = min(int(end * 2**depth).bit_length(), depth - 1)
    start = first_output(end, tolerance / 2**depth)
    return _late_integral(climb(start, depth - 1 - late, tolerance / 2**late), late, p, tolerance) + rest


def _profile_integral(p: Fraction, bits: int) -> arb:
    """Phi(2t) = phi(Phi(t)), and 0 <= t - Phi(t) <= t^3 since 0 <= 2y - phi(y) <= pi^2 y^3/6 and 0 <= phi' <= 2."""
    tolerance, layers = arb(2) ** -bits, bits // 2 + 32

    def far_part(t: int) -> arb:
        start = arb(t) / 2**layers
        return power(gap_bound((start - start**3).lower(), layers), p)

    late = next(doublings for doublings in range(1, layers) if far_part(2**doublings // 2) <= tolerance)
    end = 2**late // 2
    line = Model.line(0, arb(2) ** -layers, 0, end).segments[0]
    start = climb(Model((line.holding(line.poly, line.bound() ** 3),)), layers - late, tolerance / 2**late)
    return _late_integral(start, late, p, tolerance) + _past(end, far_part(end))


def _past(end: int, height: arb) -> arb:
    """The integral from ``end`` on, of a falling function under 1/4 that each doubling of t squares (Lemma 3)."""
    return hull(arb(0), 2 * end * height)


def _late_integral(start: Model, layers: int, p: Fraction, tolerance: arb) -> arb:
    """The integral of (1 - phi^layers(y))^p, for a model y that stays below 1."""
    parts = (
        _power_integral(partial(_log_gap, segment, layers), fmpq(-1), fmpq(1), p, tolerance) * segment.half
        for segment in start.segments
    )
    return sum(parts, arb(0))


def _power_integral(
    log_gap: Callable[[arb_series], arb_series], left: fmpq, right: fmpq, p: Fraction, tolerance: arb
) -> arb:
    """Balls in ``log_gap`` may stand for functions, not constants: ``approximate`` moves radii into its remainders."""

    def expand(centre: arb, order: int, step: arb) -> list[arb]:
        with precision(ctx.prec, order + 1):
            series = (log_gap(arb_series([centre, step][: order + 1], prec=order + 1)) * ball(p)).exp()
        if not all(coefficient.is_finite() for coefficient in series.coeffs()):
            raise Unresolved("the panel is too wide")
        return padded(series.coeffs(), order + 1)

    return approximate(expand, left, right, tolerance).integral()


def _log_gap(start: Segment, layers: int, t: arb_series) -> arb_series:
    y = arb_series(start.poly(arb_poly(t.coeffs())).coeffs()[: t.prec], prec=t.prec) + plus_minus(start.remainder)
    while layers and not y[0] > 0.6:
        y, layers = y + y.sin_pi() / arb.pi(), layers - 1
    return _cubed(_log(1 - y), layers)


def _log_gap_near_one(layers: int, x: arb_series) -> arb_series:
    """1 - sin(pi x/2) = 2 sin(pi (1 - x)/4)^2, which does not cancel."""
    return _cubed(2 * _log(((1 - x) / 4).sin_pi()) + arb(2).log(), layers)


def _cubed(log_gap: arb_series, layers: int) -> arb_series:
    """The next gap is e - sin(pi e)/pi = e^3 h(e), where h is the sum of (-(pi e)^2)^k / (2k + 3)!, times pi^2.

    The sum of the sizes of a series' coefficients bounds those of its powers, and so each coefficient of the tail.
    """
    for _ in range(layers):
        square = (2 * log_gap).exp() * arb.pi() ** 2
        terms, size = 1, sum(map(abs, square.coeffs()), arb(0))
        if not size < 20:  # so that each term of the tail is under half of the one before
            raise Unresolved("the panel is too wide")
        while not (rest := _tail(size, terms)) < arb(2) ** -ctx.prec:
            terms += 1
        h = arb_series([], prec=square.prec)
        for k in reversed(range(terms)):
            h = 1 / arb.fac_ui(2 * k + 3) - square * h
        tail = arb_series([plus_minus(rest)] * square.prec, prec=square.prec)
        log_gap = 3 * log_gap + _log((h + tail) * arb.pi() ** 2)
    return log_gap


def _tail(size: arb, terms: int) -> arb:
    """A bound on the sum of size^k / (2k + 3)! from k = terms on."""
    return 2 * size**terms / arb.fac_ui(2 * terms + 3)


def _log(series: arb_series) -> arb_series:
    if not series[0] > 0:
        raise Unresolved("the panel is too wide")
    return series.log()
