"""Rigorous Taylor coefficients in Arb. They exist only where the formula is analytic; elsewhere it is unresolved."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, arb_series

from verify.kernel.numbers.arithmetic import RING, Arithmetic, Unresolved
from verify.kernel.numbers.balls import Balls, ball, finite, small_integer
from verify.kernel.numbers.working_precision import precision

Value = Any  # an arb_series, or an arb for a constant: floor(2) and sqrt(0) are smooth, floor(x) at 2 is not

_BALLS = Balls()


def _lead(value: Value) -> arb:
    return value if isinstance(value, arb) else value[0]


def _smooth(holds: bool) -> None:
    if not holds:
        raise Unresolved("the formula may have a kink, a jump or a branch point here")


def _sign(value: Value) -> int:
    _smooth(_lead(value) != 0)
    return 1 if _lead(value) > 0 else -1


def _with_lead(series: arb_series, lead: arb) -> arb_series:
    """Balls gives the constant term more tightly than series arithmetic does."""
    return arb_series([lead, *series.coeffs()[1:]], prec=series.prec)


def _whole_power(base: arb_series, exponent: int) -> Value:
    if exponent < 2:
        return 1 / _nonzero(_whole_power(base, -exponent)) if exponent < 0 else base if exponent else arb(1)
    half = _whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def _nonzero(series: arb_series) -> arb_series:
    _sign(series)  # series division would cancel a common zero
    return series


def _power(base: Value, exponent: Value) -> Value:
    whole = small_integer(exponent) if isinstance(exponent, arb) else None
    if whole is not None:
        return _whole_power(base, whole)
    _smooth(_lead(base) > 0)
    return (exponent * base.log()).exp()


def _sqrt(value: arb_series) -> arb_series:
    _sign(value)
    return value.sqrt()


def _cbrt(value: arb_series) -> arb_series:
    return _sign(value) * ((_sign(value) * value).log() / 3).exp()


def _antiderivative(value: arb_series, slope: arb_series) -> arb_series:
    """f(value) less its constant term, from f'(value)."""
    return (value.derivative() * slope).integral()


def _inverse_root(radicand: arb_series) -> arb_series:
    _smooth(radicand[0] > 0)
    return radicand.rsqrt()


def _square(value: arb_series) -> arb_series:
    return _with_lead(value * value, _BALLS.operation("pow")(value[0], arb(2)))


def _tanh(value: arb_series) -> arb_series:
    side = -1 if value[0] < 0 else 1  # the decaying exponential keeps the quotient tight
    return side * 2 / _nonzero(1 + (-2 * side * value).exp())


def _step(value: arb_series) -> arb:
    _smooth(not value[0].contains_integer())
    return arb(0)


def _max(one: Value, other: Value) -> Value:
    return one if _sign(_lead(one) - _lead(other)) > 0 else other


# Each needs only the terms past the constant one to be right.
_HIGHER_TERMS: dict[str, Callable[..., Value]] = {
    **{op: getattr(arb_series, op) for op in ("sin", "cos", "tan", "exp", "log", "erf")},
    "div": lambda top, bottom: top / bottom,
    "pow": _power,
    "sqrt": _sqrt,
    "cbrt": _cbrt,
    "sinh": lambda u: (u.exp() - (-u).exp()) / 2,
    "cosh": lambda u: (u.exp() + (-u).exp()) / 2,
    "tanh": _tanh,
    "atan": lambda u: _antiderivative(u, 1 / _nonzero(1 + _square(u))),
    "asin": lambda u: _antiderivative(u, _inverse_root(1 - _square(u))),
    "acos": lambda u: -_antiderivative(u, _inverse_root(1 - _square(u))),
    "asinh": lambda u: _antiderivative(u, _inverse_root(1 + _square(u))),
    "acosh": lambda u: _antiderivative(u, _inverse_root(_square(u) - 1)),
    "atanh": lambda u: _antiderivative(u, 1 / _nonzero(1 - _square(u))),
    "abs": lambda u: _sign(u) * u,
    "sign": lambda u: arb(_sign(u)),
    "floor": _step,
    "ceil": _step,
    "max": _max,
    "min": lambda one, other: -_max(-one, -other),
}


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
        if op in RING or op not in _HIGHER_TERMS:
            return on_balls

        def on_series(*args: Value) -> Value:
            lead = on_balls(*map(_lead, args))  # checks the domain
            if all(isinstance(arg, arb) for arg in args):
                return lead
            result = _HIGHER_TERMS[op](*args)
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
