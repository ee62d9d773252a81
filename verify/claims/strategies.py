"""Exact points of an interval: its boundary, and a Hypothesis strategy for the rest."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import islice, product
from typing import TYPE_CHECKING

from verify.formula import Expr, Interval, as_domains, number, parse_interval, rational_value

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Point = Mapping[str, Expr]

_NEAR = Fraction(1, 10**12)
_FAR = 40  # how far whole numbers reach into an unbounded range, where 2^n may be an exponent
_MOST_CORNERS = 729


def boundary_points(domains: Mapping[str, Interval], *, most: int = 27) -> list[Point]:
    """Corners, midpoints and zero: where inequalities most often fail.

    >>> boundary_points({"x": parse_interval("[-1, 3]")})
    [{'x': -1}, {'x': 3}, {'x': 0}, {'x': 1}]
    """
    corners = list(islice(product(*map(_boundary, domains.values())), _MOST_CORNERS))
    spread = corners[:: math.ceil(len(corners) / most)]
    return [dict(zip(domains, corner, strict=True)) for corner in spread]


@cache
def _boundary(interval: Interval) -> list[Expr]:
    from verify.arithmetic import contains

    shares = [_NEAR if interval.lower_open else Fraction(0), 1 - _NEAR if interval.upper_open else Fraction(1)]
    if interval.lower is None or interval.upper is None:
        shares = [Fraction(1, 11) if interval.lower is None else shares[0], Fraction(10, 11)]
        shares += [1 - _NEAR if interval.upper_open else Fraction(1)] * (interval.upper is not None)
    ends = [_along(interval, share) for share in shares]
    zero = [number(0)] * (contains(interval, number(0)) is True)
    return list(dict.fromkeys([*ends, *zero, _along(interval, Fraction(1, 2))]))


def _along(interval: Interval, share: Fraction) -> Expr:
    """The point this share of the way along. An infinite end lies at the share 0 or 1."""
    lower, upper = interval.lower, interval.upper
    if lower is not None and upper is not None:
        point = lower if share == 0 else upper if share == 1 else lower + share * (upper - lower)
    else:
        rightward = 0 if upper is not None else share / (1 - share)
        leftward = 0 if lower is not None else (1 - share) / share
        offset = max(min(rightward - leftward, _FAR), -_FAR) if interval.integer else rightward - leftward
        origin = upper if lower is None else lower
        point = number(offset) if origin is None else origin + offset if offset else origin
    value = rational_value(point)
    return point if value is None else number(round(value) if interval.integer else value)


def values_in(interval: Interval | str) -> SearchStrategy[Expr]:
    """Exact values in the interval: simple fractions, values very near an end, and the ends that belong to it."""
    from hypothesis import strategies as st

    span = parse_interval(interval) if isinstance(interval, str) else interval
    if span.integer:
        low, high = (None if end is None else int(end.payload) for end in (span.lower, span.upper))
        low = (high or 0) - _FAR if low is None else low
        return st.integers(low, low + 2 * _FAR if high is None else high).map(number)
    scales = st.integers(1, 30 if span.lower is not None and span.upper is not None else 6)
    tiny = scales.map(lambda exponent: Fraction(1, 10**exponent))
    inside = st.tuples(st.integers(1, 999), st.integers(1, 999)).map(lambda odds: Fraction(odds[0], sum(odds)))
    ends = [Fraction(share) for share, is_open in enumerate((span.lower_open, span.upper_open)) if not is_open]
    shares = st.one_of(inside, inside, tiny, tiny.map(lambda share: 1 - share), *map(st.just, ends))
    return shares.map(lambda share: _along(span, share))


def points(**domains: Interval | str) -> SearchStrategy[dict[str, Expr]]:
    """An exact value for each name, ready for ``evaluate`` or ``truth``."""
    from hypothesis import strategies as st

    return st.fixed_dictionaries({name: values_in(interval) for name, interval in as_domains(domains).items()})
