"""What a classical method may ask about a target, and what it has to deliver.

Everything here lives on [-1, 1], in the variable s of x = centre + half_width * s, at ``TargetData.bits`` bits.
"""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar, Protocol

from flint import acb, arb, fmpq

from verify.arithmetic import Balls, evaluate, precision, to_fraction
from verify.errors import InputError
from verify.formula import to_fmpq
from verify.kernel.caching import cached_property
from verify.measure import Model, Spectrum, magnitude, model_of
from verify.targets import Target

# Far more than doubles hold: the Padé and Gegenbauer methods amplify any noise in their data.
DATA_BITS = 200
_GUARD_BITS = 56
_FLOOR_BITS = 67  # about 1e-20
_SEAM_DERIVATIVES = 8
_INTERIOR_POINTS = 211
MOST_TERMS = 200  # of a polynomial on one piece
_INTERIOR_MARGIN = fmpq(1, 4)


class Approximant(Protocol):
    """``parameters`` counts the real numbers that the method used, each break point among them."""

    certified: ClassVar[bool]

    @property
    def parameters(self) -> int: ...

    @property
    def choices(self) -> tuple[Any, ...]:
        """What was tuned in doubles, which another processor might tune otherwise."""

    def __call__(self, s: arb) -> arb: ...

    def distance(self, problem: "TargetData") -> arb:
        """The L2 norm on [-1, 1] of the target less this: an enclosure if ``certified``, and otherwise an estimate."""


@dataclass(frozen=True)
class TargetData:
    """A target, with data enough for approximants of up to ``most_parameters``."""

    target: Target
    most_parameters: int

    @property
    def bits(self) -> int:
        """With room for the cancellation in a polynomial of the highest degree."""
        return DATA_BITS + _GUARD_BITS + 3 * min(self.most_parameters, MOST_TERMS)

    @cached_property
    def size(self) -> arb:
        """Roughly the largest value, or 1 for the zero function."""
        size = magnitude(self.target).mid()
        return size if size > 0 else arb(1)

    @property
    def noise(self) -> arb:
        """In the values and the Fourier coefficients, relative to ``size``."""
        return arb(2) ** -DATA_BITS

    @cached_property
    def floor(self) -> arb:
        """Errors under this are not told apart."""
        return self.size * arb(2) ** -_FLOOR_BITS

    @cached_property
    def model(self) -> Model:
        with precision(DATA_BITS + _GUARD_BITS):
            return model_of(self.target, self.size * self.noise)

    @cached_property
    def centre_and_half_width(self) -> tuple[arb, arb]:
        balls = Balls(self.bits)
        return evaluate(self.target.centre, balls), evaluate(self.target.half_width, balls)

    @cached_property
    def pieces(self) -> list[tuple[fmpq, fmpq]]:
        """The ends of each piece, rounded to the working precision."""
        centre, half_width = self.centre_and_half_width
        inner = (to_fraction((point.ball(self.bits) - centre) / half_width) for point in self.target.break_points)
        return list(pairwise([fmpq(-1), *(to_fmpq(s) for s in inner), fmpq(1)]))

    @cached_property
    def singularities(self) -> list[fmpq]:
        """Of the periodic extension: the break points, and the seam unless the two ends join smoothly."""
        low, high = self.target.ends
        try:
            at_low, at_high = (self.target.derivatives(*end, _SEAM_DERIVATIVES) for end in ((low, 1), (high, -1)))
            joined = all(map(arb.overlaps, at_low, at_high))
        except InputError:
            joined = False
        return [left for left, _ in self.pieces[joined:]]

    @cached_property
    def coefficients(self) -> list[acb]:
        """Of exp(i k pi s), from k = 0."""
        with precision(DATA_BITS + _GUARD_BITS):
            return Spectrum(self.model).upto(self.most_parameters // 2)

    @cached_property
    def squared_norm(self) -> arb:
        return (self.model * self.model).integral()

    @cached_property
    def value(self) -> Callable[[arb], arb]:
        return sampler(self.model)

    @cached_property
    def interior(self) -> list[tuple[arb, arb]]:
        """Points in the middle half of each piece, with the target's values there."""
        points = []
        for left, right in self.pieces:
            steps = 8 + int((_INTERIOR_POINTS * (right - left) / 2).floor())
            shares = (_INTERIOR_MARGIN + (1 - 2 * _INTERIOR_MARGIN) * fmpq(step, steps) for step in range(steps + 1))
            points += [arb(left + (right - left) * share).mid() for share in shares]
        return [(s, self.value(s)) for s in points]

    def interior_error(self, function: Callable[[arb], arb]) -> arb:
        """The largest error at the interior points: a sample, not a bound."""
        return max(abs(function(s) - value).mid() for s, value in self.interior)


def sampler(model: Model) -> Callable[[arb], arb]:
    """The model's values, without error bounds, at points that are not break points."""
    starts = [arb(segment.left).mid() for segment in model.segments]
    segments = [(segment.poly, arb(segment.centre), arb(segment.half)) for segment in model.segments]

    def value(s: arb) -> arb:
        polynomial, centre, half = segments[max(bisect_right(starts, s.mid()) - 1, 0)]
        return polynomial(((s - centre) / half).mid()).mid()

    return value


def highest_mode(budget: int) -> int:
    """The largest K whose 2K + 1 real Fourier coefficients fit the budget.

    >>> highest_mode(10), highest_mode(11)
    (4, 5)
    """
    return (budget - 1) // 2
