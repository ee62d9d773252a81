"""A Hypothesis strategy for the data of a Hermite problem."""

from fractions import Fraction
from typing import NamedTuple

from hypothesis import strategies

from verify.errors import InputError
from verify.limits import SMOOTHNESS


class HermiteData(NamedTuple):
    """A value and the derivatives up to order m, on each of two sides."""

    left: tuple[Fraction, ...]
    right: tuple[Fraction, ...]

    @property
    def m(self) -> int:
        return len(self.left) - 1

    def __repr__(self) -> str:
        left, right = (", ".join(map(str, side)) for side in self)
        return f"HermiteData(left=[{left}], right=[{right}])"


def hermite_data(*, min_order: int = 0, max_order: int = 6) -> strategies.SearchStrategy[HermiteData]:
    """Exact rational data of some order m in the range. Examples shrink to a low order and to zeros.

    >>> from hypothesis import find, settings
    >>> find(hermite_data(), lambda data: data.m == 1, settings=settings(database=None, derandomize=True))
    HermiteData(left=[0, 0], right=[0, 0])
    """
    if SMOOTHNESS.check(min_order) > SMOOTHNESS.check(max_order):
        raise InputError(f"min_order is {min_order}, which is above max_order, {max_order}")
    value = strategies.builds(Fraction, strategies.integers(-10_000, 10_000), strategies.integers(1, 100))
    pairs = strategies.lists(strategies.tuples(value, value), min_size=min_order + 1, max_size=max_order + 1)
    return pairs.map(lambda rows: HermiteData(*zip(*rows, strict=True)))
