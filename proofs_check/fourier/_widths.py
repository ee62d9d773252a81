"""The sweep over W that Figures 7 and 8 share, and the statements that both make about it."""

import math
from functools import cache
from typing import Any

import verify
from proofs_check.fourier._examples import HALF, norm
from verify import (
    Curve,
    Enclosure,
    Expr,
    ExprLike,
    Figure,
    Panel,
    Rational,
    Statement,
    Table,
    as_expr,
    between,
    enclosed,
    fourier,
    log,
    named,
    pi,
    sqrt,
)

ORDERS = (1, 2, 3, 4)
WIDTHS = tuple(10 * 2**j for j in range(7))
PAPERS_DEPTH, AMPLE_DEPTH = 20, 120
SERIES_EXTRA = 41  # the series has this many terms more than W
GRID_POINTS = 1000
DIGITS = 6


def network(f: str, m: int, W: int, L: int = PAPERS_DEPTH) -> Any:
    return fourier.construct(f, m=m, W=W, L=L)


@cache
def sweep(f: str) -> Any:
    return verify.study(f, m=ORDERS, W=WIDTHS, L=(PAPERS_DEPTH, AMPLE_DEPTH), digits=DIGITS, jobs=1)


def error(f: str, m: int, W: int, L: int) -> Expr:
    return norm(f"f - F_{{{W}, {L}}}", sweep(f).error(m=m, W=W, L=L))


@cache
def width_term(f: str, m: int, W: int) -> Expr:
    return norm(f"r - R_{{{W}}}", network(f, m, W).width_term(digits=DIGITS))


@cache
def depth_term(f: str, m: int, L: int) -> Expr:
    return norm(f"q - Q_{{{L}}}", network(f, m, WIDTHS[0], L).depth_term(digits=DIGITS))


@cache
def series_error(f: str, W: int) -> Enclosure:
    """With the modes |k| <= (W + 40)/2, which are W + 41 terms."""
    return fourier.truncated_series(f, W + SERIES_EXTRA - 1).error(digits=DIGITS)


def depth_needed(f: str, m: int) -> int:
    """The least depth whose term is a tenth of the last width term, given that two layers halve it."""
    parts = network(f, m, WIDTHS[-1])
    excess = 10 * float(parts.depth_term(digits=DIGITS)) / float(parts.width_term(digits=DIGITS))
    return PAPERS_DEPTH + math.ceil(2 * math.log2(excess))


def is_least_depth(f: str, m: int, L: int) -> Statement:
    return between(depth_term(f, m, L), width_term(f, m, WIDTHS[-1]) / 10, depth_term(f, m, L - 1))


def is_width_term_alone(f: str, m: int, W: int, L: int) -> Statement:
    return abs(error(f, m, W, L) / width_term(f, m, W) - 1) <= Rational("0.01")


def has_slope(f: str, m: int, L: int, offset: ExprLike) -> Statement:
    """Over the figure's last octave, to within 0.03 of -(m + offset)."""
    slope = log(error(f, m, WIDTHS[-1], L) / error(f, m, WIDTHS[-2], L)) / log(2)
    return abs(slope + (m + as_expr(offset))) <= Rational("0.03")


def falls_like_power(f: str, m: int, W: int, power: int) -> Statement:
    return error(f, m, 2 * W, AMPLE_DEPTH) <= error(f, m, W, AMPLE_DEPTH) / Rational(2) ** power


@cache
def jumps(f: str, m: int) -> tuple[Expr, Expr]:
    """Of the derivative of order m + 1 of g, at 0 and at the seam of its periodic extension."""

    def jump(latex: str, before: int, after: int) -> Expr:
        sides = {"a": (before, -1), "b": (after, 1)}
        limits = {name: fourier.remainder_limits(f, m, *side, m + 1)[-1] for name, side in sides.items()}
        return enclosed(latex, verify.enclose("b - a", limits))

    return jump("J_0", 0, 0), jump("J_1", 1, -1)


def follows_asymptote(f: str, m: int, W: int, *, seam: bool) -> Statement:
    at_zero, at_seam = jumps(f, m)
    first_left_out = named("K", W // 2 + 1)
    size = sqrt((at_zero**2 + at_seam**2 if seam else at_zero**2) / (2 * m + 3))
    asymptote = size * pi ** -(m + 2) * (first_left_out - HALF) ** Rational(-2 * m - 3, 2)
    return abs(width_term(f, m, W) / asymptote - 1) <= 3 / first_left_out


def figure(f: str, caption: str) -> Figure:
    def curves(L: int) -> list[Curve]:
        errors = {m: [sweep(f).error(m=m, W=W, L=L) for W in WIDTHS] for m in ORDERS}
        return [Curve(WIDTHS, errors[m], f"m = {m}", style="line+markers", colour=m - 1) for m in ORDERS]

    on_the_grid = [
        Curve(
            WIDTHS,
            (network(f, m, W).grid_error(points=GRID_POINTS) for W in WIDTHS),
            f"on {GRID_POINTS:,} equispaced points",
            style="dashed+markers",
            colour=m - 1,
        )
        for m in ORDERS
    ]
    series = Curve(
        WIDTHS,
        (series_error(f, W) for W in WIDTHS),
        "Fourier series, 41 + W terms",
        style="line+markers",
        colour="black",
    )
    deep = curves(AMPLE_DEPTH)
    guides = [
        Curve.power_law(start=(WIDTHS[-3], curve.y[-3] / 4), end=WIDTHS[-1], exponent=-m - 1.5, label=f"−{2 * m + 3}/2")
        for m, curve in zip(ORDERS, deep, strict=True)
    ]
    contents = {
        f"L = {PAPERS_DEPTH}: the true error, and a grid's answer": [series, *curves(PAPERS_DEPTH), *on_the_grid],
        f"L = {AMPLE_DEPTH}: the true error": [series, *deep, *guides],
    }
    axes: dict[str, Any] = {"x_scale": "log", "y_scale": "log", "x_ticks": WIDTHS, "y_limits": (1e-16, 1)}
    return Figure(
        (Panel(drawn, title=title, x_label="width W", y_label="L² error", **axes) for title, drawn in contents.items()),
        f"{caption} Solid curves are certified. Dashed ones are what a grid in doubles reports, which misses the "
        "layer of width $2^{-L}$ at the origin.",
    )


def depth_table(f: str) -> Table:
    rows = []
    for m in ORDERS:
        parts = network(f, m, WIDTHS[-1])
        terms = parts.depth_term(digits=DIGITS), parts.width_term(digits=DIGITS)
        rows.append([m, *(f"{float(term):.2e}" for term in terms), depth_needed(f, m)])
    return Table(
        ["$m$", "depth term, $L = 20$", "width term, $W = 640$", "depth needed"],
        rows,
        "The two terms of the error, and the least depth at which the first is a tenth of the second.",
    )
