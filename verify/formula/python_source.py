"""What Python decides before a formula sees it: the rounding of floats, and ``==``. The caller's source shows both."""

import ast
import linecache
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType
from typing import Any

from verify.errors import InputError

_SHORT_DECIMAL_DIGITS = 12
_LARGEST_EXPONENT = 5000
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_in_claim = ContextVar("in_claim", default=False)


@contextmanager
def stating_a_claim() -> Iterator[None]:
    """Within it, what the source does not show to be harmless is refused."""
    token = _in_claim.set(True)
    try:
        yield
    finally:
        _in_claim.reset(token)


def is_ours(frame: FrameType, packages: str | tuple[str, ...] = "verify.") -> bool:
    return str(frame.f_globals.get("__name__")).startswith(packages)


def typed_decimal(value: float, frame: FrameType) -> Fraction:
    """The short decimal that was typed for a float. One that Python has rounded on the way is refused."""
    decimal = Decimal(repr(float(value)))
    advice = 'write the exact value, such as Rational(1, 3) or Rational("1e-20")'
    if len(decimal.normalize().as_tuple().digits) > _SHORT_DECIMAL_DIGITS:
        raise InputError(f"{decimal} is a rounded float; {advice}")
    while frame.f_back is not None and is_ours(frame, ("verify.formula", "verify.kernel.terms")):
        frame = frame.f_back
    if not is_ours(frame):
        origins = [(node, pair[1]) for node, pair in _origins(value, frame) if pair is not None and pair[0] == value]
        for node, exact in origins:
            if exact != decimal:
                raise InputError(f"Python rounds {_typed(node, frame)} to {decimal}; {advice}")
        if _in_claim.get() and not origins:
            raise InputError(f"the float {decimal} is not typed in the claim's source, so it may be rounded; {advice}")
    return Fraction(decimal)


def decides_a_formula(frame: FrameType) -> bool:
    """Whether a comparison by the caller goes on to choose a part of a formula."""
    if _in_claim.get():
        return True
    node = _executing(frame)
    while isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp | ast.Tuple):
        node, inner = node.parent, node  # type: ignore[union-attr]
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Piecewise"):
            return True
        if isinstance(node, ast.IfExp) and node.test is inner:
            return True
    return False


def _origins(value: float, frame: FrameType) -> Iterator[tuple[ast.AST, tuple[Any, Fraction] | None]]:
    """The expressions that the float may have come from, with their values."""
    if (executing := _executing(frame)) is None:
        return
    for operand in _leaves(executing):
        if isinstance(operand, ast.Name):
            if _looked_up(operand, frame) is not value:
                continue
            bindings = [
                node.value
                for node in _nodes(frame)
                if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.keyword) and node.value
                if operand.id in (getattr(part, "id", getattr(part, "arg", "")) for part in (node, *_parts(node)[:-1]))
            ]
            if computed := [node for node in bindings if isinstance(node, ast.BinOp)]:
                yield from ((node, _values(node, frame)) for node in computed)
                continue
        elif not isinstance(operand, ast.Subscript | ast.Attribute):
            yield operand, _values(operand, frame)
            continue
        # It was stored or passed on: any constant that stands by itself in the callers' files may be the one.
        caller: FrameType | None = frame
        while caller is not None and not is_ours(caller):
            alone = (node for node in _nodes(caller) if not isinstance(node.parent, ast.BinOp | ast.UnaryOp))  # type: ignore[attr-defined]
            yield from ((node, _values(node, caller, names=False)) for node in alone)
            caller = caller.f_back if _in_claim.get() else None


def _parts(node: ast.AST) -> list[ast.AST]:
    return list(ast.iter_child_nodes(node))


def _leaves(node: ast.AST) -> Iterator[ast.AST]:
    for part in _parts(node)[isinstance(node, ast.Call) :]:
        is_holder = isinstance(part, ast.Tuple | ast.List | ast.Dict | ast.keyword | ast.IfExp | ast.GeneratorExp)
        yield from _leaves(part) if is_holder else [part]


def _looked_up(name: ast.Name, frame: FrameType) -> Any:
    return frame.f_locals.get(name.id, frame.f_globals.get(name.id))


def _values(node: ast.AST, frame: FrameType, *, names: bool = True) -> tuple[Any, Fraction] | None:
    """What Python makes of arithmetic on plain numbers, and its exact value."""
    with suppress(ArithmeticError, ValueError):
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            typed = Decimal(_typed(node, frame) if isinstance(node.value, float) else node.value)  # type: ignore[arg-type]
            return node.value, Fraction(typed if abs(typed.adjusted()) < _LARGEST_EXPONENT else -1)
        if isinstance(node, ast.Name) and names and type(held := _looked_up(node, frame)) in (int, float):
            return held, Fraction(Decimal(repr(held)))
        if isinstance(node, ast.BinOp | ast.UnaryOp) and type(node.op) in _OPERATORS:
            parts = [_values(part, frame, names=names) for part in _parts(node) if part is not node.op]
            known = [pair for pair in parts if pair is not None]
            if len(known) == len(parts) and not (isinstance(node.op, ast.Pow) and abs(known[1][0]) > _LARGEST_EXPONENT):
                rounded, exact = (_OPERATORS[type(node.op)](*column) for column in zip(*known, strict=True))
                return (rounded, exact) if isinstance(exact, Fraction) else None
    return None


def _typed(node: Any, frame: FrameType) -> str:
    line = linecache.getline(frame.f_code.co_filename, node.lineno, frame.f_globals).encode()
    return line[node.col_offset : node.end_col_offset if node.end_lineno == node.lineno else None].decode().strip()


def _source(frame: FrameType) -> str:
    return "".join(linecache.getlines(frame.f_code.co_filename, frame.f_globals))


def _nodes(frame: FrameType) -> list[ast.AST]:
    return _parsed(_source(frame))


@lru_cache(maxsize=32)
def _parsed(source: str) -> list[Any]:
    """Every node that has a place in the text, outer ones first, each with its ``parent``."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return []
    for node in nodes:
        for part in ast.iter_child_nodes(node):
            part.parent = node  # type: ignore[attr-defined]
    return [node for node in nodes if hasattr(node, "lineno")]


def _executing(frame: FrameType) -> ast.AST | None:
    return _node_at(_source(frame), frame.f_code, frame.f_lasti)


@lru_cache(maxsize=1024)
def _node_at(source: str, code: CodeType, instruction: int) -> ast.AST | None:
    line, last_line, column, last_column = next(islice(code.co_positions(), instruction // 2, None))
    if column is None:
        return None
    around = [
        node
        for node in _parsed(source)
        if (node.lineno, node.col_offset) <= (line, column)
        and (last_line, last_column) <= (node.end_lineno, node.end_col_offset)
    ]
    return around[-1] if around else None
