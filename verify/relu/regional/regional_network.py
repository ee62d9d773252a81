"""A cell's network: an affine function, a sum of hinges along one direction, or a sum of hats."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from flint import fmpq

from verify.errors import InputError
from verify.relu.gates import Value, affine, hat, relu, total
from verify.relu.geometry.polytopes import Affine, Polytope
from verify.relu.geometry.surds import as_fraction
from verify.relu.regional.interpolant import Hat, interpolate
from verify.relu.regional.mesh import Mesh
from verify.relu.regional.models import LARGEST, TaylorModel, model_of
from verify.relu.regional.ridges import RidgeFunction, ridge_of


@dataclass(frozen=True)
class AffinePatch:
    """A part of the cell on which the regional network is affine."""

    region: Polytope
    network: Affine
    model: TaylorModel


@dataclass(frozen=True)
class Hinges:
    """start + the sum of bend * relu(side * (form - knot))."""

    start: Affine
    form: Affine
    bends: tuple[tuple[int, fmpq, fmpq], ...]  # (side, knot, bend)


@dataclass(frozen=True)
class RegionalNetwork:
    """``error`` bounds |g - f| on the cell, and ``peak`` bounds |f| there."""

    shape: Affine | Hinges | tuple[Hat, ...]
    patches: tuple[AffinePatch, ...]
    error: fmpq
    peak: fmpq

    def __call__(self, inputs: Sequence[Value]) -> Value:
        """g, of numbers, formulas or a circuit's signals."""
        shape = self.shape
        if isinstance(shape, Affine):
            return affine(shape, inputs)
        if isinstance(shape, Hinges):
            t = affine(shape.form, inputs)
            hinges = [as_fraction(bend) * relu(side * (t - as_fraction(knot))) for side, knot, bend in shape.bends]
            return total([affine(shape.start, inputs), *hinges])
        return total([as_fraction(h.height) * hat(list(map(_offset, inputs, h.centre, h.widths))) for h in shape])


def _offset(x: Value, centre: fmpq, width: fmpq) -> Value:
    return (x - as_fraction(centre)) * as_fraction(1 / width)


def approximate(mesh: Mesh) -> RegionalNetwork:
    """A network within ``mesh.eps`` of the formula on the cell. A failure's message continues "the formula ..."."""
    regional = _single_piece(mesh)
    if regional is None:
        ridge = ridge_of(mesh.formula, mesh.names)
        regional = _from_hinges(mesh, ridge) if ridge else _from_hats(mesh)
    if regional.peak > LARGEST:
        raise InputError("exceeds the limit of 1e100; rescale it")
    return regional


def is_affine(mesh: Mesh) -> bool:
    """Whether one affine function does, to far better than eps."""
    return _single_piece(mesh) is not None


def _single_piece(mesh: Mesh) -> RegionalNetwork | None:
    model = model_of(mesh.formula, mesh.names, mesh.region, order=1)
    if model is None or model.error > mesh.goal:
        return None
    peak = max(map(abs, model.bounds(mesh.region)))
    return RegionalNetwork(model.tangent, (AffinePatch(mesh.region, model.tangent, model),), model.error, peak)


def _from_hats(mesh: Mesh) -> RegionalNetwork:
    pieces, hats, error = interpolate(mesh)
    patches = tuple(AffinePatch(element.region, network, element.certain_model) for element, network in pieces)
    return RegionalNetwork(tuple(hats) or patches[0].network, patches, error, mesh.peak())


def _from_hinges(mesh: Mesh, ridge: RidgeFunction) -> RegionalNetwork:
    form = ridge.form
    reach = list(map(form, mesh.region.vertices))
    line = Mesh(
        ridge.profile, (ridge.name,), Polytope.simplex(((min(reach),), (max(reach),))), (), mesh.eps, mesh.dimension
    )
    pieces, _, error = interpolate(line)
    pieces.sort(key=lambda piece: min(piece[0].corners))
    knots = [min(element.corners)[0] for element, _ in pieces[1:]]
    turns = [right.gradient[0] - left.gradient[0] for (_, left), (_, right) in pairwise(pieces)]
    # The hinges open away from the flattest piece, so that steep ones near an end do not cancel in doubles.
    flattest = min(range(len(pieces)), key=lambda k: abs(pieces[k][1].gradient[0]))
    bends = tuple((1 if k >= flattest else -1, knots[k], bend) for k, bend in enumerate(turns) if bend)
    patches = tuple(
        AffinePatch(slab, network.after(form), element.certain_model.after(form))
        for slab, (element, network) in zip(_slabs(mesh.region, form, knots), pieces, strict=True)
    )
    return RegionalNetwork(Hinges(patches[flattest].network, form, bends), patches, error, line.peak())


def _slabs(region: Polytope, form: Affine, knots: Sequence[fmpq]) -> Iterator[Polytope]:
    """The region cut at each knot, all of which lie strictly inside the form's range."""
    if not knots:
        yield region
        return
    middle = len(knots) // 2
    below, above = region.split(form - form.level(knots[middle]))
    assert below
    assert above
    yield from _slabs(below, form, knots[:middle])
    yield from _slabs(above, form, knots[middle + 1 :])
