"""Enclosures at the edges of their cases, and what the records say of values far away."""

from fractions import Fraction

import pytest
from flint import arb

from verify import Balls, Undefined, evaluate, oo
from verify.kernel.numbers import spans
from verify.kernel.numbers.balls import hull
from verify.kernel.numbers.spans import Span
from verify.kernel.terms.records import OPERATIONS, UNKNOWN, interval_domain
from verify.kernel.terms.tree import apply

UNARY = [op for op, record in OPERATIONS.items() if len(record.placeholders) == 1]


def value_of(formula):
    return evaluate(formula, Balls(64))


@pytest.mark.parametrize(("one", "other"), [(1, -1), (-1, 1), (0.5, 0), (0, -0.5), (1, 2), (-2, -1)])
def test_a_hull_holds_both_ends(one, other):
    both = hull(arb(one), arb(other))
    assert both.contains(arb(one)) and both.contains(arb(other))


@pytest.mark.parametrize("turns", range(-3, 4))
def test_a_wave_reaches_each_crest_and_trough(turns):
    crest = Fraction(11, 7) + turns * Fraction(44, 7)
    around = Span.of(crest - 1, crest + 1)
    assert spans.sin(around).upper == 1 and spans.sin(around + Span.of(3)).lower == -1


@pytest.mark.parametrize("op", UNARY)
def test_a_function_is_near_its_recorded_limits_far_away(op):
    for limit, side in zip(OPERATIONS[op].shape.limits, (-1, 1), strict=True):
        if limit is UNKNOWN:
            continue
        far = value_of(apply(op, side * 10**6))
        assert far > 10 if limit is oo else far < -10 if limit is -oo else abs(far - value_of(limit)) < 0.01


@pytest.mark.parametrize("op", UNARY)
def test_the_recorded_image_holds_the_values(op):
    image = OPERATIONS[op].shape.image
    for point in (-3, Fraction(-1, 2), Fraction(1, 2), 3):
        try:
            value = value_of(apply(op, point))
        except Undefined:
            continue
        assert image.lower is None or value_of(image.lower) <= value
        assert image.upper is None or value <= value_of(image.upper)


def test_a_domain_keeps_its_open_and_closed_ends():
    assert [str(interval_domain(op)) for op in ("asin", "atanh")] == ["[-1, 1]", "(-1, 1)"]
