"""Samples, checked and sorted once, and the change of units under which both methods work."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.errors import InputError
from verify.limits import Limit

Floats = NDArray[np.float64]

SAMPLE_COUNT = Limit("the number of samples", 10_000_000, least=4)
SEED = Limit("the seed", 2**64 - 1)
LARGEST_SIZE = 1e100  # squares, and their reciprocals, have to be doubles too


@dataclass(frozen=True, eq=False)
class Samples:
    """Values `y` at increasing points `x`. A sample of weight k stands for k observations.

    `scatter` is the mean square distance of the observations from their samples.
    """

    x: Floats
    y: Floats
    weight: Floats
    scatter: float = 0.0

    @classmethod
    def merged(cls, x: Floats, y: Floats) -> Self:
        """Sort the observations and average those at one point, which leaves a least-squares fit as it was."""
        points, first, group, counts = np.unique(x, return_index=True, return_inverse=True, return_counts=True)
        if len(points) < SAMPLE_COUNT.least:
            raise InputError(f"training needs at least {SAMPLE_COUNT.least} different x values; found {len(points)}")
        means = y[first] + np.bincount(group, y - y[first][group]) / counts
        return cls(points, means, counts.astype(float), float(np.mean((y - means[group]) ** 2)))

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, which: slice | NDArray[np.bool_] | NDArray[np.intp]) -> "Samples":
        return Samples(self.x[which], self.y[which], self.weight[which], self.scatter)


def checked(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Two vectors of finite doubles, of one length."""
    xs, ys = _vector(x, "x"), _vector(y, "y")
    if len(xs) != len(ys):
        raise InputError(f"x has {len(xs):,} values and y has {len(ys):,}; give one y for each x")
    SAMPLE_COUNT.check(len(xs))
    return xs, ys


def _vector(values: ArrayLike, name: str) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"it holds {array.dtype.name} values")
        array = array.astype(float)
    except (TypeError, ValueError, OverflowError) as failure:
        raise InputError(f"{name} must be an array of real numbers: {failure}") from failure
    if array.ndim == 0 or array.size != len(array):
        raise InputError(f"{name} must be one column of numbers, but its shape is {array.shape}")
    array = array.ravel()
    unusable = ~np.isfinite(array) | np.ma.getmaskarray(np.asanyarray(values)).ravel()
    if unusable.any():
        index = int(unusable.argmax())
        found = "masked" if np.isfinite(array[index]) else array[index]
        raise InputError(f"{name}[{index}] is {found} (row {index + 1}); remove that sample or give it a value")
    size = np.abs(array).max(initial=0)
    if size and not 1 / LARGEST_SIZE <= size <= LARGEST_SIZE:
        raise InputError(f"{name} reaches {size:.3g} in size; rescale it to within 1e-100 and 1e100")
    return array


@dataclass(frozen=True)
class Units:
    """The user's x is `centre + radius * t` with t in [-1, 1], and the user's y is `height` times ours."""

    lower: float
    upper: float
    height: float

    @classmethod
    def of(cls, x: Floats, *, size: float) -> Self:
        """Units in which a value of this size is near 1. A power of two rescales without rounding."""
        if x.min() == x.max():
            raise InputError(f"every sample has x = {x[0]:g}; training needs different x values")
        return cls(float(x.min()), float(x.max()), 2.0 ** round(math.log2(size)) if size else 1.0)

    @property
    def centre(self) -> float:
        return (self.lower + self.upper) / 2

    @property
    def radius(self) -> float:
        return (self.upper - self.lower) / 2

    def standard_x(self, x: Floats) -> Floats:
        return (x - self.centre) / self.radius

    def own_x(self, t: Floats, x: Floats) -> Floats:
        """Back in the samples' units, in such a way that a sample's own x comes back unrounded."""
        points = np.unique(x)
        return np.interp(t, self.standard_x(points), points)

    def standard(self, x: Floats, y: Floats) -> Samples:
        return Samples.merged(self.standard_x(x), y / self.height)
