"""Trees to SymPy and back. SymPy simplifies as it builds, so take ``side_conditions`` from the tree first."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy

from verify.errors import InputError
from verify.formula.functions import FALSE, TRUE, E, Piecewise, oo, pi
from verify.formula.rewriting import plain
from verify.formula.tree import (
    CONNECTIVES,
    RELATIONS,
    UNARY_FUNCTIONS,
    Node,
    apply,
    connect,
    fold,
    number,
    relation,
    variable,
)
from verify.formula.vocabulary import FUNCTIONS

_SPELLINGS = {"abs": "Abs", "ceil": "ceiling", **{op: op.title() for op in ("min", "max", *RELATIONS, *CONNECTIVES)}}
_TO_SYMPY: dict[str, Callable[..., Any]] = {
    **{op: getattr(sympy, _SPELLINGS.get(op, op)) for op in (*UNARY_FUNCTIONS, *_SPELLINGS)},
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "pow", "neg")},
    "div": operator.truediv,
    "cbrt": lambda u: sympy.real_root(u, 3),
    "if": lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True)),
}
_CONSTANTS = {pi: sympy.pi, E: sympy.E, oo: sympy.oo, TRUE: sympy.true, FALSE: sympy.false}
_OPS = {function: op for op, function in _TO_SYMPY.items()} | {sympy.Add: "add", sympy.Mul: "mul", sympy.Pow: "pow"}


def to_sympy(root: Node, symbols: Mapping[str, Any] | None = None) -> Any:
    """The SymPy expression, in real symbols unless ``symbols`` gives others.

    >>> from verify.formula import parse
    >>> to_sympy(parse("x/x + 0.1"))
    11/10
    """

    def symbol(name: str) -> Any:
        return (symbols or {}).get(name, sympy.Symbol(name, real=True))

    def combine(node: Node, args: list[Any]) -> Any:
        if node in _CONSTANTS:
            return _CONSTANTS[node]
        match node.op:
            case "number":
                return sympy.Rational(node.payload.numerator, node.payload.denominator)
            case "variable":
                return symbol(node.payload)
            case "sum" | "integral":
                kind = sympy.Sum if node.op == "sum" else sympy.Integral
                return kind(args[0], (symbol(node.payload), *args[1:]))
            case "iterate" | "limit" | "enclosed":
                raise InputError(f"{node} has no SymPy form")
        return _TO_SYMPY[node.op](*args)

    return fold(plain(root), combine)


def from_sympy(expression: Any) -> Any:
    """The tree of a real SymPy expression or relation. Floats are refused, since they are not exact.

    >>> from_sympy(sympy.sqrt(2) * sympy.pi**2 / 6)
    sqrt(2)*pi^2/6
    """
    for node, constant in _CONSTANTS.items():
        if expression is constant:
            return node
    if expression.is_Rational:
        return number(Fraction(expression.p, expression.q))
    if expression.is_Symbol:
        return variable(expression.name)
    if isinstance(expression, sympy.Piecewise):
        return Piecewise(*((from_sympy(value), from_sympy(condition)) for value, condition in expression.args))
    if expression.is_Mul or expression.is_Pow:
        top, bottom = sympy.fraction(expression, exact=False)
        if bottom != 1:
            return apply("div", from_sympy(top), from_sympy(bottom))
        if expression.is_Pow and expression.exp == sympy.S.Half:
            return apply("sqrt", from_sympy(expression.base))
        if expression.is_Mul and expression.args[0] == -1:
            return -from_sympy(-expression)
    op, name = _OPS.get(expression.func), type(expression).__name__.lower()
    if op is None and name not in FUNCTIONS:
        raise InputError(f"SymPy's {expression} ({type(expression).__name__}) is not an exact real formula")
    args = [from_sympy(arg) for arg in expression.args]
    if op is None:
        return FUNCTIONS[name](*args)
    if op in RELATIONS or op in CONNECTIVES:
        return relation(op, *args) if op in RELATIONS else connect(op, *args)
    return apply(op, *args) if len(args) == 1 else reduce(lambda a, b: apply(op, a, b), args)
