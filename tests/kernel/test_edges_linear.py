"""What a branch derives from its hypotheses: intervals, rows, cases and laws."""

from fractions import Fraction
from itertools import product

import pytest

from verify import (
    Enclosure,
    Eq,
    enclosed,
    iterate,
    oo,
    parse,
    parse_interval,
    parse_statement,
    sign,
    summation,
    symbols,
    where,
)
from verify.arithmetic import Undefined, evaluator
from verify.kernel.algebra.checked import Exact
from verify.kernel.algebra.forms import UNITY, Form
from verify.kernel.rejection import Rejected
from verify.kernel.rules.linear import laws
from verify.kernel.rules.linear.branch import branch_of
from verify.kernel.rules.linear.linear_rules import narrowing, rounding
from verify.kernel.rules.linear.rows import Derivations, Row, contradicts, exact_quotient, relation_rows, signed
from verify.kernel.rules.statements import alternatives
from verify.kernel.terms.rewriting import bare

a, b, c, k, n, x = symbols("a b c k n x")


def branch(*hypotheses):
    """The variable n is whole."""
    return branch_of((parse_statement(it) if isinstance(it, str) else bare(it) for it in hypotheses), frozenset("n"))


def mentioning(*terms):
    return branch(*(Eq(term, term) for term in terms))


@pytest.mark.parametrize(
    ("hypotheses", "interval"),
    [
        ("0 < 2x and 2x <= 3", "(0, 3/2]"),
        ("0 <= 2x and 2x < 3", "[0, 3/2)"),
        ("x > -pi and x <= pi and x > -4 and x < 4", "(-pi, pi]"),
        ("x >= 1", "[1, oo)"),
        ("x < 1", "(-oo, 1)"),
        ("x >= pi and x <= pi", "[pi, pi]"),
    ],
)
def test_the_interval_of_a_variable(hypotheses, interval):
    assert branch(hypotheses).interval("x") == parse_interval(interval)


def test_the_interval_of_a_whole_number_has_whole_ends():
    assert branch("n > 1/2 and n < pi").interval("n") == parse_interval("1..3")


def test_ends_too_close_to_order_are_not_taken_for_one_point():
    found = branch("x >= sin(exp(-9000)) and x <= exp(-9000)").interval("x")
    assert found.lower is parse("sin(exp(-9000))") and found.upper is not found.lower


def test_an_inequation_is_dismissed_only_with_both_sides():
    with pytest.raises(ValueError, match="shorter"):
        narrowing(branch("x != 1 or a > 0"), dismissals=[["choices", 0, [{"sides": []}, None]]])


def test_a_measured_constant_is_not_the_end_of_an_interval():
    assert branch(x >= enclosed("c", Enclosure(1, 2)) + 1).interval("x").lower.op == "number"


def test_what_is_undefined_does_not_hold():
    assert branch("1/(x - x) > 0").is_absurd
    assert branch("x > 0").excludes(parse_statement("1/(x - x) > 0"))


def test_a_cut_leaves_both_sides():
    parts = rounding(branch("n > x"), atom=0, cut=3)
    assert [part.hypotheses[-1] for part in parts] == [n <= 3, n >= 4]


@pytest.mark.parametrize(("given", "row"), [("n > 1/2", "n - 1"), ("2n >= -3", "n + 1"), ("n < 3", "2 - n")])
def test_a_row_of_whole_numbers_is_rounded(given, row):
    known = branch().known
    assert relation_rows(known, parse_statement(given)) == [Row(known.form(parse(row)), strict=False)]


def test_a_multiple_of_an_equation_is_not_strict():
    known = branch().known
    rows = Derivations(known, relation_rows(known, Eq(x, 1)))
    assert not rows.row(["multiple", ["given", 0], ["given", 1], ["one"]]).strict
    for recipe in (["given", 2], ["signed", ["part", ["given", 0], 2]]):
        with pytest.raises(Rejected):
            rows.row(recipe)


def test_a_divisor_has_to_be_known_not_to_vanish():
    known = branch("x <= 0 and a > 0").known
    assert exact_quotient(known, UNITY, known.form(x)) is None
    assert exact_quotient(known, UNITY, known.form(a)) == known.form(1 / a)
    assert signed(known, known.form(a)) == Row(known.form(a), strict=True)


def test_every_weight_has_to_be_positive():
    one, two = (Row(Form.number(Fraction(value)), strict=True) for value in (1, 2))
    assert not contradicts([(Fraction(1), one), (Fraction(-1), two)])


@pytest.mark.parametrize(
    ("term", "given", "expected"),
    [
        (abs(x), "a > 0", "x >= 0 and abs(x) == x or x < 0 and abs(x) == -x"),
        (abs(x), "x >= 0", None),
        (abs(x), "x <= 0", None),
        (sign(x), "x >= 0", "x > 0 and sign(x) == 1 or x < 0 and sign(x) == -1 or x == 0 and sign(x) == 0"),
        (sign(x), "x > 0", None),
        (where(x > 0, a, b), "a > 0", "x > 0 and (a if x > 0 else b) == a or x <= 0 and (a if x > 0 else b) == b"),
        (1 / x, "a > 0", "x > 0 or x < 0"),
        (x**a, "x == 0", "a > 0 and x^a == 0 or a == 0 and x^a == 1"),
        (x**a, "x >= 0", "x > 0 or x == 0 or x < 0"),
        (x**a, "x > 0", None),
    ],
    ids=str,
)
def test_the_cases_of_a_term(term, given, expected):
    assert laws.cases(term, branch(given).known) is (expected and parse_statement(expected))


def holds(statement, point):
    try:
        return evaluator(statement, Exact())(point)
    except Undefined:
        return False


@pytest.mark.parametrize(
    ("terms", "grid"),
    [
        ([a**c, b**c], {"a": [-2, 0, 1, 2], "b": [-2, 0, 1, 2], "c": [-2, -1, 0, 1, 2]}),
        ([c**a, c**b], {"a": [0, 1, 2], "b": [0, 1, 2], "c": [-1, 0, Fraction(1, 2), 1, Fraction(3, 2)]}),
        ([a**c, b ** (c + 1), (a + 1) ** b], {"a": [1, 3], "b": [1, 2], "c": [1, 2]}),
        ([a**c, c**b], {"a": [1, 3], "b": [2], "c": [2]}),
        ([(a**b) ** c], {"a": [2], "b": [2], "c": [2]}),
        ([(a * a) ** c, a**2], {"a": [2], "c": [2]}),
        ([summation(k**2 + 1, k, a, b), summation(k**2 + 1, k, a, b + 1)], {"a": [2], "b": range(-1, 4)}),
        ([summation(k, k, 1, a), summation(k, k, 1, b), summation(k + 1, k, 1, c)], {"a": [1, 2], "b": [1], "c": [1]}),
    ],
)
def test_each_law_holds_at_the_edges_of_its_conditions(terms, grid):
    found = mentioning(*terms)
    clauses = [*found.laws, *found.unfoldings]
    points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    points = [point for point in points if all(holds(it, point) for it in found.hypotheses)]
    assert points and clauses
    for point, clause in product(points, clauses):
        assert any(holds(case, point) for case in alternatives(clause)), (clause, point)


def test_no_law_takes_infinity_for_a_number():
    ends = [(a, oo), (a, b), (-oo, b), (-oo, b + 1), (b, oo)]
    found = mentioning(*(summation(2 ** -(k**2), k, *pair) for pair in ends))
    relations = [case for clause in (*found.laws, *found.unfoldings) for case in alternatives(clause)]
    assert relations and not any(side is oo or side is -oo for case in relations for side in case.args)


def test_an_iteration_of_no_steps_is_its_start():
    term = bare(iterate(lambda u: 2 * u, a, n))
    assert mentioning(term).unfoldings == [(n > 0) | Eq(term, a)]


def test_only_positive_sides_have_logarithms():
    assert parse_statement("2^x <= 0 or a <= 0 or log(2^x) > log(a)") in branch("2^x > a").laws
    assert parse_statement("a <= 0 or 2^x <= 0 or log(a) < log(2^x)") in branch("a < 2^x").laws
