"""The vocabulary for writing formulas in Python.

>>> x = variable("x")
>>> between(0, x - sin(pi * x) / pi, x**2)
0 <= x - sin(pi*x)/pi and x - sin(pi*x)/pi <= x^2
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce, wraps
from itertools import pairwise
from typing import Any

from verify.errors import InputError
from verify.formula.tree import Expr, ExprLike, Statement, apply, as_expr, connect, number, relation, variable

pi = Expr("pi")
E = Expr("e")
oo = Expr("infinity")  # only as an end of an interval, a sum or an integral
ZERO, ONE = number(0), number(1)
UNDEFINED = apply("div", 0, 0)
TRUE, FALSE = connect("and"), connect("or")


def _function(op: str) -> Callable[[ExprLike], Expr]:
    def function(argument: ExprLike) -> Expr:
        return apply(op, argument)

    function.__name__ = function.__qualname__ = op
    return function


sin, cos, tan = _function("sin"), _function("cos"), _function("tan")
asin, acos, atan = _function("asin"), _function("acos"), _function("atan")
sinh, cosh, tanh = _function("sinh"), _function("cosh"), _function("tanh")
asinh, acosh, atanh = _function("asinh"), _function("acosh"), _function("atanh")
exp, log, sqrt, cbrt, erf = _function("exp"), _function("log"), _function("sqrt"), _function("cbrt"), _function("erf")
sign, floor, ceil = _function("sign"), _function("floor"), _function("ceil")


def Rational(numerator: ExprLike | str, denominator: ExprLike | str = 1) -> Expr:
    """An exact fraction: ``Rational(1, 3)`` or ``Rational("0.05")``."""
    top, bottom = number(numerator).payload, number(denominator).payload
    if not bottom:
        raise InputError(f"the fraction {top}/0 is undefined")
    return number(top / bottom)


def symbols(names: str) -> tuple[Expr, ...]:
    """Variables from names separated by spaces or commas."""
    if not isinstance(names, str):
        raise InputError(f'names are text, such as "x y", not {names!r}')
    return tuple(variable(name) for name in names.replace(",", " ").split())


def Min(first: ExprLike, *rest: ExprLike) -> Expr:
    return reduce(lambda a, b: apply("min", a, b), rest, as_expr(first))


def Max(first: ExprLike, *rest: ExprLike) -> Expr:
    return reduce(lambda a, b: apply("max", a, b), rest, as_expr(first))


def total(terms: Iterable[ExprLike]) -> Expr:
    """Like ``sum``, but with no leading zero."""
    if not isinstance(terms, Iterable):
        raise InputError(f"total() takes a list of terms, not {terms!r}")
    parts = [as_expr(term) for term in terms]
    return reduce(lambda a, b: a + b, parts) if parts else ZERO


def where(condition: Statement, then: ExprLike, otherwise: ExprLike) -> Expr:
    """A formula in two pieces. Each has to be defined only where it is chosen."""
    if not isinstance(condition, Statement):
        raise InputError(f"a piece needs a condition such as x < 0 or Eq(x, 0), not {condition!r}")
    return Expr("if", (condition, as_expr(then), as_expr(otherwise)))


def Piecewise(*pieces: tuple[ExprLike, Statement | bool]) -> Expr:
    """The first piece whose condition holds; undefined where none does. ``True`` marks the last resort."""
    if not all(isinstance(piece, tuple | list) and len(piece) == 2 for piece in pieces):
        raise InputError("a piece is written (formula, condition)")
    result = UNDEFINED
    for value, condition in reversed(pieces):
        result = as_expr(value) if condition is True or condition is TRUE else where(condition, value, result)  # type: ignore[arg-type]
    return result


def Eq(left: ExprLike, right: ExprLike) -> Statement:
    return relation("eq", left, right)


def Ne(left: ExprLike, right: ExprLike) -> Statement:
    return relation("ne", left, right)


def And(*parts: Statement) -> Statement:
    return connect("and", *parts)


def Or(*parts: Statement) -> Statement:
    return connect("or", *parts)


def Not(part: Statement) -> Statement:
    return connect("not", part)


def Implies(hypothesis: Statement, conclusion: Statement) -> Statement:
    return connect("implies", hypothesis, conclusion)


def between(*terms: ExprLike, strict: bool = False) -> Statement:
    """The chain ``a <= b <= c ...``, which Python's own syntax would try to decide."""
    if len(terms) < 2:
        raise InputError("a chain of inequalities needs at least two terms")
    return And(*(relation("lt" if strict else "le", a, b) for a, b in pairwise(terms)))


def named(latex: str, value: ExprLike, *arguments: ExprLike) -> Expr:
    """The value, shown under a name. ``#1``, ``#2`` in the name place the arguments; otherwise they follow it."""
    if not isinstance(latex, str):
        raise InputError(f"a display name is text, not {latex!r}")
    return Expr("named", tuple(as_expr(part) for part in (value, *arguments)), latex)


def define(latex: str) -> Callable[[Callable[..., Expr]], Callable[..., Expr]]:
    r"""Have a Python function on formulas appear under the paper's name for it.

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


class _MeasurementName(str):
    """A name that equals no other, so that two measurements with the same name and bounds never cancel."""

    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__


def enclosed(latex: str, bounds: Any) -> Expr:
    """A constant known only to lie within an ``Enclosure``. A statement about it must hold for every value there.

    Each call gives a new constant; reuse the result to speak of the same one twice.
    """
    lower, upper = getattr(bounds, "lower", None), getattr(bounds, "upper", None)
    if not (isinstance(lower, Fraction | int) and isinstance(upper, Fraction | int) and lower <= upper):
        raise InputError(f"enclosed() takes an Enclosure, with exact ends in order, not {bounds!r}")
    return Expr("enclosed", (), (_MeasurementName(latex), Fraction(lower), Fraction(upper)))
