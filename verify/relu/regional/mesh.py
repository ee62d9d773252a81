"""Nested triangulations of a cell's bounding box, with a Taylor model of the formula on each simplex."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, permutations

from flint import fmpq

from verify.formula import Expr
from verify.kernel.caching import cached_property
from verify.relu.geometry import bernstein
from verify.relu.geometry.polytopes import Affine, Polytope, RationalPoint, Simplex
from verify.relu.regional.models import TaylorModel, model_of

GridNode = tuple[int, ...]  # a grid point, each coordinate from 0 to SIDE
LEVELS = 160
SIDE = 1 << LEVELS
_PEAK_STEPS = 60
_PEAK_ACCURACY = fmpq(1, 10**9)


def midpoint(first: GridNode, second: GridNode) -> GridNode:
    return tuple([(a + b) >> 1 for a, b in zip(first, second, strict=True)])


@dataclass(frozen=True)
class Mesh:
    """What the elements of one cell share. The ``walls`` cut the cell, ``region``, out of its bounding box."""

    formula: Expr
    names: tuple[str, ...]
    region: Polytope
    walls: tuple[Affine, ...]
    eps: fmpq
    dimension: int  # of the space in which the error will be integrated, which sets the models' cost

    @cached_property
    def extent(self) -> list[tuple[fmpq, fmpq]]:
        return self.region.extent

    @property
    def order(self) -> int:
        return {1: 14, 2: 6}.get(self.dimension, 4)

    @cached_property
    def goal(self) -> fmpq:
        """A model this good is handed down to smaller simplices. It sets how many digits the L^p error gets."""
        return self.eps / {1: 10**12, 2: 10**3}.get(self.dimension, 10**2)

    def point(self, node: GridNode) -> RationalPoint:
        return tuple([low + (high - low) * fmpq(k, SIDE) for k, (low, high) in zip(node, self.extent, strict=True)])

    @cached_property
    def roots(self) -> list[MeshElement]:
        axes = range(len(self.names))
        paths = [[order[:steps] for steps in range(len(axes) + 1)] for order in permutations(axes)]
        return self.elements([tuple(tuple(SIDE * (k in seen) for k in axes) for seen in path) for path in paths], None)

    def elements(self, simplices: Sequence[tuple[GridNode, ...]], parent: MeshElement | None) -> list[MeshElement]:
        """Those of the simplices that meet the cell."""
        found = []
        for nodes in simplices:
            corners = tuple(map(self.point, nodes))
            region: Polytope | None = Polytope.simplex(corners)
            for wall in () if parent and parent.is_whole else self.walls:
                region = region and region.split(wall)[1]
            if region:
                found.append(MeshElement(self, nodes, corners, region, parent))
        return found

    def peak(self) -> fmpq:
        """An upper bound on |formula| over the cell, by branch and bound."""
        order, reached = count(), fmpq(0)
        heap: list[tuple[fmpq, int, MeshElement]] = []
        pending = self.roots
        for _ in range(_PEAK_STEPS * 2 ** len(self.names)):
            for element in _modelled(pending):
                model = element.certain_model
                reached = max(reached, *(abs(value) - model.error for value in element.vertex_values))
                heapq.heappush(heap, (-max(map(abs, model.bounds(element.region))), next(order), element))
            bound, _, top = heapq.heappop(heap)
            if -bound <= reached * (1 + _PEAK_ACCURACY) or top.level == LEVELS:
                break
            pending = top.children
        return -bound


def _modelled(elements: Sequence[MeshElement]) -> Iterator[MeshElement]:
    for element in elements:
        yield from [element] if element.model else _modelled(element.children)


class MeshElement:
    """One simplex. ``region`` is its part within the cell."""

    def __init__(
        self, mesh: Mesh, nodes: tuple[GridNode, ...], corners: Simplex, region: Polytope, parent: MeshElement | None
    ) -> None:
        self.mesh, self.nodes, self.corners, self.region, self.parent = mesh, nodes, corners, region, parent
        self.level: int = parent.level + 1 if parent else 0
        self.is_whole = region.vertices is corners

    @cached_property
    def model(self) -> TaylorModel | None:
        mesh, inherited = self.mesh, self.parent.model if self.parent else None
        if inherited and inherited.error <= mesh.goal:
            return inherited
        own = model_of(mesh.formula, mesh.names, self.region, order=mesh.order)
        return min(filter(None, [own, inherited]), key=lambda model: model.error, default=None)

    @property
    def certain_model(self) -> TaylorModel:
        assert self.model is not None
        return self.model

    @cached_property
    def children(self) -> list[MeshElement]:
        nodes = self.nodes
        parts = [tuple(midpoint(nodes[i], nodes[j]) for i, j in path) for path in bernstein.halves(len(nodes) - 1)]
        return self.mesh.elements(parts, self)

    @cached_property
    def vertex_values(self) -> list[fmpq]:
        return list(map(self.certain_model, self.region.vertices))

    @cached_property
    def bulge(self) -> fmpq:
        """How far the formula can be from the interpolant of the model's values at the region's vertices."""
        model, size = self.certain_model, len(self.nodes)
        if model.degree < 2:
            return model.error
        largest = fmpq(0)
        for simplex in self.region.simplices():
            chord = bernstein.linear_form(self.vertex_values if self.is_whole else list(map(model, simplex)))
            largest = max(largest, *map(abs, bernstein.coefficients(bernstein.difference(model.on(simplex), chord))))
        # The vertices' own coefficients are zero, and their basis functions add up to at least size^(1 - degree).
        return largest * (1 - fmpq(1, size ** (model.degree - 1))) + model.error

    def distance(self, values: Sequence[fmpq]) -> fmpq:
        """A bound on |formula - g| over the region, for the affine g with these values at the nodes."""
        if not self.is_whole:
            values = list(map(Affine.through(self.corners, values), self.region.vertices))
        return max(abs(a - b) for a, b in zip(values, self.vertex_values, strict=True)) + self.bulge
