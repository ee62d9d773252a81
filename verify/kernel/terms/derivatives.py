"""Derivatives by the rules of calculus."""

from collections.abc import Callable

from verify.errors import InputError
from verify.kernel.terms.building import ONE, ZERO, where
from verify.kernel.terms.records import UNKNOWN, Unknown, record_of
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


def _slope(node: Expr, slopes: list[Expr]) -> Expr:
    if node.op in BINDERS:
        raise InputError(f"cannot differentiate {node}")
    if node.op in ("variable", "named"):
        return slopes[0] if slopes else ONE
    if node.op == "if":
        return where(node.args[0], *slopes)
    if (rule := record_of(node.op).derivative) is UNKNOWN:
        raise InputError(f"cannot differentiate {node}: its derivative is not known")
    return rule(*node.args, *slopes)


def chain(*partials: Callable[..., Expr] | Unknown) -> Callable[..., Expr]:
    """The chain rule, from the partial derivative in each argument."""

    def rule(*parts: Expr) -> Expr:
        arguments, result = parts[: len(partials)], ZERO
        for partial, argument, slope in zip(partials, arguments, parts[len(partials) :], strict=True):
            if slope is ZERO:
                continue
            if partial is UNKNOWN:
                raise InputError(f"cannot differentiate a function in its argument {argument}: that is not known")
            result = plus(result, times(partial(*arguments), slope))
        return result

    return rule


def plus(a: Expr, b: Expr) -> Expr:
    if a.op == b.op == "number":
        return number(a.payload + b.payload)
    return b if a is ZERO else a if b is ZERO else a + b


def minus(a: Expr, b: Expr) -> Expr:
    if a.op == b.op == "number":
        return number(a.payload - b.payload)
    return -b if a is ZERO else a if b is ZERO else a - b


def times(a: Expr, b: Expr) -> Expr:
    if a.op == b.op == "number":
        return number(a.payload * b.payload)
    return ZERO if ZERO in (a, b) else b if a is ONE else a if b is ONE else a * b


def over(a: Expr, b: Expr) -> Expr:
    return ZERO if a is ZERO else a / b
