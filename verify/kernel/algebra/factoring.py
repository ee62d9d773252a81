"""Common factors, division and factoring of polynomials in atoms, by FLINT. Large ones are left as they are."""

import math
from collections import Counter
from fractions import Fraction
from functools import lru_cache

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.algebra.polynomials import NOTHING, UNIT, Atom, Exponent, Polynomial, lowered

Factors = tuple[tuple[Polynomial, int], ...]

_MAX_CANCELLED_DEGREE = 300
_MAX_DEGREE = 60
_MAX_TERMS = 400
_MAX_GENERATORS = 24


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
            return lowered({a: int(n) if root == 1 else Fraction(int(n), root) for (a, root), n in pairs if n})

        return Polynomial.sum(
            pair for exponents, value in polynomial.terms() for pair in term(exponents).scaled(value).terms.items()
        )


@lru_cache(maxsize=10_000)
def cancelled(one: Polynomial, other: Polynomial) -> tuple[Polynomial, Polynomial]:
    """Both, divided by a common factor."""
    shared = {atom: min(n, other.common_monomial.get(atom, 0)) for atom, n in one.common_monomial.items()}
    if any(shared.values()):
        one, other = one.without(shared), other.without(shared)
    if len(one.terms) < 2 or len(other.terms) < 2 or (flint := Generators(one, other)).degree > _MAX_CANCELLED_DEGREE:
        return one, other
    a, b = flint.to_flint(one), flint.to_flint(other)
    common = a.gcd(b)
    return (one, other) if common.is_one() else (flint.from_flint(a / common), flint.from_flint(b / common))


def divided(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """A quotient and a remainder."""
    flint = Generators(top, bottom)
    if flint.degree > _MAX_DEGREE and len(bottom.terms) > 1:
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
    if _is_irreducible(rest) or len(rest.terms) > _MAX_TERMS or len(rest.atoms) > _MAX_GENERATORS:
        return content, (*found, (rest, 1))
    if (flint := Generators(rest)).degree > _MAX_DEGREE:
        return content, (*found, (rest, 1))
    lead, pieces = flint.to_flint(rest).factor()
    for piece, power in pieces:
        scale, shape = flint.from_flint(piece).primitive
        lead *= scale**power
        found.append((shape, int(power)))
    return content * lead, tuple(found)


def _is_irreducible(polynomial: Polynomial) -> bool:
    """Whether an atom occurs just once, to the first power. The terms share no factor, so then nothing divides it."""
    pairs = [pair for monomial in polynomial.terms for pair in monomial]
    counts = Counter(atom for atom, _ in pairs)
    return any(counts[atom] == power == 1 for atom, power in pairs)
