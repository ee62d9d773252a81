"""Bounds on the integral of |polynomial|^p over many simplices at once, for any real p >= 1.

By Jensen's inequality the mean of |polynomial|^p lies between |mean b|^p and mean |b|^p, where b are the Bernstein
coefficients. The gap falls fourfold with each halving. Each simplex is scaled exactly so that its values are at most 1,
its two means are found in doubles, and Arb adds their rounding errors and scales them back.

The rounding errors, under the model in `verify.relu.rounding`, for n coefficients:

- A halving or a mean takes weighted means of n numbers, which pass on the errors so far and add at most
  ``rounding_bound(n + 1)``. Reading a coefficient, reading the margin and adding the two cost at most UNIT each, as
  all are below 2. So with a margin of the slack plus `_drift`, each base is on the safe side of the exact one.
- From there on, numbers in [0, 1] are multiplied, averaged and rooted, so nothing cancels: see `_widened`.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mpoly
from numpy.typing import NDArray

from verify.arithmetic import ball
from verify.relu.geometry import bernstein
from verify.relu.rounding import TINY, rounding_bound

Array = NDArray[Any]
Part = tuple[fmpq_mpoly, fmpq, fmpq]  # a form, the simplex's volume, and how far the true function is from the form

_COEFFICIENT_BUDGET = 3_000_000
_LARGEST_HALVING_MATRIX = 400_000
_ROUNDS = 24
_EXPONENT_BITS = 52
_GOAL = 1e-10


def power_bounds(parts: Sequence[Part], p: Fraction) -> tuple[arb, arb]:
    """Balls around a lower and an upper bound on the sum of the integrals."""
    groups: dict[int, list[Part]] = defaultdict(list)
    for form, volume, slack in parts:
        if slack or not form.is_zero():
            groups[bernstein.degree_of(form)].append((form, volume, slack))
    lower = upper = arb(0)
    for degree, group in groups.items():
        shape = group[0][0].context().nvars(), degree
        drift, exponent = _drift(bernstein.term_count(*shape)), ball(p)
        rows, margins, scales = [], [], []
        for form, volume, slack in group:
            row = bernstein.coefficients(form)
            height = max(map(abs, row)) + slack
            rows.append([_nearest(value / height) for value in row])
            margins.append(_nearest(slack / height + drift))
            scales.append(arb(height) ** exponent * volume)
        largest = max(map(arb.mid, scales))
        weights = np.array([float(scale / largest) for scale in scales])
        means = _means(np.array(rows), np.array(margins), weights, p, shape, _COEFFICIENT_BUDGET // len(groups))
        low, high = _widened(*means, scales, p, len(rows[0]))
        lower, upper = lower + low, upper + high
    return lower, upper


def _nearest(value: fmpq) -> float:
    return int(value.p) / int(value.q)


def _drift(terms: int) -> fmpq:
    """For all the halvings and one mean; one more share covers the three single roundings."""
    return (_ROUNDS + 2) * fmpq(*rounding_bound(terms + 1).as_integer_ratio())


def _widened(lows: list[float], highs: list[float], scales: list[arb], p: Fraction, terms: int) -> tuple[arb, arb]:
    """The scaled sums of the means, moved outwards by all that was rounded after the bases.

    A term is rounded once for each whole unit of p; three times for each further bit, since repeated roots halve the
    earlier errors and so stay within two roundings; n times in the mean; and twice at most in `math.fsum`.
    The shares of volume are powers of two. An underflow is only ever multiplied by numbers up to 1.
    """
    relative = arb(rounding_bound(math.ceil(p) + 3 * _EXPONENT_BITS + terms + 2))
    low, high = (sum(map(arb.__mul__, scales, means), arb(0)) for means in (lows, highs))
    underflow = sum(scales, arb(0)) * TINY
    return (low - underflow) * (1 - relative), (high + underflow) * (1 + relative)


def _means(
    rows: Array, margins: Array, weights: Array, p: Fraction, shape: tuple[int, int], budget: int
) -> tuple[list[float], list[float]]:
    """For each simplex, its two means. The weights only choose which parts to halve: those with the largest gaps."""
    parts, terms = 2 ** (shape[0] - 1), rows.shape[1]
    # On [0, 1] a smaller exponent gives a larger power.
    below, above = (Fraction(whole(p * 2**_EXPONENT_BITS), 2**_EXPONENT_BITS) for whole in (math.floor, math.ceil))

    def estimates(rows: Array, owners: Array) -> Array:
        """Rows: the lower mean, the upper mean, and what halving could bring that down to, since the margin stays."""
        centres, margin = abs(rows.mean(axis=1)), margins[owners]
        high = _power(abs(rows) + margin[:, None], below).mean(axis=1)
        return np.array([_power(centres - margin, above), high, _power(centres + margin, below)])

    owners, shares = np.arange(len(rows)), np.ones(len(rows))
    found = estimates(rows, owners)
    for _ in range(_ROUNDS if parts * terms**2 <= _LARGEST_HALVING_MATRIX else 0):
        lows, highs, limits = found * (shares * weights[owners])
        gaps, room = highs - limits, budget // (2 * parts * terms)
        if not room or gaps.sum() <= _GOAL * highs.sum() + (limits - lows).sum() / 20:
            break
        chosen = np.argsort(-gaps, kind="stable")[: min(room, np.count_nonzero(gaps >= gaps.max() / 4))]
        rest = np.delete(np.arange(len(rows)), chosen)
        fresh, fresh_owners = _halved(rows[chosen], shape).reshape(-1, terms), owners[chosen].repeat(parts)
        budget -= fresh.size
        rows, owners = np.vstack([rows[rest], fresh]), np.concatenate([owners[rest], fresh_owners])
        shares = np.concatenate([shares[rest], shares[chosen].repeat(parts) / parts])
        found = np.hstack([found[:, rest], estimates(fresh, fresh_owners)])
    order, ends = np.argsort(owners, kind="stable"), [0, *np.cumsum(np.bincount(owners)).tolist()]
    lower, upper = ([math.fsum(row[a:b]) for a, b in pairwise(ends)] for row in (found[:2] * shares)[:, order])
    return lower, upper


def _halved(rows: Array, shape: tuple[int, int]) -> Array:
    """Term by term, since BLAS adds in an order that depends on the processor, and replay must get the same bounds."""
    matrix = _halving(*shape)
    parts = np.zeros((matrix.shape[1], len(rows)))
    for column, weights in zip(rows.T.copy(), matrix, strict=True):
        used = np.flatnonzero(weights)
        parts[used] += weights[used, None] * column
    return parts.T


def _power(bases: Array, p: Fraction) -> Array:
    """By products and square roots, for a p with finitely many bits. The exact bases are known to lie in [0, 1]."""
    values = bases.clip(0, 1)
    result = np.ones_like(values)
    for _ in range(int(p)):
        result *= values
    rest = p % 1
    while rest:
        values = np.sqrt(values)
        bit, rest = divmod(2 * rest, 1)
        if bit:
            result *= values
    return result


@cache
def _halving(size: int, degree: int) -> Array:
    """From a simplex's Bernstein coefficients to those of its parts, side by side. Each is a weighted mean."""
    basis = [bernstein.ring(size).from_dict({power: weight}) for power, weight in bernstein.one(size, degree).terms()]
    blocks = []
    for path in bernstein.halves(size - 1):
        forms = [bernstein.linear_form([fmpq((i == k) + (j == k), 2) for i, j in path]) for k in range(size)]
        blocks.append([list(map(_nearest, bernstein.coefficients(form.compose(*forms)))) for form in basis])
    return np.hstack(blocks)
