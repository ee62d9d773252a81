"""Lemma 2: every orbit in [-1, 1] moves monotonically to the sign of its start."""

from proofs_check.fourier import paper
from proofs_check.fourier._iteration import orbit, phi
from proofs_check.fourier.lemma_1 import strictly_increasing
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Implies,
    Ne,
    Rational,
    because,
    between,
    by_induction,
    closed,
    floor,
    forall,
    integers,
    left_open,
    lemma,
    limit,
    monotone_limit,
    must_refute,
    open_interval,
    reals,
    symbols,
    when,
)

CONVERGENCE = "the monotone convergence theorem"
n, r = symbols("n r")


@paper.claim("lemma-2/fixed-points", covers="Lemma 2")
@must_refute(spacing=2)
@forall(y=reals())
def fixed_points(y: Expr, *, spacing: int = 1) -> Argument:
    """The fixed points are exactly the integers."""
    fixed, whole = Eq(phi(y), y), Eq(y, floor(y) if spacing == 1 else spacing * floor(y / spacing))
    moves = lemma(Ne(phi(n + r), n + r), n=integers(), r=open_interval(0, 1))
    stays = lemma(Eq(phi(n), n), n=integers())
    return because(
        Implies(fixed, whole) & Implies(whole, fixed),
        stays.at(n=floor(y)),
        when(y > floor(y), moves.at(n=floor(y), r=y - floor(y))),
    )


@paper.claim("lemma-2/one-step", uses=[strictly_increasing], covers="Lemma 2")
@must_refute(y=closed(0, 1))
@forall(y=open_interval(0, 1))
def one_step(y: Expr) -> Argument:
    """Between 0 and 1 a step moves towards 1 and does not reach it."""
    return because(between(y, phi(y), 1, strict=True), strictly_increasing.at(a=y, b=1))


@paper.claim("lemma-2/case-i-increasing", uses=[one_step], covers=["Lemma 2", "(19)"])
@must_refute(ceiling=Rational("0.999"))
@forall(l=integers(1), y=open_interval(0, 1))
def rises(l: Expr, y: Expr, *, ceiling: ExprLike = 1) -> Argument:
    """Case (i): from a start in $(0, 1)$ the orbit increases strictly and stays below 1."""
    step = one_step.at(y=orbit(l, y))
    inside = by_induction(l, between(0, orbit(l, y), 1, strict=True), step)
    return because(between(0, orbit(l, y), orbit(l + 1, y), ceiling, strict=True), inside, step)


@paper.claim("lemma-2/case-i-limit", uses=[rises, one_step], cites=CONVERGENCE, covers="Lemma 2")
@must_refute(end=Rational("0.999"))
@forall(y=open_interval(0, 1))
def tends_to_one(y: Expr, *, end: ExprLike = 1) -> Argument:
    """Case (i): the orbit's limit is a fixed point above its start, so it is 1."""
    last = limit(orbit(n, y), n)
    return because(Eq(last, end), monotone_limit(last, 1, rises.at(l=n)), when(last < 1, one_step.at(y=last)))


@paper.claim("lemma-2/mirror", covers="Lemma 2")
@must_refute(odd=False)
@forall(l=integers(1), y=reals())
def mirror(l: Expr, y: Expr, *, odd: bool = True) -> Argument:
    """Opposite starts have opposite orbits."""
    return by_induction(l, Eq(orbit(l, -y), -orbit(l, y) if odd else orbit(l, y)))


@paper.claim("lemma-2/case-ii-decreasing", uses=[rises, mirror], covers="Lemma 2")
@must_refute(bottom=-Rational("0.999"))
@forall(l=integers(1), y=open_interval(-1, 0))
def falls(l: Expr, y: Expr, *, bottom: ExprLike = -1) -> Argument:
    """Case (ii): from a start in $(-1, 0)$ the orbit decreases strictly and stays above $-1$."""
    chain = between(bottom, orbit(l + 1, y), orbit(l, y), 0, strict=True)
    return because(chain, mirror.at(), mirror.at(l=l + 1), rises.at(y=-y))


@paper.claim("lemma-2/case-ii-limit", uses=[falls, one_step], cites=CONVERGENCE, covers="Lemma 2")
@must_refute(end=-Rational("0.999"))
@forall(y=open_interval(-1, 0))
def tends_to_minus_one(y: Expr, *, end: ExprLike = -1) -> Argument:
    """Case (ii): the orbit's limit is $-1$."""
    last = limit(orbit(n, y), n)
    converges = monotone_limit(last, -1, falls.at(l=n), falling=True)
    return because(Eq(last, end), converges, when(last > -1, one_step.at(y=-last)))


@paper.claim("lemma-2/case-iii", covers="Lemma 2")
@must_refute(y=closed(-1, 1))
@forall(l=integers(1), y=integers(-1, 1))
def constant(l: Expr, y: Expr) -> Argument:
    """Case (iii): from $-1$, $0$ or $1$ the orbit does not move."""
    return by_induction(l, Eq(orbit(l, y), y))


@paper.claim("lemma-2/statement", uses=[rises, tends_to_one, falls, tends_to_minus_one, constant], cites=CONVERGENCE)
@must_refute(y=left_open(0, 1))
@forall(l=integers(1), y=open_interval(0, 1), z=open_interval(-1, 0), w=integers(-1, 1))
def statement(l: Expr, y: Expr, z: Expr, w: Expr) -> Argument:
    """The lemma as stated, with the starts $y$, $z$ and $w$ for its three cases."""
    cases = [rises.at(), tends_to_one.at(), falls.at(y=z), tends_to_minus_one.at(y=z), constant.at(y=w)]
    return because(
        And(
            between(0, orbit(l, y), orbit(l + 1, y), 1, strict=True) & Eq(limit(orbit(n, y), n), 1),
            between(-1, orbit(l + 1, z), orbit(l, z), 0, strict=True) & Eq(limit(orbit(n, z), n), -1),
            Eq(orbit(l, w), w),
        ),
        *cases,
    )
