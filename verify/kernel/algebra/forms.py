"""Quotients of polynomials in atoms, and their way back to formulas."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from operator import mul

from flint import fmpq

from verify.kernel.algebra.factoring import Factors, cancelled, divided, factored
from verify.kernel.algebra.polynomials import MAX_BITS, UNIT, Atom, Exponent, Monomial, Polynomial, TooLarge
from verify.kernel.caching import cached_property
from verify.kernel.numbers.arithmetic import Undefined
from verify.kernel.terms.building import ONE, ZERO, E, exp, pi, sqrt
from verify.kernel.terms.rationals import from_fmpq, to_fmpq
from verify.kernel.terms.tree import Expr, apply, number


@dataclass(frozen=True)
class Form:
    """A formula's exact value, in lowest terms.

    >>> (Form.number(1) / Form.number(3) + Form.number(1)).rational
    Fraction(4, 3)
    """

    top: Polynomial
    bottom: Polynomial = UNIT

    @staticmethod
    def number(value: Fraction | int | fmpq) -> Form:
        return Form(Polynomial.constant(value if isinstance(value, fmpq) else to_fmpq(value)))

    @staticmethod
    def atom(kind: str, *arguments: object, cycle: tuple[int, Polynomial] | None = None) -> Form:
        return Form(Polynomial.of(Atom(kind, *arguments, cycle=cycle)))

    @staticmethod
    @lru_cache(maxsize=10_000)
    def quotient(top: Polynomial, bottom: Polynomial) -> Form:
        # Roots move to the numerator. Each divides the denominator, so it is not zero.
        while roots := [(atom, power) for atom, power in bottom.common_monomial.items() if atom.cycle]:
            atom, power = roots[-1]
            complement = Polynomial.of(atom, atom.cycle[0] - power)  # type: ignore[index]
            top, bottom = top * complement, bottom * complement
        if not bottom.terms:
            raise Undefined("division by zero")
        if len(bottom.terms) * bottom.bits > _LARGEST_DENOMINATOR:
            raise TooLarge("the common denominator grows too large")
        if top.terms and bottom.rational is None:
            top, bottom = cancelled(top, bottom)
        content, bottom = bottom.primitive
        return Form(top.scaled(1 / content), bottom if top.terms else UNIT)

    @staticmethod
    def sum(forms: Iterable[Form]) -> Form:
        return reduce(Form.__add__, forms, NOUGHT)

    @staticmethod
    def product(forms: Iterable[Form]) -> Form:
        return reduce(mul, forms, UNITY)

    @property
    def is_polynomial(self) -> bool:
        return self.bottom is UNIT or self.bottom == UNIT

    @property
    def is_nought(self) -> bool:
        return not self.top.terms

    @property
    def rational(self) -> Fraction | None:
        """The value, if the form is a plain number."""
        value = self.top.rational
        return from_fmpq(value) if value is not None and self.is_polynomial else None

    @property
    def variables(self) -> frozenset[str]:
        return self.top.variables | self.bottom.variables

    @property
    def atoms(self) -> list[Atom]:
        return sorted({*self.top.atoms, *self.bottom.atoms})

    @property
    def depth(self) -> int:
        return 2 + max((atom.order[0] for atom in self.atoms), default=0)

    @property
    def lone_atom(self) -> tuple[Atom, Exponent] | None:
        """The atom and its exponent, if the form is nothing more."""
        if self.is_polynomial and len(self.top.terms) == 1:
            ((monomial, coefficient),) = self.top.terms.items()
            if coefficient == 1 and len(monomial) == 1:
                return monomial[0]
        return None

    @property
    def leads_negative(self) -> bool:
        """Picks one of u and -u, to be the argument of odd and even functions."""
        return bool(self.top.primitive[0] < 0)

    @cached_property
    def parts(self) -> list[tuple[Fraction, Form]]:
        """The form as a sum of rational multiples of simpler ones, each defined wherever it is."""
        whole, rest = (self.top, None) if self.is_polynomial else divided(self.top, self.bottom)
        found = [(from_fmpq(value), Form(Polynomial({m: fmpq(1)}))) for m, value in whole.sorted_terms]
        for monomial, value in rest.sorted_terms if rest else ():
            found.append((from_fmpq(value), Form.quotient(Polynomial({monomial: fmpq(1)}), self.bottom)))
        return found

    @cached_property
    def factors(self) -> tuple[fmpq, Factors]:
        """A rational and primitive factors; those of the denominator have negative powers."""
        (above, upper), (below, lower) = factored(self.top), factored(self.bottom)
        return above / below, (*upper, *((piece, -power) for piece, power in lower))

    def __add__(self, other: Form) -> Form:
        if self.bottom == other.bottom:
            total = self.top + other.top
            return Form(total) if self.is_polynomial else Form.quotient(total, self.bottom)
        mine, theirs = cancelled(self.bottom, other.bottom)
        return Form.quotient(self.top * theirs + other.top * mine, self.bottom * theirs)

    def __neg__(self) -> Form:
        return Form(-self.top, self.bottom)

    def __sub__(self, other: Form) -> Form:
        return self + -other

    def __mul__(self, other: Form) -> Form:
        if self.is_polynomial and other.is_polynomial:
            return Form(self.top * other.top)
        return Form.quotient(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Form) -> Form:
        return Form.quotient(self.top * other.bottom, self.bottom * other.top)

    def __pow__(self, exponent: int) -> Form:
        top, bottom = self.top ** abs(exponent), self.bottom ** abs(exponent)
        return Form.quotient(top, bottom) if exponent >= 0 else Form.quotient(bottom, top)

    def scaled(self, factor: Fraction | int) -> Form:
        return Form(self.top.scaled(to_fmpq(factor)), self.bottom) if factor else NOUGHT

    def __repr__(self) -> str:
        return f"{self.top}/{self.bottom}"

    def to_expr(self) -> Expr:
        """A formula with this value, defined wherever the atoms are and the denominator is not zero."""
        top = _polynomial_expr(self.top)
        return top if self.is_polynomial else top / _polynomial_expr(self.bottom)


NOUGHT, UNITY, HALF = Form.number(0), Form.number(1), Form.number(Fraction(1, 2))
PI = Form.atom("pi")
_LONGEST_CHAIN = 32
_LARGEST_DENOMINATOR = MAX_BITS  # terms times bits


def odd_atom(kind: str, value: Form) -> Form:
    """An odd function, of which nothing else is known."""
    return NOUGHT if value.is_nought else -Form.atom(kind, -value) if value.leads_negative else Form.atom(kind, value)


@lru_cache(maxsize=10_000)
def _polynomial_expr(polynomial: Polynomial) -> Expr:
    terms = sorted(polynomial.sorted_terms, key=lambda term: term[1] < 0)
    chains = [_chain(terms[start : start + _LONGEST_CHAIN]) for start in range(0, len(terms), _LONGEST_CHAIN)]
    return reduce(Expr.__add__, chains) if chains else ZERO


def _chain(terms: list[tuple[Monomial, fmpq]]) -> Expr:
    result = _term(*terms[0])
    for monomial, value in terms[1:]:
        result = result + _term(monomial, value) if value > 0 else result - _term(monomial, -value)
    return result


def _term(monomial: Monomial, value: fmpq) -> Expr:
    if not monomial:
        return number(from_fmpq(value))
    powers = [atom_expr(atom, power) for atom, power in monomial]
    product = reduce(mul, powers if abs(value.p) == 1 else [number(int(value.p)), *powers])
    product = -product if value.p == -1 else product
    return product if value.q == 1 else product / int(value.q)


@lru_cache(maxsize=10_000)
def atom_expr(atom: Atom, power: Exponent = 1) -> Expr:
    """The formula for a power of an atom."""
    if atom.kind == "exp":
        return _exponential(atom.arguments[0].scaled(power))
    if atom.kind in ("variable", "written"):
        base = atom.arguments[0]
    elif atom.kind == "root":
        base = atom.arguments[0].to_expr()
    elif atom.kind == "parity":
        base = apply("cos", pi * atom.arguments[0].to_expr())
    else:
        base = Expr(atom.kind, tuple(argument.to_expr() for argument in atom.arguments))
    return base if power == 1 else sqrt(base) if power * 2 == 1 else base ** number(power)


def _exponential(growth: Form) -> Expr:
    for atom, power in growth.top.common_monomial.items():
        if atom.kind == "log" and power == 1:
            exponent = Form(growth.top.without({atom: 1}), growth.bottom)
            return apply("pow", atom.arguments[0].to_expr(), exponent.to_expr())
    exponent_expr = growth.to_expr()
    return E if exponent_expr is ONE else exp(exponent_expr)
