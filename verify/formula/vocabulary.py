"""The allow-list: every name that typed text may use, and the tree that it builds."""

from collections.abc import Callable
from fractions import Fraction

from verify.formula.functions import Max, Min
from verify.kernel.terms.building import (
    FALSE,
    TRUE,
    And,
    E,
    Eq,
    Implies,
    Ne,
    Not,
    Or,
    cos,
    cosh,
    erf,
    exp,
    floor,
    log,
    pi,
    sin,
    sinh,
    where,
)
from verify.kernel.terms.tree import UNARY_FUNCTIONS, Expr, ExprLike, Node, apply

CONSTANTS: dict[str, Node] = {"pi": pi, "Pi": pi, "PI": pi, "e": E, "E": E, "True": TRUE, "False": FALSE}
INFINITIES = ("oo", "inf", "infinity", "Inf", "Infinity", "infty")


def _heaviside(u: Expr, at_zero: ExprLike = Fraction(1, 2)) -> Expr:
    return where(u > 0, 1, where(u < 0, 0, at_zero))


def _unary(op: str) -> Callable[[Expr], Expr]:
    return lambda u: apply(op, u)


# Looked up in lower case, so SymPy's Abs and Max and Mathematica's Sin all work.
FUNCTIONS: dict[str, Callable[..., Expr]] = {
    **{op: _unary(op) for op in UNARY_FUNCTIONS},
    **{f"arc{op}": _unary(f"a{op}") for op in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"ar{op}": _unary(f"a{op}") for op in ("sinh", "cosh", "tanh")},
    "ln": log,
    "log": lambda u, base=None: log(u) if base is None else log(u) / log(base),
    "log2": lambda u: log(u) / log(2),
    "log10": lambda u: log(u) / log(10),
    "log1p": lambda u: log(1 + u),
    "expm1": lambda u: exp(u) - 1,
    "sgn": _unary("sign"),
    "ceiling": _unary("ceil"),
    "sec": lambda u: 1 / cos(u),
    "csc": lambda u: 1 / sin(u),
    "cot": lambda u: cos(u) / sin(u),
    "sech": lambda u: 1 / cosh(u),
    "csch": lambda u: 1 / sinh(u),
    "coth": lambda u: cosh(u) / sinh(u),
    "erfc": lambda u: 1 - erf(u),
    "min": lambda u, v, *rest: Min(u, v, *rest),
    "max": lambda u, v, *rest: Max(u, v, *rest),
    "relu": lambda u: Max(u, 0),
    "clip": lambda u, low, high: Min(Max(u, low), high),
    "heaviside": _heaviside,
    "frac": lambda u: u - floor(u),
    "mod": lambda u, v: u - v * floor(u / v),
    "pow": lambda u, v: u**v,
    "rational": lambda u, v: u / v,
}
RELATION_FUNCTIONS: dict[str, Callable[..., Node]] = {"Eq": Eq, "Ne": Ne}
CONNECTIVE_FUNCTIONS: dict[str, Callable[..., Node]] = {"And": And, "Or": Or, "Not": Not, "Implies": Implies}
