"""Library traps that would give a false proof."""

import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx

from verify import Balls, Enclosure, InputError, Multiprecision, Series, Undefined, Unresolved, enclose, evaluate, truth
from verify.arithmetic import precision
from verify.formula import parse, parse_statement
from verify.workers import Worker


@pytest.mark.parametrize("sign", ["<", "<=", ">", ">=", "=", "!="])
def test_an_undecided_comparison_raises_and_so_does_its_negation(sign):
    for text in (f"x {sign} 0", f"not x {sign} 0"):
        with pytest.raises(Unresolved):
            truth(parse_statement(text), Balls(), {"x": arb(0, 1)})


def test_an_open_part_settles_a_connective_only_when_the_other_part_does():
    wide = {"x": arb(0, 1)}
    assert truth(parse_statement("x > 0 or x < 5"), Balls(), wide) is True
    assert truth(parse_statement("x > 0 and x > 5"), Balls(), wide) is False
    for text in ("x > 0 and x < 5", "x > 0 or x > 5", "x > 0 implies log(-5) > 0", "1/x > 0 or x < 5"):
        with pytest.raises(Unresolved):
            truth(parse_statement(text), Balls(), wide)


def test_an_open_condition_gives_both_pieces():
    both = evaluate(parse("5 if x > 0 else -3"), Balls(), {"x": arb(0, 1)})
    assert both.contains(5) and both.contains(-3)


@pytest.mark.parametrize(
    "text", ["1/x", "sqrt(x)", "log(x + 1)", "x^(1/2)", "x^-2", "asin(2x)", "acosh(1 + x)", "atanh(x)", "tan(2x)"]
)
def test_a_ball_that_straddles_a_domains_edge_is_unresolved(text):
    with pytest.raises(Unresolved):
        evaluate(parse(f"0*{text}"), Balls(), {"x": arb(0, 1)})


def test_overflow_proves_nothing():
    with pytest.raises(Unresolved):
        truth(parse_statement("exp(exp(exp(100))) <= exp(exp(exp(99)))"), Balls())


@pytest.mark.parametrize("value", [0.1, mpmath.mpf(0.1), "0.1"])
def test_balls_refuse_values_with_no_error_bound(value):
    with pytest.raises(InputError):
        evaluate(parse("x"), Balls(), {"x": value})


def test_typed_decimals_and_constants_have_full_precision():
    assert Fraction(1, 10) in Enclosure.from_arb(evaluate(parse("0.1"), Balls(20)))
    evaluate(parse("pi + 1/3"), Balls(20))
    assert evaluate(parse("pi + 1/3"), Balls(2000)).rel_accuracy_bits() > 1990


def test_precision_is_scoped_to_the_call_even_when_it_fails():
    before = ctx.prec, ctx.cap, mpmath.mp.dps
    for arithmetic in (Balls(999), Series(999, 30), Multiprecision(999)):
        with pytest.raises(Undefined):
            evaluate(parse("1/x"), arithmetic, {"x": 0})
    assert (ctx.prec, ctx.cap, mpmath.mp.dps) == before


def test_the_case_that_mpmaths_intervals_miss():
    assert truth(parse_statement("exp(x) > 1 + x + x^2/2"), Balls(200), {"x": Fraction(1, 2**25)})


@pytest.mark.parametrize("text", ["acos(1 - 1/10^12) > 0", "log(cos(1/10^6)) < 0"])
def test_signs_that_sympy_gets_wrong(text):
    assert truth(parse_statement(text), Balls(200))


def test_an_enclosure_keeps_a_balls_digits_at_any_working_precision():
    third = evaluate(parse("1/3"), Balls(1000))
    with precision(10):
        found = Enclosure.from_arb(third)
    assert Fraction(1, 3) in found and found.has_digits(290)
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize("value", [Fraction(2, 3), Fraction(-2, 3), Fraction(10**5000, 3), Fraction(1, 3 * 10**5000)])
def test_decimal_ends_round_outward(value):
    ends = Enclosure.exactly(value).to_json(5)
    assert Decimal(ends["lower"]) < value < Decimal(ends["upper"])
    assert abs(Decimal(ends["upper"]) / Decimal(ends["lower"]) - 1) < Decimal("1e-5")


def test_a_value_too_small_to_write_is_still_enclosed():
    tiny = Enclosure.from_arb(evaluate(parse("exp(-1e30)"), Balls(300)))
    negative = Enclosure.from_arb(evaluate(parse("-exp(-1e30)"), Balls(300)))
    assert tiny.lower == 0 < tiny.upper and negative.lower < 0 == negative.upper


def test_a_hidden_zero_comes_back_as_a_bound():
    zero = enclose(parse("sin(pi)"))
    assert 0 in zero and zero.width < Fraction(1, 10**1000) and not zero.has_digits(1)


def test_a_time_limit_holds_inside_a_c_call_and_the_worker_recovers():
    with Worker() as worker:
        with pytest.raises(TimeoutError):
            worker.call(pow, 3, 10**9, seconds=0.5)
        assert worker.call(enclose, parse("1/4"), seconds=60) == Enclosure.exactly(Fraction(1, 4))
