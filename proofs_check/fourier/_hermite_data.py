"""The symbolic data of Proposition 3 and Lemma 4, and the orders for which both are checked."""

from verify import Expr, Family, indexed, reals, simplify

HIGHEST_ORDER = 12
ORDERS = range(HIGHEST_ORDER + 1)
ANY_REALS = indexed(reals())


def by_side(m: int, alpha: Family, beta: Family) -> dict[int, list[Expr]]:
    """The prescribed derivatives on the left (-1) and on the right (1)."""
    return {side: [data[s] for s in range(m + 1)] for side, data in ((-1, alpha), (1, beta))}


def worked_out(formula: Expr, m: int) -> Expr:
    """From order 3 on, the exact normal form: the thousands of terms then cancel once, and not at every sample."""
    return formula if m < 3 else simplify(formula)
