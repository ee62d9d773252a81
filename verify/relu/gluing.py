"""Build the note's network for a problem, and certify its error."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import Any

from verify.arithmetic import Enclosure, ball, decimal_text, enclose, precision
from verify.arithmetic.recording import as_result_of
from verify.errors import InputError, NotReached
from verify.files import PathLike
from verify.formula import Expr, ExprLike, as_expr, enclosed, to_fmpq
from verify.relu.error_bounds import integral_bound, note_peak, sharp_peak
from verify.relu.geometry.arrangement import NARROWEST
from verify.relu.geometry.polytopes import Affine
from verify.relu.geometry.surds import Surd, as_fraction
from verify.relu.glued_construction import GluedConstruction
from verify.relu.integration.error_integral import error_integral, real_power
from verify.relu.network import ReluNetwork
from verify.relu.problem import Problem
from verify.relu.problem_cells import ProblemCell, cells_of, involved_axes
from verify.relu.regional.mesh import Mesh
from verify.relu.regional.regional_network import RegionalNetwork, approximate, is_affine
from verify.relu.storage import save_network
from verify.typed import typed

_EPS_SHARE, _ETA_SHARE = Fraction(7, 10), Fraction(1, 100)  # of the tolerance, as a root mean over the box
_SHORT_FRACTION, _SIMPLE_DENOMINATOR = 10**30, 10**6
_DIGITS = 30


@dataclass(frozen=True)
class Glued:
    """A network and its certificate. ``error`` and the bounds are L^p norms.

    ``integral`` is the error's p-th power, ``B`` bounds |f|, and ``regional_error`` bounds |g_j - f| on every cell.
    """

    network: ReluNetwork
    construction: GluedConstruction
    eps: Fraction
    B: Fraction
    regional_error: Fraction
    strip_volume: Surd
    integral: Enclosure
    error: Enclosure
    bound: Enclosure
    sharp_bound: Enclosure

    @property
    def problem(self) -> Problem:
        return self.construction.problem

    @property
    def delta(self) -> Fraction:
        return self.construction.delta

    @property
    def eta(self) -> Fraction:
        return self.construction.eta

    @property
    def exact(self) -> Fraction | None:
        """The integral of |network - f|^p, where it is known exactly."""
        return None if self.integral.width else self.integral.lower

    @typed
    def regional(self, cell: str, *coordinates: ExprLike) -> Expr:
        """The network g_j of the cell with this sign pattern, before clipping, as a formula."""
        construction = self.construction
        for candidate, regional in zip(construction.cells, construction.regionals, strict=True):
            if candidate.label == cell:
                return as_expr(regional([as_expr(coordinates[k]) for k in construction.axes]))
        raise InputError(f'there is no cell "{cell}"')

    def __repr__(self) -> str:
        return f"Glued(error={self.error.text()}, bound={self.bound.text()}, network={self.network})"

    def to_json(self) -> dict[str, Any]:
        network, exact = self.network, self.exact
        settings = {"p": self.problem.p, "delta": self.delta, "eps": self.eps, "eta": self.eta, "B": self.B}
        return {
            **{name: getattr(self, name).to_json() for name in ("error", "bound", "sharp_bound", "integral")},
            **({"exact": str(exact)} if exact is not None and _is_short(exact) else {}),
            **{name: str(value) for name, value in settings.items()},
            "gate": self.problem.gate,
            "cells": len(self.construction.cells),
            "strip_volume": self.strip_volume.enclosure().to_json(),
            **{name: getattr(network, name) for name in ("depth", "width", "neurons", "size")},
            "largest_weight": decimal_text(network.largest_weight, 15, ROUND_CEILING),
        }

    def save(self, path: PathLike) -> None:
        """Write the network, with this certificate beside the weights."""
        save_network(self.network, path, notes={"certificate": self.to_json()})


@typed
def glue(problem: Problem | PathLike | None = None, /, **settings: Any) -> Glued:
    """The network for a `Problem`, for a TOML file (whose keys the settings replace), or for the settings alone.

    >>> glue(planes=["x = 0"], cells={"-": -1, "+": 1}, delta="3/10").exact
    Fraction(1, 5)
    """
    if problem is None:
        problem = Problem.of(**settings)
    elif not isinstance(problem, Problem):
        problem = Problem.load(problem, **settings)
    elif settings:
        raise InputError("a Problem is complete; pass the settings to Problem.of")
    axes = involved_axes(problem)
    cells = tuple(cells_of(problem, axes))
    eps, eta = _error_levels(problem, axes, cells)
    regionals = tuple(_regional(problem, axes, cell, eps) for cell in cells)
    B = as_fraction(max(regional.peak for regional in regionals))
    B = B if B.denominator < _SIMPLE_DENOMINATOR else _rounded(B, 10, ROUND_CEILING)
    peak = note_peak(len(cells), B, eps, eta)
    best_peak = sharp_peak(B, eps, eta) if problem.gate == "theorem" else peak
    delta = problem.delta or _widest_delta(problem, best_peak, eps, eta)
    construction = GluedConstruction(problem, axes, cells, regionals, delta, eta, B + eps)
    network = construction.network()
    volume = problem.arrangement.strip_volume(delta)
    bound, sharp_bound = (_bound(problem, volume, value, eps, eta) for value in (peak, best_peak))
    integral = _integral(construction)
    error = _root(integral, problem.p)
    if problem.tolerance is not None and error.upper > problem.tolerance:
        raise NotReached(f"the error is {error.text()}, above the tolerance; leave delta, eps and eta to be chosen")
    regional_error = as_fraction(max(regional.error for regional in regionals))
    glued = Glued(network, construction, eps, B, regional_error, volume, integral, error, bound, sharp_bound)
    return as_result_of("glue", _settings(problem), glued)


def _settings(problem: Problem) -> dict[str, Any]:
    """The problem as data, since a recipe never names a file."""
    return {
        "planes": [(plane.normal, plane.offset) for plane in problem.planes],
        "cells": dict(problem.cells),
        **{name: getattr(problem.arrangement, name) for name in ("dimension", "radius")},
        **{name: getattr(problem, name) for name in ("delta", "eps", "eta", "p", "tolerance", "gate")},
    }


def _is_short(value: Fraction) -> bool:
    return max(abs(value.numerator), value.denominator) < _SHORT_FRACTION


def _rounded(value: Fraction, digits: int, rounding: str = ROUND_FLOOR) -> Fraction:
    return Fraction(decimal_text(value, digits, rounding))


def _root(integral: Enclosure, p: Fraction) -> Enclosure:
    with precision(4 * _DIGITS):
        lower, upper = real_power(ball(integral.lower), 1 / p)[0], real_power(ball(integral.upper), 1 / p)[1]
    return Enclosure(Enclosure.from_arb(lower).lower, Enclosure.from_arb(upper).upper)


def _mesh(axes: tuple[int, ...], cell: ProblemCell, eps: Fraction) -> Mesh:
    walls = tuple(wall for wall in cell.walls if not all(map(wall, cell.region.vertices)))
    return Mesh(cell.formula, tuple(f"x{k + 1}" for k in axes), cell.region, walls, to_fmpq(eps), len(axes))


def _error_levels(problem: Problem, axes: tuple[int, ...], cells: tuple[ProblemCell, ...]) -> tuple[Fraction, Fraction]:
    """eps and eta: as given, or else zero, or with a tolerance a share of it."""
    eps, eta = problem.eps or Fraction(0), problem.eta or Fraction(0)
    if problem.tolerance is not None:
        level = problem.tolerance / _root(Enclosure.exactly(problem.arrangement.box_volume), problem.p).upper
        if problem.eps is None and not all(is_affine(_mesh(axes, cell, eps)) for cell in cells):
            eps = _rounded(level * _EPS_SHARE, 2)
        if problem.eta is None:
            eta = _rounded(level * _ETA_SHARE, 2)
    return eps, eta


def _regional(problem: Problem, axes: tuple[int, ...], cell: ProblemCell, eps: Fraction) -> RegionalNetwork:
    try:
        regional = approximate(_mesh(axes, cell, eps))
    except (InputError, NotReached) as failure:
        raise type(failure)(f'in the cell "{cell.label}", the formula {cell.formula} {failure}') from failure
    if problem.gate == "one-sided" and not isinstance(regional.shape, Affine):
        raise InputError(f"the one-sided gate uses each formula beyond its cell, so {cell.formula} must be affine")
    return regional


def _bound(problem: Problem, volume: Surd, peak: Expr, eps: Fraction, eta: Fraction) -> Enclosure:
    strips = enclosed("A", volume.enclosure(_DIGITS))
    power = integral_bound(box=problem.arrangement.box_volume, strips=strips, peak=peak, eps=eps, eta=eta, p=problem.p)
    return _root(enclose(power, digits=_DIGITS - 5), problem.p)


def _widest_delta(problem: Problem, peak: Expr, eps: Fraction, eta: Fraction) -> Fraction:
    """The largest of 1, 2, 5 times a power of ten for which the sharp bound meets the tolerance."""
    arrangement, tolerance = problem.arrangement, problem.tolerance
    assert tolerance is not None

    def too_wide(step: int) -> bool:
        volume = arrangement.strip_sum(_ladder(step))  # at least the union's, and far cheaper
        return _bound(problem, volume, peak, eps, eta).upper > tolerance

    steps = [step for step in range(-600, 150) if NARROWEST <= _ladder(step) <= arrangement.radius]
    if not (fitting := bisect_left(steps, True, key=too_wide)):
        raise NotReached("no delta down to 1e-200 meets the tolerance; lower eps and eta, or raise the tolerance")
    return _ladder(steps[fitting - 1])


def _ladder(step: int) -> Fraction:
    return (1, 2, 5)[step % 3] * Fraction(10) ** (step // 3)


def _integral(construction: GluedConstruction) -> Enclosure:
    arrangement = construction.problem.arrangement
    unused = (2 * arrangement.radius) ** (arrangement.dimension - len(construction.axes))
    integral = error_integral(construction.pieces(), construction.problem.p)
    return Enclosure(integral.lower * unused, integral.upper * unused)
