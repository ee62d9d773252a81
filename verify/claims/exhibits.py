"""Figures, tables and equations as plain data, which `verify.report` draws.

Captions and table cells are text with $math$. Text inside a plot is plain Unicode.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal, SupportsFloat, get_args

from verify.errors import InputError

Style = Literal[
    "line",
    "thin",
    "dashed",
    "dotted",
    "markers",
    "line+markers",
    "dashed+markers",
    "reference",
    "fill",
]
Scale = Literal["linear", "log"]
Neutral = Literal["black", "grey"]
Limits = tuple[float, float]


def as_text(text: str) -> str:
    r"""Escape dollar signs, so that a caption shows `text` as it is.

    >>> print(as_text("costs $5"))
    costs \$5
    """
    return text.replace("$", r"\$")


def _require_choice(what: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{value!r} is not a {what}. Choose from: {', '.join(choices)}.")


def _set_fields(frozen: object, **values: object) -> None:
    for name, value in values.items():
        object.__setattr__(frozen, name, value)


@dataclass(frozen=True, init=False)
class Curve:
    """Points, drawn in one style. A NaN leaves a gap.

    The style "fill" is a polygon, and "reference" a grey guide labelled at its end.
    Curves with one label share a colour throughout a figure, unless `colour` gives an
    index into the palette, "black" or "grey".

    >>> Curve(range(3), [0, 1, 4], "squares", style="markers").y
    (0.0, 1.0, 4.0)
    """

    x: tuple[float, ...]
    y: tuple[float, ...]
    label: str
    style: Style
    colour: int | Neutral | None

    def __init__(
        self,
        x: Iterable[SupportsFloat],
        y: Iterable[SupportsFloat],
        label: str = "",
        *,
        style: Style = "line",
        colour: int | Neutral | None = None,
    ) -> None:
        xs, ys = tuple(map(float, x)), tuple(map(float, y))
        if len(xs) != len(ys):
            raise InputError(f"A curve has {len(xs)} x values but {len(ys)} y values.")
        _require_choice("curve style", style, get_args(Style))
        if isinstance(colour, str):
            _require_choice("named colour", colour, get_args(Neutral))
        _set_fields(self, x=xs, y=ys, label=label, style=style, colour=colour)

    @classmethod
    def power_law(cls, *, start: tuple[float, float], end: float, exponent: float, label: str = "") -> Curve:
        """A guide proportional to x^exponent, for log-log axes.

        >>> Curve.power_law(start=(10, 1), end=20, exponent=-2).y
        (1.0, 0.25)
        """
        x, y = start
        return cls((x, end), (y, y * (end / x) ** exponent), label, style="reference")

    @classmethod
    def exponential(cls, *, start: tuple[float, float], end: float, ratio: float, label: str = "") -> Curve:
        """A guide proportional to ratio^x, for a logarithmic y axis.

        >>> Curve.exponential(start=(1, 1), end=4, ratio=0.5).y
        (1.0, 0.125)
        """
        x, y = start
        return cls((x, end), (y, y * ratio ** (end - x)), label, style="reference")


@dataclass(frozen=True)
class Panel:
    """One pair of axes.

    >>> panel = Panel([Curve([1, 10], [1, 0.01])], x_scale="log", y_scale="log")
    >>> panel.zoomed((1, 2)).x_limits
    (1, 2)
    """

    curves: Iterable[Curve]
    _: KW_ONLY
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    x_scale: Scale = "linear"
    y_scale: Scale = "linear"
    x_limits: Limits | None = None
    y_limits: Limits | None = None
    x_ticks: Iterable[float] = ()
    equal_aspect: bool = False

    def __post_init__(self) -> None:
        for scale in (self.x_scale, self.y_scale):
            _require_choice("scale", scale, get_args(Scale))
        _set_fields(self, curves=tuple(self.curves), x_ticks=tuple(map(float, self.x_ticks)))

    def zoomed(self, x_limits: Limits, y_limits: Limits | None = None, *, title: str = "") -> Panel:
        """The same curves in a smaller window, whose height by default fits what is visible."""
        return replace(self, x_limits=x_limits, y_limits=y_limits, x_ticks=(), title=title)


@dataclass(frozen=True, init=False)
class Figure:
    """Panels in rows of `columns`, above one legend.

    >>> len(Figure([Panel([Curve([0, 1], [0, 1])])], "The line $y = x$.").panels)
    1
    """

    panels: tuple[Panel, ...]
    caption: str
    columns: int

    def __init__(self, panels: Iterable[Panel], caption: str = "", *, columns: int = 2) -> None:
        _set_fields(self, panels=tuple(panels), caption=caption, columns=columns)
        if not self.panels or columns < 1:
            raise InputError("A figure needs at least one panel and one column.")


@dataclass(frozen=True, init=False)
class Table:
    """Rows of text under a header.

    >>> Table(["$n$", "$n^2$"], [(2, 4), (3, 9)], "Squares.").rows
    (('2', '4'), ('3', '9'))
    """

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    caption: str

    def __init__(self, header: Iterable[str], rows: Iterable[Iterable[object]], caption: str = "") -> None:
        cells = tuple(tuple(map(str, row)) for row in rows)
        _set_fields(self, header=tuple(header), rows=cells, caption=caption)
        if any(len(row) != len(self.header) for row in cells):
            raise InputError(f"Each row of this table needs {len(self.header)} cells.")


@dataclass(frozen=True)
class Equation:
    r"""Displayed mathematics, as LaTeX without dollar signs.

    >>> Equation(r"e^{i\pi} = -1", "Euler's identity.").caption
    "Euler's identity."
    """

    latex: str
    caption: str = ""


Exhibit = Figure | Table | Equation
