"""A target made ready for fitting: carried to [-1, 1], scaled to size 1, and held as polynomials."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Self

from flint import arb

from verify.arithmetic import ball, bits_for, enclose, precision, to_fraction
from verify.formula import from_fmpq
from verify.fourier.building.fitting import Candidate, FitGoal
from verify.fourier.building.nodes import NodeChooser, Patch
from verify.fourier.building.staircase import JUMPS, Staircase
from verify.fourier.network.network import FourierNetwork
from verify.fourier.network.rescaling import rescaled
from verify.measure import Segment, magnitude, model_of
from verify.targets import Point, Target
from verify.targets.taylor import log2

LEAST_TOLERANCE = 1e-40  # of the target's size

_DIGITS_OF_DOUBLES = 17
_LEAST_STORED_DIGITS = 25
_MOST_CANCELLATION = 4  # in a patch's polynomial, which is evaluated in doubles


@dataclass(frozen=True)
class ScaledTarget:
    """``places`` are the target's break points, in [-1, 1]. ``scale`` is a power of two, just under its size."""

    target: Target
    scale: Fraction
    places: tuple[Fraction, ...]
    goal: FitGoal

    @classmethod
    def of(cls, target: Target, tolerance: Fraction, overshoot: float) -> Self:
        JUMPS.check(len(target.break_points))
        root = enclose(target.half_width ** Fraction(1, 2)).upper
        digits = _digits(tolerance / root / to_fraction(magnitude(target)))
        bits = bits_for(max(digits + 3, _DIGITS_OF_DOUBLES))
        with precision(bits + 32):
            model = model_of(target, magnitude(target) * arb(2) ** (24 - bits))
            segments = list(_tame(model.segments, magnitude(target)))
            largest = max(abs(segment.poly(arb(t) / 4)).mid() for segment in segments for t in range(-4, 5))
            scale = Fraction(2) ** (log2(largest * 1.01) - 1) if largest > 0 else Fraction(1)
            patches = [Patch(from_fmpq(p.left), from_fmpq(p.right), p.poly * ball(1 / scale)) for p in segments]
        wanted = tolerance / root / scale
        sampler, least = (
            NodeChooser(tuple(patches), _digits(wanted)),
            max(float(min(wanted, Fraction(10))), LEAST_TOLERANCE),
        )
        goal = FitGoal(sampler, least, overshoot * (sampler.spread or 1))
        places = tuple(place_of(point, target, 8 * bits) for point in target.break_points)
        return cls(target, scale, places, goal)

    def staircase(self, places: Sequence[Fraction]) -> Staircase:
        """An L2 error of 10^-k needs the jumps in place to 10^-2k."""
        closest = min(right - left for left, right in pairwise((Fraction(-1), *places, Fraction(1))))
        return Staircase.through(places, bits=bits_for(2 * self.goal.sampler.digits + decades(1 / closest) + 12))

    def stored(self, fit: Candidate, depth: int) -> FourierNetwork:
        """The network on the target's own interval, in as many digits as its narrowest transition needs."""
        stairs = fit.basis.staircase
        sharpness = max(-stairs.log_widths(depth), default=0) + abs(math.log2(stairs.slopes.min(initial=1)))
        digits = max(math.ceil(sharpness * math.log10(2)), self.goal.sampler.digits) + 10
        digits = max(digits, _LEAST_STORED_DIGITS) + offset_digits(self.target)
        return rescaled(fit.network(depth), self.target.ends, scale=self.scale, digits=digits)


def place_of(point: Point, target: Target, bits: int) -> Fraction:
    """Where the point falls when the target's interval is carried to [-1, 1], to within 2^-bits."""
    bits += max(piece.bits for piece in target.pieces)
    with precision(bits):
        return to_fraction((point.ball(bits) - Point(target.centre).ball(bits)) / Point(target.half_width).ball(bits))


def offset_digits(target: Target) -> int:
    """The digits that an interval far from 0 costs."""
    return decades(abs(enclose(target.centre / target.half_width).midpoint))


def decades(value: Fraction) -> int:
    return max(math.ceil((value.numerator.bit_length() - value.denominator.bit_length()) * math.log10(2)), 0)


def _digits(tolerance: Fraction) -> int:
    return max(decades(1 / max(tolerance, Fraction(LEAST_TOLERANCE))), 3)


def _tame(segments: Sequence[Segment], size: arb) -> Iterator[Segment]:
    """Leaves out the slivers that hold an irrational jump."""
    for segment in segments:
        if segment.variation() > _MOST_CANCELLATION * (size + abs(segment.poly[0])):
            yield from _tame(segment.halves(), size)
        elif segment.remainder < size * 1e-12:
            yield segment
