"""Expansions hold the true value, and refuse what has no sign or no value."""

import pytest
from flint import arb, fmpq

from verify import Balls, evaluate, parse
from verify.kernel.germs.coefficients import constant, power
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
    with pytest.raises(Rejected):
        power(arb.pos_inf(), fmpq(2))
