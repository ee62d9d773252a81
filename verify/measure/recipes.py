"""Measuring again from a recipe, as `verify.arithmetic.recording` writes it.

A recipe can call only the functions listed here, and none of them reads a file.
"""

import json
import pkgutil
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq

from verify.arithmetic import Enclosure, Undefined, Unresolved
from verify.arithmetic.recording import canonical
from verify.errors import InputError, NotReached
from verify.formula import Expr, Node, Statement, enclosed, from_fmpq, number, rational_value, variable
from verify.kernel.terms.sorts import SIGNATURES
from verify.limits import DIGITS, FORMULA_SIZE, NUMBER_DIGITS


def _exported(package: str, names: str) -> dict[str, str]:
    return {name: f"{package}:{name}" for name in names.split()}


# Recipes are stored, so a name stays as it is. With more `digits`, each of these encloses the same quantity.
_MEASURES = {
    **_exported("verify", "enclose glue"),
    **_exported("verify.classical.measuring", "classical_error"),
    **_exported("verify.measure", "fourier_coefficients integral lp_norm supremum"),
    **_exported(
        "verify.fourier",
        """
        error_constants grid_mean_square hermite_amplitudes hermite_determinant jump_mismatch largest_amplitude
        network_error remainder_limits remainder_norm sharp_constant sign_error sign_orbit FourierNetwork.enclose
        Construction.depth_term Construction.error Construction.error_width Construction.overshoot
        Construction.overshoot_width Construction.waves Construction.width_term
        """,
    ),
}
_SUBJECTS = {
    **_exported("verify", "Interval as_target"),
    **_exported(
        "verify.fourier",
        """
        FourierNetwork Layer Neuron construct jump_matching_network sign_network square_wave_network truncated_series
        Construction.network FourierNetwork.rounded FourierNetwork.truncated
        """,
    ),
}
_MORE_DIGITS = (0, 5, 30)
_LONGEST_ARGUMENT = 80
_FIRST = ("formula", "network", "planes", "target")  # of the arguments, for a reader


def remeasure(recipe: str) -> Enclosure:
    """The measurement that the recipe describes, made afresh.

    >>> from verify import lp_norm
    >>> remeasure(lp_norm("x", p=3).recipe) == lp_norm("x", p=3)
    True
    """
    return _measured(recipe, 0)


def confirms(recipe: str, lower: Fraction, upper: Fraction) -> bool:
    """Whether measuring again shows that the quantity lies between these bounds, with more digits if need be."""
    for more in _MORE_DIGITS:
        try:
            found = _measured(recipe, more)
        except (NotReached, Unresolved):
            return False
        if lower <= found.lower and found.upper <= upper:
            return True
        if found.upper < lower or upper < found.lower:
            return False
    return False


def describe(recipe: str) -> str:
    """The recipe as a line of Python, with long arguments cut short. Nothing is measured.

    >>> from verify.fourier import construct
    >>> describe(construct("sign(x)", L=3).error(p=1, digits=4).recipe)
    'construct(target="sign(x)", L=3).error(p=1, digits=4)'
    """
    with _reading():
        return _described(json.loads(recipe))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, ZeroDivisionError, Undefined) as fault:
        raise InputError(f"the recipe of a measurement is damaged: {str(fault)[:200]}") from fault


def _measured(recipe: str, more_digits: int) -> Enclosure:
    with _reading():
        found = _value(json.loads(recipe), more_digits)
        if not isinstance(found, Enclosure):
            raise InputError("its result is not an enclosure")
        return found


def _value(tree: Any, more_digits: int) -> Any:
    match tree:
        case list():
            return [_value(item, more_digits) for item in tree]
        case {"call": str(name), "with": dict(arguments)} if len(tree) == 2:
            return _called(name, canonical(arguments), more_digits if name in _MEASURES else 0)
        case {"part": int() | str() as key, "of": whole} if len(tree) == 2:
            return _part(_value(whole, more_digits), key)
        case {"pairs": list(pairs)} if len(tree) == 1:
            return dict(_value(pairs, more_digits))
        case {"formula": list(rows)} if len(tree) == 1:
            return _formula(rows, lambda measured: enclosed("c", _value(measured, more_digits)))
    return _literal(tree)


def _literal(tree: Any) -> Any:
    match tree:
        case None | int() | str():
            return tree
        case {"fraction": str(text)} if len(tree) == 1:
            return _fraction(text)
        case {"float": str(text)} if len(tree) == 1:
            return float(text)
    raise InputError(f"{canonical(tree)[:60]} is not a value")


@lru_cache(maxsize=1024)
def _called(name: str, arguments: str, more_digits: int) -> Any:
    function = pkgutil.resolve_name(_place(name))
    given = {parameter: _value(tree, more_digits) for parameter, tree in json.loads(arguments).items()}
    if more_digits and "digits" in given:
        given["digits"] = max(min(given["digits"] + more_digits, DIGITS.most), given["digits"])
    return function(**given)


def _place(name: str) -> str:
    if not (place := _MEASURES.get(name) or _SUBJECTS.get(name)):
        raise InputError(f"{name[:60]!r} is not a function that a recipe can call; a newer release may have written it")
    return place


def _part(whole: Any, key: int | str) -> Any:
    if isinstance(key, int) and isinstance(whole, list | tuple):
        return whole[key]
    if is_dataclass(whole) and isinstance(field := vars(whole).get(str(key)), Enclosure):
        return field
    raise InputError(f"the result has no measurement {key!r}")


def _fraction(text: str) -> Fraction:
    NUMBER_DIGITS.check(len(text) // 2)
    if not re.fullmatch("-?[0-9]+(/[0-9]+)?", text):
        raise InputError(f"{text[:40]!r} is not a fraction")
    return from_fmpq(fmpq(text))


def _formula(rows: list[Any], constant: Callable[[Any], Expr]) -> Node:
    FORMULA_SIZE.check(len(rows))
    nodes: list[Node] = []
    for op, places, detail in rows:
        match op, places, detail:
            case "number", [], str():
                nodes.append(number(_fraction(detail)))
            case "enclosed", [], dict():
                nodes.append(constant(detail))
            case ("variable", [], str()) | ("bound", [], int()) if op == "variable" or detail >= 0:
                nodes.append(Expr(op, (), detail))
            case _, _, None if op in SIGNATURES and op not in ("number", "enclosed", "variable", "bound", "named"):
                kind = Expr if SIGNATURES[op].result is Expr.sort else Statement
                nodes.append(kind(op, tuple(nodes[place] for place in places)))
            case _:
                raise InputError(f"a formula has an unknown or malformed operation, {op!r}")
    if nodes[-1].loose:
        raise InputError("a formula has a bound variable without its binder")
    rational_value(nodes[-1])  # holds it to the size limits
    return nodes[-1]


def _described(tree: Any) -> str:
    match tree:
        case list():
            return f"[{_listed(_described, tree)}]"
        case {"call": "Interval", "with": dict(ends)}:
            lower, upper = (_described(ends[side]) for side in ("lower", "upper"))
            return '"' + "[("[ends["lower_open"]] + f"{lower}, {upper}" + "])"[ends["upper_open"]] + '"'
        case {"call": "FourierNetwork", "with": {"layers": list(layers)}}:
            return f"<a network of depth {len(layers):,}, given by its weights>"
        case {"call": str(name), "with": dict(arguments)}:
            _place(name)
            owner = f"{_described(arguments['self'])}." if "self" in arguments else ""
            shown = sorted(arguments.keys() - {"self"}, key=lambda key: (key not in _FIRST, key == "digits", key))
            listed = ", ".join(f"{key}={_described(arguments[key])}" for key in shown if arguments[key] is not None)
            return f"{owner}{name.rpartition('.')[2]}({listed})"
        case {"part": key, "of": whole}:
            return _described(whole) + (f"[{key}]" if isinstance(key, int) else f".{key}")
        case {"pairs": list(pairs)}:
            return "{" + _listed(lambda pair: ": ".join(map(_described, pair)), pairs) + "}"
        case {"formula": list(rows)} if _spelled_size(rows) > _LONGEST_ARGUMENT:
            return f"<a formula of {len(rows):,} operations>"
        case {"formula": list(rows)}:
            return str(_formula(rows, lambda measured: variable(_described(measured))))
    if isinstance(value := _literal(tree), Fraction):
        value = number(value)  # which prints at any length
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)
    return text if len(text) <= _LONGEST_ARGUMENT else f"{text[:_LONGEST_ARGUMENT]}..."


def _listed(show: Callable[[Any], str], items: list[Any]) -> str:
    """The first ones, until they are long."""
    shown: list[str] = []
    for item in items:
        if sum(map(len, shown)) > _LONGEST_ARGUMENT:
            return ", ".join([*shown, f"and {len(items) - len(shown):,} more"])
        shown.append(show(item))
    return ", ".join(shown)


def _spelled_size(rows: list[Any]) -> int:
    sizes: list[int] = []
    for _, places, _ in rows:
        sizes.append(1 + sum(sizes[place] for place in places))
    return sizes[-1]
