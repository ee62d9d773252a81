"""The sign of a polynomial on a cell, from its coefficients in the Bernstein basis."""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.algebra.quotients import flint_quotient, typed_form
from verify.kernel.numbers.ranges import Cell, fraction_of
from verify.kernel.rules.goals import Literal
from verify.kernel.terms.rationals import to_fmpq
from verify.kernel.terms.tree import Expr

_MOST_COEFFICIENTS = 3000


class Homogeneous(NamedTuple):
    """A polynomial with each variable x written as a quotient of two, and the denominators cleared."""

    polynomial: fmpq_mpoly
    names: list[str]
    coefficients: int


@lru_cache(maxsize=256)
def homogeneous(expr: Expr) -> Homogeneous | None:
    """None unless the formula is a small polynomial with rational coefficients."""
    top, bottom, atoms = flint_quotient(typed_form(expr))
    if not atoms or not bottom.is_constant() or any(atom.op != "variable" for atom in atoms):
        return None
    degrees = [int(degree) for degree in top.degrees()]
    if (count := prod(degree + 1 for degree in degrees)) > _MOST_COEFFICIENTS:
        return None
    terms = {
        tuple(part for power, degree in zip(powers, degrees, strict=True) for part in (power, degree - power)): value
        for powers, value in (top / bottom).terms()
    }
    context = fmpq_mpoly_ctx.get(("b", 2 * len(atoms)), "lex")
    return Homogeneous(context.from_dict(terms), [atom.payload for atom in atoms], count)


def has_positive_coefficients(literal: Literal, cell: Cell) -> bool:
    """Each variable is a mean of its ends with weights u and v, or one end moved by v/u towards infinity."""
    found = homogeneous(literal.expr)
    if found is None:
        return False
    weights, images, corners = found.polynomial.context().gens(), [], []
    for name, u, v in zip(found.names, weights[::2], weights[1::2], strict=True):
        ends = [to_fmpq(fraction_of(end)) for end in cell[name][:2] if end.is_finite()]
        if not ends:
            return False
        outward = 1 if cell[name].lower.is_finite() else -1
        images += [ends[0] * u + ends[1] * v, u + v] if len(ends) == 2 else [ends[0] * u + outward * v, u]
        corners.append(ends)
    values = (found.polynomial(*(part for end in corner for part in (end, fmpq(1)))) for corner in product(*corners))
    if literal.strict and not all(value > 0 for value in values):
        return False
    return all(value >= 0 for value in found.polynomial.compose(*images).coeffs())
