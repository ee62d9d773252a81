"""Theorem 3 beyond its error bound: coefficients, frequencies, Remarks 2 and 3, and what the text leaves unsaid."""

from collections.abc import Callable
from itertools import pairwise

from proofs_check.fourier import paper
from proofs_check.fourier._examples import HAT, JUMP, PIECEWISE, Case, largest_coefficient
from proofs_check.fourier._localisation import complex_terms
from proofs_check.fourier.theorem_2 import (
    ROUNDING,
    has_frequencies,
    largest_weight,
    quarter_frequencies,
    remainder_bound,
    shallow_frequencies,
)
from proofs_check.fourier.theorem_2 import bounded_coefficients as bounded_shallow_coefficients
from proofs_check.fourier.theorem_3 import built, error, step_4_sign
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Max,
    Min,
    Rational,
    Statement,
    as_expr,
    because,
    by_induction,
    diff,
    enclosed,
    floor,
    for_each,
    forall,
    integers,
    iterate,
    must_refute,
    named,
    pi,
    positive,
    reals,
    substitute,
    variable,
    wider,
)
from verify.fourier import first_layer, phi

# It is its own Hermite interpolant, and is flat at 0.
OWN_INTERPOLANT = Case("10*(cos(pi*x/4) - cos(3*pi*x/4))", 1)


def _largest_in_network(f: Case, W: int, L: int) -> Expr:
    return largest_weight(f"F_{{{W},{L}}}", built(f, W, L).network())


def _step_1_bound(f: Case) -> Expr:
    return Max(largest_coefficient("d_m", built(f, 1, 1), "jump"), remainder_bound(f, 0, jump=True), 1)


@paper.claim(
    "theorem-3/bounded-coefficients", uses=[step_4_sign, bounded_shallow_coefficients], covers=["Theorem 3", "Remark 2"]
)
@must_refute(share=Rational(99, 100))
@for_each(f=wider([OWN_INTERPOLANT, *PIECEWISE.usual], thorough=PIECEWISE.thorough))
def bounded_coefficients(f: Case, *, share: ExprLike = 1) -> Statement:
    r"""For the listed targets no coefficient passes $\max(d_m, D_{R,m}, 1)$, which is free of $W$ and $L$.

    $D_{R,m}$ is Step 3's bound: the larger of $\|g\|_\infty$ and $d_R$, which bounds the Hermite part of $R_W$.
    Checked at $(W, L)$ = (1, 1), (6, 5) and (25, 100).
    """
    D = named("D_m", Max(_step_1_bound(f), largest_coefficient("d_R", built(f, 1, 1), "end")))
    return And(*(_largest_in_network(f, W, L) <= share * D + ROUNDING for W, L in ((1, 1), (6, 5), (25, 100))))


@paper.wording("theorem-3/coefficient-bound", background=[bounded_coefficients], covers="Theorem 3")
@must_refute(pick=Min)
@for_each(f=[OWN_INTERPOLANT])
def coefficient_bound(f: Case, *, pick: Callable[..., Expr] = Max) -> Statement:
    r"""In the bound $\max(d_m, d'_m, 1)$ that closes the proof, $d_m$ must be the larger of the two bounds of that
    name.

    Step 1 uses it for $H$, and the proof of Theorem 2 for the Hermite part of $R_W$, written $d_R$ here. For this
    target the first alone is too small, and the larger is enough.
    """
    largest, of_step_1 = _largest_in_network(f, 6, 5), _step_1_bound(f)
    of_theorem_2 = largest_coefficient("d_R", built(f, 1, 1), "end")
    return And(of_step_1 < largest, largest <= pick(of_step_1, of_theorem_2) + ROUNDING)


@paper.claim("theorem-3/frequencies", covers=["Theorem 3", "Remark 3"])
@must_refute(extra=1)
@for_each(f=PIECEWISE)
def frequencies(f: Case, *, extra: int = 0) -> Statement:
    """For each listed target, at $W = 6$ and $L = 3$, every branch has the frequencies that the proof lists."""
    wanted = [
        ([pi / 2], []),
        ([], [pi]),
        ([as_expr(1)], [pi]),
        (shallow_frequencies(f.m, 6), quarter_frequencies(f.m + extra)),
    ]
    layers = enumerate(zip(built(f, 6, 3).network().layers, wanted, strict=True), 1)
    return And(
        *(
            has_frequencies(layer.x, on_x, rf"\omega^{{({l})}}")
            & has_frequencies(layer.previous, on_previous, rf"{{\omega'}}^{{({l})}}")
            for l, (layer, (on_x, on_previous)) in layers
        )
    )


@paper.claim("theorem-3/remark-2", covers="Remark 2")
@must_refute(height=2)
@forall(x=reals(), eps=positive())
def relu_ramp(x: Expr, eps: Expr, *, height: int = 1) -> Argument:
    r"""Remark 2's difference of ReLUs, with weights $1/\varepsilon$, is a ramp from 0 to 1 of width $\varepsilon$."""
    return because(Eq(Max(0, x) / eps - Max(0, x - eps) / eps, Min(Max(x / eps, 0), height)))


@paper.gap("theorem-3/steepness", cites="the chain rule", covers="Remark 2")
@must_refute(lag=1)
@forall(L=integers(1))
def steepness(L: Expr, *, lag: int = 2) -> Argument:
    r"""Bounded weights do not bound steepness: the sign network's slope at 0 is $\pi 2^{L-2}$.

    Every layer fixes 0, so each multiplies the slope by $\phi'(0)$. The weights stay bounded, as Remark 2 says, but
    the sensitivity to $x$ grows just as that of a ramp of the same width does.
    """
    y = variable("y")
    first, later = (substitute(diff(layer(y), y), {"y": 0}) for layer in (first_layer, phi))
    slope = iterate(lambda t: named(r"\phi'(0)", later) * t, named("f_1'(0)", first), L - 1)
    value = iterate(phi, first_layer(0), L - 1)
    return by_induction(L, And(Eq(named("S_L(0)", value), 0), Eq(named("S_L'(0)", slope), pi * 2 ** (L - lag))))


SPIKES = {1: Rational("0.608"), 4: Rational("0.794")}


@paper.gap("theorem-3/overshoot")
@must_refute(decay=Rational(99, 100))
@for_each(m=list(SPIKES))
def overshoot(m: int, *, decay: ExprLike = 1) -> Statement:
    """Even the continuous hat (30) gets a spike, of 0.608 for $m = 1$ and 0.794 for $m = 4$, which is as high at depth
    20 as at depth 12.

    Here $W = 40$. The heights agree to two decimals, while the $L^2$ error falls more than tenfold. Section 5.3 notes
    that overshoot persists, and Theorem 3 is about the $L^2$ norm only.
    """
    shallow, deep = (built(Case(HAT, m), 40, L) for L in (12, 20))
    spikes = [enclosed(rf"\mathrm{{spike}}_{{{one.L}}}", one.overshoot(digits=4)) for one in (shallow, deep)]
    return And(
        abs(spikes[1] - SPIKES[m]) < Rational(1, 1000),
        abs(spikes[1] - decay * spikes[0]) < Rational(1, 200),
        10 * error(Case(HAT, m), 40, 20) < error(Case(HAT, m), 40, 12),
    )


@paper.wording("theorem-3/order-zero", covers="Corollary 2")
@must_refute(gain=16)
@for_each(f=[JUMP, HAT])
def order_zero(f: str, *, gain: int = 5) -> Statement:
    """The remark that the error for $m = 0$ stays of order 1 is about depth alone, and rough targets. For (29) and (30)
    it falls when the width grows too.

    It falls over fivefold from each of $(W, L)$ = (4, 6), (16, 14) and (64, 22) to the next.
    """
    errors = [error(Case(f, 0), W, L) for W, L in ((4, 6), (16, 14), (64, 22))]
    return And(*(gain * later < earlier for earlier, later in pairwise(errors)))


@paper.wording("theorem-3/width-convention")
@must_refute(branches=2)
@for_each(m=[1, 4], W=[5, 11])
def width_convention(m: int, W: int, *, branches: int = 1) -> Statement:
    """Section 2 counts width by branch, but Theorem 3 adds both branches. By branch its widths are 1 and
    $W + 2(m+1)$."""
    *hidden, final = built(Case(JUMP, m), W, 4).network().layers
    widest = max(len(branch) for layer in hidden for branch in (layer.x, layer.previous))
    last = max(complex_terms(final.x), complex_terms(final.previous))
    return And(
        Eq(named(r"\text{hidden width}", widest), 1),
        Eq(named(r"\text{final width}", last), named("W", W) + 2 * branches * (named("m", m) + 1)),
    )


@paper.sharper("theorem-3/real-neurons")
@must_refute(saved=1)
@for_each(f=PIECEWISE, W=[1, 6, 11])
def real_neurons(f: Case, W: int, *, saved: int = 0) -> Statement:
    """For the listed real targets, $R_W$ needs only $\\lfloor W/2 \\rfloor + m + 2$ real neurons and $H$ only $m + 1$.

    The complex terms come in conjugate pairs, and one neuron of (3) or (4) holds a pair. That about halves the final
    layer, and keeps it within the printed width for even $W$ too.
    """
    final = built(f, W, 2).network().layers[-1]
    m, width = named("m", f.m), named("W", W)
    in_R, in_H = named(r"\#R_W", len(final.x)), named(r"\#H", len(final.previous))
    return And(Eq(in_R, floor(width / 2) + m + 2 - saved), Eq(in_H, m + 1), in_R + in_H <= width + 4 * (m + 1))
