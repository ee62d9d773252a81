"""Figure 3: the sign network beside the sine series with as many terms."""

from functools import cache

import verify
from proofs_check.fourier import paper
from proofs_check.fourier._curves import BLUE, RED, formula_curve, network_curve, sine_series, target_curve
from proofs_check.fourier._iteration import network
from proofs_check.fourier.theorem_1 import monotone, no_overshoot
from verify import (
    Argument,
    Eq,
    Expr,
    ExprLike,
    Figure,
    Implies,
    Panel,
    Rational,
    Statement,
    because,
    between,
    closed,
    enclosed,
    for_each,
    forall,
    fourier,
    measure,
    must_refute,
    named,
    pi,
    wider,
)

DEPTHS = (5, 20)


@cache
def gibbs_constant() -> Expr:
    return enclosed(r"(2/\pi)\operatorname{Si}(\pi)", measure.integral("2/pi * sin(x)/x", on="[0, pi]"))


@paper.claim("figure-3/equal-counts", covers="Figure 3")
@must_refute(extra=1)
@for_each(L=DEPTHS)
def equal_counts(L: int, *, extra: int = 0) -> Statement:
    """The network of depth $L$ has width 1 and $L$ neurons, as many as the series has terms."""
    built = fourier.sign_network(L)
    return Eq(named(r"\text{neurons}", built.neurons), L + extra) & Eq(named("W", built.width), 1)


@paper.claim("figure-3/no-oscillation", uses=[monotone, no_overshoot], covers="Figure 3")
@must_refute(top=Rational("0.999"))
@for_each(L=DEPTHS)
@forall(a=closed(-1, 1), b=closed(-1, 1))
def no_oscillation(a: Expr, b: Expr, L: int, *, top: ExprLike = 1) -> Argument:
    """Both networks rise monotonically, with neither overshoot nor undershoot."""
    rises = Implies(a < b, network(L, a) < network(L, b))
    return because(rises & between(-1, network(L, a), top), monotone.at(l=L), no_overshoot.at(l=L, x=a))


@paper.claim("figure-3/gibbs-constant")
@must_refute(digits="1.178979744472168")
def gibbs_value(*, digits: str = "1.178979744472167") -> Statement:
    """The Gibbs constant is 1.1789797..., an overshoot of 8.9% of the jump."""
    return between(Rational(digits), gibbs_constant(), Rational(digits) + Rational("1e-15"))


@paper.claim("figure-3/gibbs-overshoot", background=[gibbs_value], covers="Figure 3")
@must_refute(divisor=13)
@for_each(L=wider((*DEPTHS, 60), thorough=range(3, 41)))
def gibbs_overshoot(L: int, *, divisor: int = 11) -> Statement:
    """At the listed $L$ the series' peak is above the Gibbs constant, by at most $1/(11 L^2)$."""
    peak = enclosed(rf"\max \tilde f_{{{L}}}", measure.supremum(sine_series(L), digits=9))
    return between(gibbs_constant(), peak, gibbs_constant() + Rational(1, divisor * L**2))


@paper.wording("figure-3/sine-series", covers="Figure 3")
@must_refute(end=1)
@for_each(L=DEPTHS)
def interval_of_the_series(L: int, *, end: ExprLike = pi) -> Statement:
    r"""The sine series of Section 5.1 is the Fourier series of the sign function on $(-\pi, \pi)$, not on $(-1, 1)$.

    That is to the series' advantage: on $(-1, 1)$ it would have a second jump, at the ends. The partial sum $s$ is
    computed here from the target's certified coefficients, and stored to 17 digits.
    """
    partial_sum = fourier.truncated_series("sign(x)", 2 * (2 * L - 1), on=closed(-end, end)).network().rounded(17)
    gap = verify.error(sine_series(L), network=partial_sum, on="[-1, 1]", digits=1)
    return enclosed(rf"\|\tilde f_{{{L}}} - s\|_2", gap) <= Rational("1e-14")


@paper.exhibit("figure-3/redrawn")
def redrawn() -> Figure:
    panels = [
        Panel(
            [
                formula_curve(sine_series(L), "sine series", colour=RED),
                network_curve(fourier.sign_network(L), "network", colour=BLUE),
                target_curve("sign(x)"),
            ],
            title=f"L = {L}",
            x_label="x",
        )
        for L in DEPTHS
    ]
    return Figure(panels, "Figure 3: the sign network of depth $L$ and the sine series with $L$ terms.")
