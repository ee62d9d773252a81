"""The plainest course that a function can take between its samples, and how far that is in doubt."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from verify.fourier.training.samples import Floats, Samples

JUDGED_GAPS = 1_024


class Course:
    """In each gap the chord, bent as far as the samples on both sides agree beyond their noise.

    >>> x = np.linspace(-1, 1, 11)
    >>> Course(Samples.merged(x, x**2), noise=0 * x).values(np.array([0.5])).round(12)
    array([0.25])
    """

    def __init__(self, samples: Samples, noise: Floats) -> None:
        self.samples, self.widths, rises = samples, np.diff(samples.x), np.diff(samples.y)
        bends = np.diff(rises / self.widths) / (self.widths[:-1] + self.widths[1:])
        blur = 3 * noise[1:-1] / (self.widths[:-1] * self.widths[1:])
        clear = np.pad(np.sign(bends) * np.maximum(np.abs(bends) - blur, 0), 1, mode="reflect")
        left, right, bulge = clear[:-1], clear[1:], self.widths**2 / 4
        agreed = np.divide(2 * left * right, left + right, out=np.zeros(len(left)), where=left * right > 0)
        most = np.abs(rises) / 4 + np.ptp(samples.y) / 20
        holds_turn = np.pad(rises[:-2] * rises[2:] < 0, 1)
        largest = np.where(holds_turn, most, np.abs(rises) / 4) / bulge  # otherwise the course is monotone
        self.bends = np.clip(agreed, -largest, largest)
        blur = np.pad(blur, 1, mode="reflect")
        unsure = (np.abs(left - right) + np.minimum(blur[:-1], blur[1:])) * bulge + np.abs(agreed - self.bends) * bulge
        self.doubts = np.minimum(unsure, most)  # one for each gap, apart from the noise

    def departure(self, network: Callable[[Floats], Floats], noise: Floats, skipped: NDArray[np.intp]) -> float:
        """The RMS distance from the course beyond its doubt and the noise, outside the skipped gaps.

        Of the mean by gap and the mean by length it is the larger, so that neither dense nor sparse stretches are lost.
        """
        some = np.arange(0, len(self.widths), len(self.widths) // JUDGED_GAPS + 1)
        by_gap = (self.samples.x[some, None] + self.widths[some, None] * np.array([0, 0.3, 0.7])).ravel()
        squares = []
        for x in (by_gap, np.linspace(-1, 1, JUDGED_GAPS)):
            gap = self.gaps(x)
            share = (x - self.samples.x[gap]) / self.widths[gap]
            near = np.clip(gap + np.arange(-1, 3)[:, None], 0, len(self.widths))
            misses = network(self.samples.x[near]) - self.samples.y[near]
            jitter = np.abs(np.diff(misses, 2, axis=0)).max(axis=0)  # the noise may be louder here than at large
            allowed = 8 * share * (1 - share) * self.doubts[gap] + np.maximum(3 * noise[near].max(axis=0), jitter)
            beyond = np.maximum(np.abs(network(x) - self.values(x)) - allowed, 0)
            squares.append(np.mean(beyond**2 * ~np.isin(gap, skipped)))
        return math.sqrt(max(squares))

    def gaps(self, x: Floats) -> NDArray[np.intp]:
        return np.clip(np.searchsorted(self.samples.x, x, side="right") - 1, 0, len(self.widths) - 1)

    def values(self, x: Floats) -> Floats:
        gap, ends = self.gaps(x), self.samples.x
        return np.interp(x, ends, self.samples.y) + self.bends[gap] * (x - ends[gap]) * (x - ends[gap + 1])


def between(x: Floats, parts: Floats) -> Floats:
    """The points that cut each gap in x into at least this many equal parts."""
    counts = np.maximum(np.ceil(parts).astype(int), 1)
    gap = np.repeat(np.arange(len(counts)), counts - 1)
    ranks = np.arange(len(gap)) - np.searchsorted(gap, gap) + 1
    points = x[gap] + (x[gap + 1] - x[gap]) * ranks / counts[gap]
    return np.unique(points[(x[gap] < points) & (points < x[gap + 1])])
