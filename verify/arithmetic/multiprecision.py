"""mpmath at any precision. Its results are estimates: they suggest and cross-check, and never prove."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from threading import get_ident
from typing import Any

import mpmath

from verify.arithmetic.base import ORDERINGS, RING, Arithmetic, Undefined, Unresolved

_SPELLINGS = {"abs": "fabs", "pow": "power"}
_LARGEST_ARGUMENT = 2**200  # past this, argument reduction and exponents take unbounded time
_GROWS_COSTLY = ("sin", "cos", "tan", "exp", "sinh", "cosh", "tanh", "erf", "pow")


@lru_cache(maxsize=256)
def _context(digits: int, thread: int) -> Any:
    """One for each thread, since mpmath changes a context's precision while it works."""
    context = mpmath.MPContext()
    context.dps = digits
    return context


@dataclass(frozen=True)
class Multiprecision(Arithmetic[Any]):
    """Works in a context of its own, so ``mpmath.mp`` is neither read nor changed.

    >>> from verify.arithmetic import evaluate
    >>> from verify.formula import parse
    >>> print(evaluate(parse("4 arctan(1)"), Multiprecision(30)))
    3.14159265358979323846264338328
    """

    digits: int = 30

    @property
    def context(self) -> Any:
        return _context(self.digits, get_ident())

    def number(self, value: Fraction) -> Any:
        return self.context.fdiv(value.numerator, value.denominator)

    def accept(self, value: Any) -> Any:
        return self.context.mpf(value)

    def enclosed(self, lower: Fraction, upper: Fraction) -> Any:
        return self.number((lower + upper) / 2)

    def operation(self, op: str) -> Callable[..., Any]:
        mp = self.context
        own: dict[str, Callable[..., Any]] = {
            "pi": lambda: +mp.pi,
            "e": lambda: +mp.e,
            "div": operator.truediv,
            "min": min,
            "max": max,
            "cbrt": lambda value: mp.sign(value) * mp.cbrt(abs(value)),
        }
        function = own.get(op) or RING.get(op) or getattr(mp, _SPELLINGS.get(op, op))

        def checked(*args: Any) -> Any:
            if op in _GROWS_COSTLY and abs(args[-1]) > _LARGEST_ARGUMENT:
                raise Unresolved(f"the argument of {op} is too large")
            try:
                result = function(*args)
            except ZeroDivisionError:
                raise Undefined("division by zero") from None
            if not (isinstance(result, mp.mpf) and mp.isfinite(result)):
                raise Undefined(f"{op} has no real value here")
            return result

        return function if op in RING else checked

    def compare(self, op: str, left: Any, right: Any) -> bool:
        return bool(ORDERINGS[op](left, right))

    def whole(self, value: Any) -> int:
        if not self.context.isint(value):
            raise Undefined("a count that is not a whole number")
        return int(value)

    def integrate(self, integrand: Callable[[Any], Any], lower: Any, upper: Any) -> Any:
        return self.context.quad(integrand, [lower, upper], maxdegree=5)
