"""A function just to one side of a point, as a sum of rational powers of the distance t with a bounded rest.

This is what decides limits and one-sided derivatives where a formula is not analytic: sin(x)/x, |x|^(5/2), x^3 log|x|.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import arb, arb_poly

from verify.arithmetic import Unresolved, ball, hull
from verify.formula import Expr, log, number
from verify.targets.taylor import X, sign_of, taylor

Order = Fraction | float  # the only float is infinity, for no rest at all

_NIL = Fraction(0)
_LOG_LOSS = Fraction(1, 64)  # log t is bounded by a multiple of t^-this


@dataclass(frozen=True)
class PowerGerm:
    """``sum(c t^a) + t^order r(t)`` on 0 < t <= reach, where r stays in the ball ``rest``.

    The derivative of order j of the last part is O(t^(order - j loss)); ``loss`` exceeds 1 for sin(1/t) and its like.
    At most ``size`` terms are kept, in rising order. ``doubt`` names what the rest hides, for messages.
    """

    reach: Fraction
    size: int
    terms: Mapping[Fraction, arb]
    order: Order = math.inf
    rest: arb = arb(0)  # noqa: RUF009
    loss: Fraction = Fraction(1)
    doubt: str = ""

    @property
    def valuation(self) -> Order:
        return next(iter(self.terms), self.order)

    def constant(self, value: arb) -> PowerGerm:
        return PowerGerm(self.reach, self.size, {} if value.is_zero() else {_NIL: value})

    def bounded_by(self, order: Order, rest: arb) -> PowerGerm:
        return replace(self, terms={}, order=order, rest=rest)

    def without(self, exponent: Fraction) -> PowerGerm:
        return replace(self, terms={a: c for a, c in self.terms.items() if a != exponent})

    def shifted(self, exponent: Fraction) -> PowerGerm:
        """Times t^exponent."""
        return replace(self, terms={a + exponent: c for a, c in self.terms.items()}, order=self.order + exponent)

    def scaled(self, factor: arb | int) -> PowerGerm:
        return self * self.constant(arb(factor))

    def range(self, exponent: Order = _NIL) -> arb:
        """The values of the germ over t^exponent, for an exponent up to its valuation."""
        if exponent > self.valuation:
            raise Unresolved(self.doubt or "a part that may be unbounded")
        return self._lump([*self.terms.items(), (self.order, self.rest)], exponent)

    def sign(self) -> int | None:
        """The sign that it keeps on the whole reach, if it is seen to keep one."""
        return sign_of(self.range(self.valuation))

    def polynomial(self) -> tuple[arb_poly, arb]:
        """The whole powers of a bounded germ, and a bound on all else."""
        whole = {int(a): c for a, c in self.terms.items() if a.denominator == 1 and a <= self.size}
        others = replace(self, terms={a: c for a, c in self.terms.items() if a not in whole})
        return arb_poly([whole.get(a, arb(0)) for a in range(self.size + 1)]), others.range().abs_upper()

    def __add__(self, other: PowerGerm) -> PowerGerm:
        rests = [(self.order, self.rest), (other.order, other.rest)]
        return self._collect(other, [*self.terms.items(), *other.terms.items()], rests)

    def __neg__(self) -> PowerGerm:
        return self.scaled(-1)

    def __sub__(self, other: PowerGerm) -> PowerGerm:
        return self + -other

    def __mul__(self, other: PowerGerm) -> PowerGerm:
        mine, theirs = self.valuation, other.valuation
        rests = [
            (self.order + theirs, self.rest * other.range(theirs)),
            (other.order + mine, other.rest * self._lump(self.terms.items(), mine)),
        ]
        products = [(a + b, c * d) for a, c in self.terms.items() for b, d in other.terms.items()]
        return self._collect(other, products, rests)

    def into(self, outer: Expr) -> PowerGerm:
        """The analytic function ``outer`` of x, applied to a bounded germ."""
        if self.valuation < 0:
            raise Unresolved(self.doubt or "a function of something unbounded")
        if self.order == 0:
            return self.bounded_by(_NIL, taylor(outer, self.range(), 0)[0])
        limit, small = self.terms.get(_NIL, arb(0)), self.without(_NIL)
        result = self.bounded_by(_NIL, taylor(outer, limit.union(self.range()), self.size)[-1])
        for coefficient in reversed(taylor(outer, limit, self.size - 1)):
            result = result * small + self.constant(coefficient)
        return result

    def whole_power(self, exponent: int) -> PowerGerm:
        if exponent < 2:
            return self.power(Fraction(exponent)) if exponent < 0 else self if exponent else self.constant(arb(1))
        half = self.whole_power(exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def power(self, exponent: Fraction) -> PowerGerm:
        leading, unit = self._factored()
        return unit.into(X ** number(exponent)).shifted(leading * exponent)

    def log(self) -> PowerGerm:
        leading, unit = self._factored()
        log_t = hull(arb(0), -1 / (ball(_LOG_LOSS) * arb.const_e())).union(self._log_at_reach())
        singular = replace(self.bounded_by(-_LOG_LOSS, log_t), doubt="a logarithm of something that tends to 0 or oo")
        return unit.into(log(X)) + singular.scaled(ball(leading))

    def irrational_power(self, exponent: Expr, value: arb) -> PowerGerm:
        leading, unit = self._factored()
        if not leading:
            return unit.into(X**exponent)
        order = Fraction(int(((ball(leading) * value).lower() * 64).floor().unique_fmpz() or 0) - 1, 64)
        rest = hull(arb(0), ball(self.reach) ** (ball(leading) * value - ball(order)))
        return unit.into(X**exponent) * replace(self.bounded_by(order, rest), doubt="an irrational power")

    def oscillation(self, values: arb) -> PowerGerm:
        """A periodic, entire function with these values, of an unbounded germ."""
        wild = self.bounded_by(_NIL, values)
        return replace(wild, loss=self.loss - Fraction(self.valuation), doubt="an ever faster oscillation")

    def decay(self) -> PowerGerm:
        """exp of a germ that tends to -oo like a power, by e^-y <= k!/y^k."""
        growth = -Fraction(self.valuation)
        k = math.ceil(self.size * self.loss / growth)
        bound = arb.fac_ui(k) / self.range(-growth).abs_lower() ** k
        return replace(self.bounded_by(k * growth, hull(arb(0), bound)), loss=Fraction(1))

    def _factored(self) -> tuple[Fraction, PowerGerm]:
        """The leading exponent, and the germ over that power of t."""
        if not self.terms or not self.sign():
            raise Unresolved(self.doubt or "a part whose leading term cannot be told from zero")
        leading = Fraction(self.valuation)
        return leading, self.shifted(-leading)

    def _log_at_reach(self) -> arb:
        """t^a log t rises with t past 1."""
        return arb(0) if self.reach <= 1 else ball(self.reach) ** ball(_LOG_LOSS) * ball(self.reach).log()

    def _lump(self, parts: Iterable[tuple[Order, arb]], exponent: Order) -> arb:
        total, reach = arb(0), ball(self.reach)
        for power, value in parts:
            if power != math.inf:
                total += value if power == exponent else value * hull(arb(0), reach ** ball(Fraction(power - exponent)))
        return total

    def _collect(
        self, other: PowerGerm, terms: Iterable[tuple[Fraction, arb]], rests: list[tuple[Order, arb]]
    ) -> PowerGerm:
        sums: dict[Fraction, arb] = defaultdict(arb)
        for exponent, coefficient in terms:
            sums[exponent] += coefficient
        ordered = [(a, sums[a]) for a in sorted(sums) if not sums[a].is_zero()]
        rests = [(order, rest) for order, rest in rests if not rest.is_zero()]
        order = min([part[0] for part in (*rests, *ordered[self.size :])], default=math.inf)
        rest = self._lump([*rests, *(term for term in ordered if term[0] >= order)], order)
        kept = {a: c for a, c in ordered if a < order}
        return PowerGerm(
            self.reach, self.size, kept, order, rest, max(self.loss, other.loss), self.doubt or other.doubt
        )
