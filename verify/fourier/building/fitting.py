"""One fit of the last layer: as close to the target as it can be while its transitions stay within bounds."""

import math
from dataclasses import dataclass

import numpy as np

from verify.fourier.building.basis import Basis
from verify.fourier.building.least_squares import Solution, solve
from verify.fourier.building.nodes import NodeChooser
from verify.fourier.network.doubles import Array
from verify.fourier.network.network import FourierNetwork
from verify.kernel.caching import cached_property

FITS_BELOW = 0.9  # the misfit allowed, which leaves part of the tolerance to the transitions
_AIM, _ACCEPT, _GIVE = 0.85, 0.95, 0.01  # parts of the overshoot allowed; a peak can fall between two points
_ROUNDS = 16
_FAR = 2  # a misfit that is not worth knowing closely


@dataclass(frozen=True)
class FitGoal:
    """On [-1, 1], in units of the target's size."""

    sampler: NodeChooser
    tolerance: float
    overshoot: float
    fineness: int = 1

    @property
    def largest_amplitude(self) -> float:
        """Large amplitudes cost accuracy in doubles, but a kink needs them for a small overshoot."""
        return min(max(100, 1 / self.overshoot), 800)


@dataclass(frozen=True)
class Candidate:
    basis: Basis
    goal: FitGoal
    solution: Solution
    shift: Array
    misfit: float

    @property
    def is_good(self) -> bool:
        return self.misfit <= FITS_BELOW

    @property
    def neurons(self) -> int:
        return len(self.basis.kept)

    @cached_property
    def _transition_squares(self) -> Array:
        """The squared L2 error of each transition, if its width were 1."""
        staircase = self.basis.staircase
        t, step = np.linspace(-2, 2, 4000, retstep=True)
        rise = staircase.profile(t)
        passages = (self.solution.passage + self.solution.response @ self.shift).reshape(len(staircase.jumps), -1)
        grid = self.basis.rise
        strays = [np.interp(rise, grid, passage) - np.where(t < 0, passage[0], passage[-1]) for passage in passages]
        return np.square(strays).sum(axis=1) * step

    @cached_property
    def depth(self) -> int:
        """The least depth of the staircase at which the transitions fit in what is left of the tolerance."""
        staircase = self.basis.staircase
        depth, left = staircase.least_depth, (0.97 - min(self.misfit, FITS_BELOW) ** 2) * self.goal.tolerance**2
        while staircase.jumps and self._transition_squares @ 2 ** staircase.log_widths(depth) > left:
            depth += 1
        return depth

    def network(self, depth: int) -> FourierNetwork:
        return self.basis.network(self.solution.amplitudes(self.shift), depth)


def fit(basis: Basis, goal: FitGoal) -> Candidate:
    return shaped(basis, goal, solve(basis, goal.sampler, goal.tolerance, goal.largest_amplitude))


def shaped(basis: Basis, goal: FitGoal, solution: Solution) -> Candidate:
    """Shift the least-squares solution as little as will bring each transition between its one-sided values.

    Bounds are imposed at the worst points so far, and more are added until all hold.
    """
    shift, misfit = np.zeros(solution.response.shape[1]), solution.misfit
    ends = np.sort(goal.sampler.one_sided(basis.staircase.jumps))
    low, high = np.repeat(ends, len(solution.passage) // max(len(ends), 1), axis=0).T
    strays = np.concatenate([low - solution.passage, solution.passage - high]) / goal.overshoot
    relief = np.vstack([solution.response, -solution.response]) / goal.overshoot
    watched = np.zeros(len(strays), dtype=bool)
    for _ in range(_ROUNDS):
        now = strays - relief @ shift
        if misfit > FITS_BELOW or now.max(initial=0) <= _ACCEPT:
            return Candidate(basis, goal, solution, shift, misfit)
        watched |= (now > _AIM) & (now >= np.roll(now, 1)) & (now >= np.roll(now, -1))
        rows, floors = relief[watched], strays[watched] - _AIM
        length = (floors / np.hypot(np.linalg.norm(rows, axis=1), _GIVE)).max()  # what one bound alone would take
        if length <= _FAR:
            shift, length = _shortest(rows, floors)
        misfit = math.hypot(solution.misfit, length)
    return Candidate(basis, goal, solution, shift, max(misfit, 1))


def _shortest(rows: Array, floors: Array) -> tuple[Array, float]:
    """The shortest z with rows @ z >= floors, and its length, by Lawson and Hanson's reduction to non-negative least
    squares. Each bound may give a little, at a price in length, so that there is always an answer."""
    from scipy.optimize import nnls

    system = np.vstack([rows.T, _GIVE * np.eye(len(floors)), floors])
    system /= np.linalg.norm(system, axis=0)
    wanted = np.eye(1, len(system), len(system) - 1).ravel()
    residual = system @ nnls(system, wanted, maxiter=100 * len(floors))[0] - wanted
    shortest = residual[:-1] / max(-residual[-1], 1e-12)
    return shortest[: rows.shape[1]], float(np.linalg.norm(shortest)) if -residual[-1] > 1e-12 else 1e6
