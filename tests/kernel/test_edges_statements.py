"""Taking a statement apart, and refuting one."""

import pytest

from verify import (
    Enclosure,
    InputError,
    Rational,
    closed,
    enclosed,
    integral,
    iterate,
    parse,
    summation,
    symbols,
    where,
)
from verify.kernel.rejection import Rejected
from verify.kernel.rules import refutation_rules as denials
from verify.kernel.rules.goals import Assertion, Denial, clauses_of
from verify.kernel.rules.statement_rules import measured, written_out
from verify.kernel.terms.building import Or
from verify.kernel.terms.rewriting import bare

k, n, t, x = symbols("k n t x")
UNIT = (("x", closed(0, 1)),)
AREA, CONSTANT = bare(integral(1, t, 0, 1)), enclosed("c", Enclosure(2, 3))


def test_a_measured_constant_ranges_over_all_of_its_bounds():
    (wider,) = measured(Assertion(CONSTANT > 0, ()))
    assert list(wider.box.values()) == [closed(2, 3)]


def test_a_sum_is_written_out_inside_a_formula():
    assert written_out(summation(x / k, k, 1, 2) + 1) is parse("x/1 + x/2 + 1")


def test_the_limit_on_a_sum_counts_its_terms():
    assert written_out(summation(k, k, 10**6, 10**6)) is Rational(10**6)
    with pytest.raises(InputError, match="limit"):
        written_out(summation(k, k, -50_001, 50_000))


def test_a_statement_with_too_many_cases_is_refused():
    with pytest.raises(InputError, match="number of cases"):
        clauses_of(Or(*((x > place) & (t > place) for place in range(13))))


@pytest.mark.parametrize(
    ("step", "reads"),
    [
        (lambda u: where(u > 0, 1, 2), True),
        (lambda u: where(x > 0, u, -u), True),
        (lambda u: where(x > 0, 1, u), False),
        (lambda u: where((u > 0) & (x > 0), 1, 2), True),
        (lambda u: summation(k, k, u, n), True),
        (lambda u: summation(k, k, n, u), True),
        (lambda u: summation(u, k, 1, n), False),
    ],
)
def test_an_iteration_is_written_out_only_if_its_step_always_reads_the_state(step, reads):
    if reads:
        assert written_out(iterate(step, 1 / x, 1)) is step(1 / x)
    else:
        with pytest.raises(Rejected, match="may ignore"):
            written_out(iterate(step, 1 / x, 1))


@pytest.mark.parametrize(
    ("rule", "goal", "options", "words"),
    [
        (denials.at, Denial(x <= 1, UNIT), {"values": {}}, "wrong variables"),
        (denials.pinned, Denial(x <= 1, UNIT), {"values": {"x": Rational(2)}}, "outside the domain"),
        (denials.false_exactly, Denial(x <= 1, UNIT), {}, "has variables"),
        (denials.false_in_intervals, Denial(x <= 1, UNIT), {"count": 1}, "has variables"),
        (denials.false_in_intervals, Denial(AREA > 0, ()), {"count": 0}, "no pieces"),
        (denials.measured_integrals, Denial(AREA < 2, ()), {"integrals": [(AREA, Rational(3))]}, "not an integral"),
        (denials.measured_integrals, Denial(AREA < 2, ()), {"integrals": [(Rational(2), CONSTANT)]}, "not an integral"),
    ],
)
def test_a_true_statement_is_not_refuted(rule, goal, options, words):
    with pytest.raises(Rejected, match=words):
        rule(goal, **options)


def test_one_piece_can_refute():
    assert denials.false_in_intervals(Denial(AREA < 0, ()), count=1) == []
