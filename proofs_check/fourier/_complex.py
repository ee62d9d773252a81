"""Complex formulas as pairs of real ones, since statements are about real numbers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, reduce
from operator import mul
from typing import Any

import verify
from verify import And, Eq, Expr, ExprLike, Statement, as_expr, cos, diff, named, sin, substitute, total

ZERO, ONE = as_expr(0), as_expr(1)


@dataclass(frozen=True)
class Complex:
    real: Expr
    imaginary: Expr = ZERO

    def __mul__(self, other: Complex) -> Complex:
        a, b, c, d = self.real, self.imaginary, other.real, other.imaginary
        return Complex(_products((a, c), (-b, d)), _products((a, d), (b, c)))

    def derivative(self, by: str) -> Complex:
        return Complex(diff(self.real, by), diff(self.imaginary, by))

    def at(self, **values: ExprLike) -> Complex:
        return Complex(substitute(self.real, values), substitute(self.imaginary, values))

    def named(self, latex: str) -> Complex:
        return Complex(named(rf"\Re {latex}", self.real), named(rf"\Im {latex}", self.imaginary))

    def equals(self, other: Complex) -> Statement:
        return And(Eq(self.real, other.real), Eq(self.imaginary, other.imaginary))


def wave(angle: Expr) -> Complex:
    """exp(i angle), by Euler's formula."""
    return Complex(cos(angle), sin(angle))


def dot(left: Iterable[Complex], right: Iterable[Complex]) -> Complex:
    return _sum(a * b for a, b in zip(left, right, strict=True))


@cache
def split(expression: Any) -> Complex:
    """The two parts of a SymPy expression whose symbols stand for real numbers."""
    import sympy

    if expression is sympy.I:
        return Complex(ZERO, ONE)
    if expression.is_Add:
        return _sum(map(split, expression.args))
    if expression.is_Mul:
        return reduce(mul, map(split, expression.args))
    if isinstance(expression, sympy.exp):
        return wave(verify.from_sympy(expression.exp / sympy.I))
    return Complex(verify.from_sympy(expression))


def _sum(terms: Iterable[Complex]) -> Complex:
    parts = zip(*((term.real, term.imaginary) for term in terms), strict=True)
    return Complex(*(total(summand for summand in part if summand is not ZERO) for part in parts))


def _products(*pairs: tuple[Expr, Expr]) -> Expr:
    return total(b if a is ONE else a if b is ONE else a * b for a, b in pairs if a is not ZERO and b is not ZERO)
