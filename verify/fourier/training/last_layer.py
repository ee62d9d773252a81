"""The least-squares problem for the structured method's last layer, and the search for its size."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from verify.fourier.building.basis import Basis
from verify.fourier.building.staircase import Staircase
from verify.fourier.training.band import TURN, AllowedRange
from verify.fourier.training.bridges import bridges
from verify.fourier.training.condensing import RESOLVED_ANGLE, condensed
from verify.fourier.training.ramps import Ramp
from verify.fourier.training.ridge import likeliest_ridge
from verify.fourier.training.samples import Floats, Samples
from verify.kernel.caching import cached_property

ROUNDING = 2e-15  # the error that doubles leave, as a share of the values that the last layer adds up
TRANSITION_SLACK = 0.003  # straying this far inside a transition counts like one sample that is off by the noise
TAME = 0.05  # straying, as a share of the samples' range
MANY_SAMPLES, FINEST_CELLS = 200_000, 1_024
HELD_OUT_SHARE, MOST_HELD_OUT = 0.1, 5_000


@dataclass(frozen=True, eq=False)
class Fit:
    """`score` and `root` are those of `Ridge`, and `error` is the mean square on the samples."""

    layer: "LastLayer"
    basis: Basis
    amplitudes: Floats
    penalty: float
    score: float
    error: float
    root: Floats = field(repr=False)

    def values(self, x: Floats, levels: Floats | None = None) -> Floats:
        return self.basis.matrix(x, levels) @ self.amplitudes + self.basis.offset(x, levels)

    def residuals(self, samples: Samples) -> Samples:
        return Samples(samples.x, samples.y - self.values(samples.x), samples.weight)

    @cached_property
    def grid(self) -> Floats:
        """Points between which no wave turns far, except inside a step."""
        basis, stairs = self.basis, self.basis.staircase
        even = np.linspace(-1, 1, 65 + math.ceil(2 * basis.top_frequency / TURN))
        return np.union1d(even, stairs.edges(TURN / basis.on_z.max())) if isinstance(stairs, Ramp) else even

    def confined(self, band: AllowedRange) -> "Fit":
        """The best fit that stays in the band, on the pieces and inside the steps."""
        basis, x, levels = self.basis, self.grid, self.basis.staircase.levels(self.grid)
        if len(self.layer.after):
            inside, climbed = basis.transition_points()
            x, levels = np.append(x, inside), np.append(levels, climbed)
        rows, offset = basis.matrix(x, levels), basis.offset(x, levels)
        amplitudes, _ = band.confine(self.amplitudes, lambda: self.root, lambda a: rows @ a + offset, rows.__getitem__)
        return replace(self, amplitudes=amplitudes)

    @cached_property
    def straying(self) -> float:
        """The largest distance from a smooth passage, inside any transition."""
        if not len(self.layer.after):
            return 0.0
        passing, wanted = self.basis.transition_rows(*self.layer.sides)
        return float(np.abs(passing @ self.amplitudes - wanted).max())

    def tamed(self, larger: Iterable[Basis]) -> "Fit":
        """The samples may be content with a layer that is too small for calm transitions. Then try larger ones."""
        best, enough = self, 2 * self.error + (10 * self.layer.rounding) ** 2
        for basis in larger:
            if best.straying <= TAME * self.layer.span:
                break
            if (fit := self.layer.solve(basis)).straying < best.straying and fit.error <= enough:
                best = fit
        return best

    def steadied(self) -> "Fit":
        """If the error is far above the noise, fit again with it as the noise, so that the gaps regain their say."""
        layer = self.layer
        if self.error < 100 * layer.tolerated**2:
            return self
        return LastLayer(layer.samples, layer.staircase, layer.midway, math.sqrt(self.error)).solve(self.basis)


class LastLayer:
    """What is fitted: the samples, the `strays` that lie halfway up a step, and a calm course where there are none."""

    def __init__(self, samples: Samples, staircase: Staircase, strays: Samples, noise: float) -> None:
        self.samples, self.staircase, self.noise = samples, staircase, noise
        self.rounding = ROUNDING * (2 + len(staircase.jumps))
        self.span = float(np.ptp(samples.y)) or 1.0
        self.tolerated = max(noise, self.rounding * math.sqrt(len(samples)))
        self.after = np.searchsorted(samples.x, staircase.places)
        self.sides = samples.y[self.after - 1], samples.y[self.after]
        on_a_step = strays[np.isin(strays.x, staircase.places)]
        left, right = (side[np.searchsorted(staircase.places, on_a_step.x)] for side in self.sides)
        self.midway = on_a_step[np.abs(on_a_step.y - (left + right) / 2) < np.abs(right - left) / 4]
        self.bridges = bridges(samples, staircase.places, max(noise, 50 * self.rounding))
        self._condensed: dict[float, tuple[Samples, float]] = {}
        self._over: dict[Ramp, LastLayer] = {}

    def over(self, ramp: Ramp) -> "LastLayer":
        if ramp not in self._over:
            self._over[ramp] = LastLayer(self.samples, ramp, self.midway, self.noise)
            self._over[ramp].summary = self.summary
        return self._over[ramp]

    @cached_property
    def summary(self) -> tuple[Samples, float]:
        """Very many samples, condensed once for all sizes, and the sum of squares lost."""
        if len(self.samples) <= MANY_SAMPLES:
            return self.samples, 0.0
        by_count = self.samples.x[:: len(self.samples) // FINEST_CELLS]
        by_length = np.linspace(-1, 1, FINEST_CELLS + 1)
        return condensed(self.samples, np.unique([*by_count, *by_length, *self.staircase.places]))

    def nodes(self, basis: Basis) -> tuple[Samples, float]:
        """The samples, condensed as far as this basis allows, and the sum of squares lost."""
        cell = 2.0 ** math.floor(math.log2(RESOLVED_ANGLE / max(basis.top_frequency, RESOLVED_ANGLE / 2)))
        if cell not in self._condensed:
            stairs = self.staircase
            own = stairs.edges(cell * basis.slope) if isinstance(stairs, Ramp) else stairs.places
            nodes, lost = condensed(self.summary[0], np.union1d(np.arange(-1 + cell, 1, cell), own))
            self._condensed[cell] = nodes, lost + self.summary[1]
        return self._condensed[cell]

    def solve(self, basis: Basis) -> Fit:
        (nodes, lost), count = self.nodes(basis), len(self.samples)
        rows, values = _rows(basis, nodes)
        blocks = [(rows, values), _rows(basis, self.midway, rise=1), _rows(basis, self.bridges)]
        if len(self.after):
            passing, wanted = basis.transition_rows(*self.sides)
            weight = self.tolerated / (TRANSITION_SLACK * min(self.span, 1)) * math.sqrt(len(self.after) / len(wanted))
            blocks.append((weight * passing, weight * wanted))
        all_rows, all_values = map(np.concatenate, zip(*blocks, strict=True))
        observed = count + len(self.bridges)
        unexplained = lost + observed * self.rounding**2
        ridge = likeliest_ridge(all_rows, all_values, spreads=_spreads(basis), count=observed, unexplained=unexplained)
        error = (lost + float(np.sum((rows @ ridge.amplitudes - values) ** 2))) / count
        return Fit(self, basis, ridge.amplitudes, ridge.penalty, ridge.score, error, ridge.root)

    def held_out_error(self, basis: Basis, random: np.random.Generator) -> float:
        """Fit again without some samples, and predict those. The ones that bound a piece stay, as its breaks do."""
        count = len(self.samples)
        free = np.ones(count, dtype=bool)
        free[[0, -1, *self.after, *(self.after - 1)]] = False
        pool = np.flatnonzero(free) if free.any() else np.arange(1, count - 1)
        held = np.zeros(count, dtype=bool)
        held[random.choice(pool, min(math.ceil(HELD_OUT_SHARE * len(pool)), MOST_HELD_OUT), replace=False)] = True
        fit = LastLayer(self.samples[~held], self.staircase, self.midway, self.noise).solve(basis)
        return float(np.average(fit.residuals(self.samples[held]).y ** 2, weights=self.samples.weight[held]))


def best_of(fits: Iterable[Fit]) -> Fit:
    return min(fits, key=lambda fit: fit.score)


def is_final(fits: list[Fit], floor: float) -> bool:
    """Whether the last error is rounding or under the floor, or it is noise and two more sizes have not helped."""
    error, layer = fits[-1].error, fits[-1].layer
    is_noise = error < 4 * layer.noise**2 + (100 * layer.rounding) ** 2
    return error < max(floor, (4 * layer.rounding) ** 2) or (is_noise and best_of(fits) not in fits[-2:])


def until_final(growing: Iterable[Fit], floor: float) -> list[Fit]:
    fits = []
    for fit in growing:
        fits.append(fit)
        if is_final(fits, floor):
            break
    return fits


def _spreads(basis: Basis) -> Floats:
    """Faster waves are expected to be weaker."""
    ranks = np.concatenate([np.arange(len(basis.on_x)), np.arange(len(basis.on_z))])
    return np.tile((1 + ranks / 2) ** -1.5, 2)


def _rows(basis: Basis, samples: Samples, *, rise: float = 0) -> tuple[Floats, Floats]:
    levels, scale = basis.staircase.levels(samples.x) + rise, np.sqrt(samples.weight)
    return basis.matrix(samples.x, levels) * scale[:, None], (samples.y - basis.offset(samples.x, levels)) * scale
