"""Example 3: smooth approximation on one side of a jump."""

from proofs_check._planting import only
from proofs_check.relu import paper
from proofs_check.relu._notation import gate, glued, sigma, strip_measure, x
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Figure,
    Implies,
    Rational,
    Statement,
    because,
    between,
    by_pieces,
    closed,
    define,
    forall,
    integral,
    left_open,
    must_refute,
    named,
    reals,
    relu,
    when,
    where,
)

PROBLEM = "a parabola and a line"
HALF, EPS, B = Rational(1, 2), Rational(1, 16), 3


@define("g_-")
def left(x: Expr) -> Expr:
    """The regional network that the library builds for eps = 1/16."""
    return glued(PROBLEM).regional("-", x)


@define("g_+")
def right(x: Expr) -> Expr:
    return glued(PROBLEM).regional("+", x)


@define("f")
def f(x: Expr) -> Expr:
    return where(x < 0, x**2, 2 + x)


def F(x: Expr, delta: Expr) -> Expr:
    return named("F", gate(-x, delta) * left(x) + gate(x, delta) * right(x), x)


@paper.claim("example-3/interpolant", covers="Example 3")
@must_refute(slope=-1)
@forall(x=closed(-1, 0))
def interpolant(x: Expr, *, slope: ExprLike = -HALF) -> Statement:
    r"""The network built for $\varepsilon = 1/16$ is the printed interpolant at $-1$, $-1/2$ and 0."""
    return And(
        Implies(x <= -HALF, Eq(left(x), Rational("-1.5") * x - HALF)),
        Implies(x >= -HALF, Eq(left(x), slope * x)),
        *(Eq(left(node), value) for node, value in ((-1, 1), (-HALF, Rational("0.25")), (0, 0))),
    )


@paper.claim("example-3/hinge")
@must_refute(change=2)
@forall(x=closed(-1, 0))
def hinge(x: Expr, *, change: ExprLike = 1) -> Statement:
    """The slope changes by 1 at $-1/2$, so the first segment and one hinge represent it."""
    return Eq(left(x), Rational("-1.5") * x - HALF + change * sigma(x + HALF))


@paper.claim("example-3/interpolation-error")
@must_refute(parts=5)
@forall(a=reals(), b=reals(), x=reals())
def interpolation_error(a: Expr, b: Expr, x: Expr, *, parts: ExprLike = 4) -> Argument:
    """On any interval the interpolant of $x^2$ errs by $(x - a)(b - x)$, most at the midpoint, by $h^2/4$."""

    def error(t: Expr) -> Expr:
        return named("e", a**2 + (b**2 - a**2) / (b - a) * (t - a) - t**2, t)

    largest = (b - a) ** 2 / parts
    conclusion = And(Eq(error(x), (x - a) * (b - x)), error(x) <= largest, Eq(error((a + b) / 2), largest))
    return because(Implies(a < b, conclusion), Eq(error(x), (x - a) * (b - x)), (x - (a + b) / 2) ** 2 >= 0)


@paper.claim("example-3/regional-errors")
@must_refute(eps=Rational(1, 17), **only(x=Rational(-1, 4)))
@forall(x=closed(-1, 1))
def regional_errors(x: Expr, *, eps: ExprLike = EPS) -> Argument:
    """The left error is at most 1/16, which it reaches at both midpoints; the right error is zero.

    At the ends of the box this takes $f(-1) = 1$ and $f(1) = 3$.
    """
    midpoints = (Rational(-3, 4), Rational(-1, 4))
    return because(
        And(
            Implies(x < 0, abs(left(x) - f(x)) <= eps),
            Implies(x > 0, Eq(right(x), f(x))),
            *(Eq(left(midpoint) - f(midpoint), EPS) for midpoint in midpoints),
        )
    )


@paper.claim("example-3/gate-selects")
@must_refute(reach=Rational(9, 10), **only(x=Rational(-19, 20), delta=1))
@forall(x=closed(-1, 1), delta=left_open(0, 1))
def gate_selects(x: Expr, delta: Expr, *, reach: ExprLike = 1) -> Argument:
    r"""Away from the strip, gates of width $\delta$ select the two regional networks."""
    return because(
        Implies(x <= -reach * delta, Eq(F(x, delta), left(x))) & Implies(x >= delta, Eq(F(x, delta), right(x)))
    )


@paper.claim("example-3/separation")
@must_refute(near=0)
@forall(delta=left_open(0, 1))
def separation(delta: Expr, *, near: ExprLike = 1) -> Argument:
    r"""The squared error is at most the regional part, from 1/16, plus a part proportional to the strip's length.

    This is the theorem's bound for $p = 2$, $J = 2$ and $B = 3$, in the limit $\eta \to 0$.
    """
    strip, valid_to = strip_measure(r"|A_\delta|", ["x1 = 0"], delta, dimension=1)
    bound = relu.integral_bound(
        box=2, strips=strip if near else 0, peak=relu.note_peak(2, B, EPS, 0), eps=EPS, eta=0, p=2
    )
    error = integral((F(x, delta) - f(x)) ** 2, x, -1, 1)
    return because(
        (delta <= valid_to) & between(0, error, bound),
        when(delta <= HALF, by_pieces(error, -HALF, -delta, 0, delta), between(0, error, bound)),
        when(delta > HALF, by_pieces(error, -delta, -HALF, 0, delta), between(0, error, bound)),
    )


@paper.exhibit("example-3/picture")
def picture() -> Figure:
    from verify import glued_figure

    return glued_figure(glued(PROBLEM))
