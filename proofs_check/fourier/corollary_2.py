"""Corollary 2: the depth and width that reach a tolerance. Every step is algebra, given Theorem 3."""

from proofs_check.fourier import paper, theorem_3
from proofs_check.fourier._examples import HALF
from verify import (
    And,
    Argument,
    Expr,
    Implies,
    Max,
    Rational,
    Statement,
    because,
    ceil,
    forall,
    integers,
    log,
    must_refute,
    named,
    positive,
    reals,
)


def least_depth(C: Expr, eps: Expr, factor: int = 2) -> Expr:
    return factor * log(2 * C / eps) / log(2)


def least_width(C: Expr, eps: Expr, m: Expr, loss: Expr | int = HALF) -> Expr:
    return (2 * C / eps) ** (1 / (m - loss))


def _equivalent(left: Statement, right: Statement) -> Statement:
    return And(Implies(left, right), Implies(right, left))


@paper.claim("corollary-2/depth", covers="Corollary 2")
@must_refute(factor=1)
@forall(C=positive(), eps=positive(), L=reals())
def depth(C: Expr, eps: Expr, L: Expr, *, factor: int = 2) -> Argument:
    r"""The depth term takes half the tolerance exactly when $L \ge 2 \log_2(2C_m/\varepsilon)$."""
    return because(_equivalent(L >= least_depth(C, eps, factor), 2 ** (-L / 2) <= eps / (2 * C)))


@paper.claim("corollary-2/width", covers="Corollary 2")
@must_refute(loss=0)
@forall(C=positive(), eps=positive(), m=integers(1), W=positive())
def width(C: Expr, eps: Expr, m: Expr, W: Expr, *, loss: Expr | int = HALF) -> Argument:
    r"""The width term takes the other half exactly when $W \ge (2C_m/\varepsilon)^{1/(m-1/2)}$."""
    return because(_equivalent(W >= least_width(C, eps, m, loss), W ** (-m + HALF) <= eps / (2 * C)))


def chosen_depth(C: Expr, eps: Expr) -> Expr:
    return named("L", Max(1, ceil(least_depth(C, eps))))


def chosen_width(C: Expr, eps: Expr, m: Expr) -> Expr:
    return named("W", ceil(least_width(C, eps, m)))


@paper.claim("corollary-2/tolerance", uses=[depth, width, theorem_3.bound], assumes="Theorem 3", covers="Corollary 2")
@must_refute(share=Rational(99, 100))
@forall(C=positive(), eps=positive(), m=integers(1))
def tolerance(C: Expr, eps: Expr, m: Expr, *, share: Expr | int = 1) -> Argument:
    """The last step: with the least whole depth and width that do so, the right side of (25) is within the tolerance.

    This inequality is proved. The corollary also needs (25) itself for every $W$ and $L$, so the verdict is Theorem
    3's. Its bound on the coefficients is not checked here.
    """
    L, W = chosen_depth(C, eps), chosen_width(C, eps, m)
    return because(
        C * (2 ** (-L / 2) + W ** (-m + HALF)) <= share * eps,
        because(C * 2 ** (-L / 2) <= eps / 2, depth.at(L=L), 2 ** (-L / 2) <= eps / (2 * C)),
        because(C * W ** (-m + HALF) <= eps / 2, width.at(W=W), W ** (-m + HALF) <= eps / (2 * C)),
    )


@paper.claim("corollary-2/growth", covers="Corollary 2")
@must_refute(rounding=0)
@forall(C=positive(), eps=positive(), m=integers(1))
def growth(C: Expr, eps: Expr, m: Expr, *, rounding: int = 1) -> Argument:
    r"""That depth is $O(\log \varepsilon^{-1})$ and that width $O(\varepsilon^{-1/(m-1/2)})$, with these constants."""
    rate = 1 / (m - HALF)
    return because(
        Implies(
            eps <= 2 * C,
            And(
                chosen_depth(C, eps) <= 2 / log(2) * log(1 / eps) + 2 * log(2 * C) / log(2) + rounding,
                chosen_width(C, eps, m) <= (1 + rounding) * (2 * C) ** rate * eps**-rate,
            ),
        )
    )
