"""An adaptive piecewise affine interpolant of a formula on a cell.

It is a sum of hat functions on nested grids. A node that has been given no value lies on the chord
between its two parents, so the sum is continuous however unevenly the grid is refined.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

from flint import fmpq

from verify.errors import InputError, NotReached
from verify.kernel.caching import cached_property
from verify.relu.geometry.polytopes import Affine, RationalPoint
from verify.relu.regional.diagnosis import diagnose
from verify.relu.regional.mesh import LEVELS, SIDE, GridNode, Mesh, MeshElement, midpoint
from verify.relu.regional.models import LARGEST

MOST_CURVED_DIMENSIONS = 3
MOST_ELEMENTS = 40_000
_SURVEYED_ELEMENTS, _SURVEYED_LEVELS = 100, 8
_SAMPLED_FROM, _SAMPLE = 400, 48
_SMOOTH_SHARE = 8
_MODEL_SHARE = 3  # a model gives node values once its error is under eps / this
_VALUE_BITS = 24  # node values are rounded this far below eps
_SHORT_BITS = 64


@dataclass(frozen=True)
class Hat:
    centre: RationalPoint
    widths: RationalPoint
    height: fmpq


def interpolate(mesh: Mesh) -> tuple[list[tuple[MeshElement, Affine]], list[Hat], fmpq]:
    """The interpolant on each element, the hats that add up to it, and a bound (at most eps) on its error."""
    if len(mesh.names) > MOST_CURVED_DIMENSIONS:
        raise InputError(
            f"is neither affine nor a function of one linear form, in a problem with {len(mesh.names)} coordinates; "
            f"the limit for such a formula is {MOST_CURVED_DIMENSIONS}"
        )
    _require_bounded(mesh.roots)
    if not mesh.eps:
        raise InputError("is not affine with rational coefficients, so it needs eps > 0 or a tolerance")
    _require_affordable(mesh)
    grid = _Grid(mesh)
    leaves = grid.refine()
    error = max(element.distance(values) for element, values in leaves)
    return [(element, Affine.through(element.corners, values)) for element, values in leaves], list(grid.hats()), error


def _require_affordable(mesh: Mesh) -> None:
    """Refuse early where the curvature on a coarse grid shows that the limit is far out of reach."""
    coarse = mesh.roots
    while coarse and len(coarse) < _SURVEYED_ELEMENTS and coarse[0].level < _SURVEYED_LEVELS:
        coarse = [child for e in coarse if e.model is None or e.bulge > mesh.eps for child in e.children]
    smooth = [e for e in coarse if e.is_whole and e.model and e.model.error * _SMOOTH_SHARE < e.bulge]
    excesses = (float(min(e.bulge / mesh.eps, fmpq(MOST_ELEMENTS**3))) for e in smooth)
    if sum(excess ** (len(mesh.names) / 2) for excess in excesses) > MOST_ELEMENTS:
        raise _too_fine(mesh)


def _require_bounded(roots: Sequence[MeshElement]) -> None:
    """Chase the places without a model first: resolving the formula on the way to a pole would never end."""
    pending = list(roots)
    for _ in range(MOST_ELEMENTS):
        if not pending:
            return
        if (element := pending.pop()).model is None:
            pending.extend(_children(element))
    raise _too_fine(element.mesh)


def _children(element: MeshElement) -> list[MeshElement]:
    if element.level == LEVELS:
        raise diagnose(element)
    return element.children


def _too_fine(mesh: Mesh) -> NotReached:
    return NotReached(
        f"is on course for more than {MOST_ELEMENTS:,} simplices, the limit, to come within "
        f"eps = {float(mesh.eps):.3g} on its cell; raise eps or the tolerance"
    )


def _spacing(node: GridNode) -> int:
    """The step of the coarsest grid that has this node."""
    return min((k & -k or SIDE) for k in node)


def _parents(node: GridNode) -> tuple[GridNode, GridNode]:
    step = _spacing(node)
    return tuple([k - (k & step) for k in node]), tuple([k + (k & step) for k in node])


@cache
def _neighbours(dimension: int) -> frozenset[GridNode]:
    return frozenset(
        tuple(sign * bit for bit in bits) for bits in product((0, 1), repeat=dimension) for sign in (1, -1)
    )


class _Grid:
    """Node values, chosen until every element is certified."""

    def __init__(self, mesh: Mesh) -> None:
        self._mesh = mesh
        self._given: dict[GridNode, fmpq] = {}
        self._values: dict[GridNode, fmpq] = {}
        self._creases: set[GridNode] = set()  # an element with one of these on an edge is not a single affine piece
        self._rejected: set[MeshElement] = set()
        self._quantum = fmpq(2) ** (mesh.eps.p.bit_length() - mesh.eps.q.bit_length() - _VALUE_BITS)

    def refine(self) -> list[tuple[MeshElement, list[fmpq]]]:
        while True:
            self._values = dict(self._given)
            leaves = [(element, list(map(self._value, element.nodes))) for element in self._leaves()]
            failing = [element for element, values in leaves if element.distance(values) > self._mesh.eps]
            if not failing:
                return leaves
            self._rejected.update(e for e in failing if all(node in self._given for node in e.nodes))
            for element in failing:
                for node, corner in zip(element.nodes, element.corners, strict=True):
                    if node not in self._given:
                        self._given[node] = self._rounded(element.certain_model(corner))
                        self._crease(node)

    def hats(self) -> Iterator[Hat]:
        mesh = self._mesh
        for node, value in self._given.items():
            widths = tuple((high - low) * fmpq(_spacing(node), SIDE) for low, high in mesh.extent)
            if height := value - self._chord(node):
                yield Hat(mesh.point(node), widths, height)

    def _rounded(self, value: fmpq) -> fmpq:
        return value if value.height_bits() <= _SHORT_BITS else (value / self._quantum).floor() * self._quantum

    def _chord(self, node: GridNode) -> fmpq:
        return fmpq(0) if _spacing(node) == SIDE else sum(map(self._value, _parents(node)), fmpq(0)) / 2

    def _value(self, node: GridNode) -> fmpq:
        if node not in self._values:
            self._values[node] = self._chord(node)
        return self._values[node]

    def _crease(self, node: GridNode) -> None:
        """Record the node, and make sure that the simplices around its edge exist."""
        step = 2 * _spacing(node)
        if step > SIDE or node in self._creases:
            return
        self._creases.add(node)
        start, end = _parents(node)
        directions = _neighbours(len(node))
        for direction in directions:
            other = tuple([k + step * move for k, move in zip(start, direction, strict=True)])
            adjacent = tuple([(a - b) // step for a, b in zip(other, end, strict=True)]) in directions
            if adjacent and 0 <= min(other) and max(other) <= SIDE and _spacing(other) == step:
                self._crease(other)

    def _is_leaf(self, element: MeshElement) -> bool:
        if element in self._rejected or element.model is None or element.model.error * _MODEL_SHARE > self._mesh.eps:
            return False
        if any(midpoint(a, b) in self._creases for a, b in combinations(element.nodes, 2)) and element.level < LEVELS:
            return False
        return element.bulge <= self._mesh.eps

    def _leaves(self) -> list[MeshElement]:
        leaves, pending = [], list(self._mesh.roots)
        while pending:
            element = pending.pop()
            if self._is_leaf(element):
                leaves.append(element)
            else:  # the worst first, so that a jump is found before its surroundings are resolved
                pending.extend(sorted(_children(element), key=lambda e: e.model.error if e.model else LARGEST**4))
            if len(leaves) + len(pending) > MOST_ELEMENTS or (len(leaves) == _SAMPLED_FROM and self._is_hopeless):
                raise _too_fine(self._mesh)
        return leaves

    @cached_property
    def _is_hopeless(self) -> bool:
        """Estimates the number of leaves level by level, from a sample of the elements that have to be split."""
        draws, elements = random.Random(0), self._mesh.roots
        count, weight = 0.0, 1.0
        while rough := [element for element in elements if not self._is_leaf(element)]:
            count += weight * (len(elements) - len(rough))
            if count + 2 * weight * len(rough) > MOST_ELEMENTS:
                return True
            sample = draws.sample(rough, min(len(rough), _SAMPLE))
            weight *= len(rough) / len(sample)
            elements = [child for element in sample for child in _children(element)]
        return False
