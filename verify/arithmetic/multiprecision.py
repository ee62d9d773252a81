"""mpmath at any precision. Its results are estimates: they suggest and cross-check, and never prove."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import pairwise
from threading import get_ident
from typing import Any

import mpmath

from verify.formula.libraries import counterpart
from verify.kernel.numbers.arithmetic import ORDERINGS, RING, Arithmetic, Undefined, Unresolved
from verify.kernel.numbers.evaluation import evaluator, guarded, unknown
from verify.kernel.terms.records import ANY_SIZE, ARITHMETIC, EVERYWHERE, Floor, Operation, Pieces, record_of

_SCANNED = 64  # cells of a range of integration, in the search for kinks and jumps
_MOST_BREAKS = 100
_pieces_taken: ContextVar[list[Any] | None] = ContextVar("pieces_taken", default=None)


def _note_piece(piece: Any) -> None:
    if (taken := _pieces_taken.get()) is not None:
        taken.append(piece)


def cbrt(value: Any) -> Any:
    _note_piece(value > 0)
    return value.context.sign(value) * value.context.cbrt(abs(value))


def _traced(function: Callable[..., Any], *args: Any, into: list[Any] | None) -> Any:
    token = _pieces_taken.set(into)
    try:
        return function(*args)
    finally:
        _pieces_taken.reset(token)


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
    splits_at_kinks: bool = True  # without, an integral over a kink has few right digits, and is several times quicker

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
        mp, record = self.context, record_of(op)
        if (function := counterpart(record.libraries.mpmath, mp)) is None:
            return partial(unknown, f"mpmath's form of {op}")
        if op in RING:
            return function
        if record.domain is not EVERYWHERE and op not in ARITHMETIC:  # the test's comparisons choose no piece
            function = partial(_traced, guarded(op, self, function), into=None)
        piece, is_limited = self._piece(record), record.libraries.quick != ANY_SIZE
        least, most = map(mp.mpf, record.libraries.quick)

        def checked(*args: Any) -> Any:
            if is_limited and not least <= args[-1] <= most:
                raise Unresolved(f"the argument of {op} is too large")
            try:
                result = function(*args)
            except ZeroDivisionError:
                raise Undefined("division by zero") from None
            if not (isinstance(result, mp.mpf) and mp.isfinite(result)):
                raise Undefined(f"{op} has no real value here")
            if piece is not None and _pieces_taken.get() is not None:
                _note_piece(piece(args, result))
            return result

        return checked

    def _piece(self, record: Operation) -> Callable[[tuple[Any, ...], Any], Any] | None:
        """Which smooth piece of a function applies, from its arguments and its result."""
        if not isinstance(record.smoothness, Pieces):
            return (lambda args, result: result) if isinstance(record.smoothness, Floor) else None
        names = [placeholder.payload for placeholder in record.placeholders]
        edge = evaluator(record.smoothness.switch(*record.placeholders).edge, self)
        noise = 2**20 * self.context.eps if record.is_continuous else 0  # rounding makes no kink
        return lambda args, result: edge(dict(zip(names, args, strict=True))) > -noise

    def compare(self, op: str, left: Any, right: Any) -> bool:
        _note_piece(left > right)
        return bool(ORDERINGS[op](left, right))

    def whole(self, value: Any) -> int:
        if not self.context.isint(value):
            raise Undefined("a count that is not a whole number")
        return int(value)

    def integrate(self, integrand: Callable[[Any], Any], lower: Any, upper: Any) -> Any:
        def quadrature(*ends: Any) -> Any:
            return self.context.quad(integrand, ends, maxdegree=5, error=True)

        value, error = _traced(quadrature, lower, upper, into=None)
        is_rough = self.splits_at_kinks and error**2 > self.context.eps * value**2
        if is_rough and (breaks := self._breaks(integrand, lower, upper)):
            value, _ = _traced(quadrature, lower, *breaks, upper, into=None)
        return value

    def _breaks(self, integrand: Callable[[Any], Any], lower: Any, upper: Any) -> list[Any]:
        """Where the integrand passes from one smooth piece to another, in order. Quadrature needs to know."""

        @cache
        def pieces(share: Any) -> list[Any]:
            taken: list[Any] = []
            with suppress(Undefined):
                _traced(integrand, lower + share * (upper - lower), into=taken)
            return taken

        mp, breaks = self.context, list[Any]()
        finest = mp.ldexp(mp.eps, 8)
        # Uneven, so that no period fits the cells.
        inner = (mp.mpf(k + mp.sin(k) / 3) / _SCANNED for k in range(1, _SCANNED))
        grid = [finest, *inner, 1 - finest] if pieces(1 / mp.e) else []
        pending = list(pairwise(grid))[::-1]
        while pending:
            left, right = pending.pop()
            if pieces(left) == pieces(right):
                continue
            middle = (left + right) / 2
            if right - left > finest:
                pending += [(middle, right), (left, middle)]
            elif len(breaks) < _MOST_BREAKS:
                breaks.append(lower + middle * (upper - lower))
            else:
                raise Unresolved("the integrand has too many kinks or jumps")
        return breaks
