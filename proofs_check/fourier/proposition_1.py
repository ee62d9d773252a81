"""Proposition 1: the truncated Fourier series of a periodic function with m derivatives."""

import math
from functools import cache
from typing import Any

from proofs_check._planting import only
from proofs_check.fourier import paper
from proofs_check.fourier._complex import Complex, wave
from proofs_check.fourier._examples import (
    DIGITS,
    HALF,
    PERIODIC,
    Case,
    decay_constant,
    drawn_smooth,
    modulus,
    norm,
    series_constant,
    tail_constant,
)
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Implies,
    Rational,
    Statement,
    as_expr,
    because,
    between,
    by_antiderivative,
    by_induction,
    ceil,
    cos,
    diff,
    enclose,
    enclosed,
    floor,
    for_each,
    forall,
    fourier,
    integers,
    integral,
    iterate,
    left_open,
    lemma,
    measure,
    must_refute,
    named,
    parse,
    pi,
    reals,
    sampled,
    sin,
    sqrt,
    summation,
    symbols,
    total,
    variable,
    wider,
)

x, k = symbols("x k")

WIDTHS = (1, 2, 5, 12)
FOURIER_SERIES = "completeness of the Fourier system (Parseval)"


@cache
def series_error(g: str, W: int, digits: int = DIGITS) -> Expr:
    return norm(f"g - G_{{{W}}}", fourier.truncated_series(g, W).error(digits=digits))


@cache
def derivative_norm(case: Case, p: float) -> Expr:
    size = measure.lp_norm(diff(parse(case.f), x, case.m), p=p, digits=DIGITS)
    return enclosed(rf"\|g^{{({case.m})}}\|_" + ("2" if p == 2 else r"\infty"), size)


@cache
def moduli(g: str, highest: int, digits: int = DIGITS) -> list[Expr]:
    """The moduli of the coefficients of order 0 and up. Those of negative order are the same."""
    parts = measure.fourier_coefficients(g, highest, digits=digits)
    sizes = [enclose(modulus(*symbols("a b")), {"a": a, "b": b}, digits=digits + DIGITS) for a, b in parts]
    return [enclosed(rf"|\hat g_{{{n}}}|", size) for n, size in enumerate(sizes)]


def first_dropped(W: ExprLike) -> Expr:
    return named("K", floor(as_expr(W) / 2) + 1)


def drawn_periodic() -> Any:
    """A smooth target times a power of 1 - x^2, which makes m derivatives vanish at both ends."""
    return drawn_smooth().map(lambda case: Case(f"({case.f})*(1 - x^2)^{case.m + 1}", case.m))


@paper.claim("proposition-1/boundary-terms", covers="Definition 1")
@must_refute(shift=HALF)
@forall(k=integers(), v=reals())
def boundary_terms(k: Expr, v: Expr, *, shift: ExprLike = 0) -> Statement:
    r"""Integration by parts leaves no boundary term when a derivative of $g$ has the same value $v$ at both ends."""
    term = Complex(v) * wave(-(k + shift) * pi * x)
    return term.at(x=1).equals(term.at(x=-1))


@paper.claim("proposition-1/decay-step", background=[boundary_terms], cites="integration by parts")
@must_refute(extra=1)
@forall(m=integers(0), k=integers(1), M=reals(0))
def decay_step(m: Expr, k: Expr, M: Expr, *, extra: int = 0) -> Argument:
    r"""Arithmetic step: dividing $M$ by $\pi k$, $m$ times over, gives $d_m k^{-m}$.

    In the proof $M = \|g^{(m)}\|_\infty$, and each division is an integration by parts, which is not checked.
    """
    d = decay_constant(m, M)
    return by_induction(m, Eq(iterate(lambda t: t / (pi * k), M, m), d * k ** -(m + extra)))


@paper.claim("proposition-1/coefficient-decay", background=[decay_step], covers="Proposition 1")
@must_refute(extra=2)
@for_each(g=PERIODIC)
def coefficient_decay(g: Case, *, extra: int = 0) -> Statement:
    r"""$|\hat g_k| \le d_m |k|^{-m}$ for $1 \le |k| \le 12$, on certified coefficients of the listed functions."""
    d = decay_constant(g.m, derivative_norm(g, math.inf))
    return And(*(size <= d * Rational(1, n ** (g.m + extra)) for n, size in enumerate(moduli(g.f, 12)) if n))


@paper.claim("proposition-1/orthogonality")
@must_refute(length=1)
@forall(k=integers(1))
def orthogonality(k: Expr, *, length: int = 2) -> Argument:
    r"""On $(-1, 1)$ two modes whose orders differ by $k \ne 0$ are orthogonal, and each has squared norm 2, not 1."""
    product = wave(k * pi * x)
    real, imaginary = integral(product.real, x, -1, 1), integral(product.imaginary, x, -1, 1)
    squared_norm = integral(product.real**2 + product.imaginary**2, x, -1, 1)
    return because(
        And(Eq(real, 0), Eq(imaginary, 0), Eq(squared_norm, length)),
        by_antiderivative(real, sin(k * pi * x) / (k * pi)),
        by_antiderivative(imaginary, -cos(k * pi * x) / (k * pi)),
        by_antiderivative(squared_norm, x),
    )


def _tail(g: str, W: int) -> Expr:
    """Of a trigonometric polynomial of degree at most 5."""
    return named(r"\sum_{|k| > W/2} |\hat g_k|^2", 2 * total(size**2 for size in moduli(g, 5, 15)[W // 2 + 1 :]))


@paper.claim(
    "proposition-1/parseval-corrected", background=[orthogonality], cites=FOURIER_SERIES, covers="Proposition 1"
)
@must_refute(factor=1)
@for_each(g=["cos(pi*x)", "1 + sin(pi*x)^5 - 3*cos(2*pi*x)"], W=[1, 4])
def parseval(g: str, W: int, *, factor: int = 2) -> Statement:
    r"""For the listed functions the squared error is twice the sum over the dropped modes, to 12 decimals.

    The two sides are measured apart. The factor is the squared norm of a mode, and makes
    $C_m = \sqrt{2}\, d_m \sqrt{d'_m}$.
    """
    return abs(series_error(g, W, 15) ** 2 - factor * _tail(g, W)) < Rational(1, 10**12)


@paper.erratum("proposition-1/parseval", corrected=parseval, covers="Proposition 1")
@for_each(g=["cos(pi*x)"], W=[1])
def parseval_as_printed(g: str, W: int) -> Statement:
    """Parseval's identity in the proof lacks a factor 2. The proposition stands: its constant absorbs it."""
    return Eq(series_error(g, W, 15) ** 2, _tail(g, W))


@paper.claim("proposition-1/sharp-step", background=[boundary_terms], cites="integration by parts")
@must_refute(extra=1)
@forall(m=integers(1), W=integers(1), k=integers(1))
def sharp_step(m: Expr, W: Expr, k: Expr, *, extra: int = 0) -> Argument:
    r"""Arithmetic step: for a dropped order $k > W/2$, the factor $(\pi k)^{-m}$ is at most $(\pi W/2)^{-m}$.

    Integration by parts, which is not checked, puts that factor between a coefficient of $g^{(m)}$ and that of $g$.
    """
    K = first_dropped(W)
    chain = between((pi * k) ** -m, (pi * K) ** -m, (pi * W / 2) ** -(m + extra))
    return because(Implies(k > W / 2, chain), k >= K, K >= W / 2)


@paper.claim("proposition-1/first-term", background=[sharp_step, orthogonality], cites=FOURIER_SERIES)
@must_refute(length=3)
@forall(m=integers(1), K=integers(1), M=reals(0))
def first_term(m: Expr, K: Expr, M: Expr, *, length: int = 2) -> Statement:
    r"""Arithmetic step: $(\pi K)^{-2m} \cdot 2M^2/2 = d_m^2 K^{-2m}$, the first term of the paper's bound on the tail.

    With $M = \|g^{(m)}\|_\infty$, Parseval's identity bounds the sum of $|\hat g_k|^2$ over $|k| \ge K$ by the left
    side. That bound is not checked here.
    """
    return Eq((pi * K) ** (-2 * m) * (length * M**2) / 2, decay_constant(m, M) ** 2 * K ** (-2 * m))


@paper.claim("proposition-1/negative-modes", background=[first_term], covers="Proposition 1")
@must_refute(share=Rational(1, 5))
@for_each(g=PERIODIC)
def negative_modes(g: Case, *, share: ExprLike = 1) -> Statement:
    """The step that drops the negative $k$ from the sum loses no second factor 2, for the listed functions.

    The two-sided sum is half the squared error. At $W$ = 1, 2, 5 and 12 it is within the first three terms of the
    paper's one-sided bound.
    """
    d = decay_constant(g.m, derivative_norm(g, math.inf))
    sums = {W: summation(k ** (-2 * g.m), k, W // 2 + 1, W // 2 + 3) for W in WIDTHS}
    return And(*(series_error(g.f, W) ** 2 / 2 <= share * d**2 * one_sided for W, one_sided in sums.items()))


@paper.claim("proposition-1/midpoint-rule")
@must_refute(weight=Rational(21, 10))
@forall(r=integers(1), u=left_open(0, HALF))
def midpoint_rule(r: Expr, u: Expr, *, weight: ExprLike = 2) -> Argument:
    r"""A term $k^{-2m}$ is at most the integral of $t^{-2m}$ from $k - 1/2$ to $k + 1/2$.

    Stated for $u = 1/(2k)$ and $r = 2m - 1$, with the second inequality to carry the induction.
    """
    below, above = (1 - u) ** -r, (1 + u) ** -r
    b = variable("b")
    grows = lemma(because(Implies(b >= 0, b / (1 - u**2) >= b)), b=reals(), u=left_open(0, HALF))
    difference, both = below - above, below + above
    return by_induction(
        r,
        And(difference >= weight * r * u, both >= 2),
        difference + u * both >= weight * (r + 1) * u,
        both + u * difference >= 2,
        grows.at(b=difference + u * both),
        grows.at(b=both + u * difference),
    )


@paper.claim("proposition-1/partial-sums", uses=[midpoint_rule])
@must_refute(reach=Rational(2, 5))
@forall(m=integers(1), K=integers(1), n=integers(0))
def partial_sums(m: Expr, K: Expr, n: Expr, *, reach: ExprLike = HALF) -> Argument:
    """Any $n$ successive terms of the tail sum are at most the integral over the same stretch."""
    r, last = 2 * m - 1, K + n
    return by_induction(
        n,
        summation(k ** (-2 * m), k, K, last - 1) <= ((K - reach) ** -r - (last - reach) ** -r) / r,
        midpoint_rule.at(r=r, u=1 / (2 * last)),
        last ** (-2 * m) <= ((last - HALF) ** -r - (last + HALF) ** -r) / r,
    )


@paper.claim("proposition-1/tail-sum", uses=[partial_sums], covers="Proposition 1")
@must_refute(share=Rational(9, 10), **only(m=1, W=3, n=30))
@forall(m=integers(1), W=integers(1), n=integers(0))
def tail_sum(m: Expr, W: Expr, n: Expr, *, share: ExprLike = 1) -> Argument:
    """Every partial sum of the tail, and so the tail, is at most $d'_m W^{-2m+1}$. The paper leaves $d'_m$ unnamed."""
    K, r = first_dropped(W), 2 * m - 1
    return because(
        summation(k ** (-2 * m), k, K, K + n - 1) <= share * tail_constant(m) * W ** (-2 * m + 1),
        because((K - HALF) ** -r / r <= tail_constant(m) * W**-r, (K - HALF) ** -r <= (W / 2) ** -r),
        (K + n - HALF) ** -r / r > 0,
        partial_sums.at(K=K),
    )


@paper.claim("proposition-1/rate", background=[decay_step, orthogonality, first_term, tail_sum], covers="Proposition 1")
@must_refute(factor=1)
@forall(m=integers(1), W=integers(1), M=reals(0))
def rate(m: Expr, W: Expr, M: Expr, *, factor: int = 2) -> Statement:
    """Arithmetic step: the root of $2 d_m^2 d'_m W^{-2m+1}$ is $C_m W^{-m+1/2}$.

    That the first of these bounds the squared error of every $g$ is not checked here.
    """
    squared = 2 * decay_constant(m, M) ** 2 * tail_constant(m) * W ** (-2 * m + 1)
    return Eq(sqrt(squared), series_constant(m, M, parseval=factor) * W ** (-m + HALF))


# Its third derivative is close to a square wave, which has the largest first harmonic for its height.
NEARLY_EXTREMAL = Case("cos(3*pi*x) + 0.2653*cos(9*pi*x)/27 + 0.1*cos(15*pi*x)/125 + 0.0292*cos(21*pi*x)/343", 3)


def _right_side(g: Case, W: int, parseval: ExprLike) -> Expr:
    return series_constant(g.m, derivative_norm(g, math.inf), parseval=parseval) * W ** (-g.m + HALF)


@paper.claim("proposition-1/bound", uses=[rate], covers=["Proposition 1", "Definition 1"])
@must_refute(parseval=1)
@sampled(g=drawn_periodic, examples=3)
@for_each(g=wider([*PERIODIC.usual, NEARLY_EXTREMAL], thorough=PERIODIC.thorough))
def bound(g: Case, *, parseval: ExprLike = 2) -> Statement:
    r"""The proposition for the listed functions at $W$ = 1, 2, 5 and 12, with $C_m = \sqrt{2}\, d_m \sqrt{d'_m}$
    computed from $g$ and $m$ alone.
    """
    return And(*(series_error(g.f, W) <= _right_side(g, W, parseval) for W in WIDTHS))


@paper.claim("proposition-1/constant", background=[tail_sum])
@must_refute(parseval=2)
@for_each(g=[NEARLY_EXTREMAL], W=[5])
def constant(g: Case, W: int, *, parseval: ExprLike = 1) -> Statement:
    r"""The lost factor 2 reaches the constant: with the least $d'_m$, an error can exceed $d_m \sqrt{d'_m} W^{1/2-m}$.

    It takes a nearly extremal function to show this. The paper gives $d'_m$ no value, and any that is twice the least
    repairs its $C_m$, so this is no further erratum.
    """
    return series_error(g.f, W) > _right_side(g, W, parseval)


@paper.claim("proposition-1/term-count-corrected", covers="Proposition 1")
@must_refute(extra=0)
@forall(W=integers(1), k=integers())
def term_count(W: Expr, k: Expr, *, extra: int = 1) -> Argument:
    r"""$G_W$ has $2\lfloor W/2 \rfloor + 1$ terms: $W$ for odd $W$, and $W + 1$ for even $W$."""
    half = floor(W / 2)
    printed, whole = abs(k) <= W / 2, between(-half, k, half)
    return because(And(Implies(printed, whole), Implies(whole, printed), between(W, 2 * half + 1, W + extra)))


@paper.claim("proposition-1/within-count", covers="Theorem 2")
@must_refute(more=1)
@forall(W=integers(1))
def within_count(W: Expr, *, more: int = 0) -> Argument:
    r"""Counting step: the orders $|k| < \lceil W/2 \rceil$ are at most $W$ terms, and each order left out is at least
    $W/2$.

    So Theorem 2 needs no more than its $N$ terms to reach the same rate.
    """
    K = named("K", ceil(W / 2) + more)
    return because(And(2 * K - 1 <= W, K >= W / 2))


@paper.erratum("proposition-1/term-count", corrected=term_count, background=[within_count], covers="Proposition 1")
@forall(W=integers(1))
def term_count_as_printed(W: Expr) -> Statement:
    r"""The sum over $|k| \le W/2$ is called a $W$-term sum, but has $W + 1$ terms for even $W$. Only the count is off.

    Theorem 2 keeps its $N$ if the sum is taken over $|k| < \lceil W/2 \rceil$.
    """
    return Eq(2 * floor(W / 2) + 1, W)


@paper.sharper("proposition-1/sharp-rate", background=[sharp_step, orthogonality], cites=FOURIER_SERIES)
@must_refute(shift=1)
@sampled(g=drawn_periodic, examples=3)
@for_each(g=PERIODIC)
def sharp_rate(g: Case, *, shift: int = 0) -> Statement:
    r"""For the listed functions the truncation error is at most $(\pi K)^{-m} \|g^{(m)}\|_2$ with
    $K = \lfloor W/2 \rfloor + 1$: a rate $W^{-m}$ in place of $W^{1/2-m}$.

    This is the rate that the paper's own text quotes. It is certified at $W$ = 1, 2, 5 and 12.
    """
    size = derivative_norm(g, 2)
    return And(*(series_error(g.f, W) <= (pi * (W // 2 + 1 + shift)) ** -g.m * size for W in WIDTHS))
