"""Quadrature nodes for a fit. They follow the panels of a rigorous model of the target, so no narrow peak is missed."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb, arb_poly

from verify.arithmetic import ball
from verify.fourier.network.doubles import Array
from verify.kernel.caching import cached_property

_NODES_PER_RADIAN = 1.25


@dataclass(frozen=True)
class Patch:
    """The target between two points of [-1, 1], as a polynomial in a variable that runs from -1 to 1."""

    left: Fraction
    right: Fraction
    polynomial: arb_poly

    @cached_property
    def centre(self) -> Fraction:
        return (self.left + self.right) / 2

    @cached_property
    def radius(self) -> Fraction:
        return (self.right - self.left) / 2

    @cached_property
    def coefficients(self) -> Array:
        return np.array([float(term) for term in reversed(self.polynomial.coeffs())])


@dataclass(frozen=True)
class WeightedNodes:
    """The squares of ``scales`` are the weights of the quadrature."""

    x: Array
    levels: Array
    scales: Array
    values: Array


@dataclass(frozen=True)
class NodeChooser:
    """``digits`` is how closely the target is to be followed, which sets the nodes that even a short patch needs."""

    patches: tuple[Patch, ...]
    digits: int

    def _nodes(self, top_frequency: float) -> Iterator[tuple[Patch, Array]]:
        for patch in self.patches:
            radius = float(patch.radius)
            if radius < 100.0 ** (-2 - self.digits):
                continue
            superoscillation = (12 + 2 * self.digits) / max(1, -math.log10(radius * (1 + top_frequency)))
            count = max(math.ceil(superoscillation), patch.polynomial.length() // 2 + 2)
            count += math.ceil(_NODES_PER_RADIAN * top_frequency * radius)
            yield patch, np.cos(np.pi * (np.arange(count) + 0.5) / count)

    def samples(self, top_frequency: float, jumps: Sequence[Fraction], heights: Array) -> WeightedNodes:
        """Chebyshev points on each patch: enough that a sum of waves cannot be small at them and large between."""
        parts = [
            (
                float(patch.centre) + float(patch.radius) * t,
                np.full_like(t, heights[bisect(jumps, patch.centre)]),
                np.sqrt(np.pi / len(t) * np.sqrt(1 - t * t) * float(patch.radius)),
                np.polyval(patch.coefficients, t),
            )
            for patch, t in self._nodes(top_frequency)
        ]
        return WeightedNodes(*map(np.concatenate, zip(*parts, strict=True)))

    def precise_samples(self, top_frequency: float) -> list[tuple[arb, arb]]:
        """The same points and values, at the precision in force."""
        return [
            (ball(patch.centre) + ball(patch.radius) * t, patch.polynomial(t))
            for patch, nodes in self._nodes(top_frequency)
            for t in map(arb, nodes.tolist())
        ]

    def one_sided(self, jumps: Sequence[Fraction]) -> Array:
        """A row for each jump, with the values just left and just right of it."""
        centres = [patch.centre for patch in self.patches]
        after = [bisect(centres, jump) for jump in jumps]
        pairs = [(self.patches[max(i - 1, 0)], self.patches[min(i, len(centres) - 1)]) for i in after]
        return np.array([[float(a.polynomial(1)), float(b.polynomial(-1))] for a, b in pairs]).reshape(-1, 2)

    @cached_property
    def spread(self) -> float:
        """The largest value at a node less the smallest: just under the target's range."""
        return float(np.ptp(np.concatenate([np.polyval(patch.coefficients, t) for patch, t in self._nodes(100)])))
