import subprocess
import sys
from fractions import Fraction

import pytest
import sympy
from flint import arb, ctx, fmpq
from hypothesis import given, settings

from verify import InputError
from verify.formula import symbols
from verify.formula.symbolic import to_sympy
from verify.fourier import (
    hermite_balls,
    hermite_modes,
    hermite_polynomial,
    hermite_solution,
    hermite_system,
    modes_formula,
)
from verify.fourier.jumps import derivations
from verify.fourier.strategies import hermite_data

y = sympy.Symbol("y", real=True)


def balls(values):
    return [arb(fmpq(value.numerator, value.denominator)) for value in values]


def derivative(modes, order, end):
    total = arb(0)
    for quarters, sine, cosine in modes:
        frequency = quarters * arb.pi() / 4
        angle = frequency * end + order * arb.pi() / 2
        total += frequency**order * (sine * angle.sin() + cosine * angle.cos())
    return total


@settings(max_examples=200, derandomize=True, deadline=None)
@given(hermite_data(max_order=30))
def test_balls_interpolate_tightly(data):
    with ctx.workprec(500):
        left, right = balls(data.left), balls(data.right)
        modes = hermite_balls(left, right)
        for end, values in ((-1, left), (1, right)):
            for order, value in enumerate(values):
                found = derivative(modes, order, end)
                assert found.overlaps(value)
                assert found.rad() < 1e-80


def test_the_highest_order_loses_few_bits():
    with ctx.workprec(200):
        modes = hermite_balls([arb(s + 1) / 3 for s in range(31)], [arb(2 - s) / 7 for s in range(31)])
    assert min(part.rel_accuracy_bits() for mode in modes for part in mode[1:]) > 170


@pytest.mark.parametrize("m", [0, 1, 2, 5])
def test_the_solution_solves_the_system(m):
    system = hermite_system(m)
    phases = {atom: sympy.expand_complex(atom) for atom in system.matrix.atoms(sympy.exp)}
    residual = system.matrix.xreplace(phases) * system.unknowns.xreplace(hermite_solution(m)) - system.data
    assert residual.expand().is_zero_matrix


def test_order_twelve_solves_the_system_for_complex_data():
    system = hermite_system(12)
    data = {symbol: index - 7 + sympy.I * index**2 for index, symbol in enumerate(system.data)}
    coefficients = system.unknowns.xreplace(hermite_solution(12)).xreplace(data).evalf(60)
    residual = system.matrix.evalf(60) * coefficients - system.data.xreplace(data)
    assert max(abs(complex(entry)) for entry in residual) < 1e-30


def test_a_polynomial_of_the_right_form_is_reproduced():
    wanted = 3 * sympy.cos(sympy.pi * y / 4) - sympy.sin(5 * sympy.pi * y / 4) / 7
    left, right = ([wanted.diff(y, s).subs(y, end) for s in range(4)] for end in (-1, 1))
    assert sympy.expand(hermite_polynomial(left, right) - wanted) == 0


def test_formulas_agree_with_sympy():
    a, b, c, d, t = symbols("a b c d y")
    formula = to_sympy(modes_formula(hermite_modes([a, b], [c, d]), t))
    assert sympy.expand(formula - hermite_polynomial(["a", "b"], ["c", "d"])) == 0


def test_decimals_and_fractions_stay_exact():
    assert hermite_polynomial([0.1], [Fraction(1, 10)]) == sympy.sqrt(2) * sympy.cos(sympy.pi * y / 4) / 10


def test_text_is_never_run(tmp_path):
    with pytest.raises(InputError):
        hermite_polynomial([f"open({str(tmp_path / 'made')!r}, 'w')"], [0])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("function", [hermite_system, hermite_solution])
@pytest.mark.parametrize("m", [-1, 31, 1.5, "2", True])
def test_a_bad_order_is_refused(function, m):
    with pytest.raises(InputError, match="smoothness"):
        function(m)


@pytest.mark.parametrize(("left", "right"), [([], []), ([1], [1, 2])])
def test_uneven_data_are_refused(left, right):
    with pytest.raises(InputError, match="each side"):
        hermite_polynomial(left, right)


def test_an_empty_range_of_orders_is_refused():
    with pytest.raises(InputError, match="above max_order"):
        hermite_data(min_order=3, max_order=2)


def test_balls_need_no_sympy():
    script = "import sys; from verify.fourier import hermite_balls, jump_balls; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("m", [0, 3, 7])
def test_sympy_solves_the_system_without_the_closed_form_and_agrees_with_it(m, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(derivations, "_HIGHEST_DERIVED", -1)
        closed_form = hermite_solution(m)
    monkeypatch.setattr(derivations, "solve_hermite", None)
    assert hermite_solution(m) == hermite_system(m).scaled().solution() == closed_form
