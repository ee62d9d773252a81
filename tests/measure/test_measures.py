import math
from fractions import Fraction

import pytest
from flint import acb, arb, arb_poly, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import Balls, InputError, NotReached, enclose, evaluate, parse, precision
from verify.measure import (
    Model,
    Segment,
    Spectrum,
    as_exponent,
    fourier_coefficients,
    fourier_sum,
    integral,
    lp_norm,
    measure_above,
    model_of,
    norm,
    refine,
    supremum,
)
from verify.targets import as_target
from verify.targets.strategies import piecewise_targets


def assert_equals(found, closed_form):
    value = enclose(parse(closed_form), digits=40)
    assert found.lower <= value.upper and value.lower <= found.upper, (found, value)
    assert found.has_digits(15)


@pytest.mark.parametrize(
    ("formula", "on", "value"),
    [
        ("|cos(pi*x)|", None, "4/pi"),
        ("sign(cos(3x))", None, "2pi/3 - 2"),
        ("sqrt(1 - x^2)", None, "pi/2"),
        ("x*log(x)", "[0, 1]", "-1/4"),
        ("floor(x^2)", "[0, 2]", "5 - sqrt(2) - sqrt(3)"),
        ("sin(x)", "[0, pi]", "2"),
        ("cos(x)", "[1e20, 1e20 + 1]", "sin(1e20 + 1) - sin(1e20)"),
        ("1e300*exp(-1e30*(x - 0.3)^2)", None, "1e285*sqrt(pi)"),
        ("1/(1 + 1e20*x^2)", None, "2atan(1e10)/1e10"),
        ("1 if |x - pi/7| < 1e-300 else 0", None, "2e-300"),
        ("sign(x - 1e-30) + sign(x)", None, "-2e-30"),
        ("(1e40 + x^2) - 1e40", None, "2/3"),
        ("sin(1000x)^2", None, "1 - sin(2000)/2000"),
        ("1/(1 + exp(1/x))", None, "1"),
        ("ceil(exp(-1e12*x^2)/2)", None, "2"),
        ("1 if x > exp(-1e12) else 0", None, "1"),
        ("1/cosh(1e9*(x - 0.3))^2", None, "2e-9"),
        ("1/(1 + 2^(1e6*x))", "[0, 1]", "1e-6"),
    ],
)
def test_integrals(formula, on, value):
    assert_equals(integral(formula, on=on), value)


@pytest.mark.parametrize(
    ("formula", "p", "value"),
    [
        ("x - 1/3", "1/100", "(((4/3)^1.01 + (2/3)^1.01)/1.01)^100"),
        ("x^3", "1/2", "(4/5)^2"),
        ("max(x, 0)", "1/10", "(10/11)^10"),
        ("sin(20pi*x)", 1, "4/pi"),
        ("sin(pi*x)", 3, "(8/(3pi))^(1/3)"),
        ("x", 1000, "(2/1001)^(1/1000)"),
        ("|x|^(1/3)*sign(x)", 1.5, "(4/3)^(2/3)"),
        ("x^3 - x", "inf", "2/sqrt(27)"),
        ("-x*sign(cos(3x)) if |x| < 0.6 else 0", math.inf, "0.6"),
    ],
)
def test_norms(formula, p, value):
    assert_equals(lp_norm(formula, p=p), value)


def test_a_supremum_that_is_only_approached_at_an_irrational_point():
    assert_equals(supremum("x if x^2 < 1/2 else -5"), "sqrt(1/2)")


def test_zero_comes_as_a_bound():
    found = integral("sin(3x)")
    assert 0 in found and found.width < Fraction(1, 10**45)


@settings(max_examples=25)
@given(piecewise_targets(), st.integers(4, 60), st.fractions(-1, 1, max_denominator=1000).filter(bool))
def test_a_model_encloses_its_function_even_when_coarse(target, bits, x):
    with precision(100):
        modelled = model_of(target, arb(2) ** -bits)(fmpq(x.numerator, x.denominator))
        assert modelled.overlaps(evaluate(target.formula, Balls(200), {"x": x}))
        assert modelled.rad() < arb(2) ** (2 - bits)


@pytest.mark.parametrize("p", [Fraction(1, 4), Fraction(1), Fraction(2), Fraction(5, 2), math.inf])
@pytest.mark.parametrize("shift", [-1, 0, 1])
@pytest.mark.parametrize("level", [0, 3])
def test_a_norm_covers_every_function_within_the_remainder(p, shift, level):
    with precision(100):
        slack, ends = arb(2) ** -10, (fmpq(-1), fmpq(1))
        loose = norm(Model((Segment(*ends, arb_poly([level, 1, 0.25]), slack),)), p, 50)
        assert loose.contains(
            norm(Model((Segment(*ends, arb_poly([level + shift * slack, 1, 0.25]), arb(0)),)), p, 50).mid()
        )
        assert loose.rad() < loose / 8


@pytest.mark.parametrize("bits", [8, 70])
def test_coefficients_against_arbs_integrator(bits):
    """Long panels, runs of short ones and a sliver, in every band, at a coarse tolerance and at a fine one."""
    with precision(110):
        found = Spectrum(model_of(as_target("1/(1 + 400x^2) if x^2 < 1/2 else x"), arb(2) ** -bits)).upto(600)
        edge = arb(0.5).sqrt()
        for k in (0, 1, 7, 8, 63, 64, 512, 600):

            def part(f, a, b, k=k):
                return acb.integral(lambda x, _: f(x) * (-k * x).exp_pi_i(), a, b) / 2

            outer = part(lambda x: x, -1, -edge) + part(lambda x: x, edge, 1)
            assert found[k].overlaps(outer + part(lambda x: 1 / (1 + 400 * x * x), -edge, edge))
            assert found[k].rad() < arb(2) ** (4 - bits)


def test_coefficients_on_another_interval():
    real, imaginary = fourier_coefficients("x", 3, on="[0, 2pi]")[3]
    assert 0 in real and Fraction(-1, 3) in imaginary and imaginary.has_digits(15)


def test_a_fourier_sum_has_the_coefficients_that_it_was_made_from():
    with precision(100):
        given = [acb(2), *(acb(1, k) / k**2 for k in range(1, 70))]
        found = Spectrum(fourier_sum(given, arb("1e-20"))).upto(75)
        assert all(abs(one - other) < 1e-18 for one, other in zip(found, given + [0] * 6, strict=True))


def test_the_measure_of_a_level_set():
    with precision(100):
        found = measure_above(model_of(as_target("sin(5pi*x)"), arb("1e-20")), arb(0.5))
        assert found.overlaps(arb(2) / 3) and found.rad() < 1e-18


@pytest.mark.parametrize("p", [0, -1, "two", "1/0", float("nan"), "1e9", "1e-9", "", None])
def test_bad_exponents(p):
    with pytest.raises(InputError, match="p is"):
        as_exponent(p)


def test_what_is_out_of_reach_says_so():
    with pytest.raises(NotReached, match="15 digits were not reached"):
        refine(lambda bits: arb(1, 0.001), digits=15)
    with pytest.raises(NotReached, match="oscillation just left of x = 0"):
        integral("x*sin(1/x)")
    for formula in ("sin(1e7*x)^2", "sin(exp(30x))", "sin(1/(x^2 + 1e-12))"):
        with pytest.raises(NotReached, match="30,000 polynomial panels"):
            integral(formula)
    with pytest.raises(InputError, match="rescale"):
        integral("exp(exp(exp(3x)))")
