"""SymPy's derivations of the strips' volumes, and the identities that the prover has to confirm for each."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import verify  # for from_sympy, which loads SymPy when it is first named
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Implies,
    Max,
    because,
    between,
    by_pieces,
    integral,
    named,
    relu,
    sqrt,
    symbols,
    total,
    when,
    where,
)

if TYPE_CHECKING:
    from verify.relu import Plane, StripDerivation

x_1, x_2, delta = symbols("x_1 x_2 delta")


@cache
def derived(*planes: str, dimension: int) -> StripDerivation:
    return relu.derive_strips(planes, dimension=dimension)


def _signed_distance(plane: Plane) -> Expr:
    side = total(x if a == 1 else a * x for a, x in zip(plane.normal, (x_1, x_2), strict=False) if a)
    gap = side - plane.offset if plane.offset else side
    return gap if plane.norm_squared == 1 else gap / sqrt(plane.norm_squared)


def _indicator(derivation: StripDerivation, width: Expr = delta) -> Expr:
    """From the strips' definition, and not from anything derived."""
    distances = map(_signed_distance, derivation.arrangement.planes)
    each = [where(between(-width, distance, width, strict=True), 1, 0) for distance in distances]
    return named(r"\chi", Max(*each) if len(each) > 1 else each[0], *(x_1, x_2)[: derivation.arrangement.dimension])


def slice_identities(derivation: StripDerivation, reach: ExprLike) -> Argument:
    """Inside each band of a square, the strips' indicator has the derived integral over x_2."""
    radius, width = derivation.arrangement.radius, delta if reach == 1 else reach * delta
    length = integral(_indicator(derivation, width), x_2, -radius, radius)
    cases, steps = [], []
    for band in derivation.bands:
        inside = between(verify.from_sympy(band.left), x_1, verify.from_sympy(band.right), strict=True)
        identity = Eq(length, verify.from_sympy(band.slice_length))
        cases.append(Implies(inside, identity))
        steps.append(when(inside, by_pieces(length), identity))
    return because(And(*cases), *steps)


def volume_identities(derivation: StripDerivation, share: ExprLike, *, assume_range: bool = False) -> Argument:
    """Each band's integral has the derived value, and their sum is the polynomial that the strips' corners give.

    That delta is in the derivation's range is asserted, unless it is assumed.
    """
    values = {}
    for band in derivation.bands:
        length = (
            _indicator(derivation) if derivation.arrangement.dimension == 1 else verify.from_sympy(band.slice_length)
        )
        values[integral(length, x_1, verify.from_sympy(band.left), verify.from_sympy(band.right))] = verify.from_sympy(
            band.volume
        )
    volume, polynomial = verify.from_sympy(derivation.volume), derivation.arrangement.polynomial()
    assert polynomial.valid_to is not None
    identities = [
        *(Eq(part, value) for part, value in values.items()),
        Eq(total(list(values)), volume),
        Eq(named(r"|A_\delta|", polynomial.formula(delta)), volume if share == 1 else share * volume),
    ]
    in_range, steps = delta <= verify.from_sympy(derivation.valid_to), list(map(by_pieces, values))
    parts = list(dict.fromkeys([in_range, delta <= polynomial.valid_to, *identities]))
    if assume_range:
        return because(And(*(Implies(in_range, part) for part in parts[1:])), when(in_range, *steps, *parts[1:]))
    return because(And(*parts), *steps)
