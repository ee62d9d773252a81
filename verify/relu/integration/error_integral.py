"""The integral of |network - target|^p, from pieces on which both are polynomials up to a known error."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice

from flint import arb, fmpq, fmpq_mpoly

from verify.arithmetic import Enclosure, ball, precision
from verify.relu.geometry import bernstein
from verify.relu.geometry.polytopes import Affine, Polytope, Simplex, simplex_volume
from verify.relu.geometry.surds import as_fraction
from verify.relu.regional.models import TaylorModel

_MOST_WORK_ON_A_FACE = 5000
_LARGEST_GRAM = 170
_MOST_COEFFICIENTS_IN_A_PIECE = 100_000
_MOST_COEFFICIENTS = 10_000_000


@dataclass(frozen=True)
class ErrorPiece:
    """On the region, the network is within ``slack`` of the sum of the terms, each a product of affine factors."""

    region: Polytope
    terms: tuple[tuple[Affine, ...], ...]
    target: TaylorModel
    slack: fmpq

    @property
    def uncertainty(self) -> fmpq:
        return self.slack + self.target.error

    @property
    def degree(self) -> int:
        return max([self.target.degree, *map(len, self.terms)])

    def error_on(self, simplex: Simplex) -> fmpq_mpoly:
        error = -self.target.on(simplex)
        for term in self.terms:
            factors = [bernstein.linear_form(list(map(factor, simplex))) for factor in term]
            error = bernstein.difference(error, -math.prod(factors[1:], start=factors[0]))
        return error

    def largest_error(self) -> fmpq:
        """A crude bound that needs no triangulation."""
        corners = self.region.vertices
        sizes = [math.prod((max(abs(f(v)) for v in corners) for f in term), start=fmpq(1)) for term in self.terms]
        return sum(sizes, self.slack + self.target.largest)


def real_power(value: arb, exponent: Fraction) -> tuple[arb, arb]:
    """Lower and upper bounds on max(value, 0)^exponent."""
    low, high = (end ** ball(exponent) if end > 0 else arb(0) for end in (value.lower(), value.upper()))
    return low.lower(), high.upper()


@dataclass
class _PowerSum:
    p: Fraction
    exact: fmpq = field(default_factory=fmpq)
    lower: arb = field(default_factory=arb)
    upper: arb = field(default_factory=arb)
    unsettled: list[tuple[fmpq_mpoly, fmpq, fmpq]] = field(default_factory=list)
    work: int = 0

    def add(self, piece: ErrorPiece) -> None:
        if piece.degree < 2 and (self.p.denominator == 1 or _affine_error(piece).is_zero):
            self._add_affine(piece)
        elif self._suits_faces(piece):
            self._add_products(piece)
        else:
            self._add_simplices(piece)

    def _suits_faces(self, piece: ErrorPiece) -> bool:
        """Whether expanding the power is cheaper than triangulating."""
        if self.p % 2 or piece.region.dimension <= 3:
            return False
        table = (self.p + 1) ** sum(map(len, piece.terms))
        expansion = bernstein.term_count(len(piece.terms) + len(piece.target.products()), int(self.p))
        return table * expansion <= _MOST_WORK_ON_A_FACE

    def _add_affine(self, piece: ErrorPiece) -> None:
        error, integral = _affine_error(piece), fmpq(0)
        if not error.is_zero:
            parts = piece.region.split(error) if self.p % 2 else (piece.region,)
            integral = sum((abs(part.integral([error] * int(self.p))) for part in parts if part), integral)
        self._add_near(integral, piece.region.volume if piece.uncertainty else fmpq(0), piece.uncertainty)

    def _add_products(self, piece: ErrorPiece) -> None:
        terms, p = [*((fmpq(-1), term) for term in piece.terms), *piece.target.products()], int(self.p)
        integral = fmpq(0)
        for powers in bernstein.exponents(len(terms), p):
            chosen = [term for term, times in zip(terms, powers, strict=True) for _ in range(times)]
            weight = math.prod(c for c, _ in chosen) * (math.factorial(p) // math.prod(map(math.factorial, powers)))
            integral += weight * piece.region.integral([factor for _, factors in chosen for factor in factors])
        self._add_near(integral, piece.region.volume, piece.uncertainty)

    def _add_simplices(self, piece: ErrorPiece) -> None:
        size = piece.region.dimension + 1
        each = bernstein.term_count(size, piece.degree)
        room = min(_MOST_COEFFICIENTS_IN_A_PIECE, _MOST_COEFFICIENTS - self.work) // each
        simplices = list(islice(piece.region.simplices(), room + 1))
        if len(simplices) > room:
            self.upper += real_power(arb(piece.largest_error()), self.p)[1] * piece.region.volume
            return
        self.work += each * len(simplices)
        is_even = self.p % 2 == 0 and bernstein.term_count(size, piece.degree * int(self.p / 2)) <= _LARGEST_GRAM
        for simplex in simplices:
            error, volume = piece.error_on(simplex), simplex_volume(simplex)
            if is_even:
                self._add_near(bernstein.mean_square(error ** int(self.p / 2)) * volume, volume, piece.uncertainty)
            else:
                self.unsettled.append((error, volume, piece.uncertainty))

    def _add_near(self, integral: fmpq, volume: fmpq, uncertainty: fmpq) -> None:
        """By Minkowski's inequality, the root mean moves by no more than the function does."""
        if not uncertainty:
            self.exact += integral
            return
        low, high = real_power(arb(integral / volume), 1 / self.p)
        self.lower += real_power(low - uncertainty, self.p)[0] * volume
        self.upper += real_power(high + uncertainty, self.p)[1] * volume


def _affine_error(piece: ErrorPiece) -> Affine:
    return sum((term[0] for term in piece.terms), -piece.target.tangent)


def error_integral(pieces: Iterable[ErrorPiece], p: Fraction) -> Enclosure:
    """The integral of the p-th power. Its ends are equal where it is known exactly."""
    result = _PowerSum(p)
    with precision(192):
        for piece in pieces:
            result.add(piece)
        if result.unsettled:
            from verify.relu.integration.subdivision import power_bounds

            low, high = power_bounds(result.unsettled, p)
            result.lower += low
            result.upper += high
    exact = as_fraction(result.exact)
    lower, upper = Enclosure.from_arb(result.lower).lower, Enclosure.from_arb(result.upper).upper
    return Enclosure(exact + max(lower, Fraction(0)), exact + upper)
