"""A gluing problem, from Python values or a TOML file."""

from __future__ import annotations

import difflib
import inspect
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, get_args

from verify.errors import InputError
from verify.files import PathLike, read_text, require_format
from verify.formula import BINDERS, Expr, ExprLike, as_expr, parse, postorder, rational_value
from verify.limits import Limit
from verify.relu.geometry.arrangement import Arrangement, read_delta, read_planes
from verify.relu.geometry.planes import Plane, PlaneLike, coordinate_number, in_coordinates, read_rational

Gate = Literal["theorem", "one-sided"]

FORMAT, VERSION = "relu-problem", 1
LARGEST_P = 64
SMALLEST_ERROR = Fraction(1, 10**50)
_FILE_LENGTH = Limit("the problem file's length in characters", 1_000_000)
_FORMULAS = Limit("the number of formulas", 2_000)
_DIGITS = Limit("the number of digits in one of the problem's numbers", 300)
_SPELLINGS = {"epsilon": "eps", "tol": "tolerance", "dim": "dimension", "d": "dimension", "r": "radius"}


@dataclass(frozen=True)
class Problem:
    """A piecewise formula and the settings of the construction. Build one with `Problem.of` or `Problem.load`.

    >>> Problem.of(planes=["x = 0"], cells={"x < 0": "x^2", "x > 0": "2 + x"}, delta=0.1, eps="1/16").eps
    Fraction(1, 16)
    """

    arrangement: Arrangement
    planes: tuple[Plane, ...]  # as typed, repeats included: a sign pattern has a sign for each
    cells: tuple[tuple[str, Expr], ...]
    delta: Fraction | None
    eps: Fraction | None
    eta: Fraction | None
    p: Fraction
    tolerance: Fraction | None
    gate: Gate

    @staticmethod
    def of(
        *,
        planes: Iterable[PlaneLike],
        cells: Mapping[str, ExprLike | str],
        dimension: int | None = None,
        radius: object = 1,
        delta: object = None,
        eps: object = None,
        eta: object = None,
        p: object = 2,
        tolerance: object = None,
        gate: Gate = "theorem",
    ) -> Problem:
        if not isinstance(planes, Iterable) or isinstance(planes, Mapping):
            raise InputError('planes must be a list of equations, such as ["x1 = 0", "x1 + x2 = 1/2"]')
        if not isinstance(cells, Mapping):
            raise InputError('cells must be a table from each cell to its formula, such as "+-" = "x1*x2"')
        if gate not in get_args(Gate):
            raise InputError(f'gate must be "theorem" or "one-sided", not {repr(gate)[:40]}')
        if delta is None and tolerance is None:
            raise InputError("give delta, the width of the gates, or a tolerance from which to choose it")
        typed = read_planes(planes)
        _FORMULAS.check(len(cells))
        formulas = tuple((str(key), _formula(key, value)) for key, value in cells.items())
        named = [coordinate_number(name) for _, formula in formulas for name in formula.variables]
        last = max([1, *named, *(len(plane.normal) for plane in typed)])
        arrangement = Arrangement.of(typed, dimension=last if dimension is None else dimension, radius=radius)
        if named and max(named) > arrangement.dimension:
            raise InputError(f"a formula uses x{max(named)}, but the dimension is {arrangement.dimension}")
        goal = _error_size(tolerance, "the tolerance")
        if goal == 0:
            raise InputError("the tolerance must be positive")
        return Problem(
            arrangement,
            tuple(plane.padded(arrangement.dimension) for plane in typed),
            formulas,
            None if delta is None else _short(read_delta(delta)),
            _error_size(eps, "eps"),
            _error_size(eta, "eta"),
            _exponent(p),
            goal,
            gate,
        )

    @staticmethod
    def load(path: PathLike, **settings: Any) -> Problem:
        """The problem in a TOML file. A tolerance among the settings replaces the file's delta, eps and eta."""
        text = read_text(path)
        _FILE_LENGTH.check(len(text))
        try:
            document = tomllib.loads(text, parse_float=lambda typed: typed.replace("_", ""))
        except (ValueError, RecursionError) as failure:
            raise InputError(
                f'{path} is not valid TOML: {failure}. Fractions and formulas go in quotes: "1/3"'
            ) from failure
        try:
            fields = _fields(document)
            if "tolerance" in settings:
                fields = {key: value for key, value in fields.items() if key not in ("delta", "eps", "eta")}
            return Problem.of(**{**fields, **settings})
        except InputError as failure:
            raise InputError(f"{path}: {failure}") from failure


def _fields(document: dict[str, Any]) -> dict[str, Any]:
    require_format({"format": FORMAT, "version": VERSION, **document}, FORMAT, VERSION, source="it")
    known = list(inspect.signature(Problem.of).parameters)
    fields: dict[str, Any] = {}
    for typed, value in document.items():
        key = _SPELLINGS.get(typed.lower(), typed.lower())
        if key in fields:
            raise InputError(f"{key} is given twice")
        if key in known:
            fields[key] = value
        elif key not in ("format", "version"):
            guess = difflib.get_close_matches(key, known, n=1)
            advice = f"did you mean {guess[0]}?" if guess else f"the keys are {', '.join(known)}"
            raise InputError(f"{typed[:40]} is not a key; {advice}")
    if isinstance(fields.get("cells"), dict) and (strays := [key for key in fields["cells"] if key in known]):
        raise InputError(f"{strays[0]} stands under [cells]; move it above that line")
    for required in ("planes", "cells"):
        if required not in fields:
            raise InputError(f"the key {required} is missing")
    return fields


def _short(value: Fraction) -> Fraction:
    _DIGITS.check(max(abs(value.numerator), value.denominator).bit_length() * 3 // 10)
    return value


def _formula(key: str, value: ExprLike | str) -> Expr:
    try:
        formula = in_coordinates(parse(str(value)) if isinstance(value, str | float) else as_expr(value))
        rational_value(formula)  # holds it to the size limits
        for node in postorder(formula):
            if node.op in ("if", "enclosed", "infinity", *BINDERS):
                raise InputError("it must be one closed formula; give each branch a cell of its own")
            if node.op == "number":
                _short(node.payload)
    except InputError as failure:
        raise InputError(f'in the formula for "{str(key)[:40]}": {failure}') from failure
    return formula


def _error_size(value: object, what: str) -> Fraction | None:
    if value is None:
        return None
    size = _short(read_rational(value, what))
    if size < 0:
        raise InputError(f"{what} must not be negative")
    if size and not SMALLEST_ERROR <= size <= 1 / SMALLEST_ERROR:
        raise InputError(f"{what} is outside its limits, 1e-50 to 1e50")
    return size


def _exponent(value: object) -> Fraction:
    if re.fullmatch(r"\+?(inf(inity)?|oo|∞)", str(value).strip().lower()):
        raise InputError(
            "p must be finite: across a jump, a continuous network's uniform error is at least half the jump"
        )
    p = _short(read_rational(value, "p"))
    if not 1 <= p <= LARGEST_P:
        raise InputError(f"p must be between 1 and {LARGEST_P}, not {str(value)[:40]}")
    return p
