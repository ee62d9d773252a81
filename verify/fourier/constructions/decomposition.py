"""The parts of f in Theorems 2 and 3, as models on [-1, 1]: f = q + H_r + g, with q = z + H(z) and a periodic g.

None of them depends on W, and only q - Q_L on L, so one decomposition serves a whole sweep.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache, partial

from flint import arb, arb_poly, fmpq

from verify.arithmetic import precision
from verify.errors import InputError, NotReached
from verify.fourier.constructions.transition import transition
from verify.fourier.constructions.wave_rows import mode_waves
from verify.fourier.jumps.chain_rule import jump_balls
from verify.fourier.jumps.hermite import hermite_balls
from verify.kernel.caching import cached_property
from verify.measure.approximation import approximate, differentiated, magnitude, model_of
from verify.measure.model import Model
from verify.measure.quantities import half_width
from verify.measure.refinement import GUARD_BITS
from verify.measure.spectrum import Spectrum
from verify.measure.waves import Wave, apply_waves, wave_series
from verify.targets import Point, Target
from verify.targets.taylor import as_derivatives, log2, padded

SINE: list[Wave] = [(arb(1), arb(1), arb(0))]  # the sin(x) in z and in Z_L

_MOST_PRECISION = 40_000
_DWARFING_BITS = 192  # amplitudes this much larger than the target set the scale themselves


@dataclass(frozen=True)
class Subtraction:
    """What is taken from the target before its Fourier series: nothing (m is None), H_r, or with ``jump`` also q."""

    target: Target
    m: int | None
    jump: bool

    def derivatives(self, place: int, side: int, order: int, bits: int) -> list[arb]:
        """The target's one-sided derivatives by s, at s = -1, 0 or 1."""
        point = (self.target.ends[0], self.target.centre, self.target.ends[1])[place + 1]
        half = half_width(self.target)
        return [value * half**s for s, value in enumerate(self.target.derivatives(point, side, order, bits))]


@lru_cache(maxsize=256)
def require_class(subtraction: Subtraction) -> None:
    """Raise, naming the point and the cause, unless the target has the derivatives that the theorem asks for."""
    target, m = subtraction.target, subtraction.m
    if m is None:
        return
    for place, side in ((-1, 1), (1, -1), *[(0, -1), (0, 1)] * subtraction.jump):
        subtraction.derivatives(place, side, m, 64)
    for point in target.break_points:
        at_centre = point.compare(Point(target.centre)) == 0
        if (at_centre and subtraction.jump) or target.smoothness(point, m, certain=True) == m:
            continue
        if (order := target.smoothness(point, m)) < m:
            what = "the target" if order < 0 else f"the target's derivative of order {order + 1}"
            smaller = f"take m <= {order}, or " * (order >= 0)
            advice = (
                f"Theorem 2 allows no jump up to order m = {m}: {smaller}give a depth -L for Theorem 3"
                if at_centre
                else f"the paper's networks allow jumps only at x = {target.centre}, the middle of the interval: "
                f"{smaller}use `verify build`, which takes jumps anywhere"
            )
            raise InputError(f"{what} jumps at x = {point}; {advice}")
        raise NotReached(
            f"cannot tell whether the target has m = {m} continuous derivatives at x = {point}: its two sides agree "
            "there to 1,200 digits, but are not shown to be equal; write them alike, or use `verify build`"
        )


class Decomposition:
    """Everything is within ``tolerance``, which is 2^-bits of the problem's scale, and computed at ``precision``."""

    def __init__(self, subtraction: Subtraction, bits: int) -> None:
        self.subtraction, self.precision = subtraction, bits + GUARD_BITS
        self.tolerance = max(magnitude(subtraction.target), arb(int(subtraction.jump))) * arb(2) ** -bits
        self.jump_waves: list[Wave] = []
        self.end_waves: list[Wave] = []
        self._depths: dict[int, DepthTerm] = {}
        if subtraction.m is not None:
            self._interpolate(subtraction.m, bits)

    def _interpolate(self, m: int, bits: int) -> None:
        """Find H and H_r, raising the precision by as much as their ill-conditioned systems lose."""
        while self.precision < _MOST_PRECISION:
            with precision(self.precision):
                self.end_waves = []
                if self.subtraction.jump:
                    at_jump = (self.subtraction.derivatives(0, side, m, self.precision) for side in (-1, 1))
                    self.jump_waves = mode_waves(jump_balls(*at_jump))
                self.end_waves = mode_waves(hermite_balls(self.derivatives(-1, 1, m), self.derivatives(1, -1, m)))
                amplitudes = [value for _, *pair in self.jump_waves + self.end_waves for value in pair]
                dwarfing = max(map(arb.abs_lower, amplitudes)) * arb(2) ** (-bits - _DWARFING_BITS)
                self.tolerance = max(self.tolerance, dwarfing.lower())
                lost = log2(sum(map(arb.rad, amplitudes), arb(0)) / self.tolerance) + 8
            if lost <= 0:
                return
            self.precision += min(lost, self.precision) + GUARD_BITS
        raise NotReached("the target's one-sided derivatives cannot be enclosed closely enough")

    def derivatives(self, place: int, side: int, order: int) -> list[arb]:
        """The one-sided derivatives of g at s = -1, 0 or 1."""
        with precision(self.precision):
            taken = as_derivatives(self._taken(place or side, arb(place), order, arb(1)))
            own = self.subtraction.derivatives(place, side, order, self.precision)
            return [one - other for one, other in zip(own, taken, strict=True)]

    def _taken(self, side: int, centre: arb, order: int, step: arb) -> list[arb]:
        """Taylor coefficients of q + H_r on one side of 0."""
        line, terms = [centre, step], order + 1
        total = wave_series(self.end_waves, line, terms)
        if self.subtraction.jump:
            z = wave_series(SINE, line, terms) + side
            total += z + wave_series(self.jump_waves, z.coeffs(), terms)
        return padded(total.coeffs(), terms)

    def remainder_model(self, derivative: int) -> Model:
        """g, or one of its derivatives between the break points."""
        with precision(self.precision):
            own = model_of(self.subtraction.target, self.tolerance, derivative=derivative)
            if self.subtraction.m is None:
                return own
            sides = ((side, differentiated(partial(self._taken, side), derivative)) for side in (-1, 1))
            halves = (approximate(expand, fmpq(min(s, 0)), fmpq(max(s, 0)), self.tolerance) for s, expand in sides)
            return (own - Model.joined(halves)).tidied()

    @cached_property
    def remainder(self) -> Model:
        return self.remainder_model(0)

    @cached_property
    def spectrum(self) -> Spectrum:
        with precision(self.precision):
            return Spectrum(self.remainder)

    @cached_property
    def energy(self) -> arb:
        """The integral of g^2."""
        with precision(self.precision):
            return (self.remainder * self.remainder).integral()

    def depth(self, L: int) -> DepthTerm:
        if L not in self._depths:
            with precision(self.precision):
                model = self._depth_model(L)
                energy, overlap = (model * model).integral(), (model * self.remainder).integral()
                self._depths[L] = DepthTerm(model, energy, overlap, Spectrum(model))
        return self._depths[L]

    def _depth_model(self, L: int) -> Model:
        """z + H(z) - Z_L - H(Z_L), where z - Z_L is the gap of the sign network."""
        steepest = sum((w * (abs(a) + abs(b)) for w, a, b in self.jump_waves), arb(1))
        gap = transition(L, 32 * (max(log2(steepest / self.tolerance), 0) // 32 + 1))
        fine = self.tolerance / steepest
        z = apply_waves(SINE, Model.line(0, 1, 0, gap.layer.right), fine) + 1

        def outer(inner: Model) -> Model:
            return apply_waves(self.jump_waves, inner, self.tolerance, residual=True)

        inner = z - gap.layer
        right, left = outer(z) - outer(inner), (outer(-z) - outer(-inner)).mirrored()
        tail = Model(tuple(segment.holding(arb_poly(), steepest * segment.bound()) for segment in gap.tail.segments))
        return Model.joined([tail.mirrored(), left, right, tail])


@dataclass(frozen=True)
class DepthTerm:
    """D = q - Q_L, with the integrals of D^2 and of D g."""

    model: Model
    energy: arb
    overlap: arb
    spectrum: Spectrum


@lru_cache(maxsize=32)
def decomposition(subtraction: Subtraction, bits: int) -> Decomposition:
    return Decomposition(subtraction, bits)
