"""A network's weights are constant formulas: decimals, exact constants such as pi/2, or measured enclosures."""

import math
import re
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb

from verify.arithmetic import Balls, Enclosure, ball, decimal_text, enclose, evaluate
from verify.errors import InputError
from verify.formula import Expr, as_expr, enclosed, number, read_decimal
from verify.limits import Limit

WeightLike: TypeAlias = Expr | int | Fraction | float | str | Enclosure | arb

WEIGHT_LENGTH = Limit("a weight's length in characters", 5_000)
_LARGEST = 10**300  # so that every network has a value in doubles
_DECIMAL = re.compile(r"([-+]?)((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,4})?)")


def as_weight(value: Any) -> Expr:
    """A float means the shortest decimal that rounds to it.

    >>> as_weight(0.1), as_weight("-2.5e-1")
    (1/10, -1/4)
    """
    if isinstance(value, arb):
        value = Enclosure.from_arb(value)
    if isinstance(value, Enclosure):
        weight = enclosed("c", value) if value.width else number(value.lower)
    elif isinstance(value, str | float):
        weight = number(_read(value if isinstance(value, str) else repr(float(value))))
    else:
        weight = as_expr(value)
    if weight.variables:
        raise InputError(f"the weight {weight} is not a constant")
    if weight.op == "number" and abs(weight.payload.numerator) > _LARGEST * weight.payload.denominator:
        raise InputError("a weight is larger than 1e300; rescale the problem")
    return weight


def _read(text: str) -> Fraction:
    WEIGHT_LENGTH.check(len(text))
    if not (match := _DECIMAL.fullmatch(text.strip())):
        raise InputError(f"{text[:40]!r} is not a decimal number")
    return -read_decimal(match[2]) if match[1] == "-" else read_decimal(match[2])


def _estimate(weight: Expr, digits: int) -> Fraction:
    if weight.op == "number":
        return Fraction(weight.payload)
    bounds = Enclosure(*weight.payload.bounds) if weight.op == "enclosed" else enclose(weight, digits=digits + 3)
    return Fraction(0) if 0 in bounds else bounds.midpoint


def to_float(weight: Expr) -> float:
    return float(_estimate(weight, 20))


def to_ball(weight: Expr, bits: int) -> arb:
    """Call it with the working precision set to ``bits``."""
    return ball(weight.payload) if weight.op == "number" else evaluate(weight, Balls(bits))


def to_decimal(weight: Expr, digits: int) -> str:
    """A decimal keeps all its digits. Any other constant is rounded to ``digits`` significant ones.

    >>> from verify.formula import pi
    >>> to_decimal(pi / 2, 5), to_decimal(as_weight("0.123456789"), 5)
    ('1.5708', '0.123456789')
    """
    value = _estimate(weight, digits)
    places = value.denominator.bit_length()
    if weight.op == "number" and pow(10, places, value.denominator) == 0:
        digits = math.ceil(value.numerator.bit_length() * math.log10(2)) + places
    return decimal_text(value, digits)
