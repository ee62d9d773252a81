"""Compound formulas and statements in every arithmetic, against mpmath at 80 digits."""

import math
from fractions import Fraction

import mpmath
import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import Balls, Doubles, Multiprecision, Series, Undefined, Unresolved, diff, evaluate, parse, truth
from verify.arithmetic import Enclosure, ball, enclose, precision, to_fraction
from verify.formula import UNARY_FUNCTIONS, apply, number, parse_statement, pi, variable
from verify.kernel.algebra import Exact

mp = mpmath.MPContext()
mp.dps = 80
READERS = {
    "exact": (Exact(), lambda form: enclose(form.to_expr(), digits=40).midpoint, 1e-35),
    "mpmath": (Multiprecision(40), lambda value: value, 1e-35),
    "balls": (Balls(140), to_fraction, 1e-35),
    "series": (Series(140, 3), lambda series: to_fraction(series[0]), 1e-35),
    "doubles": (Doubles(), float, 1e-14),
}
every_arithmetic = pytest.mark.parametrize("name", READERS)
REFERENCES = {
    "abs(-x) + sign(-x) + floor(-x) + ceil(-x)": lambda x: x - 2,
    "cbrt(-x)": lambda x: -mp.cbrt(x),
    "(-x)^3 - (-x)^-2 + x^0": lambda x: -(x**3) - x**-2 + 1,
    "x^x + x^(1/3) + e^pi": lambda x: x**x + mp.cbrt(x) + mp.e**mp.pi,
    "max(x, 1/4) - 2*min(x, 1/4)": lambda x: x - 0.5,
    "log(-x) if x < 0 else 1/3": lambda x: mp.mpf(1) / 3,
    "0^0 + sqrt(0) + cbrt(0) + 0^(1/2) + floor(2) + asin(1) + acosh(1) + x": lambda x: 3 + mp.pi / 2 + x,
}


def as_mpf(value):
    return mp.fdiv(value.numerator, value.denominator) if isinstance(value, Fraction) else mp.mpf(value)


@every_arithmetic
@pytest.mark.parametrize("text", REFERENCES)
def test_values(name, text):
    arithmetic, read, tolerance = READERS[name]
    found = read(evaluate(parse(text), arithmetic, {"x": Fraction(3, 7)}))
    assert abs(as_mpf(found) - REFERENCES[text](mp.mpf(3) / 7)) <= 30 * tolerance


@every_arithmetic
@pytest.mark.parametrize(
    "text",
    [
        *("x/x", "sin(x)/x", "sqrt(x - 1)^2", "0*log(x - 1)", "log(x)", "log(x - 1)^0", "sign(sqrt(x - 1))"),
        *("x^-1", "(x - 8)^(1/3)", "max(1, 1/x)"),
        *("1^(1/x)", "atan(1/x)", "1 if 1/x > 0 else 1", "Piecewise((1, x > 1))"),
    ],
)
def test_an_undefined_part_is_never_lost(name, text):
    arithmetic = READERS[name][0]
    if name == "doubles":
        assert math.isnan(evaluate(parse(text), arithmetic, {"x": 0}))
        return
    with pytest.raises(Undefined):
        evaluate(parse(text), arithmetic, {"x": arithmetic.variable(0) if name == "series" else 0})


@every_arithmetic
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x <= 2 <= x", True),
        ("x < 2", False),
        ("x = 2 and not x != 2", True),
        ("x > 3 or x >= 2", True),
        ("x = 2 or 1/(x - 2) > 0", True),
        ("x < 0 implies log(-x) > 0", True),
        ("x > 0 implies x > 3", False),
    ],
)
def test_statements(name, text, expected):
    assert truth(parse_statement(text), READERS[name][0], {"x": 2}) == expected


def grow(parts):
    unary = st.builds(apply, st.sampled_from([*UNARY_FUNCTIONS, "neg"]), parts)
    binary = st.builds(apply, st.sampled_from(["add", "sub", "mul", "div", "pow", "min", "max"]), parts, parts)
    return unary | binary | st.builds(pow, parts, st.integers(-3, 4))


small = st.fractions(-3, 3, max_denominator=8)
formulas = st.recursive(st.just(variable("x")) | st.just(pi) | small.map(number), grow, max_leaves=5)


def around(centre, radius):
    with precision(100):
        return ball(centre - radius).union(ball(centre + radius))


@settings(max_examples=500)
@given(formulas, small, st.sampled_from([Fraction(1, 10**9), Fraction(1, 16), 1]), st.fractions(-1, 1))
def test_a_ball_contains_the_value_at_each_of_its_points(formula, centre, radius, share):
    try:
        enclosure = evaluate(formula, Balls(100), {"x": around(centre, radius)})
        value = evaluate(formula, Balls(600), {"x": centre + share * radius})
    except Unresolved:
        return
    except Undefined:
        with pytest.raises((Undefined, Unresolved)):
            evaluate(formula, Balls(100), {"x": around(centre, radius)})
        return
    assert enclosure.overlaps(value)


@settings(max_examples=300)
@given(formulas, small, st.sampled_from([0, Fraction(1, 16)]))
def test_series_contain_the_derivatives(formula, centre, radius):
    taylor = Series(100, 3)
    try:
        series = evaluate(formula, taylor, {"x": taylor.variable(around(centre, radius))})
        slopes = [evaluate(diff(formula, "x", k), Balls(300), {"x": centre + radius}) for k in range(4)]
    except (Undefined, Unresolved):
        return
    assert all((series[k] * math.factorial(k)).overlaps(slopes[k]) for k in range(4))


@pytest.mark.parametrize("text", [text for text in REFERENCES if "^" in text])
def test_series_past_the_default_cap_are_right_and_tight(text):
    taylor = Series(300, 14)
    series = evaluate(parse(text), taylor, {"x": taylor.variable(Fraction(3, 7))})
    expected = mp.taylor(REFERENCES[text], mp.mpf(3) / 7, 14)
    for k in (1, 2, 14):
        assert abs(as_mpf(to_fraction(series[k])) - expected[k]) < 1e-50
        assert series[k].rad() < 1e-60


@pytest.mark.parametrize(
    "text", ["abs(x)", "sqrt(x^2)", "x^(3/2)", "cbrt(x)", "floor(x)", "sign(x)", "max(x, 0)", "x if x <= 0 else 0"]
)
def test_series_refuse_a_kink(text):
    taylor = Series(64, 3)
    with pytest.raises(Unresolved):
        evaluate(parse(text), taylor, {"x": taylor.variable(0)})


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [("x^2", 0, 1), ("x^3", -1, 1), ("sqrt(abs(x))", 0, 1), ("max(1/4, x)", 0.25, 1), ("sign(x)", -1, 1)],
)
def test_wide_balls_give_nearly_the_true_range(text, low, high):
    found = Enclosure.from_arb(evaluate(parse(text), Balls(), {"x": arb(0, 1)}))
    assert low - 1e-6 < found.lower <= low and high <= found.upper < high + 1e-6
