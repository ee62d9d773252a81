"""The bounds by which a small enclosure of an algebraic number shows that it is zero."""

from fractions import Fraction

import pytest
from flint import arb

from verify import Unresolved, parse
from verify.kernel.algebra import algebraic
from verify.kernel.algebra.normal import Normalizer


def polynomial(text):
    return Normalizer().form(parse(text)).top


@pytest.mark.parametrize(
    ("text", "denominator", "size", "degree"),
    [
        ("1 - 3 sqrt(2)", 1, 7, 2),
        ("cbrt(5)/3 + 1/2", 6, Fraction(13, 6), 3),
        ("sqrt(1 + sqrt(3)) - 1", 1, 5, 4),
        ("cos(pi/7)^3 + 1", 8, 2, 12),
        ("sin(pi/8) + 1", 2, 2, 8),
    ],
)
def test_the_bounds_follow_roots_and_angles(text, denominator, size, degree):
    assert algebraic._size(polynomial(text)) == (denominator, size)
    assert algebraic._degree(polynomial(text)) == degree


@pytest.mark.parametrize("text", ["(sqrt(2) - 1)^80", "(sqrt(2) - 1)^80/10^100", "(2 cos(pi/5) - 1)^120"])
def test_a_number_that_cancels_deeply_is_not_zero(text):
    assert not algebraic.is_algebraic_zero(polynomial(text))


@pytest.mark.parametrize(("radius", "zero"), [(3 / 64, True), (5 / 64, False)])
def test_only_an_enclosure_within_the_gap_shows_zero(monkeypatch, radius, zero):
    """The gap of sqrt(2) - 1 is 1/16."""
    monkeypatch.setattr(algebraic, "evaluate", lambda *_: arb(0, radius))
    assert algebraic.is_algebraic_zero(polynomial("sqrt(2) - 1")) is zero


def test_a_number_without_an_enclosure_is_not_zero(monkeypatch):
    tried = []

    def unresolved(_, arithmetic):
        assert arithmetic not in tried
        tried.append(arithmetic)
        raise Unresolved("no enclosure")

    monkeypatch.setattr(algebraic, "evaluate", unresolved)
    assert not algebraic.is_algebraic_zero(polynomial("sqrt(2) - 1"))
