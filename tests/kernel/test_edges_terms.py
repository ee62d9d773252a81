"""What terms know of themselves, and what they refuse."""

import pytest

from verify.errors import InputError
from verify.kernel.terms.building import And
from verify.kernel.terms.domains import INTEGERS, NONNEGATIVES, POSITIVES, REALS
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
    ],
)
def test_a_misuse_is_refused(action, error, words):
    with pytest.raises(error, match=words):
        action()


def test_the_named_domains():
    names = ["(-oo, oo)", "integers (-oo, oo)", "[0, oo)", "(0, oo)"]
    assert list(map(str, (REALS, INTEGERS, NONNEGATIVES, POSITIVES))) == names
