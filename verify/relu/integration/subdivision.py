"""Bounds on the integral of |polynomial|^p over many simplices at once, for any real p >= 1.

By Jensen's inequality the mean of |polynomial|^p lies between |mean b|^p and mean |b|^p, where b are the Bernstein
coefficients. The gap falls fourfold with each halving. The work is done in doubles, using only operations that
IEEE 754 rounds correctly, and the rounding is added to the bounds.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mpoly
from numpy.typing import NDArray

from verify.arithmetic import ball
from verify.relu.geometry import bernstein

Array = NDArray[Any]
Part = tuple[fmpq_mpoly, fmpq, fmpq]  # a form, the simplex's volume, and how far the true function is from the form

_COEFFICIENT_BUDGET = 3_000_000
_LARGEST_HALVING_MATRIX = 400_000
_ROUNDS = 24
_EXPONENT_BITS = 52
_GOAL = 1e-10
_ROUNDING = 2.0**-36  # relative; covers a mean of 10^4 terms, the p-th power, and the exponent's last bit
_UNDERFLOW = 1e-290


def power_bounds(parts: Sequence[Part], p: Fraction) -> tuple[arb, arb]:
    groups: dict[int, list[Part]] = defaultdict(list)
    for part in parts:
        groups[bernstein.degree_of(part[0])].append(part)
    lower = upper = arb(0)
    for degree, group in groups.items():
        rows = [bernstein.coefficients(form) for form, _, _ in group]
        height = max(max(map(abs, row)) + slack for row, (_, _, slack) in zip(rows, group, strict=True))
        if not height:
            continue
        unit = max(volume for _, volume, _ in group)
        low, high = _refined(
            np.array([[float(value / height) for value in row] for row in rows]),
            np.array([float(volume / unit) for _, volume, _ in group]),
            np.array([float(slack / height) for _, _, slack in group]),
            p,
            (group[0][0].context().nvars(), degree),
            _COEFFICIENT_BUDGET // len(groups),
        )
        scale = arb(height) ** ball(p) * unit
        lower += scale * max(low * (1 - _ROUNDING) - _UNDERFLOW, 0)
        upper += scale * (high * (1 + _ROUNDING) + _UNDERFLOW)
    return lower, upper


def _refined(
    rows: Array, volumes: Array, slacks: Array, p: Fraction, shape: tuple[int, int], budget: int
) -> tuple[float, float]:
    """Halve the simplices with the largest gaps until the sum is tight or the budget is spent."""
    parts, terms = 2 ** (shape[0] - 1), rows.shape[1]
    slacks = slacks * (1 + _ROUNDING) + abs(rows).max(axis=1) * (terms + 2) * (_ROUNDS + 2) * 2.0**-52 + _UNDERFLOW
    centres, spreads = abs(rows.mean(axis=1)), _power(abs(rows) + slacks[:, None], p).mean(axis=1)
    for done in range(_ROUNDS + 1):
        lows, highs = _power(np.maximum(centres - slacks, 0), p) * volumes, spreads * volumes
        gaps = highs - _power(centres + slacks, p) * volumes  # what halving can gain: the slack stays
        room = budget // (2 * parts * terms)
        floor = _GOAL * highs.sum() + (highs - lows - gaps).sum() / 20
        if done == _ROUNDS or not room or gaps.sum() <= floor or parts * terms**2 > _LARGEST_HALVING_MATRIX:
            break
        chosen = np.argsort(-gaps)[: min(room, np.count_nonzero(gaps >= gaps.max() / 4))]
        rest = np.delete(np.arange(len(rows)), chosen)
        fresh, fresh_slacks = (rows[chosen] @ _halving(*shape)).reshape(-1, terms), slacks[chosen].repeat(parts)
        budget -= fresh.size
        rows, slacks = np.vstack([rows[rest], fresh]), np.concatenate([slacks[rest], fresh_slacks])
        volumes = np.concatenate([volumes[rest], volumes[chosen].repeat(parts) / parts])
        centres = np.concatenate([centres[rest], abs(fresh.mean(axis=1))])
        spreads = np.concatenate([spreads[rest], _power(abs(fresh) + fresh_slacks[:, None], p).mean(axis=1)])
    return math.fsum(lows), math.fsum(highs)


def _power(values: Array, p: Fraction) -> Array:
    """values^p by products and square roots, for values up to about 1."""
    result = np.ones_like(values)
    for _ in range(int(p)):
        result *= values
    rest = p % 1
    for _ in range(_EXPONENT_BITS):
        if not rest:
            break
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
        blocks.append([list(map(float, bernstein.coefficients(form.compose(*forms)))) for form in basis])
    return np.hstack(blocks)
