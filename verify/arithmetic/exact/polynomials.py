"""Sparse polynomials over Q in atoms. The only relations applied here are those of roots, such as sqrt(u)^2 = u."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any, Self
from weakref import WeakValueDictionary

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.arithmetic.base import Unresolved

Exponent = int | Fraction
Monomial = tuple[tuple["Atom", Exponent], ...]  # positive exponents, in the atoms' order
Factors = tuple[tuple["Polynomial", int], ...]

MAX_PRODUCT = 40_000  # pairs of terms in one multiplication
MAX_BITS = 200_000  # of one coefficient
_MAX_FLINT_DEGREE = 300
_MAX_FACTORED_TERMS = 400
_MAX_FACTORED_DEGREE = 60

_atoms: WeakValueDictionary[tuple[Any, ...], Atom] = WeakValueDictionary()


class TooLarge(Unresolved):
    """The exact form would be too large to be worth computing."""


class Atom:
    """A value that is treated as an unknown. Equal atoms are one object, and their order depends on content alone.

    Attributes:
        kind: "variable", "pi", "root", a function's name, and so on.
        arguments: Forms, or one formula for a variable and for what is kept as written.
        cycle: A pair (n, p) with atom^n = p, by which higher powers are lowered.
    """

    kind: str
    arguments: tuple[Any, ...]
    cycle: tuple[int, Polynomial] | None
    variables: frozenset[str]
    order: tuple[int, str]

    def __new__(cls, kind: str, *arguments: Any, cycle: tuple[int, Polynomial] | None = None) -> Self:
        atom = _atoms.get((kind, *arguments))
        if atom is None:
            atom = _atoms[kind, *arguments] = object.__new__(cls)
            atom.kind, atom.arguments, atom.cycle = kind, arguments, cycle
            atom.variables = frozenset().union(*(argument.variables for argument in arguments))
            depth = max((argument.depth for argument in arguments), default=0)
            text = " ".join([kind, *map(repr, arguments)])
            atom.order = (depth, text if len(text) < 80 else f"{kind} {blake2b(text.encode()).hexdigest()[:32]}")
        return atom  # type: ignore[return-value]

    def __repr__(self) -> str:
        return f"<{self.order[1]}>"

    def __lt__(self, other: Atom) -> bool:
        return self.order < other.order


class Polynomial:
    """An immutable sum of terms."""

    def __init__(self, terms: Mapping[Monomial, fmpq]) -> None:
        self.terms = terms

    @staticmethod
    def constant(value: fmpq | int) -> Polynomial:
        return Polynomial({(): fmpq(value)} if value else {})

    @staticmethod
    def of(atom: Atom, exponent: Exponent = 1) -> Polynomial:
        return _lowered({atom: exponent})

    @staticmethod
    def sum(terms: Iterable[tuple[Monomial, fmpq]]) -> Polynomial:
        total: dict[Monomial, fmpq] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        return Polynomial({monomial: coefficient for monomial, coefficient in total.items() if coefficient})

    @cached_property
    def sorted_terms(self) -> list[tuple[Monomial, fmpq]]:
        """The leading term first."""
        return sorted(self.terms.items(), key=lambda term: term[0][::-1], reverse=True)

    @cached_property
    def atoms(self) -> list[Atom]:
        return sorted({atom for monomial in self.terms for atom, _ in monomial})

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(atom.variables for atom in self.atoms))

    @property
    def rational(self) -> fmpq | None:
        return fmpq(0) if not self.terms else self.terms.get(()) if len(self.terms) == 1 else None

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset((monomial, value.p, value.q) for monomial, value in self.terms.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __repr__(self) -> str:
        return repr(self.sorted_terms)

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial.sum([*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Polynomial:
        return Polynomial({monomial: -coefficient for monomial, coefficient in self.terms.items()})

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def scaled(self, factor: fmpq) -> Polynomial:
        if factor == 1:
            return self
        return Polynomial({monomial: factor * value for monomial, value in self.terms.items()} if factor else {})

    def __mul__(self, other: Polynomial) -> Polynomial:
        if len(self.terms) * len(other.terms) > MAX_PRODUCT or self.bits + other.bits > MAX_BITS:
            raise TooLarge("the exact form grows too large")
        for one, rest in ((self, other), (other, self)):
            if (factor := one.rational) is not None:
                return rest.scaled(factor)
        return Polynomial.sum(
            (monomial, a * b * c)
            for left, a in self.terms.items()
            for right, b in other.terms.items()
            for monomial, c in _monomial_product(left, right).terms.items()
        )

    def __pow__(self, exponent: int) -> Polynomial:
        if exponent < 2:
            return self if exponent else UNIT
        if exponent.bit_length() > 64 or (len(self.terms) > 1 and self.variables and exponent > _MAX_FLINT_DEGREE):
            raise TooLarge("the exponent is too large to expand")
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    @cached_property
    def bits(self) -> int:
        return max((value.height_bits() for value in self.terms.values()), default=0)

    @cached_property
    def primitive(self) -> tuple[fmpq, Polynomial]:
        """A rational, times a polynomial with coprime whole coefficients and a positive leading one."""
        if not self.terms:
            return fmpq(0), UNIT
        content = fmpq(0)
        for value in self.terms.values():
            content = content.gcd(value)
        content *= 1 if self.sorted_terms[0][1] > 0 else -1
        return content, self.scaled(1 / content)

    @cached_property
    def common_monomial(self) -> dict[Atom, Exponent]:
        first, *rest = (dict(monomial) for monomial in self.terms or [()])
        lowest = {atom: min([power, *(other.get(atom, 0) for other in rest)]) for atom, power in first.items()}
        return {atom: power for atom, power in lowest.items() if power}

    def without(self, common: Mapping[Atom, Exponent]) -> Polynomial:
        """The quotient by a monomial that divides every term."""
        return Polynomial(
            {monomial_of({a: n - common.get(a, 0) for a, n in m}): value for m, value in self.terms.items()}
        )

    def by_powers_of(self, atom: Atom) -> dict[Exponent, Polynomial]:
        groups: dict[Exponent, dict[Monomial, fmpq]] = {}
        for monomial, value in self.terms.items():
            powers = dict(monomial)
            groups.setdefault(powers.pop(atom, 0), {})[tuple(powers.items())] = value
        return {power: Polynomial(terms) for power, terms in groups.items()}


NOTHING, UNIT = Polynomial.constant(0), Polynomial.constant(1)


def to_fmpq(value: Exponent) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def from_fmpq(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def monomial_of(powers: Mapping[Atom, Exponent]) -> Monomial:
    return tuple(sorted((atom, int(n) if n.denominator == 1 else n) for atom, n in powers.items() if n))


@lru_cache(maxsize=50_000)
def _monomial_product(left: Monomial, right: Monomial) -> Polynomial:
    powers = dict(left)
    for atom, power in right:
        powers[atom] = powers.get(atom, 0) + power
    return _lowered(powers)


def _lowered(powers: dict[Atom, Exponent]) -> Polynomial:
    released = []
    for atom, power in powers.items():
        if atom.cycle and power >= atom.cycle[0]:
            turns, powers[atom] = divmod(power, atom.cycle[0])
            released.append(atom.cycle[1] ** int(turns))
    return math.prod(released, start=Polynomial({monomial_of(powers): fmpq(1)}))


class Generators:
    """Carries polynomials to FLINT and back. A generator stands for a root of its atom that clears all exponents."""

    def __init__(self, *polynomials: Polynomial) -> None:
        powers = [pair for polynomial in polynomials for monomial in polynomial.terms for pair in monomial]
        self.roots = dict.fromkeys(sorted({atom for atom, _ in powers}, reverse=True), 1)
        for atom, power in powers:
            self.roots[atom] = math.lcm(self.roots[atom], power.denominator)
        self.degree = max((power * self.roots[atom] for atom, power in powers), default=0)
        self._context = fmpq_mpoly_ctx.get(("a", max(len(self.roots), 1)), "lex")

    def to_flint(self, polynomial: Polynomial) -> fmpq_mpoly:
        def exponents(powers: dict[Atom, Exponent]) -> tuple[int, ...]:
            return tuple(int(powers.get(atom, 0) * root) for atom, root in self.roots.items()) or (0,)

        return self._context.from_dict({exponents(dict(m)): value for m, value in polynomial.terms.items()})

    def from_flint(self, polynomial: fmpq_mpoly) -> Polynomial:
        def term(exponents: tuple[int, ...]) -> Polynomial:
            pairs = zip(self.roots.items(), exponents, strict=False)
            return _lowered({a: int(n) if root == 1 else Fraction(int(n), root) for (a, root), n in pairs if n})

        return Polynomial.sum(
            pair for exponents, value in polynomial.terms() for pair in term(exponents).scaled(value).terms.items()
        )


@lru_cache(maxsize=10_000)
def cancelled(one: Polynomial, other: Polynomial) -> tuple[Polynomial, Polynomial]:
    """Both, divided by a common factor."""
    shared = {atom: min(n, other.common_monomial.get(atom, 0)) for atom, n in one.common_monomial.items()}
    if any(shared.values()):
        one, other = one.without(shared), other.without(shared)
    if len(one.terms) < 2 or len(other.terms) < 2 or (flint := Generators(one, other)).degree > _MAX_FLINT_DEGREE:
        return one, other
    a, b = flint.to_flint(one), flint.to_flint(other)
    common = a.gcd(b)
    return (one, other) if common.is_one() else (flint.from_flint(a / common), flint.from_flint(b / common))


def divided(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """A quotient and a remainder."""
    flint = Generators(top, bottom)
    if flint.degree > _MAX_FACTORED_DEGREE:
        return NOTHING, top
    quotient, remainder = divmod(flint.to_flint(top), flint.to_flint(bottom))
    return flint.from_flint(quotient), flint.from_flint(remainder)


@lru_cache(maxsize=10_000)
def factored(polynomial: Polynomial) -> tuple[fmpq, Factors]:
    """A rational and primitive factors. Large polynomials are left whole."""
    common = polynomial.common_monomial
    content, rest = polynomial.without(common).primitive
    found = [(Polynomial.of(a), int(n)) if n.denominator == 1 else (Polynomial.of(a, n), 1) for a, n in common.items()]
    if rest == UNIT:
        return content, tuple(found)
    is_linear = all(sum(n for _, n in m) in (0, 1) and len(m) < 2 for m in rest.terms)
    if is_linear or len(rest.terms) > _MAX_FACTORED_TERMS or (flint := Generators(rest)).degree > _MAX_FACTORED_DEGREE:
        return content, (*found, (rest, 1))
    lead, pieces = flint.to_flint(rest).factor()
    for piece, power in pieces:
        scale, shape = flint.from_flint(piece).primitive
        lead *= scale**power
        found.append((shape, int(power)))
    return content * lead, tuple(found)
