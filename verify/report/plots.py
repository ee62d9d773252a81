"""Draw a `Figure` with Matplotlib, as SVG or PNG.

The layout is fixed and no label is parsed as mathematics, which keeps a user's text
as text and makes drawing several times quicker than Matplotlib's defaults.
"""

from __future__ import annotations

import hashlib
import io
import math
import os
import re
import textwrap
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.figure
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, MaxNLocator, NullLocator

from verify.claims.exhibits import Curve, Figure, Limits, Panel, Scale, Style
from verify.errors import InputError
from verify.files import write_atomic

# Okabe and Ito's colour-blind safe set without its yellow, then two of Paul Tol's.
_PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255")
_NEUTRAL = {"black": "#1a1a1a", "grey": "#808080"}
_MARKERS = "osD^vPX*"
_LINES: dict[Style, tuple[str, float]] = {
    "line": ("-", 1.5),
    "thin": ("-", 0.8),
    "dashed": ("--", 1.2),
    "dotted": (":", 1.4),
    "markers": ("none", 0),
    "line+markers": ("-", 1.4),
    "dashed+markers": ("--", 1.0),
    "reference": ("--", 0.8),
}
_SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "text.parse_math": False,
    "axes.titlesize": 9.5,
    "axes.titley": 1.0,
    "axes.edgecolor": "#555555",
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.limits": (-4, 6),
    "axes.formatter.useoffset": False,
    "grid.color": "#e8e8e8",
    "grid.linewidth": 0.6,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.major.pad": 5,
    "ytick.major.pad": 5,
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "verify",
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

# Sizes in inches.
_LEFT, _RIGHT, _TOP, _BOTTOM = 0.8, 0.22, 0.36, 0.56
_LEGEND_ROW, _LEGEND_HANDLE, _LETTER = 0.2, 0.6, 0.072


def svg(figure: Figure) -> str:
    """An <svg> element that can share a page with others, and is the same on every run.

    >>> svg(Figure([Panel([Curve([0, 1], [0, 1], "a < b")])])).count("a &lt; b")
    1
    """
    text = _render(figure, "svg").decode()
    text = text[text.index("<svg") :]
    # Matplotlib's style sheet would apply to the whole page.
    text = re.sub(r"<defs>\s*<style.*?</defs>", "", text, count=1, flags=re.DOTALL)
    text = text.replace("<svg", '<svg role="img" stroke-linejoin="round"', 1)
    prefix = "f" + hashlib.sha256(text.encode()).hexdigest()[:8]
    used = set(re.findall(r'(?:url\(|href=")#(\w+)', text))

    def tidy(tag: re.Match[str]) -> str:
        short = re.sub(r' id="([\w.]+)"', lambda id_: id_[0] if id_[1] in used else "", tag[0])
        short = re.sub(r'( id="|url\(#|href="#)', rf"\g<1>{prefix}", short)
        return " ".join(re.sub(r"(\.\d\d)\d+", r"\1", short).split())

    return re.sub(r">\s+<", "><", re.sub(r"<[^>]+>", tidy, text)).strip()


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write `figure` atomically, as SVG or PNG by the ending of `path`."""
    path = Path(path)
    ending = path.suffix.lower()
    if ending not in (".svg", ".png"):
        raise InputError(f"Cannot draw {path.name}: use a name that ends in .svg or .png.")
    write_atomic(path, svg(figure) if ending == ".svg" else _render(figure, "png"))


def _render(figure: Figure, file_format: str) -> bytes:
    buffer = io.BytesIO()
    blank = ("Date", "Creator", "Format", "Type") if file_format == "svg" else ("Software",)
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_SETTINGS)
        _draw(figure).savefig(buffer, format=file_format, dpi=160, metadata=dict.fromkeys(blank))
    return buffer.getvalue()


def _draw(figure: Figure) -> matplotlib.figure.Figure:
    columns = min(figure.columns, len(figure.panels))
    rows = math.ceil(len(figure.panels) / columns)
    width, height = {1: (6.6, 4.0), 2: (4.7, 3.5)}.get(columns, (3.6, 3.1))
    curves = [curve for panel in figure.panels for curve in panel.curves]
    labels = list(dict.fromkeys(c.label for c in curves if c.label and c.style != "reference"))
    widest = _LEGEND_HANDLE + _LETTER * max(map(len, labels), default=0)
    legend_rows = math.ceil(len(labels) / max(1, columns * width // widest))
    legend_height = _LEGEND_ROW * legend_rows + 0.1

    size = np.array([columns * width, rows * height + legend_height])
    canvas = matplotlib.figure.Figure(figsize=tuple(size))
    colours = _automatic_colours(curves)
    handles: dict[str, Artist] = {}
    for index, panel in enumerate(figure.panels):
        row, column = divmod(index, columns)
        corner = (column * width + _LEFT, (rows - 1 - row) * height + _BOTTOM + legend_height)
        extent = (width - _LEFT - _RIGHT, height - _TOP - _BOTTOM)
        axes = canvas.add_axes((*(corner / size), *(extent / size)))
        axes.set(xscale=panel.x_scale, yscale=panel.y_scale)
        for curve in panel.curves:
            colour = colours[curve.label] if curve.colour is None else curve.colour
            handles.setdefault(curve.label, _draw_curve(axes, panel, curve, colour))
        _label_axes(axes, panel, title_letters=int(width / _LETTER) - 8)
    if labels:
        canvas.legend(
            [handles[label] for label in labels],
            labels,
            loc="lower center",
            ncols=math.ceil(len(labels) / legend_rows),
            columnspacing=1.5,
        )
    return canvas


def _automatic_colours(curves: list[Curve]) -> dict[str, int | str]:
    """A colour for each label: unused ones first, so that none repeats a chosen one early."""
    taken = {curve.colour for curve in curves}
    free = sorted(range(len(_PALETTE)), key=lambda index: index in taken)
    labels = dict.fromkeys(c.label for c in curves if c.colour is None and c.style != "reference")
    guides = {curve.label: "grey" for curve in curves if curve.style == "reference"}
    return {**guides, **{label: free[n % len(free)] for n, label in enumerate(labels)}}


def _draw_curve(axes: Axes, panel: Panel, curve: Curve, colour: int | str) -> Artist:
    x, y = _drawable(curve.x, panel.x_scale), _drawable(curve.y, panel.y_scale)
    if curve.style == "reference" and curve.colour is None:
        colour = "grey"
    ink = _NEUTRAL[colour] if isinstance(colour, str) else _PALETTE[colour % len(_PALETTE)]
    if curve.style == "fill":
        return axes.fill(x, y, facecolor=(ink, 0.3), edgecolor=ink, linewidth=0.6)[0]
    if curve.style == "reference" and curve.label and len(x):
        axes.annotate(
            curve.label,
            (x[-1], y[-1]),
            xytext=(3, 0),
            textcoords="offset points",
            va="center",
            color=ink,
            fontsize=8,
        )
    dashes, thickness = _LINES[curve.style]
    shape = "o" if isinstance(colour, str) else _MARKERS[colour % len(_MARKERS)]
    return axes.plot(
        x,
        y,
        color=ink,
        linestyle=dashes,
        linewidth=thickness,
        marker=shape if "markers" in curve.style else "none",
        markersize=4 if len(x) <= 60 else 2,
        markerfacecolor="white" if curve.style == "dashed+markers" else ink,
    )[0]


def _drawable(values: tuple[float, ...], scale: Scale) -> np.ndarray:
    array = np.array(values)
    return np.where(np.isfinite(array) & ((array > 0) | (scale == "linear")), array, np.nan)


def _label_axes(axes: Axes, panel: Panel, *, title_letters: int) -> None:
    if len(panel.title) > title_letters:
        axes.set_title(textwrap.shorten(panel.title, title_letters, placeholder=" …"))
    else:
        axes.set_title(panel.title)
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
    if any(curve.style == "reference" and curve.label for curve in panel.curves):
        axes.set_xmargin(0.1)
    if x_limits := panel.x_limits or _empty_log_limits(axes.dataLim.intervalx, panel.x_scale):
        axes.set_xlim(x_limits)
    if y_limits := (
        panel.y_limits or _visible_heights(panel) or _empty_log_limits(axes.dataLim.intervaly, panel.y_scale)
    ):
        axes.set_ylim(y_limits)
    if panel.equal_aspect:
        axes.set_aspect("equal")
    _place_ticks(axes.xaxis, panel.x_scale, tuple(panel.x_ticks))
    _place_ticks(axes.yaxis, panel.y_scale, ())


def _empty_log_limits(span: np.ndarray, scale: Scale) -> Limits | None:
    return (1, 10) if scale == "log" and not np.isfinite(span).all() else None


def _visible_heights(panel: Panel) -> Limits | None:
    """Limits for y that fit the points of a zoomed panel; Matplotlib would fit them all."""
    if panel.x_limits is None:
        return None
    left, right = sorted(panel.x_limits)
    heights = tuple(y for c in panel.curves for x, y in zip(c.x, c.y, strict=True) if left <= x <= right)
    visible = np.unique(_drawable(heights, panel.y_scale))
    visible = visible[~np.isnan(visible)]
    if len(visible) < 2:
        return None
    low, high = visible[0], visible[-1]
    if panel.y_scale == "log":
        factor = high**0.05 / low**0.05
        return low / factor, high * factor
    return low - 0.05 * (high - low), high + 0.05 * (high - low)


def _place_ticks(axis: Axis, scale: Scale, ticks: tuple[float, ...]) -> None:
    axis.set_minor_locator(NullLocator())
    if ticks:
        axis.set_major_locator(FixedLocator(ticks))
        axis.set_major_formatter(FuncFormatter(lambda value, _: _plain_number(value)))
    elif scale == "linear":
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    else:
        low, high = sorted(axis.get_view_interval())
        if high > 300 * low:
            axis.set_major_locator(LogLocator(numticks=8))
            axis.set_major_formatter(FuncFormatter(lambda value, _: _power_of_ten(value)))
        else:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(FuncFormatter(lambda value, _: _plain_number(value)))


def _power_of_ten(value: float) -> str:
    if not 0 < value < math.inf:  # a spare tick beyond the axis may leave the range of doubles
        return ""
    return "10" + str(round(math.log10(value))).translate(_SUPERSCRIPTS)


def _plain_number(value: float) -> str:
    mantissa, _, exponent = f"{value:g}".partition("e")
    mantissa = mantissa.replace("-", "\N{MINUS SIGN}")
    return f"{mantissa}·{_power_of_ten(10.0 ** int(exponent))}" if exponent else mantissa
