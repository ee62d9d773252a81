"""SymPy's derivations of the Hermite system of Proposition 3, its solution, and the matrices of Lemma 4.

Up to `_HIGHEST_DERIVED` they share no code with FLINT's closed forms in `hermite` and `chain_rule`, so each checks the
other. Past it SymPy is slow, and only writes out FLINT's results.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

import sympy

from verify.errors import InputError
from verify.formula import as_expr, parse, symbols, variable
from verify.formula.symbolic import to_sympy
from verify.fourier.jumps.chain_rule import (
    chain_rule_formulas,
    chain_rule_values,
    inner_derivatives,
    inner_function,
    require_side,
)
from verify.fourier.jumps.hermite import Mode, order_of, solve_hermite
from verify.limits import SMOOTHNESS
from verify.typed import typed

_X, _Y = sympy.symbols("x y", real=True)
_HIGHEST_DERIVED = 12


@dataclass(frozen=True)
class HermiteSystem:
    """``matrix * unknowns = data``: the conditions at -1, then those at 1, on the coefficients of equation (24).

    H is the sum of ``unknowns[k] * exp(I * frequencies[k] * y)``.
    """

    matrix: sympy.ImmutableMatrix
    unknowns: sympy.ImmutableMatrix
    data: sympy.ImmutableMatrix
    frequencies: tuple[sympy.Expr, ...]

    def scaled(self) -> "HermiteSystem":
        """With each condition scaled so that its middle entry has size sqrt(2), which leaves Gaussian integers.

        >>> hermite_system(0).scaled().matrix
        Matrix([
        [1 + I, 1 - I],
        [1 - I, 1 + I]])
        """
        factors = [sympy.sqrt(2) / abs(entry) for entry in self.matrix[:, len(self.unknowns) // 2]]
        phases = {phase: sympy.factor_terms(sympy.expand_complex(phase)) for phase in self.matrix.atoms(sympy.exp)}
        rows = zip(factors, self.matrix.row_join(self.data).tolist(), strict=True)
        both = sympy.ImmutableMatrix([[(factor * entry).xreplace(phases) for entry in row] for factor, row in rows])
        return replace(self, matrix=both[:, :-1].applyfunc(cache(sympy.expand_mul)), data=both[:, -1])

    def solution(self) -> dict[sympy.Symbol, sympy.Expr]:
        """By inverting the scaled matrix over the Gaussian rationals."""
        scaled = self.scaled()
        inverse = scaled.matrix.to_DM(sympy.QQ_I).inv().to_Matrix().tolist()
        return {
            unknown: sympy.Add(*(sympy.Mul(*w.primitive(), datum) for w, datum in zip(row, scaled.data, strict=True)))
            for unknown, row in zip(self.unknowns, inverse, strict=True)
        }

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def latex(self) -> str:
        matrix, unknowns, data = (
            sympy.latex(part, mat_str="matrix", mat_delim="(") for part in (self.matrix, self.unknowns, self.data)
        )
        return f"{matrix} {unknowns} = {data}"


@typed
@lru_cache(maxsize=None, typed=True)
def hermite_system(m: int) -> HermiteSystem:
    """The 2(m + 1) linear conditions on H, found by differentiating its terms.

    >>> hermite_system(0).matrix
    Matrix([
    [ exp(I*pi/4), exp(-I*pi/4)],
    [exp(-I*pi/4),  exp(I*pi/4)]])
    """
    left, right = _symbolic_data(m)
    quarters = _quarters(m)
    frequencies = tuple(n * sympy.pi / 4 for n in quarters)
    columns = []
    for frequency in frequencies:
        wave = sympy.exp(sympy.I * frequency * _Y)
        rate = wave.diff(_Y) / wave
        phases = [wave.subs(_Y, end) for end in (-1, 1)]
        columns.append([rate**s * phase for phase in phases for s in range(m + 1)])
    unknowns = [sympy.Symbol(f"c_{{{n}}}") for n in quarters]
    matrix = sympy.ImmutableMatrix
    return HermiteSystem(matrix(columns).T, matrix(unknowns), matrix(left + right), frequencies)


def hermite_solution(m: int) -> dict[sympy.Symbol, sympy.Expr]:
    """Each unknown of ``hermite_system(m)``, exactly, as a linear form in the complex data.

    >>> hermite_solution(0)[sympy.Symbol("c_{1}")]
    sqrt(2)*alpha_0*(1 + I)/4 + sqrt(2)*beta_0*(1 - I)/4
    """
    return hermite_system(m).solution() if SMOOTHNESS.check(m) <= _HIGHEST_DERIVED else _closed_form_solution(m)


def _closed_form_solution(m: int) -> dict[sympy.Symbol, sympy.Expr]:
    left, right = _symbolic_data(m)
    # With 1 in place of pi and sqrt(2), the modes are rational forms in the data; the factors go back in below.
    ring, *generators = sympy.ring(left + right, sympy.QQ)
    modes = solve_hermite(generators[: m + 1], generators[m + 1 :], pi=ring.domain.one, root_two=ring.domain.one)
    factors = [sympy.sqrt(2) / sympy.pi**s * datum for data in (left, right) for s, datum in enumerate(data)]

    def coefficient(n: int) -> sympy.Expr:
        mode, turn = modes[abs(n) // 2], -sympy.I if n > 0 else sympy.I
        terms = []
        for generator, factor in zip(generators, factors, strict=True):
            real, imaginary = (ring.domain.to_sympy(form.coeff(generator)) for form in (mode.cosine, mode.sine))
            size = abs(real)  # the two parts differ only in sign, as the phase is an odd multiple of pi/4
            terms.append(sympy.Mul(size / 2, real / size + turn * imaginary / size, factor) if size else 0)
        return sympy.Add(*terms)

    return {sympy.Symbol(f"c_{{{n}}}"): coefficient(n) for n in _quarters(m)}


@typed
def hermite_polynomial(left: Sequence[Any], right: Sequence[Any], y: sympy.Symbol = _Y) -> sympy.Expr:
    """H in sines and cosines, given H, H', ..., H^(m) at -1 and at 1 as numbers or SymPy expressions.

    >>> hermite_polynomial([-1, 0], [1, 0])
    3*sqrt(2)*sin(pi*y/4)/4 + sqrt(2)*sin(3*pi*y/4)/4
    """
    order_of(left, right)
    exact = [[_exact(value) for value in side] for side in (left, right)]
    modes: list[Mode[sympy.Expr]] = solve_hermite(*exact, pi=sympy.pi, root_two=sympy.sqrt(2))
    angles = [mode.quarters * sympy.pi * y / 4 for mode in modes]
    return sympy.Add(*(m.sine * sympy.sin(a) + m.cosine * sympy.cos(a) for m, a in zip(modes, angles, strict=True)))


@typed
def chain_rule_matrix(m: int, z: str | sympy.Expr | None = None, x: sympy.Symbol = _X) -> sympy.ImmutableMatrix:
    """A(x) of Lemma 4, for an unnamed function z(x) or for the one given, away from its jumps.

    >>> chain_rule_matrix(2, "sign(x) + sin(x)")
    Matrix([
    [1,       0,         0],
    [0,  cos(x),         0],
    [0, -sin(x), cos(x)**2]])
    >>> chain_rule_matrix(3)[3, 2]
    3*Derivative(z(x), x)*Derivative(z(x), (x, 2))
    """
    slopes = _slopes(sympy.Function("z")(x) if z is None else z, x, SMOOTHNESS.check(m))
    names = [f"z{s}" for s in range(1, m + 1)]
    values = dict(zip(names, slopes, strict=True))
    rows = chain_rule_formulas(symbols(" ".join(names)))
    return sympy.ImmutableMatrix([[to_sympy(entry, values) for entry in row] for row in rows])


class OuterDerivative(sympy.Function):
    """``OuterDerivative(j, y)`` is H^(j)(y), for an H of which nothing else is known."""

    def fdiff(self, argindex: int = 2) -> sympy.Expr:
        return OuterDerivative(self.args[0] + 1, self.args[1])

    def _latex(self, printer: Any) -> str:
        order, place = self.args
        return f"H^{{({order})}}({printer._print(place)})"


def inner_branch(side: int) -> sympy.Expr:
    """The z(x) of Theorem 3 on the left (-1) or the right (1) of 0.

    >>> inner_branch(-1)
    sin(x) - 1
    """
    is_there = sympy.Q.positive if require_side(side) > 0 else sympy.Q.negative
    return sympy.refine(to_sympy(inner_function(variable("x")), {"x": _X}), is_there(_X))


@cache
def composite_derivative(order: int, side: int) -> sympy.Expr:
    """That of H(z(x)) on one side of 0.

    >>> composite_derivative(1, 1)
    OuterDerivative(1, sin(x) + 1)*cos(x)
    """
    if SMOOTHNESS.check(order) == 0:
        return OuterDerivative(0, inner_branch(side))
    return sympy.expand_mul(composite_derivative(order - 1, side).diff(_X), deep=False)


def one_sided_matrix(m: int, side: int) -> sympy.ImmutableMatrix:
    """A(0-) for side -1 and A(0+) for side 1, with the z(x) = sgn(x) + sin(x) of Theorem 3.

    >>> one_sided_matrix(5, -1)[5, :]
    Matrix([[0, 1, 0, -10, 0, 1]])
    """
    side = require_side(side)
    if SMOOTHNESS.check(m) > _HIGHEST_DERIVED:
        rows = chain_rule_values(inner_derivatives(m, side)).tolist()
        return sympy.ImmutableMatrix([[sympy.Rational(int(entry.p), int(entry.q)) for entry in row] for row in rows])
    # Each side's formula is analytic at 0, so its limit is its value.
    limits = [composite_derivative(s, side).xreplace({_X: sympy.S.Zero}) for s in range(m + 1)]
    outer = [OuterDerivative(j, inner_branch(side).subs(_X, 0)) for j in range(m + 1)]
    return sympy.ImmutableMatrix(sympy.linear_eq_to_matrix(limits, outer)[0])


def _quarters(m: int) -> range:
    return range(-2 * m - 1, 2 * m + 2, 2)


def _symbolic_data(m: int) -> tuple[list[sympy.Symbol], list[sympy.Symbol]]:
    count = SMOOTHNESS.check(m) + 1
    return list(sympy.symbols(f"alpha_:{count}")), list(sympy.symbols(f"beta_:{count}"))


def _exact(value: Any) -> sympy.Expr:
    """Text goes through the formula parser, since SymPy's would run it as code."""
    if isinstance(value, sympy.Expr):
        return value
    return to_sympy(parse(value) if isinstance(value, str) else as_expr(value))


def _slopes(z: str | sympy.Expr, x: sympy.Symbol, m: int) -> list[sympy.Expr]:
    formula = _exact(z)
    if x.name not in {symbol.name for symbol in formula.free_symbols}:
        raise InputError(f"z = {formula} does not depend on {x}; write it in {x}, or pass its variable as x")
    real = sympy.Symbol(x.name, real=True)  # SymPy differentiates sign and abs only for a real argument
    formula = formula.xreplace({symbol: real for symbol in formula.free_symbols if symbol.name == x.name})
    slopes = []
    for _ in range(m):
        formula = sympy.expand_mul(formula.diff(real).replace(sympy.DiracDelta, lambda *_: 0))
        slopes.append(formula.xreplace({real: x}))
    return slopes
