"""mpmath runs the layers and the sign iteration at the precision asked for, whatever its global one is."""

from fractions import Fraction

import mpmath
import pytest

from proofs_check.fourier import _iteration, precision
from verify import Multiprecision, Rational, enclose, evaluate, fourier, iterate, pi, variable

DIGITS = pytest.mark.parametrize("digits", [30, 300])
x = variable("x")


def assert_has_these_digits_and_no_more(found, enclosure, digits):
    """Against Arb. A deep recursion may lose the last two."""
    exact = Fraction(*mpmath.libmp.to_rational(found._mpf_))
    assert enclosure.has_digits(digits + 10)
    assert Fraction(1, 10 ** (digits + 8)) < abs(exact / enclosure.midpoint - 1) < Fraction(1, 10 ** (digits - 2))


@pytest.fixture(autouse=True)
def coarse_global_precision():
    with mpmath.workdps(5):
        yield


@DIGITS
@pytest.mark.parametrize(
    ("network", "point"),
    [
        (lambda digits: fourier.sign_network(60), Fraction(1, 3 * 2**59)),
        (lambda digits: fourier.square_wave_network([Rational(1, 3), -pi / 7], 4), pi / 8),
        (lambda digits: fourier.construct("sign(x) + x", m=2, W=6, L=9).network(2 * digits), Fraction(1, 700)),
    ],
    ids=["sign", "square wave", "Theorem 3"],
)
def test_a_networks_layers(network, point, digits):
    built = network(digits)
    found = built.evaluate(point, Multiprecision(digits))
    assert_has_these_digits_and_no_more(found, built.enclose(point, digits + 15), digits)


@DIGITS
@pytest.mark.parametrize(
    "recursion",
    [_iteration.network(40, x / 2**37), _iteration.orbit(3, x), iterate(_iteration.gap_step, 1 - x / 2**9, 8)],
    ids=["network", "orbit", "gap"],
)
def test_the_catalogues_recursions(recursion, digits):
    point = {"x": Fraction(1, 7)}
    found = evaluate(recursion, Multiprecision(digits), point)
    assert_has_these_digits_and_no_more(found, enclose(recursion, point, digits=2 * digits), digits)


@pytest.mark.parametrize("start", [Fraction(1, 10**15), Fraction(1, 2), 1 - Fraction(1, 10**5)])
def test_the_gap_that_is_carried_apart_agrees_with_arb(start):
    logs = [log_gap.midpoint for _, log_gap in fourier.sign_orbit(start, precision.DEPTH)]
    for estimate, log_gap in zip(precision.estimated_exponents(start), logs, strict=True):
        assert abs(estimate * logs[0] / log_gap - 1) < Fraction(1, 10**43)
