"""The search for a small last layer: grow it until it fits, then change its shape and drop neurons while it does."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from verify.fourier.building.basis import Basis
from verify.fourier.building.fitting import Fit, Goal, fit, shaped
from verify.fourier.building.least_squares import LEAST_IN_DOUBLES
from verify.fourier.building.staircase import Staircase

Shape = tuple[float, float, float]  # a basis's slope, share and reach

# A steep carrier turns the staircase into a small shift of phase, which passes a kink with almost no overshoot.
# With no carrier, the network is a smooth function plus steps.
_CHOICES = ((0, 0.5, 1, 2, 4, 8, 16, 64), (0, 0.12, 0.25, 0.5, 0.75, 0.9), (1, 1.1, 1.3, 2, 4))
_STARTS: tuple[Shape, ...] = ((2, 0.25, 2), (4, 0.5, 1.3), (8, 0, 2), (64, 0.5, 2), (16, 0.5, 1.1), (0, 0.75, 2))
_SMOOTH_STARTS: tuple[Shape, ...] = tuple((0, 1, reach) for reach in _CHOICES[2])
_GROWTH = 1.5
_CHEAP = {True: 96, False: 24}  # up to this size every shape is worth trying: in doubles, and in Arb
_MOST_NEURONS = {True: 1000, False: 200}


def most_neurons(goal: Goal) -> int:
    return _MOST_NEURONS[goal.tolerance >= LEAST_IN_DOUBLES]


def _is_cheap(size: int, goal: Goal) -> bool:
    return size <= _CHEAP[goal.tolerance >= LEAST_IN_DOUBLES]


def _fit(staircase: Staircase, size: int, shape: Shape, goal: Goal) -> Fit:
    slope, share, reach = shape
    return fit(Basis(staircase, size, slope=slope, share=share, reach=reach), goal)


def _shape(basis: Basis) -> Shape:
    return basis.slope, basis.share, basis.reach


def _starts(staircase: Staircase) -> tuple[Shape, ...]:
    return _STARTS if staircase.jumps else _SMOOTH_STARTS


def _neighbours(basis: Basis) -> Iterator[Shape]:
    shape = _shape(basis)
    for axis in range(3) if basis.staircase.jumps else [2]:
        place = _CHOICES[axis].index(shape[axis])
        for value in _CHOICES[axis][max(place - 1, 0) : place + 2]:
            yield (*shape[:axis], value, *shape[axis + 1 :])  # type: ignore[misc]


def grown(staircase: Staircase, goal: Goal, most: int, *, least: int = 0) -> Fit:
    """The first good fit on a ladder of sizes, or else the best with ``most`` neurons."""
    size, shapes = least, _starts(staircase)
    while True:
        fits = sorted((_fit(staircase, size, shape, goal) for shape in shapes), key=lambda found: found.misfit)
        if fits[0].is_good or size >= most:
            return fits[0]
        size = min(math.ceil(size * _GROWTH + 1), most)
        if not _is_cheap(size // 2, goal):
            shapes = tuple(_shape(found.basis) for found in fits[:3])


def smallest(good: Fit) -> Fit:
    """A fit with as few neurons as can be found, starting from a good one."""
    best, tried = _shrunk(good), {_shape(good.basis)}
    while best.neurons:
        basis = best.basis
        candidates = [*_neighbours(basis), *(_starts(basis.staircase) if _is_cheap(basis.size, best.goal) else ())]
        if (shape := next((shape for shape in candidates if shape not in tried), None)) is None:
            break
        tried.add(shape)
        if (rival := _fit(basis.staircase, basis.size - 1 - basis.size // 50, shape, best.goal)).is_good:
            best = _shrunk(rival)
    return _pruned(best)


def _shrunk(good: Fit) -> Fit:
    """Bisection on the size, to within 2%."""
    too_few = int(good.neurons / _GROWTH) - 2 if good.neurons > 12 else -1
    while good.neurons - too_few > 1 + good.neurons // 50:
        middle = fit(replace(good.basis, size=(too_few + good.neurons) // 2), good.goal)
        good, too_few = (middle, too_few) if middle.is_good else (good, middle.neurons)
    return good


def _pruned(good: Fit) -> Fit:
    """Drop the neurons that matter least, in batches that halve at each failure."""
    batch = max(good.neurons // 4, 1)
    while good.neurons and batch > good.neurons // 100:
        least = np.argsort(good.solution.importance())[:batch]
        dropped = good.basis.dropped | {good.basis.kept[index] for index in least}
        thinner = fit(replace(good.basis, dropped=dropped), good.goal)
        good, batch = (thinner, batch) if thinner.is_good else (good, batch // 2)
    return good


def calmest(good: Fit) -> Fit:
    """Spend any freedom that is left on a smaller overshoot, so long as that costs no depth."""
    best = good
    for _ in range(8 if good.basis.staircase.jumps else 0):
        calmer = shaped(best.basis, replace(best.goal, overshoot=best.goal.overshoot / 2), best.solution)
        if not calmer.is_good or calmer.depth > good.depth:
            break
        best = calmer
    return best


def closest(staircase: Staircase, goal: Goal, size: int, shapes: tuple[Shape, ...] = ()) -> Fit:
    """The good fit of this size with about the least tolerance, if that is no less than the goal's."""
    shapes = shapes or _starts(staircase)
    while True:
        best = min((_fit(staircase, size, shape, goal) for shape in shapes), key=lambda found: found.misfit)
        if best.is_good or goal.tolerance > 1e3:
            return best
        factor = max(best.solution.misfit, 1) * 1.25 if best.misfit < 1.1 * best.solution.misfit else 2
        goal = replace(goal, tolerance=goal.tolerance * factor)


def loosened(failed: Fit) -> Fit:
    """The best that a basis can do when it misses its goal."""
    return closest(failed.basis.staircase, failed.goal, failed.basis.size, (_shape(failed.basis),))
