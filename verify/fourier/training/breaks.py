"""Finding the jumps and kinks in samples.

Candidates come from isolated large steps and from windows that no polynomial fits. A candidate is a break only if
polynomials fitted to its two sides disagree by far more than their standard errors. Where a smooth function is
steep, either they agree, or they fit badly and their standard errors are large.
"""

import math
from bisect import bisect, insort
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from verify.fourier.training.polynomials import PENALTY, PolynomialFit, Polynomials
from verify.fourier.training.samples import Floats, Samples
from verify.fourier.training.steps import lone_samples, sudden_steps

HIGHEST_ORDER = 4  # of the derivative that jumps
SIGNIFICANCE = 7.0  # in standard errors
UNLIKELY = 30.0  # a place that costs this many variances is over a million times less likely than the best
RESOLUTION = 1e-13  # below this share of the largest value, the fits' own rounding would pass for a signal
SHORT_SIDE, SHORTEST_WINDOW, LONGEST_SIDE, LONGEST_WINDOW = 6, 24, 2**14, 2**16
SIDE_DEGREE, WINDOW_DEGREE = 12, 23
MOST_CANDIDATES = 300
CLEARANCE = 2.0**-10  # between a break's place and the samples beside it, as a share of their gap


@dataclass(frozen=True)
class Break:
    """A jump in the derivative of this `order`, somewhere in [lower, upper], of `size` right minus left.

    The network turns at `place`.
    """

    lower: float
    upper: float
    place: float
    order: int
    size: float

    @property
    def kind(self) -> str:
        return ("jump", "kink")[self.order] if self.order < 2 else f"jump in derivative {self.order}"


def find_breaks(samples: Samples, noise: Floats) -> tuple[tuple[Break, ...], NDArray[np.bool_]]:
    """The breaks from left to right, and which samples are strays: outliers, and values such as sign(0).

    >>> x = np.linspace(-1, 1, 200)
    >>> breaks, strays = find_breaks(Samples.merged(x, np.abs(x + 0.5) + (x > 0.25)), noise=0 * x)
    >>> [(found.kind, round(found.lower, 3), round(found.upper, 3)) for found in breaks]
    [('kink', -0.508, -0.497), ('jump', 0.246, 0.256)]
    """
    noise = np.maximum(noise, RESOLUTION * (np.abs(samples.y).max() or 1))
    strays = lone_samples(samples, noise)
    search = _Search(samples[~strays], noise[~strays])
    candidates = search.run()
    if alone := [cut for cut, following in pairwise(search.cuts[1:-1]) if following == cut + 1]:
        strays[np.flatnonzero(~strays)[alone]] = True
        candidates = _Search(samples[~strays], noise[~strays]).run()
    breaks = []
    for found in candidates:
        nearest = np.searchsorted(samples.x, found.place) + np.array([-1, 0])
        for index in nearest[strays[nearest] | (samples.x[nearest] == found.place)]:
            strays[index], found = True, replace(found, place=float(samples.x[index]))
        breaks.append(found)
    return tuple(breaks), strays


class _Search:
    """A cut k separates sample k - 1 from sample k. `cuts` holds those accepted so far, and the two ends."""

    def __init__(self, samples: Samples, noise: Floats) -> None:
        self.x, self.y, self.noise = samples.x, samples.y, noise
        self.steps = set((np.flatnonzero(sudden_steps(samples, noise)) + 1).tolist())
        self.cuts = [0, *sorted(self.steps), len(samples)]
        self.sides: dict[tuple[int, int], PolynomialFit] = {}
        self.budget = MOST_CANDIDATES

    def run(self) -> tuple[Break, ...]:
        self.confirm()
        searched: set[tuple[int, int]] = set()
        while pieces := sorted(set(pairwise(self.cuts)) - searched):
            searched.update(pieces)
            windows = [window for piece in pieces for window in self.rough_windows(*piece)]
            for _, start, stop in sorted(windows, reverse=True):
                self.examine(start, stop)
        return self.confirm()

    def confirm(self) -> tuple[Break, ...]:
        """Judge every cut between its present neighbours, and drop those that fail."""
        found: list[Break] = []
        while (index := len(found) + 1) < len(self.cuts) - 1:
            if settled := self.settle(*self.cuts[index - 1 : index + 2]):
                self.cuts[index] = settled[0]
                found.append(settled[1])
            else:
                del self.cuts[index], found[-1:]
        return tuple(found)

    def polynomials(self, start: int, stop: int, *, most: int) -> Polynomials:
        noise = self.noise[start:stop]
        return Polynomials(self.x[start:stop], self.y[start:stop], math.sqrt(noise @ noise / len(noise)), most=most)

    def roughness(self, start: int, stop: int) -> float:
        """Zero if the fits reach the noise at a low degree, or at the pace of an analytic function."""
        if stop - start > LONGEST_WINDOW:
            return math.inf
        fits = self.polynomials(start, stop, most=min(WINDOW_DEGREE, 2 * (stop - start) // 3))
        low, last = fits.most // 2, fits.misfits[-1]
        fast = 4 <= fits.degree <= fits.most - 3 and fits.misfits[fits.degree - 4] - last > 1e4 * PENALTY
        return 0.0 if (fits.degree <= low or fast) and fits.is_noise(fits.degree) else float(fits.misfits[low])

    def rough_windows(self, start: int, stop: int) -> Iterator[tuple[float, int, int]]:
        """The rough windows whose three half-size windows (left, middle, right) are all smooth or too short."""
        length = float(stop - start)

        def window(index: int, length: float) -> tuple[int, int]:
            return start + round(index * length / 2), start + round((index + 2) * length / 2)

        rough = {0: self.roughness(start, stop)} if length > SHORT_SIDE else {}
        while rough := {index: score for index, score in rough.items() if score}:
            halves = {2 * index + shift for index in rough for shift in range(3) if length >= 2 * SHORTEST_WINDOW}
            below = {index: self.roughness(*window(index, length / 2)) for index in halves}
            for index, score in rough.items():
                if score < math.inf and not any(below.get(2 * index + shift) for shift in range(3)):
                    yield score, *window(index, length)
            worst = sorted(below, key=below.__getitem__)[-MOST_CANDIDATES:]
            rough, length = {index: below[index] for index in worst}, length / 2

    def examine(self, start: int, stop: int) -> None:
        """Add the window's break to the cuts, if it has one."""
        index = bisect(self.cuts, start)
        first, last = self.cuts[index - 1], self.cuts[index]
        if last < stop or not self.budget:
            return  # the two new pieces get a search of their own
        self.budget -= 1
        margin = (stop - start) // 4
        cut = self.best_cut(max(first, start - margin), min(last, stop + margin))
        if settled := self.settle(first, cut, last):
            insort(self.cuts, settled[0])

    def best_cut(self, start: int, stop: int) -> int:
        """Where two polynomials fit the window best, by a search on finer and finer grids."""
        costs: dict[int, float] = {}
        low, high = start + 1, stop - 1
        while True:
            grid = np.unique(np.linspace(low, high, 7).round().astype(int)).tolist()
            for cut in set(grid) - costs.keys():
                costs[cut] = sum(self.polynomials(*run, most=SIDE_DEGREE).cost for run in ((start, cut), (cut, stop)))
            best = min(range(len(grid)), key=lambda position: costs[grid[position]])
            if high - low < len(grid):
                return int(grid[best])
            low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]

    def side(self, cut: int, end: int) -> PolynomialFit:
        """The most precise fit that holds right up to the cut, from the samples between it and `end`."""
        if (cut, end) not in self.sides:
            run = np.arange(cut, min(end, cut + LONGEST_SIDE)) if end > cut else np.arange(cut - 1, end - 1, -1)
            # leaving out the nearest sample keeps one outlier, or a cut that is off by one, from making a break
            self.sides[cut, end] = _grown_fit(self.x, self.y, self.noise, run[1:LONGEST_SIDE])
        return self.sides[cut, end]

    def settle(self, first: int, cut: int, last: int) -> tuple[int, Break] | None:
        """The break at or near this cut, if there is one, and its best cut."""
        settled = self.by_both_sides(first, cut, last)
        if settled or not (cut in self.steps or self.by_one_side(first, cut, last)):
            return settled
        lower, upper = float(self.x[cut - 1]), float(self.x[cut])
        return cut, Break(lower, upper, (lower + upper) / 2, 0, float(self.y[cut] - self.y[cut - 1]))

    def by_both_sides(self, first: int, cut: int, last: int) -> tuple[int, Break] | None:
        """Move the cut to where its two sides explain the samples best, and say what breaks there."""
        for _ in range(4):
            if min(cut - first, last - cut) < SHORT_SIDE:
                return None
            left, right = self.side(cut, first), self.side(cut, last)
            start = max(first + 1, cut - 2 - left.family.count // 2)
            stop = min(last - 1, cut + 2 + right.family.count // 2)
            x, y, noise = self.x[start:stop], self.y[start:stop], self.noise[start:stop]
            (from_left, left_error), (from_right, right_error) = left.estimate(x), right.estimate(x)
            variance = noise**2 + left_error**2 + right_error**2
            misses = (y - np.array([from_left, from_right])) ** 2 / variance
            costs = np.append(0, np.cumsum(misses[0] - misses[1]))
            if costs[cut - start] <= costs.min() + 2:
                break
            cut = start + int(costs.argmin())
        else:
            return None
        beside = np.array([cut - 1, cut])
        unexplained = beside[misses.min(axis=0)[beside - start] > SIGNIFICANCE**2]
        if len(unexplained) == 2:
            return None  # the samples pass from one side to the other: steep, but not broken
        likely = np.concatenate([start + np.flatnonzero(costs <= costs.min() + UNLIKELY), unexplained, unexplained + 1])
        found = _between(left, right, self.x[[likely.min() - 1, likely.max()]], self.x[beside])
        if found and len(unexplained):
            found = replace(found, place=float(self.x[unexplained[0]]))
        return (cut, found) if found else None

    def by_one_side(self, first: int, cut: int, last: int) -> bool:
        """Whether one side is too short for a precise fit, and the other misses it suddenly and by far."""
        end, nearest, onward = (first, cut, 1) if cut - first > last - cut else (last, cut - 1, -1)
        shorter = min(cut - first, last - cut)
        if abs(end - cut) < SHORT_SIDE or shorter >= SHORTEST_WINDOW:
            return False
        pair = np.array([nearest - onward, nearest])
        value, error = self.side(cut, end).estimate(self.x[pair])
        misses = np.abs(self.y[pair] - value)
        own, other = misses / np.hypot(error, self.noise[pair]) / SIGNIFICANCE
        following = abs(self.y[np.clip(nearest + onward, 0, len(self.y) - 1)] - self.y[nearest])
        is_step = other > 2 and misses[1] > 5 * following
        is_turn = other > 5 and misses[1] > following / 20 and shorter < SHORT_SIDE
        return bool(own < 1 and (is_step or is_turn))


def _grown_fit(x: Floats, y: Floats, noise: Floats, run: NDArray[np.intp]) -> PolynomialFit:
    """Fit ever longer stretches of the run while the residual stays noise, near its start as well as overall."""
    best, least, count = None, math.inf, 4
    while count < 2 * len(run):
        count *= 2
        near = run[:count]
        fits = Polynomials(x[near], y[near], max(noise[near[0]], np.sqrt(np.mean(noise[near] ** 2))), most=SIDE_DEGREE)
        fit = fits.fit(min(max(fits.degree + 2, HIGHEST_ORDER), fits.most))
        drift = np.abs(np.cumsum(fit.residuals())) / np.sqrt(np.arange(1, len(near) + 1))
        if best and (fits.degree > SIDE_DEGREE - 2 or not fits.is_noise(fits.degree) or drift.max() > 4 * fits.noise):
            break
        if (variance := ((fits.degree + 3) * fits.noise) ** 2 / len(near)) < least:
            best, least = fit, variance
        if len(near) == len(run):
            break
    assert best
    return best


def _between(left: PolynomialFit, right: PolynomialFit, interval: Floats, gap: Floats) -> Break | None:
    """A break in the lowest derivative in which the sides differ all over the interval, placed within the gap."""
    middle = gap.mean(keepdims=True)
    reach = np.abs(interval - middle).max()
    differences, errors = [], []
    for derivative in range(HIGHEST_ORDER + 2):
        (before, left_error), (after, right_error) = (side.estimate(middle, derivative) for side in (left, right))
        differences.append(float(after[0] - before[0]))
        errors.append(math.hypot(left_error[0], right_error[0]))
    for order, size in enumerate(differences[: HIGHEST_ORDER + 1]):
        drift = sum(abs(term) * reach**k / math.factorial(k) for k, term in enumerate(differences[order + 1 :], 1))
        caution = 1 if order < 2 else 2  # a pole just off the axis, as in arctan, mimics a jump in a high derivative
        if abs(size) > caution * SIGNIFICANCE * errors[order] + 1.5 * drift:
            room = (gap[1] - gap[0]) * (1 / 2 - CLEARANCE)
            to_crossing = np.clip(-differences[order - 1] / size, -room, room) if order else 0
            return Break(float(interval[0]), float(interval[1]), float(middle[0] + to_crossing), order, size)
    return None
