"""Figure 7: the L2 error for target (29) against the width."""

from fractions import Fraction

from proofs_check.fourier import _widths as widths
from proofs_check.fourier import paper
from proofs_check.fourier._examples import JUMP, exact_mse, norm
from proofs_check.fourier._localisation import printed_count
from proofs_check.fourier._widths import AMPLE_DEPTH, GRID_POINTS, ORDERS, PAPERS_DEPTH, SERIES_EXTRA, WIDTHS
from verify import (
    Eq,
    Expr,
    ExprLike,
    Figure,
    Rational,
    Statement,
    Table,
    for_each,
    forall,
    integers,
    must_refute,
    named,
    pi,
    sqrt,
    wider,
)

WITNESS_M, WITNESS_W = 4, 160


@paper.claim("figure-7/term-count", covers="Figure 7")
@must_refute(m=3)
@forall(W=integers(1))
def term_count(W: Expr, *, m: int = 4) -> Statement:
    """The series' $41 + W$ terms match the paper's count of neurons for $m = 4$ and $L = 20$."""
    return Eq(printed_count(m, W, PAPERS_DEPTH), SERIES_EXTRA + W)


@paper.claim("figure-7/series-rate", covers="Figure 7")
@must_refute(power=Rational(51, 100))
@for_each(W=WIDTHS)
def series_rate(W: int, *, power: ExprLike = Fraction("0.5")) -> Statement:
    r"""At the figure's widths the error of the Fourier series $s$ with $N$ terms is $\sqrt{2/N}/\pi$, to 1%."""
    terms = named("N", SERIES_EXTRA + W)
    return abs(norm("f - s", widths.series_error(JUMP, W)) / (sqrt(2) / pi * terms**-power) - 1) <= Rational("0.01")


@paper.claim("figure-7/least-depth", covers="Figure 7")
@must_refute(spare=-1)
@for_each(m=ORDERS)
def least_depth(m: int, *, spare: int = 0) -> Statement:
    r"""At $W = 640$ the depth term falls to a tenth of the width term at depth 52, 73, 87 and 104, for $m = 1$ to 4.

    In the notation of Theorem 3 the width term is $\|r - R_W\|_2$. The depth term is $\|q - Q_L\|_2$, with
    $Q_L = Z_L + H(Z_L)$.
    """
    return widths.is_least_depth(JUMP, m, (52, 73, 87, 104)[m - 1] + spare)


@paper.claim("figure-7/depth-needed", background=[least_depth], covers="Figure 7")
@must_refute(L=PAPERS_DEPTH)
@for_each(m=ORDERS, W=WIDTHS)
def depth_needed(m: int, W: int, *, L: int = AMPLE_DEPTH) -> Statement:
    """Depth 120 is ample: the error is then the width term to 1%, in every cell of the figure."""
    return widths.is_width_term_alone(JUMP, m, W, L)


@paper.erratum("figure-7/depth-negligible", corrected=depth_needed, covers=["Figure 7", "Figure 8"])
@for_each(m=[WITNESS_M], W=[WITNESS_W], L=[PAPERS_DEPTH])
def depth_negligible(m: int, W: int, L: int) -> Statement:
    r"""Depth 20 does not make the depth term negligible in Figures 7 and 8: the true error levels off near $10^{-3}$.

    For (29) with $m = 4$ and $W = 160$ the error is $1.26 \cdot 10^{-3}$, and the width term $5.7 \cdot 10^{-12}$.
    The slopes that the paper reports are right for the width term, and so for the whole error at a greater depth.
    """
    return widths.error(JUMP, m, W, L) <= 2 * widths.width_term(JUMP, m, W)


@paper.claim("figure-7/grid-misses-layer")
@must_refute(share=Rational("0.01"))
@for_each(points=wider([GRID_POINTS], thorough=[2000, 4000]))
def grid_misses_layer(points: int, *, share: ExprLike = Fraction("0.03")) -> Statement:
    """For (29) with $m = 4$, $W = 160$ and $L = 20$, an equispaced grid reports only the width term, $10^8$ times less
    than the true error. No point falls in the layer at the jump."""
    on_grid = sqrt(2 * exact_mse(widths.network(JUMP, WITNESS_M, WITNESS_W).network(20), JUMP, points))
    width_term = widths.width_term(JUMP, WITNESS_M, WITNESS_W)
    true_error = widths.error(JUMP, WITNESS_M, WITNESS_W, PAPERS_DEPTH)
    return (abs(on_grid / width_term - 1) <= share) & (true_error >= Rational(10) ** 8 * on_grid)


@paper.claim("figure-7/expected-rate", background=[depth_needed], covers="Figure 7")
@must_refute(extra=2)
@for_each(m=ORDERS, W=WIDTHS[:-1])
def expected_rate(m: int, W: int, *, extra: int = 0) -> Statement:
    """At depth 120 the error falls at least as fast as the expected $W^{-m}$, from each width to the next."""
    return widths.falls_like_power(JUMP, m, W, m + extra)


@paper.claim("figure-7/slopes", background=[depth_needed], covers="Figure 7")
@must_refute(L=PAPERS_DEPTH)
@must_refute(offset=Rational("1.4"))
@for_each(m=ORDERS)
def slopes(m: int, *, L: int = AMPLE_DEPTH, offset: ExprLike = Fraction("1.5")) -> Statement:
    """At depth 120 the curves end with the slopes $-(m + 3/2)$ that the paper observes."""
    return widths.has_slope(JUMP, m, L, offset)


@paper.sharper("figure-7/observed-rate", covers="Figure 7")
@must_refute(seam=False)
@must_refute(m=4, W=WIDTHS[0])
@for_each(m=ORDERS, W=wider((160, 640, 2560), thorough=(320, 1280, 10240)))
def observed_rate(m: int, W: int, *, seam: bool = True) -> Statement:
    r"""For (29) at the listed widths, 160 and up, the observed slope $-m - 3/2$ has a formula: the width term is
    $\sqrt{(J_0^2 + J_1^2)/(2m+3)}\, \pi^{-m-2} (K - 1/2)^{-m-3/2}$ to a relative $3/K$.

    Here $K = \lfloor W/2 \rfloor + 1$, and $J_0$, $J_1$ are the jumps of the periodic remainder's derivative
    $g^{(m+1)}$ at the origin and at the seam. The coefficients of $g$ are about $|J_0 + (-1)^k J_1| / 2(\pi k)^{m+2}$,
    and the sum of their squares from $K$ on gives the formula. Small widths can miss it by more, as $m = 4$ does at
    $W = 10$.
    """
    return widths.follows_asymptote(JUMP, m, W, seam=seam)


@paper.exhibit("figure-7/redrawn")
def redrawn() -> list[Figure | Table]:
    return [widths.figure(JUMP, "Figure 7: the error for target (29)."), widths.depth_table(JUMP)]
