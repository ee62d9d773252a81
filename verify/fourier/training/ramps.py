"""A few sign layers as a magnifying glass, for a smooth function with steep places.

Stopped early, a staircase is a smooth increasing map that stretches x around each of its steps. The last layer then
resolves a narrow feature there with low frequencies, and the network has no jump.
"""

from collections.abc import Iterable

import numpy as np

from verify.fourier.building.staircase import Staircase
from verify.fourier.constructions.sign import SIGN_STEP_LAYER
from verify.fourier.network.layers import Layer
from verify.fourier.network.network import FourierNetwork
from verify.fourier.training.samples import Floats, Samples
from verify.kernel.caching import cached_property

MOST_CENTRES, SEPARATION, LEAST_PEAK = 6, 0.08, 0.3
MOST_STEPS = 16
LARGEST_TURN = 2.5  # of the fastest wave between neighbouring samples; at pi it could not be told from a slower one


class Ramp(Staircase):
    """Its `levelling` holds all its layers, and its `jumps` are the centres of magnification."""

    @cached_property
    def places(self) -> Floats:
        """None: it has no sharp step."""
        return np.zeros(0)

    @cached_property
    def _map(self) -> FourierNetwork:
        return FourierNetwork(self.levelling)

    def levels(self, x: Iterable[float] | Floats) -> Floats:
        return self._map(np.asarray(x))

    def layers(self, depth: int) -> tuple[Layer, ...]:
        return self.levelling

    def edges(self, rise: float) -> Floats:
        """Points between which the map is nearly a polynomial, and rises by no more than this."""
        centres, halves = np.array(self.jumps, dtype=float), 2.0 ** -np.arange(1, len(self.levelling) + 2)
        graded = np.unique(np.add.outer(centres, [*-halves, *halves]).clip(-1, 1))
        fine = np.interp(np.arange(0, len(graded), 1 / 16), np.arange(len(graded)), graded)
        return np.union1d(graded, fine[np.diff(self.levels(fine) // rise, prepend=0) != 0])


def steep_places(residuals: Samples) -> list[float]:
    """Where a plain fit leaves its largest residuals, or nothing if they are everywhere."""
    sizes = np.abs(residuals.y)
    least, centres = LEAST_PEAK * sizes.max(), []
    while sizes.max() > least:
        centres.append(float(residuals.x[sizes.argmax()].clip(-1 + 1e-4, 1 - 1e-4)))
        sizes[np.abs(residuals.x - centres[-1]) < SEPARATION] = 0
    return sorted(centres) if len(centres) <= MOST_CENTRES else []


def ramps(staircase: Staircase, samples: Samples, *, frequency: float) -> list[Ramp]:
    """Ever stronger magnifications of its steps, while the samples there still pin down waves of this frequency."""
    around = np.clip(np.searchsorted(samples.x, staircase.places)[:, None] + np.arange(-12, 12), 0, len(samples) - 1)
    gaps = np.diff(samples.x[around])
    turn = frequency * np.max((gaps**2).sum(axis=1) / gaps.sum(axis=1) * staircase.slopes)
    allowed = [steps for steps in range(1, MOST_STEPS + 1) if turn * 2**steps <= LARGEST_TURN]
    return [Ramp(staircase.jumps, (*staircase.levelling, *[SIGN_STEP_LAYER] * steps), 0) for steps in allowed]
