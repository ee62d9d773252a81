"""Replacing many samples by a few that pose the same least-squares problem for every slowly varying basis.

On a short run of samples the basis is a polynomial, so the Gauss rule of the run's own discrete measure gives the
same normal equations.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.polynomial import chebyshev

from verify.fourier.training.samples import Floats, Samples

NODES = 24
RESOLVED_ANGLE = 12.0  # a wave that turns this far across a run is a polynomial of degree under NODES, to 1e-12
LONGEST_RUN = 2**12  # samples factorised at once


def condensed(samples: Samples, edges: Floats) -> tuple[Samples, float]:
    """At most NODES samples from one edge to the next, and the sum of squares lost."""
    bounds = np.unique([0, *np.searchsorted(samples.x, edges, side="right"), len(samples)])
    return _joined(_condensed_run(samples[start:stop]) for start, stop in pairwise(bounds))


def _joined(parts: Iterable[tuple[Samples, float]]) -> tuple[Samples, float]:
    runs, losses = zip(*parts, strict=True)
    x, y, weight = np.hstack([[run.x, run.y, run.weight] for run in runs])
    return Samples(x, y, weight), sum(losses)


def _condensed_run(run: Samples) -> tuple[Samples, float]:
    if len(run) <= NODES:
        return run, 0.0
    if len(run) <= LONGEST_RUN:
        return _gauss_rule(run)
    starts = range(0, len(run), LONGEST_RUN)
    shorter, lost = _joined(_condensed_run(run[start : start + LONGEST_RUN]) for start in starts)
    shortest, more = _condensed_run(shorter)
    return shortest, lost + more


def _gauss_rule(run: Samples) -> tuple[Samples, float]:
    """Golub and Welsch: the nodes are the eigenvalues of multiplication by x on the low-degree polynomials."""
    centre, radius = (run.x[0] + run.x[-1]) / 2, (run.x[-1] - run.x[0]) / 2
    t, scale = (run.x - centre) / radius, np.sqrt(run.weight)
    level = np.average(run.y, weights=run.weight)
    polynomials = np.linalg.qr(chebyshev.chebvander(t, NODES - 1) * scale[:, None])[0]
    nodes, rotation = np.linalg.eigh(polynomials.T @ (polynomials * t[:, None]))
    values = (run.y - level) * scale
    moments = values @ polynomials
    lost = values - polynomials @ moments
    roots, weighted = scale @ polynomials @ rotation, moments @ rotation
    x = np.clip(centre + radius * nodes, run.x[0], run.x[-1])
    return Samples(x, level + weighted / roots, roots**2), float(lost @ lost)
