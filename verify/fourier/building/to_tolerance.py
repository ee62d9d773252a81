"""Search in floating point, certify the network as stored, and try again with less slack if the certificate fails."""

import math
from dataclasses import replace
from fractions import Fraction

from verify.arithmetic import decimal_text
from verify.fourier.building.built import Built, ToleranceNotMet
from verify.fourier.building.fitting import Candidate, FitGoal
from verify.fourier.building.jump_windows import JumpWindow, certified_overshoot
from verify.fourier.building.least_squares import LEAST_IN_DOUBLES
from verify.fourier.building.scaled_target import LEAST_TOLERANCE, ScaledTarget
from verify.fourier.building.search import calmest, closest, grown, most_neurons, nearest_miss, smallest
from verify.fourier.errors.certification import Certifier
from verify.targets import Target

_ATTEMPTS = 4


def to_tolerance(target: Target, tolerance: Fraction, overshoot: Fraction, digits: int, *, insist: bool) -> Built:
    """Unless told to ``insist``, a network that misses only the overshoot is accepted when nothing better is found."""
    problem = ScaledTarget.of(target, tolerance, float(overshoot))
    goal = problem.goal
    for _ in range(_ATTEMPTS):
        found = _searched(problem, goal)
        fit = found if found.is_good else nearest_miss(found)
        built = _certified(problem, calmest(fit), fit.depth, digits)
        is_promising = found.is_good and found.goal.tolerance == goal.tolerance > LEAST_TOLERANCE
        if is_promising and not _meets(built, tolerance, overshoot):
            built = _certified(problem, calmest(fit), fit.depth + 1, digits)
        if _meets(built, tolerance, overshoot):
            return built
        if not is_promising:
            break
        if built.error.upper > tolerance:
            goal = replace(goal, tolerance=goal.tolerance / 2)
        else:
            goal = replace(goal, overshoot=goal.overshoot * 0.7, fineness=3 * goal.fineness)
    if built.error.upper <= tolerance and not insist:
        return built
    raise ToleranceNotMet(
        _shortfall(built, tolerance, overshoot, at_floor=fit.goal.tolerance <= LEAST_TOLERANCE), built
    )


def to_width(target: Target, width: int, overshoot: Fraction, digits: int, *, insist: bool) -> Built:
    """About the least error with this many neurons in the last layer, down to what doubles can fit."""
    problem = ScaledTarget.of(target, Fraction(0), float(overshoot))
    goal = FitGoal(replace(problem.goal.sampler, digits=13), LEAST_IN_DOUBLES, problem.goal.overshoot)
    misses = []
    for _ in range(_ATTEMPTS):
        fit = closest(problem.staircase(problem.places), goal, width)
        built = _certified(replace(problem, goal=goal), calmest(fit), fit.depth, digits)
        if _is_calm(built, overshoot):
            return built
        misses.append(built)
        if not fit.is_good:
            break
        goal = replace(goal, overshoot=goal.overshoot * 0.7, fineness=3 * goal.fineness)
    if not insist:
        return misses[0]
    best = min(misses, key=lambda miss: miss.overshoot.upper)
    raise ToleranceNotMet(f"{_shortfall(best, best.error.upper, overshoot, at_floor=False)}, or a wider layer", best)


def _is_calm(built: Built, overshoot: Fraction) -> bool:
    return built.relative_overshoot is None or built.relative_overshoot.upper <= overshoot


def _meets(built: Built, tolerance: Fraction, overshoot: Fraction) -> bool:
    return built.error.upper <= tolerance and _is_calm(built, overshoot)


def _searched(problem: ScaledTarget, goal: FitGoal) -> Candidate:
    """The smallest good fit, or else the nearest miss."""
    staircase = problem.staircase(problem.places)
    in_doubles = replace(goal, tolerance=max(goal.tolerance, LEAST_IN_DOUBLES))
    found = grown(staircase, in_doubles, most_neurons(in_doubles))
    if found.is_good and goal.tolerance < LEAST_IN_DOUBLES:
        if found.neurons > most_neurons(goal):
            return found
        found = grown(staircase, goal, most_neurons(goal), least=found.neurons // 2)
    if not found.is_good or goal.tolerance <= LEAST_TOLERANCE:
        return found
    best = smallest(found)
    # Kinks and tiny jumps may be too mild to be worth their steps.
    sides, negligible = goal.sampler.one_sided(problem.places), min(goal.tolerance, goal.overshoot)
    jumps = [place for place, (a, b) in zip(problem.places, sides, strict=True) if abs(a - b) > negligible]
    if len(jumps) < len(problem.places) and goal.tolerance >= LEAST_IN_DOUBLES:
        fewer_steps, most = problem.staircase(jumps), min(_total(best), most_neurons(goal))
        if grown(fewer_steps, goal, most, least=most).is_good:
            return min(best, smallest(grown(fewer_steps, goal, most)), key=_total)
    return best


def _total(fit: Candidate) -> int:
    return fit.network(fit.depth).neurons


def _certified(problem: ScaledTarget, fit: Candidate, depth: int, digits: int) -> Built:
    stairs, target = fit.basis.staircase, problem.target
    certifier = Certifier(problem.stored(fit, depth), target)
    error = certifier.error(2, digits=digits, head_start=max(-math.floor(math.log2(fit.goal.tolerance)) - 16, 0))
    points = dict(zip(problem.places, target.break_points, strict=True))
    reaches = (Fraction(2**log_width) for log_width in stairs.log_widths(depth))
    transitions = [JumpWindow(points[place], place, reach) for place, reach in zip(stairs.jumps, reaches, strict=True)]
    return Built(certifier.network, target, error, certified_overshoot(certifier, transitions, digits), digits)


def _shortfall(built: Built, tolerance: Fraction, overshoot: Fraction, *, at_floor: bool) -> str:
    reached = f"the best error reached is {built.error.text(3)}, with {built.network.neurons} neurons"
    if built.error.upper <= tolerance and built.relative_overshoot:
        wanted, found = decimal_text(overshoot, 3), built.relative_overshoot.text(3)
        return f"the overshoot is {found} of the range, not {wanted}; {reached}. Allow more overshoot"
    cause = (
        f"Fits stop at {LEAST_TOLERANCE:g} of the target's size"
        if at_floor
        else "A root singularity, a narrow peak, fast oscillation or a tight overshoot needs too wide a last layer"
    )
    return f"the tolerance {decimal_text(tolerance, 3)} was not met; {reached}. {cause}; ask for a larger tolerance"
