"""How far a network strays, inside its transitions, from between the target's two one-sided values."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, fmpq

from verify.arithmetic import Enclosure, bits_for, precision
from verify.fourier.errors.certification import Certifier
from verify.measure import magnitude, maximum, model_of
from verify.measure.refinement import GUARD_BITS, refine
from verify.targets import Point, Target

_RANGE_DIGITS = 18


@dataclass(frozen=True)
class JumpWindow:
    """A break point, and the stretch of [-1, 1] around it in which the network passes from one side to the other."""

    point: Point
    place: Fraction
    reach: Fraction

    @property
    def ends(self) -> list[fmpq]:
        return [fmpq(*end.as_integer_ratio()) for end in (self.place - self.reach, self.place + self.reach)]


def certified_overshoot(certifier: Certifier, transitions: Iterable[JumpWindow], digits: int) -> Enclosure:
    """It reuses the model that certified the error. With no transitions it is 0."""
    bits, worst = certifier.finest_bits, arb(0)
    with precision(bits + GUARD_BITS):
        for transition in transitions:
            left, right = (certifier.target.derivatives(transition.point, side, 0, bits)[0] for side in (-1, 1))
            window = certifier.model(bits).restricted(*transition.ends)
            for beyond in (window - left.max(right), -(window - left.min(right))):
                if not max(segment.range().upper() for segment in beyond.segments) <= worst:
                    worst = worst.max(maximum(beyond, bits_for(digits) - 24))
    return nonnegative(worst)


def nonnegative(excess: arb) -> Enclosure:
    found = Enclosure.from_arb(excess)
    return Enclosure(max(found.lower, Fraction(0)), max(found.upper, Fraction(0)))


def relative_to_range(overshoot: Enclosure, target: Target) -> Enclosure | None:
    """As a fraction of the target's largest value less its smallest; None if that cannot be told from 0."""
    if not overshoot.upper:
        return overshoot

    def spread(bits: int) -> arb:
        model = model_of(target, magnitude(target) * arb(2) ** -bits)
        return maximum(model, bits) + maximum(-model, bits)

    found = refine(spread, digits=_RANGE_DIGITS)
    return Enclosure(overshoot.lower / found.upper, overshoot.upper / found.lower) if found.lower else None
