"""Jumps and stray samples so plain that their nearest neighbours show them."""

import numpy as np
from numpy.typing import NDArray

from verify.fourier.training.samples import Floats, Samples

SHARPNESS = 100.0  # how many times a step has to exceed the steps beside it
SURPRISE = 25.0  # or how many times a straight line has to miss by more than the bend before it explains
NOISE_MARGIN = 12.0


def sudden_steps(samples: Samples, noise: Floats) -> NDArray[np.bool_]:
    """For each gap, whether the samples jump across it."""
    sudden = _stands_out(samples, noise, gaps=1)
    forward = _surprises(samples.x, samples.y, noise)
    backward = _surprises(-samples.x[::-1], samples.y[::-1], noise[::-1])[::-1]
    sudden[2:-2] |= forward[:-2] * backward[2:] < 0  # across a kink both lines would miss on the same side
    return sudden


def lone_samples(samples: Samples, noise: Floats) -> NDArray[np.bool_]:
    """For each sample, whether it is far from both its neighbours."""
    return np.pad(_stands_out(samples, noise, gaps=2), 1)


def spikes(samples: Samples, noise: Floats) -> NDArray[np.bool_]:
    """The lone samples that do not lie between their neighbours. A handful of samples has none."""
    rises = np.diff(samples.y)
    return lone_samples(samples, noise) & np.pad(rises[:-1] * rises[1:] < 0, 1) & (len(samples) > 8)


def _surprises(x: Floats, y: Floats, noise: Floats) -> Floats:
    """From the fourth sample on: 1 or -1 if it is far above or below the line through the two before it, else 0."""
    widths, spans = np.diff(x), x[2:] - x[:-2]
    bends = np.diff(np.diff(y) / widths) / spans
    misses = (np.abs(bends[1:]) - SURPRISE * np.abs(bends[:-1])) * spans[1:] * widths[2:]
    return np.sign(bends[1:]) * (misses > NOISE_MARGIN * noise[3:] * spans[1:] / widths[1:-1])


def _stands_out(samples: Samples, noise: Floats, *, gaps: int) -> NDArray[np.bool_]:
    """For each run of this many gaps, whether all its steps dwarf the step before it and the step after it."""
    steps, widths = np.abs(np.diff(samples.y)), np.diff(samples.x)
    # at an end the missing neighbour is the next but one, since a single step may be small by chance, at an extremum
    further = min(gaps + 1, len(steps) - 1)
    beside = np.r_[further, : len(steps), -1 - further]
    usual = (SHARPNESS * np.maximum(steps - 5 * noise[1:], 0) + NOISE_MARGIN * noise[1:])[beside]
    usual_width = widths[beside]
    count = len(steps) - gaps + 1
    tests = [
        steps[own : own + count]
        > usual[other : other + count] * np.maximum(1, widths[own : own + count] / usual_width[other : other + count])
        for own in range(gaps)
        for other in (0, gaps + 1)
    ]
    return np.logical_and.reduce(tests)
