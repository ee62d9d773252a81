"""Derivatives by the rules of calculus."""

from collections.abc import Callable

from verify.errors import InputError
from verify.kernel.terms.building import ONE, ZERO, cos, cosh, exp, log, pi, sign, sin, sinh, sqrt, where
from verify.kernel.terms.sorts import BINDERS
from verify.kernel.terms.tree import Expr, Node, fold, number


def formal_derivative(formula: Expr, name: str, order: int = 1) -> Expr:
    """The derivative where the formula is defined and away from its kinks and jumps. The caller has to see to both."""
    result = formula

    def children(node: Node) -> tuple[Node, ...]:
        if name not in node.variables or node.op in BINDERS:
            return ()
        return node.args[1:] if node.op == "if" else node.args[:1] if node.op == "named" else node.args

    def combine(node: Expr, slopes: list[Expr]) -> Expr:
        return _slope(node, slopes) if name in node.variables else ZERO

    for _ in range(order):
        result = fold(result, combine, children)
    return result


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
