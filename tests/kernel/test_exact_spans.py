"""Spans hold every value that an operation takes, ends and open ends included, and are tight."""

import math
from fractions import Fraction
from itertools import combinations, product

import pytest
from flint import arb

from verify.arithmetic import Balls, Undefined, Unresolved, evaluate, precision
from verify.formula import UNARY_FUNCTIONS, apply
from verify.kernel.numbers.balls import ball
from verify.kernel.numbers.spans import Span, from_ball, image

VALUES = [Fraction(k, 2) for k in (-7, -4, -2, -1, 0, 1, 2, 3, 4, 10)]
ENDS = [-math.inf, Fraction(-2), Fraction(0), Fraction(1, 2), Fraction(1), Fraction(2), math.inf]
SPANS = [
    *(Span.of(end) for end in ENDS[1:-1]),
    *(Span(a, b, o or math.isinf(a), o or math.isinf(b)) for a, b in combinations(ENDS, 2) for o in (False, True)),
]


def misses(span, value):
    with precision(200):
        low = not math.isinf(span.lower) and (
            value <= ball(span.lower) if span.lower_open else value < ball(span.lower)
        )
        high = not math.isinf(span.upper) and (
            value >= ball(span.upper) if span.upper_open else value > ball(span.upper)
        )
    return low or high


MEMBERS = {span: [value for value in VALUES if not misses(span, ball(value))] for span in SPANS}


@pytest.mark.parametrize("op", [*UNARY_FUNCTIONS, "neg", "add", "sub", "mul", "div", "pow", "min", "max"])
def test_images_hold_every_value(op):
    count = 1 if op in (*UNARY_FUNCTIONS, "neg") else 2
    results = {}
    for values in product(VALUES, repeat=count):
        try:
            results[values] = evaluate(apply(op, *values), Balls(200))
        except (Undefined, Unresolved):
            continue
    for spans in list(product(SPANS, repeat=count))[:: 3 * count - 2]:
        found = image(op, *spans)
        for values in product(*(MEMBERS[span] for span in spans)):
            assert values not in results or not misses(found, results[values]), (spans, values, found)


def test_images_are_tight():
    assert image("log", Span(Fraction(1), Fraction(2))).signs == {1}
    assert image("sin", Span.of(1, 3)).lower > Fraction(14, 100)
    assert (Span.of(-1, 2) ** Span.of(2)).lower == 0
    assert image("exp", Span.of(-(10**400))).signs == {1}


def test_a_ball_that_ends_at_zero_keeps_it():
    reaching = arb(0, 1).nonnegative_part()
    assert 0 in from_ball(reaching).signs & from_ball(-reaching).signs


def test_long_ends_are_rounded_outward():
    for value in (Fraction(1, 3**400), Fraction(3**400 + 1, 3**400), Fraction(-(3**700)), Fraction(1, 10**400)):
        span = Span.of(value)
        assert span.lower < value < span.upper
        assert len(span.signs) == 1
