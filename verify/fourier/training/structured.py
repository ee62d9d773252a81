"""Training by the paper's construction, for samples of a piecewise smooth function, with or without noise.

A staircase of sign layers steps at each jump and kink of the samples. The last layer is that of `verify build`, so
its amplitudes enter linearly, and its size and its ridge are those under which the samples are most likely.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from verify.errors import InputError
from verify.fourier.building.basis import Basis
from verify.fourier.building.staircase import Staircase
from verify.fourier.training.breaks import CLEARANCE, Break, find_breaks
from verify.fourier.training.bridges import bridges
from verify.fourier.training.condensing import RESOLVED_ANGLE, condensed
from verify.fourier.training.noise import noise_levels
from verify.fourier.training.ridge import Ridge, likeliest_ridge
from verify.fourier.training.samples import SEED, Floats, Samples, Units, checked
from verify.fourier.training.trained import Trained, mean_squared_error
from verify.limits import DEPTH, Limit

FITTED_WIDTH = Limit("the structured method's width W", 2_000, least=1)
USUAL_SIZE = 700  # the most neurons tried in the last layer unless W is given
GROWTH = 1.3
ROUNDING = 2e-15  # the error that doubles leave, as a share of the values that the last layer adds up
TRANSITION_SLACK = 0.003  # straying this far inside a transition counts like one sample that is off by the noise
HELD_OUT_SHARE, MOST_HELD_OUT = 0.1, 5_000


@dataclass(frozen=True, kw_only=True)
class Structured:
    """W and L, if given, are upper limits on the last layer's branches and on the depth.

    The seed only picks the samples for the held-out error. The network itself is fitted to all of them.

    >>> x = np.linspace(-1, 1, 1000)
    >>> trained = Structured().fit(x, np.where(x <= 0, 1 + x, 1 + np.cos(np.pi * x)))
    >>> [found.kind for found in trained.breaks], trained.held_out_mse < 1e-24
    (['jump'], True)
    """

    W: int | None = None
    L: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for limit, value in ((FITTED_WIDTH, self.W), (DEPTH, self.L), (SEED, self.seed)):
            if value is not None:
                limit.check(value)

    def fit(self, x: ArrayLike, y: ArrayLike, *, progress: Callable[[int, int], None] | None = None) -> Trained:
        """`progress` is called with the number of sizes tried, and the most that may be."""
        xs, ys = checked(x, y)
        units = Units.of(xs, size=np.abs(ys).max())
        samples = units.standard(xs, ys)
        noise = noise_levels(samples)
        breaks, strays = find_breaks(samples, noise)
        staircase = Staircase.through(found.place for found in breaks)
        depth = self._depth(staircase, samples[~strays])
        problem = _Problem(samples[~strays], staircase, samples[strays], float(np.sqrt(np.mean(noise**2))))
        basis, solution = problem.search(list(self._bases(staircase, len(samples))), progress)
        network = basis.network(solution.amplitudes, depth)
        outliers = np.setdiff1d(samples.x[strays], problem.midway.x)
        return Trained(
            network,
            units,
            train_mse=mean_squared_error(network, units, xs, ys),
            held_out_mse=problem.held_out_error(basis, np.random.default_rng(self.seed)) * units.height**2,
            breaks=tuple(_in_units(breaks, xs, units)),
            outliers=tuple(_own_x(outliers, xs, units).tolist()),
            noise=problem.noise * units.height,
            ridge=solution.penalty,
        )

    def _depth(self, staircase: Staircase, samples: Samples) -> int:
        """Of the staircase: each step is over within a small share of its gap, unless L forbids it."""
        if not staircase.jumps:
            return 0
        after = np.searchsorted(samples.x, staircase.places)
        gap = (samples.x[after] - samples.x[after - 1]).min()
        wanted, needed = staircase.depth_for(gap * CLEARANCE / 2), staircase.depth_for(gap / 4)
        if self.L is not None and self.L <= needed:
            raise InputError(
                f"a depth of {self.L} cannot turn between neighbouring samples at the jumps and kinks found; "
                f"give an L of at least {needed + 1}, or none"
            )
        return wanted if self.L is None else min(wanted, self.L - 1)

    def _bases(self, staircase: Staircase, count: int) -> Iterator[Basis]:
        most = min(count + 8 * len(staircase.heights), USUAL_SIZE if self.W is None else 2 * self.W)
        while self.W is not None and max(len((last := Basis(staircase, most)).on_x), len(last.on_z)) > self.W:
            most -= 1
        size = 4 * len(staircase.jumps) + 1
        while size * math.sqrt(GROWTH) < most:
            yield _basis(staircase, size)
            size = math.ceil(size * GROWTH) + 1
        yield _basis(staircase, most)


class _Problem:
    """The least-squares problem for the last layer, at any size."""

    def __init__(self, samples: Samples, staircase: Staircase, strays: Samples, noise: float) -> None:
        self.samples, self.staircase, self.noise = samples, staircase, noise
        self.after = np.searchsorted(samples.x, staircase.places)
        self.sides = samples.y[self.after - 1], samples.y[self.after]
        self.rounding = ROUNDING * (2 + len(staircase.jumps))
        on_a_step = strays[np.isin(strays.x, staircase.places)]
        left, right = (side[np.searchsorted(staircase.places, on_a_step.x)] for side in self.sides)
        self.midway = on_a_step[np.abs(on_a_step.y - (left + right) / 2) < np.abs(right - left) / 4]
        self.bridges = bridges(samples, staircase.places, max(noise, 50 * self.rounding))
        self.by_cell: dict[float, tuple[Samples, float]] = {}

    def solve(self, basis: Basis) -> tuple[Ridge, float]:
        """The solution, and its mean squared error on the samples."""
        cell = 2.0 ** math.floor(math.log2(RESOLVED_ANGLE / max(basis.top_frequency, RESOLVED_ANGLE / 2)))
        if cell not in self.by_cell:
            self.by_cell[cell] = condensed(self.samples, self.staircase.places, cell=cell)
        nodes, lost = self.by_cell[cell]
        count = len(self.samples)
        rows, values = _rows(basis, nodes, self.staircase.levels(nodes.x))
        blocks = [(rows, values), _rows(basis, self.midway, self.staircase.levels(self.midway.x) + 1)]
        blocks.append(_rows(basis, self.bridges, self.staircase.levels(self.bridges.x)))
        if self.staircase.jumps:
            passing, wanted = basis.transition_rows(*self.sides)
            tolerated = max(self.noise, self.rounding * math.sqrt(count))
            weight = tolerated / TRANSITION_SLACK * math.sqrt(len(self.after) / len(wanted))
            blocks.append((weight * passing, weight * wanted))
        all_rows, all_values = map(np.concatenate, zip(*blocks, strict=True))
        unexplained = lost + count * self.rounding**2
        solution = likeliest_ridge(all_rows, all_values, spreads=_spreads(basis), count=count, unexplained=unexplained)
        return solution, (lost + float(np.sum((rows @ solution.amplitudes - values) ** 2))) / count

    def search(self, bases: list[Basis], progress: Callable[[int, int], None] | None) -> tuple[Basis, Ridge]:
        """Go up in size until the error is rounding, or until it is noise and two more sizes have not helped."""
        tried: list[tuple[Basis, Ridge]] = []
        for index, basis in enumerate(bases):
            solution, error = self.solve(basis)
            tried.append((basis, solution))
            if progress:
                progress(index + 1, len(bases))
            best = int(np.argmin([solution.score for _, solution in tried]))
            if error < (4 * self.rounding) ** 2:
                return basis, solution
            if error < 4 * self.noise**2 + (100 * self.rounding) ** 2 and index >= best + 2:
                break
        return tried[best]

    def held_out_error(self, basis: Basis, random: np.random.Generator) -> float:
        """Fit again without some samples, and predict those. The ones that bound a piece stay, as its breaks do."""
        count = len(self.samples)
        free = np.ones(count, dtype=bool)
        free[[0, -1, *self.after, *(self.after - 1)]] = False
        pool = np.flatnonzero(free) if free.any() else np.arange(1, count - 1)
        held = np.zeros(count, dtype=bool)
        held[random.choice(pool, min(math.ceil(HELD_OUT_SHARE * len(pool)), MOST_HELD_OUT), replace=False)] = True
        solution, _ = _Problem(self.samples[~held], self.staircase, self.midway, self.noise).solve(basis)
        test = self.samples[held]
        return float(np.mean((basis.matrix(test.x) @ solution.amplitudes + basis.offset(test.x) - test.y) ** 2))


def _basis(staircase: Staircase, size: int) -> Basis:
    """A wide layer on x alone can afford a shorter period, which buys higher frequencies."""
    return Basis(staircase, size, reach=2.0 if staircase.jumps or size < 60 else 1.3)


def _spreads(basis: Basis) -> Floats:
    """Faster waves are expected to be weaker."""
    ranks = np.concatenate([np.arange(len(basis.on_x)), np.arange(len(basis.on_z))])
    return np.tile((1 + ranks / 2) ** -1.5, 2)


def _rows(basis: Basis, samples: Samples, levels: Floats) -> tuple[Floats, Floats]:
    scale = np.sqrt(samples.weight)
    return basis.matrix(samples.x, levels) * scale[:, None], (samples.y - basis.offset(samples.x, levels)) * scale


def _own_x(t: Floats, x: Floats, units: Units) -> Floats:
    """Back in the samples' units, in such a way that a sample's own x comes back unrounded."""
    points = np.unique(x)
    return np.interp(t, units.standard_x(points), points)


def _in_units(breaks: tuple[Break, ...], x: Floats, units: Units) -> Iterator[Break]:
    places = _own_x(np.array([(found.lower, found.upper, found.place) for found in breaks]), x, units)
    for found, (lower, upper, place) in zip(breaks, places.tolist(), strict=True):
        yield Break(lower, upper, place, found.order, found.size * units.height / units.radius**found.order)
