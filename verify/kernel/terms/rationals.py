"""Exact rational constants: converting and evaluating them within the size limits."""

import math
import operator
from fractions import Fraction

from flint import fmpq

from verify.kernel.terms.tree import Node, fold
from verify.limits import EXPONENT, NUMBER_DIGITS

_FIELD = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv, "neg": operator.neg}


def to_fmpq(value: Fraction | int | fmpq) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def from_fmpq(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def rational_value(root: Node) -> Fraction | None:
    """The value of a formula made of numbers, + - * / and whole powers; None for any other.

    Every constant part of the formula is held to the size limits, so ``x + 9^9^9^9`` is refused.
    """
    value = fold(root, _combine)
    return None if value is None else from_fmpq(value)


def _combine(node: Node, values: list[fmpq | None]) -> fmpq | None:
    if node.op == "number":
        return to_fmpq(node.payload)
    if node.op == "named":
        return values[0]
    if node.op == "pow":
        return _power(*values)
    known = [value for value in values if value is not None]
    if node.op not in _FIELD or len(known) < len(values) or (node.op == "div" and known[1] == 0):
        return None
    result: fmpq = _FIELD[node.op](*known)  # type: ignore[operator]
    NUMBER_DIGITS.check(int(_digits(result)))
    return result


def _power(base: fmpq | None, exponent: fmpq | None) -> fmpq | None:
    if exponent is None:
        return None
    size = EXPONENT.check(int(abs(exponent).floor()))
    if base is None:
        return None
    NUMBER_DIGITS.check(int(size * _digits(base)))
    return None if exponent.q != 1 or (base == 0 and exponent < 0) else base ** int(exponent.p)


def _digits(value: fmpq) -> float:
    return math.log10(max(abs(int(value.p)), int(value.q)))
