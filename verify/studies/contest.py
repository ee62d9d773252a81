"""Networks at a ladder of tolerances, and then every other method with as many parameters as each network has."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from verify.arithmetic import Enclosure, precision, to_fraction
from verify.arithmetic.recording import as_result_of, widened
from verify.classical.measuring import error_of
from verify.classical.methods import METHODS
from verify.classical.target_data import Approximant, TargetData
from verify.errors import InputError
from verify.formula import ZERO
from verify.fourier import Built, Construction, FourierNetwork, ToleranceNotMet, build, construct
from verify.measure import lp_norm
from verify.studies.comparison import DIGITS, NETWORK, PAPER, Comparison, Score
from verify.targets import Target

_DECADES = range(2, 13, 2)
_LARGE_NETWORK = 300  # parameters
_SMALL_BUDGETS = (5, 10, 20, 40)
_ORDERS = range(1, 7)
_TYPICAL_DEPTH = 30


def _default_tolerances(target: Target) -> list[Fraction]:
    """1e-2, 1e-4, ..., 1e-12, times the power of ten nearest to the target's norm."""
    norm = lp_norm(target, digits=1)
    decade = 0 if 0 in norm else round(math.log10(norm.upper.numerator) - math.log10(norm.upper.denominator))
    return [Fraction(10) ** (decade - step) for step in _DECADES]


def contest(
    target: Target, tolerances: Sequence[Fraction], progress: Callable[[int, int], None] = lambda done, total: None
) -> Comparison:
    """With no tolerances, a default ladder is climbed until the networks grow large.

    Any ladder stops at the first tolerance that is not met, and keeps the best network found for it.
    """
    ladder = sorted(tolerances or _default_tolerances(target), reverse=True)
    steps = len(ladder) + 1 + len(METHODS)
    progress(0, steps)
    networks: dict[int, Built] = {}
    for done, built in enumerate(_networks(target, ladder), 1):
        count = amplitudes(built.network)
        networks[count] = min(networks.get(count, built), built, key=lambda rival: rival.error.upper)
        progress(done, steps)
        if count > _LARGE_NETWORK and not tolerances:
            break
    spare = (size for size in _SMALL_BUDGETS if all(abs(size - count) > size / 5 for count in networks))
    budgets = sorted({*networks, *spare})

    problem = TargetData(target, budgets[-1])
    with precision(problem.bits):
        judge = _Judge(problem)
        entries = [judge.network(NETWORK.key, count, count, b.network, b.error) for count, b in networks.items()]
        for budget, count, construction in _constructions(target, budgets):
            detail = f"m = {construction.m}, W = {construction.W}" + (
                f", L = {construction.L}" if construction.L else ""
            )
            entries.append(
                judge.network(
                    PAPER.key, budget, count, construction.network(), construction.error(digits=DIGITS), detail
                )
            )
        for done, method in enumerate(METHODS, len(ladder) + 1):
            progress(done, steps)
            approximants = ((budget, method.approximate(problem, budget)) for budget in budgets if budget)
            entries += [judge.classical(method.key, budget, found) for budget, found in approximants if found]
    progress(steps, steps)
    return Comparison(target, tuple(entries), judge.floor, float(problem.floor))


def amplitudes(network: FourierNetwork) -> int:
    """The sines and cosines that the network uses, in all its layers. Like a series' frequencies, its own are free.

    >>> from verify.fourier import sign_network
    >>> amplitudes(sign_network(20))
    20
    """
    neurons = [neuron for layer in network.layers for neuron in layer.neurons]
    return sum(weight is not ZERO for neuron in neurons for weight in (neuron.sine, neuron.cosine))


def _networks(target: Target, tolerances: Sequence[Fraction]) -> Iterator[Built]:
    for tolerance in tolerances:
        try:
            yield build(target, tol=tolerance, digits=DIGITS)
        except ToleranceNotMet as failure:
            yield failure.best
            return


def _constructions(target: Target, budgets: Sequence[int]) -> Iterator[tuple[int, int, Construction]]:
    """For each budget, the paper's network with about the best m, W and L, and its count; none outside its class."""
    depth = _TYPICAL_DEPTH if target.break_points else None
    orders = [m for m in _ORDERS if _is_in_class(target, m, depth)]
    half_widths = sorted({round(2 ** (step / 3)) for step in range(3 * budgets[-1].bit_length())})

    @cache
    def width_term(m: int, W: int) -> float:
        return float(construct(target, m=m, W=W, L=depth).width_term(digits=1))

    @cache
    def depth_term(m: int) -> float:
        return float(construct(target, m=m, W=2, L=depth).depth_term(digits=1))

    for budget in budgets:
        candidates = []
        for m in orders:
            for W in (2 * half for half in half_widths):
                # The count of Section 5.2, with the W + 1 terms that G_W has.
                fixed = W + 1 + (4 * (m + 1) + 1 if depth else 2 * (m + 1))
                if depth and (L := budget - fixed) > 0:
                    expected = math.hypot(width_term(m, W), depth_term(m) * 2 ** ((depth - L) / 2))
                    candidates.append((expected, budget, m, W, L))
                elif not depth and fixed <= budget:
                    candidates.append((width_term(m, W), fixed, m, W, 0))
        if candidates:
            _, count, m, W, L = min(candidates)
            yield budget, count, construct(target, m=m, W=W, L=L or None)


def _is_in_class(target: Target, m: int, depth: int | None) -> bool:
    try:
        construct(target, m=m, W=2, L=depth)
    except InputError:
        return False
    return True


class _Judge:
    """Puts the errors of networks and of classical approximants in the target's own variable, with one floor."""

    def __init__(self, problem: TargetData) -> None:
        centre, half_width = problem.centre_and_half_width
        self._problem = problem
        self._points = np.array([float(centre + half_width * s) for s, _ in problem.interior])
        self._values = np.array([float(value) for _, value in problem.interior])
        self.floor = to_fraction(problem.floor * half_width.sqrt())

    def network(
        self, key: str, budget: int, count: int, network: FourierNetwork, error: Enclosure, detail: str = ""
    ) -> Score:
        interior = float(np.abs(network(self._points) - self._values).max())
        detail = detail or f"depth {network.depth}, {network.neurons} neurons, {network.parameters} weights"
        return Score(key, budget, count, self._floored(error), True, interior, detail)

    def classical(self, key: str, budget: int, found: Approximant) -> Score:
        error = error_of(found, self._problem)
        if found.certified:
            target, most = self._problem.target, self._problem.most_parameters
            call = {"target": target, "method": key, "budget": budget, "most": most, "choices": found.choices}
            error = as_result_of("classical_error", call, error)
        interior = float(self._problem.interior_error(found))
        return Score(key, budget, found.parameters, self._floored(error), found.certified, interior)

    def _floored(self, error: Enclosure) -> Enclosure:
        return widened(error, Fraction(0), self.floor) if error.upper <= self.floor else error
