"""The layer of width 2^-L in which the sign network S_L climbs from 0 to 1.

One polynomial model covers the layer and goes through the network's own neurons, its tolerance doubling with each.
Past the layer, S_L is increasing (Theorem 1), so its gap to 1 at single points bounds the rest.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from flint import arb, fmpq

from verify.arithmetic import precision
from verify.fourier.constructions.sign import SIGN_FIRST_LAYER, SIGN_STEP_LAYER
from verify.fourier.constructions.wave_rows import neuron_waves
from verify.measure.model import Model, Segment
from verify.measure.refinement import GUARD_BITS
from verify.measure.waves import apply_waves, wave_series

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
        tolerance, bounds = arb(2) ** -bits, list(gap_bounds(depth))
        cut = next((index for index, (_, bound) in enumerate(bounds) if bound <= tolerance), len(bounds) - 1)
        ends = [x for x, _ in bounds[cut + 1 :]] + [fmpq(1)]
        tail = (Segment.within(x, end, arb(0), gap) for (x, gap), end in zip(bounds[cut:], ends, strict=True))
        output = climb(first_output(bounds[cut][0], tolerance / 2**depth), depth - 1, tolerance)
        return Transition(-output + 1, Model(tuple(segment for segment in tail if segment.left < segment.right)))


def first_output(end: fmpq, tolerance: arb) -> Model:
    """S_1 from 0 to this end."""
    return apply_waves(neuron_waves(SIGN_FIRST_LAYER.x), Model.line(0, 1, 0, end), tolerance)


def climb(model: Model, layers: int, tolerance: arb) -> Model:
    """phi applied this many times."""
    step = neuron_waves(SIGN_STEP_LAYER.previous)
    for remaining in reversed(range(layers)):
        model = apply_waves(step, model, tolerance / 2**remaining, residual=True)
    return model


def gap_bounds(depth: int) -> Iterator[tuple[fmpq, arb]]:
    """Bounds on 1 - S_L at the points 2^(1 - L), 2^(2 - L), ..., until they are negligible."""
    for doublings in range(1, depth + 1):
        x = fmpq(2**doublings, 2**depth)
        with precision(64):
            bound = gap_bound(wave_series(neuron_waves(SIGN_FIRST_LAYER.x), [arb(x)], 1)[0], depth - 1)
        yield x, bound
        if bound <= _NEGLIGIBLE:
            return


def gap_bound(y: arb, layers: int) -> arb:
    """A bound on 1 - phi^layers(y) for y in [0, 1]. phi is increasing, and near 1 it cubes the gap: equation (21)."""
    pi = arb.pi()
    while layers and y < 0.99:
        y, layers = (y + y.sin_pi() / pi).lower(), layers - 1
    gap = (1 - y).upper()
    while layers and gap > _NEGLIGIBLE:
        gap, layers = (pi**2 / 6 * gap**3).upper(), layers - 1
    return gap
