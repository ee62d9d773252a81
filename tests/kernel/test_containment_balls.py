"""Balls and series where a value is nearly undefined, a count is zero, or the precision cannot be had."""

from fractions import Fraction

import pytest
from flint import arb, arb_series, ctx

from verify import Balls, InputError, Unresolved, evaluate, parse
from verify.formula.functions import named
from verify.kernel.numbers import balls, series
from verify.kernel.numbers.balls import hull, to_fraction
from verify.kernel.numbers.series import Series
from verify.kernel.numbers.working_precision import precision


@pytest.mark.parametrize(
    ("base", "exponent"),
    [((-1, 0), (0.5, 0.5)), ((-0.5, 0.5), (0.5, 0.5)), ((0, 1), (-0.5, -0.5)), ((0, 0), (0, 0.5))],
)
def test_a_power_that_is_defined_somewhere_is_unresolved(base, exponent):
    with precision(64), pytest.raises(Unresolved):
        balls.power(hull(*map(arb, base)), hull(*map(arb, exponent)))


def test_a_power_of_a_ball_from_zero_reaches_its_largest_value():
    with precision(64):
        found = balls.power(hull(arb(0), arb(4)), hull(arb(1), arb(2)))
    assert found.contains(arb(0)) and to_fraction(found.upper()) >= 16


@pytest.mark.parametrize(("first", "last"), [(0, 0), (0, 3), (-2, 0), (1, 0), (10**9, 10**9 + 1)])
def test_a_sum_runs_from_its_first_index_to_its_last(first, last):
    found = evaluate(parse("sum(k + 5, k, a, b)"), Balls(64), {"a": first, "b": last})
    assert found == sum(k + 5 for k in range(first, last + 1))


def test_the_series_of_a_constant_has_every_order():
    found = evaluate(parse("1/2"), Series(64, order=4))
    assert found.prec > 4 and [to_fraction(found[k]) for k in range(5)] == [Fraction(1, 2), 0, 0, 0, 0]


def test_a_series_that_lacks_the_last_order_is_refused():
    with pytest.raises(Unresolved, match="shorter"):
        evaluate(parse("exp(x)"), Series(64, order=4), {"x": arb_series([0, 1], prec=4)})


@pytest.mark.parametrize("function", [series.asin, series.acosh])
def test_an_inverse_function_has_no_series_at_its_branch_point(function):
    with Series().scope(), pytest.raises(Unresolved, match="branch point"):
        function(Series().variable(1))


@pytest.mark.parametrize("arguments", [(1,), (64.5,), (64, -1)])
def test_a_senseless_precision_is_refused(arguments):
    with pytest.raises(InputError, match="precision"):
        precision(*arguments)


def test_a_block_does_not_run_at_a_precision_that_could_not_be_set():
    before = ctx.prec
    with pytest.raises(OverflowError), precision(2**70):
        pytest.fail("the block ran")
    assert ctx.prec == before


def test_a_named_formula_has_its_value_and_not_that_of_its_argument():
    x = parse("x")
    assert evaluate(named("f", x + 1, x), Balls(64), {"x": 2}) == 3
