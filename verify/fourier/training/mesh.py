"""The points at which the sampler watches its network: the samples, and probes wherever the output could hide.

A layer that reads the previous output meets every value that this passes through, even inside one gap between samples.
So probes are added until no wave, on x or on the output, turns far between neighbouring points.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from verify.fourier.training.band import TURN
from verify.fourier.training.course import Course, between
from verify.fourier.training.metropolis import waves
from verify.fourier.training.samples import Floats, Samples

FIRST_POINTS, MOST_PARTS = 1_024, 64
SPARE_POINTS = 2**14  # the most that one branch's frequencies may call for, unless the samples are more
CHUNK = 2**10


@dataclass(frozen=True, eq=False)
class WatchedPoints:
    """`weight` is 0 at a probe. `layers` hold rows (frequency, sine, cosine) for each branch."""

    course: Course
    x: Floats
    y: Floats
    weight: Floats
    level: float  # the output before the first layer
    output: Floats
    layers: tuple[Floats, ...] = ()

    @classmethod
    def along(cls, course: Course, level: float) -> Self:
        samples = course.samples
        bare = cls(course, samples.x, samples.y, samples.weight, level, np.full(len(samples), level))
        return bare._with(between(samples.x, np.maximum(course.widths / 2, 1 / len(samples)) * FIRST_POINTS))

    @property
    def error(self) -> float:
        """The mean square on the samples."""
        return float(np.average((self.y - self.output) ** 2, weights=self.weight))

    @property
    def inputs(self) -> Floats:
        """Of the next layer's branches."""
        return np.array([self.x, self.output][: len(self.layers) + 1])

    @property
    def lengths(self) -> Floats:
        """How far each input travels over the interval."""
        return np.maximum(np.abs(np.diff(self.inputs)).sum(axis=1), 1e-3)

    @property
    def residuals(self) -> Samples:
        return Samples(self.x, self.y - self.output, self.weight)[self.weight > 0]

    @property
    def spare(self) -> int:
        return max(SPARE_POINTS, len(self.course.samples))

    def top_frequencies(self) -> Floats:
        """For each branch, the fastest wave that can be watched. On x the closest samples have to resolve it, too."""
        tops = self.spare * TURN / self.lengths
        tops[0] = min(tops[0], np.pi / np.quantile(self.course.widths, 0.1))
        return tops

    def weights(self) -> Floats:
        """A gap's probes share a weight that falls as the error on the samples sinks under the doubt in that gap."""
        course, probes = self.course, self.weight == 0
        gap = course.gaps(self.x[probes])
        shares = (course.widths[gap] / 2 + 1 / len(course.widths)) / 2 / np.bincount(gap)[gap]
        weights, error = self.weight / self.weight.sum(), self.error + 1e-40
        weights[probes] = shares * error / (error + course.doubts[gap] ** 2)
        return weights

    def towards(self, course: Course) -> Self:
        """With other values to fit, at the same samples."""
        return replace(self, course=course, y=course.values(self.x))

    def extended(self, layer: Floats, output: Floats) -> Self:
        return replace(self, layers=(*self.layers, layer), output=output)

    def refined(self, on_x: float, on_output: float = 0) -> Self:
        """With probes enough for waves of these frequencies. It gives up once it is crowded."""
        mesh = self
        while not mesh.is_crowded:
            turns = np.maximum(on_x * np.diff(mesh.x), on_output * np.abs(np.diff(mesh.output)))
            if not len(new := between(mesh.x, np.minimum(turns / TURN, MOST_PARTS))):
                break
            mesh = mesh._with(new)
        return mesh

    @property
    def is_crowded(self) -> bool:
        return len(self.x) > len(self.course.samples) + 8 * self.spare

    def _with(self, x: Floats) -> Self:
        output = np.full(len(x), self.level)
        for start in range(0, len(x), CHUNK):
            t, z = x[start : start + CHUNK], output[start : start + CHUNK]
            for layer in self.layers:
                branches = zip(layer, (t, z), strict=False)
                z += sum(np.tensordot(rows[:, 1:], waves(rows[:, 0], read, np.ones(1))) for rows, read in branches)
        at = np.searchsorted(self.x, x)
        return replace(
            self,
            x=np.insert(self.x, at, x),
            y=np.insert(self.y, at, self.course.values(x)),
            weight=np.insert(self.weight, at, 0),
            output=np.insert(self.output, at, output),
        )
