"""The formulas that bind a variable: iterations, sums, integrals and limits."""

from collections.abc import Callable
from itertools import count

from verify.errors import InputError
from verify.kernel.terms.building import oo
from verify.kernel.terms.rewriting import bind
from verify.kernel.terms.tree import Expr, ExprLike, as_expr, variable

_placeholders = count()


def iterate(step: Callable[[Expr], Expr], start: ExprLike, times: ExprLike) -> Expr:
    """``step`` applied to ``start`` a whole number of times, which may be zero or a formula.

    >>> iterate(lambda y: y / 2, 1, variable("n"))
    iterate(t -> t/2, 1, n)
    """
    if not callable(step):
        raise InputError(f"the step of an iteration is a function, such as lambda y: y / 2, not {step!r}")
    if not {as_expr(start), as_expr(times)}.isdisjoint((oo, -oo)):
        raise InputError("an iteration has a finite start and count; for its limit write limit(iterate(f, y, n), n)")
    name = f"?{next(_placeholders)}"
    return bind("iterate", name, as_expr(step(variable(name))), as_expr(start), as_expr(times))


def summation(term: ExprLike, index: Expr | str, first: ExprLike, last: ExprLike) -> Expr:
    """The sum over whole numbers from ``first`` to ``last``, which may be ``oo``; zero if ``last < first``."""
    return _bound("sum", index, term, first, last)


def integral(integrand: ExprLike, over: Expr | str, lower: ExprLike, upper: ExprLike) -> Expr:
    return _bound("integral", over, integrand, lower, upper)


def limit(term: ExprLike, index: Expr | str) -> Expr:
    """The limit of a sequence, as the whole number ``index`` grows."""
    return _bound("limit", index, term)


def _bound(op: str, symbol: Expr | str, *parts: ExprLike) -> Expr:
    return bind(op, name_of(symbol), *map(as_expr, parts), letter=name_of(symbol))


def name_of(symbol: Expr | str) -> str:
    if isinstance(symbol, str):
        return symbol
    if not isinstance(symbol, Expr) or symbol.op != "variable":
        raise InputError(f"{symbol!r} is not a variable")
    return str(symbol.payload)
