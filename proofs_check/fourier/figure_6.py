"""Figure 6: how the error near the jump of (29) narrows with depth."""

from fractions import Fraction
from functools import cache
from typing import Any

from proofs_check.fourier import paper
from proofs_check.fourier._curves import network_curve, target_curve
from proofs_check.fourier._examples import JUMP
from proofs_check.fourier._localisation import error_beyond, layer_widths, neuron_total, printed_count
from verify import (
    Eq,
    Expr,
    ExprLike,
    Figure,
    Panel,
    Rational,
    Statement,
    between,
    enclosed,
    for_each,
    fourier,
    must_refute,
    wider,
)

WIDTH, DEPTHS = 10, range(3, 8)


def approximation(L: int, m: int = 1) -> Any:
    return fourier.construct(JUMP, m=m, W=WIDTH, L=L)


@cache
def overshoot(m: int, L: int) -> Expr:
    return enclosed(rf"\operatorname{{overshoot}}_{{L = {L}}}", approximation(L, m).overshoot(digits=4))


@cache
def support(L: int) -> Expr:
    return enclosed(rf"|\{{|f - F_{{{L}}}| > 0.02\}}|", approximation(L).error_width(threshold=0.02, digits=4))


@paper.claim("figure-6/neuron-count", covers="Figure 6")
@must_refute(first=21)
@for_each(L=DEPTHS)
def neuron_count(L: int, *, first: int = 22) -> Statement:
    """The paper's formula gives 22 to 26 neurons, to which the constant term of $G_W$ adds one."""
    printed = printed_count(1, WIDTH, L)
    return Eq(printed, first + L - DEPTHS[0]) & Eq(neuron_total(approximation(L).network()), printed + 1)


@paper.claim("figure-6/support-halves", covers="Figure 6")
@must_refute(outer=2)
@for_each(L=wider((*DEPTHS, 20), thorough=(8, 10, 15, 40)))
def support_halves(L: int, *, outer: int = 3) -> Statement:
    r"""At the listed depths the error exceeds 0.02 out to between $2 \cdot 2^{-L}$ and $3 \cdot 2^{-L}$ from the jump.

    So the region is widest at $L = 3$, and shrinks with each layer of the figure.
    """
    beyond_outer, beyond_inner = (error_beyond(approximation(L), layer_widths(count, L)) for count in (outer, 2))
    return between(beyond_outer, Rational("0.02"), beyond_inner, strict=True)


@paper.claim("figure-6/support-length", covers="Figure 6")
@must_refute(ratio=Rational("0.45"))
@for_each(L=DEPTHS[:-1])
def support_length(L: int, *, ratio: ExprLike = Fraction("0.55")) -> Statement:
    """Each further layer about halves the length of the set where the error exceeds 0.02."""
    return between(Rational("0.4"), support(L + 1) / support(L), ratio)


@paper.gap("figure-6/overshoot-fades", covers="Figure 6")
@must_refute(m=2)
@for_each(L=(5, 6, 7, 40))
def overshoot_fades(L: int, *, m: int = 1) -> Statement:
    """Section 5.3 says that the overshoot of Figure 6 "persists". That is not reproduced at the figure's $m = 1$ and
    $W = 10$, where it falls from 0.034 at $L = 3$ to 0.0037 at depths 5, 6, 7 and 40. It does persist for $m$ = 2 to 4.

    The overshoot is how far the network leaves the band between $f$ and $f$ carried across the jump. What remains is
    less than the ripple of the width term, which does not depend on the depth.
    """
    ripple = enclosed(r"\|r - R_W\|_\infty", approximation(L, m).width_term(p="inf", digits=3))
    at_first = between(Rational("0.034"), overshoot(m, DEPTHS[0]), Rational("0.035"))
    return at_first & between(Rational("0.0037"), overshoot(m, L), Rational("0.0038"), ripple)


@paper.claim("figure-6/overshoot-stays", background=[overshoot_fades], covers="Figure 6")
@must_refute(m=1)
@for_each(m=(2, 3, 4))
def overshoot_stays(m: int) -> Statement:
    """For $m = 2, 3, 4$ the overshoot persists, as Section 5.3 says: at depth 40 it is between 0.15 and 0.55, and at
    least 99% of that at depth 7.
    """
    return between(Rational("0.15"), overshoot(m, 40), Rational("0.55")) & (
        overshoot(m, 40) >= Rational("0.99") * overshoot(m, DEPTHS[-1])
    )


@paper.exhibit("figure-6/redrawn")
def redrawn() -> Figure:
    panels = []
    for m in (1, 2):
        curves = [*(network_curve(approximation(L, m).network(), f"L = {L}") for L in DEPTHS), target_curve(JUMP)]
        whole = Panel(curves, title=f"m = {m}, W = {WIDTH}", x_label="x")
        panels += [whole, whole.zoomed((-0.3, 0.3), title=f"m = {m}, near the jump")]
    return Figure(panels, "Figure 6 (top): target (29) at five depths. Below, the same with $m = 2$.")
