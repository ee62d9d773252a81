"""A volume as a polynomial in delta, with the range on which it holds."""

from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq

from verify.formula import Expr, ExprLike, number, variable
from verify.relu.geometry.surds import Surd


@dataclass(frozen=True)
class Crossing:
    """The width numerator/denominator at which a corner meets a wall. Both are positive."""

    numerator: Surd
    denominator: Surd

    def __lt__(self, other: "Crossing") -> bool:
        return self.numerator * other.denominator < other.numerator * self.denominator

    def __float__(self) -> float:
        return float(self.numerator.ball(53) / self.denominator.ball(53))

    def formula(self) -> Expr:
        inverse = self.denominator.reciprocal()
        if inverse is None:
            common = reduce(fmpq.gcd, [c for _, c in (*self.numerator.terms, *self.denominator.terms)])
            return (self.numerator * (1 / common)).formula() / (self.denominator * (1 / common)).formula()
        return (self.numerator * inverse).formula()


def value_at(coefficients: tuple[Surd, ...], delta: Fraction) -> Surd:
    return Surd.total(coefficient * delta**power for power, coefficient in enumerate(coefficients))


@dataclass(frozen=True)
class StripPolynomial:
    """The volume for start <= delta <= end, lowest power first. An end of None is infinite.

    >>> from verify.relu import Arrangement
    >>> area = Arrangement.of(["x1 = 0", "x2 = 0"]).polynomial()
    >>> area.sympy(), area.valid_to, area(Fraction(1, 20))
    (-4*delta**2 + 8*delta, 1, 39/100)
    """

    coefficients: tuple[Surd, ...]
    start: Fraction
    end: Crossing | None

    @property
    def valid_to(self) -> Expr | None:
        return None if self.end is None else self.end.formula()

    def holds_at(self, delta: Fraction) -> bool:
        return delta >= self.start and (self.end is None or self.end.denominator * delta <= self.end.numerator)

    def __call__(self, delta: Fraction) -> Surd:
        return value_at(self.coefficients, delta)

    def __str__(self) -> str:
        """In SymPy's syntax."""
        parts = []
        for power, coefficient in enumerate(self.coefficients):
            factor = f"({coefficient})" if power and len(coefficient.terms) > 1 else str(coefficient)
            if coefficient.terms:
                parts.append(factor + ("", "*delta", f"*delta**{power}")[min(power, 2)])
        return " + ".join(parts).replace("+ -", "- ") or "0"

    def formula(self, delta: ExprLike = variable("delta")) -> Expr:  # noqa: B008 (formulas are immutable)
        result = None
        for power, coefficient in enumerate(self.coefficients):
            if not coefficient.terms:
                continue
            subtract = result is not None and coefficient < 0
            term = (-coefficient if subtract else coefficient).formula()
            if power:
                term *= delta if power == 1 else delta ** number(power)
            result = term if result is None else result - term if subtract else result + term
        return number(0) if result is None else result

    def sympy(self) -> Any:
        """A SymPy expression in ``Symbol("delta")``."""
        import sympy

        def exact(value: Surd) -> Any:
            return sympy.Add(*(sympy.Rational(int(c.p), int(c.q)) * sympy.sqrt(r) for r, c in value.terms))

        return sympy.Add(*(exact(c) * sympy.Symbol("delta") ** power for power, c in enumerate(self.coefficients)))
