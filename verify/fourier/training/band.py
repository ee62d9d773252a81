"""The band that no trained network may leave, and least squares under that constraint."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from verify.fourier.training.samples import Floats

# Shares of the samples' range: amplitudes are solved for the first, and checked at points against the second.
# What is left of the promised quarter covers the stretches between those points.
AIM, LIMIT = 0.15, 0.2
TURN = 0.5  # the most that any wave turns between those points, so that they miss at most 3% of its height
ROUNDS, NEW_CONSTRAINTS = 20, 60


@dataclass(frozen=True)
class AllowedRange:
    """The samples' range, to be widened by a share of itself."""

    least: float
    most: float

    @classmethod
    def of(cls, y: Floats) -> Self:
        return cls(float(y.min()), float(y.max()))

    @property
    def span(self) -> float:
        """Constant samples leave room for rounding."""
        return max(self.most - self.least, 1e-13 * abs(self.most), 1e-300)

    def widened(self, share: float) -> tuple[float, float]:
        return self.least - share * self.span, self.most + share * self.span

    def holds(self, values: Floats) -> bool:
        lower, upper = self.widened(LIMIT)
        return bool(lower <= values.min() and values.max() <= upper)

    def confine(
        self,
        best: Floats,
        root: Callable[[], Floats],
        values: Callable[[Floats], Floats],
        rows: Callable[[NDArray[np.intp]], Floats],
    ) -> tuple[Floats, Floats]:
        """The least-squares amplitudes among those that keep the values in the band, and those values.

        The amplitudes `best + root() @ u` cost |u|^2 more than the best. `values` is affine in the amplitudes, and
        `rows` is its matrix at some of the points. Whether the band was reached is for the caller to check.
        """
        amplitudes, (lower, upper) = best, self.widened(AIM)
        found = free = values(best)
        if self.holds(free):
            return best, free
        factor, normals, needs = root(), np.zeros((0, len(best))), np.zeros(0)
        for _ in range(ROUNDS):
            excess = np.pad(np.maximum(lower - found, found - upper), 1)
            peaks = np.flatnonzero((excess[1:-1] > 0) & (excess[1:-1] >= np.maximum(excess[:-2], excess[2:])))
            worst = peaks[np.argsort(excess[1:-1][peaks])[-NEW_CONSTRAINTS:]]
            low = found[worst] < lower
            normals = np.vstack([normals, np.where(low, 1, -1)[:, None] * rows(worst) @ factor])
            needs = np.append(needs, np.where(low, lower - free[worst], free[worst] - upper))
            if (move := _shortest(normals, needs)) is None:
                break
            amplitudes = best + factor @ move
            if self.holds(found := values(amplitudes)):
                break
        return amplitudes, found


def _shortest(normals: Floats, needs: Floats) -> Floats | None:
    """The shortest u with normals @ u >= needs, by Lawson and Hanson's reduction to nonnegative least squares."""
    from scipy.optimize import nnls

    lengths = np.linalg.norm(normals, axis=1)
    scale = (needs / lengths).max()
    system, last = np.vstack([normals.T, needs / scale]) / lengths, np.eye(1, normals.shape[1] + 1, normals.shape[1])[0]
    try:
        misfit = system @ nnls(system, last, maxiter=30 * len(needs))[0] - last
    except RuntimeError:  # SciPy's way to say that it ran out of iterations
        return None
    return -scale * misfit[:-1] / misfit[-1] if misfit[-1] < -1e-14 else None
