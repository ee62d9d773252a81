"""Figure 6: how the error near the jump of (29) narrows with depth."""

from functools import cache
from typing import Any

from proofs_check.fourier import paper
from proofs_check.fourier._curves import network_curve, target_curve
from proofs_check.fourier._examples import JUMP
from proofs_check.fourier._localisation import error_beyond, layer_widths, neuron_total, printed_count
from verify import Eq, Expr, Figure, Panel, Statement, between, enclosed, for_each, fourier, must_refute, wider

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
    r"""The error exceeds 0.02 out to between $2 \cdot 2^{-L}$ and $3 \cdot 2^{-L}$ from the jump.

    So the region is widest at $L = 3$, shrinks with every layer, and goes on shrinking at greater depths.
    """
    beyond_outer, beyond_inner = (error_beyond(approximation(L), layer_widths(count, L)) for count in (outer, 2))
    return between(beyond_outer, 0.02, beyond_inner, strict=True)


@paper.claim("figure-6/support-length", covers="Figure 6")
@must_refute(ratio=0.45)
@for_each(L=DEPTHS[:-1])
def support_length(L: int, *, ratio: float = 0.55) -> Statement:
    """Each further layer about halves the length of the set where the error exceeds 0.02."""
    return between(0.4, support(L + 1) / support(L), ratio)


@paper.gap("figure-6/overshoot-stays", covers="Figure 6")
@must_refute(m=1)
@for_each(m=(2, 3, 4))
def overshoot_stays(m: int) -> Statement:
    """The paper plots $m = 1$, which happens to pass the jump of (29) cleanly. For $m = 2, 3, 4$ the overshoot is still
    between 0.15 and 0.55 at depth 40.

    That is no lower than at depth 7, and more than the 0.09 of the Fourier series. The paper claims only that the
    oscillations become narrow, and they do.
    """
    return between(0.15, overshoot(m, 40), 0.55) & (overshoot(m, 40) >= 0.99 * overshoot(m, DEPTHS[-1]))


@paper.exhibit("figure-6/redrawn")
def redrawn() -> Figure:
    panels = []
    for m in (1, 2):
        curves = [*(network_curve(approximation(L, m).network(), f"L = {L}") for L in DEPTHS), target_curve(JUMP)]
        whole = Panel(curves, title=f"m = {m}, W = {WIDTH}", x_label="x")
        panels += [whole, whole.zoomed((-0.3, 0.3), title=f"m = {m}, near the jump")]
    return Figure(panels, "Figure 6 (top): target (29) at five depths. Below, the same with $m = 2$.")
