"""ReLU gates for regions, and the multiplication networks that combine them."""

from proofs_check._planting import only
from proofs_check.relu import paper
from proofs_check.relu._notation import gate, ramp, sigma
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Implies,
    Max,
    Min,
    Rational,
    Statement,
    because,
    between,
    by_induction,
    closed,
    define,
    forall,
    integers,
    iterate,
    must_refute,
    named,
    positive,
    reals,
    relu,
    summation,
    variable,
)


@paper.claim("gates/clip-identity", covers="ReLU gates")
@must_refute(shift=2)
@forall(t=reals())
def clip_identity(t: Expr, *, shift: ExprLike = 1) -> Argument:
    """Two ReLUs give the clipped ramp, and so does the form that the built networks use."""
    return because(Eq(sigma(t) - sigma(t - shift), Min(Max(t, 0), 1)) & Eq(ramp(t), Min(Max(t, 0), 1)))


@paper.claim("gates/side-gate")
@must_refute(reach=Rational(9, 10))
@forall(t=reals(), delta=positive())
def side_gate(t: Expr, delta: Expr, *, reach: ExprLike = 1) -> Argument:
    r"""At signed distance $t$ a gate is 0 on the wrong side, 1 from $\delta$ on, and linear in between."""
    q = gate(t, delta)
    return because(
        And(
            between(0, q, 1),
            Implies(t <= 0, Eq(q, 0)),
            Implies(t >= reach * delta, Eq(q, 1)),
            Implies(between(0, t, delta), Eq(q, t / delta)),
        )
    )


@paper.claim("gates/cell-gate", uses=[side_gate])
@must_refute(G=closed(0, 2))
@forall(G=closed(0, 1), t=reals(), delta=positive())
def cell_gate(G: Expr, t: Expr, delta: Expr) -> Argument:
    """The step from a product $G$ of side gates to the product with one more: it stays in [0, 1], is 1 where both
    factors are, and is 0 once one constraint is violated.
    """
    further = G * gate(t, delta)
    return because(
        And(
            between(0, further, 1),
            Implies(Eq(G, 1) & (t >= delta), Eq(further, 1)),
            Implies(Eq(G, 0) | (t <= 0), Eq(further, 0)),
        ),
        side_gate.at(),
    )


@define("h")
def tooth(t: Expr) -> Expr:
    return relu.tooth(t)


@define("h^{#1}(#2)")
def wave(m: Expr, t: Expr) -> Expr:
    return iterate(tooth, t, m)


@define("S_{#1}(#2)")
def square(m: Expr, t: Expr) -> Expr:
    s = variable("s")
    return t - summation(wave(s, t) / 4**s, s, 1, m)


@paper.claim("gates/sawtooth")
@must_refute(gain=3)
@forall(t=closed(0, 1))
def sawtooth(t: Expr, *, gain: ExprLike = 4) -> Statement:
    """The tent map $h$ keeps [0, 1], and takes three quarters off the gap between $t$ and its square."""
    return between(0, tooth(t), 1) & Eq(gain * (t - t**2), 2 * tooth(t) - tooth(t) ** 2)


@paper.claim("gates/square-network", uses=[sawtooth])
@must_refute(base=2)
@forall(m=integers(0), t=closed(0, 1))
def square_network(m: Expr, t: Expr, *, base: ExprLike = 4) -> Argument:
    """The error of the squaring network with $m$ sawtooth layers, exactly and for every $m$."""
    w = wave(m, t)
    return by_induction(m, between(0, w, 1) & Eq(square(m, t) - t**2, (w - w**2) / base**m), sawtooth.at(t=w))


@paper.claim("gates/square-layer", uses=[square_network])
@must_refute(base=3)
@forall(m=integers(0), t=closed(0, 1))
def square_layer(m: Expr, t: Expr, *, base: ExprLike = 4) -> Argument:
    """One layer of the built networks takes $S_m$ to $S_{m+1}$."""
    estimate, finer = relu.sharpen(square(m, t), wave(m, t), 1 / base ** (m + 1))
    return because(Eq(estimate, square(m + 1, t)) & Eq(finer, wave(m + 1, t)), square_network.at(), square(m, t) >= 0)


@paper.claim("gates/square-error", uses=[square_network])
@must_refute(lead=Rational(11, 10))
@forall(m=integers(0), t=closed(0, 1))
def square_error(m: Expr, t: Expr, *, lead: ExprLike = 1) -> Argument:
    """The squaring network is never below the square, and at most $4^{-m-1}$ above it."""
    w = wave(m, t)
    statement = between(0, square(m, t) - t**2, 1 / 4 ** (m + lead))
    return because(statement, square_network.at(), between(0, w - w**2, Rational(1, 4)))


@paper.claim("gates/product-network", uses=[square_error], seconds=150)
@must_refute(lead=Rational(11, 10), **only(m=1, u=Rational(1, 4), v=Rational(1, 4)))
@forall(m=integers(0), u=closed(-1, 1), v=closed(-1, 1))
def product_network(m: Expr, u: Expr, v: Expr, *, lead: ExprLike = 1) -> Argument:
    """On $[-1, 1]^2$, two squaring networks with $m$ sawtooth layers give the product to within $4^{-m-1}$."""
    plus, minus = abs(u + v) / 2, abs(u - v) / 2
    return because(
        abs(square(m, plus) - square(m, minus) - u * v) <= 1 / 4 ** (m + lead),
        square_error.at(t=plus),
        square_error.at(t=minus),
        Eq(plus**2 - minus**2, u * v),
    )


@paper.claim("gates/product-weights", background=[square_layer, product_network])
@must_refute(teeth=1)
@forall(u=closed(-1, 1), v=closed(-1, 1))
def product_weights(u: Expr, v: Expr, *, teeth: int = 2) -> Argument:
    """With two sawtooth layers, the weight matrices $N$ of the built multiplication network give that difference of two
    squaring networks.

    The product is exact where the first factor is 0 or 1.
    """
    N = define("N")(relu.network_of(lambda a, b: relu.multiply(a, b, teeth), 2).formula)
    S = define("S_2")(lambda t: t - tooth(t) / 4 - tooth(tooth(t)) / 16)
    return because(And(Eq(N(u, v), S(abs(u + v) / 2) - S(abs(u - v) / 2)), Eq(N(0, v), 0), Eq(N(1, v), v)))


@paper.claim("gates/repeated-products")
@must_refute(counted=0)
@forall(u=closed(-1, 1), v=closed(-1, 1), U=closed(-1, 1), V=closed(-1, 1), N=reals())
def repeated_products(u: Expr, v: Expr, U: Expr, V: Expr, N: Expr, *, counted: ExprLike = 1) -> Argument:
    """The step to one more factor: when approximate products $U$, $V$ are multiplied again, the errors at most add."""
    return because(
        abs(N - u * v) <= abs(N - U * V) + abs(U - u) + counted * abs(V - v),
        abs((U - u) * V) <= abs(U - u),
        abs(u * (V - v)) <= abs(V - v),
    )


@paper.claim("gates/clipping")
@must_refute(share=Rational(9, 10), **only(f=1, g=1, B=1, eps=0))
@forall(f=reals(), g=reals(), B=reals(0), eps=reals(0))
def clipping(f: Expr, g: Expr, B: Expr, eps: Expr, *, share: ExprLike = 1) -> Argument:
    r"""Clipping a regional network to $\pm(B + \varepsilon)$ bounds it and does not raise its error."""
    clipped = named("g_c", relu.clip(g, share * (B + eps)))
    return because((abs(clipped) <= B + eps) & Implies(abs(f) <= B, abs(clipped - f) <= abs(g - f)))
