"""The exact algebra's rewritings and signs, compared with values at the edges of their conditions."""

from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import pytest

from verify import Balls, Undefined, Unresolved, evaluate, parse, parse_domain, parse_statement, symbols
from verify.formula import enclosed, named
from verify.kernel.algebra import Exact, is_zero, questions, simplify
from verify.kernel.algebra.factoring import divided
from verify.kernel.algebra.forms import atom_expr
from verify.kernel.algebra.normal import Normalizer
from verify.kernel.algebra.quotients import flint_quotient, form_coefficients, typed_form
from verify.kernel.numbers.evaluation import evaluator

WHOLE = parse_domain("m, n in Z")
REAL_POINTS, WHOLE_POINTS = (-2, Fraction(-1, 2), 0, Fraction(1, 2), 3), (-2, -1, 0, 1, 2)
x, y = symbols("x y")


def relations(text):
    return [parse_statement(part) for part in text.split(";") if part]


def form(text):
    return Normalizer().form(parse(text))


def measured(lower, upper):
    return enclosed("c", SimpleNamespace(lower=lower, upper=upper))


def values(formula, given):
    """The points of a grid at which the relations hold and the formula is defined, with its values."""
    names = sorted(formula.variables.union(*(relation.variables for relation in given)))
    value, tests = evaluator(formula, Balls(64)), [evaluator(relation, Balls(64)) for relation in given]
    for coordinates in product(*(WHOLE_POINTS if name in WHOLE else REAL_POINTS for name in names)):
        point = dict(zip(names, coordinates, strict=True))
        try:
            found = all(test(point) for test in tests) and [value(point)]
        except (Undefined, Unresolved):
            continue
        if found:
            yield point, found[0]


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("|x|", "x >= 0"),
        ("|x y|", "x >= 0"),
        ("|x y|", "x <= 0"),
        ("|x^3 y^2|", ""),
        ("x^(n/2)", "x <= 0"),
        ("(x^y)^n", "x >= 0"),
        ("(x^n)^y", "x^n >= 0; n >= 0"),
        ("(x^n)^y", "x <= 0; x^n >= 0"),
        ("sqrt(x^2 y)", ""),
        ("sqrt(y/x^2)", ""),
        ("sqrt(x^3 y)", ""),
        ("sqrt(x^3 y)", "x < 0"),
        ("sqrt(x^3 y)", "x <= 0"),
        ("sqrt(x y)", "x >= 0"),
        ("sqrt(x y)", "x != 0"),
        ("sqrt(y/x^2)", "x < 0"),
        ("sqrt(y/x^3)", "x < 0"),
        ("sqrt(-x y)", "x > 0"),
        ("sqrt(x y n)", "x != 0; y != 0"),
        ("cbrt(x y^2)", ""),
        ("cbrt(-2 x^4/y)", ""),
        ("cbrt(x)", "x <= 0"),
        ("cbrt(x)", "x >= 0"),
        ("exp(log(x)^2)", ""),
        ("log(sqrt(x) exp(y/2))", ""),
        ("acosh(x) + asinh(y)", ""),
        ("x + 2y", "x y == 0"),
        ("x + 2y", "y <= 0; x y == 0"),
        ("sin(pi m^n)", ""),
        ("sin(pi m^n)", "n <= 0"),
        ("sin(pi x^n)", "n >= 0"),
        ("sin(pi n/2) + cos(3 pi n) + cos(2 pi m)", ""),
        ("sin(2 asin(x)) + sin(x - atan(y))", ""),
        ("sin(asin(x)^2) + cos(atan(x)/2)", ""),
        ("sin(x)^2 + cos(x)^2 + cos(x)^3 + sin(x)^2 cos(x)", ""),
        ("cos(y) + 2 sin(x)^2 - 2", ""),
        *((f"sin(pi/{count})", "") for count in (3, 4, 5, 11, 12, 13)),
        ("asin(cos(x))", "x >= 0; x <= 3"),
        ("atan(tan(x))", "x >= 2; x <= 4"),
    ],
)
def test_a_simplified_formula_keeps_its_values(text, given):
    formula, given = parse(text), relations(given)
    found = list(values(formula, given))
    assert found
    # Only `simplify` learns signs from the formula's being defined.
    for simple in (simplify(formula, WHOLE, given=given), Normalizer(given, WHOLE).form(formula).to_expr()):
        simple_value = evaluator(simple, Balls(64))
        for point, value in found:
            assert simple_value(point).overlaps(value), (simple, point)


@pytest.mark.parametrize(
    ("text", "given", "signs"),
    [
        ("x", "x != 0", "-+"),
        ("y", "x^2 y <= 0", "-0+"),
        ("y", "x^2 y < 0", "-"),
        ("y", "x^3 y > 0", "-+"),
        ("x^n", "x <= 0; n >= 0", "-0+"),
        ("x^n", "n > 0", "-0+"),
        ("x^n", "x != 0", "-+"),
        ("sin(x)", "x > 4", "-0+"),
        ("sin(x)", "x > 0; x < pi", "+"),
        ("(-1)^n", "", "-+"),
        ("(-1)^n + 1", "", "0+"),
        ("(-1)^n - 1", "", "-0"),
    ],
)
def test_the_signs_are_those_that_occur(text, given, signs):
    known = Normalizer(relations(given), WHOLE)
    assert known.signs(known.form(parse(text))) == {"-0+".index(sign) - 1 for sign in signs}


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("sin(pi/4)", "sqrt(2)/2"),
        ("sin(pi/3)", "sqrt(3)/2"),
        ("cos(pi)", "-1"),
        ("sin(x)^2 + cos(x)^2", "1"),
        ("cos(x)^3 + sin(x)^2 cos(x)", "cos(x)"),
        ("asin(sin(pi/7))", "pi/7"),
    ],
)
def test_sines_and_cosines_have_plain_forms(text, plain):
    assert simplify(parse(text)) is simplify(parse(plain)) is form(plain).to_expr()


@pytest.mark.parametrize(
    ("text", "zero"),
    [
        ("erf(sin(2x)) - erf(2 sin(x) cos(x))", True),
        ("floor(x) - floor(-x)", False),
        ("atan(2) + atan(3) - 3 pi/4", True),
        ("atan(2) + atan(3) + pi/4", False),
        ("atan(2) + atan(3) - 7 pi/4", False),
    ],
)
def test_the_thorough_zero_test_needs_no_numerical_guard(text, zero):
    assert Normalizer().vanishes(form(text)) is zero


@pytest.mark.parametrize(
    "text",
    [
        "0*log(x) + |x - 1| - x + 1",
        "0*(x/y) + sign(y - 1)^2 - 1",
        "(|x| + x) (|x - 1| - x + 1)",
        "(|x| + x) floor(exp(1 - x^2))",
        "(|x| + x) (1 if x <= 1 else 0)",
        "1/(x - x)",
    ],
)
def test_a_formula_that_is_zero_on_a_part_is_not_zero(text):
    assert not is_zero(parse(text))


def test_cases_that_are_left_over_are_not_zero(monkeypatch):
    formula = parse("x sign(x) - |x|")
    assert is_zero(formula)
    monkeypatch.setattr(questions, "_MAX_CASES", 2)
    assert not is_zero(formula)


def test_an_absolute_value_stays_positive_when_more_is_learnt():
    assert Normalizer([x < 0]).signs(form("|x|")) == {1}
    assert Normalizer([x <= 0]).signs(form("|x|")) == {0, 1}


@pytest.mark.parametrize("text", ["sqrt(-2)", "0^(-1/2)"])
def test_an_undefined_root_has_no_form(text):
    with pytest.raises(Undefined):
        form(text)


@pytest.mark.parametrize("text", ["(-2)^(1/2)", "(-2)^pi", "0^(-pi)"])
def test_an_exact_power_checks_its_domain(text):
    with pytest.raises(Undefined):
        evaluate(parse(text), Exact())


def test_a_power_of_a_base_of_unknown_sign_is_neither_defined_nor_undefined():
    base = Normalizer().form(measured(-1, 1))
    for exponent in (-1, Fraction(1, 2)):
        with pytest.raises(Unresolved):
            evaluate(x**y, Exact(), {"x": base, "y": exponent})


def test_a_count_that_is_whole_but_unknown_is_refused():
    with pytest.raises(Unresolved, match="too large"):
        Exact().whole(form("floor(x)"))


def test_a_measurement_is_a_number_only_if_its_ends_agree():
    wide = measured(1, 2)
    assert simplify(wide) is wide
    assert simplify(measured(2, 2)) is parse("2")


def test_a_name_stands_for_its_value_whatever_its_arguments():
    assert simplify(named("f", x + x, y)) is 2 * x
    assert not is_zero(named("f", abs(x) - x, parse("sqrt(x)")))


def test_polynomials_subtract_divide_and_split():
    top, bottom = form("x^70 + 3").top, form("x + 1").top
    assert top - bottom == form("x^70 - x + 2").top
    quotient, remainder = divided(top, bottom)
    assert quotient * bottom + remainder == top
    content, shape = (top - top).primitive
    assert not shape.scaled(content).terms
    assert atom_expr(bottom.atoms[0]) is x


def test_coefficients_are_read_as_typed():
    assert form_coefficients(typed_form(parse("3 x^2/y + 1")), "x") == [parse("1"), parse("0"), parse("3/y")]
    assert form_coefficients(typed_form(parse("x - x")), "x") == [parse("0")]
    assert form_coefficients(typed_form(parse("x^(3/2)")), "x") is None
    top, bottom, atoms = flint_quotient(typed_form(parse("3")))
    assert (top, bottom, atoms) == (3, 1, [])
