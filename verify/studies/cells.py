"""The grid of a study, and the measurement of one of its cells."""

import itertools
import math
import re
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Self

from verify.arithmetic import Enclosure
from verify.errors import InputError, NotReached
from verify.fourier import construct
from verify.limits import DEPTH, SMOOTHNESS, WIDTH, Limit
from verify.measure import Exponent, ExponentLike, as_exponent
from verify.targets import Target

Parameter = Literal["m", "W", "L"]
Counts = int | str | Iterable[int] | None
Exponents = ExponentLike | Iterable[ExponentLike]

CELLS = Limit("the number of cells in the study", 20_000)
TERM_DIGITS = 3

_COUNT_OR_RANGE = re.compile(r"(-?[0-9]{1,18})(?:\.\.([0-9]{1,18}))?")
# Threads share Arb's precision, so an executor's threads have to take turns.
_ARB = threading.Lock()


class Cell(NamedTuple):
    """One network and one norm. A parameter that the construction lacks is None."""

    m: int | None
    W: int | None
    L: int | None
    p: Exponent

    def described(self, *names: str) -> str:
        """
        >>> Cell(None, 10, 20, as_exponent("0.5")).described()
        'W = 10, L = 20, p = 1/2'
        """
        values = {name: getattr(self, name) for name in names or self._fields}
        return ", ".join(f"{name} = {value}" for name, value in values.items() if value is not None)

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "p": str(self.p)}


@dataclass(frozen=True)
class MeasuredCell:
    """A cell with its error, or with the reason why the digits were out of reach.

    ``depth_term``, for Theorem 3 and to three digits, is what would be left of the error at infinite width.
    """

    cell: Cell
    error: Enclosure | None
    depth_term: Enclosure | None = None
    reason: str = ""

    def to_json(self, digits: int) -> dict[str, Any]:
        if self.error is None:
            return {**self.cell.to_json(), "error": None, "reason": self.reason}
        term = {} if self.depth_term is None else {"depth_term": self.depth_term.to_json(TERM_DIGITS)}
        return {**self.cell.to_json(), "error": self.error.to_json(digits), **term}

    @classmethod
    def from_json(cls, cell: Cell, fields: Mapping[str, Any]) -> Self:
        error, term = (
            ends and Enclosure(Fraction(ends["lower"]), Fraction(ends["upper"]))
            for ends in (fields["error"], fields.get("depth_term"))
        )
        return cls(cell, error, term, fields.get("reason", ""))

    @property
    def log_error(self) -> float | None:
        """The natural logarithm, which fits a double when the error does not. None unless the error is positive."""
        if self.error is None or self.error.lower <= 0:
            return None
        return math.log(self.error.midpoint.numerator) - math.log(self.error.midpoint.denominator)


def grid(*, m: Counts = None, W: Counts = None, L: Counts = None, p: Exponents = 2) -> tuple[Cell, ...]:
    """Every combination, in order, without repeats.

    >>> [cell.described("m", "L") for cell in grid(m="2, 1", W=10, L="5..6")]
    ['m = 1, L = 5', 'm = 1, L = 6', 'm = 2, L = 5', 'm = 2, L = 6']
    """
    exponents = sorted({as_exponent(value) for value in listed("p", p)})
    axes = (_counts("m", m, SMOOTHNESS), _counts("W", W, WIDTH), _counts("L", L, DEPTH))
    CELLS.check(len(exponents) * math.prod(map(len, axes)))
    return tuple(Cell(m, W, L, p) for p, m, W, L in itertools.product(exponents, *axes))


def listed(name: str, values: Any) -> list[Any]:
    """One value, several, or text that lists them."""
    if isinstance(values, str):
        items = re.findall(r"[^,;\s\[\]{}]+", re.sub(r"\s*(\.\.|/)\s*", r"\1", values))
    else:
        items = list(itertools.islice(values, CELLS.most + 1)) if isinstance(values, Iterable) else [values]
    if not items:
        raise InputError(f"the list of values for {name} is empty; write one like 1,2,4")
    CELLS.check(len(items))
    return items


def _counts(name: str, values: Counts, limit: Limit) -> list[int] | list[None]:
    if values is None:
        return [None]
    counts: set[int] = set()
    for value in listed(name, values):
        counts.update(_typed_counts(name, value, limit) if isinstance(value, str) else [limit.check(value)])
        CELLS.check(len(counts))
    return sorted(counts)


def _typed_counts(name: str, word: str, limit: Limit) -> range:
    if not (match := _COUNT_OR_RANGE.fullmatch(word)):
        raise InputError(f"{word[:40]!r} is not a value for {name}; write a list like 1,2,4 or a range like 1..4")
    if re.fullmatch("0[0-9]{2}", word):
        raise InputError(f"{word!r} in the values for {name} looks like part of a number; write 1000, not 1,000")
    first, last = limit.check(int(match[1])), limit.check(int(match[2] or match[1]))
    if last < first:
        raise InputError(f"the range {word} for {name} is empty; write {last}..{first}")
    return range(first, last + 1)


def require_constructible(target: Target, cells: Iterable[Cell]) -> None:
    """Refuse, before any work, a target that is outside the theorem's class for one of the cells."""
    for cell in {cell.m: cell for cell in cells}.values():
        construct(target, m=cell.m, W=cell.W, L=cell.L)


def measure_cell(target: Target, cell: Cell, digits: int) -> MeasuredCell:
    with _ARB:
        try:
            error = construct(target, m=cell.m, W=cell.W, L=cell.L).error(p=cell.p, digits=digits)
            if cell.W is None or cell.L is None:
                return MeasuredCell(cell, error)
            # In L2 the term is at hand with the error's digits; in other norms few digits are cheaper.
            return MeasuredCell(
                cell, error, _depth_term(target, cell._replace(W=1), digits if cell.p == 2 else TERM_DIGITS)
            )
        except NotReached as failure:
            return MeasuredCell(cell, None, reason=str(failure))


@lru_cache(maxsize=1024)
def _depth_term(target: Target, cell: Cell, digits: int) -> Enclosure:
    return construct(target, m=cell.m, W=cell.W, L=cell.L).depth_term(p=cell.p, digits=digits)
