"""Identities by multiplying out: nothing is taken for zero that is not."""

import random
from fractions import Fraction

import pytest

from verify import Balls, Eq, Verdict, closed, evaluate, parse, pi, sin, sqrt, symbols, total
from verify.formula import as_domains, number, parse_statement
from verify.kernel.algebra.expanding import all_vanish
from verify.kernel.rejection import Rejected
from verify.kernel.rules.goals import assertion_of
from verify.kernel.rules.statement_rules import identities
from verify.prover import decide_or_deduce

x, y = symbols("x y")


@pytest.mark.parametrize(
    ("text", "vanishes"),
    [
        ("(x + y)^3 - x^3 - y^3 - 3*x*y*(x + y)", True),
        ("sqrt(2)^3 - 2*sqrt(2)", True),
        ("(x/pi)^2/(1/pi)/(3*x) - x/(3*pi)", True),
        ("cos(pi/3)*sin(x)^0 - 1/2", True),
        ("sqrt(2)^2 - 3", False),
        ("sqrt(3)*sqrt(2) - 2", False),
        ("cbrt(2)^2 - 2", False),
        ("sqrt(x^2) - x", False),
        ("x^(1/2) - 1", False),
        ("x^(-1) - 1", False),
        ("x/y - x*y", False),
        ("1/(2*x) - 2/x", False),
        ("1/(1/x) - 1/x", False),
        ("sin(x) - sin(y)", False),
    ],
)
def test_what_vanishes(text, vanishes):
    assert all_vanish(parse("0"), parse(text), parse("x - x")) is vanishes


def test_what_vanishes_is_zero_at_a_point():
    draw, leaves = random.Random(0), [x, y, pi, sqrt(2), sin(x), sin(pi / 4), number(2), number(1)]

    def formula(depth):
        if not depth:
            return draw.choice(leaves)
        left, right = formula(depth - 1), formula(depth - 1)
        return draw.choice([left + right, left - right, left * right, left / draw.choice(leaves), left**2, left])

    vanished = 0
    for _ in range(1500):
        difference = formula(2) - formula(draw.randint(0, 1))
        if all_vanish(difference):
            vanished += 1
            assert evaluate(difference, Balls(), {"x": Fraction(3, 7), "y": Fraction(-11, 5)}).contains(0), difference
    assert vanished > 10


def test_the_rule_takes_only_equations_and_asks_that_they_are_defined():
    def remaining(text):
        return [str(goal) for goal in identities(assertion_of(parse_statement(text), as_domains("x in R")))]

    assert remaining("x = x and x/x = 1 and 0*log(x) = 0") == [
        "x > 0 or -x > 0 for x in (-oo, oo)",
        "x > 0 for x in (-oo, oo)",
    ]
    for text in ("x < x", "x = x and x != x", "x = x and x = 1", "not x = x"):
        with pytest.raises(Rejected):
            remaining(text)


def test_a_large_identity_is_proved_and_a_near_miss_is_not():
    names = symbols("a b c d p q r s")
    box = {str(name): closed(-1, 1) for name in names}
    square = total(u * v for u in names for v in names)
    assert decide_or_deduce(Eq(total(names) ** 8, square**4), box, 10).verdict is Verdict.PROVED
    assert decide_or_deduce(Eq(total(names) ** 8, square**4 + names[0] ** 9), box, 1).verdict is not Verdict.PROVED
