"""Hyperplanes with whole coefficients, and how planes are read from text."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction

from verify.errors import InputError
from verify.formula import (
    ONE,
    ZERO,
    Expr,
    Statement,
    as_expr,
    fold,
    parse,
    parse_statement,
    plain,
    rational_value,
    substitute,
    variable,
)
from verify.limits import Limit
from verify.relu.geometry.surds import RationalLike, Surd

DIMENSION = Limit("the dimension", 100, least=1)
_LETTERS = {"x": 1, "y": 2, "z": 3}

Coefficients = tuple[Expr, ...]  # of 1, x1, x2, ... in a function that is zero on the plane
_Linear = dict[int, Expr]  # the same by position, with the constant at 0


class Irrational(InputError):
    """A number that has to be rational is some other real constant."""


@dataclass(frozen=True)
class Plane:
    """The hyperplane normal . x = offset. Its positive side is normal . x > offset.

    >>> Plane.of([Fraction(1, 2), 1], Fraction(1, 6))
    3*x1 + 6*x2 = 1
    """

    normal: tuple[int, ...]
    offset: int

    @staticmethod
    def of(normal: Iterable[RationalLike], offset: RationalLike) -> Plane:
        values = [*normal, offset]
        if not any(values[:-1]):
            raise InputError(
                "the normal is zero, so this is not a hyperplane; give a coordinate a non-zero coefficient"
            )
        common = math.lcm(*(int(value.denominator) for value in values))
        cleared = [int(value.numerator) * (common // int(value.denominator)) for value in values]
        divisor = math.gcd(*cleared)
        *whole, last = (entry // divisor for entry in cleared)
        return Plane(tuple(whole), last)

    @property
    def norm_squared(self) -> int:
        return sum(entry * entry for entry in self.normal)

    @property
    def norm(self) -> Surd:
        return Surd.root(self.norm_squared)

    def __neg__(self) -> Plane:
        return Plane(tuple(-entry for entry in self.normal), -self.offset)

    def __repr__(self) -> str:
        return f"{self.left_side([f'x{k + 1}' for k in range(len(self.normal))])} = {self.offset}"

    def left_side(self, names: Sequence[str]) -> str:
        factors = {1: "", -1: "-"}
        terms = [factors.get(a, f"{a}*") + name for name, a in zip(names, self.normal, strict=True) if a]
        return " + ".join(terms).replace("+ -", "- ")

    def padded(self, dimension: int) -> Plane:
        if any(self.normal[dimension:]):
            raise InputError(f"the plane {self} has a coordinate beyond x{dimension}; raise the dimension")
        return Plane((*self.normal, *[0] * dimension)[:dimension], self.offset)


PlaneLike = Plane | str | Statement | tuple[Sequence[RationalLike], RationalLike]


def coordinate_number(name: str) -> int:
    """1 for x1, x_1 and x; 2 for x2 and y; 3 for x3 and z."""
    if name in _LETTERS:
        return _LETTERS[name]
    match = re.fullmatch(r"x_?([1-9][0-9]{0,8})", name)
    if match is None:
        raise InputError(f"{name} is not a coordinate; they are x1, x2, ... (or x, y, z)")
    return DIMENSION.check(int(match[1]))


def in_coordinates(node: Expr) -> Expr:
    """The formula with x, y, z and x_1 spelled x1, x2, x3."""
    return substitute(plain(node), {name: variable(f"x{coordinate_number(name)}") for name in sorted(node.variables)})


def read_plane(plane: PlaneLike) -> Plane:
    """A plane from an equation, or from a pair (normal, offset).

    >>> read_plane("(x + y)/sqrt(2) = sqrt(2)/3")
    3*x1 + 3*x2 = 2
    """
    if isinstance(plane, Plane):
        return Plane.of(plane.normal, plane.offset)
    with _naming(plane):
        match plane:
            case ([*normal], int() | Fraction() as offset) if all(type(a) in (int, Fraction) for a in normal):
                return Plane.of(normal, offset)  # without building formulas
        return _rational_plane(_coefficients(plane))


def read_coefficients(plane: PlaneLike) -> Coefficients:
    """Those of any real hyperplane: whole numbers if it has such."""
    with _naming(plane):
        coefficients = _coefficients(plane)
        with suppress(Irrational):
            return _coefficients(_rational_plane(coefficients))
        return coefficients


def boundary_of(relation: Statement) -> Plane:
    """The plane on which the two sides agree; the left one is larger on its positive side."""
    return _rational_plane(_difference(relation))


def read_constant(value: object, what: str) -> Expr:
    """A real constant from a Python number or from text such as "pi/20". A float means its shortest decimal."""
    try:
        constant = parse(str(value)) if isinstance(value, str | float) else as_expr(value)
        if rational_value(constant) is None:  # which also holds it to the size limits
            constant_sign(constant)
    except InputError as failure:
        raise InputError(f"{what} is not a number: {failure}") from failure
    return constant


def read_rational(value: object, what: str) -> Fraction:
    if type(value) is int or type(value) is Fraction:
        return Fraction(value)
    if (exact := rational_value(read_constant(value, what))) is None:
        raise Irrational(f"{what} must be a rational number, such as 0.05 or 1/20, not {str(value)[:80]}")
    return exact


@contextmanager
def _naming(plane: PlaneLike) -> Iterator[None]:
    try:
        yield
    except InputError as failure:
        raise type(failure)(f"in the plane {str(plane)[:80]}: {failure}") from failure


def _coefficients(plane: PlaneLike) -> Coefficients:
    if isinstance(plane, str | Statement):
        equation = parse_statement(plane) if isinstance(plane, str) else plane
        if equation.op != "eq":
            raise InputError('a plane is one equation, such as "x1 + 2*x2 = 1/3"')
        return _difference(equation)
    pair = (plane.normal, plane.offset) if isinstance(plane, Plane) else plane
    if not (isinstance(pair, tuple | list) and len(pair) == 2 and isinstance(pair[0], Iterable)):
        raise InputError("a plane is an equation in quotes, or a pair (normal, offset)")
    return -read_constant(pair[1], "the offset"), *(read_constant(a, "a coefficient") for a in pair[0])


def _difference(relation: Statement) -> Coefficients:
    difference = in_coordinates(relation.args[0] - relation.args[1])
    rational_value(difference)  # holds it to the size limits
    form = fold(difference, _combine, lambda node: node.args if node.variables else ())
    return tuple(form.get(k, ZERO) for k in range(max(form) + 1))


def _combine(node: Expr, forms: list[_Linear]) -> _Linear:
    if not node.variables:
        return {0: node}
    if node.op == "variable":
        return {coordinate_number(node.payload): ONE}
    if node.op in ("add", "sub"):
        left, right = forms
        return left | {k: node.with_args(left.get(k, ZERO), entry) for k, entry in right.items()}
    if node.op == "neg":
        return {k: -entry for k, entry in forms[0].items()}
    if node.op in ("mul", "div") and not node.args[1].variables:
        return {k: node.with_args(entry, node.args[1]) for k, entry in forms[0].items()}
    if node.op == "mul" and not node.args[0].variables:
        return {k: node.args[0] * entry for k, entry in forms[1].items()}
    raise InputError(f"{node} is not linear, so this is not a hyperplane")


def _rational_plane(coefficients: Coefficients) -> Plane:
    values = list(map(rational_value, coefficients))
    if None in values:
        from verify.kernel import algebra

        signs = list(map(constant_sign, coefficients))
        scale = next((sign * entry for sign, entry in zip(signs[1:], coefficients[1:], strict=True) if sign), None)
        values = [algebra.rational_value(entry / scale) if scale is not None else Fraction(0) for entry in coefficients]
    known = [value for value in values if value is not None]
    if len(known) < len(values):
        raise Irrational(
            "its coefficients must be rational, up to a common factor; write them as decimals, "
            "or use verify.relu.enclose_strips for the volume"
        )
    return Plane.of(known[1:], -known[0])


def constant_sign(constant: Expr) -> int:
    from verify.arithmetic import Undefined
    from verify.kernel import algebra

    if constant.variables:
        raise InputError(f"{constant} is not a constant such as 0.05, 1/20 or pi/4")
    try:
        sign = algebra.sign(constant)
    except Undefined as failure:
        raise InputError(f"{constant} is not a real number: {failure}") from failure
    if sign is None:
        raise InputError(f"{constant} cannot be told from zero; simplify it")
    return sign
