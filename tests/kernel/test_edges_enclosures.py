"""Bounds on sums, integrals, limits and orbits hold every value, also when an end or a start is uncertain."""

from fractions import Fraction

import pytest

from verify import Rational, exp, floor, integral, iterate, limit, oo, summation, symbols, where
from verify.kernel.numbers.spans import Span
from verify.kernel.rules.enclosures import Enclosures

k, n, t, x = symbols("k n t x")
HALF = Rational(1, 2)


def span(formula, low=0, high=0):
    return Enclosures(4).span(formula, {"x": Span.of(low, high)})


@pytest.mark.parametrize(
    ("formula", "ends", "values"),
    [
        (where(x < 1, 2, 5), (0, 2), [2, 5]),
        (limit(n / n**2, n), (), [0]),
        (limit(-n / n**2, n), (), [0]),
        (summation(2**k, k, -oo, 0), (), [2]),
        (summation(1, k, x, 5), (1, 3), [3, 5]),
        (summation(1, k, 1, x), (2, 3), [2, 3]),
        (summation(1, k, 1, x), (2, 9), [2, 9]),
        (summation(k, k, 1, 3), (), [6]),
        (summation(where(k <= 3, -1, 1), k, 1, x), (2, 3), [-3]),
        (summation(1, k, 1, -oo), (), [0]),
        (integral(exp(-t), t, 0, oo), (), [1]),
        (integral(exp(t), t, -oo, 0), (), [1]),
        (iterate(lambda u: u + 1, 0, x), (1, 2), [1, 2]),
        (iterate(lambda u: u / 8, 1, x), (0, 100), [1, Fraction(1, 8**50)]),
        (iterate(floor, x, 11), (0, 2), [0, 2]),
        (iterate(lambda u: u + floor(u), x, 11), (0, 1), [0, 2**11]),
        (iterate(lambda u: 2**u - 1, x, 11), (0, 1), [0, 1]),
        (iterate(lambda u: u**HALF, x, 11), (-3, 1), [0, 1]),
    ],
    ids=str,
)
def test_a_span_holds_each_value(formula, ends, values):
    found = span(formula, *ends)
    assert all(0 in (found - Span.of(value)).signs for value in values)


@pytest.mark.parametrize(
    ("formula", "ends", "bounds"),
    [
        (summation(k, k, 1, 3), (), (5, 7)),
        (summation(k - 1, k, 1, x), (0, 9), (-1, None)),
        (summation(1 - k, k, 1, x), (0, 9), (None, 1)),
        (iterate(lambda u: u + u**-1 - 1, x, 11), (Fraction(7, 8), Fraction(9, 8)), (Fraction(7, 8), Fraction(9, 8))),
        (integral(t, t, 0, 1), (), (Fraction(1, 3), Fraction(2, 3))),
        (iterate(lambda u: u - u / 2 + u**2 / 8, x, 11), (-1, 1), (-1, 1)),
        (iterate(lambda u: u - u**HALF + 1, x, 11), (Fraction(3, 4), Fraction(5, 4)), (Fraction(3, 4), Fraction(5, 4))),
    ],
    ids=str,
)
def test_a_span_is_narrow(formula, ends, bounds):
    found, (low, high) = span(formula, *ends), bounds
    assert (low is None or low < found.lower) and (high is None or found.upper < high)


def test_the_sides_that_refute_an_implication_are_those_of_its_conclusion():
    sides = Enclosures(1).failure((HALF < 0) | (HALF < -1) | (HALF > 1))
    assert [side.lower for side in sides] == [Fraction(1, 2), 1]
