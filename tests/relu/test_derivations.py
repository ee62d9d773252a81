from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import InputError, from_sympy
from verify.arithmetic import enclose
from verify.relu import arrangements, derive_strips

delta, ROOT_TWO = sympy.Symbol("delta"), sympy.sqrt(2)


@pytest.mark.parametrize(
    ("planes", "options", "volume", "valid_to"),
    [
        (["x = 0"], {}, 2 * delta, 1),
        (["x = 0"], {"start": 1}, 2, sympy.oo),
        (["x = 0", "x = 1/20"], {"start": "1/40"}, 2 * delta + sympy.Rational(1, 20), sympy.Rational(19, 20)),
        (["x = 0", "y = 0"], {"radius": 3}, 24 * delta - 4 * delta**2, 3),
        (["x = y"], {}, 4 * ROOT_TWO * delta - 2 * delta**2, ROOT_TWO / 2),
        (["x + y = 2"], {}, delta**2, ROOT_TWO),
        (["y = 5"], {}, 0, 4),
        ([], {}, 0, sympy.oo),
    ],
)
def test_known_formulas(planes, options, volume, valid_to):
    derivation = derive_strips(planes, **options)
    assert (derivation.volume, derivation.valid_to) == (volume, valid_to)
    assert f"= {sympy.latex(volume)}," in derivation.latex()


@settings(max_examples=30)
@given(arrangements(dimension=1) | arrangements(dimension=2, max_planes=3), st.sampled_from([0, 0, Fraction(1, 4), 1]))
def test_slices_and_corners_give_one_volume_throughout_the_range(arrangement, start):
    derivation = derive_strips(
        arrangement.planes, dimension=arrangement.dimension, radius=arrangement.radius, start=start
    )
    assert sympy.expand(derivation.volume - arrangement.polynomial(start).sympy()) == 0
    last = start + 50 if derivation.valid_to == sympy.oo else enclose(from_sympy(derivation.valid_to)).lower
    assert last > start
    assert sympy.expand(derivation.volume.subs(delta, last) - sympy.S(str(arrangement.strip_volume(last)))) == 0


def test_edges_that_doubles_cannot_tell_apart():
    derivation = derive_strips(["x + y = 0", "x + y = 1e-40"])
    assert sympy.expand(derivation.volume - derivation.arrangement.polynomial().sympy()) == 0
    assert derivation.valid_to == ROOT_TWO / (4 * 10**40)


def test_the_steps_run_from_the_double_integral_to_its_value():
    double, single, bracket, value = derive_strips(["y = 0"]).bands[0].steps()
    assert (double.count(r"\int"), single.count(r"\int")) == (2, 1)
    assert (bracket, value) == (r"\left[2 \delta x_{1}\right]_{-1}^{1}", r"4 \delta")


@pytest.mark.parametrize(
    ("planes", "options", "cause"),
    [
        (["z = 0"], {}, "dimension of a derivation"),
        ([f"x = {k}" for k in range(9)], {}, "planes in a derivation"),
        (["x = pi"], {}, "rational"),
        (["x = 0"], {"start": -1}, "positive"),
    ],
)
def test_bad_input_names_its_cause(planes, options, cause):
    with pytest.raises(InputError, match=cause):
        derive_strips(planes, **options)
