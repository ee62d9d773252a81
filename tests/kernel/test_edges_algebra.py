"""What the exact algebra may assume, and the small identities that it has to see."""

import pytest

from verify import InputError, parse, parse_domain, parse_statement
from verify.kernel.algebra.checked import Exact
from verify.kernel.algebra.expanding import all_vanish
from verify.kernel.algebra.normal import Normalizer
from verify.kernel.algebra.polynomials import TooLarge
from verify.kernel.algebra.questions import is_zero
from verify.kernel.rejection import Rejected
from verify.kernel.rules.goals import assertion_of
from verify.kernel.rules.statement_rules import identities


@pytest.mark.parametrize(
    ("text", "zero"),
    [
        ("0*(x/y) + sign(y)^2 - 1", True),
        ("0*(x/y) + sign(x)^2 - 1", False),
        ("0*log(x) + sign(x) - 1", True),
        ("0*sqrt(x) + sign(x) - 1", False),
        ("gamma(x + 3) - (x + 2)*gamma(x + 2)", True),
    ],
)
def test_only_what_being_defined_implies_is_assumed(text, zero):
    assert is_zero(parse(text), parse_domain("x in [0, 1], y in R")) is zero


def test_a_special_angle_has_a_plain_form():
    assert Normalizer().form(parse("sin(pi/6)")).to_expr() is parse("1/2")


def test_the_content_times_the_primitive_part_is_the_polynomial():
    polynomial = Normalizer().form(parse("-4x/3 + 2")).top
    content, shape = polynomial.primitive
    assert shape.scaled(content) == polynomial


def test_a_float_is_not_exact():
    with pytest.raises(InputError, match="not exact"):
        Exact().accept(0.1)


def left_by_identities(text):
    domains = parse_domain("x in R")
    return [str(goal) for goal in identities(assertion_of(parse_statement(text, domains), domains))]


def test_an_identity_still_has_to_be_defined():
    assert left_by_identities("x/x == 1") == ["x > 0 or -x > 0 for x in (-oo, oo)"]


@pytest.mark.parametrize("text", ["x < x", "x == x and x != x", "x == -x", "x == x and x == 1"])
def test_only_true_equations_are_identities(text):
    with pytest.raises(Rejected):
        left_by_identities(text)


def test_each_unknown_has_its_own_inverse():
    assert all_vanish(parse("1/(1/x) + 1/(1/y) - x - y")) and not all_vanish(parse("x - 1/(1/y)"))
    with pytest.raises(TooLarge, match="single term"):
        all_vanish(parse("1/(x + 1)"))
