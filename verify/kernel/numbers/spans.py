"""Intervals with rational, open or infinite ends. Unlike balls they know that exp(x) > 0 on the whole line.

Each operation encloses the values that it takes where it is defined; none checks that it is.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, TypeVar, cast

from flint import arb

from verify.kernel.caching import cached_property
from verify.kernel.numbers.balls import ball, hull
from verify.kernel.numbers.ranges import Range, down, range_function, up
from verify.kernel.numbers.working_precision import precision
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.records import DERIVED, UNKNOWN, Trend, interval_domain, record_of
from verify.kernel.terms.tree import Expr, fold

F = TypeVar("F", bound=Callable[..., Any])
Signs = frozenset[int]
End = Fraction | float  # a float is infinite

NEGATIVE, NULL, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | NULL, NEGATIVE | NULL, NEGATIVE | POSITIVE
ANY_SIGN = NONZERO | NULL
SIGNS_OF = {"lt": NEGATIVE, "le": NONPOSITIVE, "gt": POSITIVE, "ge": NONNEGATIVE, "eq": NULL, "ne": NONZERO}

_BITS = 80
_LONGEST_END = 256  # bits; a longer end is rounded outward to a double
_LARGEST_POWER = 200
_LARGEST_DOUBLE = Fraction(sys.float_info.max)


def product_signs(one: Signs, other: Signs) -> Signs:
    return frozenset(a * b for a in one for b in other)


def _remembered(function: F) -> F:
    return cast(F, lru_cache(maxsize=8192)(function))


@dataclass(frozen=True, eq=False)
class Span:
    """Spans are compared by identity, so that remembering an operation costs less than fractions do.

    >>> (Span.of(1) - Span(Fraction(0), Fraction(1), False, True)).signs
    frozenset({1})
    """

    lower: End = -math.inf
    upper: End = math.inf
    lower_open: bool = True
    upper_open: bool = True

    @staticmethod
    @_remembered
    def of(lower: Fraction | int, upper: Fraction | int | None = None) -> Span:
        """A point, or a closed interval."""
        return _between((Fraction(lower), False), (Fraction(lower if upper is None else upper), False))

    @staticmethod
    @_remembered
    def with_signs(signs: Signs) -> Span:
        low = (-math.inf, True) if -1 in signs else (Fraction(0), 0 not in signs)
        return _between(low, (math.inf, True) if 1 in signs else (Fraction(0), 0 not in signs))

    @cached_property
    def signs(self) -> Signs:
        reaches_zero = (self.lower, self.lower_open) <= (0, False) and (-self.upper, self.upper_open) <= (0, False)
        return frozenset([-1] * (self.lower < 0) + [0] * reaches_zero + [1] * (self.upper > 0))

    @property
    def is_bounded(self) -> bool:
        return isinstance(self.lower, Fraction) and isinstance(self.upper, Fraction)

    def holds(self, other: Span) -> bool:
        """Whether the other lies strictly inside."""
        return self.lower < other.lower and other.upper < self.upper

    def _ends(self) -> tuple[tuple[End, bool], tuple[End, bool]]:
        return (self.lower, self.lower_open), (self.upper, self.upper_open)

    @_remembered
    def __neg__(self) -> Span:
        return Span(-self.upper, -self.lower, self.upper_open, self.lower_open)

    @_remembered
    def __add__(self, other: Span) -> Span:
        return _between(
            (self.lower + other.lower, self.lower_open or other.lower_open),
            (self.upper + other.upper, self.upper_open or other.upper_open),
        )

    def __sub__(self, other: Span) -> Span:
        return self + -other

    @_remembered
    def __mul__(self, other: Span) -> Span:
        if self.lower >= 0 and other.lower >= 0:
            return _between(*map(_corner, self._ends(), other._ends()))
        corners = [_corner(a, b) for a in self._ends() for b in other._ends()]
        return _between(min(corners), max(corners, key=_as_upper))

    def __truediv__(self, other: Span) -> Span:
        return self * other.inverse()

    @_remembered
    def __and__(self, other: Span) -> Span:
        """The common part. Two true bounds that share no point describe an impossible case, so either will do."""
        lows, highs = zip(self._ends(), other._ends(), strict=True)
        common = _between(max(lows), min(highs, key=_as_upper))
        is_point = common.lower == common.upper and not (common.lower_open or common.upper_open)
        return common if common.lower < common.upper or is_point else self

    def __or__(self, other: Span) -> Span:
        lows, highs = zip(self._ends(), other._ends(), strict=True)
        return _between(min(lows), max(highs, key=_as_upper))

    def __abs__(self) -> Span:
        if self.lower < 0 < self.upper:
            return (self | -self) & Span.with_signs(NONNEGATIVE)
        return -self if self.lower < 0 else self

    @_remembered
    def inverse(self) -> Span:
        if self.lower < 0:
            return -(-self).inverse() if self.upper <= 0 else Span()
        if self.upper == 0:
            return Span()
        low = (1 / self.upper, self.upper_open) if isinstance(self.upper, Fraction) else (Fraction(0), True)
        return _between(low, (1 / self.lower, self.lower_open) if self.lower else (math.inf, True))

    @_remembered
    def __pow__(self, exponent: Span) -> Span:
        whole = exponent.lower
        if whole == exponent.upper and isinstance(whole, Fraction) and whole.denominator == 1:
            if whole <= 0:
                return (self**-exponent).inverse() if whole else Span.of(1)
            if whole <= _LARGEST_POWER:
                low, high = ((end ** int(whole), o) for end, o in (self if whole % 2 else abs(self))._ends())
                return _between(low, high)
        size = image("exp", exponent * image("log", abs(self)))
        if 0 in self.signs:
            size |= Span.of(0, 1) if 0 in exponent.signs else Span.of(0)
        return size | -size if self.lower < 0 else size

    @_remembered
    def whole(self) -> Span:
        """The span of the whole numbers within."""
        low, high = (_first_whole(*side._ends()[0]) for side in (self, -self))
        return self if low[0] > -high[0] else _between(low, (-high[0], high[1]))


LINE = Span()


def _as_upper(end: tuple[End, bool]) -> tuple[End, bool]:
    return end[0], not end[1]


def _first_whole(end: End, is_open: bool) -> tuple[End, bool]:
    return (end, True) if isinstance(end, float) else (Fraction(end // 1 + 1 if is_open else math.ceil(end)), False)


def _corner(one: tuple[End, bool], other: tuple[End, bool]) -> tuple[End, bool]:
    (a, a_open), (b, b_open) = one, other
    if a == 0 or b == 0:
        return Fraction(0), (a != 0 or a_open) and (b != 0 or b_open)
    if isinstance(a, float) or isinstance(b, float):
        return (math.inf if (a > 0) == (b > 0) else -math.inf), True
    return a * b, a_open or b_open


def _between(low: tuple[End, bool], high: tuple[End, bool]) -> Span:
    (lower, lower_open), (upper, upper_open) = _shortened(*low, -1), _shortened(*high, 1)
    return Span(lower, upper, lower_open, upper_open)


def _shortened(end: End, is_open: bool, outward: int) -> tuple[End, bool]:
    if isinstance(end, float) or max(end.numerator.bit_length(), end.denominator.bit_length()) <= _LONGEST_END:
        return end, is_open
    return _beyond(float(max(-_LARGEST_DOUBLE, min(end, _LARGEST_DOUBLE))), outward, 1 if end > 0 else -1)


def _beyond(nearest: float, outward: int, known_sign: int) -> tuple[End, bool]:
    """An open end past a value that was rounded to a double, on the same side of zero if that is known."""
    end = math.nextafter(nearest, outward * math.inf)
    if math.isinf(end):
        return end, True
    return Fraction(0 if end * known_sign < 0 else end), True


def _end_of(value: arb, outward: int) -> tuple[End, bool]:
    if not value.is_finite():
        return outward * math.inf, True
    edge = value.upper() if outward > 0 else value.lower()
    nearest = float(edge)
    if value.is_exact() and math.isfinite(nearest) and arb(nearest) == value:
        return Fraction(nearest), False
    return _beyond(nearest, outward, 1 if value > 0 else -1 if value < 0 else 0)


def from_ball(value: arb) -> Span:
    return _between(_end_of(value, -1), _end_of(value, 1))


PI, E = (_between(_beyond(nearest, -1, 1), _beyond(nearest, 1, 1)) for nearest in (math.pi, math.e))
_UNIT = Span.of(-1, 1)


def _of_constant(constant: Expr) -> Span:
    return fold(constant, lambda node, args: Span.of(node.payload) if node.op == "number" else image(node.op, *args))


@_remembered
def _of_interval(interval: Interval) -> Span:
    low, high = (LINE if end is None else _of_constant(end) for end in (interval.lower, interval.upper))
    return Span(low.lower, high.upper, low.lower_open or interval.lower_open, high.upper_open or interval.upper_open)


def _rising(function: Callable[[arb], arb], span: Span) -> Span:
    ends = []
    for (end, is_open), outward in zip(span._ends(), (-1, 1), strict=True):
        value, moved = (end, True) if isinstance(end, float) else _end_of(function(ball(end)), outward)
        ends.append((value, moved or is_open))
    return _between(*ends)


def _as_range(span: Span) -> Range:
    low, high = (arb(end) if isinstance(end, float) else ball(end) for end in (span.lower, span.upper))
    return Range(down(low), up(high), 0 not in span.signs)


def _from_range(values: Range) -> Span:
    span = _between(_end_of(values.lower, -1), _end_of(values.upper, 1))
    return span & Span.with_signs(span.signs - NULL) if values.punctured else span


def _wave(function: Callable[[arb], arb], crest: float, span: Span) -> Span:
    if not (isinstance(span.lower, Fraction) and isinstance(span.upper, Fraction)):
        return _UNIT
    low, high = ball(span.lower), ball(span.upper)
    values = from_ball(function(low)) | from_ball(function(high))
    turns = hull(low, high) / arb.pi() - crest
    for extreme, phase in ((1, turns), (-1, turns - 1)):
        if (phase / 2).contains_integer():
            values |= Span.of(extreme)
    return _UNIT & values


sin, cos = partial(_wave, arb.sin, 0.5), partial(_wave, arb.cos, 0)


def acos(span: Span) -> Span:
    return PI / Span.of(2) - image("asin", span)


def cosh(span: Span) -> Span:
    return image("sqrt", Span.of(1) + image("sinh", span) ** Span.of(2))


def sign(span: Span) -> Span:
    return Span.of(min(span.signs), max(span.signs))


def floor(span: Span) -> Span:
    return (span + Span(Fraction(-1), Fraction(0), True, False)).whole()


def larger(one: Span, other: Span) -> Span:
    lows, highs = zip(one._ends(), other._ends(), strict=True)
    return _between(max(lows), max(highs, key=_as_upper))


def cbrt(span: Span) -> Span:
    return image("sign", span) * abs(span) ** Span.of(Fraction(1, 3))


@_remembered
def image(op: str, *spans: Span) -> Span:
    """The values of one of the tree's operations.

    >>> image("exp", Span()).signs
    frozenset({1})
    """
    record = record_of(op)
    function, own, values = record.numerics.ball, record.numerics.span, record.shape.image
    with precision(_BITS):
        if own is not DERIVED:
            return _of_interval(values) if own is UNKNOWN else own(*spans)
        if record.shape.trend is Trend.RISING and function is not UNKNOWN and (domain := interval_domain(op)):
            return _of_interval(values) & _rising(function, _of_interval(domain) & spans[0])
        return _of_interval(values) & _from_range(range_function(op, _BITS)(*map(_as_range, spans)))
