"""Proposition 3: the trigonometric polynomial H with prescribed derivatives at -1 and 1.

H has the frequencies n pi/4 for odd n up to 2m + 1. Give n the sign that makes it 1 modulo 4: the phases at the
ends are then all the same up to sign, and the even and the odd part of H each solve one Vandermonde system in the
nodes 1, -3, 5, -7, ... Its inverse is rational, so one solution serves balls, formulas and SymPy.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any, Generic, NamedTuple, TypeVar

from flint import acb, acb_mat, arb, fmpq_mat, fmpq_poly

from verify.arithmetic import Balls, Enclosure, ball, bits_for, evaluate, precision
from verify.arithmetic.recording import recorded
from verify.errors import InputError
from verify.formula import Expr, ExprLike, as_expr, cos, pi, sin, sqrt, total
from verify.limits import DIGITS, SMOOTHNESS, Limit
from verify.measure import refine
from verify.typed import typed

T = TypeVar("T")

_CONDITIONS = Limit("the number of conditions", 200, least=2)

# sqrt(2) cos and sqrt(2) sin at the odd multiples of pi/4
_COSINE_SIGNS = (1, -1, -1, 1)
_SINE_SIGNS = (1, 1, -1, -1)


class Mode(NamedTuple, Generic[T]):
    """The term ``sine * sin(w y) + cosine * cos(w y)`` with ``w = quarters * pi/4``."""

    quarters: int
    sine: T
    cosine: T


@typed
def hermite_balls(left: Sequence[arb], right: Sequence[arb]) -> list[Mode[arb]]:
    """The m + 1 modes of H, given H, H', ..., H^(m) at -1 and at 1, at the precision in force.

    >>> [mode.sine.str(5, radius=False) for mode in hermite_balls([arb(-1)], [arb(1)])]
    ['1.4142']
    """
    return solve_hermite(left, right, pi=arb.pi(), root_two=arb(2).sqrt())


@typed
@recorded
def hermite_amplitudes(
    left: Sequence[ExprLike], right: Sequence[ExprLike], *, digits: int = 15
) -> list[Mode[Enclosure]]:
    """What ``hermite_balls`` makes of exact data, with this many working digits.

    >>> hermite_amplitudes([-1], [1])[0].sine.text(5)
    '1.4142'
    """
    with precision(bits := bits_for(DIGITS.check(digits))):
        modes = hermite_balls(*([evaluate(as_expr(datum), Balls(bits)) for datum in side] for side in (left, right)))
    return [Mode(n, Enclosure.from_arb(sine), Enclosure.from_arb(cosine)) for n, sine, cosine in modes]


@typed
@recorded
def hermite_determinant(nodes: Sequence[Fraction | int], m: int, *, digits: int = 15) -> Enclosure:
    """The modulus of the determinant of Proposition 2's conditions at these multiples of pi, by elimination in balls.

    >>> hermite_determinant([0, Fraction(1, 2)], 0).text(5)
    '2'
    """
    count = _CONDITIONS.check(len(nodes) * (SMOOTHNESS.check(m) + 1))
    if len(nodes) % 2:
        raise InputError(f"Proposition 2 needs an even number of nodes, not {len(nodes)}")
    rates = range(1 - count, count, 2)

    def modulus(_: int) -> arb:
        rows = [[acb(0, n) ** s * acb(ball(n * x)).exp_pi_i() for n in rates] for x in nodes for s in range(m + 1)]
        return abs(acb_mat(rows).det())

    return refine(modulus, digits=digits)


@typed
def hermite_modes(left: Sequence[ExprLike], right: Sequence[ExprLike]) -> list[Mode[Expr]]:
    """The modes of H as exact formulas in the data, which may hold variables.

    >>> from verify import simplify
    >>> simplify(hermite_modes([-1], [1])[0].sine)
    sqrt(2)
    """
    return solve_hermite([*map(as_expr, left)], [*map(as_expr, right)], pi=pi, root_two=sqrt(2))


@typed
def modes_formula(modes: Sequence[Mode[Expr]], y: ExprLike) -> Expr:
    """The sum of the modes at y.

    >>> modes_formula([Mode(3, as_expr(2), as_expr(5))], 1)
    2*sin(3*pi/4*1) + 5*cos(3*pi/4*1)
    """
    angles = [mode.quarters * pi / 4 * y for mode in modes]
    return total(mode.sine * sin(angle) + mode.cosine * cos(angle) for mode, angle in zip(modes, angles, strict=True))


def solve_hermite(left: Sequence[Any], right: Sequence[Any], *, pi: Any, root_two: Any) -> list[Mode[Any]]:
    """The modes of H in any arithmetic whose values combine with whole numbers."""
    m = order_of(left, right)
    scales = [root_two * 4**s / (2 * pi**s) for s in range(m + 1)]
    mirrored = [-value if s % 2 else value for s, value in enumerate(left)]
    even = [scale * (b + a) for scale, a, b in zip(scales, mirrored, right, strict=True)]
    odd = [scale * (b - a) for scale, a, b in zip(scales, mirrored, right, strict=True)]
    sines, cosines = multiply(_inverse(m, _SINE_SIGNS), odd), multiply(_inverse(m, _COSINE_SIGNS), even)
    return [Mode(2 * j + 1, sines[j], cosines[j]) for j in range(m + 1)]


def order_of(left: Sequence[object], right: Sequence[object]) -> int:
    """The m for which both lists hold the derivatives of order 0 to m."""
    if len(left) != len(right) or not len(left):
        raise InputError(
            f"got {len(left)} values on the left and {len(right)} on the right; "
            "give the value and the same number of derivatives on each side"
        )
    return SMOOTHNESS.check(len(left) - 1)


def multiply(matrix: fmpq_mat, vector: Sequence[Any]) -> list[Any]:
    """An invertible rational matrix times a vector of balls, formulas or SymPy expressions."""
    products = []
    for row in matrix.tolist():
        whole, denominator = fmpq_mat([row]).numer_denom()
        first, *rest = (int(weight) * value for weight, value in zip(whole.entries(), vector, strict=True) if weight)
        products.append(sum(rest, first) / int(denominator))
    return products


@cache
def _inverse(m: int, signs: tuple[int, ...]) -> fmpq_mat:
    """Row s of the system is sqrt(2) (4/pi)^s times the derivatives of order s at 1 of the sines, or the cosines.

    Entry (s, j) is signs[s] * signs[j] * node_j^s, so row j of the inverse is a Lagrange polynomial, up to signs.
    """
    nodes = [(-1) ** j * (2 * j + 1) for j in range(m + 1)]
    vanishing = prod((fmpq_poly([-node, 1]) for node in nodes), start=fmpq_poly([1]))
    rows = []
    for j, node in enumerate(nodes):
        others = vanishing // fmpq_poly([-node, 1])
        lagrange = others / others(node)
        rows.append([signs[j % 4] * signs[s % 4] * lagrange[s] for s in range(m + 1)])
    return fmpq_mat(rows)
