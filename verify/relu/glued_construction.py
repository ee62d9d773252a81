"""The glued network: once as weights, and once as the pieces on which its ideal form is a polynomial."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING
from fractions import Fraction
from itertools import count

from verify.arithmetic import decimal_text
from verify.formula import to_fmpq
from verify.kernel.caching import cached_property
from verify.relu.circuit import network_of
from verify.relu.gates import Value, affine, gated_by_minimum, gated_by_product, in_pairs, product_error, ramp, total
from verify.relu.geometry.planes import Plane
from verify.relu.geometry.polytopes import Affine, Polytope
from verify.relu.geometry.surds import Surd
from verify.relu.integration.error_integral import ErrorPiece
from verify.relu.network import NEURONS, ReluNetwork
from verify.relu.problem import Problem
from verify.relu.problem_cells import ProblemCell, side_function
from verify.relu.regional.regional_network import RegionalNetwork

_SLOPE_DIGITS = 24

_Term = tuple[Affine, ...]  # a product


def gate_slope(plane: Plane, delta: Fraction) -> Fraction:
    """1/(delta |normal|), rounded up if it is irrational, so that the ramp stays inside the strip.

    >>> gate_slope(Plane((3, 4), 0), Fraction(1, 10))
    Fraction(2, 1)
    """
    slope = Surd.root(Fraction(1, plane.norm_squared)) * (1 / delta)
    return slope.rational or Fraction(decimal_text(slope.enclosure(_SLOPE_DIGITS).upper, _SLOPE_DIGITS, ROUND_CEILING))


@dataclass(frozen=True)
class GluedConstruction:
    """With eta = 0 the gates are minima; otherwise they are products. ``limit`` is B + eps."""

    problem: Problem
    axes: tuple[int, ...]
    cells: tuple[ProblemCell, ...]
    regionals: tuple[RegionalNetwork, ...]
    delta: Fraction
    eta: Fraction
    limit: Fraction

    @cached_property
    def _sides(self) -> list[dict[int, Affine]]:
        """For each plane and side, the function whose ramp is the gate."""
        sides = []
        for plane in self.problem.arrangement.planes:
            rising = side_function(plane, self.axes) * to_fmpq(gate_slope(plane, self.delta))
            sides.append({1: rising, -1: -rising if self.problem.gate == "theorem" else rising.level(1) - rising})
        return sides

    def _ramps(self, cell: ProblemCell) -> list[Affine]:
        return [side[sign] for side, sign in zip(self._sides, cell.signs, strict=True)]

    @cached_property
    def teeth(self) -> int:
        """The sawtooth layers in each product. A closed gate gives exactly 0, so only the open ones add error."""
        open_gates = 1 if self.problem.gate == "theorem" else len(self.cells)
        products = open_gates * len(self._sides)
        return next(m for m in count() if not self.eta or products * self.limit * product_error(m) <= self.eta)

    def output(self, *coordinates: Value) -> Value:
        inputs = [coordinates[k] for k in self.axes]
        gates = [{sign: ramp(affine(function, inputs)) for sign, function in side.items()} for side in self._sides]
        terms = []
        for cell, regional in zip(self.cells, self.regionals, strict=True):
            own, g = [gate[sign] for gate, sign in zip(gates, cell.signs, strict=True)], regional(inputs)
            if isinstance(g, Fraction) and g == 0:
                continue
            terms.append(
                gated_by_product(own, g, self.limit, self.teeth) if self.eta else gated_by_minimum(own, g, self.limit)
            )
        return total(terms or [Fraction(0)])

    def _least_neurons(self) -> int:
        """Those in the products, counted without building them. Cells share equal partial products."""
        combinations: set[object] = set()

        def combine(*halves: object) -> object:
            combinations.add(halves)
            return halves

        for cell, regional in zip(self.cells, self.regionals, strict=True):
            if cell.signs and regional.peak:
                combine(in_pairs(combine, list(enumerate(cell.signs))), cell.label)
        return len(combinations) * 6 * self.teeth

    def network(self) -> ReluNetwork:
        arrangement = self.problem.arrangement
        NEURONS.check(self._least_neurons())
        return network_of(self.output, arrangement.dimension, radius=arrangement.radius)

    def pieces(self) -> Iterator[ErrorPiece]:
        """They tile the box. Each says how far the products can take the network from its ideal form there."""
        each_product = to_fmpq(self.limit * product_error(self.teeth))
        for cell, regional in zip(self.cells, self.regionals, strict=True):
            ramps = [r for r in self._ramps(cell) if min(map(r, cell.region.vertices)) < 1]
            for patch in regional.patches:
                # On its own cell g is within eps of f, so the clipping leaves it alone.
                parts = [(region, [term]) for region, term in self._term(patch.region, ramps, patch.network)]
                if self.problem.gate != "theorem":
                    parts = self._with_neighbours(parts, cell)
                for region, terms in parts:
                    products = sum(len(term) - 1 for term in terms if term)
                    yield ErrorPiece(region, tuple(filter(None, terms)), patch.model, products * each_product)

    def _with_neighbours(
        self, parts: list[tuple[Polytope, list[_Term]]], own: ProblemCell
    ) -> list[tuple[Polytope, list[_Term]]]:
        """A one-sided gate reaches into the next cell. The regional networks are then affine."""
        for cell, regional in zip(self.cells, self.regionals, strict=True):
            if cell is not own:
                g, ramps = regional.patches[0].network, self._ramps(cell)
                parts = [(r, [*terms, term]) for region, terms in parts for r, term in self._term(region, ramps, g)]
        return parts

    def _term(self, region: Polytope, ramps: Sequence[Affine], g: Affine) -> Iterator[tuple[Polytope, _Term]]:
        """One cell's term of the ideal network, as a product of affine factors; no factors where it is zero."""
        one, limit = g.level(1), to_fmpq(self.limit)
        inside: Polytope | None = region
        for function in ramps:
            outside, inside = inside.split(function) if inside else (None, None)
            if outside:
                yield outside, ()
        parts: list[tuple[Polytope, _Term]] = [(inside, ())] if inside else []
        for function in ramps:
            parts = [
                (part, factors if lesser is not function else (*factors, function) if self.eta else (function,))
                for whole, factors in parts
                for part, lesser in _lesser(whole, function, one if self.eta or not factors else factors[0])
            ]
        for whole, factors in parts:
            ceiling = (one if self.eta or not factors else factors[0]) * limit
            for upper_part, capped in _lesser(whole, g, ceiling):
                for part, negated in _lesser(upper_part, -capped, ceiling):
                    yield part, (*factors, -negated) if self.eta else (-negated,)


def _lesser(region: Polytope, first: Affine, second: Affine) -> Iterator[tuple[Polytope, Affine]]:
    for part, function in zip(region.split(first - second), (first, second), strict=True):
        if part:
            yield part, function
