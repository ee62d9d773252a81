"""What evaluating a network in doubles adds to its error. These are estimates from samples, not enclosures.

A double places a jump only to about 10^-16, and a jump that is out of place by d has an L2 error near sqrt(d).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from verify.arithmetic import Balls, to_fraction
from verify.fourier.network.network import FourierNetwork
from verify.measure import magnitude
from verify.targets import Point, Target

_SPREAD_POINTS = 48
_NEAREST = Fraction(1, 2**58)  # to a break point, in units of the interval's larger end
_NOTICEABLE = 1e-9  # of the target's size
_QUIET_RUN = 4


@dataclass(frozen=True)
class LossInDoubles:
    """``l2`` is the norm of the rounding error. Within ``blur`` of a break point a value may be far out, as if from
    the other side; ``elsewhere`` is the largest rounding error seen away from them."""

    l2: float
    blur: float
    elsewhere: float


def rounding_error(network: FourierNetwork, target: Target) -> LossInDoubles:
    """Compares doubles with Arb, across the interval and at doubling distances from each break point."""
    bits = 192 + 2 * network.depth + max(piece.bits for piece in target.pieces)
    exact, size = network.evaluator(Balls(bits)), float(magnitude(target))
    low, high = (to_fraction(Point(end).ball(bits)) for end in target.ends)

    def deviation(x: Fraction) -> float:
        return float(abs(Fraction(float(network(float(x)))) - to_fraction(exact(x)))) / size

    def beside(place: Fraction, side: int) -> Iterator[tuple[Fraction, float]]:
        distance, quiet = _NEAREST * max(-low, high), 0
        while quiet < _QUIET_RUN and low < (x := place + side * distance * Fraction(3, 2)) < high:
            yield distance, (found := deviation(x))
            distance, quiet = 2 * distance, quiet + 1 if found < _NOTICEABLE else 0

    golden = Fraction((math.sqrt(5) - 1) / 2)  # its multiples keep off any round break point
    spread = [deviation(low + (high - low) * (k * golden % 1)) for k in range(1, _SPREAD_POINTS + 1)]
    places = [to_fraction(point.ball(bits)) for point in target.break_points]
    near = [entry for place in places for side in (-1, 1) for entry in beside(place, side)]
    squares = float(high - low) * sum(d * d for d in spread) / len(spread) + sum(float(w) * d * d for w, d in near)
    blur = max((2 * distance for distance, found in near if found > max(_NOTICEABLE, 100 * max(spread))), default=0)
    return LossInDoubles(math.sqrt(squares) * size, float(blur), max(spread) * size)
