import pickle
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import InputError, parse, parse_domain, parse_interval, parse_statement, to_latex, to_text
from verify.formula import (
    UNARY_FUNCTIONS,
    E,
    apply,
    as_domains,
    number,
    pi,
    rational_value,
    relation,
    side_conditions,
    variable,
    where,
)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("2x", "2*x"),
        ("2 pi x", "2*pi*x"),
        ("x**2", "x^2"),
        ("2^3^2", "2^(3^2)"),
        ("-x^2", "-(x^2)"),
        ("2^-x", "2^(-x)"),
        ("x^2 y", "x^2*y"),
        ("x(1 - x)", "x*(1 - x)"),
        ("(x+1)(x-1)", "(x + 1)*(x - 1)"),
        ("ln x", "log(x)"),
        ("arctan(x) + sgn(x)", "atan(x) + sign(x)"),
        ("sin^2 x + cos²(x)", "sin(x)^2 + cos(x)^2"),
        ("sin 2x cos x", "sin(2*x)*cos(x)"),
        ("2|x| - ||x| - 1|", "2*abs(x) - abs(abs(x) - 1)"),
        ("|x||y|", "abs(x)*abs(y)"),
        ("e^x", "E^x"),
        ("2e", "2*E"),
        ("2e-3", "1/500"),
        ("1/2 x", "(1/2)*x"),
        ("π − x² · √2", "pi - x^2*sqrt(2)"),
        ("𝑥⁻¹ + ½", "x^(-1) + 1/2"),
        ("10⁻³⁰", "10^(-30)"),
        ("x₁\u00a0+\u2009δ", "x1 + delta"),
        ("xⁿ⁺¹ + 2ⁿ⁻¹", "x^(n + 1) + 2^(n - 1)"),
        ("xᵏ e⁻ᵗ", "x^k*E^(-t)"),
        ("xₙy", "x_n*y"),
        ("sin x/x + sin x/cos x", "sin(x)/x + sin(x)/cos(x)"),
        ("√2(x + 1)/y", "sqrt(2)*(x + 1)/y"),
        ("⌊x⌋", "floor(x)"),
        ("e^{-x}", "E^(-x)"),
        ("Max(x, 1, 2)", "max(max(x, 1), 2)"),
        ("log(x, 2)", "log(x)/log(2)"),
        ("Piecewise((1, x == 0), (2, True))", "1 if x = 0 else 2"),
        ("Piecewise((1, (x < 0) | (x > 1)), (2, True))", "1 if x < 0 or x > 1 else 2"),
        ("Heaviside(x)", "1 if x > 0 else 0 if x < 0 else 1/2"),
    ],
)
def test_formulas_read_as_people_type_them(typed, clean):
    assert parse(typed) is parse(clean)


def test_decimals_are_exact_and_caret_is_a_power():
    assert rational_value(parse("0.1")) == Fraction(1, 10)
    assert rational_value(parse("2^3")) == 8
    assert rational_value(parse("1.e2 + .5")) == Fraction(201, 2)


def test_known_variables_split_names_and_shadow_e():
    assert parse("xy + pix + sinx", ["x", "y"]) is parse("x*y + pi*x + sin(x)")
    assert parse("e", ["e"]) is variable("e")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "empty"),
        ("sinn(x)", "did you mean sin"),
        ("airy(x)", "unknown function airy"),
        ("f(x)", "unknown function f"),
        ("1/2x", "add brackets"),
        ("x/2pi", "add brackets"),
        ("e^2x", "add brackets"),
        ("sin x/2", "add brackets"),
        *((typed, "add brackets") for typed in ("sin 1/x", "sin 2*x", "sin 2(x + 1)", "sin 2√x", "sin x(1 - x)")),
        ("cos pi x/n", "add brackets"),
        ("x^απ", "add brackets"),
        ("xₙ₊₁", "subscript"),
        ("logₐ(x)", "unknown function"),
        ("frac(" * 40 + "x" + ")" * 40, "written out"),
        ("min(" + "x, " * 1000 + "x)", "chain"),
        ("sin^-1(x)", "inverse"),
        ("0,5", "point"),
        ("1 000", "two numbers"),
        ("(x", "expected '\\)'"),
        ("x +", "ends too soon"),
        ("x < 1", "not a comparison"),
        ("sin(x, 1)", "does not take 2"),
        ("oo + 1", "not a real number"),
        ("9^9^9^9", "exponent"),
        ("x + 1e999999999", "digits"),
        ("x + 1e-999999999", "digits"),
        ("(10^10000)^10000", "digits"),
        ("(" * 9_000 + "x" + ")" * 9_000, "nesting"),
        ("-" * 9_000 + "x", "nesting"),
        ("x" + "+x" * 9_000, "chain"),
        ("x" * 30_000, "length"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_formulas_name_their_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse(typed)


@pytest.mark.parametrize("code", ["__import__('pathlib').Path({!r}).touch()", "open({!r}, 'w')", "x.__class__"])
def test_python_code_never_runs(code, tmp_path):
    with pytest.raises(InputError):
        parse(code.format(str(tmp_path / "ran")))
    assert not list(tmp_path.iterdir())


def test_numbers_past_pythons_digit_limit_print_and_parse():
    huge = number(Fraction(7**9000, 3))
    assert parse(to_text(huge)) is huge
    assert len(to_latex(huge)) > 7000


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("x ∈ (0, ∞)", "(0, oo)"),
        ("x in [0, inf]", "[0, oo)"),
        ("x in ]0, 1[", "(0, 1)"),
        ("x in ℝ", "(-oo, oo)"),
        ("x > 0", "(0, oo)"),
        ("y > 0, n in 0..oo and x in [0, 1]", "[0, 1]"),
        ("x, y >= 0", "[0, oo)"),
        ("0 < x, y > 1", "(0, oo)"),
        ("1 >= x", "(-oo, 1]"),
        ("−π/2 ≤ x < 0", "[-pi/2, 0)"),
        ("x in {1, ..., 5}", "integers [1, 5]"),
        ("x in 2..oo", "integers [2, oo)"),
        ("x in Z (1/2, 3)", "integers [1, 2]"),
    ],
)
def test_domains_read_as_people_type_them(typed, clean):
    assert repr(parse_domain(typed)["x"]) == clean


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("x in [1, 0]", "empty"),
        ("x in (1, 1]", "empty"),
        ("x in [oo, 1]", "empty"),
        ("n in integers (0, 1)", "empty"),
        ("x in [0, y]", "not a constant"),
        ("n in N", "start at 0 or at 1"),
        ("x in [0, 1], x in [0, 2]", "two domains"),
        ("pi in [0, 1]", "constant"),
        ("[0, 1]", "x in"),
        ("0 < x, y < 1", "each variable"),
        ("1 >= x, y, z >= 0", "each variable"),
        ("x in 0.0..1.0", "whole numbers"),
        ("e in [0, 1], x in [0, e]", "both a variable and a constant"),
        ("x in [0, 9^9^9^9]", "exponent"),
    ],
)
def test_bad_domains_name_their_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        as_domains(typed)


def test_conditions_of_nested_implications_are_found_once_each():
    assert len(side_conditions(parse_statement("x > 0 implies " * 60 + "log(x) > 0"))) == 1


def grow(parts):
    return st.one_of(
        st.builds(apply, st.sampled_from([*UNARY_FUNCTIONS, "neg"]), parts),
        st.builds(apply, st.sampled_from(["add", "sub", "mul", "div", "pow", "min", "max"]), parts, parts),
        st.builds(where, st.builds(relation, st.sampled_from(["lt", "ge", "eq"]), parts, parts), parts, parts),
    )


leaves = st.sampled_from([variable("x"), variable("y1"), pi, E]) | st.fractions(-3, 3, max_denominator=4).map(number)


@settings(max_examples=400)
@given(st.recursive(leaves, grow, max_leaves=8))
def test_text_and_pickles_give_back_the_same_tree(tree):
    assert parse(to_text(tree)) is tree
    assert pickle.loads(pickle.dumps(tree)) is tree


WORDS = (
    "x y e 1 0 2.5 1e9 ( ) ( ) [ ] { } | , + - * / ^ < <= = != if else and or not in implies .. oo sin max log √ ² π"
)
WORDS += " Piecewise True Eq And Not Heaviside integers R"


@settings(max_examples=1000)
@given(st.lists(st.sampled_from([*WORDS.split(), " "]), max_size=12).map(" ".join) | st.text(max_size=12))
def test_any_text_parses_or_raises_input_error(text):
    for read in (parse, parse_statement, parse_domain, parse_interval):
        with suppress(InputError):
            assert repr(read(text))
