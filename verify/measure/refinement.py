"""The one policy for precision: how it rises, and when a value counts as not to be told from zero."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from flint import arb

from verify.arithmetic import Enclosure, Unresolved, bits_for, precision
from verify.errors import NotReached
from verify.limits import DIGITS
from verify.typed import typed

GUARD_BITS = 32  # by which the working precision exceeds the accuracy of a model
FLOOR_DIGITS = 30  # a value given as a bound is under 10^-(digits + this)

_PATIENCE = 700  # bits past the first accuracy before a value of unknown scale may be given as a bound
_STEP = 32  # accuracies are multiples of this, so that nearby requests share their models
_MOST_BITS = 3_000


@typed
def refine(
    compute: Callable[[int], arb], *, digits: int, nonnegative: bool = True, scale: Callable[[], Fraction] = Fraction
) -> Enclosure:
    """Call ``compute(bits)`` with rising accuracy until its result has these digits.

    A result that still holds 0 is returned as a bound once it is under 10^-(digits + 30) times both 1 and the
    ``scale()`` of the terms that cancel in it. With no scale it is pursued for 700 bits as well.

    >>> refine(lambda bits: (1 + arb("1e-40")).log(), digits=5).text(5)
    '1.0000e-40'
    """
    wanted = bits_for(DIGITS.check(digits)) - 28
    bits = _rounded(wanted + 16)
    patient, size = _rounded(bits + _PATIENCE), cache(scale)

    def negligible(found: Enclosure) -> bool:
        return (size() > 0 or bits >= patient) and found.width * 10 ** (digits + FLOOR_DIGITS) < min(size() or 1, 1)

    best = ""
    while True:
        try:
            with precision(bits + GUARD_BITS):
                value = compute(bits)
        except NotReached as failure:
            raise NotReached(f"{failure}{best}") from None
        if value.is_finite():
            found = _enclosure(value, nonnegative=nonnegative)
            best = f"; the value lies in {found.text(min(digits, 20))}"
            if found.has_digits(digits) or (0 in found and negligible(found)):
                return found
            if value.rel_accuracy_bits() > wanted + 8:
                raise NotReached(f"the value is about {value.str(3, radius=False)}, too small to write as an enclosure")
        if bits >= max(2 * patient, _MOST_BITS):
            raise NotReached(f"{digits} digits were not reached at {bits:,} bits{best}")
        known = value.rel_accuracy_bits()
        doubled = min(2 * bits, patient) if bits < patient else bits + _PATIENCE
        bits = _rounded(bits + max(wanted - known + 8, bits // 4) if known > 2 else doubled)


def _rounded(bits: int) -> int:
    return -(-bits // _STEP) * _STEP


def _enclosure(value: arb, *, nonnegative: bool) -> Enclosure:
    try:
        found = Enclosure.from_arb(value)
    except Unresolved as failure:
        raise NotReached(str(failure)) from None
    return Enclosure(max(found.lower, Fraction(0)), found.upper) if nonnegative else found
