"""The amplitudes that best follow the target, and the room that they leave for shaping the transitions.

The misfit is the length of the vector (L2 error / tolerance, amplitudes / their limit), so a misfit under 1 meets
both. Nothing here is rigorous: the network is certified afterwards.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb, arb_mat

from verify.arithmetic import bits_for, precision
from verify.fourier.building.basis import CARRIER_FREQUENCY, Basis
from verify.fourier.building.nodes import NodeChooser
from verify.fourier.network.doubles import Array
from verify.fourier.network.weights import WeightLike, as_weight, to_ball

LEAST_IN_DOUBLES = 2e-13  # of the target's size; a smaller tolerance is fitted in Arb


@dataclass(frozen=True)
class Solution:
    """The best amplitudes, and all others as a ``shift`` from them that adds |shift|^2 to the squared misfit."""

    misfit: float
    passage: Array  # the output at the basis's transition points
    response: Array  # of the passage, to a shift
    amplitudes: Callable[[Array], Sequence[WeightLike] | Array]
    importance: Callable[[], Array]  # what dropping each neuron would add to the squared misfit


def solve(basis: Basis, sampler: NodeChooser, tolerance: float, largest: float) -> Solution:
    """``largest`` limits the length of the vector of amplitudes."""
    return (_in_doubles if tolerance >= LEAST_IN_DOUBLES else _in_arb)(basis, sampler, tolerance, largest)


def _in_doubles(basis: Basis, sampler: NodeChooser, tolerance: float, largest: float) -> Solution:
    at = sampler.samples(basis.top_frequency, basis.staircase.jumps, basis.staircase.heights)
    count = 2 * len(basis.kept)
    system = np.column_stack([basis.matrix(at.x, at.levels), at.values - basis.offset(at.x, at.levels)])
    system *= at.scales[:, None] / tolerance
    triangle = np.asarray(np.linalg.qr(np.vstack([system, np.eye(count, count + 1) / largest]), mode="r"))
    factor, best = triangle[:count, :count], triangle[:count, count]
    x, levels = (points.ravel() for points in basis.transition_points())
    rows = basis.matrix(x, levels)

    def amplitudes(shift: Array) -> Array:
        return np.linalg.solve(factor, best + shift)

    def importance() -> Array:
        return _by_neuron(amplitudes(np.zeros(count)) ** 2 / (np.linalg.inv(factor) ** 2).sum(axis=1))

    passage = basis.offset(x, levels) + rows @ amplitudes(np.zeros(count))
    response = np.linalg.solve(factor.T, rows.T).T if len(x) else rows
    return Solution(abs(float(triangle[count, count])), passage, response, amplitudes, importance)


def _by_neuron(by_column: Array) -> Array:
    return by_column.reshape(2, -1).sum(axis=0)


def _in_arb(basis: Basis, sampler: NodeChooser, tolerance: float, largest: float) -> Solution:
    """Normal equations, with twice the digits. Only midpoints are used."""
    bits, count = 2 * bits_for(sampler.digits + 4), 2 * len(basis.kept)
    at = sampler.samples(basis.top_frequency, basis.staircase.jumps, basis.staircase.heights)
    x, levels = (points.ravel().tolist() for points in basis.transition_points())
    with precision(bits):
        row_at, system = _precise_rows(basis, bits), []
        points = sampler.precise_samples(basis.top_frequency)
        for (place, value), level, scale in zip(points, at.levels.tolist(), at.scales.tolist(), strict=True):
            *row, offset = row_at(place, level)
            system.append((arb_mat([[*row, offset - value]]) * (arb(scale) / tolerance)).entries())
        design = arb_mat(system).mid()
        gram = (design.transpose() * design).mid()
        ridge = arb(largest) ** -2
        normal = arb_mat([[gram[i, j] + (ridge if i == j else 0) for j in range(count)] for i in range(count)])
        inverse = normal.solve(arb_mat(np.eye(count).tolist()), algorithm="approx") if count else normal
        cross = arb_mat(count, 1, [gram[i, count] for i in range(count)])
        best = (-normal.solve(cross, algorithm="approx")).mid() if count else cross
        misfit = float(abs((gram[count, count] + (cross.transpose() * best)[0, 0]).mid()).sqrt())
        rows = [row_at(arb(place), level) for place, level in zip(x, levels, strict=True)]
        passing = arb_mat(len(rows), count, [entry for row in rows for entry in row[:-1]])
        directions = (inverse * passing.transpose()).mid()
        passage = _doubles(passing * best).ravel() + [float(row[-1]) for row in rows]
        strengths, modes = np.linalg.eigh(_doubles(passing * directions))
    felt = strengths > 1e-12 * strengths.max(initial=0)
    modes, strengths = modes[:, felt], np.sqrt(strengths[felt])

    def amplitudes(shift: Array) -> list[arb]:
        with precision(bits):
            moved = best + directions * arb_mat(len(rows), 1, (modes @ (shift / strengths)).tolist())
            return list(moved.mid().entries())

    def importance() -> Array:
        return _by_neuron(np.array([float(best[i, 0] ** 2 / inverse[i, i]) for i in range(count)]))

    return Solution(misfit, passage, modes * strengths, amplitudes, importance)


def _precise_rows(basis: Basis, bits: int) -> Callable[[arb, float], list[arb]]:
    """A row of the basis's matrix, followed by its offset."""
    on_x, on_z = ([to_ball(as_weight(frequency), bits) for frequency in side] for side in (basis.on_x, basis.on_z))
    carrier = to_ball(as_weight(basis.carrier_amplitude), bits)

    def row_at(x: arb, level: float) -> list[arb]:
        z = level + carrier * (CARRIER_FREQUENCY * x).sin()
        waves = [(frequency * t).sin_cos() for side, t in ((on_x, x), (on_z, z)) for frequency in side]
        return [*(sine for sine, _ in waves), *(cosine for _, cosine in waves), basis.unit * z]

    return row_at


def _doubles(matrix: arb_mat) -> Array:
    return np.array([float(entry) for entry in matrix.entries()]).reshape(matrix.nrows(), matrix.ncols())
