"""Rigorous Taylor coefficients in Arb. They exist only where the formula is analytic; elsewhere it is unresolved."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, arb_series

from verify.kernel.numbers.arithmetic import RING, Arithmetic, Unresolved
from verify.kernel.numbers.balls import Balls, ball, finite, small_integer
from verify.kernel.numbers.evaluation import unknown
from verify.kernel.numbers.working_precision import precision
from verify.kernel.terms.records import UNKNOWN, record_of

Value = Any  # an arb_series, or an arb for a constant: floor(2) and sqrt(0) are smooth, floor(x) at 2 is not

_BALLS = Balls()


def _lead(value: Value) -> arb:
    return value if isinstance(value, arb) else value[0]


def _smooth(holds: bool) -> None:
    if not holds:
        raise Unresolved("the formula may have a kink, a jump or a branch point here")


def sign_of(value: Value) -> int:
    _smooth(_lead(value) != 0)
    return 1 if _lead(value) > 0 else -1


def _with_lead(series: arb_series, lead: arb) -> arb_series:
    """Balls gives the constant term more tightly than series arithmetic does."""
    return arb_series([lead, *series.coeffs()[1:]], prec=series.prec)


def composed(coefficient: Callable[[int], arb], u: arb_series) -> arb_series:
    """A function of u, from its Taylor coefficients at the constant term."""
    step = _with_lead(u, arb(0))  # python-flint refuses to compose with the zero series
    outer = arb_series([coefficient(k) for k in range(u.prec if step.coeffs() else 1)], prec=u.prec)
    return outer(step) if step.coeffs() else outer


def _whole_power(base: arb_series, exponent: int) -> Value:
    if exponent < 2:
        return 1 / nonzero(_whole_power(base, -exponent)) if exponent < 0 else base if exponent else arb(1)
    half = _whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def nonzero(series: arb_series) -> arb_series:
    sign_of(series)  # series division would cancel a common zero
    return series


def power(base: Value, exponent: Value) -> Value:
    whole = small_integer(exponent) if isinstance(exponent, arb) else None
    if whole is not None:
        return _whole_power(base, whole)
    _smooth(_lead(base) > 0)
    return (exponent * base.log()).exp()


def cbrt(value: arb_series) -> arb_series:
    return sign_of(value) * ((sign_of(value) * value).log() / 3).exp()


def antiderivative(value: arb_series, slope: arb_series) -> arb_series:
    """f(value) less its constant term, from f'(value)."""
    return (value.derivative() * slope).integral()


def _inverse_root(radicand: arb_series) -> arb_series:
    _smooth(radicand[0] > 0)
    return radicand.rsqrt()


def _square(value: arb_series) -> arb_series:
    return _with_lead(value * value, _BALLS.operation("pow")(value[0], arb(2)))


def tanh(value: arb_series) -> arb_series:
    side = -1 if value[0] < 0 else 1  # the decaying exponential keeps the quotient tight
    return side * 2 / nonzero(1 + (-2 * side * value).exp())


def step(value: arb_series) -> arb:
    _smooth(not value[0].contains_integer())
    return arb(0)


def larger(one: Value, other: Value) -> Value:
    return one if sign_of(_lead(one) - _lead(other)) > 0 else other


def atan(u: arb_series) -> arb_series:
    return antiderivative(u, 1 / nonzero(1 + _square(u)))


def atanh(u: arb_series) -> arb_series:
    return antiderivative(u, 1 / nonzero(1 - _square(u)))


def asin(u: arb_series) -> arb_series:
    return antiderivative(u, _inverse_root(1 - _square(u)))


def asinh(u: arb_series) -> arb_series:
    return antiderivative(u, _inverse_root(1 + _square(u)))


def acosh(u: arb_series) -> arb_series:
    return antiderivative(u, _inverse_root(_square(u) - 1))


@dataclass(frozen=True)
class Series(Arithmetic[Any]):
    """Taylor coefficients up to degree ``order``, each enclosed for every centre in the input ball.

    >>> from verify import evaluate
    >>> from verify.formula import parse
    >>> taylor = Series(64, order=15)
    >>> evaluate(parse("1/(1 - 2x)"), taylor, {"x": taylor.variable(0)})[15].unique_fmpz()
    32768
    """

    bits: int = 64
    order: int = 10

    def variable(self, centre: arb | Fraction | int) -> arb_series:
        """The series of the variable itself around a centre."""
        with self.scope():
            return arb_series([centre if isinstance(centre, arb) else ball(centre), 1], prec=self.order + 1)

    def scope(self) -> precision:
        return precision(self.bits, self.order + 1)

    def number(self, value: Fraction) -> Value:
        return ball(value)

    def accept(self, value: Any) -> Value:
        return self.finish(value) if isinstance(value, arb_series) else _BALLS.accept(value)

    def enclosed(self, lower: Fraction, upper: Fraction) -> Value:
        return _BALLS.enclosed(lower, upper)

    def operation(self, op: str) -> Callable[..., Value]:
        on_balls = _BALLS.operation(op)
        higher_terms = record_of(op).numerics.series
        if op in RING:
            return on_balls

        def on_series(*args: Value) -> Value:
            lead = on_balls(*map(_lead, args))  # checks the domain
            if all(isinstance(arg, arb) for arg in args):
                return lead
            result = unknown(f"the series of {op}") if higher_terms is UNKNOWN else higher_terms(*args)
            return lead if isinstance(result, arb) else _with_lead(result, lead)

        return on_series

    def compare(self, op: str, left: Value, right: Value) -> bool | None:
        """A comparison counts only if it stays the same near the centre."""
        settled = (isinstance(left, arb) and isinstance(right, arb)) or _lead(left) != _lead(right)
        return _BALLS.compare(op, _lead(left), _lead(right)) if settled else None

    def whole(self, value: Value) -> int:
        _smooth(isinstance(value, arb))
        return _BALLS.whole(value)

    def finish(self, value: Value) -> arb_series:
        if isinstance(value, arb):
            return arb_series([finite(value)], prec=self.order + 1)
        if value.prec <= self.order:
            raise Unresolved("the series is shorter than the order asked for")
        for coefficient in value.coeffs():
            finite(coefficient)
        return value
