"""What is computed in doubles, against exact values and closed forms in Arb."""

import math
import random
from fractions import Fraction

import pytest
from flint import arb, fmpq

from verify import glue
from verify.arithmetic import Enclosure, ball, precision
from verify.relu import Arrangement, Surd
from verify.relu.geometry import bernstein
from verify.relu.geometry.corners import Walls
from verify.relu.integration import subdivision

EXPONENTS = [Fraction(p) for p in ("1", "3/2", "7/3", "1.000000000000000000001", "2.999999999999999999999", "191/3")]
HUGE = fmpq(10**90, 7)


@pytest.fixture(autouse=True)
def _quick_and_precise(monkeypatch):
    monkeypatch.setattr(subdivision, "_COEFFICIENT_BUDGET", 20_000)
    with precision(1000):
        yield


def mean_power(values, p):
    """Of |affine function|^p on a simplex, from distinct values at the vertices: a divided difference."""
    d, q = len(values) - 1, ball(p)
    terms = (
        (-1 if v < 0 else 1) ** d * abs(arb(v)) ** (q + d) / math.prod(v - w for w in values if w != v) for v in values
    )
    return sum(terms) * math.factorial(d) / (q + 1).rising(d)


@pytest.mark.parametrize("p", EXPONENTS, ids=str)
def test_bounds_hold_where_rounding_is_their_only_gap(p):
    """For a constant Jensen's inequality is an equality, so a missing error term shows."""
    draws = random.Random(1)
    for size, degree in [(2, 0), (2, 14), (3, 6), (5, 3)] * 5:
        value, slack = (fmpq(draws.getrandbits(80), 3**50) * HUGE**k for k in [draws.randint(-3, 3)] * 2)
        for width in (fmpq(0), slack / 8, value * (1 - fmpq(1, 3**20))):
            low, high = subdivision.power_bounds([(bernstein.one(size, degree) * value, 1 / HUGE, width)], p)
            least = arb(value - width) ** ball(p) / HUGE if width < value else arb(0)
            most = arb(value + width) ** ball(p) / HUGE
            assert low < least and most < high < most * (1 + 1e-10)


@pytest.mark.parametrize("p", EXPONENTS, ids=str)
@pytest.mark.parametrize(
    "values",
    [
        [fmpq(-1, 3), fmpq(1)],
        [HUGE, -HUGE / 10**17],
        [1 / HUGE**4, -3 / HUGE**4, 1 / HUGE**5],
        [fmpq(1, 3), fmpq(1, 3) + fmpq(1, 10**16), fmpq(1, 3) - fmpq(1, 10**15)],
        [fmpq(k, 7) for k in (-1, 2, 3, 5)],
    ],
)
def test_powers_of_affine_functions(values, p):
    for degree in (1, 3):
        low, high = subdivision.power_bounds([(bernstein.linear_form(values) ** degree, fmpq(1), fmpq(0))], p)
        assert low < mean_power(values, degree * p) < high
        assert p > 3 or high < low * 1.1


@pytest.mark.parametrize("p", EXPONENTS[:3], ids=str)
def test_a_tall_narrow_part_beside_a_low_wide_one(p):
    shape = [fmpq(1), fmpq(-2)]
    sizes = [(fmpq(10) ** 200, fmpq(10) ** -int(400 * p)), (fmpq(10) ** -200, fmpq(1))]
    low, high = subdivision.power_bounds([(bernstein.linear_form(shape) * h, v, fmpq(0)) for h, v in sizes], p)
    assert low < mean_power(shape, p) * sum(arb(h) ** ball(p) * v for h, v in sizes) < high < low * (1 + 1e-6)


@pytest.mark.parametrize("p", ["3/2", "7/3", "127/2"])
@pytest.mark.parametrize(("height", "delta"), [("1e99", "1e-200"), ("1e-99", "1/3"), ("1e-250", "1e-200")])
def test_a_jump_of_any_height_under_any_gate(height, delta, p):
    result = glue(planes=["x = 1/3"], cells={"-": f"-{height}", "+": height}, delta=delta, p=p)
    h, width, q = (ball(Fraction(text)) for text in (height, delta, p))
    exact = Enclosure.from_arb(2 * width * h**q / (q + 1))
    assert result.integral.lower < exact.lower and exact.upper < result.integral.upper
    assert result.integral.has_digits(4)


@pytest.mark.parametrize(("d", "digits"), [(1, 90), (2, 3), (2, 60), (3, 45), (5, 20)])
@pytest.mark.parametrize("delta", [Fraction(1, 10**200), Fraction(1, 3), Fraction(10**50)], ids=["tiny", "1/3", "huge"])
def test_corners_are_within_their_error_bound(d, digits, delta):
    """On nearly parallel planes, whose corners cancel most."""
    draws = random.Random(d)
    common = [draws.randrange(10**digits) for _ in range(d + 1)]
    rows = [[entry + draws.randint(-99, 99) for entry in common] for _ in range(3)]
    walls = Walls(Arrangement.of([(row[1:], row[0]) for row in rows]).planes, d, Fraction(7, 3))
    (corners,) = walls.corners(delta)
    points = corners._origins + float(delta) * corners._drifts
    for family, normal in enumerate(walls.normals):
        offsets, errors = corners._rough_offsets(points, family, float(delta))
        for candidate in draws.sample(range(len(offsets)), 8):
            basis, sides = divmod(candidate, 2**d)
            shares = normal @ corners.bases.adjugates[basis] * Fraction(1, corners.bases.determinants[basis])
            exact = Surd.total(
                ((walls.norms[i] * delta + walls.fixed[i]) * int(side) + walls.centres[i]) * share
                for i, side, share in zip(corners.bases.families[basis], walls.sides[sides], shares, strict=True)
            )
            offset, error = Fraction(offsets[candidate]) + walls.centres[family], Fraction(errors[candidate])
            assert offset - error <= exact <= offset + error
