"""Figure 4: the L1 errors of the sign network and of the sine series, and the constants of the first."""

from fractions import Fraction
from functools import cache

from proofs_check.fourier import paper, theorem_1
from proofs_check.fourier._curves import BLUE, RED, sine_series, x
from verify import (
    Curve,
    Enclosure,
    Expr,
    Figure,
    Panel,
    Rational,
    Statement,
    between,
    enclosed,
    for_each,
    fourier,
    log,
    lp_norm,
    must_refute,
    pi,
    sign,
    wider,
)

DEPTHS = range(2, 21)
SHARP_CONSTANTS = {1: "1.64501390534510566", 2: "0.95540071910612233"}

_DIGITS = 20  # at depth 20 the scaled error is within 1e-12 of its limit


@cache
def network_error(L: int, p: int = 1) -> Enclosure:
    return fourier.sign_error(L, p=p, digits=_DIGITS)


@cache
def series_error(L: int) -> Enclosure:
    return lp_norm(sign(x) - sine_series(L), p=1, digits=3)


def scaled_error(L: int, p: int) -> Expr:
    norm = enclosed(rf"\|\operatorname{{sgn}} - f_{{{L}}}\|_{p}", network_error(L, p))
    return Rational(2) ** L * norm**p


@cache
def sharp_constant(p: int) -> Expr:
    return enclosed(f"K_{p}", fourier.sharp_constant(p, digits=_DIGITS))


@paper.claim("figure-4/exponential-rate", covers="Figure 4")
@must_refute(lag=5)
@for_each(L=wider(DEPTHS, thorough=range(21, 29)))
def exponential_rate(L: int, *, lag: int = 4) -> Statement:
    """At the listed depths the network's $L^1$ error is just under $K_1 2^{-L}$, so each layer about halves it."""
    return between(sharp_constant(1) - Rational(lag) ** -L, scaled_error(L, 1), sharp_constant(1))


@paper.claim("figure-4/algebraic-rate", covers="Figure 4")
@must_refute(growth=3 / pi**2)
@for_each(L=wider(DEPTHS, thorough=(30, 40, 60)))
def algebraic_rate(L: int, *, growth: Expr = 4 / pi**2) -> Statement:
    r"""At the listed $L$ the series' $L^1$ error goes like $(\log L)/L$: $L$ times it exceeds $(4/\pi^2) \log L$ by 0.8
    to 1.
    """
    error = enclosed(rf"\|\operatorname{{sgn}} - \tilde f_{{{L}}}\|_1", series_error(L))
    return between(Rational("0.8"), L * error - growth * log(L), 1)


@paper.sharper("figure-4/sharp-constants", uses=[theorem_1.sharp_constant], covers="(14)")
@must_refute(shift="1e-16")
@for_each(p=list(SHARP_CONSTANTS))
def sharp_constants(p: int, *, shift: str = "0") -> Statement:
    r"""For $p = 1$ and 2 the best constants are $K_1 = 1.6450139053\ldots$ and $K_2 = 0.9554007191\ldots$, where
    Theorem 1 has $4/p = 4$ and 2.

    Each is computed as $K_p = \frac{8}{\pi} \int_0^\infty (1 - \Phi)^p$, with the limiting profile
    $\Phi(t) = \lim_n \phi^n(t/2^n)$. The network of depth 40 meets it to 18 decimals.
    """
    digits = Rational(Fraction(SHARP_CONSTANTS[p]) + Fraction(shift))
    near = abs(scaled_error(40, p) - sharp_constant(p)) <= Rational("1e-18")
    return between(digits, sharp_constant(p), digits + Rational("1e-17")) & near


@paper.claim("figure-4/not-zeta-2", uses=[sharp_constants])
@must_refute(least="1e-4")
def not_zeta_two(*, least: str = "7e-5") -> Statement:
    r"""$K_1$ is close to $\pi^2/6$, but is not that number."""
    return sharp_constant(1) - pi**2 / 6 >= Rational(least)


@paper.exhibit("figure-4/redrawn")
def redrawn() -> Figure:
    curves = [
        Curve(DEPTHS, map(series_error, DEPTHS), "sine series", style="line+markers", colour=RED),
        Curve(DEPTHS, map(network_error, DEPTHS), "network", style="line+markers", colour=BLUE),
        Curve(DEPTHS, (4 / 2**L for L in DEPTHS), "bound (14)", style="dashed", colour="grey"),
    ]
    errors = Panel(curves, title="Figure 4", x_label="L", y_label="L¹ error", y_scale="log", x_ticks=DEPTHS[::2])
    scaled = [
        Curve(DEPTHS, (2**L * float(network_error(L, p)) ** p for L in DEPTHS), f"p = {p}", style="line+markers")
        for p in SHARP_CONSTANTS
    ]
    constants = Panel(scaled, title="rising to K₁ and K₂", x_label="L", y_label="2ᴸ ‖error‖ᵖ", x_ticks=DEPTHS[::2])
    return Figure(
        [errors, constants],
        r"Left: certified $L^1$ errors on $[-1, 1]$, with the bound $4 \cdot 2^{-L}$ of Theorem 1. "
        r"Right: $2^L \|\operatorname{sgn} - f_L\|_p^p$.",
    )
