"""The one policy for precision: how it rises, and when a value counts as not to be told from zero."""

from collections.abc import Callable

from flint import arb

from verify.arithmetic import Enclosure, Unresolved, bits_for, precision
from verify.errors import NotReached
from verify.limits import DIGITS

GUARD_BITS = 32  # by which the working precision exceeds the accuracy of a model

_FLOOR_BITS = 700  # how far past the first accuracy a value is pursued before it may be given as a bound
_FLOOR_DIGITS = 30  # such a bound is under 10^-(digits + this)
_STEP = 32  # accuracies are multiples of this, so that nearby requests share their models
_MOST_BITS = 3_000


def refine(compute: Callable[[int], arb], *, digits: int, nonnegative: bool = True) -> Enclosure:
    """Call ``compute(bits)`` with rising accuracy until its result has these digits.

    A result that still holds 0 after 700 more bits is returned as a bound, under 10^-(digits + 30).

    >>> refine(lambda bits: (1 + arb("1e-40")).log(), digits=5).text(5)
    '1.0000e-40'
    """
    wanted = bits_for(DIGITS.check(digits)) - 28
    bits = first = _rounded(wanted + 16)
    floor = _rounded(first + _FLOOR_BITS)
    while True:
        with precision(bits + GUARD_BITS):
            value = compute(bits)
        if value.is_finite():
            found = _enclosure(value, nonnegative=nonnegative)
            negligible = 0 in found and bits >= floor and found.width * 10 ** (digits + _FLOOR_DIGITS) < 1
            if found.has_digits(digits) or negligible:
                return found
        if bits >= max(2 * floor, _MOST_BITS):
            best = f"it lies in {found.text(min(digits, 20))}" if value.is_finite() else "no bound was found"
            raise NotReached(f"{digits} digits were not reached at {bits:,} bits; {best}")
        known = value.rel_accuracy_bits()
        doubled = min(2 * bits, floor) if bits < floor else bits + _FLOOR_BITS
        bits = _rounded(bits + max(wanted - known + 8, bits // 4) if known > 2 else doubled)


def _rounded(bits: int) -> int:
    return -(-bits // _STEP) * _STEP


def _enclosure(value: arb, *, nonnegative: bool) -> Enclosure:
    try:
        found = Enclosure.from_arb(value)
    except Unresolved as failure:
        raise NotReached(str(failure)) from None
    return Enclosure(max(found.lower, 0 * found.lower), found.upper) if nonnegative else found
