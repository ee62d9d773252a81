"""Turning the exception that an argument of the wrong type causes into an `InputError` that names the argument."""

import functools
import inspect
import numbers
import types
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ParamSpec, TypeVar

from verify.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")

_NUMBERS: dict[type, type] = {int: numbers.Integral, float: numbers.Real}


def typed(function: Callable[P, T]) -> Callable[P, T]:
    """The annotations are consulted only after a failure, so whatever works stays allowed and costs nothing.

    >>> @typed
    ... def total(terms: list[int]) -> int:
    ...     return sum(terms)
    >>> total([1, "2"])
    Traceback (most recent call last):
    verify.errors.InputError: total: terms must be list[int], not [1, '2']
    """

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except InputError:
            raise
        except (TypeError, AttributeError, ValueError, LookupError) as failure:
            if fault := _fault(function, args, kwargs):
                raise InputError(f"{function.__qualname__.removesuffix('.__init__')}: {fault}") from failure
            raise

    return call


def _fault(function: Callable[..., Any], args: Sequence[object], kwargs: Mapping[str, object]) -> str | None:
    signature = inspect.signature(function)
    try:
        given = signature.bind(*args, **kwargs).arguments
    except TypeError as failure:
        return str(failure)
    for name, value in given.items():
        parameter = signature.parameters[name]
        if parameter.annotation is parameter.empty or parameter.kind is parameter.VAR_KEYWORD:
            continue
        try:
            holder = types.SimpleNamespace(__annotations__={name: parameter.annotation})
            hint = typing.get_type_hints(holder, inspect.unwrap(function).__globals__)[name]
        except NameError:  # a type that is imported only for the type checker
            continue
        if not all(_fits(item, hint) for item in (value if parameter.kind is parameter.VAR_POSITIONAL else [value])):
            return f"{name} must be {_spelled(hint)}, not {repr(value)[:40]}"
    return None


def _fits(value: object, hint: Any) -> bool:
    origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return any(_fits(value, part) for part in parts)
    if origin in (Iterable, Sequence, list):
        if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
            return False
        return not isinstance(value, list | tuple) or all(_fits(item, part) for item in value for part in parts)
    if origin is Any or not isinstance(origin, type):
        return True
    try:
        return isinstance(value, _NUMBERS.get(origin, origin))
    except TypeError:  # a protocol, which is known by its methods
        return all(hasattr(value, name) for name in vars(origin) if not name.startswith("_"))


def _spelled(hint: Any) -> str:
    origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return " or ".join(map(_spelled, parts))
    name = "None" if origin is type(None) else getattr(origin, "__name__", str(origin))
    return f"{name}[{_spelled(parts[0])}]" if parts and origin in (Iterable, Sequence, list) else name
