"""The symbolic data of Proposition 3 and Lemma 4, and quick exact algebra on the large formulas that they give."""

import operator
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify import (
    And,
    Eq,
    Expr,
    ExprLike,
    Family,
    Statement,
    as_expr,
    cos,
    indexed,
    pi,
    reals,
    simplify,
    sin,
    sqrt,
    total,
    variable,
)

HIGHEST_ORDER = 12
ORDERS = range(HIGHEST_ORDER + 1)
ANY_REALS = indexed(reals())

_ATOMS = [
    *(sqrt(2), pi, 1 / pi, variable("omega"), sin(variable("x")), cos(variable("x"))),
    *(Family(name)[s] for name in ("alpha", "beta", "z") for s in ORDERS),
]
_RING = fmpq_mpoly_ctx.get(("g", len(_ATOMS)))
_GENERATORS = dict(zip(_ATOMS, _RING.gens(), strict=True))
_ROOT, _PI, _OVER_PI = _RING.gens()[:3]
_OPERATIONS: dict[str, Callable[..., Any]] = {op: getattr(operator, op) for op in ("add", "sub", "mul", "neg")}


def by_side(m: int, alpha: Family, beta: Family) -> dict[int, list[Expr]]:
    """The prescribed derivatives on the left (-1) and on the right (1)."""
    return {side: [data[s] for s in range(m + 1)] for side, data in ((-1, alpha), (1, beta))}


def identities(pairs: Iterable[tuple[Expr, ExprLike]], m: int, *, whole_to: int = 2) -> Statement:
    """That the two sides of each pair are equal.

    Past the order ``whole_to``, what is stated is that their differences are 0 once FLINT has gathered like terms. The
    thousands of terms then cancel once, and not again at every sample and in the kernel.
    """
    if m <= whole_to:
        return And(*(Eq(left, right) for left, right in pairs))
    return And(*dict.fromkeys(Eq(gathered(left - right), 0) for left, right in pairs))


def gathered(formula: Expr) -> Expr:
    """A polynomial in the atoms above, with its like terms gathered exactly by FLINT."""
    reduced = _polynomial(formula) % (_PI * _OVER_PI - 1) % (_ROOT**2 - 2)
    return total(
        reduce(operator.mul, (atom ** int(n) for atom, n in zip(_ATOMS, powers, strict=True) if n), as_expr(count))
        for powers, count in reduced.terms()
    )


@lru_cache(maxsize=5000)
def _polynomial(node: Expr) -> fmpq_mpoly:
    if node in _GENERATORS:
        return _GENERATORS[node]
    if node.op in _OPERATIONS:
        return _OPERATIONS[node.op](*map(_polynomial, node.args))
    match node.op:
        case "number":
            return _RING.constant(fmpq(node.payload.numerator, node.payload.denominator))
        case "named":
            return _polynomial(node.args[0])
        case "pow" if node.args[1].op == "number" and (power := node.args[1].payload) == abs(int(power)):
            return _polynomial(node.args[0]) ** int(power)
        case "div" if len(divisor := _polynomial(node.args[1])) == 1:
            degree, count = divisor.total_degree(), divisor.leading_coefficient()
            if divisor == count * _PI**degree:
                return _polynomial(node.args[0]) * _OVER_PI**degree / count
        case "sin" | "cos" | "exp" if (exact := simplify(node)) is not node:
            return _polynomial(exact)
    raise ValueError(f"{node} is not a polynomial in {_ATOMS}")
