"""The symbolic data of Proposition 3 and Lemma 4."""

from collections.abc import Iterable

from verify import And, Eq, Expr, ExprLike, Family, Statement, indexed, reals

HIGHEST_ORDER = 12
ORDERS = range(HIGHEST_ORDER + 1)
ANY_REALS = indexed(reals())


def by_side(m: int, alpha: Family, beta: Family) -> dict[int, list[Expr]]:
    """The prescribed derivatives on the left (-1) and on the right (1)."""
    return {side: [data[s] for s in range(m + 1)] for side, data in ((-1, alpha), (1, beta))}


def identities(pairs: Iterable[tuple[Expr, ExprLike]]) -> Statement:
    return And(*(Eq(left, right) for left, right in pairs))
