"""Integrals at a sample point, certified. Quadrature can miss a narrow peak, so its word supports nothing."""

from typing import Any

from verify import measure
from verify.arithmetic import Unresolved
from verify.claims.strategies import Point
from verify.errors import InputError, NotReached
from verify.formula import (
    BINDERS,
    ZERO,
    Expr,
    Node,
    Statement,
    closed,
    enclosed,
    fold,
    plain,
    postorder,
    substitute,
    variable,
)
from verify.kernel.algebra import sign
from verify.kernel.terms.rewriting import body_at


def has_integral(node: Node) -> bool:
    return any(part.op == "integral" for part in postorder(node))


def with_integrals_enclosed(statement: Statement, point: Point) -> Statement:
    """The statement at the point, with a measurement for each integral that is not inside another binder."""

    def combine(node: Node, args: list[Any]) -> Any:
        return _measured(node) if node.op == "integral" else node.with_args(*args or node.args)

    return fold(plain(substitute(statement, point)), combine, lambda node: () if node.op in BINDERS else node.args)


def _measured(integral: Node) -> Expr:
    _, lower, upper = integral.args
    if any(
        part.op in ("integral", "limit", "infinity", "enclosed") for part in postorder(integral) if part is not integral
    ):
        raise Unresolved(f"{integral} cannot be measured")
    direction = sign(upper - lower)
    if direction is None:
        raise Unresolved(f"the ends of {integral} cannot be told apart")
    if direction == 0:
        return ZERO
    span = closed(lower, upper) if direction > 0 else closed(upper, lower)
    try:
        value = measure.integral(body_at(integral, variable("x")), on=span)
    except (InputError, NotReached) as failure:
        raise Unresolved(str(failure)) from None
    return direction * enclosed("I", value)
