from fractions import Fraction

import numpy as np
import pytest
from hypothesis import strategies as st

import verify
from verify import Eq, Family, InputError, Paper, Rational, Verdict, closed, for_each, forall, indexed, reals, sampled
from verify.claims import checks
from verify.claims.hunting import Effort

k = verify.variable("k")
REALS = indexed(reals())


def check(function):
    return checks.check(Paper("Test").claim("lemma/part")(function), Effort())


@pytest.mark.parametrize(
    "statement",
    [
        lambda a: Eq(verify.summation(a[k], k, 1, 2) ** 2, 2 * verify.summation(a[k] ** 2, k, 1, 2)),
        lambda a: Eq(verify.summation(a[k], k, 1, 2), a[1] + a[2]),
        lambda a: Eq(verify.limit(a[k + 1], k), a[0]),
        lambda a: a[1, k] >= a[1, k],
    ],
)
def test_a_variable_is_refused_as_an_index(statement):
    with pytest.raises(InputError, match="variable as its index"):
        check(forall(a=REALS)(statement))


@pytest.mark.parametrize(
    "two",
    [4 / 2, Fraction(4, 2), np.int64(2), Rational(6, 3), Rational(1) + 1, verify.sqrt(2) ** 2, verify.floor(verify.E)],
    ids=str,
)
def test_every_spelling_of_an_index_is_the_same_member(two):
    assert Family("a")[two] is Family("a")[2]


@pytest.mark.parametrize("index", [1.5, verify.pi, "k", "1_2", True, (), slice(2), 2 + verify.exp(-1000)], ids=str)
def test_an_index_is_a_whole_number(index):
    with pytest.raises(InputError, match="whole number"):
        Family("a")[index]


@pytest.mark.parametrize("other", ["w_hat", "w_", "w_1x", "w_01"])
def test_a_family_lends_its_domain_to_no_other(other):
    for domains in ({other: REALS, "w": indexed(verify.positive())}, {"w": indexed(verify.positive()), other: REALS}):
        assert check(forall(**domains)(lambda **families: families[other][0] > 0)).verdict is Verdict.REFUTED


def test_negative_and_double_indices_are_members_of_their_own():
    units = forall(a=indexed(closed(0, 1)))
    assert check(units(lambda a: a[-1] * a[1, 2] <= a[-1])).verdict is Verdict.PROVED
    assert check(units(lambda a: Eq(a[-1], a[1]))).verdict is Verdict.REFUTED
    assert check(units(lambda a: Eq(a[12], a[1, 2]))).verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    "state",
    [
        lambda: forall(a=REALS, a_1=closed(0, 1))(lambda a, a_1: a[1] <= 1),
        lambda: forall(a_1=REALS)(forall(a=REALS)(lambda a, a_1: Eq(a[1, 2], a_1[2]))),
        lambda: forall(a=REALS)(forall(a_1_2=closed(0, 1))(lambda a, a_1_2: a[1, 2] <= 1)),
        lambda: forall(a=REALS)(lambda a: Eq(verify.summation(a[1], "a_1", 1, 2), 3)),
    ],
)
def test_the_name_of_a_member_is_refused_for_anything_else(state):
    with pytest.raises(InputError, match="member of the family a"):
        check(state())


def test_one_function_serves_several_claims():
    def below(x, c=1):
        return x**2 <= c * x

    on_unit = forall(x=closed(0, 1))(below)
    variants = [forall(x=closed(0, 2))(below), for_each(c=[1, 2])(on_unit), for_each(c=[0])(on_unit)]
    verify.empirical("floats")(on_unit)
    verdicts = [str(check(function).verdict) for function in (on_unit, *variants)]
    assert verdicts == ["proved", "refuted", "certified", "refuted"]
    assert vars(below) == {}


RANGING, LISTED, DRAWN = forall(m=closed(0, 1)), for_each(m=[5, 6]), sampled(m=st.integers())


@pytest.mark.parametrize(
    ("outer", "inner"),
    [(LISTED, RANGING), (RANGING, LISTED), (RANGING, RANGING), (LISTED, LISTED), (DRAWN, RANGING), (DRAWN, DRAWN)],
)
def test_a_name_is_bound_once(outer, inner):
    with pytest.raises(InputError, match="m is bound twice"):
        outer(inner(lambda m: m <= 1))
