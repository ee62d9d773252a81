"""The bounds that the rules rest on, against the values at points of a fine grid."""

import random
from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest
from flint import arb, fmpq

from tests.prover.test_soundness import monomial_at, value
from verify.arithmetic import ball, precision
from verify.formula import Interval, closed, number, parse, parse_interval, variable
from verify.kernel.germs.germs import Germs
from verify.kernel.germs.germs import product as monomial_product
from verify.kernel.numbers.ranges import Range, Ranges, hull, range_of
from verify.kernel.rejection import Rejected
from verify.kernel.rules.boxes.cells import holds_on, is_convex
from verify.kernel.rules.goals import Literal

GRID = [Fraction(k, 2) for k in (-9, -4, -3, -2, -1, 0, 1, 2, 3, 4, 7, 10, 13)]
COARSE = [Fraction(k, 2) for k in (-4, -1, 0, 1, 6)]


def sides(grid):
    """Each range with ends on the grid or at infinity, and the points of the grid in it."""
    for first, last in combinations_with_replacement(range(-1, len(grid) + 1), 2):
        lower, upper = (number(grid[i]) if 0 <= i < len(grid) else None for i in (first, last))
        if points := grid[max(first, 0) : last + 1]:
            yield hull(Interval(lower, upper)), points
            if 0 in (points[0], points[-1]) and len(points) > 1:
                yield hull(Interval(lower, upper, points[0] == 0, points[-1] == 0)), [p for p in points if p]


@pytest.mark.parametrize(
    "text",
    [
        *("x^0", "x^2", "x^3", "x^-1", "x^-2", "x^(1/2)", "x^(-1/2)", "x^pi", "x*x", "-x", "log(x)^(1/2)", "(1/x)^0.5"),
        *("x + y", "x*y", "x/y", "x^y", "x if x*y > 0 else y"),
    ],
)
def test_a_range_holds_the_values_and_is_regular_only_where_defined(text):
    formula = parse(text)
    names = sorted(formula.variables)
    grid = GRID if len(names) == 1 else COARSE
    values = {point: value(formula, dict(zip(names, point, strict=True))) for point in product(*[grid] * len(names))}
    with precision(64):
        for choice in product(list(sides(grid)), repeat=len(names)):
            ranges = Ranges()
            (span,) = ranges.of((formula,), {name: side for name, (side, _) in zip(names, choice, strict=True)})
            for point in product(*(points for _, points in choice)):
                if (found := values[point]) is None:
                    assert not ranges.regular, point
                else:
                    assert not (found < span.lower or found > span.upper or (span.nonzero and found == 0)), point


@pytest.mark.parametrize(
    "text", ["1/3", "pi", "-e", "tan(1)", "acos(1/3)", "cos(2)", "cosh(1)", "3^(1/3)", "1/pi + pi"]
)
def test_rounding_is_outward(text):
    exact = value(parse(text), {})
    with precision(32):
        for span in (range_of(parse(text), {}), hull(parse_interval(f"[{text}, {text}]"))):
            assert span.lower < exact < span.upper


@pytest.mark.parametrize("name", ["sin", "tan"])
@pytest.mark.parametrize("side", ["[5/2, 7/2]", "[-7/2, -5/2]"])
def test_a_zero_at_pi_is_not_left_out(name, side):
    with precision(64):
        assert not range_of(parse(f"{name}(x)"), {"x": hull(parse_interval(side))}).nonzero


def test_ends_with_more_bits_than_the_precision_stay_exact():
    with precision(128):
        cell = {"x": hull(parse_interval("[-1 - 2^-40, -1]"))}
        mirrored = {"x": hull(parse_interval("[1, 1 + 2^-40]"))}
    with precision(32):
        assert not holds_on(Literal(parse("x + 1 + 2^-41"), strict=True), cell, 1)
        assert not holds_on(Literal(parse("1 - x + 2^-41"), strict=True), mirrored, 1)
        assert all(end.is_exact() for side in (cell, mirrored) for end in range_of(parse("-x"), side)[:2])


def test_a_value_too_large_to_enclose_is_still_large():
    with precision(64):
        assert range_of(parse("exp(exp(exp(exp(x))))"), {"x": hull(closed(9, 10))}).lower > 10**100


@pytest.mark.parametrize(("names", "order"), [("x", 1), ("x", 2), ("x", 4), ("xy", 1), ("xy", 2)])
def test_no_form_accepts_a_polynomial_that_dips_below_zero(names, order):
    draw, accepted = random.Random(order), 0
    for _ in range(120):
        monomials = list(product(range(draw.randint(2, 4) if names == "x" else 3), repeat=len(names)))
        formula = sum(
            Fraction(draw.randint(-4, 4), 4) * variable("x") ** powers[0] * variable(names[-1]) ** sum(powers[1:])
            for powers in monomials
        )
        grids = [[start + Fraction(k, 4) for k in range(5)] for start in (draw.randint(-2, 1) for _ in names)]
        least = min(value(formula, dict(zip(names, point, strict=True))) for point in product(*grids))
        lowered = formula - Fraction(int((least * 2**20).unique_fmpz()), 2**20)
        with precision(64):
            cell = {name: Range(ball(grid[0]), ball(grid[-1])) for name, grid in zip(names, grids, strict=True)}
            assert not holds_on(Literal(lowered, strict=True), cell, order), formula
            assert not holds_on(Literal(lowered - Fraction(1, 2**30), strict=False), cell, order), formula
            accepted += holds_on(Literal(lowered + 1, strict=True), cell, order)
    assert accepted > 30


@pytest.mark.parametrize(
    ("text", "convex"),
    [("x^2 + y^2 + x*y", True), ("x^2 + x*y", False), ("x*y + y^2", False), ("x^2 + y^2 + y^3", False)],
)
def test_convexity(text, convex):
    with precision(64):
        assert is_convex(parse(text), dict.fromkeys("xy", hull(closed(-1, 1)))) == convex


RATES = [(), *((((a, b), fmpq(c, 2)),) for a, b in ((-1, 0), (0, 2), (0, 1)) for c in (-6, -1, 1))]


def test_a_monomial_stays_under_its_bound():
    bounded = 0
    with precision(128):
        for monomial in product((-2, 0, Fraction(1, 4), 3), (-2, 0, 1, 9), RATES):
            try:
                bound = Germs(fmpq(1, 16), 4).largest(monomial)
            except Rejected:
                continue
            bounded += 1
            assert not any(monomial_at(monomial, arb(2) ** -k) > bound for k in (4, 5, 6, 8, 13, 30, 52, 300)), monomial
    assert bounded > 60


def test_monomials_multiply():
    with precision(128):
        for m, n in product([(1, 2, rates) for rates in RATES], repeat=2):
            expected = monomial_at(m, arb(1) / 8) * monomial_at(n, arb(1) / 8)
            assert monomial_at(monomial_product(m, n), arb(1) / 8).overlaps(expected)
