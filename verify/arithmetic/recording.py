"""The call that gave a measurement, kept with it, and written as a recipe when that is asked for.

A recipe is JSON. Whole numbers, text, booleans, null and lists stand for themselves, and an object is one of:

    {"call": NAME, "with": {PARAMETER: VALUE}}    {"part": INDEX or FIELD, "of": VALUE}
    {"fraction": "1/3"}    {"float": "0.02"}    {"pairs": [[KEY, VALUE]]}
    {"formula": [[OPERATION, [EARLIER ROWS], NUMBER or NAME or POSITION or MEASUREMENT or null]]}

`verify.measure.recipes` reads it.
"""

import dataclasses
import functools
import inspect
import json
import numbers
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, ParamSpec, TypeVar

from verify.arithmetic.enclosure import Enclosure
from verify.errors import InputError
from verify.formula import Expr, Node, as_expr, postorder, to_fmpq
from verify.kernel.terms.rewriting import bare

P = ParamSpec("P")
T = TypeVar("T")

# Values that are written as data: the call that makes one, and the attribute that holds each argument.
_CONSTRUCTORS = {
    "Interval": ("Interval", {name: name for name in ("lower", "upper", "lower_open", "upper_open", "integer")}),
    "Target": ("as_target", {"formula": "formula", "on": "domain"}),
    "Neuron": ("Neuron", {name: name for name in ("frequency", "sine", "cosine")}),
    "Layer": ("Layer", {"x": "x", "previous": "previous"}),
    "FourierNetwork": ("FourierNetwork", {"layers": "layers", "domain": "domain"}),
}


class _Origin:
    """As text it is the recipe, which is empty if an argument has no written form, as a supplied enclosure has not."""

    def written(self) -> dict[str, Any]:
        raise NotImplementedError

    def __str__(self) -> str:
        try:
            return canonical(self.written())
        except InputError:
            return ""


@dataclasses.dataclass(frozen=True)
class _Call(_Origin):
    name: str
    arguments: Mapping[str, Any]

    def written(self) -> dict[str, Any]:
        return {"call": self.name, "with": {name: _written(value) for name, value in self.arguments.items()}}


@dataclasses.dataclass(frozen=True)
class _Part(_Origin):
    key: int | str
    whole: _Origin

    def written(self) -> dict[str, Any]:
        return {"part": self.key, "of": self.whole.written()}


def canonical(tree: object) -> str:
    return json.dumps(tree, sort_keys=True, separators=(",", ":"))


def recorded(function: Callable[P, T]) -> Callable[P, T]:
    """Have the result remember this call. `verify.measure.recipes` must list the function's name.

    >>> from verify import lp_norm
    >>> lp_norm("x", p=1).recipe
    '{"call":"lp_norm","with":{"digits":15,"on":null,"p":1,"target":"x"}}'
    """
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        result, given = function(*args, **kwargs), signature.bind(*args, **kwargs)
        given.apply_defaults()
        return as_result_of(function.__qualname__, given.arguments, result)

    return call


def as_result_of(name: str, arguments: Mapping[str, Any], result: T) -> T:
    """The result with the recipe of this call, for a value that the library measured by another route."""
    return _marked(result, _Call(name, _snapshot(arguments)))


def widened(measured: Enclosure, lower: Fraction, upper: Fraction) -> Enclosure:
    """With looser ends, and the same recipe."""
    return _marked(Enclosure(min(lower, measured.lower), max(upper, measured.upper)), measured._origin)


def _snapshot(value: Any) -> Any:
    """The caller may change a list or a dict before the recipe is written."""
    if isinstance(value, Mapping):
        return {key: _snapshot(item) for key, item in value.items()}
    return [*map(_snapshot, value)] if isinstance(value, list | tuple | range) else value


def _marked(value: Any, origin: Any) -> Any:
    """A copy, since the value may be shared."""
    if isinstance(value, list | tuple):
        items = [_marked(item, _Part(index, origin)) for index, item in enumerate(value)]
        return getattr(value, "_make", type(value))(items)
    if not dataclasses.is_dataclass(value):
        return value
    copy = object.__new__(type(value))
    parts = {key: _marked(part, _Part(key, origin)) for key, part in vars(value).items() if isinstance(part, Enclosure)}
    vars(copy).update(vars(value), **parts, _origin=origin)
    return copy


def _written(value: Any) -> Any:
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(origin := getattr(value, "_origin", None), _Origin):
        return origin.written()
    if isinstance(value, numbers.Integral) and abs(int(value)) < 2**53:
        return int(value)
    if isinstance(value, float):
        return {"float": repr(float(value))}
    if isinstance(value, numbers.Rational | Decimal):
        return {"fraction": _ratio(as_expr(value).payload)}
    if isinstance(value, list | tuple):
        return [*map(_written, value)]
    if isinstance(value, dict):
        return {"pairs": _written([*value.items()])}  # their order can matter
    if type(value).__name__ in _CONSTRUCTORS and type(value).__module__.startswith("verify."):
        name, sources = _CONSTRUCTORS[type(value).__name__]
        return _Call(name, {parameter: getattr(value, source) for parameter, source in sources.items()}).written()
    return {"formula": _rows(value if isinstance(value, Expr) else as_expr(value))}


def _rows(formula: Expr) -> list[list[Any]]:
    """A table, since text would spell a shared part out each time."""
    place: dict[Node, int] = {node: index for index, node in enumerate(postorder(bare(formula)))}
    return [[node.op, [place[arg] for arg in node.args], _detail(node)] for node in place]


def _detail(node: Node) -> Any:
    if node.op != "enclosed":
        return _ratio(node.payload) if node.op == "number" else node.payload
    if not node.payload.recipe:
        raise InputError("a supplied constant has no recipe")
    return json.loads(node.payload.recipe)


def _ratio(value: Fraction) -> str:
    return str(to_fmpq(value))  # Python's own str stops at 4,300 digits
