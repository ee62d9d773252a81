"""How far a network strays, inside its transitions, from between the target's two one-sided values."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, fmpq

from verify.arithmetic import Enclosure, bits_for, precision
from verify.fourier.certification import Certifier
from verify.measure import magnitude, maximum, model_of
from verify.measure.refinement import GUARD_BITS
from verify.targets import Point, Target

_RANGE_BITS = 64


@dataclass(frozen=True)
class Transition:
    """A break point, and the stretch of [-1, 1] around it in which the network passes from one side to the other."""

    point: Point
    place: Fraction
    reach: Fraction

    @property
    def ends(self) -> list[fmpq]:
        return [fmpq(*end.as_integer_ratio()) for end in (self.place - self.reach, self.place + self.reach)]


def certified_overshoot(certifier: Certifier, transitions: Iterable[Transition], digits: int) -> Enclosure:
    """It reuses the model that certified the error. With no transitions it is 0."""
    bits, worst = certifier.finest_bits, arb(0)
    with precision(bits + GUARD_BITS):
        for transition in transitions:
            left, right = (certifier.target.derivatives(transition.point, side, 0, bits)[0] for side in (-1, 1))
            window = certifier.model(bits).restricted(*transition.ends)
            for beyond in (window - left.max(right), -(window - left.min(right))):
                if not max(panel.range().upper() for panel in beyond.panels) <= worst:
                    worst = worst.max(maximum(beyond, bits_for(digits) - 24))
    return nonnegative(worst)


def nonnegative(excess: arb) -> Enclosure:
    found = Enclosure.from_arb(excess)
    return Enclosure(max(found.lower, Fraction(0)), max(found.upper, Fraction(0)))


def relative_to_range(overshoot: Enclosure, target: Target) -> Enclosure:
    """As a fraction of the target's largest value less its smallest."""
    bits = _RANGE_BITS
    while overshoot.upper:
        with precision(bits + GUARD_BITS):
            model = model_of(target, magnitude(target) * arb(2) ** -bits)
            spread = Enclosure.from_arb(maximum(model, bits) + maximum(-model, bits))
        if spread.has_digits(6) or bits > 16 * _RANGE_BITS:
            return (
                Enclosure(overshoot.lower / spread.upper, overshoot.upper / spread.lower)
                if spread.lower > 0
                else overshoot
            )
        bits *= 2
    return overshoot
