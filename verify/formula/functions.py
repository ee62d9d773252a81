"""The vocabulary for writing formulas in Python.

>>> from verify import between, pi, sin
>>> x = variable("x")
>>> between(0, x - sin(pi * x) / pi, x**2)
0 <= x - sin(pi*x)/pi and x - sin(pi*x)/pi <= x^2
"""

import numbers
import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import reduce, wraps
from secrets import token_hex
from typing import Any

from flint import fmpz

from verify.errors import InputError
from verify.kernel.terms import tree
from verify.kernel.terms.building import TRUE, UNDEFINED, where
from verify.kernel.terms.tree import Expr, ExprLike, Measurement, Statement, apply, as_expr, variable
from verify.limits import NUMBER_DIGITS


def number(value: ExprLike | str) -> Expr:
    """An exact rational as a formula."""
    if type(value) is int or type(value) is Fraction:
        return tree.number(value)
    ratio = _read_ratio(value) if isinstance(value, str) else as_expr(value)
    if ratio.op != "number":
        raise InputError(f"{ratio} is not a plain number")
    return ratio


def _read_ratio(text: str) -> Expr:
    parts = re.fullmatch(
        r"\s*([-+]?)((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:/(\d+))?\s*", text.replace("_", ""), re.ASCII
    )
    if parts is None:
        raise InputError(f"{text!r} is not a plain number")
    return Rational(read_decimal(parts[2]) * (-1 if parts[1] == "-" else 1), read_decimal(parts[3] or "1"))


def read_decimal(text: str) -> Fraction:
    """The exact value of an unsigned decimal literal, such as ``1.5e-3``."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    shift = int(fmpz(exponent.lstrip("+") or 0)) - len(decimals)
    NUMBER_DIGITS.check(max(len(whole + decimals) + max(shift, 0), -shift))
    return int(fmpz(whole + decimals)) * Fraction(10) ** shift


def Rational(numerator: ExprLike | str, denominator: ExprLike | str = 1) -> Expr:
    """An exact fraction: ``Rational(1, 3)`` or ``Rational("0.05")``."""
    top, bottom = number(numerator).payload, number(denominator).payload
    if not bottom:
        raise InputError(f"the fraction {top}/0 is undefined")
    return number(top / bottom)


def from_float(value: Any) -> Expr:
    """The exact binary value of a computed float, NumPy float, or mpmath or SymPy float.

    >>> from_float(0.1)
    3602879701896397/36028797018963968
    """
    if hasattr(value, "_mpf_") and not callable(value):  # mpmath's pi is callable, and has no fixed value
        negative, mantissa, exponent, bits = value._mpf_
        if mantissa or not exponent:
            NUMBER_DIGITS.check(max(bits + max(exponent, 0), -exponent) * 30_103 // 100_000)
            return number((-1) ** negative * int(mantissa) * Fraction(2) ** int(exponent))
    elif isinstance(value, numbers.Real) and hasattr(value, "as_integer_ratio") and not isinstance(value, bool):
        with suppress(OverflowError, ValueError):
            return number(Fraction(*value.as_integer_ratio()))
    raise InputError(f"from_float takes one finite float, NumPy float or mpf, not {value!r}")


def symbols(names: str) -> tuple[Expr, ...]:
    """Variables from names separated by spaces or commas."""
    if not isinstance(names, str):
        raise InputError(f'names are text, such as "x y", not {names!r}')
    return tuple(variable(name) for name in names.replace(",", " ").split())


def Min(first: ExprLike, *rest: ExprLike) -> Expr:
    return reduce(lambda a, b: apply("min", a, b), rest, as_expr(first))


def Max(first: ExprLike, *rest: ExprLike) -> Expr:
    return reduce(lambda a, b: apply("max", a, b), rest, as_expr(first))


def Piecewise(*pieces: tuple[ExprLike, Statement | bool]) -> Expr:
    """The first piece whose condition holds; undefined where none does. ``True`` marks the last resort."""
    if not all(isinstance(piece, tuple | list) and len(piece) == 2 for piece in pieces):
        raise InputError("a piece is written (formula, condition)")
    result = UNDEFINED
    for value, condition in reversed(pieces):
        result = as_expr(value) if condition is True or condition is TRUE else where(condition, value, result)  # type: ignore[arg-type]
    return result


def named(latex: str, value: ExprLike, *arguments: ExprLike) -> Expr:
    """The value, shown under a name. ``#1``, ``#2`` in the name place the arguments; otherwise they follow it."""
    if not isinstance(latex, str):
        raise InputError(f"a display name is text, not {latex!r}")
    return Expr("named", tuple(as_expr(part) for part in (value, *arguments)), latex)


def define(latex: str) -> Callable[[Callable[..., Expr]], Callable[..., Expr]]:
    r"""Have a Python function on formulas appear under the paper's name for it.

    >>> from verify import pi, sin
    >>> phi = define(r"\phi")(lambda y: y + sin(pi * y) / pi)
    >>> phi(1 - variable("t"))
    phi(1 - t)
    """

    def decorate(function: Callable[..., Expr]) -> Callable[..., Expr]:
        @wraps(function)
        def shown(*arguments: ExprLike, **options: Any) -> Expr:
            return named(latex, function(*map(as_expr, arguments), **options), *arguments)

        return shown

    return decorate


def enclosed(latex: str, bounds: Any) -> Expr:
    """A constant known only to lie within an ``Enclosure``. A statement about it must hold for every value there.

    Each call gives a new constant; reuse the result to speak of the same one twice.
    """
    lower, upper = getattr(bounds, "lower", None), getattr(bounds, "upper", None)
    if not (isinstance(lower, Fraction | int) and isinstance(upper, Fraction | int) and lower <= upper):
        raise InputError(f"enclosed() takes an Enclosure, with exact ends in order, not {bounds!r}")
    return Expr(
        "enclosed", (), Measurement(latex, Fraction(lower), Fraction(upper), getattr(bounds, "recipe", ""), token_hex())
    )
