"""The layer of width 2^-L in which the sign network S_L climbs from 0 to 1, and the errors of Theorem 1.

One polynomial model covers the layer and goes through the network's own neurons, its tolerance doubling with each.
Past the layer, S_L is increasing (Theorem 1), so its gap to 1 at single points bounds the rest.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb, ctx, fmpq

from verify.arithmetic import Enclosure, hull, precision
from verify.errors import InputError
from verify.fourier.network import Neuron
from verify.fourier.sign import SIGN_FIRST_LAYER, SIGN_STEP_LAYER
from verify.fourier.weights import to_ball
from verify.limits import DEPTH
from verify.measure.model import Model, Panel
from verify.measure.norms import Exponent, ExponentLike, as_exponent, norm, power, power_integral
from verify.measure.refinement import GUARD_BITS, refine
from verify.measure.waves import Wave, apply_waves, wave_series

_NEGLIGIBLE = arb(2) ** -(2**24)  # even to the power 1/1000, and beside 2^-L at the greatest depth


@dataclass(frozen=True)
class Transition:
    """The gap 1 - S_L: as a model of ``layer`` from 0, and from its end to 1 as the bounds of ``tail``."""

    layer: Model
    tail: Model

    def whole(self) -> Model:
        return Model.joined([self.layer, self.tail])


@lru_cache(maxsize=64)
def transition(depth: int, bits: int) -> Transition:
    with precision(bits + GUARD_BITS):
        tolerance, first = arb(2) ** -bits, _waves(SIGN_FIRST_LAYER.x)
        bounds = list(_gap_bounds(depth, first))
        cut = next((index for index, (_, bound) in enumerate(bounds) if bound <= tolerance), len(bounds) - 1)
        ends = [x for x, _ in bounds[cut + 1 :]] + [fmpq(1)]
        tail = (Panel.within(x, end, hull(arb(0), gap)) for (x, gap), end in zip(bounds[cut:], ends, strict=True))
        start = apply_waves(first, Model.line(0, 1, 0, bounds[cut][0]), tolerance / 2**depth)
        return Transition(_gap_after(start, depth - 1, tolerance), Model(tuple(p for p in tail if p.left < p.right)))


def sign_norm(depth: int, p: Exponent, bits: int) -> arb:
    """The norm of sign - S_L on [-1, 1]."""
    if not isinstance(p, Fraction):
        return arb(1)  # S_L(0) = 0, and S_L stays between 0 and sign
    return norm(transition(depth, bits).whole(), p, bits) * power(arb(2), 1 / p)


def sign_error(L: int, *, p: ExponentLike = 2, digits: int = 15) -> Enclosure:
    """The L^p distance from sign(x) to the network of Theorem 1.

    >>> sign_error(20, p=1).text(10)
    '0.000001568807512'
    """
    depth, exponent = DEPTH.check(L), as_exponent(p)
    return refine(lambda bits: sign_norm(depth, exponent, bits), digits=digits)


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


def _profile_integral(p: Fraction, bits: int) -> arb:
    """Phi(2t) = phi(Phi(t)), and 0 <= t - Phi(t) <= t^3 since 0 <= 2y - phi(y) <= pi^2 y^3/6 and 0 <= phi' <= 2."""
    tolerance, layers = arb(2) ** -bits, bits // 2 + 32

    def gap_at(t: int) -> arb:
        start = arb(t) / 2**layers
        return _gap_bound((start - start**3).lower(), layers)

    end = 1
    while not power(gap_at(end), min(p, Fraction(1))) <= tolerance:
        end *= 2
    line = Model.line(0, arb(2) ** -layers, 0, end).panels[0]
    start = Model((line.holding(line.poly, line.bound() ** 3),))
    # Each later doubling of t squares the gap at least (Lemma 3), so the rest is under a geometric series.
    rest = hull(arb(0), 2 * end * power(gap_at(end), p))
    return power_integral(_gap_after(start, layers, tolerance), p, bits) + rest


def _waves(neurons: tuple[Neuron, ...]) -> list[Wave]:
    return [(to_ball(n.frequency, ctx.prec), to_ball(n.sine, ctx.prec), to_ball(n.cosine, ctx.prec)) for n in neurons]


def _gap_after(model: Model, layers: int, tolerance: arb) -> Model:
    step = _waves(SIGN_STEP_LAYER.previous)
    for remaining in reversed(range(layers)):
        model = apply_waves(step, model, tolerance / 2**remaining, residual=True)
    return -model + 1


def _gap_bounds(depth: int, first: list[Wave]) -> Iterator[tuple[fmpq, arb]]:
    """Bounds on 1 - S_L at the points 2^(1 - L), 2^(2 - L), ..., until they are negligible."""
    for doublings in range(1, depth + 1):
        x = fmpq(2**doublings, 2**depth)
        with precision(64):
            bound = _gap_bound(wave_series(first, [arb(x)], 1)[0].lower(), depth - 1)
        yield x, bound
        if bound <= _NEGLIGIBLE:
            return


def _gap_bound(y: arb, layers: int) -> arb:
    """A bound on 1 - phi^layers(y) for y in [0, 1]. phi is increasing, and near 1 it cubes the gap: equation (21)."""
    pi = arb.pi()
    while layers and y < 0.99:
        y, layers = (y + y.sin_pi() / pi).lower(), layers - 1
    gap = (1 - y).upper()
    while layers and gap > _NEGLIGIBLE:
        gap, layers = (pi**2 / 6 * gap**3).upper(), layers - 1
    return gap
