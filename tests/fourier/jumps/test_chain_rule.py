from fractions import Fraction
from math import factorial

import pytest
import sympy
from flint import arb, arb_series, ctx, fmpq
from hypothesis import given, settings

from verify import InputError
from verify.formula import symbols
from verify.formula.symbolic import to_sympy
from verify.fourier import (
    chain_rule_formulas,
    chain_rule_matrix,
    chain_rule_values,
    jump_balls,
    jump_modes,
    modes_formula,
    one_sided_matrix,
)
from verify.fourier.jumps import derivations
from verify.fourier.strategies import hermite_data

x = sympy.Symbol("x", real=True)


def test_entries_are_bell_polynomials():
    slopes = symbols(" ".join(f"z{s}" for s in range(1, 10)))
    for s, row in enumerate(chain_rule_formulas(slopes)):
        for j, entry in enumerate(row):
            assert sympy.expand(to_sympy(entry) - sympy.bell(s, j, [to_sympy(z) for z in slopes])) == 0


def test_the_last_row_of_order_twelve_counts_set_partitions():
    row = chain_rule_matrix(12, "exp(x)")[12, :].subs(x, 0)
    assert list(row) == [sympy.functions.combinatorial.numbers.stirling(12, j) for j in range(13)]


@pytest.mark.parametrize("z", [sympy.Function("z")(x), sympy.atan(x) + x**3])
def test_the_matrix_differentiates_a_composition(z):
    rate = sympy.Symbol("rate")
    derivatives = chain_rule_matrix(4, z) * sympy.Matrix([rate**j * sympy.exp(rate * z) for j in range(5)])
    for s, found in enumerate(derivatives):
        assert sympy.cancel((found - sympy.exp(rate * z).diff(x, s)) / sympy.exp(rate * z)) == 0


def test_kinks_and_jumps_leave_no_delta_functions():
    assert chain_rule_matrix(2, "abs(x) + sign(x)") == sympy.diag(1, sympy.sign(x), sympy.sign(x) ** 2)


def test_a_symbol_without_assumptions_is_still_the_variable():
    plain = sympy.Symbol("x")
    assert chain_rule_matrix(1, plain**2)[1, 1] == 2 * x
    assert chain_rule_matrix(1, "x^2", plain)[1, 1] == 2 * plain


def test_a_function_of_another_variable_is_refused():
    with pytest.raises(InputError, match="does not depend on x"):
        chain_rule_matrix(2, "sin(t)")


@pytest.mark.parametrize("side", [-1, 1])
def test_one_sided_matrices_are_limits(side):
    assert one_sided_matrix(12, side) == chain_rule_matrix(12, side + sympy.sin(x)).subs(x, 0)


def test_a_bad_side_is_refused():
    with pytest.raises(InputError, match="side"):
        one_sided_matrix(2, 0)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(hermite_data(max_order=6))
def test_series_and_polynomials_give_one_matrix(data):
    general = [[to_sympy(entry) for entry in row] for row in chain_rule_formulas(data.left[1:])]
    assert general == [[sympy.Rational(str(entry)) for entry in row] for row in chain_rule_values(data.left).tolist()]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(hermite_data(max_order=30))
def test_q_has_the_prescribed_derivatives(data):
    cap, ctx.cap = ctx.cap, data.m + 2
    try:
        with ctx.workprec(600):
            left, right = ([arb(fmpq(v.numerator, v.denominator)) for v in side] for side in data)
            modes = jump_balls(left, right)
            for side, values in ((-1, left), (1, right)):
                q = z = side + arb_series([0, 1]).sin()
                for quarters, sine, cosine in modes:
                    angle = z * (quarters * arb.pi() / 4)
                    q = q + sine * angle.sin() + cosine * angle.cos()
                for s, value in enumerate(values):
                    assert (q[s] * factorial(s)).overlaps(value)
                    assert (q[s] * factorial(s)).rad() < 1e-60
    finally:
        ctx.cap = cap


def test_another_inner_function():
    modes = jump_modes([2, 3, 5], [7, 11, 13], inner=([-1, Fraction(1, 2), 4], [1, -3, 0]))
    outer = to_sympy(modes_formula(modes, symbols("x")[0]))
    for z, wanted in ((-1 + x / 2 + 2 * x**2, [2, 3, 5]), (1 - 3 * x, [7, 11, 13])):
        q = z + outer.subs(x, z)
        assert [sympy.expand(q.diff(x, s).subs(x, 0)) for s in range(3)] == wanted


@pytest.mark.parametrize("inner", [([-1, 0], [1, 1]), ([0, 1], [1, 1]), ([-1], [1])])
def test_an_inner_function_outside_the_lemma_is_refused(inner):
    with pytest.raises(InputError, match=r"^z "):
        jump_modes([0, 0], [1, 1], inner=inner)


@pytest.mark.parametrize("side", [-1, 1])
def test_sympy_differentiates_without_the_recursion_and_agrees_with_it(side, monkeypatch):
    by_recursion = one_sided_matrix(30, side)
    monkeypatch.setattr(derivations, "chain_rule_values", None)
    assert one_sided_matrix(12, side) == by_recursion[:13, :13]
