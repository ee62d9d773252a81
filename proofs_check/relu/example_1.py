"""Example 1: a jump at one interface."""

from proofs_check._planting import only
from proofs_check.relu import paper
from proofs_check.relu._derived import derived, volume_identities
from proofs_check.relu._notation import gate, glued, has_squared_error, strip_measure, x
from verify import (
    And,
    Argument,
    Eq,
    Equation,
    Expr,
    ExprLike,
    Figure,
    Implies,
    Ne,
    Rational,
    Statement,
    because,
    between,
    by_cases,
    by_pieces,
    closed,
    define,
    forall,
    integral,
    left_open,
    must_refute,
    named,
    variable,
    where,
)

WIDTHS = left_open(0, 1)


@define("f")
def f(x: Expr) -> Expr:
    return where(x <= 0, -1, 1)


def F(x: Expr, delta: ExprLike) -> Expr:
    v = gate(x, delta)
    return named("F", (1 - v) * -1 + v * 1, x)


def squared_error(network: Expr) -> Expr:
    return integral((network - f(x)) ** 2, x, -1, 1)


@paper.claim("example-1/regional-errors", covers="Example 1")
@must_refute(cell="+")
@forall(x=closed(-1, 1))
def regional_errors(x: Expr, *, cell: str = "-") -> Argument:
    """The constants $-1$ and $1$ have no error on their open cells."""
    left, right = (named(f"g_{side}", glued("a jump").regional(side, x), x) for side in (cell, "+"))
    return because(Implies(x < 0, Eq(left, f(x))) & Implies(x > 0, Eq(right, f(x))))


@paper.claim("example-1/glued-network")
@must_refute(reach=Rational(9, 10), **only(x=Rational(19, 20), delta=1))
@forall(x=closed(-1, 1), delta=WIDTHS)
def glued_network(x: Expr, delta: Expr, *, reach: ExprLike = 1) -> Argument:
    r"""$F = 2v - 1$, which is $-1$ up to 0 and 1 from $\delta$ on."""
    value = F(x, delta)
    return because(
        And(
            Eq(value, 2 * gate(x, delta) - 1),
            Implies(x <= 0, Eq(value, -1)),
            Implies(x >= reach * delta, Eq(value, 1)),
        )
    )


@paper.claim("example-1/pointwise-error")
@must_refute(height=1)
@forall(x=closed(-1, 1), delta=WIDTHS)
def pointwise_error(x: Expr, delta: Expr, *, height: ExprLike = 2) -> Statement:
    r"""The error is $2(1 - x/\delta)$ on $(0, \delta)$, and zero elsewhere."""
    return Eq(abs(F(x, delta) - f(x)), where(between(0, x, delta, strict=True), height * (1 - x / delta), 0))


@paper.claim("example-1/squared-error")
@must_refute(c=2)
@forall(delta=WIDTHS)
def squared_error_value(delta: Expr, *, c: ExprLike = 4) -> Argument:
    r"""The squared $L^2$ error is $4\delta/3$, by each of the printed integrals."""
    u = variable("u")
    whole, ramp, unit = (
        squared_error(F(x, delta)),
        integral((1 - x / delta) ** 2, x, 0, delta),
        integral((1 - u) ** 2, u, 0, 1),
    )
    chain = And(Eq(whole, 4 * ramp), Eq(4 * ramp, 4 * delta * unit), Eq(4 * delta * unit, c * delta / 3))
    return because(chain, by_pieces(whole, 0, delta), by_pieces(ramp), by_pieces(unit))


@paper.claim("example-1/strip-length")
@must_refute(share=Rational(9, 10))
@forall(delta=WIDTHS)
def strip_length(delta: Expr, *, share: ExprLike = 1) -> Argument:
    r"""The strip's indicator $\chi$ has the integrals that SymPy derives, and their sum is the geometry's length."""
    return volume_identities(derived("x1 = 0", dimension=1), share)


@paper.claim("example-1/support")
@must_refute(halves=2)
@forall(delta=WIDTHS)
def support(delta: Expr, *, halves: ExprLike = 1) -> Argument:
    r"""The strip has length $2\delta$, and the error's support only $\delta$."""
    strip, valid_to = strip_measure(r"|A_\delta|", ["x1 = 0"], delta, dimension=1)
    length = integral(where(Ne(F(x, delta), f(x)), 1, 0), x, -1, 1)
    return because(
        And(delta <= valid_to, Eq(strip, 2 * delta), Eq(length, halves * delta)), by_pieces(length, 0, delta)
    )


@paper.wording("example-1/theorem-gates")
@must_refute(c=4)
@forall(delta=WIDTHS)
def theorem_gates(delta: Expr, *, c: ExprLike = 2) -> Argument:
    r"""The example has its own gate: the theorem's gates give the squared error $2\delta/3$, not $4\delta/3$."""
    error = squared_error(gate(-x, delta) * -1 + gate(x, delta) * 1)
    return because(Eq(error, c * delta / 3), by_pieces(error, -delta, 0, delta))


@paper.claim("example-1/weights", background=[squared_error_value, theorem_gates])
@must_refute(own="theorem")
@forall(x=closed(-1, 1))
def weights(x: Expr, *, own: str = "one-sided") -> Argument:
    r"""At $\delta = 3/10$ the built weight matrices give the example's network, $N_1$, and the theorem's, $N_2$.

    Their certified squared errors are exactly $4\delta/3$ and $2\delta/3$.
    """
    delta = Rational(3, 10)
    first, second = glued("a jump", gate=own), glued("a jump")
    return by_cases(
        And(
            Eq(named("N_1", first.network.formula(x), x), F(x, delta)),
            Eq(named("N_2", second.network.formula(x), x), gate(x, delta) - gate(-x, delta)),
            has_squared_error("N_1", first, 4 * delta / 3),
            has_squared_error("N_2", second, 2 * delta / 3),
        ),
        x <= -delta,
        between(-delta, x, 0),
        between(0, x, delta),
        x >= delta,
    )


@paper.exhibit("example-1/derivation")
def derivation() -> Equation:
    caption = "The length of the strip about $x_1 = 0$, as SymPy derives it. Example 3 has the same strip."
    return Equation(derived("x1 = 0", dimension=1).latex(), caption)


@paper.exhibit("example-1/picture")
def picture() -> Figure:
    from verify import glued_figure

    return glued_figure(glued("a jump", gate="one-sided"))
