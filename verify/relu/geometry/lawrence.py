"""Lawrence's formula: a simple polytope's volume is a sum over its corners, here a polynomial in delta.

For any direction c = sum g_i a_i, in the outward normals a_i at a corner v, that corner adds
(c . v)^d / (d! |det a| prod g_i). The g_i are rational, so nothing is divided by a root.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, count, product

import numpy as np
from flint import fmpq

from verify.relu.geometry.corners import Array, Bases, Corners, Walls
from verify.relu.geometry.surds import Surd, multiply_roots, split_square


def volume_coefficients(walls: Walls, batches: Sequence[Corners]) -> list[Surd]:
    """The volume that the strips leave, lowest power of delta first."""
    groups = [group for corners in batches for group in _by_plane_count(corners)]
    terms: list[list[tuple[int, fmpq]]] = [[] for _ in range(walls.dimension + 1)]
    for (bases, present), shares in zip(groups, _generic_shares(groups, walls.dimension), strict=True):
        for power, radicands, numerators, denominators in _terms(walls, bases, present, shares):
            terms[power].extend(zip(radicands, map(fmpq, numerators, denominators), strict=True))
    return [Surd(part) for part in terms]


def _by_plane_count(corners: Corners) -> Iterator[tuple[Bases, Array]]:
    """Bases with k planes, and which corners they have: an array [basis, sides of the planes, sides of the box]."""
    walls, bases = corners.walls, corners.bases
    present = np.zeros((len(bases.families), len(walls.sides)), dtype=np.int64)
    present.flat[corners.candidates] = 1
    plane_counts, used = (bases.families < walls.planes).sum(axis=1), present.any(axis=1)
    for k in range(walls.dimension + 1):
        rows = np.flatnonzero(used & (plane_counts == k))
        if len(rows):
            yield bases.select(rows), present[rows].reshape(len(rows), 1 << k, -1)


def _generic_shares(groups: Sequence[tuple[Bases, Array]], dimension: int) -> list[Array]:
    """The g_i, times the determinant, for a direction that makes none of them zero. The sum does not depend on it."""
    draws = random.Random(0)
    for bits in count(8, 4):
        direction = np.array([draws.getrandbits(bits) for _ in range(dimension)], dtype=object)
        shares = [direction @ bases.adjugates for bases, _ in groups]
        if all(part.all() for part in shares):
            break
    return shares


def _terms(walls: Walls, bases: Bases, present: Array, shares: Array) -> Iterator[tuple[int, Array, Array, Array]]:
    """Expand (level + delta * sum of side_i share_i norm_i)^d, collecting by which norms have an odd power."""
    d, k = walls.dimension, present.shape[1].bit_length() - 1
    plane_sides, box_sides = walls.sides[: 1 << k, d - k :], walls.sides[: 1 << (d - k), k:]
    families = bases.families
    levels = (shares * walls.centres[families]).sum(axis=1)[:, None]
    levels = levels + (shares * walls.fixed[families])[:, k:] @ box_sides.T
    oriented = present * (-plane_sides).prod(axis=1)[:, None] * box_sides.prod(axis=1)
    denominators = bases.determinants * shares.prod(axis=1) * math.factorial(d)
    evens = shares[:, :k] ** 2 * walls.squares[families[:, :k]]
    roots = np.array([split_square(square) for square in walls.squares[: walls.planes]], dtype=object)
    for choice in product((False, True), repeat=k):
        odd = [i for i in range(k) if choice[i]]
        counts = plane_sides[:, odd].prod(axis=1) @ oriented
        rows = counts.any(axis=1).nonzero()[0]  # a basis with all its corners cancels in all but one choice
        if not len(rows):
            continue
        factors, radicands = np.ones(len(rows), dtype=object), np.ones(len(rows), dtype=object)
        for i in odd:
            outside, radicand = roots[families[rows, i]].T
            common, radicands = _multiply_roots(radicands, radicand) if i != odd[0] else (1, radicand)
            factors = factors * shares[rows, i] * outside * common
        for power in range(len(odd), d + 1, 2):
            moments = (counts[rows] * levels[rows] ** (d - power)).sum(axis=1)
            numerators = moments * factors * _even_part(evens[rows], choice, power, d)
            kept = numerators.nonzero()[0]
            yield power, radicands[kept], numerators[kept], denominators[rows[kept]]


_multiply_roots = np.frompyfunc(multiply_roots, 2, 2)


def _even_part(evens: Array, is_odd: tuple[bool, ...], power: int, dimension: int) -> Array:
    """The sum over exponents of this parity and total, of the multinomial coefficient times the squares' powers."""
    result = np.zeros(len(evens), dtype=object)
    for pairs in combinations_with_replacement(range(len(is_odd)), (power - sum(is_odd)) // 2):
        repeats = math.prod(math.factorial(2 * times + is_odd[i]) for i, times in Counter(pairs).items())
        result += evens[:, list(pairs)].prod(axis=1) * (math.perm(dimension, power) // repeats)
    return result
