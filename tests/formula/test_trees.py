from fractions import Fraction

import pytest
import sympy

import verify
from verify import Balls, InputError, Multiprecision, Undefined, evaluate, parse, parse_statement, to_latex, truth
from verify.formula import plain, side_conditions, substitute, symbols

x, y = symbols("x y")


@pytest.mark.parametrize(
    "text",
    [
        *("x/x", "sqrt(x)^2", "0*log(x)", "x^-2", "x^(1/2)", "x^(-1/2)", "x^x", "x^(x + 1)", "(-2)^x", "0^x", "x^0"),
        *("asin(x)", "acos(x/2)", "acosh(x)", "atanh(x)", "log(x) if x > 0 else 1/(x + 1)", "cbrt(x)"),
        "Piecewise((1, x < 0))",
        "1 if x != 0 and 1/x > 0 else 2",
        "1 if x = 0 or log(x) > 0 else 2",
    ],
)
@pytest.mark.parametrize("point", [-2, -1, Fraction(-1, 2), 0, Fraction(1, 2), 1, 2])
def test_side_conditions_hold_exactly_where_the_formula_has_a_value(text, point):
    formula, at = parse(text), {"x": point}
    if all(truth(condition, Balls(), at) for condition in side_conditions(formula)):
        assert evaluate(formula, Balls(), at).is_finite()
    else:
        with pytest.raises(Undefined):
            evaluate(formula, Balls(), at)


@pytest.mark.parametrize(
    "formula",
    [parse(text) for text in ("x^x", "2^x/x", "x^3*-x", "max(x, 1 - x) - min(x^2, 2)", "x^2 if x < 1 else x")],
    ids=str,
)
def test_derivatives_match_numerical_ones(formula):
    mp = Multiprecision(40)
    numerical = mp.context.diff(lambda t: evaluate(formula, mp, {"x": t}), 0.75, h=1e-12, addprec=0)
    assert abs(evaluate(verify.diff(formula, x), mp, {"x": Fraction(3, 4)}) - numerical) < 1e-15


def test_substitution_does_not_capture_a_bound_variable():
    moved = substitute(verify.summation(x * y, x, 1, 3), {"y": x})
    assert evaluate(moved, Balls(), {"x": 10}) == 60


def test_nested_iterations_keep_their_variables_apart():
    nested = verify.iterate(lambda a: verify.iterate(lambda b: a + 2 * b, 1, 2), 1, 2)
    assert evaluate(nested, Balls()) == 25


def test_nothing_is_decided_on_the_way_in():
    for statement in (verify.Eq(x / x, 1), verify.log(verify.cos(sympy.Rational(1, 10**6))) >= 0):
        with pytest.raises(TypeError, match="cannot decide"):
            bool(statement)


def test_sympy_constants_mix_in_but_sympy_functions_are_refused():
    assert sympy.pi * x is verify.pi * x
    assert (sympy.Rational(1, 3) <= x) is (x >= Fraction(1, 3))
    with pytest.raises(sympy.SympifyError, match="from verify import"):
        sympy.sqrt(x)
    with pytest.raises(InputError):
        x + sympy.Float(0.1)


@pytest.mark.parametrize("text", ["-x^2/3 + 1/sqrt(x)", "max(x, 1/4)*abs(x - 2)", "E^x if x < 1 else 2", "cbrt(x)"])
def test_sympy_round_trip_keeps_the_value(text):
    back = verify.from_sympy(verify.to_sympy(parse(text)))
    at = {"x": Fraction(1, 3)}
    assert evaluate(back, Balls(), at).overlaps(evaluate(parse(text), Balls(), at))


def test_sympy_symbols_are_real_so_derivatives_see_them():
    assert verify.to_sympy(parse("x^2")).diff(sympy.Symbol("x", real=True)) != 0


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("x - (y - 1) < 2*3", r"x - (y - 1) < 2 \cdot 3"),
        ("(-x)^2 = x*-y", r"{(-x)}^{2} = x (-y)"),
        ("(x/y)^(1/p) >= 1e-30", r"{\left( \frac{x}{y} \right)}^{1/p} \ge 10^{-30}"),
        ("2*3^x > 2*0.001^2", r"2 \cdot {3}^{x} > 2 \cdot {0.001}^{2}"),
        ("delta1 != 0.39", r"\delta_{1} \ne 0.39"),
    ],
)
def test_latex_keeps_the_grouping(text, latex):
    assert to_latex(parse_statement(text)) == latex


def test_a_display_name_changes_only_the_display():
    square = verify.define("q")(lambda u: u * u)
    assert plain(square(x + 1)) is (x + 1) * (x + 1)
    assert to_latex(square(x + 1)) == "q(x + 1)"
