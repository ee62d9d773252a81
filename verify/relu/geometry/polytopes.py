"""Convex polytopes with rational vertices: cutting, triangulating, and integrating powers of affine functions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from operator import mul

from flint import fmpq, fmpq_mat

from verify.relu.geometry.surds import Rational, as_fmpq

Point = tuple[fmpq, ...]
Simplex = tuple[Point, ...]


@dataclass(frozen=True)
class Affine:
    """gradient . x + constant."""

    gradient: tuple[fmpq, ...]
    constant: fmpq

    @staticmethod
    def of(gradient: Sequence[Rational], constant: Rational) -> Affine:
        return Affine(tuple(map(as_fmpq, gradient)), as_fmpq(constant))

    @staticmethod
    def through(points: Simplex, values: Sequence[fmpq]) -> Affine:
        solution = fmpq_mat([[*point, 1] for point in points]).solve(fmpq_mat([[value] for value in values]))
        *gradient, constant = solution.entries()
        return Affine(tuple(gradient), constant)

    def __call__(self, point: Point) -> fmpq:
        return sum(map(mul, self.gradient, point), self.constant)

    def __add__(self, other: Affine) -> Affine:
        gradient = tuple([a + b for a, b in zip(self.gradient, other.gradient, strict=True)])
        return Affine(gradient, self.constant + other.constant)

    def __mul__(self, factor: fmpq | int) -> Affine:
        return Affine(tuple([a * factor for a in self.gradient]), self.constant * factor)

    def __neg__(self) -> Affine:
        return self * -1

    def __sub__(self, other: Affine) -> Affine:
        return self + -other

    def level(self, value: Rational) -> Affine:
        """A constant function on the same space."""
        return Affine((fmpq(0),) * len(self.gradient), as_fmpq(value))


def simplex_volume(points: Simplex) -> fmpq:
    return abs(fmpq_mat([[*point, 1] for point in points]).det()) / math.factorial(len(points) - 1)


@dataclass(frozen=True)
class Polytope:
    """A polytope with interior. Bit i of ``contacts[v]`` says that vertex v lies on the i-th bounding plane.

    >>> square = Polytope.box(2, 1)
    >>> below, above = square.split(Affine.of([1, 1], -1))
    >>> len(below.vertices), above.moment(Affine.of([1, 0], 0), 0), above.moment(Affine.of([1, 0], 0), 2)
    (5, 1/2, 1/4)
    """

    vertices: tuple[Point, ...]
    contacts: tuple[int, ...]

    @staticmethod
    def box(dimension: int, radius: Rational) -> Polytope:
        corners = list(product((0, 1), repeat=dimension))
        vertices = tuple(tuple(as_fmpq(radius) * (2 * side - 1) for side in corner) for corner in corners)
        return Polytope(vertices, tuple(sum(1 << (2 * k + side) for k, side in enumerate(c)) for c in corners))

    @staticmethod
    def simplex(points: Simplex) -> Polytope:
        everything = (1 << len(points)) - 1
        return Polytope(points, tuple(everything ^ (1 << i) for i in range(len(points))))

    @property
    def dimension(self) -> int:
        return len(self.vertices[0])

    @property
    def centre(self) -> Point:
        """A point inside."""
        return tuple(sum(column, fmpq(0)) / len(self.vertices) for column in zip(*self.vertices, strict=True))

    @property
    def extent(self) -> list[tuple[fmpq, fmpq]]:
        return [(min(column), max(column)) for column in zip(*self.vertices, strict=True)]

    @property
    def volume(self) -> fmpq:
        return self.moment(Affine.of([0] * self.dimension, 1), 0)

    def split(self, function: Affine) -> tuple[Polytope | None, Polytope | None]:
        """The parts where the function is negative and where it is not; None for a part without interior."""
        values = [function(vertex) for vertex in self.vertices]
        below, above = [i for i, v in enumerate(values) if v < 0], [i for i, v in enumerate(values) if v > 0]
        if not below or not above:
            return (self, None) if below else (None, self)
        cut = 1 << max(self.contacts).bit_length()
        shared = [(self.vertices[i], self.contacts[i] | cut) for i, value in enumerate(values) if not value]
        for i, j, contact in self._edges(below, above):
            share = values[i] / (values[i] - values[j])
            point = tuple([a + share * (b - a) for a, b in zip(self.vertices[i], self.vertices[j], strict=True)])
            shared.append((point, contact | cut))

        def part(kept: list[int]) -> Polytope:
            return Polytope(*zip(*[(self.vertices[i], self.contacts[i]) for i in kept], *shared, strict=True))

        return part(below), part(above)

    def _edges(self, starts: list[int], ends: list[int]) -> Iterator[tuple[int, int, int]]:
        """Two vertices span an edge when no third lies on all the planes that they share."""
        least = self.dimension - 1
        for i, j in product(starts, ends):
            common = self.contacts[i] & self.contacts[j]
            if common.bit_count() >= least and sum(1 for other in self.contacts if other & common == common) == 2:
                yield i, j, common

    @cached_property
    def _sides(self) -> list[int]:
        """For each bounding plane, its vertices as bits."""
        planes = range(max(self.contacts).bit_length())
        return [sum(1 << v for v, contact in enumerate(self.contacts) if contact >> i & 1) for i in planes]

    def _cone(self, face: int) -> tuple[Point, list[int]]:
        """A face is the union of the cones from its first vertex over the facets that miss that vertex."""
        first = face & -face
        parts = sorted({face & side for side in self._sides} - {face, 0})
        facets = [p for p in parts if not p & first and not any(p != other and p & other == p for other in parts)]
        return self.vertices[first.bit_length() - 1], facets

    def simplices(self) -> Iterator[Simplex]:
        def within(face: int) -> Iterator[Simplex]:
            apex, facets = self._cone(face)
            if not facets:
                yield (apex,)
            for facet in facets:
                yield from ((apex, *rest) for rest in within(facet))

        is_simplex = len(self.vertices) == self.dimension + 1
        return iter([self.vertices]) if is_simplex else within((1 << len(self.vertices)) - 1)

    def moment(self, function: Affine, power: int) -> fmpq:
        """The integral of function^power, in time that grows with the faces, not with the d! simplices.

        On a simplex it is the volume times the mean of all monomials of that degree in the vertex values.
        """
        known: dict[int, tuple[Simplex, list[fmpq]]] = {}

        def sums(face: int, above: Simplex) -> tuple[Simplex, list[fmpq]]:
            """One simplex of the face, and the sums of monomials over all its simplices in units of that one's volume."""
            if face not in known:
                apex, facets = self._cone(face)
                parts = [sums(facet, (*above, apex)) for facet in facets] or [((), [fmpq(1), *[fmpq(0)] * power])]
                sizes = [simplex_volume((*above, apex, *simplex)) for simplex, _ in parts]
                ratios = [size / sizes[0] for size in sizes]
                totals = [sum(map(mul, ratios, column), fmpq(0)) for column in zip(*(s for _, s in parts), strict=True)]
                value = function(apex)
                for k in range(power):
                    totals[k + 1] += value * totals[k]
                known[face] = (apex, *parts[0][0]), totals
            return known[face]

        simplex, totals = sums((1 << len(self.vertices)) - 1, ())
        return simplex_volume(simplex) * totals[power] / math.comb(power + self.dimension, power)
