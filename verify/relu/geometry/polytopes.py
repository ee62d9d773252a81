"""Convex polytopes with rational vertices: cutting, triangulating, and integrating powers of affine functions."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from operator import mul

from flint import fmpq, fmpq_mat

from verify.formula import to_fmpq
from verify.kernel.caching import cached_property
from verify.relu.geometry.surds import RationalLike

RationalPoint = tuple[fmpq, ...]
Simplex = tuple[RationalPoint, ...]


@dataclass(frozen=True)
class Affine:
    """gradient . x + constant."""

    gradient: tuple[fmpq, ...]
    constant: fmpq

    @staticmethod
    def of(gradient: Sequence[RationalLike], constant: RationalLike) -> Affine:
        return Affine(tuple(map(to_fmpq, gradient)), to_fmpq(constant))

    @staticmethod
    def through(points: Simplex, values: Sequence[fmpq]) -> Affine:
        solution = fmpq_mat([[*point, 1] for point in points]).solve(fmpq_mat([[value] for value in values]))
        *gradient, constant = solution.entries()
        return Affine(tuple(gradient), constant)

    def __call__(self, point: RationalPoint) -> fmpq:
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

    @property
    def is_zero(self) -> bool:
        return not (self.constant or any(self.gradient))

    def after(self, inner: Affine) -> Affine:
        """This function of one variable, applied to another's value."""
        return inner * self.gradient[0] + inner.level(self.constant)

    def level(self, value: RationalLike) -> Affine:
        """A constant function on the same space."""
        return Affine((fmpq(0),) * len(self.gradient), to_fmpq(value))


def simplex_volume(points: Simplex) -> fmpq:
    return abs(fmpq_mat([[*point, 1] for point in points]).det()) / math.factorial(len(points) - 1)


@dataclass(frozen=True)
class Polytope:
    """A polytope with interior. Bit i of ``contacts[v]`` says that vertex v lies on the i-th bounding plane.

    >>> square = Polytope.box(2, 1)
    >>> below, above = square.split(Affine.of([1, 1], -1))
    >>> len(below.vertices), above.volume, above.integral([Affine.of([1, 0], 0)] * 2)
    (5, 1/2, 1/4)
    """

    vertices: tuple[RationalPoint, ...]
    contacts: tuple[int, ...]

    @staticmethod
    def box(dimension: int, radius: RationalLike) -> Polytope:
        corners = list(product((0, 1), repeat=dimension))
        vertices = tuple(tuple(to_fmpq(radius) * (2 * side - 1) for side in corner) for corner in corners)
        return Polytope(vertices, tuple(sum(1 << (2 * k + side) for k, side in enumerate(c)) for c in corners))

    @staticmethod
    def simplex(points: Simplex) -> Polytope:
        everything = (1 << len(points)) - 1
        return Polytope(points, tuple(everything ^ (1 << i) for i in range(len(points))))

    @property
    def dimension(self) -> int:
        return len(self.vertices[0])

    @property
    def centre(self) -> RationalPoint:
        """A point inside."""
        return tuple(sum(column, fmpq(0)) / len(self.vertices) for column in zip(*self.vertices, strict=True))

    @property
    def extent(self) -> list[tuple[fmpq, fmpq]]:
        return [(min(column), max(column)) for column in zip(*self.vertices, strict=True)]

    @property
    def volume(self) -> fmpq:
        return self.integral([])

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

    def _cone(self, face: int) -> tuple[RationalPoint, list[int]]:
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

    @cached_property
    def _cones(self) -> tuple[fmpq, dict[int, tuple[RationalPoint, list[tuple[int, fmpq]]]]]:
        """The first simplex's volume; and for each face, smallest first, its apex and its facets with weights.

        A weight compares the first simplex of that facet's cone with the first simplex of the whole face.
        """
        cones: dict[int, tuple[RationalPoint, list[tuple[int, fmpq]]]] = {}
        firsts: dict[int, Simplex] = {}

        def first_simplex(face: int, above: Simplex) -> Simplex:
            if face not in firsts:
                apex, facets = self._cone(face)
                parts = [(apex, *first_simplex(facet, (*above, apex))) for facet in facets]
                sizes = [simplex_volume(above + part) for part in parts] if len(parts) > 1 else [fmpq(1)] * len(parts)
                cones[face] = apex, [(facet, size / sizes[0]) for facet, size in zip(facets, sizes, strict=True)]
                firsts[face] = parts[0] if parts else (apex,)
            return firsts[face]

        return simplex_volume(first_simplex((1 << len(self.vertices)) - 1, ())), cones

    def integral(self, factors: Sequence[Affine]) -> fmpq:
        """The integral of a product, in time that grows with the faces and not with the d! simplices.

        On a simplex it is a coefficient of the product over the vertices v of 1/(1 - sum of t_i f_i(v)).
        """
        powers = Counter(factors)
        steps = _lowering_steps(tuple(powers.values()))
        volume, cones = self._cones
        series: dict[int, list[fmpq]] = {}
        for face, (apex, facets) in cones.items():
            weights, columns = [w for _, w in facets], zip(*(series[facet] for facet, _ in facets), strict=True)
            terms = [sum(map(mul, weights, column), fmpq(0)) for column in columns] or [
                fmpq(1),
                *[fmpq(0)] * (len(steps) - 1),
            ]
            values = [function(apex) for function in powers]
            for place, lower in enumerate(steps):
                for i, earlier in lower:
                    terms[place] += values[i] * terms[earlier]
            series[face] = terms
        orderings = math.prod(map(math.factorial, powers.values()))
        return volume * terms[-1] * orderings / math.perm(len(factors) + self.dimension, len(factors))


@cache
def _lowering_steps(powers: tuple[int, ...]) -> list[list[tuple[int, int]]]:
    """For each exponent up to these, in rising order: each i, and the place of the exponent one less at i."""
    places = {exponent: place for place, exponent in enumerate(product(*(range(power + 1) for power in powers)))}
    return [[(i, places[(*e[:i], e[i] - 1, *e[i + 1 :])]) for i in range(len(e)) if e[i]] for e in places]
