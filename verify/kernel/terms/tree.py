"""Formulas and statements as written.

Nothing is simplified on the way in: ``x/x`` stays a quotient, and so stays undefined at 0. Equal trees are one
object, so ``is`` compares structure at no cost. Hashes are addresses: never let a set's order reach a result.

A free variable is a name. A bound one is a position, the number of binders between it and its own, so substitution
cannot capture it. The letter of a binder is display data, like the name in a ``named`` node.
"""

from __future__ import annotations

import numbers
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from operator import is_
from typing import Any, ClassVar, NamedTuple, NoReturn, Self, TypeAlias, TypeVar
from weakref import WeakValueDictionary

from verify.errors import InputError
from verify.kernel.terms.sorts import BINDERS, Sort, require_sorts

_interned: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
INTERNING = threading.RLock()  # two threads must not both make the same object

T = TypeVar("T")


@dataclass
class Hooks:
    """How terms meet printers and other libraries' values. `verify.formula` sets them, and no proof rests on them."""

    text: Callable[[Node], str] = lambda node: f"<{node.op}>"
    latex: Callable[[Node], str] = repr
    foreign: Callable[[object], Expr | None] = lambda value: None
    equals: Callable[[Expr, object], bool] = lambda formula, other: False
    refusal_to_sympy: Callable[[Node], Exception] = TypeError


HOOKS = Hooks()


class Measurement(NamedTuple):
    """A constant of which only bounds are known. Two with different identities are different constants."""

    latex: str
    lower: Fraction
    upper: Fraction
    recipe: str  # what measures it again; empty if the bounds were supplied
    identity: str

    @property
    def bounds(self) -> tuple[Fraction, Fraction]:
        return self.lower, self.upper


class Node:
    """One operation and its arguments.

    Attributes:
        variables: The names that are free in it.
        loose: How many binders it has to stand under; 0 for any term that means something by itself.
        decorated: Whether it holds display data.
    """

    __slots__ = ("__weakref__", "args", "decorated", "depth", "loose", "op", "payload", "variables")
    sort: ClassVar[Sort]
    op: str
    args: tuple[Any, ...]
    payload: Any
    variables: frozenset[str]
    depth: int
    loose: int
    decorated: bool

    def __new__(cls, op: str, args: tuple[Any, ...] = (), payload: Any = None) -> Self:
        key = (cls, op, args, payload)
        node = _interned.get(key)
        if node is None:
            require_sorts(op, [arg.sort for arg in args], cls.sort)
            variables = frozenset([payload] if op == "variable" else ())
            depth, loose = 0, payload + 1 if op == "bound" else 0
            decorated = op == "named" or (op in BINDERS and payload is not None)
            for place, arg in enumerate(args):
                variables, decorated = variables | arg.variables, decorated or arg.decorated
                depth, loose = max(depth, arg.depth), max(loose, arg.loose - (op in BINDERS and not place))
            node = object.__new__(cls)
            for slot, value in zip(_FIELDS, (op, args, payload, variables, depth + 1, loose, decorated), strict=True):
                object.__setattr__(node, slot, value)
            with INTERNING:
                node = _interned.setdefault(key, node)
        return node

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a formula cannot be changed; build a new one")

    def __reduce__(self) -> tuple[Any, ...]:
        # A flat table, because pickle recurses and long sums are deep.
        place = {node: index for index, node in enumerate(postorder(self))}
        return _from_table, ([(type(n), n.op, [place[arg] for arg in n.args], n.payload) for n in place],)

    def __repr__(self) -> str:
        return HOOKS.text(self)

    def _repr_latex_(self) -> str:
        return f"${HOOKS.latex(self)}$"

    def _sympy_(self) -> NoReturn:
        raise HOOKS.refusal_to_sympy(self)

    def with_args(self, *args: Node) -> Self:
        is_same = len(args) == len(self.args) and all(map(is_, args, self.args))
        return self if is_same else type(self)(self.op, args, self.payload)


_FIELDS = ("op", "args", "payload", "variables", "depth", "loose", "decorated")


def _binary(op: str, *, reflected: bool = False) -> Callable[[Expr, ExprLike], Expr]:
    def method(self: Expr, other: ExprLike) -> Expr:
        return apply(op, other, self) if reflected else apply(op, self, other)

    return method


def _comparison(op: str) -> Callable[[Expr, ExprLike], Statement]:
    def method(self: Expr, other: ExprLike) -> Statement:
        return relation(op, self, other)

    return method


class Expr(Node):
    """A real-valued formula.

    >>> x = variable("x")
    >>> x / x + 0.1
    x/x + 1/10
    """

    __slots__ = ()
    sort = Sort.REAL
    __array_ufunc__ = None  # NumPy's scalars defer to the operators below

    __add__, __radd__ = _binary("add"), _binary("add", reflected=True)
    __sub__, __rsub__ = _binary("sub"), _binary("sub", reflected=True)
    __mul__, __rmul__ = _binary("mul"), _binary("mul", reflected=True)
    __truediv__, __rtruediv__ = _binary("div"), _binary("div", reflected=True)
    __pow__, __rpow__ = _binary("pow"), _binary("pow", reflected=True)
    __lt__, __le__, __gt__, __ge__ = _comparison("lt"), _comparison("le"), _comparison("gt"), _comparison("ge")

    __hash__ = Node.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other or HOOKS.equals(self, other)

    def __ne__(self, other: object) -> bool:
        return not (self is other or HOOKS.equals(self, other))

    def __neg__(self) -> Expr:
        return apply("neg", self)

    def __pos__(self) -> Expr:
        return self

    def __abs__(self) -> Expr:
        return apply("abs", self)

    def __float__(self) -> NoReturn:
        raise TypeError("a formula is not a float; use verify's sin, exp and so on, or enclose(formula) for its value")

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula has no truth value; compare it with `is None`, or build a statement")


class Statement(Node):
    """A relation between formulas, or a combination of statements. Connectives are read from left to right,
    and a later part has to be defined only where the earlier ones leave the answer open.

    >>> x = variable("x")
    >>> (0 <= x) & (x < 1)
    x >= 0 and x < 1
    """

    __slots__ = ()
    sort = Sort.TRUTH

    def __and__(self, other: Statement) -> Statement:
        return connect("and", self, other)

    def __or__(self, other: Statement) -> Statement:
        return connect("or", self, other)

    def __invert__(self) -> Statement:
        return connect("not", self)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "Python cannot decide a statement: for `a <= b <= c` write between(a, b, c), for `and`, `or` and `not` "
            "write &, | and ~, for `max` and `min` write Max and Min, and for `if` write where(condition, a, b)"
        )


ExprLike: TypeAlias = Expr | int | Fraction | float | Decimal


def _from_table(rows: list[tuple[type[Node], str, list[int], Any]]) -> Node:
    nodes: list[Node] = []
    for kind, op, places, payload in rows:
        nodes.append(kind(op, tuple(nodes[place] for place in places), payload))
    return nodes[-1]


def number(value: int | Fraction) -> Expr:
    return Expr("number", (), Fraction(value.numerator, value.denominator) if type(value) is not Fraction else value)


def variable(name: str) -> Expr:
    if not isinstance(name, str) or not name:
        raise InputError(f"a variable's name is text, not {name!r}")
    return Expr("variable", (), name)


def as_expr(value: object) -> Expr:
    """A formula from a Python, FLINT or SymPy value. A float means the short decimal that was typed.

    >>> as_expr(0.05)
    1/20
    >>> as_expr(1 / 3)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    verify.errors.InputError: 0.3333333333333333 is a rounded float; write the exact value, such as ...
    """
    if isinstance(value, Expr):
        return value
    if isinstance(value, bool):
        raise InputError("True and False are not formulas; for an equation write Eq(a, b), not a == b")
    if isinstance(value, numbers.Rational) or type(value).__name__ in ("fmpz", "fmpq"):
        return number(Fraction(int(value.numerator), int(value.denominator)))  # type: ignore[attr-defined]
    if (formula := HOOKS.foreign(value)) is not None:
        return formula
    raise InputError(f"{value!r} ({type(value).__name__}) is not an exact number or a formula")


def apply(op: str, *operands: ExprLike) -> Expr:
    """The operation on these operands. Only the literals -n and n/m become single numbers."""
    args = tuple([as_expr(operand) for operand in operands])
    if op == "neg" and args[0].op == "number":
        return number(-args[0].payload)
    if op == "div" and all(arg.op == "number" and arg.payload.denominator == 1 for arg in args) and args[1].payload:
        return number(args[0].payload / args[1].payload)
    return Expr(op, args)


def relation(op: str, left: ExprLike, right: ExprLike) -> Statement:
    return Statement(op, (as_expr(left), as_expr(right)))


def connect(op: str, *parts: Statement) -> Statement:
    """``and`` and ``or`` take any number of parts: with none they are true and false."""
    flat: list[Statement] = []
    for part in parts:
        if not isinstance(part, Statement):
            raise InputError(f"`{op}` joins statements, not {part!r}; for an equation write Eq(a, b)")
        flat.extend(part.args if part.op == op and op in ("and", "or") else [part])
    return flat[0] if len(flat) == 1 and op in ("and", "or") else Statement(op, tuple(flat))


def require_node(root: T) -> T:
    if not isinstance(root, Node):
        raise InputError(f"{root!r} is not a formula; parse() reads text, and as_expr() takes a number")
    return root


def postorder(root: Node, children: Callable[[Any], tuple[Node, ...]] | None = None) -> Iterator[Any]:
    """Each distinct node once, arguments first, without recursion. ``children`` narrows where to descend."""
    seen: set[Node] = set()
    stack = [(root, False)]
    while stack:
        node, expanded = stack.pop()
        if expanded:
            yield node
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            stack.extend([(arg, False) for arg in reversed(children(node) if children else node.args)])


def fold(
    root: Node, combine: Callable[[Any, list[T]], T], children: Callable[[Any], tuple[Node, ...]] | None = None
) -> T:
    """``combine(node, results for its children)``, from the leaves up.

    >>> fold(variable("x") * 2 + 1, lambda node, sizes: 1 + sum(sizes))
    5
    """
    results: dict[Node, T] = {}
    for node in postorder(require_node(root), children):
        results[node] = combine(node, [results[arg] for arg in (children(node) if children else node.args)])
    return results[root]
