"""Enclosures round outward, and intervals with irrational ends are compared exactly."""

from fractions import Fraction

import pytest
from flint import arb

from verify import Balls, Enclosure, InputError, Series, Undefined, Unresolved, enclose, enclosed, evaluate, parse
from verify.arithmetic import contains, precision, require_nonempty, to_fraction
from verify.errors import NotReached
from verify.formula import iterate, parse_interval, substitute, summation, symbols, where

k, x = symbols("k x")
WIDE = Enclosure(Fraction(-2, 3), Fraction(1, 3))


def test_both_ends_survive_every_conversion():
    for found in (
        Enclosure.from_arb(WIDE.to_arb()),
        Enclosure.from_arb(evaluate(enclosed("c", WIDE), Balls())),
        Enclosure.from_arb(evaluate(enclosed("c", WIDE), Series())[0]),
        Enclosure(*map(Fraction, WIDE.to_json(2).values())),
        Enclosure(*map(Fraction, WIDE.text(2).strip("[]").split(","))),
    ):
        assert WIDE.lower in found and WIDE.upper in found and found.width < 1.1


def test_a_ball_is_read_whole_at_a_low_working_precision():
    with precision(300):
        third = arb(1) / 3
    with precision(10):
        assert Fraction(1, 3) in Enclosure.from_arb(third) and Enclosure.from_arb(third).has_digits(80)
    assert to_fraction(arb(-0.75)) == Fraction(-3, 4)


def test_values_past_the_range_of_fractions():
    tiny, negative = enclose(parse("exp(-10^6)")), enclose(parse("-exp(-10^6)"))
    assert tiny.lower == 0 < tiny.upper and negative.lower < 0 == negative.upper
    with pytest.raises(NotReached):
        enclose(parse("exp(10^6)"))


def test_a_missing_value_is_named():
    with pytest.raises(InputError, match="no value for x"):
        enclose(x)


def test_ends_are_in_order():
    with pytest.raises(ValueError, match="order"):
        Enclosure(Fraction(1), Fraction(0))


@pytest.mark.parametrize("arithmetic", [Balls(), Series()])
def test_a_count_is_one_whole_number(arithmetic):
    for counted in (summation(k, k, 0, x), iterate(lambda t: t + 1, 0, x)):
        with pytest.raises(Undefined):
            evaluate(counted, arithmetic, {"x": Fraction(3, 2)})
        for count in (arb(2, 1), 10**6):
            with pytest.raises(Unresolved):
                evaluate(counted, arithmetic, {"x": count})
    with pytest.raises(Unresolved):
        evaluate(iterate(lambda t: t + 1, 0, -1), arithmetic)


@pytest.mark.parametrize(
    "text", ["sqrt(-x)", "log(x)", "asin(1 + x)", "acos(-1 - x)", "acosh(1 - x)", "atanh(1 - x)", "atanh(x - 1)", "1/x"]
)
def test_a_ball_that_touches_the_edge_of_a_domain_settles_nothing(text):
    with pytest.raises(Unresolved):
        evaluate(parse(text), Balls(), {"x": arb(0, 1).nonnegative_part()})


@pytest.mark.parametrize(("base", "exponent"), [(-1, 0.5), (0, -0.5), (0, -1)])
def test_powers_that_are_undefined(base, exponent):
    with pytest.raises(Undefined):
        evaluate(x**exponent, Balls(), {"x": base})


@pytest.mark.parametrize(
    "text", ["sqrt(-x)", "log(-x)", "asin(x)", "asin(-x)", "acos(-x)", "acosh(-x)", "atanh(x)", "atanh(-x)", "(-x)^pi"]
)
def test_each_side_of_a_domain_is_checked_before_a_sign_can_hide_it(text):
    with pytest.raises(Undefined):
        evaluate(parse(f"sign({text})"), Balls(), {"x": 2})


def test_pieces_that_share_their_parts_are_compiled_once():
    nested = x
    for _ in range(40):
        nested = where(nested > 0, nested, -nested)
    assert evaluate(substitute(nested, {"x": 3}), Balls()) == 3


@pytest.mark.parametrize("text", ["[pi, 3]", "(sqrt(4), 2]", "[0, 1/0]", "[log(-1), oo)"])
def test_an_interval_with_no_point_is_refused(text):
    with pytest.raises(InputError):
        require_nonempty("x", parse_interval(text))


@pytest.mark.parametrize(
    ("interval", "inside", "outside"),
    [("(0, pi]", "4 atan(1)", "sin(pi)"), ("[0, pi)", "sin(pi)", "4 atan(1)"), ("Z", "sqrt(4)", "sqrt(2)")],
)
def test_membership_is_exact(interval, inside, outside):
    assert [contains(parse_interval(interval), parse(point)) for point in (inside, outside)] == [True, False]
