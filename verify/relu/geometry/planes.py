"""Hyperplanes with whole coefficients, and how they are read from text."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from verify.errors import InputError
from verify.formula import (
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
from verify.relu.geometry.surds import Rational, Surd

DIMENSION = Limit("the dimension", 100, least=1)
_LETTERS = {"x": 1, "y": 2, "z": 3}
_RADICAND_DIGITS = Limit("the number of digits under a square root", 200)
_ROOTS = Limit("the number of different roots in one coefficient", 16)

_Linear = dict[int, Surd]  # the coefficient of each coordinate, with the constant at 0


@dataclass(frozen=True)
class Plane:
    """The hyperplane normal . x = offset. Its positive side is normal . x > offset.

    >>> Plane.of([Fraction(1, 2), 1], Fraction(1, 6))
    3*x1 + 6*x2 = 1
    """

    normal: tuple[int, ...]
    offset: int

    @staticmethod
    def of(normal: Iterable[Rational], offset: Rational) -> Plane:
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


PlaneLike = Plane | str | Statement | tuple[Sequence[Rational], Rational]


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
    try:
        if isinstance(plane, str | Statement):
            equation = parse_statement(plane) if isinstance(plane, str) else plane
            if equation.op != "eq":
                raise InputError('a plane is one equation, such as "x1 + 2*x2 = 1/3"')
            return boundary_of(equation)
        if not (isinstance(plane, tuple | list) and len(plane) == 2 and isinstance(plane[0], Iterable)):
            raise InputError("a plane is an equation in quotes, or a pair (normal, offset)")
        return Plane.of([read_rational(a, "a coefficient") for a in plane[0]], read_rational(plane[1], "the offset"))
    except InputError as failure:
        raise InputError(f"in the plane {str(plane)[:80]}: {failure}") from failure


def boundary_of(relation: Statement) -> Plane:
    """The plane on which the two sides agree; the left one is larger on its positive side."""
    difference = in_coordinates(relation.args[0] - relation.args[1])
    rational_value(difference)  # holds it to the size limits
    form = fold(difference, _combine)
    entries = [form.get(k, Surd()) for k in range(max(form) + 1)]
    scale = next((entry for entry in entries[1:] if entry.terms), Surd.of(1)).reciprocal()
    values = [None if scale is None else (entry * scale * scale.sign()).rational for entry in entries]
    known = [value for value in values if value is not None]
    if len(known) < len(values):
        raise _irrational()
    return Plane.of(known[1:], -known[0])


def read_rational(value: object, what: str) -> Fraction:
    """An exact number from a Python number or from text such as "1/20". A float means its shortest decimal."""
    if type(value) is int or type(value) is Fraction:
        return Fraction(value)
    try:
        exact = rational_value(parse(str(value)) if isinstance(value, str | float) else as_expr(value))
    except InputError as failure:
        raise InputError(f"{what} is not a number: {failure}") from failure
    if exact is None:
        raise InputError(f"{what} must be a rational number, such as 0.05 or 1/20, not {str(value)[:80]}")
    return exact


def _irrational() -> InputError:
    return InputError("the coefficients must be rational, up to a common square root; write them as decimals")


def _combine(node: Expr, forms: list[_Linear]) -> _Linear:
    if not node.variables and (value := rational_value(node)) is not None:
        return {0: Surd.of(value)}
    if node.op == "variable":
        return {0: Surd(), coordinate_number(node.payload): Surd.of(1)}
    if node.op in ("add", "sub"):
        sign = 1 if node.op == "add" else -1
        return {k: forms[0].get(k, Surd()) + forms[1].get(k, Surd()) * sign for k in {**forms[0], **forms[1]}}
    if node.op == "neg":
        return _scaled(forms[0], Surd.of(-1))
    if node.op == "mul" and min(map(len, forms)) == 1:
        constant, other = sorted(forms, key=len)
        return _scaled(other, constant[0])
    if node.op == "div" and len(forms[1]) == 1:
        if (inverse := forms[1][0].reciprocal()) is None:
            raise _irrational() if forms[1][0].terms else InputError("it divides by zero")
        return _scaled(forms[0], inverse)
    if node.variables:
        raise InputError(f"{node} is not linear, so this is not a hyperplane")
    if node.op == "sqrt" and (square := forms[0][0].rational) is not None and square >= 0:
        _RADICAND_DIGITS.check(int(math.log10(square.numerator * square.denominator + 1)))
        return {0: Surd.root(square)}
    raise _irrational()


def _scaled(form: _Linear, factor: Surd) -> _Linear:
    scaled = {k: entry * factor for k, entry in form.items()}
    _ROOTS.check(max(len(entry.terms) for entry in scaled.values()))
    return scaled
