"""Ranges and spans hold the exact value at each point of their arguments, ends included."""

import math
import operator
from fractions import Fraction
from itertools import combinations, product

import mpmath
import pytest
from flint import arb

from verify import Unresolved, parse, parse_interval
from verify.kernel.numbers import ranges, spans
from verify.kernel.numbers.ranges import Range, fraction_of
from verify.kernel.numbers.spans import Span
from verify.kernel.numbers.working_precision import precision
from verify.kernel.terms.tree import Statement

POINTS = [Fraction(it, 2) for it in (-6, -4, -3, -1, 0, 1, 2, 4, 6)]
ENDS = [-math.inf, Fraction(-2), Fraction(0), Fraction(1), math.inf]
SPANS = [Span.of(0), Span.of(Fraction(1, 2), 2), Span.of(-2, Fraction(-1, 2))] + [
    Span(lower, upper, *flags)
    for lower, upper in combinations(ENDS, 2)
    for flags in product({True, lower == -math.inf}, {True, upper == math.inf})
]


def has(span, value):
    above = span.lower < value if span.lower_open else span.lower <= value
    return above and (value < span.upper if span.upper_open else value <= span.upper)


def points_of(span):
    return [point for point in POINTS if has(span, point)]


def between(lower, upper):
    return Range(arb(lower), arb(upper))


@pytest.mark.parametrize(
    ("on_spans", "on_points"), [(operator.mul, operator.mul), (operator.sub, operator.sub), (spans.larger, max)]
)
def test_a_span_holds_each_result_of_two_points(on_spans, on_points):
    samples = [(span, {*points[:2], points[-1]}) for span in SPANS for points in [points_of(span)]]
    for (one, firsts), (other, seconds) in product(samples, repeat=2):
        found = on_spans(one, other)
        assert all(has(found, on_points(*pair)) for pair in product(firsts, seconds)), (one, other)


@pytest.mark.parametrize(
    ("on_span", "on_point"),
    [
        (operator.neg, operator.neg),
        (abs, abs),
        (Span.inverse, lambda x: 1 / x if x else None),
        (spans.floor, math.floor),
    ],
)
def test_a_span_holds_each_result_of_one_point(on_span, on_point):
    for span in SPANS:
        assert all(has(on_span(span), it) for it in map(on_point, points_of(span)) if it is not None), span


def test_a_span_knows_whether_it_reaches_zero():
    with precision(64):
        for span in SPANS:
            assert (0 in span.signs) == has(span, 0) != spans._as_range(span).nonzero


def test_the_reciprocal_of_a_span_that_starts_at_zero_keeps_its_other_end():
    assert spans.LINE.inverse().lower == -math.inf
    assert Span.of(0, 2).inverse().lower == Fraction(1, 2) == -Span.of(-2, 0).inverse().upper


def test_the_reciprocal_of_an_unbounded_span_has_an_exact_end():
    found = Span(Fraction(1), math.inf).inverse() + Span.of(Fraction(1, 3))
    assert found.is_bounded and found.lower == Fraction(1, 3)


def test_the_common_part_of_two_spans_is_never_empty():
    for one, other in product(SPANS, repeat=2):
        shared, found = set(points_of(one)) & set(points_of(other)), set(points_of(one & other))
        assert found == (shared or set(points_of(one))), (one, other)


@pytest.mark.parametrize("flags", [(False, True), (True, False), (True, True)])
def test_spans_that_only_touch_or_lie_apart_give_the_first(flags):
    first = Span(Fraction(0), Fraction(1), False, flags[0])
    assert first & Span(Fraction(1), Fraction(2), flags[1], False) is first
    assert first & Span.of(2, 3) is first and Span.of(0, 1) & Span.of(2, 3) is Span.of(0, 1)


def test_a_span_does_not_hold_one_that_shares_an_end():
    outer = Span.of(0, 3)
    assert [outer.holds(Span.of(*ends)) for ends in ((0, 2), (1, 2), (1, 3))] == [False, True, False]


@pytest.mark.parametrize("exponent", [Span.of(-1, 0), Span.of(0, 1)])
def test_a_span_of_powers_holds_zero_to_the_zero(exponent):
    assert has(Span.of(0) ** exponent, 1)
    assert has(Span(Fraction(0), Fraction(1, 2), False, True) ** exponent, 1)


@pytest.mark.parametrize(("left", "right"), list(product("[(", "])")))
@pytest.mark.parametrize("ends", ["-1, 1", "cos(pi), sin(pi/2)"])
def test_the_span_of_an_interval_has_just_its_closed_ends(left, right, ends):
    span = spans._of_interval(parse_interval(left + ends + right))
    assert (has(span, -1), has(span, 1)) == (left == "[", right == "]")


def test_the_spans_of_pi_and_e_hold_them():
    with mpmath.workdps(40):
        assert has(spans.PI, Fraction(str(+mpmath.pi))) and has(spans.E, Fraction(str(+mpmath.e)))


def test_the_range_of_a_sine_has_its_crest_at_a_quarter_turn():
    with precision(64):
        assert ranges.sin(between(1.5, 1.625)).upper == 1


@pytest.mark.parametrize(("wave", "crest"), [(ranges.sin, 0.5), (ranges.cos, 0)])
@pytest.mark.parametrize("bits", [2, 3, 4, 6, 12, 53])
def test_a_range_reaches_the_extremes_of_a_wave_at_any_precision(wave, crest, bits):
    for turns in (*range(-9, 10), -1001, -1000, 1000, 1001):
        extreme = (turns + crest) * math.pi
        for before, after in product((0.01, 0.5, 1.5), repeat=2):
            with precision(bits):
                found = wave(between(extreme - before, extreme + after))
            assert found.lower == -1 if turns % 2 else found.upper == 1


@pytest.mark.parametrize(
    ("formula", "ends", "expected"),
    [
        ("abs(x)", (-1, 2), (0, 2)),
        ("1/x", (2, 4), (0.25, 0.5)),
        ("sin(x)", (-math.inf, 0), (-1, 1)),
        ("1 if x < 0 else 2", (-1, 1), (1, 2)),
    ],
)
def test_the_range_of_a_formula(formula, ends, expected):
    with precision(64):
        assert ranges.range_of(parse(formula), {"x": between(*ends)})[:2] == expected


def test_a_range_is_bounded_only_if_both_ends_are():
    assert [between(*ends).bounded for ends in ((-math.inf, 0), (0, 1), (0, math.inf))] == [False, True, False]


@pytest.mark.parametrize("name", ["lt", "le", "gt", "ge", "ne"])
def test_a_condition_is_certain_just_if_it_holds_for_all_points(name):
    x, y, holds = parse("x"), parse("y"), getattr(operator, name)
    condition = Statement(name, (x, y))
    for one, other in product(combinations(range(4), 2), repeat=2):
        always = all(holds(*pair) for pair in product(range(one[0], one[1] + 1), range(other[0], other[1] + 1)))
        assert ranges._is_certain(condition, {x: between(*one), y: between(*other)}) == always


@pytest.mark.parametrize("value", [arb.pos_inf(), arb(0, math.inf), arb(2) ** 10**6, arb(2) ** -(10**6)])
def test_an_extreme_ball_is_not_written_as_a_fraction(value):
    with pytest.raises(Unresolved):
        fraction_of(value)
