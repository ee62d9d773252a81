"""A complete zero test for constants made of nested roots and of sines and cosines of rational multiples of pi.

The conjugates of a nonzero algebraic integer multiply to at least 1 in size. So one of degree at most D, with no
conjugate above U, is at least U^(1 - D), and an enclosure within that distance of zero shows that it is zero.
"""

import math
from fractions import Fraction
from functools import lru_cache

from flint import arb, fmpz

from verify.kernel.algebra.forms import PI, Form
from verify.kernel.algebra.polynomials import Atom, Polynomial
from verify.kernel.numbers.arithmetic import Unresolved
from verify.kernel.numbers.balls import Balls
from verify.kernel.numbers.evaluation import evaluate
from verify.kernel.terms.rationals import from_fmpq

_MAX_BITS = 150_000
_LARGEST_ORDER = 10**6


@lru_cache(maxsize=4096)
def is_algebraic(atom: Atom) -> bool:
    if atom.kind == "root":
        return all(map(is_algebraic, atom.arguments[0].atoms))
    return atom.kind in ("sin", "cos") and not atom.variables and (atom.arguments[0] / PI).rational is not None


def is_algebraic_zero(polynomial: Polynomial) -> bool:
    """Whether a polynomial in algebraic atoms is certainly zero."""
    if len(polynomial.terms) < 2:
        return not polynomial.terms
    denominator, size = _size(polynomial)
    gap = _degree(polynomial) * math.ceil(denominator * max(size, Fraction(1))).bit_length()
    bits = 128
    while bits <= _MAX_BITS:
        try:
            value = evaluate(Form(polynomial).to_expr(), Balls(bits))
        except Unresolved:
            bits *= 4
            continue
        if value != 0 or value.abs_upper() < arb((1, -gap)):
            return not value != 0  # noqa: SIM202 (for balls this is not ==)
        bits = max(2 * bits, gap + 128)
    return False


def _size(polynomial: Polynomial) -> tuple[int, Fraction]:
    """A whole number whose product with the value is an algebraic integer, and a bound on the value's conjugates."""
    denominator, size = 1, Fraction(0)
    for monomial, coefficient in polynomial.terms.items():
        below, bound = int(coefficient.q), abs(from_fmpq(coefficient))
        for atom, power in monomial:
            # A root has a power below 1, and twice a sine or cosine is a sum of two roots of unity.
            own_below, own_bound = _size(atom.arguments[0].top) if atom.kind == "root" else (2**power, Fraction(1))
            below, bound = below * int(own_below), bound * max(own_bound, Fraction(1))
        denominator, size = math.lcm(denominator, below), size + bound
    return denominator, size


def _degree(polynomial: Polynomial) -> int:
    """A bound on the degree of a field that holds the value."""
    indices: dict[Atom, int] = {}
    order, pending = 1, [polynomial]
    while pending:
        for atom, power in (pair for monomial in pending.pop().terms for pair in monomial):
            if atom.kind != "root":
                order = math.lcm(order, 4, 2 * (atom.arguments[0] / PI).rational.denominator)
                continue
            if atom not in indices:
                pending.append(atom.arguments[0].top)
            indices[atom] = math.lcm(indices.get(atom, 1), power.denominator)
    return math.prod(indices.values()) * (int(fmpz(order).euler_phi()) if order < _LARGEST_ORDER else order)
