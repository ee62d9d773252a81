"""Corollary 1: spectral convergence for piecewise smooth targets. Every step is algebra, given Theorem 3."""

from proofs_check._planting import only
from proofs_check.fourier import paper, theorem_3
from proofs_check.fourier._examples import HALF
from verify import (
    And,
    Argument,
    E,
    Eq,
    Expr,
    Implies,
    Rational,
    because,
    ceil,
    exp,
    forall,
    integers,
    lemma,
    log,
    must_refute,
    named,
    open_interval,
    positive,
    reals,
    symbols,
)


def order_for(p: Expr) -> Expr:
    return named("m", ceil(p + HALF))


@paper.claim("corollary-1/order", covers="Corollary 1")
@must_refute(slack=Rational(9, 10), **only(p=Rational(11, 20)))
@forall(p=positive())
def order(p: Expr, *, slack: Expr | int = 1) -> Argument:
    """The order chosen for the rate $p$ is one that Theorem 3 allows, and lies within 1 of $p + 1/2$."""
    m = order_for(p)
    return because(And(m >= 1, p + HALF <= m, m < p + HALF + slack))


@paper.claim("corollary-1/width", covers="Corollary 1")
@must_refute(least=4)
@forall(p=positive(), N=integers(1))
def width(p: Expr, N: Expr, *, least: int = 5) -> Argument:
    """For $N \\ge 2p + 5$, $W = N - 2(m+1)$ is at least 1 and the final layer is narrower than $2N$.

    As the last inequality is strict, the extra term of an even $W$ fits too.
    """
    m = order_for(p)
    W = named("W", N - 2 * (m + 1))
    final = And(Eq(W + 4 * (m + 1), N + 2 * (m + 1)), N + 2 * (m + 1) < 2 * N)
    return because(Implies(N >= 2 * p + least, And(2 * (p + Rational(3, 2) + 1) > 2 * (m + 1), W >= 1, final)))


@paper.claim("corollary-1/exponent", covers="Corollary 1")
@must_refute(margin=Rational(2, 5))
@forall(p=positive(), m=integers(1), W=integers(1))
def exponent(p: Expr, m: Expr, W: Expr, *, margin: Expr | int = HALF) -> Argument:
    """The width term of Theorem 3 is at most $W^{-p}$."""
    return because(Implies(p + margin <= m, W ** (-m + HALF) <= W**-p))


@paper.claim("corollary-1/width-to-modes", covers="Corollary 1")
@must_refute(spare=2, **only(p=1, m=1, N=5))
@forall(p=positive(), m=integers(1), N=integers(1))
def width_to_modes(p: Expr, m: Expr, N: Expr, *, spare: int = 1) -> Argument:
    """The displayed chain from $W^{-p}$ to $(2m+3)^p N^{-p}$, link by link."""
    offset = 2 * (m + 1)
    actual, worst = (1 - offset / N) ** -p * N**-p, (1 - offset / (offset + 1)) ** -p * N**-p
    return because(
        Implies(
            N > offset, And(Eq((N - offset) ** -p, actual), actual <= worst, Eq(worst, (offset + spare) ** p * N**-p))
        )
    )


@paper.claim("corollary-1/constant", covers="Corollary 1")
@must_refute(base=5)
@forall(p=positive(), m=integers(1))
def constant(p: Expr, m: Expr, *, base: int = 6) -> Argument:
    """The last link, and $C'_p \\ge 1$, which lets one constant multiply the depth term as well."""
    return because(
        Implies(m < p + Rational(3, 2), And((2 * m + 3) ** p < (2 * p + base) ** p, 1 <= (2 * p + base) ** p))
    )


@paper.claim("corollary-1/width-term", uses=[order, exponent, width_to_modes, constant], covers="Corollary 1")
@must_refute(extra=1)
@forall(p=positive(), W=integers(1))
def width_term(p: Expr, W: Expr, *, extra: int = 0) -> Argument:
    """The links together: the width term is at most $C'_p N^{-p}$."""
    m = order_for(p)
    N = named("N", W + 2 * (m + 1))
    a, b, c = symbols("a b c")
    scaled = lemma(Implies(a < b, a * c <= b * c), a=reals(), b=reals(), c=positive())
    return because(
        W ** (-m + HALF) <= (2 * p + 6) ** p * N ** -(p + extra),
        order.at(),
        because(W**-p <= (2 * m + 3) ** p * N**-p, width_to_modes.at(m=m, N=N)),
        because(W ** (-m + HALF) <= W**-p, exponent.at(m=m)),
        because((2 * m + 3) ** p < (2 * p + 6) ** p, constant.at(m=m)),
        scaled.at(a=(2 * m + 3) ** p, b=(2 * p + 6) ** p, c=N**-p),
    )


@paper.claim(
    "corollary-1/spectral-bound",
    uses=[order, width, constant, width_term, theorem_3.bound],
    assumes="Theorem 3",
    covers="Corollary 1",
)
@must_refute(share=Rational(4, 5), **only(p=Rational(1, 100), N=6, L=1))
@forall(p=positive(), N=integers(1), L=integers(1), C=positive())
def spectral_bound(p: Expr, N: Expr, L: Expr, C: Expr, *, share: Expr | int = 1) -> Argument:
    """The last step: the right side of (25) with constant $C = C'_m$ is at most the corollary's, with
    $C_p = C'_m (2p+6)^p$.

    This inequality is proved. The corollary also needs (25) itself for every $W$ and $L$, so the verdict is Theorem
    3's.
    """
    m, factor = order_for(p), (2 * p + 6) ** p
    W, depth_term = named("W", N - 2 * (m + 1)), 2 ** (-L / 2)
    d, w, n, F = symbols("d w n F")
    gathered = lemma(
        Implies(w <= F * n, C * (d + w) <= C * F * (d + n)),
        C=positive(),
        d=positive(),
        w=reals(),
        n=reals(),
        F=reals(1),
    )
    return because(
        Implies(N >= 2 * p + 5, C * (depth_term + W ** (-m + HALF)) <= share * C * factor * (depth_term + N**-p)),
        order.at(),
        because(W >= 1, width.at()),
        because(1 <= factor, constant.at(m=m)),
        because(W ** (-m + HALF) <= factor * N**-p, width_term.at(W=W)),
        gathered.at(d=depth_term, w=W ** (-m + HALF), n=N**-p, F=factor),
    )


@paper.gap("corollary-1/network-per-rate")
@must_refute(excess=0)
@forall(p=positive(), m=integers(1), C=reals(1))
def network_per_rate(p: Expr, m: Expr, C: Expr, *, excess: int = 1) -> Argument:
    """Corollary 1 picks another network for each $p$, whereas Section 1 defines spectral convergence for one sequence.
    The bound (25) of one order does not give every rate.

    For $p > m - 1/2$ its width term passes $C W^{-p}$, whatever $C$ is. Taking the best of the finitely many orders
    that fit, at each $N$ and $L$, would close the gap.
    """
    W = named("W", exp(log(C + excess) / (p - m + HALF)))
    return because(Implies(p > m - HALF, W ** (-m + HALF) > C * W**-p))


@paper.claim("corollary-1/exponential-is-spectral")
@must_refute(discount=Rational(14, 5))
@forall(p=positive(), rho=open_interval(1, None), N=integers(1))
def exponential_is_spectral(p: Expr, rho: Expr, N: Expr, *, discount: Expr | int = E) -> Argument:
    """Section 1 calls spectral convergence the weaker notion. An exponential rate does give every algebraic one."""
    ratio = N * log(rho) / p
    return because(rho**-N <= named("C_p", (p / (discount * log(rho))) ** p) * N**-p, log(ratio) <= ratio - 1)
