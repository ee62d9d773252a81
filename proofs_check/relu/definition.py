"""The definition of a piecewise smooth function, and the regional networks that smoothness is said to give."""

from proofs_check.relu import paper
from verify import (
    Argument,
    Eq,
    Expr,
    ExprLike,
    Implies,
    Max,
    Rational,
    because,
    between,
    closed,
    define,
    forall,
    integers,
    must_refute,
    pi,
    reals,
    sin,
    when,
)


@define("f")
def f(x: Expr) -> Expr:
    return sin(1 / x)


@define("x_{#1}")
def extremum(k: Expr) -> Expr:
    return 1 / (pi * k + pi / 2)


@paper.claim("definition/interpolation", cites="the Heine-Cantor theorem", covers="Definition")
@must_refute(share=Rational(9, 10))
@forall(t=closed(0, 1), f=reals(), f_a=reals(), f_b=reals(), eps=reals(0))
def interpolation(t: Expr, f: Expr, f_a: Expr, f_b: Expr, eps: Expr, *, share: ExprLike = 1) -> Argument:
    r"""Convexity step: if the values $f_a$, $f_b$ at two nodes are within $\varepsilon$ of $f$, so is their
    interpolant.

    A piece that is continuous up to its cell's boundary is uniformly continuous, so a fine grid gives such nodes. That
    a regional network then exists is not checked.
    """
    return because(
        Implies((abs(f_a - f) <= eps) & (abs(f_b - f) <= eps), abs((1 - t) * f_a + t * f_b - f) <= share * eps),
        *(between(-weight * eps, weight * (value - f), weight * eps) for weight, value in ((1 - t, f_a), (t, f_b))),
    )


@paper.claim("definition/extrema")
@must_refute(step=2)
@forall(n=integers(1))
def extrema(n: Expr, *, step: int = 1) -> Argument:
    r"""The bounded, smooth function $\sin(1/x)$ takes the values $1, -1, 1$ in turn, as close to 0 as one likes."""
    first, middle, last = (extremum(2 * n + step * k) for k in range(3))
    values = Eq(f(first), 1) & Eq(f(middle), -1) & Eq(f(last), 1)
    return because(values & between(0, last, middle, first, 1 / n, strict=True))


@paper.claim("definition/no-line-fits")
@must_refute(least=Rational(11, 10))
@forall(t=closed(0, 1), g_1=reals(), g_3=reals())
def no_line_fits(t: Expr, g_1: Expr, g_3: Expr, *, least: ExprLike = 1) -> Argument:
    r"""A line with the values $g_1$, $g_3$ at the outer two of those points misses one of the three by 1 or more.

    A ReLU network has finitely many pieces, so it is a line on some interval $(0, r)$.
    """
    middle = (1 - t) * g_1 + t * g_3
    return because(
        Max(abs(g_1 - 1), abs(middle + 1), abs(g_3 - 1)) >= least,
        when((g_1 >= 0) & (g_3 >= 0), middle >= 0),
    )


@paper.gap("definition/regional-approximants", uses=[extrema], background=[no_line_fits, interpolation])
@must_refute(distance=Rational(19, 10))
@forall(n=integers(1))
def regional_approximants(n: Expr, *, distance: ExprLike = 2) -> Argument:
    r"""Smoothness on the open cell alone does not give a regional network: however near 0, $\sin(1/x)$ has an extremum
    2 away from the chord between its neighbours. Continuity up to the boundary suffices, and the theorem is not
    affected.

    A ReLU network is a line near 0, so it cannot follow those extrema. The note calls smoothness only "one setting" for
    regional networks, and its theorem assumes them. Only the distance from the chord is checked here.
    """
    first, middle, last = (extremum(2 * n + k) for k in range(3))
    chord = f(last) + (f(first) - f(last)) * (middle - last) / (first - last)
    return because(Eq(abs(f(middle) - chord), distance), extrema.at())
