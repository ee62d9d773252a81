"""Training by the paper's construction, for samples of a piecewise smooth function, with or without noise.

A staircase of sign layers steps at each jump and kink of the samples. The last layer is that of `verify build`, so
its amplitudes enter linearly, and its size and its ridge are those under which the samples are most likely.
Where no such layer follows the samples, as when x spans many powers of ten, the sampler's deep network takes over.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from verify.errors import InputError
from verify.fourier.building.basis import Basis
from verify.fourier.building.staircase import Staircase
from verify.fourier.network.network import FourierNetwork
from verify.fourier.training.band import AllowedRange
from verify.fourier.training.breaks import CLEARANCE, Break, find_breaks
from verify.fourier.training.course import Course
from verify.fourier.training.kinks import levelled
from verify.fourier.training.last_layer import (
    HELD_OUT_SHARE,
    MOST_HELD_OUT,
    Fit,
    LastLayer,
    best_of,
    is_final,
    until_final,
)
from verify.fourier.training.noise import Noise
from verify.fourier.training.ramps import Ramp, ramps, steep_places
from verify.fourier.training.samples import SEED, Floats, Samples, Units, checked
from verify.fourier.training.sampling import Sampling
from verify.fourier.training.trained import Trained, mean_squared_error
from verify.limits import DEPTH, Limit

FITTED_WIDTH = Limit("the structured method's width W", 2_000, least=1)
GROWTH = 1.3
USUAL_SIZE = 700  # the most neurons tried in the last layer, unless W is given
PLAIN_SIZE, PLAIN_SIZE_IN_NOISE = 400, 200  # past these a ramp is tried; in noise every neuron adds to the error
PROBE_SIZE = 60  # at which ramps are compared
TAMING_SIZE = 240
NOISY = 1e-10
ASTRAY = 0.002  # a departure from the samples' course, as a share of their range
STAND_IN = "One last layer could not follow these samples, so the sampler fitted them; it rounds off any break."


@dataclass(frozen=True, kw_only=True)
class Structured:
    """W and L, if given, are upper limits on the last layer's branches and on the depth.

    The seed picks the samples for the held-out error, and is the sampler's if that takes over. The network itself is
    fitted to all of them.

    >>> x = np.linspace(-1, 1, 1000)
    >>> trained = Structured().fit(x, np.where(x <= 0, 1 + x, 1 + np.cos(np.pi * x)))
    >>> [found.kind for found in trained.breaks], trained.held_out_mse < 1e-24
    (['jump'], True)
    """

    W: int | None = None
    L: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        SEED.check(self.seed)
        for limit, value in ((FITTED_WIDTH, self.W), (DEPTH, self.L)):
            if value is not None:
                limit.check(value)

    @threadpool_limits.wrap(limits=1)  # the matrices are small, and BLAS threads would only wait for each other
    def fit(self, x: ArrayLike, y: ArrayLike, *, progress: Callable[[int, int], None] | None = None) -> Trained:
        """`progress` is called with the number of sizes tried so far, and a guess at their total."""
        xs, ys = checked(x, y)
        units = Units.of(xs, size=np.abs(ys).max())
        samples = units.standard(xs, ys)
        noise = Noise.of(samples, units.height)
        breaks, strays = find_breaks(samples, np.maximum(noise.levels, noise.printing))
        staircase = Staircase.through(found.place for found in breaks)
        depth = self._depth(staircase, samples[~strays])
        counter = _Counter(progress)
        layer = LastLayer(
            samples[~strays], staircase, samples[strays], math.sqrt(np.mean(samples.weight * noise.levels**2))
        )
        band = AllowedRange.of(ys / units.height)
        plain = self._best_fit(layer, 1.1 * noise.floor, counter.tick)
        most = self.W or USUAL_SIZE
        fit = levelled(plain.confined(band), breaks, most)
        network = fit.basis.network(fit.amplitudes, depth)
        outliers = np.setdiff1d(samples.x[strays], layer.midway.x)
        if len(outliers):  # a sample right on a kink is no outlier
            misses = np.abs(fit.residuals(samples[np.isin(samples.x, outliers)]).y)
            outliers = outliers[misses > 3 * layer.noise + 1e-8 * layer.span]
        held_out = plain.layer.held_out_error(plain.basis, np.random.default_rng(self.seed))
        trained = Trained(
            network,
            units,
            train_mse=mean_squared_error(network, units, xs, ys),
            held_out_mse=(held_out + samples.scatter) * units.height**2,
            breaks=tuple(_in_units(breaks, xs, units)),
            outliers=tuple(units.own_x(outliers, xs).tolist()),
            noise=math.sqrt(min(noise.variance, held_out) + samples.scatter) * units.height,  # each errs high
            ridge=fit.penalty,
            remarks=noise.remarks,
        )
        course = Course(layer.samples, noise.levels[~strays])

        def departure(values: Callable[[Floats], Floats]) -> float:
            return course.departure(values, noise.levels[~strays], skipped=layer.after - 1) / band.span

        missed = departure(network) if _stays_in(band, network, fit) else math.inf
        if missed > ASTRAY:
            counter.tick()
            kept = ~np.isin(xs, trained.outliers)
            other = self._sampler.fit(xs[kept], ys[kept])
            if departure(lambda t: other.predict(units.centre + units.radius * t) / units.height) < missed / 2:
                trained = self._taken_over(trained, other, xs, ys)
        counter.finish()
        return trained

    @property
    def _sampler(self) -> Sampling:
        usual = Sampling(seed=self.seed, tolerance=1e-8)
        return replace(usual, W=min(self.W or usual.W, usual.W), L=min(self.L or usual.L, usual.L))

    def _taken_over(self, trained: Trained, other: Trained, x: Floats, y: Floats) -> Trained:
        """The sampler's network, with what was learned of the samples, and its own held-out error."""
        kept = ~np.isin(x, trained.outliers)
        inner = np.unique(x[kept])[1:-1]
        count = min(math.ceil(HELD_OUT_SHARE * len(inner)), len(inner) - 2, MOST_HELD_OUT)
        held = np.isin(x, np.random.default_rng(self.seed).choice(inner, count, replace=False))
        second = self._sampler.fit(x[kept & ~held], y[kept & ~held])
        return replace(
            other,
            train_mse=mean_squared_error(other.standard, other.units, x, y),
            held_out_mse=mean_squared_error(second.standard, second.units, x[held], y[held]) if count else None,
            history=(),
            breaks=trained.breaks,
            outliers=tuple(sorted({*trained.outliers, *other.outliers})),
            remarks=(STAND_IN, *other.remarks),
        )

    def _depth(self, staircase: Staircase, samples: Samples) -> int:
        """Of the staircase: each step is over within a small share of its gap, unless L forbids it."""
        if not staircase.jumps:
            return 0
        after = np.searchsorted(samples.x, staircase.places)
        room = np.minimum(samples.x[after] - staircase.places, staircase.places - samples.x[after - 1])
        gaps = samples.x[after] - samples.x[after - 1]
        wanted, needed = staircase.depth_for(gaps.min() * CLEARANCE / 2), staircase.depth_for(room.min() / 2)
        if self.L is not None and self.L <= needed:
            raise InputError(
                f"a depth of {self.L} cannot turn between neighbouring samples at the jumps and kinks found; "
                f"give an L of at least {needed + 1}, or none"
            )
        return wanted if self.L is None else min(wanted, self.L - 1)

    def _best_fit(self, layer: LastLayer, floor: float, tick: Callable[[], None]) -> Fit:
        def solved(bases: Iterable[Basis]) -> Iterator[Fit]:
            for basis in bases:
                tick()
                yield layer.solve(basis)

        bases = list(self._bases(layer.staircase, len(layer.samples)))
        plain_size = PLAIN_SIZE_IN_NOISE if layer.noise > NOISY else PLAIN_SIZE
        fits = until_final(solved(basis for basis in bases if basis.size <= plain_size), floor)
        if not (layer.staircase.jumps or is_final(fits, floor)):
            magnified = until_final(self._magnified_fits(layer, fits, tick), floor)
            if magnified and best_of(magnified).score < best_of(fits).score:
                return best_of(magnified).steadied()
        fit = best_of(until_final(chain(fits, solved(bases[len(fits) :])), floor)).steadied()
        return fit.tamed(
            basis for basis in bases if fit.basis.size < basis.size <= min(4 * fit.basis.size, TAMING_SIZE)
        )

    def _magnified_fits(self, layer: LastLayer, fits: list[Fit], tick: Callable[[], None]) -> Iterator[Fit]:
        """Fits of growing size over the best ramp, if that beats a plain layer at a small size."""
        plain = [fit for fit in fits if fit.basis.size <= PROBE_SIZE][-1]
        if not (centres := steep_places(plain.residuals(layer.nodes(fits[-1].basis)[0]))):
            return
        staircase = Staircase.through(centres)

        def allowed(size: int) -> list[Ramp]:
            found = ramps(staircase, layer.samples, frequency=Basis(staircase, size).on_z.max())
            return [ramp for ramp in found if self.L is None or len(ramp.levelling) < self.L]

        probes = [layer.over(ramp).solve(_basis(ramp, plain.basis.size)) for ramp in allowed(plain.basis.size)]
        if not probes or best_of(probes).score > plain.score:
            return
        strongest = probes.index(best_of(probes))
        for basis in self._bases(staircase, len(layer.samples)):
            for ramp in allowed(basis.size)[: strongest + 1][-1:]:
                tick()
                yield layer.over(ramp).solve(_basis(ramp, basis.size))

    def _bases(self, staircase: Staircase, count: int) -> Iterator[Basis]:
        most = min(count + 8 * len(staircase.heights), USUAL_SIZE if self.W is None else 2 * self.W)
        while self.W is not None and max(len((last := Basis(staircase, most)).on_x), len(last.on_z)) > self.W:
            most -= 1
        size = 4 * len(staircase.jumps) + 1
        while size * math.sqrt(GROWTH) < most:
            yield _basis(staircase, size)
            size = math.ceil(size * GROWTH) + 1
        yield _basis(staircase, most)


class _Counter:
    """Progress through a search whose end is not known beforehand."""

    def __init__(self, progress: Callable[[int, int], None] | None) -> None:
        self.progress, self.done = progress or (lambda done, total: None), 0

    def tick(self) -> None:
        self.done += 1
        self.progress(self.done, self.done + 3)

    def finish(self) -> None:
        self.progress(self.done, self.done)


def _stays_in(band: AllowedRange, network: FourierNetwork, fit: Fit) -> bool:
    """The network itself, on the fit's grid and at all scales around each step."""
    distances = 2.0 ** -np.arange(0, 45, 0.25)
    near = np.add.outer(fit.basis.staircase.places, [*-distances, *distances]).clip(-1, 1)
    return band.holds(network(np.append(fit.grid, near)))


def _basis(staircase: Staircase, size: int) -> Basis:
    """A wide layer on x alone can afford a shorter period, which buys higher frequencies."""
    return Basis(staircase, size, reach=2.0 if staircase.jumps or size < 60 else 1.3)


def _in_units(breaks: tuple[Break, ...], x: Floats, units: Units) -> Iterator[Break]:
    places = units.own_x(np.array([(found.lower, found.upper, found.place) for found in breaks]), x)
    for found, (lower, upper, place) in zip(breaks, places.tolist(), strict=True):
        yield Break(lower, upper, place, found.order, found.size * units.height / units.radius**found.order)
