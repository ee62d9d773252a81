"""The corners of what the strips leave of the box.

A *family* is a pair of parallel walls, normal . x = centre +- (fixed + delta * norm): the two edges of a strip, or
two faces of the box. A *basis* is d families with independent normals; a side for each gives a candidate corner.
Signs are read from doubles where an error bound allows, and exactly otherwise. A tie is broken by taking delta a
little larger, and then by widening family i by epsilon^i, after which every corner lies on exactly d walls.

The error bound follows `verify.relu.rounding`. A term of a corner's position is rounded at most d + 6 times: twice in
its level or norm, once in the inverse, d times in their product, and three times on adding delta times the drift. Its
margin from a wall takes d + 3 more, and adding the bound one: 2d + 10 in all. Underflows are magnified by the normal at
most. The limits on delta and on digits rule out overflow, and keep inverses and crossings among the normal doubles.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.kernel.caching import cached_property
from verify.relu.geometry.planes import Plane
from verify.relu.geometry.strip_polynomial import Crossing
from verify.relu.geometry.surds import Surd
from verify.relu.rounding import TINY, rounding_bound

Array = NDArray[Any]

_CANDIDATES_AT_ONCE = 1 << 16


class Walls:
    """The families of an arrangement: its planes first, then the box. Exact arrays hold Python integers."""

    def __init__(self, planes: Sequence[Plane], dimension: int, radius: Fraction) -> None:
        self.planes, self.dimension = len(planes), dimension
        axes = [[radius.denominator * (i == k) for i in range(dimension)] for k in range(dimension)]
        self.normals = np.array([*(plane.normal for plane in planes), *axes], dtype=object)
        self.centres = np.array([*(plane.offset for plane in planes), *[0] * dimension], dtype=object)
        self.fixed = np.array([0] * len(planes) + [radius.numerator] * dimension, dtype=object)
        self.squares = np.array([*(plane.norm_squared for plane in planes), *[0] * dimension], dtype=object)
        self.norms = [Surd.root(square) for square in self.squares]
        self.rough_normals, self.rough_centres = self.normals.astype(float), self.centres.astype(float)
        self.rough_fixed, self.rough_norms = self.fixed.astype(float), np.sqrt(self.squares.astype(float))
        self.sides = np.array(list(product((-1, 1), repeat=dimension)))
        self.rounding = rounding_bound(2 * dimension + 10)

    def error_along(self, family: int, point_sizes: Array, own_size: float) -> Array:
        """A bound on the error of normal . x less a level, from the sizes of the terms in x and in the level."""
        gain = abs(self.rough_normals[family]).sum()
        return point_sizes * (self.rounding * gain) + (self.rounding * own_size + TINY * gain)

    @cached_property
    def batches(self) -> list[Bases]:
        subsets = combinations(range(len(self.normals)), self.dimension)
        size = max(1, _CANDIDATES_AT_ONCE >> self.dimension)
        return [self._solve(np.array(batch)) for batch in iter(lambda: list(islice(subsets, size)), [])]

    def _solve(self, families: Array) -> Bases:
        """Adjugates by the Faddeev-LeVerrier recursion, which needs no pivots and so runs on all bases at once."""
        matrices, diagonal = self.normals[families], np.arange(self.dimension)
        adjugates, power = np.ones_like(matrices), matrices.copy()
        for step in range(1, self.dimension):
            power[:, diagonal, diagonal] -= (power[:, diagonal, diagonal].sum(axis=1) // step)[:, None]
            adjugates = power
            if step < self.dimension - 1:
                power = matrices @ adjugates
        determinants = (matrices[:, 0, :] * adjugates[:, :, 0]).sum(axis=1)
        adjugates[determinants < 0] *= -1
        return Bases(families, abs(determinants), adjugates).select(determinants != 0)

    def corners(self, delta: Fraction) -> list[Corners]:
        """The corners for widths just above delta."""
        return [Corners(self, bases, delta) for bases in self.batches if len(bases.families)]


@dataclass(frozen=True)
class Bases:
    """For each basis: its families in rising order, and the inverse of their normals as adjugate/determinant > 0."""

    families: Array
    determinants: Array
    adjugates: Array

    def select(self, rows: Array) -> Bases:
        return Bases(self.families[rows], self.determinants[rows], self.adjugates[rows])


class Corners:
    """The true corners in a batch. Candidate c has basis c >> d and sides ``walls.sides[c % 2^d]``."""

    def __init__(self, walls: Walls, bases: Bases, delta: Fraction) -> None:
        self.walls, self.bases, self._delta = walls, bases, delta
        families, count = bases.families, len(bases.families) << walls.dimension
        inverses = (bases.adjugates / bases.determinants[:, None, None]).astype(float)
        sides = walls.sides.T

        def positions(levels: Array, sizes: Array) -> Array:
            """Rows: the coordinates, then a bound on the terms that were added to get any of them."""
            size = (abs(inverses) @ sizes[families][:, :, None]).max(axis=1).repeat(len(walls.sides))
            return np.vstack([(inverses @ levels).transpose(1, 0, 2).reshape(-1, count), size])

        centres, fixed, norms = walls.rough_centres, walls.rough_fixed, walls.rough_norms
        self._origins = positions(
            centres[families][..., None] + fixed[families][..., None] * sides, abs(centres) + fixed
        )
        self._drifts = positions(norms[families][..., None] * sides, norms)
        self.candidates, self.cell_signs = self._sift(count)

    def _sift(self, count: int) -> tuple[Array, Array]:
        walls, rough_delta = self.walls, float(self._delta)
        alive, points = np.arange(count), self._origins + rough_delta * self._drifts
        above = np.zeros((walls.planes, count), dtype=bool)
        for family in reversed(range(len(walls.normals))):  # the box first, as it rules out most
            offset, slack = self._rough_offsets(points, family, rough_delta)
            margin = abs(offset) - (walls.rough_fixed[family] + rough_delta * walls.rough_norms[family])
            is_plane = family < walls.planes
            keep, upper = (margin > 0) == is_plane, offset > 0
            if len(unsure := (~(abs(margin) > slack)).nonzero()[0]):
                keep[unsure], upper[unsure] = self._settle(alive[unsure], family)
            if is_plane:
                above[family, alive] = upper
            if not keep.all():
                alive, points = alive[keep], points.compress(keep, axis=1)
        return alive, above[:, alive].T

    def _rough_offsets(self, points: Array, family: int, delta: float) -> tuple[Array, Array]:
        """normal . x - centre, and a bound on the error of comparing it with the family's half width."""
        walls = self.walls
        normal, centre = walls.rough_normals[family], walls.rough_centres[family]
        size = abs(centre) + walls.rough_fixed[family] + delta * walls.rough_norms[family]
        return normal @ points[:-1] - centre, walls.error_along(family, points[-1], size)

    def _split(self, candidates: Array) -> tuple[Array, Array]:
        return candidates >> self.walls.dimension, self.walls.sides[candidates % len(self.walls.sides)]

    def _settle(self, candidates: Array, family: int) -> tuple[Array, Array]:
        """Whether each candidate is allowed by the family, and whether it is on the upper side."""
        rows, sides = self._split(candidates)
        own = self.bases.families[rows] == family
        keep = own.any(axis=1)
        upper = (sides * own).sum(axis=1) > 0
        if not keep.all():
            others = np.flatnonzero(~keep)
            low, high = (self._beyond(candidates[others], family, side) for side in (-1, 1))
            keep[others], upper[others] = (low == high) == (family < self.walls.planes), high
        return keep, upper

    def _exact_gaps(self, candidates: Array, family: int, side: Any) -> tuple[Array, Array, Array, Array]:
        """normal . x less the wall's level, times the determinant, is constant + delta * weights . norms[members]."""
        walls = self.walls
        rows, sides = self._split(candidates)
        families, determinants = self.bases.families[rows], self.bases.determinants[rows]
        distinct, places = np.unique(rows, return_inverse=True)
        shares = (walls.normals[family] @ self.bases.adjugates[distinct])[places]
        members = np.column_stack([families, np.full(len(rows), family)])
        weights = np.column_stack([shares * sides, -side * determinants])
        constants = (shares * walls.centres[families]).sum(axis=1) - determinants * walls.centres[family]
        return constants + (weights * walls.fixed[members]).sum(axis=1), weights, members, determinants

    def _slope(self, weights: Array, members: Array) -> Surd:
        norms = self.walls.norms
        return Surd((r, c * weight) for weight, i in zip(weights, members, strict=True) for r, c in norms[i].terms)

    def _beyond(self, candidates: Array, family: int, side: int) -> Array:
        """Whether normal . x exceeds the level of this wall."""
        constants, weights, members, determinants = self._exact_gaps(candidates, family, side)
        rough = (constants / determinants).astype(float)
        slopes = (weights / determinants[:, None]).astype(float) * self.walls.rough_norms[members]
        slopes *= np.where(constants == 0, 1.0, float(self._delta))[:, None]
        gaps = rough + slopes.sum(axis=1)
        beyond = gaps > 0
        error = self.walls.rounding * (abs(rough) + abs(slopes).sum(axis=1)) + TINY  # these take d + 7 roundings
        for i in np.flatnonzero(~(abs(gaps) > error)):
            slope = self._slope(weights[i], members[i])
            widening = min((member, weight) for member, weight in zip(members[i], weights[i], strict=True) if weight)
            beyond[i] = ((slope * self._delta + constants[i]).sign() or slope.sign() or widening[1]) > 0
        return beyond

    def _next_to_cross(self) -> list[tuple[int, int, Array]]:
        """(family, side, candidates): all corners that doubles cannot rule out as the first to meet a wall."""
        walls, latest, suspects = self.walls, math.inf, []
        origins, drifts = self._origins[:, self.candidates], self._drifts[:, self.candidates]
        members = np.ascontiguousarray(self.bases.families[self.candidates >> walls.dimension].T)
        for family, normal in enumerate(walls.rough_normals):
            offset, slack = self._rough_offsets(origins, family, 0.0)
            speed, norm = normal @ drifts[:-1], walls.rough_norms[family]
            slope_slack = walls.error_along(family, drifts[-1], norm)
            is_plane, foreign = family < walls.planes, (members != family).all(axis=0)
            for sides in [2 * self.cell_signs[:, family] - 1] if is_plane else [-1, 1]:
                # The room left is level + delta * slope.
                level = sides * offset if is_plane else walls.rough_fixed[family] - sides * offset
                slope = sides * speed - norm if is_plane else -sides * speed
                near = np.flatnonzero(foreign & _may_close(level - slack, slope - slope_slack, latest))
                level, slope, errors = level[near], slope[near], (slack[near], slope_slack[near])
                closing = slope + errors[1] < 0
                latest = min(
                    latest, ((level + errors[0])[closing] / -(slope + errors[1])[closing]).min(initial=math.inf)
                )
                facing = np.broadcast_to(sides, foreign.shape)[near]
                suspects.append((family, facing, self.candidates[near], level - errors[0], slope - errors[1]))
        return [
            (family, side, chosen)
            for family, facing, candidates, level, slope in suspects
            if len(candidates)
            for side in (-1, 1)
            if len(chosen := candidates[(facing == side) & _may_close(level, slope, latest)])
        ]

    def next_crossing(self) -> Crossing | None:
        """The first width above delta at which a corner meets another wall."""
        crossings = []
        for family, side, candidates in self._next_to_cross():
            outward = side if family < self.walls.planes else -side
            constants, weights, members, _ = self._exact_gaps(candidates, family, side)
            for constant, row, indices in zip(constants * outward, weights * -outward, members, strict=True):
                if constant > 0 and (speed := self._slope(row, indices)).sign() > 0:
                    crossings.append(Crossing(Surd.of(constant), speed))
        return min(crossings, default=None)


def _may_close(level: Array, slope: Array, delta: float) -> Array:
    """From lower bounds on a margin's level and slope, whether it may have reached zero by this delta."""
    later = delta * (1 + rounding_bound(3))  # for the quotient that gave delta, and the two products here
    return slope < 0 if math.isinf(later) else (slope < 0) & ~(level > -slope * later)
