"""Expansions hold the true value, and refuse what has no sign or no value."""

import pytest
from flint import arb, fmpq

from verify import Balls, evaluate, parse
from verify.kernel.germs.coefficients import constant, of_exp, power
from verify.kernel.germs.expansions import expand
from verify.kernel.germs.germs import UNIT, Cancelled, Germs
from verify.kernel.numbers.working_precision import precision
from verify.kernel.rejection import Rejected


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("exp(-x)*exp(-x)*exp(2x) - 1/2", 1),
        ("exp(-x)*exp(-x)*exp(2x) - 3/2", -1),
        ("(1 - erf(x))*exp(x^2)*x*sqrt(pi) - 1 + 1/(2x^2)", 1),
        ("(1 - erf(x))*exp(x^2)*x*sqrt(pi) - 1 + 1/(3x^2)", -1),
        ("asinh(x) - log(2x) - 1/(3x^2)", -1),
        ("asinh(x) - log(2x)", 1),
        ("acosh(x) - log(2x)", -1),
        ("asin(1/x - 1) + pi/2", 1),
    ],
)
def test_the_sign_towards_infinity(text, sign):
    assert evaluate(parse(text), Balls(1000), {"x": 16}) * sign > 0
    with precision(64):
        germs = Germs(fmpq(1, 16), 4)
        assert germs.sign(expand(germs, parse(text), None, -1)) == sign


@pytest.mark.parametrize("germ", [[], [(UNIT, arb(0, 1))], [(UNIT, arb(1, 1))]], ids=str)
def test_a_leader_that_may_be_zero_has_no_sign(germ):
    with pytest.raises(Cancelled):
        Germs.leading_sign(germ)


@pytest.mark.parametrize("text", ["0*log(0)", "sqrt(3 - pi)", "1/(pi - pi)"])
def test_a_coefficient_has_to_be_defined(text):
    with precision(64), pytest.raises(Rejected, match="cannot tell"):
        constant(parse(text))


def test_a_power_of_a_ball():
    assert [power(arb(-2), fmpq(n)) for n in (-1, 2, 3)] == [-0.5, 4, -8]
    with pytest.raises(Rejected, match="told from zero"):
        power(arb(0, 0.5), fmpq(2))
    with pytest.raises(Rejected):
        power(arb.pos_inf(), fmpq(2))


def test_as_many_coefficients_as_were_asked_for():
    assert of_exp(fmpq(0), 3) == [1, 1, fmpq(1, 2)]


def test_an_exponential_beyond_the_monomials_is_bounded_if_it_falls():
    falling = parse("exp(-5*sqrt(log(x)))")
    with precision(64):
        germs = Germs(fmpq(1, 16), 4)
        values = germs.values(expand(germs, falling, None, -1))
        assert values.contains(evaluate(falling, Balls(64), {"x": 16})) and values < 0.01
        with pytest.raises(Rejected, match="too fast"):
            expand(germs, parse("exp(sqrt(log(x)))"), None, -1)
