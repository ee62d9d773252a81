"""The usual estimate of an error: equispaced points in doubles. It is shown beside the truth, never in its place."""

from collections.abc import Callable
from typing import Any

import numpy as np

from verify.limits import Limit
from verify.measure.norms import Exponent
from verify.targets import Point, Target

GRID = Limit("the number of grid points", 10_000_000, least=2)


def grid_norm(target: Target, approximation: Callable[[Any, Any], Any], p: Exponent, points: int) -> float:
    """``approximation(x, s)`` gets the points and their images in [-1, 1]. NaN if doubles cannot hold the problem."""
    s, exponent = np.linspace(-1, 1, GRID.check(points)), float(p)
    half = float(Point(target.half_width))
    with np.errstate(all="ignore"):
        x = float(Point(target.centre)) + half * s
        wanted = target.sample(x)
        try:
            errors = np.abs(wanted - approximation(x, s))[~np.isnan(wanted)]
        except OverflowError:
            return np.nan
        largest = errors.max() if errors.size else np.nan
        return float(largest and largest * (2 * half * np.mean((errors / largest) ** exponent)) ** (1 / exponent))
