"""Trees to SymPy and back. SymPy simplifies as it builds, so take ``side_conditions`` from the tree first."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy

from verify.errors import InputError
from verify.formula.binders import integral, limit, real_limit, summation
from verify.formula.functions import Piecewise
from verify.formula.libraries import counterpart
from verify.formula.text import shown_args
from verify.formula.vocabulary import FUNCTIONS, SPECIAL_FUNCTIONS
from verify.kernel.terms.building import FALSE, TRUE, E, oo, pi, where
from verify.kernel.terms.records import OPERATIONS, is_call, record_of
from verify.kernel.terms.rewriting import fresh_name, opened, plain
from verify.kernel.terms.sorts import CONNECTIVES, RELATIONS
from verify.kernel.terms.tree import Node, apply, as_expr, connect, fold, number, relation, variable

_LOGIC: dict[str, Callable[..., Any]] = {
    **{op: getattr(sympy, op.title()) for op in (*RELATIONS, *CONNECTIVES)},
    "if": lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True)),
}
_CONSTANTS = {pi: sympy.pi, E: sympy.E, oo: sympy.oo, TRUE: sympy.true, FALSE: sympy.false}


def cbrt(value: Any) -> Any:
    return sympy.real_root(value, 3)


def _function(op: str) -> Any:
    return _LOGIC[op] if op in _LOGIC else counterpart(record_of(op).libraries.sympy, sympy)


_OPS = {_function(op): op for op in (*_LOGIC, *OPERATIONS)} | {sympy.Add: "add", sympy.Mul: "mul", sympy.Pow: "pow"}


def to_sympy(root: Node, symbols: Mapping[str, Any] | None = None) -> Any:
    """The SymPy expression, in real symbols unless ``symbols`` gives others.

    >>> from verify.formula import parse
    >>> to_sympy(parse("x/x + 0.1"))
    11/10
    """

    def symbol(name: str) -> Any:
        return (symbols or {}).get(name, sympy.Symbol(name, real=True))

    def bound(binder: Node) -> Any:
        return symbol(opened(binder)[0])

    def combine(node: Node, args: list[Any]) -> Any:
        if node in _CONSTANTS:
            return _CONSTANTS[node]
        match node.op:
            case "number":
                return sympy.Rational(node.payload.numerator, node.payload.denominator)
            case "variable":
                return symbol(node.payload)
            case "sum":  # SymPy negates a sum that runs backwards, where ours is empty
                return sympy.Sum(args[0], (bound(node), args[1], sympy.Max(args[2], args[1] - 1)))
            case "integral":
                return sympy.Integral(args[0], (bound(node), *args[1:]))
        if node.op in ("iterate", "limit", "enclosed") or (function := _function(node.op)) is None:
            raise InputError(f"{node} has no SymPy form")
        return function(*args)

    return fold(plain(root), combine, shown_args)


def from_sympy(expression: Any) -> Any:
    """The tree of a real SymPy expression or relation. Floats are refused, since they are not exact.

    >>> from_sympy(sympy.sqrt(2) * sympy.pi**2 / 6)
    sqrt(2)*pi^2/6
    """
    if isinstance(expression, int | Fraction):
        return as_expr(expression)
    if not isinstance(expression, sympy.Basic) or expression.is_Matrix:
        raise InputError(f"from_sympy takes a SymPy expression or relation, not a {type(expression).__name__}")
    names = Counter(symbol.name for symbol in expression.free_symbols if isinstance(symbol, sympy.Symbol))
    if shared := sorted(name for name, uses in names.items() if uses > 1):
        raise InputError(f"SymPy has different symbols named {shared[0]} here; give each a name of its own")
    return _converted(expression, {})


def _converted(expression: Any, bound: Mapping[Any, str]) -> Any:
    """`bound` has the names of the symbols that the sums, integrals and limits around it bind."""
    if expression in bound:
        return variable(bound[expression])
    if isinstance(expression, sympy.Sum | sympy.Integral):
        return _over_ranges(expression, expression.limits, bound)
    if isinstance(expression, sympy.Limit):
        return _limit(expression, bound)
    if isinstance(expression, sympy.Float):
        raise InputError(
            f"SymPy's Float {expression} is not exact; write a Rational, or take its binary value with from_float(x)"
        )
    if isinstance(expression, sympy.factorial):
        return SPECIAL_FUNCTIONS["factorial"](_converted(expression.args[0], bound))
    if isinstance(expression, sympy.Dummy | sympy.core.function.AppliedUndef):
        raise InputError(f"SymPy's {expression} is not known by its name alone; use a Symbol or a known function")
    for node, constant in _CONSTANTS.items():
        if expression is constant:
            return node
    if expression.is_Rational:
        return number(Fraction(expression.p, expression.q))
    if isinstance(expression, sympy.Symbol):
        return variable(expression.name)
    if isinstance(expression, sympy.Piecewise):
        return Piecewise(
            *((_converted(value, bound), _converted(condition, bound)) for value, condition in expression.args)
        )
    if expression.is_Mul or expression.is_Pow:
        top, bottom = _as_quotient(expression)
        if bottom != 1:
            return apply("div", _converted(top, bound), _converted(bottom, bound))
        if expression.is_Pow and expression.exp == sympy.S.Half:
            return apply("sqrt", _converted(expression.base, bound))
        if expression.is_Mul and expression.args[0] == -1:
            return -_converted(-expression, bound)
    op, name = _OPS.get(expression.func), type(expression).__name__.lower()
    if op is None and name not in FUNCTIONS:
        raise InputError(f"SymPy's {expression} ({type(expression).__name__}) is not an exact real formula")
    args = [_converted(arg, bound) for arg in expression.args]
    if op in (None, "log"):
        return FUNCTIONS[name](*args)
    if op in RELATIONS or op in CONNECTIVES:
        return relation(op, *args) if op in RELATIONS else connect(op, *args)
    return apply(op, *args) if is_call(op) else reduce(lambda a, b: apply(op, a, b), args)


def _binding(symbol: Any, body: Any, bound: Mapping[Any, str]) -> dict[Any, str]:
    """With a name for this symbol that no other in the body has."""
    if not isinstance(symbol, sympy.Symbol):
        raise InputError(f"SymPy's {symbol} is not a symbol, so nothing can run over it")
    taken = {bound.get(other, str(other)) for other in body.free_symbols - {symbol}}
    return {**bound, symbol: fresh_name(symbol.name if symbol.name.isalnum() else "t", taken)}


def _over_ranges(whole: Any, ranges: Any, bound: Mapping[Any, str]) -> Any:
    """A Sum or an Integral, whose last range is the outermost."""
    if not ranges:
        return _converted(whole.function, bound)
    symbol, *ends = ranges[-1]
    if len(ends) != 2:
        raise InputError(f"SymPy's {whole} is indefinite; give both ends")
    inner = _binding(symbol, sympy.Tuple(whole.function, *ranges[:-1]), bound)
    body, name, (first, last) = _over_ranges(whole, ranges[:-1], inner), inner[symbol], ends
    is_sum = isinstance(whole, sympy.Sum)
    is_clamped = is_sum and isinstance(last, sympy.Max) and first - 1 in last.args  # as to_sympy writes it
    if is_clamped:
        last = sympy.Max(*(part for part in last.args if part != first - 1))
    lower, upper = (-oo if end == -sympy.oo else _converted(end, bound) for end in (first, last))
    if not is_sum:
        return integral(body, name, lower, upper)
    if lower is oo or upper is -oo or any(end.is_finite and end.is_integer is False for end in ends):
        raise InputError(f"SymPy's {whole} does not run upwards over whole numbers")
    forwards = summation(body, name, lower, upper)
    if is_clamped or upper is oo or lower is -oo or (last - first + 1).is_nonnegative:
        return forwards
    backwards = -summation(body, name, upper + 1, lower - 1)  # SymPy's convention, where our sum is empty
    return backwards if (last - first).is_negative else where(upper >= lower - 1, forwards, backwards)


def _limit(whole: Any, bound: Mapping[Any, str]) -> Any:
    term, symbol, end, _ = whole.args
    if end != sympy.oo:
        raise InputError(f"SymPy's {whole} is not a limit at oo, and no other is supported")
    inner = _binding(symbol, term, bound)
    return (limit if symbol.is_integer else real_limit)(_converted(term, inner), inner[symbol])


def _as_quotient(product: Any) -> tuple[Any, Any]:
    """Only a power that is plainly negative moves down: x^(-y) is defined at x = 0 for y < 0, and 1/x^y is not."""
    above, below = [], []
    for factor in sympy.Mul.make_args(product):
        if factor.is_Rational:
            above.append(sympy.Integer(factor.p))
            below.append(sympy.Integer(factor.q))
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            below.append(factor.base if factor.exp == -1 else sympy.Pow(factor.base, -factor.exp, evaluate=False))
        else:
            above.append(factor)
    top, bottom = (sympy.Mul(*(part for part in side if part != 1), evaluate=False) for side in (above, below))
    return top, bottom
