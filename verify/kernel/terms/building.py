"""The constants, functions and connectives that terms are written with."""

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import pairwise

from verify.errors import InputError
from verify.kernel.terms.tree import Expr, ExprLike, Statement, apply, as_expr, connect, number, relation

pi = Expr("pi")
E = Expr("e")
oo = Expr("infinity")  # only as an end of an interval, a sum or an integral
ZERO, ONE = number(0), number(1)
UNDEFINED = apply("div", 0, 0)
TRUE, FALSE = connect("and"), connect("or")


def function(op: str) -> Callable[..., Expr]:
    """The Python spelling of an operation."""

    def applied(*arguments: ExprLike) -> Expr:
        return apply(op, *arguments)

    applied.__name__ = applied.__qualname__ = op
    return applied


sin, cos, tan = function("sin"), function("cos"), function("tan")
asin, acos, atan = function("asin"), function("acos"), function("atan")
sinh, cosh, tanh = function("sinh"), function("cosh"), function("tanh")
asinh, acosh, atanh = function("asinh"), function("acosh"), function("atanh")
exp, log, sqrt, cbrt, erf = function("exp"), function("log"), function("sqrt"), function("cbrt"), function("erf")
sign, floor, ceil = function("sign"), function("floor"), function("ceil")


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
