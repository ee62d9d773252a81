"""Expansions with rigorous remainders, valid for 0 < t <= width.

A germ is a short sum of coefficients times monomials t^a L^b exp(...), where L = -log t. A remainder is a term whose
coefficient is a ball. The order of terms only steers what is kept: every bound goes through `Germs.largest`.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from flint import arb, fmpq

from verify.kernel.germs.coefficients import Coefficient, Taylor, ball, of_power, power, vanishes
from verify.kernel.rejection import Rejected
from verify.kernel.terms.rationals import to_fmpq

Exponent: TypeAlias = int | Fraction
Scale: TypeAlias = tuple[Exponent, Exponent]  # t^a L^b
Monomial: TypeAlias = tuple[Exponent, Exponent, tuple[tuple[Scale, Coefficient], ...]]  # t^a L^b exp(sum c * scale)
Term: TypeAlias = tuple[Monomial, Coefficient]
Germ: TypeAlias = list[Term]  # largest first

UNIT: Monomial = (0, 0, ())
LOGARITHM: Scale = (0, 1)
_MOST_MULTIPLIED = 32  # higher powers take the binomial series


class Cancelled(Rejected):
    """The leading term has no known sign. More bits may help if it is ``exact``, and otherwise more terms."""

    def __init__(self, *, exact: bool) -> None:
        super().__init__("the expansion has no leading term of known sign")
        self.exact = exact


def product(m: Monomial, n: Monomial) -> Monomial:
    if not (m[2] and n[2]):
        return m[0] + n[0], m[1] + n[1], m[2] or n[2]
    rates = dict(m[2])
    for scale, rate in n[2]:
        rates[scale] = rates.get(scale, 0) + rate
    return m[0] + n[0], m[1] + n[1], tuple((s, rates[s]) for s in sorted(rates) if not vanishes(rates[s]))


def raised(m: Monomial, exponent: Exponent) -> Monomial:
    a, b = (int(part) if part.denominator == 1 else part for part in (m[0] * exponent, m[1] * exponent))
    return a, b, tuple((scale, rate * to_fmpq(exponent)) for scale, rate in m[2])


def in_order(monomials: Iterable[Monomial]) -> list[Monomial]:
    """From the largest to the smallest as t tends to 0."""
    listed = list(monomials)
    scales = sorted({LOGARITHM, *(scale for m in listed for scale, _ in m[2])}, key=lambda s: (s[0], -s[1]))

    def smallness(m: Monomial) -> tuple[float | Exponent, ...]:
        if not m[2]:
            return *(m[0] if scale == LOGARITHM else 0 for scale in scales), -m[1]
        rates = {scale: float(ball(rate)) for scale, rate in m[2]}
        return *((m[0] if scale == LOGARITHM else 0) - rates.get(scale, 0) for scale in scales), -m[1]

    return sorted(listed, key=smallness)


def parts(u: Germ) -> tuple[Germ, Coefficient, Germ]:
    """The terms that grow, the constant term, and the terms that vanish."""
    terms = dict(u)
    order = in_order({**terms, UNIT: None})
    place = order.index(UNIT)
    return [(m, terms[m]) for m in order[:place]], terms.get(UNIT, fmpq(0)), [(m, terms[m]) for m in order[place + 1 :]]


def lifted(value: Coefficient) -> Germ:
    return [] if vanishes(value) else [(UNIT, value)]


def scaled(u: Germ, factor: Coefficient, monomial: Monomial = UNIT) -> Germ:
    return [(product(m, monomial), c * factor) for m, c in u]


class Germs:
    """Arithmetic on germs of at most ``length`` terms, for a width of at most 1/4."""

    def __init__(self, width: fmpq, length: int) -> None:
        self.length = length
        self.least_log = -arb(width).log()
        self._largest: dict[Monomial, arb] = {}

    def largest(self, m: Monomial) -> arb:
        """An upper bound of the monomial."""
        if m not in self._largest:
            bound = self._log_bound(m).exp().upper()
            if not bound.is_finite():
                raise Rejected("a term is too large to bound")
            self._largest[m] = bound
        return self._largest[m]

    def _log_bound(self, m: Monomial) -> arb:
        a, b, start = to_fmpq(m[0]), to_fmpq(m[1]), self.least_log
        if not m[2]:
            if a < 0 or (a == 0 and b > 0):
                raise Rejected("a term is unbounded")
            peak = start.max(arb(b / a)) if b > 0 else start
            return b * peak.log() - a * peak
        # log L lies under its tangent at the start, which leaves a sum of growing scales with a negative leader.
        slope, offset = (b / start, b * (start.log() - 1)) if b > 0 else (arb(0), b * start.log())
        rates: dict[Monomial, arb] = {(*scale, ()): -ball(rate) for scale, rate in m[2]}
        rates[(*LOGARITHM, ())] = rates.get((*LOGARITHM, ()), arb(0)) + a - slope
        decay = [(scale, rates[scale]) for scale in in_order(rates)]
        least = self._least_ratio(decay)
        if not least > 0:
            raise Rejected("an exponential term may be unbounded")
        return offset - least / self.largest(raised(decay[0][0], -1))

    def _least_ratio(self, u: Germ) -> arb:
        """A lower bound of the germ divided by its first monomial, by Horner's rule."""
        least = ball(u[-1][1])
        for (m, c), (smaller, _) in zip(u[-2::-1], u[:0:-1], strict=True):
            least = ball(c) if least >= 0 else ball(c) + least.lower() * self.largest(product(smaller, raised(m, -1)))
        return least

    def sign(self, u: Germ) -> int:
        """The sign that the germ has throughout."""
        if not u:
            return 0
        guess = self.leading_sign(u)
        if not self._least_ratio([(m, ball(c) * guess) for m, c in u]) > 0:
            raise Rejected("the leading term does not outweigh the others on this width")
        return guess

    @staticmethod
    def leading_sign(u: Germ) -> int:
        leader = ball(u[0][1]) if u else arb(0)
        if not (leader > 0 or leader < 0):
            raise Cancelled(exact=bool(u) and not isinstance(u[0][1], arb))
        return 1 if leader > 0 else -1

    def values(self, u: Germ) -> arb:
        """A ball that holds every value of the germ."""
        return sum((ball(c) if m == UNIT else (ball(c) * self.largest(m)).union(0) for m, c in u), arb(0))

    def total(self, terms: Iterable[Term]) -> Germ:
        sums: dict[Monomial, Coefficient] = {}
        for m, c in terms:
            sums[m] = sums[m] + c if m in sums else c
        u = [(m, sums[m]) for m in in_order(sums) if not vanishes(sums[m])]
        last = next((i for i, (_, c) in enumerate(u[: self.length]) if isinstance(c, arb)), self.length)
        if last + 1 >= len(u):
            return u
        inverse = raised(u[last][0], -1)
        return [*u[:last], (u[last][0], self.values([(product(m, inverse), c) for m, c in u[last:]]))]

    def add(self, u: Germ, v: Germ) -> Germ:
        return self.total(u + v)

    def subtract(self, u: Germ, v: Germ) -> Germ:
        return self.total(u + scaled(v, -1))

    def multiply(self, u: Germ, v: Germ) -> Germ:
        return self.total((product(m, n), c * d) for m, c in u for n, d in v)

    def compose(self, taylor: Taylor, centre: Coefficient, step: Germ) -> Germ:
        """The function at ``centre + step``, by Taylor's theorem with Lagrange's remainder."""
        if not step:
            return lifted(taylor(centre, 1)[0])
        reach = ball(centre) + self.values(step).union(0)
        result = lifted(ball(taylor(reach, self.length + 1)[-1]))
        for coefficient in reversed(taylor(centre, self.length)):
            result = self.total([*((product(m, n), c * d) for m, c in result for n, d in step), (UNIT, coefficient)])
        return result

    def relative(self, u: Germ) -> Germ:
        """h, where the germ is its first term times 1 + h."""
        self.leading_sign(u)
        return scaled(u[1:], power(u[0][1], fmpq(-1)), raised(u[0][0], -1))

    def power(self, u: Germ, exponent: Exponent) -> Germ:
        if exponent.denominator == 1 and 0 <= exponent <= _MOST_MULTIPLIED:
            result = lifted(fmpq(1))
            for bit in f"{int(exponent):b}":
                result = self.multiply(result, result)
                result = self.multiply(result, u) if bit == "1" else result
            return result
        if not u and exponent > 0:
            return []
        rest = self.compose(partial(of_power, to_fmpq(exponent)), fmpq(1), self.relative(u))
        return scaled(rest, power(u[0][1], to_fmpq(exponent)), raised(u[0][0], exponent))

    def divide(self, u: Germ, v: Germ) -> Germ:
        return self.multiply(u, self.power(v, -1))
