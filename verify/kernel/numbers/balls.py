"""Rigorous enclosures in Arb. Every partial function checks its domain, since Arb's NaN can vanish later."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import Any

from flint import arb, fmpq, fmpz

from verify.errors import InputError
from verify.kernel.numbers.arithmetic import NEGATIONS, ORDERINGS, Arithmetic, Undefined, Unresolved
from verify.kernel.numbers.evaluation import guarded, unknown
from verify.kernel.numbers.working_precision import precision
from verify.kernel.terms.rationals import to_fmpq
from verify.kernel.terms.records import UNKNOWN, record_of

POWER_FAULT = "a fractional power of a negative number, or a negative power of zero"
_WIDE_BITS = 12  # below this relative accuracy, the ends of a ball give a tighter power than its midpoint
_LARGEST_COUNT = arb(2**62)


def ball(value: Fraction | int) -> arb:
    """An exact rational, enclosed at the working precision."""
    return arb(value.numerator) if value.denominator == 1 else arb(to_fmpq(value))


def to_fraction(point: arb) -> Fraction:
    """The exact value of a ball's midpoint."""
    mantissa, exponent = point.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def require(holds: bool, fails: bool, fault: str) -> None:
    """Arb answers False to any comparison that it cannot decide, so both the condition and its opposite are asked."""
    if not holds:
        raise Undefined(fault) if fails else Unresolved(f"possibly {fault}")


def finite(value: arb) -> arb:
    if not value.is_finite():
        raise Unresolved("a value is too large or too uncertain to enclose")
    return value


def small_integer(value: arb) -> int | None:
    return int(value.unique_fmpz()) if value.is_integer() and abs(value) < _LARGEST_COUNT else None  # type: ignore[arg-type]


def hull(low: arb, high: arb) -> arb:
    """The union of two balls, kept off the wrong side of zero where neither reaches it."""
    union = low.union(high)
    if low >= 0 and high >= 0:
        return union.nonnegative_part()
    return -(-union).nonnegative_part() if low <= 0 and high <= 0 else union


def _whole_power(base: arb, exponent: int) -> arb:
    if exponent <= 0:
        return divide(arb(1), _whole_power(base, -exponent)) if exponent else arb(1)
    if base.rel_accuracy_bits() > _WIDE_BITS:
        return base**exponent
    low, high = (base.lower(), base.upper()) if exponent % 2 else (base.abs_lower(), base.abs_upper())
    return hull(low**exponent, high**exponent)


def divide(top: arb, bottom: arb) -> arb:
    require(bottom != 0, bottom.is_zero(), "division by zero")
    return top / bottom


def power(base: arb, exponent: arb) -> arb:
    if (whole := small_integer(exponent)) is not None:
        return _whole_power(finite(base), whole)
    if base > 0:
        return base**exponent
    fails = (base < 0 and not exponent.contains_integer()) or (base.is_zero() and exponent < 0)
    require(base >= 0 and exponent > 0, fails, POWER_FAULT)
    return arb(0) if base.is_zero() else hull(arb(0), (base.upper() ** exponent).upper())


def sqrt(value: arb) -> arb:
    return value.sqrt() if value.rel_accuracy_bits() > _WIDE_BITS else by_ends(arb.sqrt)(value)


def by_ends(function: Callable[[arb], arb]) -> Callable[[arb], arb]:
    """A monotone function, from its values at the ends of a ball."""
    return lambda value: function(value) if value.is_exact() else hull(function(value.lower()), function(value.upper()))


def cube_root(point: arb) -> arb:
    return point if point.is_zero() else point.root(3) if point > 0 else -(-point).root(3)


def magnitude(value: arb) -> arb:
    return abs(value) if value != 0 else hull(arb(0), value.abs_upper())


def larger(one: arb, other: arb) -> arb:
    result = one if one >= other else other if other >= one else one.max(other)
    return result.nonnegative_part() if one >= 0 or other >= 0 else result


@dataclass(frozen=True)
class Balls(Arithmetic[arb]):
    """Each result contains the formula's value at every point of the input balls.

    >>> from verify import evaluate
    >>> from verify.formula import parse
    >>> evaluate(parse("sqrt(2)"), Balls(100)).str(20, radius=False)
    '1.4142135623730950488'
    """

    bits: int = 64

    def scope(self) -> precision:
        return precision(self.bits)

    def number(self, value: Fraction) -> arb:
        return ball(value)

    def accept(self, value: Any) -> arb:
        if not isinstance(value, arb | fmpq | fmpz):
            raise InputError(f"a {type(value).__name__} has no error bound; pass a Fraction, a formula or an arb")
        return finite(arb(value))

    def enclosed(self, lower: Fraction, upper: Fraction) -> arb:
        return hull(ball(lower), ball(upper))

    def operation(self, op: str) -> Callable[..., arb]:
        return _operation(op)

    def compare(self, op: str, left: arb, right: arb) -> bool | None:
        if ORDERINGS[op](finite(left), finite(right)):
            return True
        return False if ORDERINGS[NEGATIONS[op]](left, right) else None

    def whole(self, value: arb) -> int:
        count = small_integer(value)
        require(count is not None, not value.contains_integer(), "a count that is not a whole number")
        return count or 0

    def either(self, one: arb, other: arb) -> arb:
        return hull(one, other)

    def finish(self, value: arb) -> arb:
        return finite(value)


@cache
def _operation(op: str) -> Callable[..., arb]:
    function = record_of(op).numerics.ball
    return guarded(op, Balls(), partial(unknown, f"the value of {op}") if function is UNKNOWN else function)


@cache
def vanishes_at_zero(op: str) -> bool:
    """For a function of one argument."""
    try:
        return _operation(op)(arb(0)).is_zero()
    except (Undefined, Unresolved):
        return False
