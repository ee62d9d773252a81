"""Germs and the bounds of their monomials, against mpmath."""

from fractions import Fraction

import pytest
from flint import arb, fmpq

from tests.kernel.records.samples import as_mpf, holds, mp
from tests.kernel.records.test_arithmetics import germ_at
from verify import parse
from verify.kernel.germs.coefficients import call, power
from verify.kernel.germs.expansions import expand
from verify.kernel.germs.germs import UNIT, Germs
from verify.kernel.numbers.working_precision import precision
from verify.kernel.rejection import Rejected

WIDTH, LENGTH = fmpq(1, 16), 6
T = (1, 0, ())


@pytest.fixture
def germs():
    with precision(200):
        yield Germs(WIDTH, LENGTH)


# A formula, its value, and the radius allowed at x = 16.
FAR = [
    ("x^e", lambda x: x**mp.e, 1e-40),
    ("e^(1/x)", lambda x: mp.exp(1 / x), 1e-8),
    ("exp(2*log(x))", lambda x: x**2, 1e-40),
    ("exp(log(x)/2)", mp.sqrt, 1e-40),
    ("exp(x*log(x))", lambda x: x**x, 1e-30),
    ("exp(-exp(x))", lambda x: mp.exp(-mp.exp(x)), 1e-40),
    ("exp(pi*x)/exp(pi*x)", lambda x: mp.one, 0),
    ("log(3*exp(2x)/x)", lambda x: mp.log(3 / x) + 2 * x, 1e-40),
    ("log(log(x))", lambda x: mp.log(mp.log(x)), 1),
    ("log(log(x)^3)", lambda x: 3 * mp.log(mp.log(x)), 3),
    ("log(1/log(x))", lambda x: -mp.log(mp.log(x)), 1),
    ("sqrt(x + 1)", lambda x: mp.sqrt(x + 1), 1e-7),
    ("cbrt(x/8)", lambda x: mp.cbrt(x / 8), 1e-40),
    ("sqrt(0) + 0^0", lambda x: mp.one, 0),
    ("sin(x)^2", lambda x: mp.sin(x) ** 2, 1.01),
    ("sin(1/x)", lambda x: mp.sin(1 / x), 1e-8),
    ("atan(2 + 1/x)", lambda x: mp.atan(2 + 1 / x), 1e-8),
    ("atan(1/x)", lambda x: mp.atan(1 / x), 1e-7),
    ("sinh(1/x)", lambda x: mp.sinh(1 / x), 1e-8),
    ("asinh(x)", mp.asinh, 1e-7),
    ("acosh(x)", mp.acosh, 1e-7),
    ("atanh(1/x)", lambda x: mp.atanh(1 / x), 1e-7),
    ("(1 - erf(x))*exp(x^2)", lambda x: mp.erfc(x) * mp.exp(x**2), 1e-11),
    ("gamma(1/x)", lambda x: mp.gamma(1 / x), 1e-2),
    ("gamma(1/x - 2)", lambda x: mp.gamma(1 / x - 2), 1e-2),
    ("polygamma(1, 2)", lambda x: mp.psi(1, 2), 1e-40),
]


@pytest.mark.parametrize(("text", "function", "radius"), FAR, ids=[row[0] for row in FAR])
def test_a_germ_holds_the_value_closely(germs, text, function, radius):
    germ = expand(germs, parse(text), None, -1)
    assert germ_at(germ, arb(WIDTH)).rad() <= radius
    for x in (16, 17, 1000):
        assert holds(germ_at(germ, 1 / arb(x)), function(mp.mpf(x))), x


def test_the_remainder_of_erf_holds_before_terms_are_merged(germs):
    short = Germs(WIDTH, 1)
    short.total = germs.total
    germ = expand(short, parse("erf(x)"), None, -1)
    assert holds(germ_at(germ[1:], arb(WIDTH)), -mp.erfc(16))


def test_the_bound_of_a_falling_exponential_reaches_zero():
    with precision(200):
        germ = expand(Germs(WIDTH, 1), parse("exp(-exp(x))"), None, -1)
        assert holds(germ_at(germ, arb(WIDTH)), mp.exp(-mp.exp(16)))


@pytest.mark.parametrize("order", ["1 + 1/x", "1 + x", "1/2", "-1", "1001"])
def test_the_order_of_polygamma_is_one_small_whole_number(germs, order):
    with pytest.raises(Rejected, match="order of polygamma"):
        expand(germs, parse(f"polygamma({order}, 2)"), None, -1)


@pytest.mark.parametrize(
    "monomial",
    [
        UNIT,
        (Fraction(1, 10), 1, ()),
        (0, 1, (((0, 2), fmpq(-1, 7)),)),
        (0, 1, (((0, 1), fmpq(-2, 5)),)),
        (0, -1, (((-1, 0), fmpq(-1)),)),
        (0, 0, (((Fraction(-1, 2), -3), fmpq(-1)), ((0, 1), fmpq(-1, 1000)))),
        (-1, 0, (((-1, 0), fmpq(-1)),)),
    ],
    ids=str,
)
def test_the_bound_of_a_monomial_holds_throughout(germs, monomial):
    bound = germs.largest(monomial)
    for t in (arb(WIDTH) * arb(2) ** -k for k in range(20)):
        assert as_mpf(germ_at([(monomial, fmpq(1))], t)) <= as_mpf(bound) * (1 + mp.mpf(1e-50))


def test_a_monomial_with_no_finite_bound_is_refused(germs):
    with pytest.raises(Rejected, match="too large"):
        germs.largest((1, 10**400, ()))


def test_an_exponential_monomial_that_still_rises_is_not_bounded_by_its_first_value(germs):
    monomial = (0, 1, (((0, 2), fmpq(-1, 50)),))  # L exp(-L^2/50) is largest at L = 5
    with pytest.raises(Rejected, match="may be unbounded"):
        germs.largest(monomial)


@pytest.mark.parametrize(
    "germ",
    [
        [(UNIT, fmpq(1)), (T, arb(-10, 10))],  # may be 1 - 20t
        [(UNIT, fmpq(1)), ((0, -1, ()), fmpq(-3)), ((0, -2, ()), fmpq(1, 2))],
    ],
    ids=str,
)
def test_a_germ_that_may_change_sign_has_none(germs, germ):
    with pytest.raises(Rejected, match="outweigh"):
        germs.sign(germ)


def test_a_lower_bound_of_zero_gives_no_sign(germs):
    with pytest.raises(Rejected, match="outweigh"):
        germs.sign([(UNIT, germs.largest(T)), (T, fmpq(-1))])


def test_a_coefficient_outside_the_domain_is_refused():
    for value in (arb(-1), arb(0, 1)):
        with pytest.raises(Rejected, match="leave its domain"):
            call("log", value)
    with pytest.raises(Rejected, match="told from zero"):
        power(fmpq(0), fmpq(-1))


def test_a_positive_term_that_fades_does_not_raise_the_lower_bound(germs):
    germ = [(UNIT, fmpq(1)), ((0, Fraction(-1, 100), ()), fmpq(-103, 100)), (T, fmpq(1, 2))]
    assert germ_at(germ, arb(WIDTH)) > 0 > germ_at(germ, arb(WIDTH) / 16)
    with pytest.raises(Rejected, match="outweigh"):
        germs.sign(germ)
