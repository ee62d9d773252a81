"""Figure 8: the L2 error for the hat (30) against the width."""

from fractions import Fraction

from proofs_check.fourier import _widths as widths
from proofs_check.fourier import paper
from proofs_check.fourier._examples import HAT, norm
from proofs_check.fourier._localisation import error_beyond, layer_widths
from proofs_check.fourier._widths import AMPLE_DEPTH, ORDERS, PAPERS_DEPTH, SERIES_EXTRA, WIDTHS
from verify import (
    Eq,
    Expr,
    ExprLike,
    Figure,
    Rational,
    Statement,
    Table,
    between,
    define,
    for_each,
    forall,
    left_open,
    must_refute,
    named,
    parse,
    pi,
    sqrt,
    substitute,
    wider,
)


@paper.claim("figure-8/kink", covers=["Figure 8", "(30)"])
@must_refute(turn=1)
@forall(h=left_open(0, 1))
def kink(h: Expr, *, turn: int = -1) -> Statement:
    """The hat is continuous at 0, and its slope changes there from 1 to $-1$."""
    f = define("f")(lambda x: substitute(parse(HAT), {"x": x}))
    return Eq(f(0) - f(-h), h) & Eq(f(h) - f(0), turn * h)


@paper.claim("figure-8/support-halves", covers="Figure 8")
@must_refute(outer=2)
@for_each(L=(3, 5, 7, PAPERS_DEPTH))
def support_halves(L: int, *, outer: int = 3) -> Statement:
    r"""As for (29), with $m = 1$ and $W = 10$ the error exceeds 0.02 only within $3 \cdot 2^{-L}$ of the kink."""
    network = widths.network(HAT, 1, WIDTHS[0], L)
    return between(
        error_beyond(network, layer_widths(outer, L)), Rational("0.02"), error_beyond(network, layer_widths(2, L))
    )


@paper.claim("figure-8/series-rate", covers="Figure 8")
@must_refute(power=Rational(37, 25))
@for_each(W=WIDTHS)
def series_rate(W: int, *, power: ExprLike = Fraction("1.5")) -> Statement:
    """At the figure's widths the error of the Fourier series $s$ with $N$ terms goes like $N^{-3/2}$, to 4%."""
    asymptote = 8 / (sqrt(3) * pi**2) * named("N", SERIES_EXTRA + W) ** -power
    return abs(norm("f - s", widths.series_error(HAT, W)) / asymptote - 1) <= Rational("0.04")


@paper.claim("figure-8/floor", covers="Figure 8")
@must_refute(L=AMPLE_DEPTH)
@for_each(m=ORDERS)
def floor(m: int, *, L: int = PAPERS_DEPTH) -> Statement:
    r"""At depth 20 and $W = 640$ the error is still about $8 \cdot 10^{-4}$, more than the plain series'."""
    series = norm("f - s", widths.series_error(HAT, WIDTHS[-1]))
    return between(series, Rational("7e-4"), widths.error(HAT, m, WIDTHS[-1], L), Rational("9e-4"))


@paper.claim("figure-8/least-depth", covers="Figure 8")
@must_refute(spare=-1)
@for_each(m=ORDERS)
def least_depth(m: int, *, spare: int = 0) -> Statement:
    """At $W = 640$ the depth term falls to a tenth of the width term at depth 60, 73, 96 and 103, for $m = 1$ to 4."""
    return widths.is_least_depth(HAT, m, (60, 73, 96, 103)[m - 1] + spare)


@paper.claim("figure-8/depth-needed", background=[least_depth], covers="Figure 8")
@must_refute(L=PAPERS_DEPTH)
@for_each(m=ORDERS, W=WIDTHS)
def depth_needed(m: int, W: int, *, L: int = AMPLE_DEPTH) -> Statement:
    """Depth 120 is ample: the error is then the width term to 1%, in every cell of the figure."""
    return widths.is_width_term_alone(HAT, m, W, L)


@paper.claim("figure-8/expected-rate", background=[depth_needed], covers="Figure 8")
@must_refute(extra=2)
@for_each(m=ORDERS, W=WIDTHS[:-1])
def expected_rate(m: int, W: int, *, extra: int = 0) -> Statement:
    """At depth 120 the error falls at least as fast as $W^{-m}$, from each width to the next."""
    return widths.falls_like_power(HAT, m, W, m + extra)


@paper.claim("figure-8/slopes", background=[depth_needed], covers="Figure 8")
@must_refute(offset=Rational("1.4"))
@for_each(m=ORDERS)
def slopes(m: int, *, offset: ExprLike = Fraction("1.5")) -> Statement:
    """At depth 120 the curves end with the slopes $-(m + 3/2)$ that the paper observes."""
    return widths.has_slope(HAT, m, AMPLE_DEPTH, offset)


@paper.claim("figure-8/observed-rate", covers="Figure 8")
@must_refute(seam=False)
@for_each(m=ORDERS, W=wider((160, 640), thorough=(320, 2560)))
def observed_rate(m: int, W: int, *, seam: bool = True) -> Statement:
    """At the listed widths, 160 and up, the hat follows the explicit asymptote of Figure 7 as well."""
    return widths.follows_asymptote(HAT, m, W, seam=seam)


@paper.exhibit("figure-8/redrawn")
def redrawn() -> list[Figure | Table]:
    return [widths.figure(HAT, "Figure 8: the error for the hat (30)."), widths.depth_table(HAT)]
