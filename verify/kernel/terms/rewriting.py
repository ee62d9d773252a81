"""New trees from old: substitution, binding and opening, and the removal of display data."""

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar

from verify.errors import InputError
from verify.kernel.terms.sorts import BINDERS
from verify.kernel.terms.tree import Expr, ExprLike, Node, as_expr, fold, require_node, variable

N = TypeVar("N", bound=Node)

_LETTERS = {"iterate": "t", "sum": "k", "integral": "t", "limit": "n"}


def fresh_name(stem: str, taken: Collection[str]) -> str:
    return next(name for name in (f"{stem}{index or ''}" for index in count()) if name not in taken)


def _rebuilt(root: N, touches: Callable[[Node], object], combine: Callable[[Any, list[Any]], Node]) -> N:
    """The tree with `combine` applied, from the leaves up, to the parts that it touches."""
    if not touches(require_node(root)):
        return root
    return fold(root, lambda n, args: combine(n, args) if touches(n) else n, lambda n: n.args if touches(n) else ())  # type: ignore[return-value]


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
    return _rebuilt(
        root,
        lambda node: not node.variables.isdisjoint(exprs),
        lambda node, args: node.with_args(*args) if args else exprs[node.payload],
    )


def _swapped(root: Node, depth: int, touches: Callable[[Node, int], bool], leaf: Callable[[int], Expr]) -> Any:
    """With new leaves, which may depend on the number of binders above them."""

    def combine(node: Node, args: list[Node]) -> Node:
        if not touches(node, depth):
            return node
        body = [_swapped(node.args[0], depth + 1, touches, leaf)] if node.op in BINDERS else []
        return node.with_args(*body, *args) if node.args else leaf(depth)

    return fold(root, combine, lambda node: node.args[node.op in BINDERS :] if touches(node, depth) else ())


def bind(op: str, name: str, body: Expr, *ends: Expr, letter: str | None = None) -> Expr:
    """The binder whose own variable takes the place of this free one in the body."""
    closed = _swapped(body, 0, lambda node, _: name in node.variables, lambda depth: Expr("bound", (), depth))
    return Expr(op, (closed, *ends), letter)


def body_at(binder: Node, value: ExprLike) -> Expr:
    """The body, with a value for the bound variable.

    >>> k = variable("k")
    >>> body_at(bind("limit", "k", 1 / k), k + 1)
    1/(k + 1)
    """
    if binder.loose:
        raise InputError("a binder cannot be opened before those around it")
    return _swapped(binder.args[0], 0, lambda node, depth: node.loose > depth, lambda _: as_expr(value))


@lru_cache(maxsize=1024)
def opened(binder: Node) -> tuple[str, Expr]:
    """A name for the bound variable that is not free in the body, and the body in terms of it."""
    name = fresh_name(letter_of(binder), binder.args[0].variables)
    return name, body_at(binder, variable(name))


def letter_of(binder: Node) -> str:
    return binder.payload or _LETTERS[binder.op]


def plain(root: N) -> N:
    """The same formula with every display name replaced by what it stands for."""
    return _rebuilt(root, _is_decorated, lambda node, args: args[0] if node.op == "named" else node.with_args(*args))


def bare(root: N) -> N:
    """Without any display data, so that binders which differ only in their letters are one tree."""

    def combine(node: Node, args: list[Node]) -> Node:
        return args[0] if node.op == "named" else type(node)(node.op, tuple(args))

    return _rebuilt(root, _is_decorated, combine)


def _is_decorated(node: Node) -> bool:
    return node.decorated
