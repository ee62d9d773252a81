from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from verify import (
    InputError,
    as_expr,
    enclose,
    from_float,
    from_sympy,
    integral,
    iterate,
    limit,
    oo,
    parse,
    parse_statement,
    summation,
    symbols,
    to_sympy,
)
from verify.formula import E, exp, gamma, sin, variable

e, k, n, t, x = symbols("e k n t x")
FORMS = [
    ("sum(1/k^2, k, 1, oo)", summation(1 / k**2, k, 1, oo)),
    ("sum(sin(kx), k, 1, n)", summation(sin(k * x), k, 1, n)),
    ("sum(sum(k*t, t, 1, k), k, 0, n)", summation(summation(k * t, t, 1, k), k, 0, n)),
    ("e*sum(e*E, e, 1, n)", E * summation(e * E, e, 1, n)),
    ("integral(exp(-t^2), t, -oo, x)", integral(exp(-(t**2)), t, -oo, x)),
    ("|integral(|x|, x, 0, x)|", abs(integral(abs(x), x, 0, x))),
    ("sum(Gamma(x), gamma, 1, 2)", summation(gamma(x), "gamma", 1, 2)),
    ("limit(x/n, n, oo)", limit(x / n, n)),
    ("iterate(y/2 + x, y, 1, n)", iterate(lambda y: y / 2 + x, 1, n)),
    ("2n!^2 - factorial(x)", 2 * gamma(n + 1) ** 2 - gamma(x + 1)),
]


@pytest.mark.parametrize(("text", "tree"), FORMS)
def test_text_builds_the_tree_that_python_does(text, tree):
    assert parse(text, ["x", "n"]) is tree


@pytest.mark.parametrize("tree", [tree for _, tree in FORMS] + [variable("sum") * summation(k, k, 1, n)], ids=str)
def test_a_printed_binder_parses_back(tree):
    assert parse(str(tree), tree.variables) is tree


def test_a_letter_is_bound_only_in_the_body_and_a_variable_shadows_a_new_name():
    for text in ("sum(k, k, 1, k)", "sum(k, k, 1, 3) + k"):
        with pytest.raises(InputError, match="k has no domain"):
            parse(text, [])
    assert parse("sum(1 - x)", ["sum", "x"]) is variable("sum") * (1 - x)
    assert parse("limit + factorial") is variable("limit") + variable("factorial")
    assert parse_statement("n!=0").op == parse_statement("factorial!=0").op == "ne"
    assert parse_statement("n! = 1").op == "eq"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("product(k, k, 1, 3)", "product.* not supported"),
        ("sum(k, 1, 3)", "write sum"),
        ("sum(k, k, oo, 3)", "write sum"),
        ("integral(t, t)", "write integral"),
        ("limit(1/n, n, 0)", "only limits at oo"),
        ("iterate(y, y, 1, oo)", "finite"),
        ("sum(1, pi, 1, 2)", "constant"),
        ("sum(kx, k, 1, 2)", "could be one variable"),
        ("sum(a_k, k, 1, 2)", "sequences"),
        ("sum(2e-1, e, 1, 2)", "could be"),
        ("n!!", "double factorial"),
        ("2^n!", "could be"),
        ("1 if n!=n*(n - 1)! else 0", "could be"),
        ("sum(9^9^9^9, k, 1, 2)", "exponent"),
        ("sum(" * 1000 + "k" + ", k, 1, 2)" * 1000, "nesting"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_binders_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


@pytest.mark.parametrize("last", range(-3, 5))
def test_a_sympy_sum_keeps_its_value_when_it_runs_backwards(last):
    i, m = sympy.Dummy("i"), sympy.Symbol("m")
    expected = int(sympy.Sum(i**2, (i, 2, last)).doit())
    assert enclose(from_sympy(sympy.Sum(i**2, (i, 2, last)))).lower == expected
    assert enclose(from_sympy(sympy.Sum(i**2, (i, 2, m))), {"m": last}).lower == expected


def test_sympy_binders_convert_without_capture():
    s, dummy, whole = sympy.Symbol("x"), sympy.Dummy("x"), sympy.Symbol("n", integer=True)
    assert enclose(from_sympy(sympy.Sum(dummy * s, (dummy, 1, 3))), {"x": 10}).lower == 60
    assert enclose(from_sympy(sympy.Sum(dummy, (dummy, 1, s), (s, 1, 3)))).lower == 10
    assert from_sympy(sympy.Integral(sympy.sin(s), (s, -sympy.oo, 0))) is integral(sin(x), x, -oo, 0)
    assert from_sympy(sympy.Limit(1 / s, s, sympy.oo)) is limit(1 / x, x)
    assert from_sympy(sympy.Limit(sympy.sin(whole), whole, sympy.oo)) is limit(sin(n), n)
    assert from_sympy(to_sympy(summation(k, k, 1, n))) is summation(k, k, 1, n)
    for refused, cause in (
        (sympy.Integral(s, s), "indefinite"),
        (sympy.Limit(s, s, 0), "limit at oo"),
        (sympy.Limit(sympy.sin(sympy.pi * s), s, sympy.oo), "whole numbers"),
        (sympy.Sum(s, (s, sympy.S.Half, 3)), "whole numbers"),
        (sympy.Product(s, (s, 1, 3)), "Product"),
    ):
        with pytest.raises(InputError, match=cause):
            from_sympy(refused)


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (1 / 3, Fraction(6004799503160661, 2**54)),
        (np.float32(0.1), Fraction(13421773, 2**27)),
        (mpmath.mpf(-1) / 3, Fraction(-6004799503160661, 2**54)),
        (mpmath.ldexp(3, -2000), Fraction(3, 2**2000)),
        (sympy.Float(0.75), Fraction(3, 4)),
    ],
)
def test_a_computed_float_is_taken_exactly_by_the_call_that_its_refusal_names(value, exact):
    assert from_float(value).payload == exact
    with pytest.raises(InputError, match="from_float"):
        as_expr(value)


@pytest.mark.parametrize("value", [np.inf, np.nan, mpmath.inf, mpmath.nan, mpmath.pi, mpmath.ldexp(1, 10**12), "1", 1j])
def test_from_float_refuses_what_has_no_exact_value_of_a_usable_size(value):
    with pytest.raises(InputError):
        from_float(value)
