"""The truncated Fourier series, plain and filtered. Both apply to any target, and need only its coefficients."""

from dataclasses import dataclass
from itertools import product
from typing import ClassVar

import numpy as np
from flint import acb, acb_poly, arb

from verify.classical.target_data import TargetData, highest_mode

_FILTER_ORDERS = (2, 4, 6, 8, 12, 16, 24, 32)
_FILTER_STRENGTHS = (2, 4, 6, 9, 13, 18, 26, 36)  # the usual 36 damps too much when there are few modes


@dataclass(frozen=True)
class FourierSum:
    """The real function whose coefficient of exp(i k pi s) is that of z^k in ``modes``, for k = 0..``highest``."""

    modes: acb_poly
    highest: int
    choices: tuple[int, ...] = ()
    certified: ClassVar[bool] = True

    @property
    def parameters(self) -> int:
        return 2 * self.highest + 1

    def __call__(self, s: arb) -> arb:
        return 2 * self.modes(acb(s).exp_pi_i()).real - self.modes[0].real

    def distance(self, problem: TargetData) -> arb:
        """By Parseval's identity."""
        squared = problem.squared_norm
        for k, exact in enumerate(problem.coefficients[: self.highest + 1]):
            ours = self.modes[k]
            squared += (4 if k else 2) * (ours.conjugate() * (ours - 2 * exact)).real
        return squared.nonnegative_part().sqrt()


def truncated_series(problem: TargetData, budget: int) -> FourierSum:
    highest = highest_mode(budget)
    return FourierSum(acb_poly(problem.coefficients[: highest + 1]), highest)


def exponential_filter(problem: TargetData, budget: int) -> FourierSum:
    """Mode k times exp(-strength (k/(K + 1))^order), tuned to do best away from the jumps, as a filter aims to."""
    plain = truncated_series(problem, budget)
    modes = np.arange(plain.highest + 1)
    shapes = list(product(_FILTER_STRENGTHS, _FILTER_ORDERS))
    filters = np.exp([-a * (modes / len(modes)) ** order for a, order in shapes])

    points, values = np.array([(float(s), float(value / problem.size)) for s, value in problem.interior]).T
    scaled = np.array([complex(plain.modes[k] / problem.size) * (2 if k else 1) for k in range(len(modes))])
    terms = (scaled[:, None] * np.exp(1j * np.pi * np.outer(modes, points))).real
    return filtered(problem, budget, *shapes[np.abs(filters @ terms - values).max(axis=1).argmin()])


def filtered(problem: TargetData, budget: int, strength: int, order: int) -> FourierSum:
    count = highest_mode(budget) + 1
    modes = [c * (-strength * (arb(k) / count) ** order).exp() for k, c in enumerate(problem.coefficients[:count])]
    return FourierSum(acb_poly(modes), count - 1, (strength, order))
