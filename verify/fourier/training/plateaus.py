"""Telling a staircase from a rounded curve, where samples rest on one value after another."""

import numpy as np

from verify.fourier.building.staircase import JUMPS
from verify.fourier.training.samples import Floats

MANY_LEVELS, FEW_LEVELS = 48, 10
SHORTEST_PLATEAU = 3  # in samples


def is_staircase(x: Floats, y: Floats) -> bool:
    """Whether the samples are constant between jumps.

    Rounding a curve gives steps of like size, at intervals that change gradually. So does floor(x), which is a rounded
    line: such steps are rounding if they are a decimal place, or if they are many and follow a bend.

    >>> x = np.linspace(0, 60, 1200)
    >>> is_staircase(x, np.floor(x)), is_staircase(x, np.round(np.sin(x / 20), 2))
    (True, False)
    """
    after = np.flatnonzero(np.diff(y)) + 1
    lengths = np.diff([0, *after[: JUMPS.most + 1], len(y)])
    if len(after) > JUMPS.most or np.median(lengths) < SHORTEST_PLATEAU:
        return False
    steps, levels = np.abs(y[after] - y[after - 1]), len(np.unique(y))
    if levels < FEW_LEVELS:
        return True
    widths = np.diff((x[after] + x[after - 1]) / 2)
    gaps = x[after] - x[after - 1]
    blur = (gaps[1:] + gaps[:-1]) / 2  # of each width
    changes = (np.abs(np.diff(widths)) - blur[1:] - blur[:-1]) / (widths[1:] + widths[:-1])
    is_gradual = np.quantile(changes, 0.6) < 0.15
    is_flickering = np.mean(y[after[1:]] == y[after[:-1] - 1]) > 0.2 and np.quantile(lengths, 0.25) < 2
    if np.median(np.abs(np.diff(steps)) / steps[1:]) > 0.02 or not (is_gradual or is_flickering):
        return True
    place = np.log10(np.median(steps))
    is_decimal = place < -0.5 and abs(place - round(place)) < 1e-6
    is_bent = np.mean(np.abs(widths - np.median(widths)) > 2 * blur) > 0.1
    return not (is_decimal or (levels >= MANY_LEVELS and (is_bent or is_flickering)))
