"""A function held as polynomials on panels, each with a bound on what it leaves out.

All arithmetic is at the precision in force. A ball among the coefficients stands for one unknown constant; the
remainder stands for any function that stays within it.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

from flint import arb, arb_poly, ctx, fmpq

from verify.errors import NotReached
from verify.targets.taylor import plus_minus

MOST_PANELS = 30_000


@dataclass(frozen=True, slots=True)
class Segment:
    """On [left, right] the function is within ``remainder`` of poly(t), where t runs from -1 to 1."""

    left: fmpq
    right: fmpq
    poly: arb_poly
    remainder: arb

    @classmethod
    def within(cls, left: fmpq, right: fmpq, *values: arb) -> Segment:
        """A function known only to stay between these values. Their union as a ball would blur them to 30 bits."""
        low, high = reduce(arb.min, map(arb.lower, values)), reduce(arb.max, map(arb.upper, values))
        middle = ((low + high) / 2).mid()
        return cls(left, right, arb_poly([middle]), (high - middle).max(middle - low).upper())

    @property
    def centre(self) -> fmpq:
        return (self.left + self.right) / 2

    @property
    def half(self) -> fmpq:
        return (self.right - self.left) / 2

    def holding(self, poly: arb_poly, remainder: arb) -> Segment:
        return Segment(self.left, self.right, poly, remainder.abs_upper())

    def restricted(self, left: fmpq, right: fmpq) -> Segment:
        if left == self.left and right == self.right:
            return self
        length = self.right - self.left
        inner = arb_poly([arb((left + right - self.left - self.right) / length), arb((right - left) / length)])
        return Segment(left, right, self.poly(inner), self.remainder)

    def halves(self) -> tuple[Segment, Segment]:
        centre = self.centre
        return self.restricted(self.left, centre).tidied(), self.restricted(centre, self.right).tidied()

    def tidied(self) -> Segment:
        """Without the terms that are small beside the remainder."""
        return self.trimmed(self.remainder / 64)

    def trimmed(self, tolerance: arb) -> Segment:
        """With exact coefficients, and without the highest ones as far as they add up to no more than this."""
        coefficients, dropped = self.poly.coeffs(), arb(0)
        while len(coefficients) > 1 and (more := dropped + coefficients[-1].abs_upper()) <= tolerance:
            coefficients.pop()
            dropped = more
        rounding = sum(map(arb.rad, coefficients), dropped)
        return self.holding(arb_poly([*map(arb.mid, coefficients)]), self.remainder + rounding)

    def variation(self) -> arb:
        """A bound on how far the polynomial moves from its value at the centre."""
        return sum(map(arb.abs_upper, self.poly.coeffs()[1:]), arb(0)).upper()

    def bound(self) -> arb:
        return (abs(self.poly[0]) + self.variation() + self.remainder).upper()

    def range(self) -> arb:
        return self.poly[0] + plus_minus(self.variation() + self.remainder)

    def integral(self) -> arb:
        return (definite(self.poly) + plus_minus(2 * self.remainder)) * self.half

    def __add__(self, other: Segment) -> Segment:
        return self.holding(self.poly + other.poly, self.remainder + other.remainder)

    def __sub__(self, other: Segment) -> Segment:
        return self.holding(self.poly - other.poly, self.remainder + other.remainder)

    def __mul__(self, other: Segment) -> Segment:
        return self.holding(self.poly * other.poly, self.remainder * other.bound() + other.remainder * self.bound())


@dataclass(frozen=True)
class Model:
    """Panels from left to right, without gaps. Two models combine on the interval that they share.

    >>> x = Model.line(0, 1)
    >>> float((3 * x * x + 1).integral())
    4.0
    """

    segments: tuple[Segment, ...]

    @classmethod
    def line(cls, offset: arb | int, slope: arb | int, left: fmpq | int = -1, right: fmpq | int = 1) -> Model:
        """offset + slope s, for s from left to right."""
        low, high = fmpq(left), fmpq(right)
        poly = arb_poly([offset + slope * arb((low + high) / 2), slope * arb((high - low) / 2)])
        return cls((Segment(low, high, poly, arb(0)),))

    @classmethod
    def joined(cls, parts: Iterable[Model]) -> Model:
        return cls(tuple(segment for part in parts for segment in part.segments))

    @property
    def left(self) -> fmpq:
        return self.segments[0].left

    @property
    def right(self) -> fmpq:
        return self.segments[-1].right

    def restricted(self, left: fmpq | int, right: fmpq | int) -> Model:
        low, high = fmpq(left), fmpq(right)
        inside = (segment for segment in self.segments if segment.right > low and segment.left < high)
        return Model(tuple(segment.restricted(max(segment.left, low), min(segment.right, high)) for segment in inside))

    def tidied(self) -> Model:
        return Model(tuple(segment.tidied() for segment in self.segments))

    def mirrored(self) -> Model:
        """The function of -s."""
        flip = arb_poly([0, -1])
        return Model(tuple(Segment(-p.right, -p.left, p.poly(flip), p.remainder) for p in reversed(self.segments)))

    def bound(self) -> arb:
        return reduce(arb.max, (segment.bound() for segment in self.segments))  # the built-in would drop a NaN

    def integral(self) -> arb:
        return sum((segment.integral() for segment in self.segments), arb(0))

    def __call__(self, s: fmpq) -> arb:
        """An enclosure of the value; at the end of a panel, of the limit from the left."""
        segment = next(segment for segment in self.segments if segment.left <= s <= segment.right)
        return segment.poly(arb((s - segment.centre) / segment.half)) + plus_minus(segment.remainder)

    def __add__(self, other: Model | arb | int) -> Model:
        return self._combined(operator.add, other)

    def __sub__(self, other: Model | arb | int) -> Model:
        return self._combined(operator.sub, other)

    def __mul__(self, other: Model | arb | int) -> Model:
        return self._combined(operator.mul, other)

    def __rmul__(self, factor: int) -> Model:
        return self * factor

    def __neg__(self) -> Model:
        return self * -1

    def _combined(self, operation: Callable[[Segment, Segment], Segment], other: Model | arb | int) -> Model:
        if isinstance(other, Model):
            return Model(tuple(operation(one, two) for one, two in _aligned(self, other)))
        constant, exact = arb_poly([other]), arb(0)
        return Model(tuple(operation(segment, segment.holding(constant, exact)) for segment in self.segments))


def definite(poly: arb_poly) -> arb:
    """The integral from -1 to 1."""
    primitive = poly.integral()
    return primitive(arb(1)) - primitive(arb(-1))


def longest_series() -> int:
    """The number of terms past which a panel is better halved."""
    return ctx.prec // 2 + 16


def check_panel_count(count: int) -> None:
    if count > MOST_PANELS:
        raise NotReached(
            f"the function needs more than {MOST_PANELS:,} polynomial panels at this accuracy, as one that oscillates "
            "very fast does; ask for fewer digits or a shorter interval"
        )


def _aligned(first: Model, second: Model) -> Iterator[tuple[Segment, Segment]]:
    ones, twos = iter(first.segments), iter(second.segments)
    one, two = next(ones, None), next(twos, None)
    while one is not None and two is not None:
        left, right = max(one.left, two.left), min(one.right, two.right)
        if left < right:
            yield one.restricted(left, right), two.restricted(left, right)
        one, two = (next(ones, None) if one.right == right else one), (next(twos, None) if two.right == right else two)
