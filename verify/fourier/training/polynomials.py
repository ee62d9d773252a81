"""Least-squares polynomials on a run of samples: the yardstick by which a run is called smooth."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.polynomial import chebyshev

from verify.fourier.training.samples import Floats

PENALTY = 12.0  # a further degree has to remove this many variances from the sum of squares


class Polynomials:
    """The fits of every degree up to `most`, from one factorisation. `x` may rise or fall."""

    def __init__(self, x: Floats, y: Floats, noise: float, *, most: int) -> None:
        self.count, self.noise, self.most = len(x), noise, min(most, len(x) - 1)
        self.centre, self.radius, self.level = (x[0] + x[-1]) / 2, (x[-1] - x[0]) / 2 or 1.0, y[0]
        self.columns = chebyshev.chebvander((x - self.centre) / self.radius, self.most + 1)
        self.columns[:, -1] = y - self.level
        self.triangle = np.asarray(np.linalg.qr(self.columns, mode="r"))
        squares = np.append(self.triangle[1:, -1] ** 2, 0)
        self.misfits = np.cumsum(squares[::-1])[::-1][: self.most + 1] / noise**2  # by degree, in variances
        costs = self.misfits + PENALTY * np.arange(1, self.most + 2)
        self.degree, self.cost = int(costs.argmin()), float(costs.min())

    def is_noise(self, degree: int) -> bool:
        """Whether what this degree leaves is no more than twice the noise."""
        return bool(self.misfits[degree] <= 4 * (self.count - degree - 1) + PENALTY)

    def fit(self, degree: int) -> "PolynomialFit":
        inverse = np.linalg.inv(self.triangle[: degree + 1, : degree + 1])
        return PolynomialFit(self, inverse, self.triangle[: degree + 1, -1])


@dataclass(frozen=True, eq=False)
class PolynomialFit:
    """One of the fits, as `coefficients` of the polynomials that are orthonormal on its samples."""

    family: Polynomials
    to_chebyshev: Floats
    coefficients: Floats

    def residuals(self) -> Floats:
        columns = self.family.columns
        return columns[:, -1] - columns[:, : len(self.coefficients)] @ (self.to_chebyshev @ self.coefficients)

    def terms(self, x: Floats, derivative: int = 0) -> Floats:
        """A derivative of each orthonormal polynomial at each point."""
        family, size = self.family, len(self.coefficients)
        rows = chebyshev.chebvander((x - family.centre) / family.radius, size - 1)
        return rows @ (_differentiation(size, derivative) @ self.to_chebyshev) / family.radius**derivative

    def estimate(self, x: Floats, derivative: int = 0) -> tuple[Floats, Floats]:
        """A derivative at each point, and its standard error. The last two terms stand in for those left out."""
        terms = self.terms(x, derivative)
        value = terms @ self.coefficients + (0 if derivative else self.family.level)
        truncation = terms[:, -2:] * self.coefficients[-2:]
        variance = self.family.noise**2 * (terms**2).sum(axis=1) + (truncation**2).sum(axis=1) / 4
        return value, np.sqrt(variance)


@cache
def _differentiation(size: int, derivative: int) -> Floats:
    matrix = chebyshev.chebder(np.eye(size), derivative)
    return np.pad(matrix, ((0, size - len(matrix)), (0, 0)))
