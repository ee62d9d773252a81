"""Lemma 4: the matrix A that takes the derivatives of H to those of H(z(x)), and the H that gives q its jumps.

The paper's recursion is written once, for any ring with a derivative. On polynomials in z', z'', ... it gives A(x);
on Taylor series at a point it gives A there, without the many terms of the general entries.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, reduce
from math import factorial
from operator import mul
from typing import Any, TypeVar

from flint import arb, fmpq_mat, fmpq_poly, fmpz, fmpz_mpoly, fmpz_mpoly_ctx

from verify.errors import InputError
from verify.formula import ZERO, Expr, ExprLike, as_expr, sign, sin, to_fmpq, total
from verify.fourier.jumps.hermite import Mode, hermite_balls, hermite_modes, multiply, order_of
from verify.limits import SMOOTHNESS
from verify.typed import typed

Exact = int | Fraction
R = TypeVar("R", bound=Any)


def inner_function(x: Expr) -> Expr:
    """The z of Theorem 3.

    >>> from verify.formula import variable
    >>> inner_function(variable("x"))
    sign(x) + sin(x)
    """
    return sign(x) + sin(x)


def inner_derivatives(m: int, side: int) -> list[int]:
    """z, z', ..., z^(m) of Theorem 3, just left (-1) or just right (1) of 0.

    >>> inner_derivatives(4, -1)
    [-1, 1, 0, -1, 0]
    """
    return [require_side(side), *((0, 1, 0, -1)[s % 4] for s in range(1, SMOOTHNESS.check(m) + 1))]


def require_side(side: int) -> int:
    if side not in (-1, 1):
        raise InputError(f"the side is -1 (for 0-) or 1 (for 0+), not {side!r}")
    return side


@typed
def jump_balls(left: Sequence[arb], right: Sequence[arb]) -> list[Mode[arb]]:
    """The modes of the H for which q = z + H(z) has these derivatives at 0- and 0+, at the precision in force.

    >>> [mode.cosine.str(5, radius=False) for mode in jump_balls([arb(0)], [arb(2)])]
    ['1.4142']
    """
    return hermite_balls(*_outer_data(left, right, None))


@typed
def jump_modes(
    left: Sequence[ExprLike], right: Sequence[ExprLike], *, inner: tuple[Sequence[Exact], Sequence[Exact]] | None = None
) -> list[Mode[Expr]]:
    """The same modes as exact formulas. For another z, ``inner`` gives its derivatives at 0- and at 0+.

    >>> from verify import simplify
    >>> simplify(jump_modes([0], [2])[0].cosine)
    sqrt(2)
    """
    return hermite_modes(*_outer_data([*map(as_expr, left)], [*map(as_expr, right)], inner))


@typed
def chain_rule_formulas(slopes: Sequence[ExprLike]) -> list[list[Expr]]:
    """The rows of A, given z', ..., z^(m).

    >>> from verify.formula import symbols
    >>> chain_rule_formulas(symbols("a b c"))[3]
    [0, c, 3*a*b, a^3]
    """
    m, values = SMOOTHNESS.check(len(slopes)), [as_expr(slope) for slope in slopes]

    def term(powers: Sequence[int], count: fmpz) -> Expr:
        factors = [z if power == 1 else z ** int(power) for z, power in zip(values, powers[:m], strict=True) if power]
        return reduce(mul, factors if count == 1 and factors else [as_expr(int(count)), *factors])

    rows = [[total(term(*monomial) for monomial in w.terms()) for w in row] for row in _general_rows(m)]
    return [row + [ZERO] * (m + 1 - len(row)) for row in rows]


@typed
def chain_rule_values(derivatives: Sequence[Exact]) -> fmpq_mat:
    """A at a point where z, z', ..., z^(m) take these rational values.

    >>> chain_rule_values(inner_derivatives(3, 1)).tolist()[3]
    [0, -1, 0, 1]
    """
    m = SMOOTHNESS.check(len(derivatives) - 1)
    taylor = fmpq_poly([to_fmpq(z) / factorial(s) for s, z in enumerate(derivatives)])
    slope = taylor.derivative()
    rows = _recursion(m, fmpq_poly([1]), lambda w: slope.mul_low(w, m), fmpq_poly.derivative)
    return fmpq_mat([[w[0] for w in row] + [0] * (m + 1 - len(row)) for row in rows])


def _recursion(m: int, one: R, times_slope: Callable[[R], R], derivative: Callable[[R], R]) -> list[list[R]]:
    """Row s holds w_0^s, ..., w_s^s."""
    rows = [[one]]
    for s in range(m):
        w = rows[s]
        between = [derivative(w[j]) + times_slope(w[j - 1]) for j in range(1, s + 1)]
        rows.append([derivative(w[0]), *between, times_slope(w[s])])
    return rows


@cache
def _general_rows(m: int) -> list[list[fmpz_mpoly]]:
    ring = fmpz_mpoly_ctx.get(("z", m + 1), "lex")
    slopes = ring.gens()

    def derivative(w: fmpz_mpoly) -> fmpz_mpoly:
        return sum((w.derivative(k) * slopes[k + 1] for k in range(m)), ring.constant(0))

    return _recursion(m, ring.constant(1), lambda w: slopes[0] * w, derivative)


def _outer_data(
    left: Sequence[Any], right: Sequence[Any], inner: tuple[Sequence[Exact], Sequence[Exact]] | None
) -> tuple[list[Any], list[Any]]:
    """The derivatives of H at -1 and 1: the solutions of the lemma's two triangular systems."""
    m = order_of(left, right)
    below, above = inner or (inner_derivatives(m, -1), inner_derivatives(m, 1))
    if order_of(below, above) != m:
        raise InputError(f"z needs its value and {m} derivatives on each side, as the data have")
    if (below[0], above[0]) != (-1, 1) or 0 in (*below[1:2], *above[1:2]):
        raise InputError("z must jump from -1 to 1 at 0, with a slope other than 0 on each side")

    def solve(values: Sequence[Any], derivatives: Sequence[Exact]) -> list[Any]:
        differences = [value - z for value, z in zip(values, derivatives, strict=True)]
        return multiply(_inverse(tuple(derivatives)), differences)

    return solve(left, below), solve(right, above)


@cache
def _inverse(derivatives: tuple[Exact, ...]) -> fmpq_mat:
    return chain_rule_values(derivatives).inv()
