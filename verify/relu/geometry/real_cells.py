"""The number of cells when the coefficients are any real constants, so that rounding them could change it.

A new plane adds as many cells as the earlier planes cut out of it, which is the same count in one dimension fewer.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from flint import arb

from verify.arithmetic import Balls, Unresolved, evaluate, precision
from verify.errors import NotReached
from verify.formula import ONE, ZERO, Expr
from verify.kernel import algebra
from verify.relu.geometry.planes import Coefficients

_BITS = 256


@dataclass(frozen=True, slots=True)
class _Signed:
    """A constant whose sign is certain. The formula is consulted only where the ball holds zero."""

    ball: arb
    formula: Expr
    sign: int

    @staticmethod
    def of(ball: arb, formula: Expr) -> _Signed:
        sign = (ball > 0) - (ball < 0) if ball.is_zero() or ball != 0 else algebra.sign(formula)
        if sign is None:
            raise NotReached("the cells cannot be counted: it cannot be told whether some of the planes meet exactly")
        return _Signed(ball, formula, sign) if sign else _ZERO

    def less(self, factor: _Signed, other: _Signed) -> _Signed:
        """self - factor * other."""
        if not (factor.sign and other.sign):
            return self
        if factor is _ONE and other is self:
            return _ZERO
        return _Signed.of(self.ball - factor.ball * other.ball, self.formula - factor.formula * other.formula)

    def over(self, other: _Signed) -> _Signed:
        if self is other or not self.sign:
            return _ONE if self.sign else _ZERO
        return _Signed(self.ball / other.ball, self.formula / other.formula, self.sign * other.sign)


_ZERO, _ONE = _Signed(arb(0), ZERO, 0), _Signed(arb(1), ONE, 1)
_Row = Sequence[_Signed]  # the constant, then the normal


def _real(constant: Expr) -> _Signed:
    try:
        return _Signed.of(evaluate(constant, Balls(_BITS)), constant)
    except Unresolved:
        return _Signed.of(arb("nan"), constant)


def distinct_planes(planes: Sequence[Coefficients]) -> list[Coefficients]:
    """Without those that repeat an earlier one."""
    with precision(_BITS):
        return [planes[place] for place, _, _ in _distinct([list(map(_real, plane)) for plane in planes])]


def count_cells(planes: Sequence[Coefficients], radius: Expr) -> int:
    """The open cells that meet the box. All planes have the same number of coefficients.

    >>> from verify.formula import parse
    >>> fan = [("-pi/4", "1", "0"), ("-pi/4", "1", "sqrt(3)"), ("-atan(1)", "1", "-sqrt(3)")]
    >>> count_cells([tuple(map(parse, plane)) for plane in fan], ONE)
    6
    """
    with precision(_BITS):
        return _count([list(map(_real, (constant / radius, *normal))) for constant, *normal in planes], [])


def _count(rows: Sequence[_Row], flat: list[_Row]) -> int:
    """The cells that the rows cut out of the flat, within the unit box."""
    total = 1
    earlier: list[_Row] = []
    for _, column, row in _distinct(rows):
        if _meets_box([*flat, row], 1):
            is_point = len(flat) + 2 == len(row)
            total += 1 if is_point else _count(_eliminated(earlier, row, column), [*flat, row])
            earlier.append(row)
    return total


def _distinct(rows: Sequence[_Row]) -> Iterator[tuple[int, int, _Row]]:
    """Each new plane's place, the first column of its normal that is not zero, and its row with 1 there."""
    seen: list[tuple[arb, _Row]] = []
    for place, row in enumerate(rows):
        if column := next((k for k in range(1, len(row)) if row[k].sign), None):
            scaled = [entry.over(row[column]) for entry in row]
            mark = sum((entry.ball * (k + 1) for k, entry in enumerate(scaled)), arb(0))
            if not any(mark.overlaps(other) and _are_equal(scaled, rival) for other, rival in seen):
                seen.append((mark, scaled))
                yield place, column, scaled


def _are_equal(first: _Row, second: _Row) -> bool:
    return not any(a.less(_ONE, b).sign for a, b in zip(first, second, strict=True))


def _eliminated(rows: Sequence[_Row], pivot: _Row, column: int) -> list[_Row]:
    factors = (row[column].over(pivot[column]) for row in rows)
    return [
        [_ZERO if k == column else entry.less(factor, pivot[k]) for k, entry in enumerate(row)]
        for row, factor in zip(rows, factors, strict=True)
    ]


def _meets_box(rows: Sequence[_Row], first_column: int) -> bool:
    """Whether independent planes have a common point strictly inside the unit box.

    The box's image under their normals is a zonotope, each of whose facets is spanned by columns. So a point is
    inside it if that is so after every projection along a column.
    """
    if len(rows) == 1:
        constant, *normal = rows[0]
        ball = sum((abs(entry.ball) for entry in normal), -abs(constant.ball))
        if ball != 0:
            return bool(ball > 0)
        return _Signed.of(ball, sum((a.sign * a.formula for a in normal), -constant.sign * constant.formula)).sign > 0
    for column in range(first_column, len(rows[0])):
        pivot = next((row for row in rows if row[column].sign), None)
        others = [row for row in rows if row is not pivot]
        if pivot and not _meets_box(_eliminated(others, pivot, column), column + 1):
            return False
    return True
