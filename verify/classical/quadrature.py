"""An estimate, good to about three digits, of a positive integral whose trouble sits at known points."""

import heapq
from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
from flint import arb, fmpq

_RULE = list(zip(*np.polynomial.legendre.leggauss(5), strict=True))
_GRADING = [8.0**-level for level in range(1, 9)]
_RELATIVE_ERROR = 1e-3
_MOST_HALVINGS = 400


def graded_integral(
    integrand: Callable[[arb], float], left: fmpq, right: fmpq, poles: Iterable[complex], negligible: float
) -> float:
    """Gauss's rule on panels that shrink towards both ends and the ``poles``, halving the least certain first.

    >>> round(graded_integral(lambda s: float(s.log()) ** 2, fmpq(0), fmpq(1), [], 0), 3)
    2.0
    """
    start, length = arb(left), arb(right - left)

    def gauss(low: float, high: float) -> float:
        points = ((start + length * (low + (high - low) * (1 + node) / 2), weight) for node, weight in _RULE)
        return sum(weight * integrand(point) for point, weight in points) * (high - low) / 2

    def halved(low: float, high: float, whole: float) -> tuple[float, float, float, float, float]:
        halves = gauss(low, (low + high) / 2), gauss((low + high) / 2, high)
        return -abs(sum(halves) - whole), low, high, *halves

    edges = {0.0, 0.3, 0.5, 0.7, 1.0, *_GRADING, *(1 - edge for edge in _GRADING)}
    for pole in poles:
        place = (pole - float(start)) / float(length)
        steps = [side * step for step in _GRADING if 8 * step > abs(place.imag) for side in (-1, 1)]
        edges.update(edge for step in (0, *steps) if _GRADING[-1] < (edge := place.real + step) < 1 - _GRADING[-1])
    panels = sorted(halved(low, high, gauss(low, high)) for low, high in pairwise(sorted(edges)))
    for _ in range(_MOST_HALVINGS):
        total = sum(first + second for *_, first, second in panels)
        if -sum(panel[0] for panel in panels) <= _RELATIVE_ERROR * total or total < negligible:
            break
        _, low, high, first, second = heapq.heappop(panels)
        heapq.heappush(panels, halved(low, (low + high) / 2, first))
        heapq.heappush(panels, halved((low + high) / 2, high, second))
    return float(total * float(length))
