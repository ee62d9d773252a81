"""The derivative as users ask for it: undefined wherever it may not exist."""

from collections.abc import Iterator
from typing import Any

from verify.errors import InputError
from verify.formula.binders import name_of
from verify.kernel.terms.building import FALSE, TRUE, UNDEFINED, ZERO, And, Eq, Ne, Not, Or, floor, where
from verify.kernel.terms.conditions import always_evaluated, own_conditions, side_conditions
from verify.kernel.terms.derivatives import formal_derivative
from verify.kernel.terms.records import UNKNOWN, Floor, Pieces, smoothness_of
from verify.kernel.terms.rewriting import plain
from verify.kernel.terms.sorts import BINDERS, RELATIONS
from verify.kernel.terms.tree import Expr, ExprLike, Node, Statement, as_expr, fold, number, postorder
from verify.limits import REPETITIONS

_HOLDS_FOR = {"gt": (1,), "ge": (1,), "lt": (-1,), "le": (-1,), "ne": (-1, 1), "eq": ()}  # signs of left - right


def diff(formula: ExprLike, by: Expr | str, order: int = 1) -> Expr:
    """The derivative. It is undefined where the formula is, and at a kink or a jump unless the two sides agree.

    >>> from verify import log, sin, variable
    >>> x = variable("x")
    >>> diff(sin(2 * x), x), diff(log(x), x)
    (cos(2*x)*2, 1/x + 0*log(x))
    >>> diff(floor(x), x)
    0 if floor(x) != x else 0/0
    """
    name, given = name_of(by), as_expr(formula)
    if not REPETITIONS.check(order):
        return given
    smooth, original = formal_derivative(given, name, order), plain(given)
    moving = [node for node in postorder(original, lambda n: n.args[n.op in BINDERS :]) if name in node.variables]
    if (rough := next((node for node in moving if smoothness_of(node) is UNKNOWN), None)) is not None:
        raise InputError(f"cannot differentiate {rough}: it is not known where that is smooth")
    edges = list(dict.fromkeys(edge for node in moving if (edge := _edge(node)) is not None))
    rounded = [node.args[0] for node in moving if isinstance(smoothness_of(node), Floor)]
    between_steps = [_wherever_defined(Ne(floor(u), u)) for u in rounded]
    clear = {edge: _wherever_defined(Ne(edge, 0)) for edge in edges}
    at_edges = UNDEFINED
    for edge in reversed(edges):
        others = And(*between_steps, *(clear[other] for other in edges if other is not edge))
        below, above = _side(original, edge, -1), _side(original, edge, 1)
        meet = [others, _side(others, edge, -1), _side(others, edge, 1), Eq(original, below), Eq(original, above)]
        for _ in range(order):
            below, above = formal_derivative(below, name), formal_derivative(above, name)
            meet.append(Eq(below, above))
        at_edges = where(And(*meet), above, at_edges)
    result = _with_domain_of(original, smooth)
    return where(And(*between_steps, *clear.values()), result, at_edges) if edges or between_steps else result


def _edge(node: Node) -> Expr | None:
    """The formula whose sign chooses the node's piece."""
    if node.op in RELATIONS:
        return node.args[0] if node.args[1] is ZERO else node.args[0] - node.args[1]
    return pieces.switch(*node.args).edge if isinstance(pieces := smoothness_of(node), Pieces) else None


def _side(root: Node, edge: Expr, sign: int) -> Any:
    """The formula or statement as it reads where the edge has this sign."""

    def combine(node: Node, args: list[Any]) -> Node:
        if node.loose or _edge(node) is not edge:
            return node.with_args(*args)
        if node.op in RELATIONS:
            return TRUE if sign in _HOLDS_FOR[node.op] else FALSE
        switch = smoothness_of(node).switch(*args)  # type: ignore[union-attr]
        return switch.above if sign > 0 else switch.below

    return fold(root, combine)


def _wherever_defined(statement: Statement) -> Statement:
    """A kink in a piece that is not chosen may be undefined, and is then no obstacle."""
    try:
        conditions = side_conditions(statement)
    except InputError:
        return statement
    return Or(Not(And(*conditions)), statement) if conditions else statement


def _with_domain_of(original: Expr, derivative: Expr) -> Expr:
    """With a term ``0*part`` for each part whose condition for being defined was differentiated away."""
    kept = {condition for node in _parts(plain(derivative)) for condition in _conditions(node)}
    powers = [it.args[0] for it in kept if it.op == "ne" and it.args[0].op == "pow" and it.args[1] is ZERO]
    kept |= {Ne(power.args[0], 0) for power in powers if power.args[1] is number(2)}
    for node in _parts(original):
        if not kept.issuperset(_conditions(node)):
            derivative = derivative + 0 * (node if isinstance(node, Expr) else where(node, 0, 0))
            kept.update(_conditions(node))
    return derivative


def _parts(formula: Expr) -> Iterator[Any]:
    return postorder(formula, always_evaluated)


def _conditions(node: Any) -> list[Statement]:
    try:
        return list(own_conditions(node))
    except InputError:  # those of a binder have no written form
        return [] if node.op == "infinity" else [Eq(node, node) if isinstance(node, Expr) else node]
