"""Theorem 2: a shallow network for a smooth target that need not be periodic."""

import math
from collections.abc import Iterable
from functools import cache

from proofs_check.fourier import paper, proposition_1, proposition_3
from proofs_check.fourier._examples import (
    DIGITS,
    HALF,
    SMOOTH,
    Case,
    drawn_smooth,
    largest_coefficient,
    norm,
    series_constant,
)
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    FourierNetwork,
    Implies,
    Max,
    Rational,
    Statement,
    as_expr,
    because,
    between,
    diff,
    enclose,
    enclosed,
    for_each,
    forall,
    fourier,
    integers,
    must_refute,
    named,
    pi,
    sampled,
    simplify,
    substitute,
    variable,
)
from verify.fourier import Neuron, hermite_modes, modes_formula

WIDTHS = (1, 6, 25)
ROUNDING = Rational(1, 10**12)  # room for the widths of the enclosures that a network's weights are


@cache
def remainder_bound(case: Case, order: int, *, jump: bool) -> Expr:
    """The largest value of |g^(order)|, where g is what is left for the Fourier series."""
    size = fourier.remainder_norm(case.f, case.m, derivative=order, p=math.inf, jump=jump, digits=DIGITS)
    return enclosed(rf"\|g^{{({order})}}\|_\infty" if order else r"\|g\|_\infty", size)


def largest_weight(name: str, network: FourierNetwork, *, complex_last: bool = True) -> Expr:
    """The largest complex coefficient. A neuron of the last layer is two conjugate terms, unless it is constant."""
    return enclosed(rf"\max |c({name})|", fourier.largest_amplitude(network, complex_last=complex_last))


def has_frequencies(neurons: Iterable[Neuron], wanted: Iterable[Expr], latex: str) -> Statement:
    """The neurons have exactly these frequencies, one each."""
    found = sorted((unit.frequency for unit in neurons), key=lambda w: float(enclose(w)))
    listed = sorted(wanted, key=lambda w: float(enclose(w)))
    pairs = enumerate(zip(found, listed, strict=False), 1)
    return And(
        Eq(named(rf"\#{latex}", len(found)), len(listed)),
        *(abs(named(f"{latex}_{{{index}}}", w) - printed) < ROUNDING for index, (w, printed) in pairs),
    )


def quarter_frequencies(m: int) -> list[Expr]:
    return [(2 * k + 1) * pi / 4 for k in range(m + 1)]


def shallow_frequencies(m: int, W: int) -> list[Expr]:
    return [k * pi for k in range(W // 2 + 1)] + quarter_frequencies(m)


@paper.claim("theorem-2/periodic-remainder", uses=[proposition_3.interpolation], covers=["Theorem 2", "Definition 1"])
@must_refute(share=Rational(99, 100))
@sampled(f=drawn_smooth, examples=5)
@for_each(f=SMOOTH)
def periodic_remainder(f: Case, *, share: ExprLike = 1) -> Statement:
    """For the listed targets, $g = f - H$ and its first $m$ derivatives vanish at both ends, so $g$ is periodic to that
    order.

    Checked in exact arithmetic. The right sides are the derivatives of $f$.
    """
    data = {end: f.derivatives(end, -end) for end in (-1, 1)}
    H = share * modes_formula(hermite_modes(data[-1], data[1]), variable("x"))
    return And(
        *(
            Eq(named(f"H^{{({s})}}({end})", simplify(substitute(diff(H, "x", s), {"x": end}))), simplify(value))
            for end, values in data.items()
            for s, value in enumerate(values)
        )
    )


@paper.claim("theorem-2/bound", uses=[periodic_remainder, proposition_1.bound], covers=["Theorem 2", "(23)"])
@must_refute(extra=Rational(3, 2))
@sampled(f=drawn_smooth, examples=3)
@for_each(f=SMOOTH)
def bound(f: Case, *, extra: ExprLike = 0) -> Statement:
    """The bound (23) for the listed targets at $W$ = 1, 6 and 25, with the $C_m$ of Proposition 1 computed from
    $g = f - H$ before $W$ is chosen.
    """
    C = series_constant(f.m, remainder_bound(f, f.m, jump=False))
    errors = {W: norm(f"f - F_{{{W}}}", fourier.construct(f.f, m=f.m, W=W).error(digits=DIGITS)) for W in WIDTHS}
    return And(*(error <= C * W ** (-f.m - extra + HALF) for W, error in errors.items()))


@paper.claim("theorem-2/bounded-coefficients", uses=[periodic_remainder], covers="Theorem 2")
@must_refute(share=Rational(99, 100))
@for_each(f=SMOOTH)
def bounded_coefficients(f: Case, *, share: ExprLike = 1) -> Statement:
    r"""For the listed targets at $W$ = 1, 6 and 25, no coefficient passes $D_m = \max(d_m, \|g\|_\infty)$, where $d_m$
    bounds those of $H$.
    """
    built = [fourier.construct(f.f, m=f.m, W=W) for W in WIDTHS]
    D = named("D_m", Max(largest_coefficient("d_m", built[0], "end"), remainder_bound(f, 0, jump=False)))
    sizes = (largest_weight(f"F_{{{one.W}}}", one.network()) for one in built)
    return And(*(size <= share * D + ROUNDING for size in sizes))


@paper.claim("theorem-2/frequencies", background=[proposition_1.term_count], covers="Theorem 2")
@must_refute(extra=2)
@for_each(f=SMOOTH, W=[5, 6])
def frequencies(f: Case, W: int, *, extra: int = 0) -> Statement:
    r"""For each listed target the network has one layer, with the same frequencies: $k\pi$ for $|k| \le W/2$, and those
    of (24).

    A real neuron holds the pair $\pm\omega$.
    """
    network = fourier.construct(f.f, m=f.m, W=W).network()
    return And(
        Eq(named(r"\text{depth}", network.depth), 1),
        has_frequencies(network.layers[0].x, shallow_frequencies(f.m, W + extra), r"\omega"),
    )


@paper.claim("theorem-2/remark-1", covers="Remark 1")
@must_refute(factor=Rational(19, 10))
@forall(m=integers(1), W=integers(1))
def remark_1(m: Expr, W: Expr, *, factor: ExprLike = 2) -> Argument:
    """Once $W$ is as large as the offset $2(m+1)$, the rate in $W$ is the same rate in the number $N$ of modes."""
    N = named("N", W + 2 * (m + 1))
    rate = -m + HALF
    return because(Implies(W >= 2 * (m + 1), W**rate <= factor**-rate * N**rate), (factor * W) ** rate <= N**rate)


@paper.claim("theorem-2/plain-series")
@must_refute(power=Rational(3, 5))
@for_each(W=[1, 10, 100])
def plain_series(W: int, *, power: ExprLike = HALF) -> Statement:
    """Without $H$, the $L^2$ error for the analytic $f(x) = x$ is between $3/4$ and 1 times $W^{-1/2}$ at the listed
    widths.
    """
    error = norm("x - G_W", fourier.truncated_series("x", W).error(digits=DIGITS))
    return between(Rational(3, 4), error * as_expr(W) ** power, 1)
