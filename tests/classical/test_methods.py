import math

import numpy as np
import pytest
from flint import arb, fmpq
from scipy import integrate, special

from verify import as_target, fourier, precision
from verify.classical.chebyshev import piecewise_chebyshev
from verify.classical.gegenbauer import Reprojection, gegenbauer_reprojection
from verify.classical.methods import METHODS
from verify.classical.pade import singular_pade
from verify.classical.quadrature import graded_integral
from verify.classical.series import exponential_filter, truncated_series
from verify.classical.target_data import TargetData

JUMP = "1 + x if x <= 0 else 1 + cos(pi*x)"
TARGETS = [JUMP, "exp(x) * sign(cos(3x))", "abs(x - 1/3) + sin(4x)", "1/(1 + 9x^2)"]


@pytest.fixture(autouse=True)
def ample_precision():
    with precision(600):
        yield


def problem_for(formula, on=None):
    return TargetData(as_target(formula, on), 81)


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.key)
@pytest.mark.parametrize("formula", TARGETS)
def test_the_error_agrees_with_scipys_quadrature(formula, method):
    problem = problem_for(formula)
    found = method.approximate(problem, 13)

    def squared_error(s):
        return (float(problem.target.sample(s)) - float(found(arb(s)))) ** 2

    pieces = [(float(left), float(right)) for left, right in problem.pieces]
    squared = sum(integrate.quad(squared_error, *ends, epsabs=1e-24, epsrel=1e-5, limit=200)[0] for ends in pieces)
    assert float(found.distance(problem)) == pytest.approx(math.sqrt(squared), rel=1e-4 if found.certified else 2e-3)
    assert found.distance(problem).rel_accuracy_bits() > 40


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.key)
def test_no_method_exceeds_its_budget(method):
    problem = problem_for("floor(2x) * x")
    used = {budget: found.parameters for budget in range(1, 24) if (found := method.approximate(problem, budget))}
    assert 23 in used and all(count <= budget for budget, count in used.items())


def test_the_series_error_overlaps_that_of_the_construction():
    ours = truncated_series(problem_for(JUMP), 41).distance(problem_for(JUMP))
    assert ours.overlaps(fourier.truncated_series(JUMP, 40).error(digits=40).to_arb())


def test_a_filter_helps_away_from_the_jump_and_never_in_the_mean():
    problem = problem_for(JUMP)
    plain, filtered = truncated_series(problem, 81), exponential_filter(problem, 81)
    assert problem.interior_error(filtered) < problem.interior_error(plain) / 1000
    assert filtered.distance(problem) > plain.distance(problem)


@pytest.mark.parametrize("order", [1, 4])
def test_gegenbauer_coefficients_are_the_weighted_projections_of_the_series(order):
    problem = problem_for(TARGETS[1])
    series, (nodes, weights) = truncated_series(problem, 21), special.roots_gegenbauer(60, order)
    values = np.array([float(series(arb(0.25 + 0.5 * node))) for node in nodes])
    basis = [special.eval_gegenbauer(degree, order, nodes) for degree in range(6)]
    expected = [(weights * values) @ row / (weights @ row**2) for row in basis]
    found = Reprojection(problem, fmpq(1, 4), fmpq(1, 2)).coefficients(10, order, 6)
    assert [float(term) for term in found] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("approximate", "gain"), [(gegenbauer_reprojection, 100), (singular_pade, 10**6)], ids=["gegenbauer", "pade"]
)
def test_reconstructions_converge_geometrically(approximate, gain):
    problem = problem_for(JUMP)
    coarse, fine = (approximate(problem, budget).distance(problem) for budget in (41, 81))
    assert gain * fine < coarse < 1e-3


@pytest.mark.parametrize("formula", ["sign(x)", "floor(2x + 1/3)", "x + sign(x - 1/pi)", "sin(pi*x)"])
def test_singular_pade_is_exact_for_a_sum_of_logarithms(formula):
    problem = problem_for(formula)
    assert singular_pade(problem, 41).distance(problem) < 1e-30


def test_the_seam_counts_as_a_singularity_only_where_the_ends_do_not_join():
    counts = [
        len(problem_for(formula).singularities) for formula in ("cos(pi*x)", "x^2", "abs(cos(pi*x))", "sqrt(1+x)")
    ]
    assert counts == [0, 1, 2, 1]


def test_chebyshev_spends_on_each_piece_only_what_it_needs():
    problem = problem_for("x^3 if x < 1 else 5", on="[0, 3]")
    found = piecewise_chebyshev(problem, 60)
    assert found.parameters == 4 + 1 + 1
    assert found.distance(problem) < 1e-40


def test_quadrature_finds_a_narrow_peak_that_it_is_told_of():
    def peak(s):
        return 1e-6 / (1e-12 + float(s - 0.123) ** 2)

    assert graded_integral(peak, fmpq(-1), fmpq(1), [0.123 + 1e-6j], 0) == pytest.approx(math.pi, rel=2e-3)
