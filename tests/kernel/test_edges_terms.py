"""What terms know of themselves, and what they refuse."""

import pytest

from verify import InputError, named, parse, parse_statement
from verify.kernel.terms.building import And, between, ceil, oo, total, where
from verify.kernel.terms.conditions import side_conditions
from verify.kernel.terms.derivatives import formal_derivative
from verify.kernel.terms.domains import INTEGERS, NONNEGATIVES, POSITIVES, REALS
from verify.kernel.terms.rationals import rational_value
from verify.kernel.terms.rewriting import bind, body_at, opened
from verify.kernel.terms.tree import Expr, as_expr, number, variable

x, k, ONE = variable("x"), variable("k"), number(1)


def test_operands_keep_their_order():
    assert [(term.args[0] is ONE, term.args[1] is x) for term in (1 + x, 1 * x, 1**x)] == [(True, True)] * 3


def test_depth_is_that_of_the_longest_branch():
    assert [term.depth for term in (variable("leaf"), x + 1, (x + 1) * x, x * (x + 1))] == [1, 2, 3, 3]


def test_a_bound_variable_is_loose_until_it_has_its_binder():
    inner = bind("limit", "k", k + x)
    outer = bind("limit", "x", inner)
    assert [term.loose for term in (Expr("bound", (), 1), inner, outer, outer.args[0])] == [2, 0, 0, 1]
    with pytest.raises(InputError, match="before those around it"):
        body_at(outer.args[0], 1)


def test_a_binder_opens_with_its_own_letter_or_the_usual_one():
    assert [opened(bind("limit", "k", k, letter=letter))[0] for letter in ("j", None)] == ["j", "n"]


@pytest.mark.parametrize(
    ("action", "error", "words"),
    [
        (lambda: setattr(x, "payload", "y"), AttributeError, "cannot be changed"),
        (lambda: float(x), TypeError, "not a float"),
        (lambda: bool(x), TypeError, "no truth value"),
        (lambda: variable(""), InputError, "name is text"),
        (lambda: variable(1), InputError, "name is text"),
        (lambda: as_expr(True), InputError, "not formulas"),
        (lambda: And(x > 0, x), InputError, "joins statements"),
        (lambda: where(x, 1, 2), InputError, "needs a condition"),
        (lambda: between(x), InputError, "at least two"),
        (lambda: side_conditions(bind("limit", "k", k)), InputError, "needs an argument"),
        (lambda: side_conditions(x + oo), InputError, "not a real number"),
        (lambda: formal_derivative(bind("limit", "k", k * x), "x"), InputError, "cannot differentiate"),
        (lambda: rational_value(number(10**15_000) * 10**15_000), InputError, "number of digits"),
    ],
)
def test_a_misuse_is_refused(action, error, words):
    with pytest.raises(error, match=words):
        action()


def test_the_named_domains():
    names = ["(-oo, oo)", "integers (-oo, oo)", "[0, oo)", "(0, oo)"]
    assert list(map(str, (REALS, INTEGERS, NONNEGATIVES, POSITIVES))) == names


def test_an_empty_total_and_a_ceiling():
    assert total([]) is number(0) and ceil(x).op == "ceil"


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("x > 1 or k > 1 or 1/x > 0", "not (x > 1 or k > 1) implies x != 0"),
        ("x > 1 and k > 1 and 1/x > 0", "x > 1 and k > 1 implies x != 0"),
    ],
)
def test_a_later_part_has_to_be_defined_just_where_it_is_read(text, condition):
    assert side_conditions(parse_statement(text)) == [parse_statement(condition)]


def test_slopes_through_a_name_and_a_sum():
    assert formal_derivative(named("f", 3 * x, x), "x") is number(3)
    assert formal_derivative(x * x + x, "x") is x + x + 1


def test_rational_values_of_powers_of_zero_and_of_names():
    assert [rational_value(parse(text)) for text in ("0^-1", "0^0", "0^1", "1^-1")] == [None, 1, 0, 1]
    assert rational_value(named("f", number(3), ONE)) == 3
