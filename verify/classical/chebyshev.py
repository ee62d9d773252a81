"""A Chebyshev series on each piece. It needs the break points, and the target's values wherever it asks."""

from functools import lru_cache
from itertools import accumulate

import numpy as np
from flint import acb, arb, arb_poly, fmpq, fmpz_poly

from verify.classical.polynomials import PiecewisePolynomial
from verify.classical.target_data import MOST_TERMS, TargetData


def piecewise_chebyshev(problem: TargetData, budget: int) -> PiecewisePolynomial | None:
    """With the terms shared between the pieces so that the least is left out, and none spent below the floor."""
    breaks = len(problem.pieces) - 1
    if budget - breaks < len(problem.pieces):
        return None
    series = _series(problem)
    tails = [_squared_tails(problem, ends, terms) for ends, terms in zip(problem.pieces, series, strict=True)]
    lengths = _shared(tails, budget - breaks)
    polynomials = [
        sum((c * arb_poly(fmpz_poly.chebyshev_t(k)) for k, c in enumerate(terms[:length])), arb_poly())
        for terms, length in zip(series, lengths, strict=True)
    ]
    return PiecewisePolynomial.on_pieces(problem, polynomials, sum(lengths) + breaks)


@lru_cache(maxsize=1)
def _series(problem: TargetData) -> list[list[arb]]:
    """The coefficients of each piece's interpolant at more points than any budget can pay for."""
    count = 2 ** (min(problem.most_parameters, MOST_TERMS) + 32).bit_length()
    nodes = [arb.cos_pi_fmpq(fmpq(2 * j + 1, 2 * count)) for j in range(count)]
    shifts = [acb(fmpq(-k, 2 * count)).exp_pi_i() / (count if k else 2 * count) for k in range(count)]
    series = []
    for left, right in problem.pieces:
        values = [problem.value((left + right + (right - left) * node) / 2) for node in nodes]
        transform = acb.dft([*values, *reversed(values)])
        series.append([(term * shift).real.mid() for term, shift in zip(transform, shifts, strict=False)])
    return series


def _squared_tails(problem: TargetData, ends: tuple[fmpq, fmpq], terms: list[arb]) -> list[float]:
    """For each length, about the squared error of the series cut there, in units of the floor."""
    squares = (float((ends[1] - ends[0]) * (c / problem.floor) * (c / problem.floor)) for c in reversed(terms))
    return list(accumulate(squares))[::-1][: MOST_TERMS + 1]


def _shared(tails: list[list[float]], budget: int) -> list[int]:
    """By dynamic programming. A greedy choice would stop at the zero coefficients of an even or odd piece.

    >>> _shared([[9e9, 4e9, 4e9, 0, 0], [9e9, 3e9, 2e9, 1e9, 1e9]], 4)
    [3, 1]
    """
    least, choices = np.append(0.0, np.full(budget, np.inf)), []
    for tail in tails:
        totals = np.full((min(budget + 1, len(tail)), budget + 1), np.inf)
        for length in range(1, len(totals)):
            totals[length, length:] = tail[length] + least[:-length]
        least = totals.min(axis=0)
        choices.append(totals.argmin(axis=0))
    remaining = int(np.argmax(least <= max(least.min(), 0.1)))
    lengths: list[int] = []
    for choice in reversed(choices):
        lengths.insert(0, int(choice[remaining]))
        remaining -= lengths[0]
    return lengths
