"""NumPy doubles, on whole arrays at once. Where a formula is undefined its entry is NaN; nothing is raised."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from verify.formula.libraries import counterpart
from verify.kernel.numbers.arithmetic import ORDERINGS, Arithmetic, Unresolved
from verify.kernel.numbers.evaluation import domain_test, unknown
from verify.kernel.terms.records import ARITHMETIC, EVERYWHERE, record_of

_LARGEST = Fraction(np.finfo(float).max)

erf = np.vectorize(math.erf, otypes=[float])  # SciPy's takes long to import


def divide(top: Any, bottom: Any) -> Any:
    return top / np.where(bottom == 0, np.nan, bottom)


def power(a: Any, b: Any) -> Any:
    return np.where(np.isnan(a) | np.isnan(b) | ((a == 0) & (b < 0)), np.nan, np.power(a, b))


@dataclass(frozen=True)
class Doubles(Arithmetic[Any]):
    """Truth is 1.0, 0.0, or NaN where a side is undefined.

    >>> from verify.arithmetic import evaluate
    >>> from verify.formula import parse
    >>> evaluate(parse("1/x if x < 1 else 7"), Doubles(), {"x": [-2, 0, 2]})
    array([-0.5,  nan,  7. ])
    """

    def scope(self) -> AbstractContextManager[Any]:
        return np.errstate(all="ignore")

    def number(self, value: Fraction) -> Any:
        return np.float64(value if abs(value) <= _LARGEST else np.inf if value > 0 else -np.inf)

    def accept(self, value: Any) -> Any:
        return np.asarray(value, dtype=float)

    def enclosed(self, lower: Fraction, upper: Fraction) -> Any:
        return self.number((lower + upper) / 2)

    def operation(self, op: str) -> Callable[..., Any]:
        record = record_of(op)
        if (function := counterpart(record.libraries.numpy, np)) is None:
            return partial(unknown, f"NumPy's form of {op}")
        if not record.placeholders:
            return partial(np.float64, function)
        if record.domain is EVERYWHERE or op in ARITHMETIC:
            return function
        is_inside, (least, most) = domain_test(op, self), record.libraries.quick

        def checked(*args: Any) -> Any:
            asked = (is_inside(*args) == 1) & (least <= args[-1]) & (args[-1] <= most)
            return np.where(asked, function(*args[:-1], np.where(asked, args[-1], 1.0)), np.nan)[()]

        return checked

    def compare(self, op: str, left: Any, right: Any) -> Any:
        return np.where(np.isnan(left) | np.isnan(right), np.nan, ORDERINGS[op](left, right))

    def choose(self, holds: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        return np.where(holds == 1, then(), np.where(holds == 0, otherwise(), np.nan))

    def negate(self, holds: Any) -> Any:
        return 1 - holds

    def both(self, first: Any, second: Callable[[], Any]) -> Any:
        return np.where(first == 1, second(), first)

    def whole(self, value: Any) -> int:
        if np.ndim(value) or not float(value).is_integer():
            raise Unresolved("a count must be one whole number")
        return int(value)
