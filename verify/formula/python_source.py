"""What Python decides before a formula sees it: the rounding of floats, and ``==``. The caller's source shows both."""

import ast
import linecache
import operator
from collections.abc import Callable, Iterable, Iterator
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
    advice = 'write the exact value, such as Rational(1, 3) or Rational("1e-20"), or from_float(x) for x as it is'
    if len(decimal.normalize().as_tuple().digits) > _SHORT_DECIMAL_DIGITS:
        raise InputError(f"{decimal} is a rounded float; {advice}")
    while frame.f_back is not None and is_ours(frame, ("verify.formula", "verify.kernel.terms")):
        frame = frame.f_back
    if is_ours(frame):
        return Fraction(decimal)
    operands = [] if (executing := _executing(frame)) is None else list(_leaves(executing))
    suspects = [(node, frame) for operand in operands for node in (operand, *_stored_in(operand, frame))]
    holders = [caller for caller in _callers(frame) if _is_constant_of(value, caller.f_code)] if _in_claim.get() else []
    suspects += [(node, caller) for caller in holders for node in _nodes(caller)]  # compiling folds 1 + 1e-20
    for node, caller in suspects:
        if (pair := _values(node, caller)) is not None and pair[0] == value and pair[1] != decimal:
            raise InputError(f"Python rounds {_typed(node, caller)} to {decimal}; {advice}")
    is_typed = any(map(_nodes, holders)) or any(_gives(operand, value, frame) for operand in operands)
    if _in_claim.get() and not is_typed:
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


def _callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None and not is_ours(frame, "verify.claims"):
        if not is_ours(frame):
            yield frame
        frame = frame.f_back


def _is_constant_of(value: float, holder: object) -> bool:
    """By identity, since arithmetic at run time makes a new float."""
    parts = holder.co_consts if isinstance(holder, CodeType) else holder if isinstance(holder, tuple) else ()
    return holder is value or any(_is_constant_of(value, part) for part in parts)


def _gives(node: ast.AST, value: float, frame: FrameType) -> bool:
    """Whether the operand is this float: read from a name that holds only typed numbers, or computed from such."""
    names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
    if isinstance(node, ast.Subscript):
        return _holds_only_typed(node, value, frame)
    floats = [(name, held) for name in names if isinstance(held := _looked_up(name, frame), float)]
    is_typed = all(_is_constant_of(held, frame.f_code) or _holds_only_typed(name, held, frame) for name, held in floats)
    return bool(names) and is_typed and (_values(node, frame) or [None])[0] == value


def _holds_only_typed(node: ast.AST, value: float, frame: FrameType) -> bool:
    stored = [_values(part, frame, names=False) for part in _stored_in(node, frame)]
    return None not in stored and (value, Fraction(Decimal(repr(value)))) in stored


def _stored_in(node: ast.AST, frame: FrameType, seen: tuple[str, ...] = ()) -> Iterator[ast.AST]:
    """Whatever its scope assigns or passes to this name, or lists in it."""
    while isinstance(node, ast.Subscript):
        node = node.value
    if not isinstance(node, ast.Name) or node.id in seen:
        return
    bound = [
        (binding, stored)
        for binding in _nodes(frame)
        for name, stored in _bindings(binding)
        if node.id in (getattr(part, "id", getattr(part, "arg", None)) for part in ast.walk(name))
    ]
    for scope in _scopes(node):
        if values := [stored for binding, stored in bound if next(_scopes(binding)) is scope]:
            for part in _leaves(ast.Tuple(values)):
                yield from _stored_in(part, frame, (*seen, node.id)) if isinstance(part, ast.Name) else [part]
            return


def _scopes(node: Any) -> Iterator[ast.AST]:
    """The functions around it, and then the module. A function's decorators count as its own."""
    while node is not None:
        if isinstance(node, ast.FunctionDef | ast.Lambda | ast.Module):
            yield node
        node = getattr(node, "parent", None)


def _bindings(node: Any) -> Iterable[tuple[ast.AST, Any]]:
    match node:
        case ast.Assign():
            return [(target, node.value) for target in node.targets]
        case ast.AnnAssign(value=ast.expr()) | ast.NamedExpr():
            return [(node.target, node.value)]
        case ast.AugAssign():
            return [(node.target, node)]
        case ast.For():
            return [(node.target, node.iter)]
        case ast.ListComp() | ast.GeneratorExp():
            return [(loop.target, loop.iter) for loop in node.generators]
        case ast.keyword(arg=str(name)) if not isinstance(node.value, ast.Call):  # as c=Rational(1, 3) beside c=0.5
            return [(ast.Name(name), node.value)]
        case ast.FunctionDef() | ast.Lambda():
            positional = zip(node.args.args[::-1], node.args.defaults[::-1], strict=False)
            pairs = [*positional, *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)]
            return [(name, default) for name, default in pairs if default is not None]
    return []


def _parts(node: ast.AST) -> list[ast.AST]:
    return list(ast.iter_child_nodes(node))


def _leaves(node: ast.AST) -> Iterator[ast.AST]:
    parts = node.values if isinstance(node, ast.Dict) else _parts(node)[isinstance(node, ast.Call | ast.IfExp) :]
    for part in parts:
        if isinstance(part, ast.Tuple | ast.List | ast.Dict | ast.keyword | ast.IfExp):
            yield from _leaves(part)
        elif isinstance(part, ast.expr | ast.AugAssign):
            yield part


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
    line = _lines(frame)[node.lineno - 1].encode()
    return line[node.col_offset : node.end_col_offset if node.end_lineno == node.lineno else None].decode().strip()


def _lines(frame: FrameType) -> list[str]:
    file = frame.f_code.co_filename
    if file == "<dynamic-code>":  # a script's function, sent to a worker
        file = frame.f_globals.get("__file__") or file
    return linecache.getlines(file, frame.f_globals)


def _nodes(frame: FrameType) -> list[ast.AST]:
    return _parsed("".join(_lines(frame)))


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
    return _node_at("".join(_lines(frame)), frame.f_code, frame.f_lasti)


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
