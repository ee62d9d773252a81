"""How far an approximation leaves the band between f(x) and f(x) carried across the jump in the interval's middle.

Any monotone passage through the jump stays in that band. With no jump in value, the overshoot is the largest error.
"""

from flint import arb

from verify.measure.extremes import maximum
from verify.measure.model import Model
from verify.targets import Target


def excesses(error: Model, target: Target, bits: int) -> tuple[Model, Model]:
    """From the target less the approximation: how far that is above the band, and how far below it."""
    before, after = (target.derivatives(target.centre, side, 0, 2 * bits)[0] for side in (-1, 1))
    jump, left, right = after - before, error.restricted(-1, 0), error.restricted(0, 1)
    rise, fall = jump.max(arb(0)), (-jump).max(arb(0))
    return Model.joined([-left - rise, -right - fall]), Model.joined([left - fall, right - rise])


def overshoot_of(error: Model, target: Target, bits: int) -> arb:
    above, below = (maximum(excess, bits) for excess in excesses(error, target, bits))
    return above.max(below).max(arb(0))
