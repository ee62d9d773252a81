"""The formulas that bind a variable: iterations, sums, integrals and limits."""

from collections.abc import Callable
from itertools import count

from verify.errors import InputError
from verify.kernel.terms.building import E, oo, pi
from verify.kernel.terms.rewriting import bind
from verify.kernel.terms.tree import Expr, ExprLike, as_expr, postorder, variable

_placeholders = count()
_STEADY = "variable add sub mul div neg exp log sqrt cbrt abs min max sign atan asin acos erf".split()  # noqa: SIM905
_STEADY += ["sinh", "cosh", "tanh", "asinh", "acosh", "atanh"]


def iterate(step: Callable[[Expr], Expr], start: ExprLike, times: ExprLike) -> Expr:
    """``step`` applied to ``start`` a whole number of times, which may be zero or a formula.

    >>> iterate(lambda y: y / 2, 1, variable("n"))
    iterate(t/2, t, 1, n)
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


def real_limit(term: Expr, name: str) -> Expr:
    """The limit as a real variable grows. It is that of the sequence if the term is monotone in the end, as is any
    formula in powers, exponentials and logarithms. sin(pi*x) has no limit, though it is 0 at each whole number."""
    for part in postorder(term):
        if name not in part.variables or part.op in _STEADY:
            continue
        is_fixed_power = part.op == "pow" and name not in part.args[1].variables
        if not (is_fixed_power or (part.op in ("pow", "gamma") and _ends_positive(part.args[0], name))):
            raise InputError(
                f"limits are taken along the whole numbers, and for a real {name} this one may differ; "
                f"if {name} is whole, write limit(term, {name}, oo)"
            )
    return limit(term, name)


def _ends_positive(term: Expr, name: str) -> bool:
    """True only if it is positive for all large values of the variable."""
    if term.op in ("add", "sub") and term.args[0].op == "number" and term.args[1].op == "div":
        top, bottom = term.args[1].args
        if name not in top.variables and bottom is variable(name):
            return bool(term.args[0].payload > 0)
    if term.op in ("add", "mul", "div"):
        return all(_ends_positive(part, name) for part in term.args)
    return term in (variable(name), E, pi) or (term.op == "number" and term.payload > 0)


def _bound(op: str, symbol: Expr | str, *parts: ExprLike) -> Expr:
    return bind(op, name_of(symbol), *map(as_expr, parts), letter=name_of(symbol))


def name_of(symbol: Expr | str) -> str:
    if isinstance(symbol, str):
        return symbol
    if not isinstance(symbol, Expr) or symbol.op != "variable":
        raise InputError(f"{symbol!r} is not a variable")
    return str(symbol.payload)
