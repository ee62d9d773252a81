"""All that the certified results assume of doubles.

IEEE 754 rounds + - * / and sqrt to nearest, and Python does the same for int / int. So one such operation multiplies
the exact result by 1 + e with |e| <= UNIT; a product or quotient that underflows may also be off by UNIT * TINY.
A dot product may add its terms in any order, with or without fused multiplications. No function of libm is used.
"""

UNIT = 1 / 2**53
TINY = 1 / 2**1022  # the least normal double, which therefore covers 2^53 underflows


def rounding_bound(roundings: int) -> float:
    """A bound on the error of a sum, relative to its terms' sizes, if no term is rounded more often than this.

    It is twice k UNIT, and exact. For k up to 2^40 the true bound (1 + UNIT)^k - 1 is under 1.001 k UNIT, and the rest
    pays for computing the sizes and the bound itself in doubles.
    """
    return 2 * roundings * UNIT
