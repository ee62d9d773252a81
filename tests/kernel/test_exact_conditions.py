"""Where a law of the normal form stops: each formula here looks like zero, or like a simpler one, and is not."""

from fractions import Fraction
from itertools import product

import pytest

from verify import Undefined, evaluate, parse, parse_statement, summation, symbols, where
from verify.arithmetic.factors import known_sign
from verify.formula import as_domains, integers, number, substitute
from verify.kernel.algebra import Exact, holds, is_zero, simplify

k, n, x = symbols("k n x")


@pytest.mark.parametrize(
    ("text", "on"),
    [
        ("erf(x) - floor(x)", "x in R"),
        ("asin(x) - atan(x)", "x in [0, 1]"),
        ("erf(sin(2x)) - erf(2 sin(x))", "x in R"),
        ("sqrt(x y)^2 - |x| y", "x, y in R"),
        ("sqrt(x^2 y) - x sqrt(y)", "x, y in R"),
        ("log(x y) - log(|x|) - log(|y|) + sign(x) - 1", "x, y in R"),
        ("(x^2)^(1/2) - x", "x in R"),
        ("0*sqrt(x^2 y) + |y| - y", "x, y in R"),
        ("(x^2)^(n/2) - x^n", "x in R, n in Z"),
        ("0^x", "x >= 0"),
        ("(-2)^n - 2^n", "n in Z"),
        ("cos(pi x)^2 - 1", "x in R"),
        ("sin(pi n/2)", "n in Z"),
        ("sin(pi*2^n)", "n in Z"),
        ("sin(pi m^n)", "m in 2..oo, n in Z"),
        ("sin(pi |x|)", "x in R"),
        ("sin(pi sqrt(n))", "n in 0..oo"),
        ("cbrt(x^3) - |x|", "x in R"),
        ("asin(sin(x)) - x", "x in [0, 2]"),
        ("acos(cos(x)) - x", "x in [-1, 1]"),
        ("atan(tan(x)) - x", "x in [-2, 1]"),
        ("atan(2) + atan(3) + pi/4", "x in R"),
        ("floor(x)", "x in [0, 1]"),
        ("ceil(x) - 1", "x in [0, 1]"),
        ("floor(n/2 + x) - n/2 - floor(x)", "x in R, n in Z"),
        ("sign(x) - 1", "x in [0, 1]"),
        ("sign(sin(x)) - 1", "x in (0, pi]"),
        ("sqrt(x) if x > 0 else x - |x|", "x in R"),
        ("(log(x) - log(x) if x > 0 else 0) + sign(x) - 1", "x in R"),
    ],
)
def test_a_law_is_not_used_past_its_edge(text, on):
    domains = as_domains(on)
    assert not is_zero(parse(text, domains), domains)


def test_a_condition_chooses_the_piece_that_it_does_at_each_point():
    shapes = ["{} and {}", "{} or {}", "{} implies {}", "not {} and {}", "not ({} or {})"]
    for shape, parts in product(shapes, product(["x > 0", "x < 0", "x > 1"], repeat=2)):
        piece = where(parse_statement(shape.format(*parts)), 1, 2)
        simple = simplify(piece, as_domains("x > 0"))
        for point in ({"x": Fraction(1, 2)}, {"x": 2}):
            assert evaluate(simple, Exact(), point) == evaluate(piece, Exact(), point), piece


def test_a_sum_keeps_its_index_apart_from_what_is_assumed():
    assert not is_zero(summation(abs(k) - k, k, -n, 0), {"k": integers(0), "n": integers(0)})
    assert not is_zero(summation(k * x, k, 1, n) - summation(x * x, x, 1, n))
    assert simplify(substitute(summation(k * x, k, 1, 2), {"x": k})) is simplify(3 * k)


def test_an_equation_is_not_solved_by_a_factor_that_may_vanish():
    assert known_sign(x, given=[parse_statement("x y = 0")]) == {-1, 0, 1}


@pytest.mark.parametrize("whole", [2**2001 * 3 * 11**2, 7**800 * 11, (2**127 - 1) * 12])
def test_roots_of_large_numbers_square_back(whole):
    assert simplify(simplify(number(whole) ** 0.5) ** 2) is number(whole)


def test_an_exact_count_is_whole():
    with pytest.raises(Undefined):
        holds(summation(k, k, 0, x) > 0, {"x": Fraction(3, 2)})
