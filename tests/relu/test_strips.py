import json
import pickle
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import InputError, strips
from verify.relu import Arrangement, Plane, Surd, arrangements, widths
from verify.relu.geometry.polytopes import Affine, Polytope, simplex_volume
from verify.relu.geometry.surds import as_fraction
from verify.relu.problem_cells import partition

CASES = json.loads(Path(__file__).with_name("strips.json").read_text())
CLOSE = Fraction(1, 10**50)


def volume_by_cutting(arrangement, delta):
    """Cuts and triangulates polytopes, with norms rounded to 60 digits: no corner sums, no doubles."""
    parts = [Polytope.box(arrangement.dimension, arrangement.radius)]
    for plane in arrangement.planes:
        side = Affine.of(plane.normal, -plane.offset)
        reach = side.level(delta * plane.norm.enclosure(60).lower)
        parts = [rest for part in parts for sign in (1, -1) if (rest := part.split(side * sign - reach)[1])]
    return arrangement.box_volume - sum(as_fraction(simplex_volume(s)) for part in parts for s in part.simplices())


def agree(exact, rounded):
    return abs(exact.enclosure(60).lower - rounded) < CLOSE


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reference_cases(case):
    result = strips(case["planes"], case["delta"], dimension=case["dimension"], radius=case["radius"])
    report = result.to_json(28)
    assert report["cells"] == case["cells"]
    assert abs(Fraction(report["volume"]["lower"]) / Fraction(case["volume"]) - 1) < Fraction(1, 10**28)
    if "exact" in case:
        assert sympy.expand(sympy.S(report["exact"]) - sympy.S(case["exact"])) == 0


def test_crossing_example():
    result, delta = strips(["x1 = 0", "x2 = 0"], 0.05), sympy.Symbol("delta")
    assert (result.volume, result.strip_sum) == (Fraction(39, 100), Fraction(2, 5))
    assert result.polynomial.sympy() == 8 * delta - 4 * delta**2 == sympy.S(str(result.polynomial))
    assert str(result.polynomial.valid_to) == "1"


@settings(max_examples=150)
@given(st.one_of(arrangements(), arrangements(dimension=4, max_planes=3)), widths())
def test_volume_and_cells_agree_with_cutting(arrangement, delta):
    volume = arrangement.strip_volume(delta)
    assert agree(volume, volume_by_cutting(arrangement, delta))
    assert volume <= arrangement.strip_sum(delta)
    assert volume <= arrangement.sharp_bound(delta) <= arrangement.union_bound(delta)
    sides = [Affine.of(plane.normal, -plane.offset) for plane in arrangement.planes]
    cut = partition(Polytope.box(arrangement.dimension, arrangement.radius), sides)
    assert list(arrangement.cells) == [signs for signs, _ in cut]


@settings(max_examples=80)
@given(arrangements(), st.just(Fraction(0)) | widths())
def test_polynomial_holds_to_the_end_of_its_range(arrangement, start):
    polynomial = arrangement.polynomial(start)
    end = start + 50 if polynomial.end is None else Fraction(float(polynomial.end)) * (1 - Fraction(1, 10**12))
    for delta in ((start + end) / 2, end):
        assert polynomial.holds_at(delta)
        assert agree(polynomial(delta), volume_by_cutting(arrangement, delta))


@pytest.mark.parametrize(
    ("planes", "delta", "volume", "cells"),
    [
        (["x1 = 0", "-3*x1 = 0", "x2 = 7"], "1/4", 1, 2),
        (["x1 = 0", "x1 = 1/2", "x2 = 7"], "1/4", 2, 3),  # strips that touch
        (["x1 = 1.1", "x2 = 7"], "1/5", Fraction(1, 5), 1),
        (["x1 = 1", "x2 = -1"], "1/2", Fraction(7, 4), 1),
        (["x1 = x2", "x1 = -x2"], 3, 4, 4),
        (["x1 = 0", "x1 = 1e-40", "x2 = 7"], "1e-41", Fraction(8, 10**41), 3),
        (["(3x + 4y)/sqrt(25) = 0"], "1/10", Fraction(1, 2), 2),
        (["x1 = 0", "x50 = 0"], "1/2", 3 * 2**48, 4),
    ],
)
def test_degenerate_input(planes, delta, volume, cells):
    result = strips(planes, delta)
    assert (result.volume, result.cells) == (volume, cells)


def test_many_lines_through_one_point():
    fan = Arrangement.of([((k, 7), Fraction(k, 3)) for k in range(-15, 15)])
    assert fan.cell_count == 60
    assert agree(fan.strip_volume("1e-30"), volume_by_cutting(fan, Fraction(1, 10**30)))


def test_one_strip_in_high_dimension_matches_irwin_hall():
    result = strips([([1] * 64, 0)], "1/8")  # |sum| < 1, so the sum of 64 uniforms is within 1/2 of 32
    levels = [(-1) ** k * sympy.binomial(64, k) * (sympy.Rational(65, 2) - k) ** 64 for k in range(33)]
    assert result.volume.rational == 2**64 * (2 * sum(levels) / sympy.factorial(64) - 1)


def test_roots_that_hide_a_large_square_still_cancel():
    p, q, r = 10**20 + 39, 10**20 + 129, 10**20 + 151
    assert Surd.root(p * p * q * r) == p * Surd.root(q * r)
    assert Surd.root(p * p * q * r + 1) > p * Surd.root(q * r)


def test_results_can_be_pickled():
    result = strips(["x1 = x2", "x1 = 0"], "1/10")
    assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()


@pytest.mark.parametrize(
    ("planes", "options", "cause"),
    [
        (["0*x1 = 1"], {}, "normal is zero"),
        (["x1 - x1 = 0"], {}, "normal is zero"),
        (["x1*x2 = 1"], {}, "not linear"),
        (["x1 < 1"], {}, "one equation"),
        (["t = 1"], {}, "not a coordinate"),
        (["x1/0 = 1"], {}, "division by zero"),
        (["x3 = 0"], {"dimension": 2}, "beyond x2"),
        (["x1 = 0"], {"delta": 0}, "must be positive"),
        (["x1 = 0"], {"delta": "-0.1"}, "must be positive"),
        (["x1 = 0"], {"delta": "1e-999"}, "limits"),
        (["x1 = 0"], {"radius": 0}, "radius"),
        (["x1 = 1e-300"], {}, "digits"),
        ([f"x1 = {k}" for k in range(501)], {}, "limit is 500"),
        ([([k**j for j in range(8)], 0) for k in range(1, 20)], {}, "candidate corners"),
    ],
)
def test_bad_input_names_its_cause(planes, options, cause):
    with pytest.raises(InputError, match=cause):
        strips(planes, **{"delta": "1/10", **options})


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"+-*/^()= 0123.xy", "x1", "x2", "sqrt(", "pi", "1e9", "|"]), max_size=12).map("".join)
)
def test_any_text_is_a_plane_or_an_input_error(text):
    try:
        (plane,) = Arrangement.of([f"x1 + {text} = 1"]).planes
    except InputError:
        return
    assert isinstance(plane, Plane)
    assert Arrangement.of([repr(plane)], dimension=len(plane.normal)).planes == (plane,)


@pytest.mark.parametrize("places", range(12, 20))
@pytest.mark.parametrize("side", [-1, 1])
def test_ties_that_are_missed_by_about_a_rounding_error(places, side):
    miss = Fraction(side, 10**places)
    arrangement = Arrangement.of([((3, 4), "1/7"), ((4, -3), "1/7"), ((7, 1), Fraction(2, 7) + miss), ((3, 4), "8/7")])
    assert arrangement.cell_count == len(
        partition(Polytope.box(2, 1), [Affine.of(plane.normal, -plane.offset) for plane in arrangement.planes])
    )
    for delta in (abs(miss), Fraction(1, 10) + miss):
        assert agree(arrangement.strip_volume(delta), volume_by_cutting(arrangement, delta))
        polynomial = arrangement.polynomial(delta)
        last = polynomial.end.numerator.enclosure(40).lower / polynomial.end.denominator.enclosure(40).upper
        assert agree(polynomial(last), volume_by_cutting(arrangement, last))
