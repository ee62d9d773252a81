"""Pictures of strips and of glued networks. They are drawn from doubles and certify nothing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.arithmetic import evaluate
from verify.arithmetic.doubles import Doubles
from verify.claims.exhibits import Curve, Figure, Panel
from verify.errors import InputError
from verify.relu import Arrangement, EnclosedStrips, Glued, Strips
from verify.relu.geometry.polytopes import Affine, Polytope
from verify.typed import typed

Array = NDArray[Any]

_GRID = 161
_SAMPLES = 601
_LEVELS = 14
_SECTION = (0.3, 0.37)  # the line x2 = 0.3 R + 0.37 x1, which is seldom one of the planes


@typed
def strips_figure(strips: Strips | EnclosedStrips) -> Figure:
    """The planes and their strips, in one or two dimensions.

    >>> from verify.relu import strips
    >>> strips_figure(strips(["x1 = 0", "x2 = 0"], "0.05")).panels[0].title
    'δ = 0.05: volume 0.39, 4 cells'
    """
    title = (
        f"δ = {float(strips.delta):g}: volume {float(strips.volume):.6g}, {strips.cells} cell{'s' * (strips.cells > 1)}"
    )
    panel = _box_panel(strips.arrangement, list(_strip_curves(strips.arrangement, strips.delta)), title)
    return Figure([panel], r"The planes, and the strips within $\delta$ of them.", columns=1)


@typed
def glued_figure(glued: Glued) -> Figure:
    """The network beside its target, and their difference; in two dimensions, along one line."""
    arrangement = glued.problem.arrangement
    radius, strip_curves = float(arrangement.radius), list(_strip_curves(arrangement, glued.delta))
    start, slope = np.array([0, _SECTION[0] * radius]), np.array([1, _SECTION[1]])
    start, slope = start[: arrangement.dimension], slope[: arrangement.dimension]
    x = _abscissae(glued, start, slope)
    points = start + x[:, None] * slope
    network, target = glued.network(points), _target(glued, points)
    where = "" if arrangement.dimension == 1 else " along the section"
    norm = f"L^{glued.problem.p} error ≤ {glued.error.to_json(1)['upper']}"
    values = [Curve(x, target, "target", style="dashed", colour="black"), Curve(x, network, "network", colour=1)]
    panels = [
        Panel(values, title=f"Network and target{where}", x_label="x₁"),
        Panel([Curve(x, network - target, "network − target", colour=2)], title=norm, x_label="x₁"),
    ]
    if arrangement.dimension == 2:
        section = Curve(points[[0, -1], 0], points[[0, -1], 1], "section", style="dotted", colour="black")
        panels.insert(0, _box_panel(arrangement, [*strip_curves, _level_lines(glued), section], "Level lines"))
    caption = rf"The glued network for $\delta = {glued.delta}$, $\varepsilon = {glued.eps}$, $\eta = {glued.eta}$."
    return Figure(panels, caption, columns=len(panels))


def _box_panel(arrangement: Arrangement, curves: list[Curve], title: str) -> Panel:
    r, is_line = float(arrangement.radius), arrangement.dimension == 1
    frame = (
        Curve([-r, r], [0, 0], colour="grey")
        if is_line
        else Curve([-r, r, r, -r, -r], [-r, -r, r, r, -r], colour="grey")
    )
    limits = (-1.03 * r, 1.03 * r)
    return Panel(
        [*curves, frame],
        title=title,
        x_label="x₁",
        y_label="" if is_line else "x₂",
        x_limits=limits,
        y_limits=limits,
        equal_aspect=not is_line,
    )


def _strip_curves(arrangement: Arrangement, delta: Fraction) -> Iterator[Curve]:
    """A strip on the line is drawn as a band."""
    if arrangement.dimension > 2:
        raise InputError(f"pictures are drawn in one and two dimensions, not {arrangement.dimension}")
    box = Polytope.box(2, arrangement.radius)
    for plane in arrangement.planes:
        side = Affine.of(plane.padded(2).normal, -plane.offset)
        reach = side.level(delta * Fraction(float(plane.norm)))
        upper = box.split(side + reach)[1]
        if strip := upper and upper.split(side - reach)[0]:
            centre = [float(c) for c in strip.centre]
            corners = [(float(x), float(y)) for x, y in strip.vertices]
            corners.sort(key=lambda corner: math.atan2(corner[1] - centre[1], corner[0] - centre[0]))
            yield Curve([x for x, _ in corners], [y for _, y in corners], "strips", style="fill", colour=0)
        if ends := [v for half in box.split(side) if half for v in half.vertices if not side(v)]:
            yield Curve([x for x, _ in ends], [y for _, y in ends], "planes", style="thin", colour="black")


def _abscissae(glued: Glued, start: Array, slope: Array) -> Array:
    """Even steps, and finer ones across each strip."""
    radius = float(glued.problem.arrangement.radius)
    parts = [np.linspace(-radius, radius, _SAMPLES)]
    for plane in glued.problem.arrangement.planes:
        normal = np.array(plane.normal, dtype=float)
        if speed := normal @ slope:
            reach = float(plane.norm * glued.delta) * np.array([*np.linspace(-1, 1, 41), -1e-6, 1e-6])
            parts.append((plane.offset - normal @ start + reach) / speed)
    x = np.unique(np.concatenate(parts))
    return x[abs(x) <= radius]


def _target(glued: Glued, points: Array) -> Array:
    """NaN on the planes, so that a jump is not joined up."""
    planes = glued.problem.arrangement.planes
    normals = np.array([plane.normal for plane in planes], dtype=float).reshape(len(planes), points.shape[1])
    sides = points @ normals.T - [float(plane.offset) for plane in planes]
    clear = 1e-8 * float(glued.delta) * np.linalg.norm(normals, axis=1)
    values = np.full(len(points), np.nan)
    for cell in glued.construction.cells:
        inside = (sides * cell.signs > clear).all(axis=1)
        values[inside] = evaluate(cell.formula, Doubles(), {f"x{k}": x for k, x in enumerate(points[inside].T, 1)})
    return values


def _level_lines(glued: Glued) -> Curve:
    from contourpy import contour_generator

    axis = np.linspace(-1, 1, _GRID) * float(glued.problem.arrangement.radius)
    heights = glued.network(np.stack(np.meshgrid(axis, axis), axis=-1))
    contours = contour_generator(axis, axis, heights, line_type="ChunkCombinedNan")
    # Uneven by a little, so that no level lies on a plateau.
    levels = heights.min() + np.ptp(heights) * (np.arange(_LEVELS) + 1 / math.pi) / _LEVELS
    lines: list[Any] = [contours.lines(level)[0][0] for level in levels]
    gap = np.full((1, 2), np.nan)
    x, y = np.vstack([gap, *(part for line in lines if line is not None for part in (line, gap))]).T
    return Curve(x, y, "network", style="thin", colour=1)
