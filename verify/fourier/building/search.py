"""The search for a small last layer: grow it until it fits, then change its shape and drop neurons while it does."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from verify.fourier.building.basis import Basis
from verify.fourier.building.fitting import FITS_BELOW, Candidate, FitGoal, fit, shaped
from verify.fourier.building.least_squares import LEAST_IN_DOUBLES, solve
from verify.fourier.building.staircase import Staircase

Shape = tuple[float, float, float]  # a basis's slope, share and reach

# A steep carrier turns the staircase into a small shift of phase, which passes a kink with almost no overshoot.
# With no carrier, the network is a smooth function plus steps.
_CHOICES = ((0, *(2.0**k for k in range(-1, 14))), (0, 0.12, 0.25, 0.5, 0.75, 0.9), (1, 1.1, 1.3, 2, 4))
_SMOOTH_STARTS: tuple[Shape, ...] = tuple((0, 1, reach) for reach in _CHOICES[2])
_GROWTH = 1.5
_HOPELESS = 1e3  # a tolerance at which a fit that still fails does so by its overshoot
_CHEAP = {True: 96, False: 16}  # up to this size a fit takes little time: in doubles, and in Arb
_MOST_NEURONS = {True: 1000, False: 200}


def most_neurons(goal: FitGoal) -> int:
    return _MOST_NEURONS[goal.tolerance >= LEAST_IN_DOUBLES]


def _is_cheap(size: int, goal: FitGoal) -> bool:
    return size <= _CHEAP[goal.tolerance >= LEAST_IN_DOUBLES]


def _basis(staircase: Staircase, size: int, shape: Shape, goal: FitGoal) -> Basis:
    slope, share, reach = shape
    return Basis(staircase, size, slope=slope, share=share, reach=reach, fineness=goal.fineness)


def _fit(staircase: Staircase, size: int, shape: Shape, goal: FitGoal) -> Candidate:
    return fit(_basis(staircase, size, shape, goal), goal)


def _rung(staircase: Staircase, size: int, shapes: Iterable[Shape], goal: FitGoal) -> list[Candidate]:
    """The best first. Shaping wide layers is dear, so it starts with the closest and stops at the first good one."""
    bases = [_basis(staircase, size, shape, goal) for shape in shapes]
    solved = [(basis, solve(basis, goal.sampler, goal.tolerance, goal.largest_amplitude)) for basis in bases]
    fits = []
    for basis, solution in sorted(solved, key=lambda pair: pair[1].misfit):
        fits.append(shaped(basis, goal, solution))
        if fits[-1].is_good and not _is_cheap(size, goal):
            break
    return sorted(fits, key=lambda found: found.misfit)


def _shape(basis: Basis) -> Shape:
    return basis.slope, basis.share, basis.reach


def _even_slope(staircase: Staircase) -> int:
    """The slope at which a piece is about as long in z as a gap."""
    return 2 ** round(math.log2(len(staircase.heights)))


def _for_kinks(staircase: Staircase, goal: FitGoal) -> Shape:
    """Its branches have the same top frequency, so each can cancel the other. It is the slowest to converge, but
    among many kinks the only shape that keeps to the overshoot."""
    steepness = 2 ** min(max(-math.floor(math.log2(2 * goal.overshoot)), 5), 9)
    return min(_even_slope(staircase) * steepness, _CHOICES[0][-1]), 0.5, 1.1


def _starts(staircase: Staircase, goal: FitGoal) -> tuple[Shape, ...]:
    if not staircase.jumps:
        return _SMOOTH_STARTS
    even, for_kinks = _even_slope(staircase), _for_kinks(staircase, goal)
    steep = (2 * even, 0, 2), (4 * even, 0.5, 1.1), (for_kinks[0], 0.5, 2), for_kinks
    return (1, 0.5, 2), (2, 0.25, 2), (4, 0.5, 1.3), *steep, (0, 0.75, 2)


def _neighbours(basis: Basis) -> Iterator[Shape]:
    shape = _shape(basis)
    for axis in range(3) if basis.staircase.jumps else [2]:
        place = _CHOICES[axis].index(shape[axis])
        for value in _CHOICES[axis][max(place - 1, 0) : place + 2]:
            yield (*shape[:axis], value, *shape[axis + 1 :])  # type: ignore[misc]


def _rivals(best: Candidate) -> Iterator[Shape]:
    """The smaller the layer, the further afield it is worth looking."""
    yield from _neighbours(best.basis)
    if _is_cheap(best.neurons, best.goal):
        yield from _starts(best.basis.staircase, best.goal)
    if _is_cheap(2 * best.neurons, best.goal) and best.basis.staircase.jumps:
        yield from product((0, 0.5, 1, 2, 4, 16, 64, 256), (0, 0.25, 0.5, 0.75), (1.3, 2, 4))


def grown(staircase: Staircase, goal: FitGoal, most: int, *, least: int = 0) -> Candidate:
    """The first good fit on a ladder of sizes, or else the last, with at most ``most`` neurons."""
    size, shapes, before = least, _starts(staircase, goal), None
    while True:
        fits = _rung(staircase, size, shapes, goal)
        if fits[0].is_good or size >= most or (before and _is_too_slow(before, fits[0], most)):
            return fits[0]
        size, before = min(math.ceil(size * _GROWTH + 1), most), fits[0]
        if not _is_cheap(size // 2, goal):
            shapes = tuple(
                _shape(found.basis) for found in sorted(fits, key=_promise)[: 2 + 2 * _is_cheap(size // 5, goal)]
            )
            if any(found.solution.misfit <= FITS_BELOW for found in fits):  # only the overshoot is missed
                shapes = tuple(dict.fromkeys([_for_kinks(staircase, goal), *shapes[:-1]]))


def _promise(found: Candidate) -> tuple[float, float]:
    """Once only the overshoot is missed, steep carriers do best."""
    return max(found.solution.misfit, 1), -found.basis.slope


def _is_too_slow(before: Candidate, now: Candidate, most: int) -> bool:
    """Whether a wide fit is converging, but would miss even at twice its rate. One that has not begun to converge
    may still do so all at once, when it reaches the target's frequencies."""
    gain = math.log(before.solution.misfit / now.solution.misfit) if now.solution.misfit > 1 else 0
    hoped_for = 2 * gain * (most - now.neurons) / (now.neurons - before.neurons)
    return now.neurons > most // 4 and gain > 0.25 and hoped_for < math.log(now.solution.misfit)


def smallest(good: Candidate) -> Candidate:
    """A fit with as few neurons as can be found, starting from a good one."""
    best, tried = _shrunk(good), {_shape(good.basis)}
    while best.neurons:
        basis = best.basis
        if (shape := next((shape for shape in _rivals(best) if shape not in tried), None)) is None:
            break
        tried.add(shape)
        if (rival := _fit(basis.staircase, basis.size - 1 - basis.size // 50, shape, best.goal)).is_good:
            best = _shrunk(rival)
    return _pruned(best)


def _shrunk(good: Candidate) -> Candidate:
    """Bisection on the size, to within 2%."""
    too_few = -1 if _is_cheap(good.neurons, good.goal) else good.neurons // 2
    while good.neurons - too_few > 1 + good.neurons // 50:
        middle = fit(replace(good.basis, size=(too_few + good.neurons) // 2), good.goal)
        good, too_few = (middle, too_few) if middle.is_good else (good, middle.neurons)
    return good


def _pruned(good: Candidate) -> Candidate:
    """Drop the neurons that matter least, in batches that halve at each failure."""
    batch = max(good.neurons // 4, 1)
    while good.neurons and batch > good.neurons // 100:
        least = np.argsort(good.solution.importance())[:batch]
        dropped = good.basis.dropped | {good.basis.kept[index] for index in least}
        thinner = fit(replace(good.basis, dropped=dropped), good.goal)
        good, batch = (thinner, batch) if thinner.is_good else (good, batch // 2)
    return good


def calmest(good: Candidate) -> Candidate:
    """Spend any freedom that is left on a smaller overshoot, so long as that costs no depth."""
    best = good
    for _ in range(8 if good.basis.staircase.jumps else 0):
        calmer = shaped(best.basis, replace(best.goal, overshoot=best.goal.overshoot / 2), best.solution)
        if not calmer.is_good or calmer.depth > good.depth:
            break
        best = calmer
    return best


def _loosened(missed: Candidate) -> Candidate:
    """The same basis, with its tolerance raised until it fits."""
    while not missed.is_good and missed.goal.tolerance < _HOPELESS:
        factor = 1.25 * missed.misfit if missed.misfit == missed.solution.misfit else 2
        missed = fit(missed.basis, replace(missed.goal, tolerance=missed.goal.tolerance * factor))
    return missed


def nearest_miss(missed: Candidate) -> Candidate:
    """The same basis with the least tolerance that it can meet, and then with the least overshoot."""
    while missed.solution.misfit > FITS_BELOW / 2:
        missed = fit(missed.basis, replace(missed.goal, tolerance=missed.goal.tolerance * 3 * missed.solution.misfit))
    while not missed.is_good:
        missed = shaped(missed.basis, replace(missed.goal, overshoot=2 * missed.goal.overshoot), missed.solution)
    return missed


def closest(staircase: Staircase, goal: FitGoal, size: int) -> Candidate:
    """The fit of this size with about the least tolerance, down to the goal's."""
    fits: dict[Shape, Candidate] = {}
    shapes = _starts(staircase, goal)
    while True:
        fits |= {shape: _loosened(_fit(staircase, size, shape, goal)) for shape in shapes}
        best = min(fits.values(), key=lambda found: found.goal.tolerance * found.misfit)
        shapes = tuple(shape for shape in _neighbours(best.basis) if shape not in fits)
        if not (shapes and _is_cheap(size, goal)):
            return best
