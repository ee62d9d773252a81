"""New trees from old: substitution, and the removal of display names."""

from collections.abc import Collection, Mapping
from itertools import count
from typing import TypeVar

from verify.errors import InputError
from verify.formula.tree import BINDERS, Expr, ExprLike, Node, as_expr, fold, require_node, variable

N = TypeVar("N", bound=Node)


def fresh_name(stem: str, taken: Collection[str]) -> str:
    return next(name for name in (f"{stem}{index or ''}" for index in count()) if name not in taken)


def substitute(root: N, values: Mapping[str, ExprLike]) -> N:
    """Replace free variables, all at once.

    >>> x, y = variable("x"), variable("y")
    >>> substitute(x - y, {"x": y, "y": 2})
    y - 2
    """
    if not isinstance(values, Mapping) or not all(isinstance(name, str) for name in values):
        raise InputError(f'the values are a mapping from names, such as {{"x": 1}}, not {values!r}')
    free = require_node(root).variables
    exprs = {name: as_expr(value) for name, value in values.items() if name in free}

    def children(node: Node) -> tuple[Node, ...]:
        return () if node.op in BINDERS or node.variables.isdisjoint(exprs) else node.args

    def combine(node: Node, args: list[Node]) -> Node:
        if node.variables.isdisjoint(exprs):
            return node
        if node.op == "variable":
            return exprs[node.payload]
        return _substitute_in_binder(node, exprs) if node.op in BINDERS else node.with_args(*args)

    return fold(root, combine, children)  # type: ignore[return-value]


def _substitute_in_binder(node: Node, exprs: Mapping[str, Expr]) -> Expr:
    body, *outer = node.args
    inner = {name: value for name, value in exprs.items() if name != node.payload and name in body.variables}
    incoming = frozenset().union(*(value.variables for value in inner.values()))
    bound = fresh_name(node.payload, incoming | (body.variables - {node.payload}))
    body = substitute(body, {**inner, node.payload: variable(bound)})
    return Expr(node.op, (body, *(substitute(arg, exprs) for arg in outer)), bound)


def plain(root: N) -> N:
    """The same formula with every display name replaced by what it stands for."""

    def combine(node: Node, args: list[Node]) -> Node:
        return args[0] if node.op == "named" else node.with_args(*args)

    return fold(root, combine, lambda node: node.args[:1] if node.op == "named" else node.args)  # type: ignore[return-value]
