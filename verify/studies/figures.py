"""A study's errors against each parameter that it sweeps."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from verify.claims.exhibits import Curve, Figure, Panel, as_text
from verify.studies.cells import Cell, MeasuredCell, Parameter
from verify.studies.rates import curves_along, fit_rates, values_of
from verify.targets import Target

T = TypeVar("T")

AXIS_LABELS: dict[Parameter, str] = {"W": "width W", "L": "depth L", "m": "smoothness m"}

_MOST_CURVES, _MOST_PANELS, _MOST_TICKS = 8, 6, 8
_LOG_RANGE_OF_DOUBLES = 600
_GUIDE_OFFSET = 0.3  # a guide runs just under its curve
_NORMS: dict[Any, str] = {1: "L¹", 2: "L²", math.inf: "sup"}


def _counts(cells: Sequence[Cell]) -> dict[Parameter, int]:
    return {axis: len({getattr(cell, axis) for cell in cells} - {None}) for axis in AXIS_LABELS}


def plotted_axes(cells: Sequence[Cell]) -> list[Parameter]:
    """The parameter with the most values, and W or L if it has three or more."""
    counts = _counts(cells)
    longest = max(counts, key=lambda axis: counts[axis])
    return [axis for axis in counts if axis == longest or (axis != "m" and counts[axis] > 2)]


def study_figures(target: Target, rows: Sequence[MeasuredCell]) -> dict[Parameter, Figure]:
    cells = [row.cell for row in rows]
    counts, figures = _counts(cells), {}
    for axis in plotted_axes(cells):
        others: list[Parameter] = [name for name in ("m", "W", "L") if name != axis and counts[name]]
        series = next((name for name in others if counts[name] > 1), None)
        panels = _panels(target, rows, axis, series)
        figures[axis] = Figure(panels, as_text(f"Certified errors for {target.formula}, with the predicted slopes."))
    return figures


def _panels(target: Target, rows: Sequence[MeasuredCell], axis: Parameter, series: Parameter | None) -> list[Panel]:
    """A curve for each value of ``series``, and a panel for each combination of the rest."""
    rest = [name for name in Cell._fields if name not in (axis, series)]
    groups: dict[str, dict[str, list[MeasuredCell]]] = {}
    for fixed, curve in curves_along(axis, rows).items():
        groups.setdefault(fixed.described(*rest), {})[fixed.described(series) if series else "certified error"] = curve
    panels = [
        _panel(f"{title}:  {target.formula}", axis, dict(_spread(list(curves.items()), _MOST_CURVES)))
        for title, curves in _spread(list(groups.items()), _MOST_PANELS)
    ]
    return _on_one_scale(panels) or [Panel([], title="no error could be told from 0", x_label=AXIS_LABELS[axis])]


def _on_one_scale(panels: list[Panel]) -> list[Panel]:
    """Logarithmic panels with the same y limits, so that they can be compared at a glance."""
    if not panels or any(panel.y_scale != "log" for panel in panels):
        return panels
    heights = [y for panel in panels for curve in panel.curves for y in curve.y]
    return [replace(panel, y_limits=(min(heights) / 3, max(heights) * 3)) for panel in panels]


def _spread(items: list[T], most: int) -> list[T]:
    """At most this many items, evenly chosen, with the first and the last."""
    if len(items) <= most:
        return items
    return [items[round(index * (len(items) - 1) / (most - 1))] for index in range(most)]


def _panel(title: str, axis: Parameter, curves: dict[str, list[MeasuredCell]]) -> Panel:
    rows = [row for curve in curves.values() for row in curve]
    fits_doubles = all(abs(row.log_error or 0) < _LOG_RANGE_OF_DOUBLES for row in rows)
    height = math.exp if fits_doubles else lambda logarithm: logarithm / math.log(10)
    drawn = []
    for label, curve in curves.items():
        places = [getattr(row.cell, axis) for row in curve]
        drawn.append(Curve(places, (height(row.log_error or 0) for row in curve), label, style="line+markers"))
    guides = {guide.label: guide for curve in curves.values() if fits_doubles and (guide := _guide(axis, curve))}
    ticks = values_of(axis, rows)
    norm = _NORMS.get(rows[0].cell.p, "Lᵖ")
    return Panel(
        [*drawn, *guides.values()],
        title=title,
        x_label=AXIS_LABELS[axis],
        y_label=f"{norm} error" if fits_doubles else f"log₁₀ of the {norm} error",
        x_scale="log" if axis == "W" else "linear",
        y_scale="log" if fits_doubles else "linear",
        x_ticks=ticks if len(ticks) <= _MOST_TICKS else (),
    )


def _guide(axis: Parameter, curve: list[MeasuredCell]) -> Curve | None:
    """The predicted slope, under the stretch of a curve that was fitted, if the curve follows it there."""
    rate = None if axis == "m" else next(iter(fit_rates(curve)), None)
    if rate is None or not abs(rate.fitted - rate.predicted) < -rate.predicted / 4:
        return None
    first, last = rate.span
    start = last, _GUIDE_OFFSET * next(math.exp(row.log_error or 0) for row in curve if getattr(row.cell, axis) == last)
    if axis == "W":
        guide = Curve.power_law(start=start, end=first, exponent=float(rate.predicted))
    else:
        guide = Curve.exponential(start=start, end=first, ratio=2 ** float(rate.predicted))
    return Curve(guide.x[::-1], guide.y[::-1], str(rate.predicted).replace("-", "−"), style="reference")
