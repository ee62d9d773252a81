"""Exponentials that outgrow every power, taken out as a factor: 1 + exp(1/x) is (exp(-1/x) + 1) exp(1/x).

What is left has a germ, and in a bounded formula the factors cancel.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from flint import arb

from verify.arithmetic import Unresolved
from verify.formula import ONE, ZERO, Expr, exp, log, postorder
from verify.kernel import algebra
from verify.kernel.terms.records import OPERATIONS, Growth
from verify.targets.taylor import FAILURES, value_at

Rises = Callable[[Expr], bool]  # whether a formula tends to +oo; a wrong answer costs only the germ

_LARGE = 16


class Factored(NamedTuple):
    """``factor * exp(growth)``, equal to the formula wherever that is defined."""

    factor: Expr
    growth: Expr = ZERO


def factored(formula: Expr, rises: Rises) -> Factored:
    """
    >>> from verify.formula import parse
    >>> factored(parse("1 + exp(1/x)"), lambda u: u is parse("1/x")).growth
    1/x
    """
    known: dict[Expr, Factored] = {}
    for node in postorder(formula, lambda node: node.args if node.variables else ()):
        parts = [known[arg] for arg in node.args] if node.variables else []
        if any(part.growth is not ZERO for part in parts):
            known[node] = _of_growing(node, parts, rises)
        else:
            known[node] = _of_tame(node.with_args(*(part.factor for part in parts)), rises) if parts else Factored(node)
    return known[formula]


def tamed(formula: Expr, x: arb) -> Expr:
    """The same function, in the form that suits this ball.

    Balls see that exp(-1e6 x) is small on a long panel, but not that 1/(1 + exp(1e6 x)) is, until it is factored.
    """
    exponents, forms = _forms(formula)
    try:
        values = (value_at(exponent, x) for exponent in exponents)
        if not any(key := tuple((value > _LARGE) - (value < -_LARGE) for value in values)):
            return formula
        if key not in forms:
            forms[key] = formula  # which stays if the factoring fails
            factor, growth = factored(formula, lambda u: value_at(u, x) > _LARGE)
            forms[key] = factor if growth is ZERO else formula
    except FAILURES:
        return formula
    return forms[key]


@lru_cache(maxsize=256)
def _forms(formula: Expr) -> tuple[list[Expr], dict[tuple[int, ...], Expr]]:
    """The formula's exponents, and a store of its forms by which of them are large."""
    nodes = list(postorder(formula))
    plain = [node.args[0] for node in nodes if node.op == "exp" or _growth(node)]
    return plain + [_exponent(node) for node in nodes if _is_exponential_power(node)], {}


def _growth(node: Expr) -> Growth | None:
    far = OPERATIONS[node.op].expansion.far if node.op in OPERATIONS else None
    return far if isinstance(far, Growth) else None


def _is_exponential_power(node: Expr) -> bool:
    return node.op == "pow" and bool(node.args[1].variables)


def _exponent(power: Expr) -> Expr:
    return power.args[1] * log(power.args[0])


def _of_tame(node: Expr, rises: Rises) -> Factored:
    u = node.args[0]
    if _is_exponential_power(node) and rises(growth := _exponent(node)):
        return Factored(ONE, growth)
    if node.op == "exp" and rises(u):
        return Factored(ONE, u)
    if far := _growth(node):
        for growth, side in ((u, 1), (-u, -1)):
            if rises(growth):
                return Factored(far.factor(growth, side), growth)
    return Factored(node)


def _of_growing(node: Expr, parts: list[Factored], rises: Rises) -> Factored:
    (f, u), (g, v), settled = parts[0], parts[-1], partial(_settled, rises)
    match node.op:
        case "add" | "sub" if rises(algebra.simplify(v - u)):
            return Factored(node.with_args(f * exp(algebra.simplify(u - v)), g), v)
        case "add" | "sub":
            return Factored(node.with_args(f, g * exp(algebra.simplify(v - u))), u)
        case "mul" | "div":
            return settled(node.with_args(f, g), u + v if node.op == "mul" else u - v)
        case "pow" if not node.args[1].variables:
            return settled(f**g, g * u)
        case "neg" | "sqrt":
            return Factored(node.with_args(f), u if node.op == "neg" else u / 2)
        case "log":
            return Factored(log(f) + u)
    raise Unresolved(f"{node.op} of something that grows exponentially")


def _settled(rises: Rises, factor: Expr, growth: Expr) -> Factored:
    growth = algebra.simplify(growth)
    return Factored(factor, growth) if rises(growth) else Factored(factor * exp(growth))
