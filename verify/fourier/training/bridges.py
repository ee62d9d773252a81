"""Made-up samples across the wide gaps in x, each no surer than the real ones around it allow.

A wide last layer has freedom to spare in such a gap, and nothing else would keep it calm there.
"""

import math

import numpy as np

from verify.fourier.training.polynomials import Polynomials
from verify.fourier.training.samples import Floats, Samples

WIDE_GAP, ALWAYS_WIDE = 12, 0.02  # times the mean gap; and a length, on [-1, 1]
MOST_GAPS, SPACING, MOST_DEGREE, MOST_NEIGHBOURS = 100, 0.002, 20, 2**13


def bridges(samples: Samples, places: Floats, noise: float) -> Samples:
    """Weights are relative to a real sample with this noise. Gaps that hold one of the places are left alone."""
    gaps = np.diff(samples.x)
    bounds = np.array([0, *np.searchsorted(samples.x, places), len(samples)])
    wide = np.setdiff1d(np.flatnonzero(gaps > np.clip(WIDE_GAP * gaps.mean(), SPACING, ALWAYS_WIDE)) + 1, bounds)
    parts = [np.zeros((3, 0))]
    for after in wide[np.argsort(gaps[wide - 1])[-MOST_GAPS:]]:
        piece = np.searchsorted(bounds, after)
        start, stop = bounds[piece - 1 : piece + 1]
        parts.append(_bridge(samples[start:stop], after - start, noise, count=3 * gaps[after - 1] / gaps.mean()))
    x, y, weight = np.hstack(parts)
    return Samples(x, y, weight)


def _bridge(piece: Samples, after: int, noise: float, *, count: float) -> Floats:
    """The chord, or the most precise polynomial that fits the samples on both sides."""
    ends = piece[after - 1 : after + 1]
    x = np.linspace(ends.x[0], ends.x[1], math.ceil(min((ends.x[1] - ends.x[0]) / SPACING, count)) + 2)[1:-1]
    y, error = np.interp(x, ends.x, ends.y), np.full(len(x), max(np.ptp(piece.y) / 10, noise))
    reach = 3
    while (reach := 2 * reach) < min(2 * len(piece) + 6, MOST_NEIGHBOURS):
        near = piece[max(after - reach, 0) : after + reach]
        fits = Polynomials(near.x, near.y, noise, most=MOST_DEGREE)
        if fits.degree + 2 > fits.most or not fits.is_noise(fits.degree):
            break
        estimate, its_error = fits.fit(fits.degree + 2).estimate(x)
        if its_error.max() < error.max():
            y, error = estimate, its_error
    return np.array([x, y, (noise / error) ** 2 / len(x)])
