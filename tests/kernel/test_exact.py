"""The exact normal form: what it recognises, and what it must not."""

from fractions import Fraction

import pytest

from verify.arithmetic import Undefined, evaluate
from verify.arithmetic.factors import as_fraction, coefficients, factor, known_sign
from verify.formula import integral, iterate, parse, parse_domain, parse_statement, sin, summation, symbols
from verify.kernel.algebra import Exact, holds, is_zero, rational_value, sign, simplify

CONSTANT_ZEROS = [
    "sqrt(8) - 2 sqrt(2)",
    "sqrt(2) sqrt(3) - sqrt(6)",
    "1/(1 + sqrt(2)) - sqrt(2) + 1",
    "sqrt(3 + 2 sqrt(2)) - 1 - sqrt(2)",
    "cbrt(2 + sqrt(5)) + cbrt(2 - sqrt(5)) - 1",
    "4^(1/3)*2^(1/3) - 2",
    "cbrt(-27) + 3",
    "sqrt(10^60 + 2*10^30 + 1) - 10^30 - 1",
    "log(1/2) + log(2)",
    "log(12) - 2 log(2) - log(3)",
    "log(1 + sqrt(2)) + log(sqrt(2) - 1)",
    "e^(1/e) - exp(1/e)",
    "exp(log(2)/2) - sqrt(2)",
    "(sqrt(2)^sqrt(2))^sqrt(2) - 2",
    "log(sqrt(e pi)) - 1/2 - log(pi)/2",
    "asinh(3/4) - log(2)",
    "tanh(atanh(1/3)) - 1/3",
    "cosh(acosh(3)) - 3",
    "sin(pi/12) - (sqrt(6) - sqrt(2))/4",
    "cos(pi/5) - (1 + sqrt(5))/4",
    "2 cos(pi/8) - sqrt(2 + sqrt(2))",
    "cos(pi/7) - cos(2pi/7) + cos(3pi/7) - 1/2",
    "tan(3pi/11) + 4 sin(2pi/11) - sqrt(11)",
    "sin(1001 pi/2) - 1",
    "asin(1/sqrt(2)) - pi/4",
    "acos(-1/2) - 2pi/3",
    "atan(2 - sqrt(3)) - pi/12",
    "acos((sqrt(5) - 1)/4) - 2pi/5",
    "atan(1/2) + atan(1/3) - pi/4",
    "asin(3/5) - atan(3/4)",
    "sin(atan(3/4)) - 3/5",
    "cos(acos(1/3)) - 1/3",
    "asin(sin(2)) - pi + 2",
    "sin(1)^2 + cos(1)^2 - 1",
    "sqrt(1 - cos(1)^2) - sin(1)",
    "erf(0)",
    "floor(log(8)/log(2)) - 3",
    "ceil(sqrt(3 + 2 sqrt(2)) - sqrt(2)) - 1",
    "floor(10^40 pi) - 31415926535897932384626433832795028841971",
    "max(e, pi) - min(e, pi) - abs(e - pi)",
    "sign(sin(pi)) + (1 if cos(pi/3) == 1/2 else 5) - 1",
]

IDENTITIES = [
    ("(x + y)^5 - (x + y)^2 (y + x)^3", ""),
    ("(1 + x)^100000 - (x + 1)^100000", ""),
    ("1/(x - 1) - 1/(x + 1) - 2/(x^2 - 1)", ""),
    ("sqrt(x)^2 - x", ""),
    ("x^(3/2) - sqrt(x)^3", ""),
    ("sqrt(x) sqrt(y) - sqrt(x y)", ""),
    ("sqrt(1 - x) sqrt(1 + x) - sqrt(1 - x^2)", ""),
    ("sqrt(x/(1 + x))^2 - x/(1 + x)", ""),
    ("sqrt(x^2) - abs(x)", ""),
    ("cbrt(x^3) - x", ""),
    ("x sign(x) - abs(x)", ""),
    ("max(x, 0) - max(x - 1, 0) - min(max(x, 0), 1)", ""),
    ("(x if x > 0 else -x) - abs(x)", ""),
    ("log(x y) - log(x) - log(y)", ""),
    ("log(x^2) - 2 log(abs(x))", ""),
    ("exp(1/(x + 1)) exp(x/(x + 1)) - e", ""),
    ("exp(1/x + 1/(x + 1)) - exp(1/x) exp(1/(x + 1))", ""),
    ("x^(n + 1) - x x^n", "n in 0..oo"),
    ("(x^a)^b - x^(a b)", "x >= 0"),
    ("(x^(2^(n - 1)))^2 - x^(2^n)", "x in [0, 1], n in 1..oo"),
    ("(a/b)^(-p) - b^p/a^p", "a > 0, b > 0"),
    ("4^x - 2^(2x)", ""),
    ("(-1)^n - cos(pi n)", "n in Z"),
    ("sin(pi n) + cos(pi n)^2 - 1", "n in Z"),
    ("sin(x + 2 pi n) - sin(x)", "n in Z"),
    ("floor(x + n) - floor(x) - n", "n in Z"),
    ("ceil(x) + floor(-x)", ""),
    ("sin(x + y) - sin(x) cos(y) - cos(x) sin(y)", ""),
    ("tan(x/2) - sin(x)/(1 + cos(x))", ""),
    ("cos(5x) - 16 cos(x)^5 + 20 cos(x)^3 - 5 cos(x)", ""),
    ("sin(x) + sin(x + 2pi/3) + sin(x + 4pi/3)", ""),
    ("4 sin(x + pi/5) - (1 + sqrt(5)) sin(x) - sqrt(10 - 2 sqrt(5)) cos(x)", ""),
    ("exp(sin(2x)) - exp(2 sin(x) cos(x))", ""),
    ("sqrt((1 - cos(x))/2) - sin(x/2)", "x in [0, 2pi]"),
    ("cosh(x)^2 - sinh(x)^2 - 1", ""),
    ("sinh(asinh(x)) - x", ""),
    ("asinh(sinh(x)) - x", ""),
    ("cos(3 acos(x)) - 4x^3 + 3x", ""),
    ("asin(x) + acos(x) - pi/2", ""),
    ("atan(x) + atan(1/x) - pi/2", "x > 0"),
    ("atan(tan(x)) - x", "x in (-pi/2, pi/2)"),
    ("acos(cos(x)) - x", "x in [0, pi]"),
]

NOT_IDENTITIES = [
    ("sqrt(x^2) - x", ""),
    ("sqrt(x^2 y)^2 - x^2 abs(y) + 1/10^50", ""),
    ("(x^2)^a - abs(x)^(2a) + 0^a", "a >= 0"),
    ("0^x", "x >= 0"),
    ("sign(x)^2 - 1", ""),
    ("(x^2)^(1/2) - x", "x <= 1"),
    ("asin(sin(x)) - x", "x in [0, 2]"),
    ("atan(x) + atan(1/x) - pi/2", ""),
    ("sin(pi n)", ""),
    ("floor(x + y) - floor(x) - y", ""),
    ("floor(2^n) - 2^n", "n in Z"),
    ("floor(x)", "x in [0, 1]"),
    ("sqrt((1 - cos(x))/2) - sin(x/2)", "x in [0, 7]"),
    ("acos(1 - 1/10^12)", ""),
    ("exp(pi sqrt(163)) - 262537412640768744", ""),
    ("sqrt(10^100 + 1) - 10^50 - 1/(2*10^50)", ""),
    ("atan(2) + atan(3) + pi/4", ""),
    ("1/0", ""),
]


def domains_of(text):
    return parse_domain(text) if text else None


@pytest.mark.parametrize("text", CONSTANT_ZEROS)
def test_constant_zeros_and_their_neighbours(text):
    zero = parse(text)
    assert is_zero(zero)
    assert [sign(zero + Fraction(side, 10**200)) for side in (-1, 0, 1)] == [-1, 0, 1]


@pytest.mark.parametrize(("text", "domains"), IDENTITIES)
def test_identities(text, domains):
    assert is_zero(parse(text), domains_of(domains))
    assert not is_zero(parse(text) + Fraction(1, 10**60), domains_of(domains))


@pytest.mark.parametrize(("text", "domains"), NOT_IDENTITIES)
def test_near_misses(text, domains):
    assert not is_zero(parse(text), domains_of(domains))


@pytest.mark.parametrize(
    "text",
    [
        "tan(pi/2)",
        "1/sin(pi)",
        "0 log(1 - sin(pi/2))",
        "1/(cos(pi/5) - cos(2pi/5) - 1/2)",
        "sqrt(sin(pi) - 1/10^500)",
        "sin(pi)^(-1/2)",
        "(-8)^(1/3)",
        "(-2)^sqrt(2)",
        "atanh(sin(pi/2))",
        "asin(1 + 1/10^500)",
        "acosh(cos(1/10^300))",
    ],
)
def test_undefined_constants(text):
    with pytest.raises(Undefined):
        sign(parse(text))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sin(pi)^sin(pi)", 1),
        ("(-2)^(log(8)/log(2))", -8),
        ("asin(sin(pi/2))/pi", Fraction(1, 2)),
        ("acosh(cos(2pi))", 0),
    ],
)
def test_edges_of_domains(text, value):
    assert evaluate(parse(text), Exact()).rational == rational_value(parse(text)) == value


def test_a_simplified_formula_is_defined_wherever_the_original_is():
    for text, point in [
        ("x^(n - 1)", {"x": 0, "n": 1}),
        ("sqrt(x^2 y)", {"x": 0, "y": -1}),
        ("log(x^n)", {"x": 0, "n": 0}),
    ]:
        assert holds(parse_statement(f"{text} == {simplify(parse(text))}"), point)


def test_binders_with_known_ends_unroll_and_others_match_by_content():
    k, n, t, x = symbols("k n t x")
    assert is_zero(summation(k**2, k, 1, 10) - 385)
    assert is_zero(iterate(lambda y: y * y, x, 3) - x**8)
    assert is_zero(integral(2 * t * x, t, 0, n + 1) - integral(k * x + k * x, k, 0, 1 + n))
    assert not is_zero(integral(integral(t * k**2, k, 0, 1), t, 0, x) - integral(integral(k * t**2, k, 0, 1), t, 0, x))
    assert not is_zero(summation(abs(k) - k, k, -n, n), parse_domain("k > 0"))


def test_signs_from_factors_and_assumptions():
    assert known_sign(parse("x^2 - 2 x y + y^2")) == {0, 1}
    assert known_sign(parse("cos(x)"), parse_domain("x in [0, pi/2)")) == {1}
    assert known_sign(parse("x - y + 1"), given=[parse_statement("x >= y")]) == {1}
    assert known_sign(parse("y"), given=[parse_statement("x^2 y >= 0")]) == {-1, 0, 1}


def test_algebra_keeps_functions_as_typed():
    assert factor(parse("x^2 exp(-x) - exp(-x)"))[1] == [(parse(text), 1) for text in ("exp(-x)", "x - 1", "x + 1")]
    assert as_fraction(parse("sinh(x)/x"))[0] is parse("sinh(x)")
    assert coefficients(parse("x sin(x)"), "x") is None


def test_deep_formulas_with_shared_parts_stay_cheap_and_still_cancel():
    deep = x = parse("x")
    for _ in range(150):
        deep = deep + sin(deep * x)
    assert is_zero((deep + 1) - deep - 1)
    assert not is_zero(deep - x)
    assert factor(deep * x)[1][0] == (x, 1)


@pytest.mark.parametrize(
    "text", ["(a + b + c + d + x)^200", "sin(x)^5000 - cos(x)", "exp(10^9 x) - 1/(exp(x/10^9) - 1)", "2^(2^(2^(2^x)))"]
)
def test_large_forms_are_given_up(text):
    assert not is_zero(parse(text))
    assert simplify(parse(text)).variables == parse(text).variables
