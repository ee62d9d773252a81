"""Enclosures at the edges of their cases, and what the records say of values far away."""

import operator
from fractions import Fraction
from itertools import combinations, product

import pytest
from flint import arb

from verify import Balls, Undefined, Unresolved, evaluate, oo, parse, parse_interval
from verify.kernel.numbers import balls, ranges, series, spans
from verify.kernel.numbers.balls import hull
from verify.kernel.numbers.ranges import Range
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


ENDS = list(combinations((-2, -1, 0, 1, 2), 2))


def range_with_points(ends, punctured):
    return Range(*map(arb, ends), punctured), [arb(it) for it in range(ends[0], ends[1] + 1) if it or not punctured]


@pytest.mark.parametrize(
    ("on_ranges", "on_points"),
    [(ranges.add, operator.add), (ranges.multiply, operator.mul), (ranges.divide, operator.truediv)],
)
def test_a_range_leaves_out_zero_only_if_no_value_is_zero(on_ranges, on_points):
    samples = [range_with_points(*case) for case in product(ENDS, (False, True))]
    for (one, firsts), (other, seconds) in product(samples, repeat=2):
        found = on_ranges(one, other)
        for value in filter(arb.is_finite, (on_points(*pair) for pair in product(firsts, seconds))):
            assert found.lower <= value <= found.upper and not (found.nonzero and value == 0)


@pytest.mark.parametrize(
    ("interval", "nonzero"),
    [("(-1, 1)", False), ("(-1, 0]", False), ("[-1, 0)", True), ("(0, 1]", True), ("[1, 2]", True)],
)
def test_whether_an_interval_leaves_out_zero(interval, nonzero):
    assert ranges.hull(parse_interval(interval)).nonzero is nonzero


def test_the_range_of_a_wave_reaches_its_trough():
    assert ranges.cos(Range(arb(3), arb(4))).lower == -1 and not Range(arb(-1), arb(1)).nonzero


@pytest.mark.parametrize(("lower_open", "upper_open"), list(product((False, True), repeat=2)))
def test_the_ends_of_a_span_stay_open_or_closed(lower_open, upper_open):
    span = Span(Fraction(1), Fraction(2), lower_open, upper_open)
    assert (span.inverse().lower_open, span.inverse().upper_open) == (upper_open, lower_open)
    assert (span ** Span.of(0) - Span.of(1)).signs == {0}
    assert (span - Span.of(1)).inverse().signs == {1}
    assert not span.holds(Span.of(Fraction(3, 2), 2))


def test_a_span_is_rounded_outward_to_a_range():
    third = Fraction(1, 3)
    found = spans._as_range(Span.of(third))
    assert ranges.fraction_of(found.lower) < third < ranges.fraction_of(found.upper)


def test_what_may_be_defined_is_not_called_undefined():
    with pytest.raises(Unresolved):
        balls.power(arb(0), hull(arb(-1), arb(0)))
    with pytest.raises(Unresolved, match="possibly"):
        value_of(parse("log(-1) if pi < pi else 1"))


def test_a_fractional_power_has_no_series_at_zero():
    with pytest.raises(Unresolved, match="branch point"):
        series.power(series.Series().variable(0), arb(1.5))
