"""Gegenbauer reprojection, after Gottlieb and Shu. It needs the Fourier coefficients and the break points.

On each piece the truncated Fourier series is expanded in the polynomials C_l^order, whose weight all but vanishes
at the ends, where the series is wrong. No one rule for the order and the degree suits every target, so both are
tuned against the target itself, piece by piece. That shows the method at its best.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from flint import acb, arb, arb_mat, arb_poly, fmpq, fmpq_poly

from verify.classical.polynomials import PiecewisePolynomial
from verify.classical.target_data import MOST_TERMS, TargetData, highest_mode
from verify.errors import InputError
from verify.kernel.caching import cached_property

_ORDERS = (1, 2, 3, 4, 6, 8, 11, 16, 22, 32, 45, 64, 90, 128)


def gegenbauer_reprojection(problem: TargetData, budget: int) -> PiecewisePolynomial | None:
    if (highest := _highest(problem, budget)) < 1:
        return None
    return reprojected(problem, budget, *(piece.best(highest) for piece in _pieces(problem)))


def reprojected(problem: TargetData, budget: int, *choices: tuple[int, int]) -> PiecewisePolynomial:
    """With this order and number of terms on each piece."""
    highest, pieces = _highest(problem, budget), _pieces(problem)
    polynomials = [piece.polynomial(highest, *choice) for piece, choice in zip(pieces, choices, strict=True)]
    return replace(PiecewisePolynomial.on_pieces(problem, polynomials, 2 * highest + len(pieces)), choices=choices)


def _highest(problem: TargetData, budget: int) -> int:
    return highest_mode(budget - len(problem.pieces) + 1)


@lru_cache(maxsize=1)
def _pieces(problem: TargetData) -> list["Reprojection"]:
    return [Reprojection(problem, (left + right) / 2, (right - left) / 2) for left, right in problem.pieces]


def gegenbauer_polynomials(order: int, t: Any) -> Iterator[Any]:
    """C_0, C_1, ... at ``t``, which may be an array or the polynomial t itself.

    >>> list(islice(gegenbauer_polynomials(2, 0.5), 3))
    [1.0, 2.0, 1.0]
    """
    before, current, degree = 0 * t, 0 * t + 1, 0
    while True:
        yield current
        degree += 1
        following = 2 * (degree + order - 1) * t * current - (degree + 2 * order - 2) * before
        before, current = current, following / degree


@dataclass(frozen=True)
class Reprojection:
    """On the piece s = centre + radius * t."""

    problem: TargetData
    centre: fmpq
    radius: fmpq

    def best(self, highest: int) -> tuple[int, int]:
        """For the modes up to ``highest``, the order and number of terms that leave the least error on this piece."""
        reach = self._reach(highest)
        nodes, weights, values = self._quadrature
        candidates = []
        for order in (order for order in _ORDERS if order <= reach):
            terms = self.coefficients(highest, order, reach)
            scaled = np.array([float(term / self.problem.size) for term in terms])
            basis = np.array(list(islice(gegenbauer_polynomials(order, nodes), reach)))
            with np.errstate(over="ignore", invalid="ignore"):
                errors = np.nan_to_num((np.cumsum(scaled[:, None] * basis, axis=0) - values) ** 2 @ weights, nan=np.inf)
            candidates.append((errors.min(), order, int(errors.argmin()) + 1))
        return min(candidates)[1:]

    def polynomial(self, highest: int, order: int, count: int) -> arb_poly:
        if order not in _ORDERS or not max(order, count) <= self._reach(highest):
            raise InputError(f"the order {order} with {count} terms is not one that the method tries")
        terms = self.coefficients(highest, order, count)
        polynomials = map(arb_poly, gegenbauer_polynomials(order, fmpq_poly([0, 1])))
        return sum((term * polynomial for term, polynomial in zip(terms, polynomials, strict=False)), arb_poly())

    def coefficients(self, highest: int, order: int, count: int) -> list[arb]:
        """In exp(i w t), the coefficient of C_l is Gamma(order) (2/w)^order i^l (l + order) J_(l + order)(w)."""
        weighted = [
            c * (2 / w) ** order if k < highest else acb(0)
            for k, (c, w) in enumerate(zip(self._centred_modes, self._frequencies, strict=True))
        ]
        sums = self._bessel * arb_mat([[c.real.mid(), c.imag.mid()] for c in weighted])
        scale = 2 * math.factorial(order - 1)
        # The real part of i^l (a + i b) runs through a, -b, -a, b.
        terms = [(1, -1, -1, 1)[l % 4] * scale * (l + order) * sums[l + order, l % 2] for l in range(count)]
        return [terms[0] + self.problem.coefficients[0].real, *terms[1:]]

    def _reach(self, highest: int) -> int:
        """The largest order, and number of terms, worth a try: the series resolves no more on this piece."""
        return min(3 + math.ceil(1.25 * float(self.radius) * highest), MOST_TERMS)

    @cached_property
    def _frequencies(self) -> list[arb]:
        return [(arb.pi() * k * self.radius).mid() for k in range(1, len(self.problem.coefficients))]

    @cached_property
    def _centred_modes(self) -> list[acb]:
        return [c * acb(k * self.centre).exp_pi_i() for k, c in enumerate(self.problem.coefficients) if k]

    @cached_property
    def _bessel(self) -> arb_mat:
        """J_n(w), with a row for each n and a column for each frequency, by the recurrence in its stable direction."""
        top = 2 * self._reach(len(self._frequencies))
        columns = []
        for w in self._frequencies:
            column, step = [w.bessel_j(top + 1).mid(), w.bessel_j(top).mid()], 2 / w
            for n in range(top, 0, -1):
                column.append((n * step * column[-1] - column[-2]).mid())
            columns.append(column[::-1])
        return arb_mat(columns).transpose()

    @cached_property
    def _quadrature(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        nodes, weights = np.polynomial.legendre.leggauss(32 + 2 * self._reach(len(self._frequencies)))
        values = (self.problem.value(self.centre + self.radius * arb(node)) / self.problem.size for node in nodes)
        return nodes, weights, np.array([float(value) for value in values])
