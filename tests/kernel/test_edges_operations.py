"""The edges of the operations: jumps, and polygamma's zero, recurrence and highest order."""

import pytest
from flint import arb

from verify import Balls, Unresolved, evaluate, parse
from verify.kernel.algebra.questions import is_zero
from verify.kernel.numbers.ranges import Range, range_of
from verify.kernel.numbers.working_precision import precision
from verify.kernel.terms.records import OPERATIONS


def test_a_kink_is_continuous_and_a_jump_is_not():
    assert all(OPERATIONS[op].is_continuous for op in ("abs", "max", "min"))
    assert not any(OPERATIONS[op].is_continuous for op in ("sign", "floor", "ceil"))


@pytest.mark.parametrize(("order", "nonzero"), [(0, False), (1, True), (2, True)])
def test_only_digamma_has_a_zero_on_the_positive_numbers(order, nonzero):
    with precision(64):
        assert range_of(parse(f"polygamma({order}, x)"), {"x": Range(arb(1), arb.pos_inf())}).nonzero is nonzero


@pytest.mark.parametrize("order", [1001, 2**70])
def test_a_high_order_is_unresolved(order):
    with pytest.raises(Unresolved, match="order of polygamma"):
        evaluate(parse(f"polygamma({order}, 2)"), Balls())


def test_the_highest_order_has_a_value():
    """It is -1000! times the sum of 1/k^1001."""
    assert evaluate(parse("polygamma(1000, 1)/gamma(1001)"), Balls()).overlaps(arb(-1, 1e-300))


@pytest.mark.parametrize(("shift", "rise"), [(1, "1/x"), (2, "1/x + 1/(x + 1)"), (-1, "-1/(x - 1)")])
def test_the_recurrence(shift, rise):
    difference = parse(f"polygamma(0, x + ({shift})) - polygamma(0, x)")
    positive = [parse("x") > 0]
    assert is_zero(difference - parse(rise), given=positive) and not is_zero(difference + parse(rise), given=positive)
