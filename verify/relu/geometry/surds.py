"""Sums of rationals times square roots: the numbers that strip volumes are."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from flint import arb, fmpq, fmpz

from verify.arithmetic import Enclosure, precision
from verify.formula import Expr, number, sqrt, to_fmpq

RationalLike = int | Fraction | fmpq
_TRIAL_DIVISION_BITS = 15


def as_fraction(value: RationalLike) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


@lru_cache(maxsize=4096)
def split_square(value: int) -> tuple[int, int]:
    """(a, r) with value = a^2 r. A large square factor may stay in r: nothing relies on its absence."""
    outside = 1
    for factor, power in fmpz(value).factor_smooth(_TRIAL_DIVISION_BITS):
        outside *= math.isqrt(int(factor)) ** power if factor.is_square() else int(factor) ** (power // 2)
    return outside, value // outside**2


def multiply_roots(first: int, second: int) -> tuple[int, int]:
    """(a, r) with sqrt(first) sqrt(second) = a sqrt(r)."""
    common = math.gcd(first, second)
    return common, first * second // common**2


class Surd:
    """An exact number, the sum of coefficient * sqrt(radicand) over ``terms``.

    >>> value = (1 + Surd.root(2)) * (1 + Surd.root(8))
    >>> value, value > 9, value - 3 * Surd.root(2) == 5
    (5 + 3*sqrt(2), True, True)
    """

    __slots__ = ("terms",)

    def __init__(self, terms: Iterable[tuple[int, fmpq]] = ()) -> None:
        merged: dict[int, fmpq] = {}
        for radicand, coefficient in terms:
            merged[radicand] = merged[radicand] + coefficient if radicand in merged else coefficient
        self.terms = tuple([term for term in merged.items() if term[1]])

    @staticmethod
    def of(value: Surd | RationalLike) -> Surd:
        return value if isinstance(value, Surd) else Surd([(1, to_fmpq(value))])

    @staticmethod
    def root(value: RationalLike) -> Surd:
        if value == 0:
            return Surd()
        outside, radicand = split_square(int(value.numerator * value.denominator))
        return Surd([(radicand, fmpq(outside, value.denominator))])

    @staticmethod
    def total(parts: Iterable[Surd]) -> Surd:
        return Surd(term for part in parts for term in part.terms)

    def __add__(self, other: Surd | RationalLike) -> Surd:
        return Surd(self.terms + Surd.of(other).terms)

    def __mul__(self, other: Surd | RationalLike) -> Surd:
        if not isinstance(other, Surd):
            factor = to_fmpq(other)
            return Surd([(radicand, coefficient * factor) for radicand, coefficient in self.terms])
        products = ((multiply_roots(r, s), a * b) for r, a in self.terms for s, b in other.terms)
        return Surd((radicand, outside * coefficient) for (outside, radicand), coefficient in products)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Surd:
        return self * -1

    def __sub__(self, other: Surd | RationalLike) -> Surd:
        return self + -other

    def __rsub__(self, other: RationalLike) -> Surd:
        return -self + other

    def __eq__(self, other: object) -> bool:
        return (self - other).sign() == 0 if isinstance(other, Surd | RationalLike) else NotImplemented

    def __lt__(self, other: Surd | RationalLike) -> bool:
        return (self - other).sign() < 0

    def __le__(self, other: Surd | RationalLike) -> bool:
        return (self - other).sign() <= 0

    def __gt__(self, other: Surd | RationalLike) -> bool:
        return (self - other).sign() > 0

    def __ge__(self, other: Surd | RationalLike) -> bool:
        return (self - other).sign() >= 0

    def __float__(self) -> float:
        return float(self.ball(53))

    def __repr__(self) -> str:
        parts = [_term_text(*term) for term in sorted(self.terms)]
        return " + ".join(parts).replace("+ -", "- ") or "0"

    def __reduce__(self) -> tuple[type[Surd], tuple[object, ...]]:
        return Surd, (self.terms,)

    @property
    def rational(self) -> Fraction | None:
        """The value, if it has no root in it."""
        if any(radicand != 1 for radicand, _ in self.terms):
            return None
        return as_fraction(self.terms[0][1] if self.terms else 0)

    def reciprocal(self) -> Surd | None:
        """One over the number, if it is a single term."""
        return Surd((r, 1 / (r * coefficient)) for r, coefficient in self.terms) if len(self.terms) == 1 else None

    def sign(self) -> int:
        if len(self.terms) == 1:
            return 1 if self.terms[0][1] > 0 else -1
        value = self.ball(1)
        return (value > 0) - (value < 0)

    def ball(self, bits: int) -> arb:
        """The value with this many correct bits, or exactly zero."""
        terms, first_try = self.terms, bits + 64
        working = first_try
        while terms:
            with precision(working):
                value = sum((arb(radicand).sqrt() * coefficient for radicand, coefficient in terms), arb(0))
            if value.rel_accuracy_bits() > bits:
                return value
            if working == 8 * first_try:
                terms = _independent(terms)
            working *= 2
        return arb(0)

    def enclosure(self, digits: int = 15) -> Enclosure:
        exact = self.rational
        return Enclosure.from_arb(self.ball(4 * digits + 16)) if exact is None else Enclosure(exact, exact)

    def formula(self) -> Expr:
        result = None
        for radicand, coefficient in sorted(self.terms):
            size = as_fraction(coefficient if result is None else abs(coefficient))
            term = number(size) if radicand == 1 else sqrt(radicand) if size == 1 else size * sqrt(radicand)
            result = term if result is None else result + term if coefficient > 0 else result - term
        return number(0) if result is None else result


def _independent(terms: tuple[tuple[int, fmpq], ...]) -> tuple[tuple[int, fmpq], ...]:
    """Merge roots whose ratio is rational. The rest are linearly independent, so their sum is not zero."""
    kept: list[int] = []
    rewritten = []
    for radicand, coefficient in terms:
        partner = next((other for other in kept if fmpz(other * radicand).is_square()), radicand)
        if partner == radicand:
            kept.append(radicand)
        rewritten.append((partner, coefficient * fmpq(math.isqrt(partner * radicand), partner)))
    return Surd(rewritten).terms


def _term_text(radicand: int, coefficient: fmpq) -> str:
    if radicand == 1:
        return str(coefficient)
    factor = {"1": "", "-1": "-"}.get(str(coefficient.p), f"{coefficient.p}*")
    return f"{factor}sqrt({radicand})" + (f"/{coefficient.q}" if coefficient.q != 1 else "")
