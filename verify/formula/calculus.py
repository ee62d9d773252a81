"""Derivatives, and the formulas that bind a variable: iterations, sums, integrals and limits."""

from collections.abc import Callable
from itertools import count

from verify.errors import InputError
from verify.formula.functions import (
    ONE,
    ZERO,
    cos,
    cosh,
    exp,
    log,
    oo,
    pi,
    sign,
    sin,
    sinh,
    sqrt,
    where,
)
from verify.formula.rewriting import fresh_name, substitute
from verify.formula.tree import (
    BINDERS,
    Expr,
    ExprLike,
    Node,
    as_expr,
    fold,
    number,
    variable,
)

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
    placeholder = f"?{next(_placeholders)}"
    body = as_expr(step(variable(placeholder)))
    bound = fresh_name("t", body.variables)
    return Expr("iterate", (substitute(body, {placeholder: variable(bound)}), as_expr(start), as_expr(times)), bound)


def summation(term: ExprLike, index: Expr | str, first: ExprLike, last: ExprLike) -> Expr:
    """The sum over whole numbers from ``first`` to ``last``, which may be ``oo``; zero if ``last < first``."""
    return Expr("sum", (as_expr(term), as_expr(first), as_expr(last)), name_of(index))


def integral(integrand: ExprLike, over: Expr | str, lower: ExprLike, upper: ExprLike) -> Expr:
    return Expr("integral", (as_expr(integrand), as_expr(lower), as_expr(upper)), name_of(over))


def limit(term: ExprLike, index: Expr | str) -> Expr:
    """The limit of a sequence, as the whole number ``index`` grows."""
    return Expr("limit", (as_expr(term),), name_of(index))


def formal_derivative(formula: Expr, by: Expr | str, order: int = 1) -> Expr:
    """The derivative where the formula is defined and away from its kinks and jumps. The caller has to see to both."""
    name, result = name_of(by), formula

    def children(node: Node) -> tuple[Node, ...]:
        if name not in node.variables or node.op in BINDERS:
            return ()
        return node.args[1:] if node.op == "if" else node.args[:1] if node.op == "named" else node.args

    def combine(node: Expr, slopes: list[Expr]) -> Expr:
        return _slope(node, slopes) if name in node.variables else ZERO

    for _ in range(order):
        result = fold(result, combine, children)
    return result


def name_of(symbol: Expr | str) -> str:
    if isinstance(symbol, str):
        return symbol
    if not isinstance(symbol, Expr) or symbol.op != "variable":
        raise InputError(f"{symbol!r} is not a variable")
    return str(symbol.payload)


_OUTER_SLOPES: dict[str, Callable[[Expr], Expr]] = {
    "sin": cos,
    "cos": lambda u: -sin(u),
    "tan": lambda u: 1 / cos(u) ** 2,
    "asin": lambda u: 1 / sqrt(1 - u**2),
    "acos": lambda u: -1 / sqrt(1 - u**2),
    "atan": lambda u: 1 / (1 + u**2),
    "sinh": cosh,
    "cosh": sinh,
    "tanh": lambda u: 1 / cosh(u) ** 2,
    "asinh": lambda u: 1 / sqrt(1 + u**2),
    "acosh": lambda u: 1 / sqrt(u**2 - 1),
    "atanh": lambda u: 1 / (1 - u**2),
    "exp": exp,
    "log": lambda u: 1 / u,
    "sqrt": lambda u: 1 / (2 * sqrt(u)),
    "cbrt": lambda u: 1 / (3 * Expr("cbrt", (u,)) ** 2),
    "erf": lambda u: 2 / sqrt(pi) * exp(-(u**2)),
    "abs": sign,
    "neg": lambda u: number(-1),
    "sign": lambda u: ZERO,
    "floor": lambda u: ZERO,
    "ceil": lambda u: ZERO,
}


def _slope(node: Expr, slopes: list[Expr]) -> Expr:
    if node.op in _OUTER_SLOPES:
        return _times(_OUTER_SLOPES[node.op](node.args[0]), slopes[0])
    if node.op in BINDERS:
        raise InputError(f"cannot differentiate {node}")
    if node.op in ("variable", "named"):
        return slopes[0] if slopes else ONE
    (u, v), (du, dv) = node.args[-2:], slopes
    match node.op:
        case "add":
            return _plus(du, dv)
        case "sub":
            return _minus(du, dv)
        case "mul":
            return _plus(_times(du, v), _times(u, dv))
        case "div":
            return _minus(_over(du, v), _over(_times(u, dv), v**2))
        case "pow":
            return _plus(_times(_power_slope(u, v), du), _times(node * log(u), dv))
        case "min":
            return where(u <= v, du, dv)
        case "max":
            return where(u >= v, du, dv)
    return where(node.args[0], du, dv)


def _power_slope(base: Expr, exponent: Expr) -> Expr:
    lowered = _minus(exponent, ONE)
    return _times(exponent, ONE if lowered is ZERO else base if lowered is ONE else base**lowered)


def _plus(a: Expr, b: Expr) -> Expr:
    if a.op == b.op == "number":
        return number(a.payload + b.payload)
    return b if a is ZERO else a if b is ZERO else a + b


def _minus(a: Expr, b: Expr) -> Expr:
    if a.op == b.op == "number":
        return number(a.payload - b.payload)
    return -b if a is ZERO else a if b is ZERO else a - b


def _times(a: Expr, b: Expr) -> Expr:
    if a.op == b.op == "number":
        return number(a.payload * b.payload)
    return ZERO if ZERO in (a, b) else b if a is ONE else a if b is ONE else a * b


def _over(a: Expr, b: Expr) -> Expr:
    return ZERO if a is ZERO else a / b
