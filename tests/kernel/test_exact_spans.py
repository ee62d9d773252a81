"""The ends of spans: open, exact and rounded outward."""

from fractions import Fraction

from flint import arb

from verify.kernel.numbers.spans import Span, from_ball, image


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
