"""Rates of convergence fitted to a study, beside those that the theory predicts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import linear_regression
from typing import Any, Literal

from verify.arithmetic import Enclosure
from verify.studies.cells import Cell, MeasuredCell, Parameter

Axis = Literal["W", "L"]

_AXES: tuple[Axis, ...] = ("W", "L")
_FITTED_POINTS = 3  # only the last few are near the limit
_CLEAR_SHARE, _FLOOR_SHARE = 0.1, 0.9


@dataclass(frozen=True)
class Rate:
    """The error falls like W^fitted, or like 2^(fitted L), over ``span``; the other parameters are those of ``fixed``.

    ``predicted`` is the rate of a typical target and ``guaranteed`` the one that the paper proves, if it does.
    ``floor`` is the error at which the curve levels off, held up by the parameter that was not varied.
    """

    axis: Axis
    fixed: Cell
    span: tuple[int, int]
    fitted: float
    predicted: Fraction
    guaranteed: Fraction | None
    floor: Enclosure | None

    def to_json(self, digits: int) -> dict[str, Any]:
        return {
            "in": self.axis,
            **self.fixed.to_json(),
            "span": list(self.span),
            "fitted": round(self.fitted, 6),
            "predicted": float(self.predicted),
            "guaranteed": None if self.guaranteed is None else float(self.guaranteed),
            "floor": None if self.floor is None else self.floor.to_json(digits),
        }


def values_of(name: str, rows: Iterable[MeasuredCell]) -> list[Any]:
    return sorted({getattr(row.cell, name) for row in rows} - {None})


def curves_along(axis: Parameter, rows: Iterable[MeasuredCell]) -> dict[Cell, list[MeasuredCell]]:
    """The rows with a positive error, grouped by all that stays fixed while ``axis`` varies."""
    curves = defaultdict(list)
    blank: dict[str, Any] = {axis: None}
    for row in rows:
        if row.log_error is not None and getattr(row.cell, axis) is not None:
            curves[row.cell._replace(**blank)].append(row)
    return dict(sorted(curves.items(), key=lambda item: (item[0].p, item[0].L, item[0].m, item[0].W)))


def predicted_rate(axis: Axis, cell: Cell) -> Fraction:
    """The error of depth fills a layer of width 2^-L. That of width has a peak of height W^-(m+1) and width 1/W,
    whose tails take over below p = 1.

    >>> print(predicted_rate("W", Cell(4, None, 20, Fraction(2))), predicted_rate("L", Cell(4, 10, None, math.inf)))
    -11/2 0
    """
    inverse = Fraction(0) if cell.p == math.inf else 1 / Fraction(cell.p)
    return -inverse if axis == "L" else -((cell.m or 0) + 1 + min(inverse, Fraction(1)))


def guaranteed_rate(axis: Axis, cell: Cell) -> Fraction | None:
    """From (14) for the sign network, and from (23) and (25), which by Hölder's inequality serve for p < 2 too."""
    if cell.m is None:
        return None if cell.p == math.inf else predicted_rate("L", cell)
    if cell.m < 1 or cell.p > 2:
        return None
    return Fraction(-1, 2) if axis == "L" else Fraction(1, 2) - cell.m


def fit_rates(rows: Sequence[MeasuredCell]) -> tuple[Rate, ...]:
    """One rate for each curve in W or in L. Two values of one beside a longer sweep of the other are no curve."""
    counts = {axis: len(values_of(axis, rows)) for axis in _AXES}
    axes = [axis for axis in _AXES if counts[axis] >= min(3, max(counts.values()))]
    curves = ((axis, *curve) for axis in axes for curve in curves_along(axis, rows).items())
    return tuple(_fit(axis, fixed, curve) for axis, fixed, curve in curves if len(curve) > 1)


def _fit(axis: Axis, fixed: Cell, curve: list[MeasuredCell]) -> Rate:
    """Over the last points that are clear of the other term, if there are two; otherwise just over the last."""
    clear = [row for row in curve if _other_share(axis, row) < _CLEAR_SHARE]
    points = _spread_tail(axis, clear if len(clear) > 1 else curve)
    span = getattr(points[0].cell, axis), getattr(points[-1].cell, axis)
    floor = None
    if _other_share(axis, last := curve[-1]) > _FLOOR_SHARE:
        floor = last.depth_term if axis == "W" else last.error
    return Rate(
        axis, fixed, span, _slope(axis, points), predicted_rate(axis, fixed), guaranteed_rate(axis, fixed), floor
    )


def _other_share(axis: Axis, row: MeasuredCell) -> Fraction:
    """Roughly, how much of the error is due to the term that ``axis`` does not reduce."""
    if row.depth_term is None or row.error is None:
        return Fraction(0)
    share = row.depth_term.midpoint / row.error.midpoint
    return share if axis == "W" else abs(1 - share)


def _spread_tail(axis: Axis, curve: list[MeasuredCell]) -> list[MeasuredCell]:
    """The last few points, or all of the last octave if that holds more."""
    octave = [row for row in curve if 2 * getattr(row.cell, axis) >= getattr(curve[-1].cell, axis)]
    return curve[-max(_FITTED_POINTS, len(octave)) :]


def _slope(axis: Axis, rows: list[MeasuredCell]) -> float:
    values = [getattr(row.cell, axis) for row in rows]
    steps = [math.log(value) if axis == "W" else value * math.log(2) for value in values]
    return linear_regression(steps, [row.log_error or 0 for row in rows]).slope
