"""The sampler of Section 5.3. Use it to repeat the paper's experiments; the structured method is more accurate.

This is a reconstruction of the algorithm of Davis, Geraci and Motamed, whose code is not public. Each block's chain
runs on a weighted subsample, and the block's amplitudes then come from all the samples.

The safeguards are ours. Probes between the samples are fitted too. A block's amplitudes are constrained to keep the
output in a band around the samples' range. Noise raises the ridge, lets slow waves go first, and ends the training
when nothing else is left. Very uneven samples are spread out first.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from verify.errors import InputError
from verify.fourier.network.layers import Layer
from verify.fourier.network.network import FourierNetwork
from verify.fourier.training.band import TURN, AllowedRange
from verify.fourier.training.course import Course
from verify.fourier.training.mesh import WatchedPoints
from verify.fourier.training.metropolis import Block, fit_block, reflected
from verify.fourier.training.noise import Noise, rough_variance
from verify.fourier.training.samples import SEED, Floats, Samples, Units, checked
from verify.fourier.training.steps import spikes
from verify.fourier.training.trained import Trained, mean_squared_error
from verify.limits import DEPTH, Limit

SAMPLED_WIDTH = Limit("the sampler's width W", 1_000, least=1)
STEPS = Limit("the number of Metropolis steps in a block", 1_000_000, least=1)

WIDE = 16  # from this width on, nearly equal frequencies call for a stronger ridge in deep networks
FEWEST_POINTS, POINTS_PER_AMPLITUDE = 512, 6
CROWDED = 0.002  # a length, on [-1, 1], that holds a fifth of the samples
NOISY, FIRST_FREQUENCY = 1e-4, 8.0  # noise over the samples' range; the fastest wave that the first layer then has
LEVELS = 32  # between neighbouring points a layer's output moves by at most the samples' range over this


@dataclass(frozen=True, kw_only=True)
class Sampling:
    """Add layers of width W until the training MSE is under `tolerance` times the square of half the range of y.

    It stops sooner if only noise is left.

    `strides` are the standard deviations of a move in the frequencies on x and on the previous layer, with x scaled
    to [-1, 1]. They, `ridge` and `steps` have defaults that suit the shape W by L.

    >>> x = np.linspace(-1, 1, 1000)
    >>> trained = Sampling(W=2, L=30).fit(x, np.sign(x))
    >>> trained.train_mse < 1e-15, len(trained.history) == trained.depth
    (True, True)
    """

    W: int = 40
    L: int = 40
    seed: int = 0
    tolerance: float = 1e-15
    ridge: float | None = None
    strides: tuple[float, float] | None = None
    steps: int | None = None
    exponent: float = 10.0

    def __post_init__(self) -> None:
        SAMPLED_WIDTH.check(self.W)
        DEPTH.check(self.L)
        SEED.check(self.seed)
        ridge, strides, steps = self.settings
        STEPS.check(steps)
        if not (len(strides) == 2 and all(0 < value < math.inf for value in (ridge, *strides, self.exponent))):
            raise InputError("the ridge, the two strides and the exponent must be positive and finite")
        if not self.tolerance >= 0:
            raise InputError(f"the tolerance is {self.tolerance}; it must be 0 or more")

    @property
    def settings(self) -> tuple[float, tuple[float, float], int]:
        """The ridge, the strides and the steps, with their defaults filled in."""
        if self.L == 1:
            ridge, strides, steps = 1e-13, (5.76, 5.76), 200
        elif self.W < WIDE:
            ridge, strides, steps = 1e-12, (5.76, 5.76), 200
        else:
            ridge, strides, steps = 1e-8, (100.0, 2.0), 20
        return (
            ridge if self.ridge is None else self.ridge,
            strides if self.strides is None else self.strides,
            steps if self.steps is None else self.steps,
        )

    @threadpool_limits.wrap(limits=1)
    def fit(self, x: ArrayLike, y: ArrayLike, *, progress: Callable[[int, int], None] | None = None) -> Trained:
        """`progress` is called with the number of layers done, and the most that there will be."""
        xs, ys = checked(x, y)
        size = np.ptp(ys) / 2 or abs(ys[0])
        units = Units.of(xs, size=size)
        samples = units.standard(xs, ys)
        noise, band = Noise.of(samples, units.height), AllowedRange.of(ys / units.height)
        # the output starts inside the band; if 0 is not, the first neuron is a constant that puts it there
        level = 0.0 if band.holds(np.zeros(1)) else (band.least + band.most) / 2
        outliers = spikes(samples, np.maximum(noise.levels, noise.printing))
        mesh = WatchedPoints.along(Course(samples[~outliers], noise.levels[~outliers]), level)
        random = np.random.default_rng(self.seed)
        history: list[float] = []
        remarks, strongest = list(noise.remarks), 0.0
        for spread in self._spreading(mesh, band, random):
            mesh = spread
            history.append((mesh.error + samples.scatter) * units.height**2)
        if history:
            remarks.append(f"The samples are very uneven, so the first {len(history)} layers spread them out.")
        spread_by, variance = len(history), noise.variance
        for depth in range(spread_by + 1, self.L + 1):
            ridge = max(self.settings[0], _ridge_for_noise(mesh, variance, self.W))
            is_gradual = variance > (NOISY * band.span) ** 2 and not spread_by
            tops = self._doubling(mesh, depth) if is_gradual else mesh.top_frequencies()
            mesh = self._deeper(mesh, band, tops, ridge, random, reads_ranks=0 < spread_by == depth - 1)
            # detail that is fine for the spacing passes for noise, until a layer explains it
            if is_gradual and (left := max(rough_variance(mesh.residuals), noise.floor)) < variance / 5:
                variance = left
            strongest = max(strongest, ridge)
            history.append((mesh.error + samples.scatter) * units.height**2)
            reached = history[-1] <= self.tolerance * size**2
            if not reached and (reached := _is_noise(mesh, variance)):
                remarks.append(f"Training stopped at depth {depth}, where only noise was left to fit.")
            if progress:
                progress(depth, depth if reached else self.L)
            if reached:
                break
        first = mesh.layers[0].copy()
        first[0, 0, 2] += level
        network = FourierNetwork(Layer.from_arrays(*layer) for layer in (first, *mesh.layers[1:]))
        return Trained(
            network,
            units,
            train_mse=mean_squared_error(network, units, xs, ys),
            history=tuple(history),
            noise=math.sqrt(min(variance, mesh.error) + samples.scatter) * units.height,
            outliers=tuple(units.own_x(samples.x[outliers], xs).tolist()),
            ridge=strongest,
            remarks=tuple(remarks),
        )

    def _spreading(
        self, mesh: WatchedPoints, band: AllowedRange, random: np.random.Generator
    ) -> Iterator[WatchedPoints]:
        """Where samples crowd too closely for waves on x, layers whose output is nearly each sample's rank."""
        samples, widths = mesh.course.samples, mesh.course.widths
        spans = samples.x[len(widths) // 5 + 1 :] - samples.x[: -(len(widths) // 5 + 1)]
        if spans.min() > CROWDED or len(widths) < 20:
            return
        ranks = 0.8 * np.linspace(0, 1, len(samples)) + 0.1 * (samples.x + 1)
        spread = mesh.towards(Course(Samples(samples.x, band.least + band.span * ranks, samples.weight), 0 * ranks))
        for _ in range(self.L // 2):
            spread = self._deeper(spread, band, spread.top_frequencies(), self.settings[0], random)
            yield spread.towards(mesh.course)
            if spread.error < (band.span / 2_000) ** 2:
                return

    def _doubling(self, mesh: WatchedPoints, depth: int) -> Floats:
        """Top frequencies that double with each layer, so that training stops before it has waves to fit noise with."""
        tops = mesh.top_frequencies()
        fastest = max(FIRST_FREQUENCY * 2.0 ** min(depth - 1, 30), tops[0] * 0.5 ** (self.L - depth))
        return np.minimum(tops, 2 * fastest / mesh.lengths)

    def _deeper(
        self,
        mesh: WatchedPoints,
        band: AllowedRange,
        tops: Floats,
        ridge: float,
        random: np.random.Generator,
        reads_ranks: bool = False,
    ) -> WatchedPoints:
        """One more layer. If it cannot be seen to stay in the band, or fits the samples worse, its amplitudes are 0."""
        _, strides, steps = self.settings
        if reads_ranks:  # the output now plays the part of x, and needs waves as fine as the samples
            steps *= 4
            strides = strides[0], max(strides[1], min(len(mesh.course.samples) / 5, strides[0]) / band.span)
        inputs, residual = mesh.inputs, mesh.y - mesh.output
        points = max(FEWEST_POINTS, POINTS_PER_AMPLITUDE * 2 * self.W * len(inputs))
        chosen, weight = _subsample(mesh.weights(), mesh.output, residual, points, random)
        tops = np.outer(tops, np.ones(self.W))
        if mesh.level and not mesh.layers:
            tops[0, 0] = 0
        start = reflected(np.array([np.zeros(self.W), random.standard_normal(self.W)][: len(inputs)]), tops)
        block = Block(inputs[:, chosen], residual[chosen], weight, width=self.W, ridge=ridge)
        frequencies = block.walk(start, tops, steps=steps, strides=strides, exponent=self.exponent, random=random)
        fine = mesh.refined(*np.abs(frequencies).max(axis=1))
        layer, output = fit_block(frequencies, fine.inputs, fine.output, fine.y, fine.weights(), ridge=ridge, band=band)
        if band.holds(output):
            deeper = fine.extended(layer, output).refined(0, LEVELS * TURN / band.span)
            if band.holds(deeper.output) and not deeper.is_crowded and deeper.error <= mesh.error:
                return deeper
        return mesh.extended(layer * [1, 0, 0], mesh.output)


def _ridge_for_noise(mesh: WatchedPoints, variance: float, width: int) -> float:
    """The Bayesian ridge, if what the residual holds beyond the noise is shared equally among the neurons."""
    signal = max(mesh.error - variance, mesh.error / 10, 1e-300)
    return min(variance / signal, 10) * width * len(mesh.inputs) / len(mesh.course.samples)


def _is_noise(mesh: WatchedPoints, variance: float) -> bool:
    """Whether the residual is under the noise, or near it and with no likeness between neighbours."""
    residual = mesh.residuals.y * np.sqrt(mesh.residuals.weight)
    count = len(residual)
    products = [residual[lag:] * residual[:-lag] for lag in (1, 2, 3)]
    if count >= 100 and all(abs(terms.sum()) <= 2.5 * np.linalg.norm(terms) for terms in products):
        return mesh.error <= 16 * variance  # the estimate is that of the quieter samples
    is_white = products[0].sum() * math.sqrt(count) <= residual @ residual
    return mesh.error <= variance * (2 + 100 / count if is_white else 0.7)


def _subsample(
    weight: Floats, output: Floats, residual: Floats, count: int, random: np.random.Generator
) -> tuple[NDArray[np.intp], Floats]:
    """About `count` samples, and weights under which their sums are unbiased.

    They are shared equally between the data at large, the places where the residual is large, and those where the
    output moves fast.
    """
    if len(weight) <= count:
        return np.arange(len(weight)), weight
    needs = (weight, weight * residual**2, np.abs(np.gradient(output)))
    chance = np.sum([need / need.sum() for need in needs if need.any()], axis=0)
    for _ in range(4):  # what a certain sample cannot use goes to the others
        open_ = chance < 1
        chance[open_] *= (count - np.count_nonzero(~open_)) / chance[open_].sum()
        np.minimum(chance, 1, out=chance)
    # one from each stratum, at a place of its own, so that no frequency is aliased
    ends = np.cumsum(chance)
    draws = np.arange(int(ends[-1])) + random.random(int(ends[-1]))
    drawn, times = np.unique(np.searchsorted(ends, draws), return_counts=True)
    picked = np.zeros(len(weight))
    picked[drawn] = times
    picked[chance == 1] = 1
    chosen = np.flatnonzero(picked)
    return chosen, (weight * picked)[chosen] / chance[chosen]
