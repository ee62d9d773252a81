"""A rigorous result that can leave the process: two exact ends, and their decimal forms rounded outward."""

import math
import re
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import Any, ClassVar, Self

from flint import arb

from verify.errors import NotReached
from verify.kernel.numbers.arithmetic import Unresolved
from verify.kernel.numbers.balls import Balls, ball, finite, hull, to_fraction
from verify.kernel.numbers.evaluation import Values, evaluate
from verify.kernel.numbers.working_precision import precision
from verify.kernel.terms.tree import Expr

_BINARY_RANGE = 2**18  # ends are kept within 2^±this, since a fraction spells its exponent out
_GUARD_DIGITS = 3
_MOST_EXTRA_BITS = 2**14


def bits_for(digits: int) -> int:
    """A first working precision for this many digits."""
    return math.ceil(digits * math.log2(10)) + 32


def decimal_text(value: Fraction, digits: int, rounding: str = ROUND_HALF_EVEN) -> str:
    """
    >>> decimal_text(Fraction(2, 3), 4), decimal_text(Fraction(2, 3 * 10**9), 4, ROUND_FLOOR)
    ('0.6667', '6.666e-10')
    """
    context = Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return format(context.divide(Decimal(value.numerator), Decimal(value.denominator)), "g")


def decimal_latex(text: str) -> str:
    return re.sub(r"e\+?(-?\d+)", r" \\cdot 10^{\1}", text)


def _upper_end(end: arb) -> Fraction:
    mantissa, exponent = end.man_exp()
    size = int(exponent) + mantissa.bit_length()
    if size > _BINARY_RANGE:
        raise Unresolved("a value is too large to write down")
    return to_fraction(end) if size > -_BINARY_RANGE else Fraction(int(mantissa > 0), 2**_BINARY_RANGE)


@dataclass(frozen=True)
class Enclosure:
    """The true value lies between ``lower`` and ``upper``, both included.

    >>> third = Enclosure(Fraction(33333, 10**5), Fraction(33334, 10**5))
    >>> Fraction(1, 3) in third, third.has_digits(4), third.has_digits(5)
    (True, True, False)
    >>> third.to_json(digits=1)
    {'lower': '0.3333', 'upper': '0.3334'}
    """

    lower: Fraction
    upper: Fraction
    _origin: ClassVar[object] = ""  # set on a measurement by `verify.arithmetic.recording`

    def __post_init__(self) -> None:
        if not self.lower <= self.upper:
            raise ValueError("an enclosure's ends are out of order")

    def __getstate__(self) -> dict[str, Any]:
        return {"lower": self.lower, "upper": self.upper}

    @property
    def recipe(self) -> str:
        """The call that measures it again. It is empty for one that was built by hand, changed or unpickled."""
        return str(self._origin)

    @classmethod
    def exactly(cls, value: Fraction | int) -> Self:
        return cls(Fraction(value), Fraction(value))

    @classmethod
    def from_arb(cls, value: arb) -> Self:
        """Loses nothing to the working precision, whatever that is."""
        with precision(finite(value).mid().bits() + max(min(value.rel_accuracy_bits(), _MOST_EXTRA_BITS), 0) + 64):
            return cls(-_upper_end(-value.lower()), _upper_end(value.upper()))

    def to_arb(self) -> arb:
        """A ball around it, at the working precision."""
        return hull(ball(self.lower), ball(self.upper))

    @property
    def midpoint(self) -> Fraction:
        return (self.lower + self.upper) / 2

    @property
    def width(self) -> Fraction:
        return self.upper - self.lower

    def has_digits(self, digits: int) -> bool:
        """Whether the relative width is under 10^-digits, with room for outward rounding."""
        return not self.width or (0 not in self and self.width * 11 * 10**digits < 10 * min(map(abs, self._ends)))

    def to_json(self, digits: int = 15) -> dict[str, str]:
        shown = digits + _GUARD_DIGITS
        return {
            "lower": decimal_text(self.lower, shown, ROUND_FLOOR),
            "upper": decimal_text(self.upper, shown, ROUND_CEILING),
        }

    def text(self, digits: int = 6) -> str:
        """The value to this many digits where the ends agree that far, and otherwise both ends."""
        if self.has_digits(digits):
            return decimal_text(self.midpoint, digits)
        return f"[{decimal_text(self.lower, digits, ROUND_FLOOR)}, {decimal_text(self.upper, digits, ROUND_CEILING)}]"

    @property
    def _ends(self) -> tuple[Fraction, Fraction]:
        return self.lower, self.upper

    def __contains__(self, value: Fraction | int) -> bool:
        return self.lower <= value <= self.upper

    def __float__(self) -> float:
        return float(self.midpoint)

    def __repr__(self) -> str:
        return "[{lower}, {upper}]".format_map(self.to_json())

    def _repr_latex_(self) -> str:
        return f"$[{', '.join(map(decimal_latex, self.to_json().values()))}]$"


def enclose(formula: Expr, values: Values | None = None, *, digits: int = 15) -> Enclosure:
    """The formula's value, with the precision raised until it has these digits.

    A value that cannot be told from zero comes back as a narrow enclosure around zero. Enclosures among the values
    may allow fewer digits.

    >>> from verify.formula import parse
    >>> enclose(parse("1 - cos(1e-30)"), digits=10).text(10)
    '5.000000000e-61'
    """
    extra, found, given = 0, None, values or {}
    while extra <= _MOST_EXTRA_BITS:
        try:
            with precision(bits := bits_for(digits) + extra):
                balls = {name: value.to_arb() for name, value in given.items() if isinstance(value, Enclosure)}
            found, before = Enclosure.from_arb(evaluate(formula, Balls(bits), {**given, **balls})), found
            if found.has_digits(digits) or (balls and before and 2 * found.width > before.width):
                break
        except Unresolved as failure:
            obstacle = failure
        extra = 4 * extra or 64
    if found is None:
        raise NotReached(f"cannot enclose {formula}: {obstacle}")
    return found
