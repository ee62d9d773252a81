"""How far each sample may be from a smooth curve, judged from the samples alone."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from verify.fourier.training.plateaus import FEW_LEVELS, MANY_LEVELS, is_staircase
from verify.fourier.training.samples import Floats, Samples

ORDER = 8
BLOCK = 128  # differences behind one local estimate
QUANTILE, NORMAL_QUANTILE = 0.35, 0.4538  # low, since every jump spoils ORDER differences
NEARBY = 16


@dataclass(frozen=True, eq=False)
class Noise:
    """`levels` are standard deviations of the samples, which average any repeats. `variance` is their mean square.

    Detail too fine for the spacing counts as noise. `printing` is what rounding to the digits shown could add.

    >>> x = np.linspace(-1, 1, 5000)
    >>> y = np.sign(x) + np.random.default_rng(0).normal(0, 0.01, 5000)
    >>> round(float(np.median(Noise.of(Samples.merged(x, y), height=1).levels)), 2)
    0.01
    """

    levels: Floats
    variance: float
    printing: Floats
    floor: float = 0.0  # the mean square that visible rounding leaves, which a fit should not go under
    remarks: tuple[str, ...] = ()

    @classmethod
    def of(cls, samples: Samples, height: float) -> Self:
        """`height` times a sample's y is the value as it was given."""
        y, weight, none = samples.y, samples.weight, np.zeros(len(samples))
        repeats = weight.sum() - len(samples)
        of_means = np.sqrt(samples.scatter * weight.sum() / max(repeats, 1) / weight)
        if is_staircase(samples.x, y * height):
            return cls(of_means, float(np.average(of_means**2, weights=weight)), none)
        measured, rounding = np.maximum(_local_levels(samples), of_means), _rounding(y)
        printing = _printing_errors(y * height) / height
        step = max(2 * np.median(rounding), math.sqrt(12) * np.median(printing))
        remarks: tuple[str, ...] = ()
        if step > max(2 * np.median(measured), 1e-9 * np.ptp(y)):
            remarks = (f"Steps of about {step * height:.2g} in y were taken as rounding, not as jumps.",)
        variance = np.average(np.maximum(measured**2, rounding**2 / 3), weights=weight)
        return cls(np.maximum(measured, rounding), float(variance), printing, float(np.mean(rounding**2) / 3), remarks)


def rough_variance(samples: Samples) -> float:
    """From divided differences alone."""
    return float(np.mean(_local_levels(samples) ** 2))


def _local_levels(samples: Samples) -> Floats:
    sizes = np.abs(_differences(samples, order=min(ORDER, 2 + len(samples) // 10)))
    blocks = max(1, len(sizes) // BLOCK)
    local = np.quantile(sizes[: len(sizes) // blocks * blocks].reshape(blocks, -1), QUANTILE, axis=1) / NORMAL_QUANTILE
    local = sliding_window_view(np.pad(local, 1, mode="edge"), 3).max(axis=1)
    return local[np.minimum(np.arange(len(samples)) // BLOCK, blocks - 1)]


def _printing_errors(y: Floats) -> Floats:
    """The standard deviation that each value has if all were rounded to a few decimals or significant digits.

    A rounded line rises by 5, 5, 5, 6, 5 units, which looks free of noise but for a jump of one unit.

    >>> float(_printing_errors(np.round(np.exp(np.linspace(0, 1, 100)), 3)).max().round(6))
    0.000289
    """
    levels = np.unique(y)
    if len(levels) < MANY_LEVELS:
        return np.zeros(len(y))
    printed = [Decimal(repr(value)).normalize().as_tuple() for value in levels[:: len(levels) // 200 + 1].tolist()]
    digits, last_place = max(len(it.digits) for it in printed), min(int(it.exponent) for it in printed)
    places = np.floor(np.log10(np.abs(y) + 1e-300)) + 1 - digits
    return 10.0 ** np.maximum(places, last_place) / math.sqrt(12)


def _differences(samples: Samples, *, order: int) -> Floats:
    """Divided differences, scaled so that white noise keeps its variance."""
    count = len(samples) - order
    points = [samples.x[j : j + count] for j in range(order + 1)]
    span = points[-1] - points[0]
    total, norm = np.zeros(count), np.zeros(count)
    for j, point in enumerate(points):
        factor = np.ones(count)
        for other in points[:j] + points[j + 1 :]:
            factor *= span / (point - other)
        total += factor * (samples.y[j : j + count] - samples.y[:count])
        norm += factor**2
    return total / np.sqrt(norm)


def _rounding(y: Floats) -> Floats:
    """Half the step between neighbouring values. Differences miss it where a rounded curve is flat."""
    levels, which = np.unique(y, return_inverse=True)
    plateaus = len(np.unique(which[1:][np.diff(y) == 0]))
    if plateaus < np.clip(len(levels) / 2, FEW_LEVELS, MANY_LEVELS):
        return np.zeros(len(y))
    # with a fixed number of significant digits the step varies, so look at the least one below and the least above
    least = sliding_window_view(np.pad(np.diff(levels), NEARBY, mode="reflect"), NEARBY).min(axis=1)
    return np.maximum(least[:-NEARBY], least[NEARBY:])[which] / 2
