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
    Statement,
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
@must_refute(share=Rational(1, 2))
@forall(t=closed(0, 1), f=reals(), f_a=reals(), f_b=reals(), eps=reals(0))
def interpolation(t: Expr, f: Expr, f_a: Expr, f_b: Expr, eps: Expr, *, share: ExprLike = 1) -> Argument:
    r"""A piece that is continuous up to its cell's closure has a regional network for every $\varepsilon$.

    It is then uniformly continuous, so on a fine grid each value $f$ is within $\varepsilon$ of the values $f_a$, $f_b$
    at the nodes around it, and so of their interpolant. On a simplex the step is repeated for each vertex.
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
@must_refute(least=2)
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


@paper.erratum("definition/regional-approximants", corrected=interpolation, uses=[extrema, no_line_fits])
@forall(n=integers(1))
def regional_approximants(n: Expr, *, eps: ExprLike = 0.5) -> Statement:
    r"""Bounded and smooth on an open cell does not give a uniform approximant: $\sin(1/x)$ on $(0, 1)$ has none.

    If a network were within $\varepsilon = 1/2$ of it, then near 0, where the network is a line, the value at one
    extremum would be within $2\varepsilon$ of the chord between its two neighbours. It is 2 away, for every $n$.
    The theorem is not affected, since it assumes the regional networks.
    """
    first, middle, last = (extremum(2 * n + k) for k in range(3))
    chord = f(last) + (f(first) - f(last)) * (middle - last) / (first - last)
    return abs(f(middle) - chord) <= 2 * eps
