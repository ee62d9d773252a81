"""The range of a formula in one variable beside an end where it has no expansion, as for sin(x)/x and x*log(x) at 0.

With h the distance from that end, each part of the formula is held as h^order times a ball, for 0 < h <= width.
"""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from verify.arithmetic import Balls, Series, Undefined, Unresolved, ball, evaluate, hull
from verify.arithmetic.images import bounded_image
from verify.formula import Expr, fold, oo, rational_value, substitute, variable
from verify.kernel.terms.records import EVERYWHERE, UNKNOWN, record_of
from verify.relu.geometry.surds import as_fraction
from verify.relu.regional.ridges import along

_BALLS, _TAYLOR = Balls(128), Series(128, order=6)
_LOG_ORDER = Fraction(1, 4)  # a logarithm is bounded by a multiple of h^(-1/4)
_H = "h"


class _Scaled(NamedTuple):
    order: Fraction
    factor: arb


def range_beside_an_end(formula: Expr, name: str, low: fmpq, high: fmpq) -> arb | None:
    """A ball around the formula's values strictly between low and high, if one is found.

    >>> from verify.formula import parse
    >>> abs(range_beside_an_end(parse("x*log(x)"), "x", fmpq(0), fmpq(1, 10**8))) < 1e-5
    True
    """
    near = _EndArithmetic(arb(high - low).upper())
    for end, inward in ((low, 1), (high, -1)):
        with suppress(Undefined, Unresolved):
            shifted = along(substitute(formula, {name: as_fraction(end) + inward * variable(_H)}), _H)
            if (values := near.values(fold(shifted, near.combine))).is_finite():
                return values
    return None


class _EndArithmetic:
    def __init__(self, width: arb) -> None:
        self._width = width

    def values(self, part: _Scaled) -> arb:
        if part.order < 0:
            raise Unresolved("possibly unbounded")
        return part.factor * hull(arb(0), self._width ** ball(part.order)) if part.order else part.factor

    def combine(self, node: Expr, args: list[_Scaled]) -> _Scaled:
        with suppress(Undefined, Unresolved):
            return self._analytic(node)
        result = self._apply(node, args)
        return _Scaled(result.order, _BALLS.finish(result.factor))

    def _analytic(self, node: Expr) -> _Scaled:
        """With a zero of order k at the end, it is h^k times a value of its k-th Taylor coefficient."""
        at_end, anywhere = (evaluate(node, _TAYLOR, {_H: _TAYLOR.variable(h)}) for h in (0, hull(arb(0), self._width)))
        order = next((k for k in range(_TAYLOR.order) if not at_end[k].is_zero()), _TAYLOR.order)
        return _Scaled(Fraction(order), anywhere[order])

    def _apply(self, node: Expr, args: list[_Scaled]) -> _Scaled:
        if not args:
            raise Unresolved("too large")
        operation, first, last = _BALLS.operation(node.op), args[0], args[-1]
        match node.op:
            case "add" | "sub" | "min" | "max" | "neg" | "abs":
                order = min(first.order, last.order)
                return _Scaled(order, operation(*(self.values(_Scaled(a.order - order, a.factor)) for a in args)))
            case "mul" | "div":
                order = first.order + last.order if node.op == "mul" else first.order - last.order
                return _Scaled(order, operation(first.factor, last.factor))
            case "sqrt" | "cbrt":
                return _Scaled(first.order / (2 if node.op == "sqrt" else 3), operation(first.factor))
            case "pow" if (exponent := rational_value(node.args[1])) is not None:
                return _Scaled(first.order * exponent, operation(first.factor, ball(exponent)))
            case "pow":
                logarithm = self._log(first)
                return self._bounded("exp", _Scaled(logarithm.order + last.order, logarithm.factor * last.factor))
            case "log":
                return self._log(first)
        if len(args) > 1:
            return _Scaled(Fraction(0), operation(*map(self.values, args)))
        return self._bounded(node.op, first)

    def _log(self, part: _Scaled) -> _Scaled:
        rest = _BALLS.operation("log")(part.factor)
        if not part.order:
            return _Scaled(part.order, rest)
        if not self._width.log() < -1 / ball(_LOG_ORDER):  # only below this does h^(1/4) |log h| rise with h
            raise Unresolved("too wide")
        terms = (self._width.log() * ball(part.order), rest)
        return _Scaled(-_LOG_ORDER, sum((self.values(_Scaled(_LOG_ORDER, term)) for term in terms), arb(0)))

    def _bounded(self, op: str, part: _Scaled) -> _Scaled:
        operation, zero = _BALLS.operation(op), Fraction(0)
        if part.order >= 0:
            return _Scaled(zero, operation(self.values(part)))
        record, side = record_of(op), (part.factor > 0) - (part.factor < 0)
        limit = record.shape.limits[side > 0]
        if record.domain is not EVERYWHERE:
            raise Unresolved("possibly undefined")
        if not side or record.shape.trend is UNKNOWN or limit is UNKNOWN or limit is oo or limit is -oo:
            return _Scaled(zero, bounded_image(op))
        return _Scaled(zero, hull(operation(part.factor * self._width ** ball(part.order)), evaluate(limit, _BALLS)))
