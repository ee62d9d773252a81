"""Lemma 3: each layer at least squares the distance to 1."""

from fractions import Fraction

from proofs_check._planting import only
from proofs_check.fourier import paper
from proofs_check.fourier._examples import HALF
from proofs_check.fourier._iteration import gap_step, orbit, phi
from proofs_check.fourier.lemma_1 import stays_inside
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Rational,
    Statement,
    because,
    between,
    by_induction,
    closed,
    cos,
    diff,
    exp,
    forall,
    integers,
    left_open,
    lemma,
    log,
    must_refute,
    named,
    open_interval,
    pi,
    reals,
    sqrt,
    substitute,
    variable,
    when,
)

CUBIC, ROOT_OF_CUBIC = pi**2 / 6, named("c", pi / sqrt(6))


@paper.claim("lemma-3/gap-recursion", covers="Lemma 3")
@must_refute(target=-1)
@forall(e=reals())
def gap_recursion(e: Expr, *, target: int = 1) -> Statement:
    """One layer takes the distance $e$ from 1 to a function of $e$ alone."""
    return Eq(target - phi(1 - e), gap_step(e))


@paper.claim("lemma-3/taylor-coefficients", covers="Lemma 3")
@must_refute(third=pi**3)
@forall(e=reals())
def taylor_coefficients(e: Expr, *, third: Expr = pi**2) -> Statement:
    """The Taylor expansion at 0 starts with the third derivative."""

    def derivative(order: int, at: ExprLike) -> Expr:
        value = substitute(diff(gap_step(e), e, order), {"e": at})
        return named(r"\tilde\phi" + "'" * order, value, at)

    return And(*(Eq(derivative(order, 0), 0) for order in range(3)), Eq(derivative(3, e), third * cos(pi * e)))


@paper.claim("lemma-3/taylor-form", cites="the intermediate value theorem", covers="Lemma 3")
@must_refute(reach=Fraction(3, 10))
@forall(e=left_open(0, 1))
def taylor_form(e: Expr, *, reach: Fraction | int = 1) -> Statement:
    r"""The new distance lies strictly between the values of the Taylor form at the two ends of the range of $\xi$.

    So it equals that form for some $\xi \in (0, \pi e)$.
    """
    angle = pi * e if reach == 1 else reach * pi * e
    return between(CUBIC * e**3 * cos(angle), gap_step(e), CUBIC * e**3, strict=True)


@paper.claim("lemma-3/cubic-bound", covers=["Lemma 3", "(21)"])
@must_refute(c=Rational(8, 5))
@forall(e=reals())
def cubic_bound(e: Expr, *, c: Expr = CUBIC) -> Statement:
    """One layer cubes the distance to 1, up to a constant, on the whole line."""
    return abs(gap_step(e)) <= c * abs(e) ** 3


@paper.claim("lemma-3/reflection", covers="Lemma 3")
@must_refute(slope=1)
@forall(e=reals())
def reflection(e: Expr, *, slope: int = 2) -> Statement:
    """The step near 1 is given by the step near 0."""
    return Eq(gap_step(e), gap_step(1 - e) - 1 + slope * e)


@paper.claim("lemma-3/lower-branch", uses=[cubic_bound], covers="Lemma 3")
@must_refute(e=closed(0, 1))
@forall(e=closed(0, HALF))
def lower_branch(e: Expr) -> Argument:
    """On the lower half, (21) gives the square."""
    return because(between(gap_step(e), CUBIC * e**2 / 2, e**2), cubic_bound.at())


@paper.claim("lemma-3/upper-branch", uses=[reflection, lower_branch], covers="Lemma 3")
@must_refute(e=closed(0, 1))
@forall(e=closed(HALF, 1))
def upper_branch(e: Expr) -> Argument:
    """On the upper half, the reflection gives the square."""
    relaxed = (1 - e) ** 2 - 1 + 2 * e
    chain = between(gap_step(e), CUBIC * (1 - e) ** 2 / 2 - 1 + 2 * e, relaxed) & Eq(relaxed, e**2)
    return because(chain, reflection.at(), lower_branch.at(e=1 - e))


@paper.wording("lemma-3/lower-bound", uses=[gap_recursion, stays_inside], covers="Lemma 3")
@must_refute(e=closed(-1, 1))
@forall(e=closed(0, 1))
def lower_bound(e: Expr) -> Argument:
    r"""For $\tilde\phi(e) \ge 0$ the proof cites $\phi(e) \le 1$. It needs $\phi(1 - e) \le 1$, also from (16)."""
    return because((phi(1 - e) <= 1) & (gap_step(e) >= 0), stays_inside.at(y=1 - e), gap_recursion.at())


@paper.claim("lemma-3/quadratic-bound", uses=[lower_bound, lower_branch, upper_branch], covers="Lemma 3")
@must_refute(power=Rational("2.01"), **only(e=Rational("0.995")))
@forall(e=closed(0, 1))
def quadratic_bound(e: Expr, *, power: ExprLike = 2) -> Argument:
    """One layer at least squares the distance to 1."""
    from_branches = when(e <= HALF, lower_branch.at()), when(e > HALF, upper_branch.at())
    return because(between(0, gap_step(e), e**power), lower_bound.at(), *from_branches)


@paper.claim("lemma-3/gap-range", uses=[gap_recursion, quadratic_bound], covers="Lemma 3")
@must_refute(y=closed(-1, 1))
@forall(l=integers(1), y=closed(0, 1))
def gap_range(l: Expr, y: Expr) -> Argument:
    """The distance to 1 stays in $[0, 1]$ at every depth."""
    gap = 1 - orbit(l, y)
    return by_induction(l, between(0, gap, 1), gap_recursion.at(e=gap), quadratic_bound.at(e=gap))


@paper.claim("lemma-3/induction", uses=[gap_recursion, quadratic_bound, gap_range], covers=["Lemma 3", "(20)"])
@must_refute(rate=Rational("2.5"))
@forall(l=integers(1), y=closed(0, 1))
def doubly_exponential(l: Expr, y: Expr, *, rate: ExprLike = 2) -> Argument:
    """The estimate (20), for every depth and every start."""
    gap, bound = 1 - orbit(l, y), (1 - y) ** (rate ** (l - 1))
    step = gap_range.at(), gap_recursion.at(e=gap), quadratic_bound.at(e=gap), gap**2 <= bound**2
    return by_induction(l, abs(gap) <= bound, *step)


@paper.claim("lemma-3/statement", uses=[doubly_exponential])
@must_refute(lag=0)
@forall(l=integers(1), y=closed(0, 1))
def statement(l: Expr, y: Expr, *, lag: int = 1) -> Argument:
    """The lemma as stated."""
    return because(abs(1 - orbit(l, y)) <= (1 - y) ** (2 ** (l - lag)), doubly_exponential.at())


@paper.sharper("lemma-3/cubic-rate", uses=[gap_recursion, cubic_bound, gap_range])
@must_refute(c=Rational(5, 4))
@forall(l=integers(1), y=closed(0, 1))
def cubic_rate(l: Expr, y: Expr, *, c: Expr = ROOT_OF_CUBIC) -> Argument:
    r"""The iteration converges cubically: $1 - y_\ell \le (c (1 - y_1))^{3^{\ell-1}} / c$ with $c = \pi/\sqrt 6$.

    For starts near 1 this improves on (20), whose exponent only doubles with each layer.
    """
    gap, bound = 1 - orbit(l, y), (c * (1 - y)) ** (3 ** (l - 1)) / c
    step = gap_range.at(), gap_recursion.at(e=gap), gap**3 <= bound**3
    cubed = because(gap_step(gap) <= c**2 * gap**3, cubic_bound.at(e=gap))
    return by_induction(l, gap <= bound, *step, cubed, c**2 * gap**3 <= c**2 * bound**3)


@paper.sharper("lemma-3/best-exponent", uses=[reflection, lower_bound])
@must_refute(q=closed(2, 3))
@forall(q=open_interval(2, None))
def best_exponent(q: Expr) -> Argument:
    r"""In the one-step bound $\tilde\phi(e) \le e^2$, no exponent $q > 2$ works on all of $[0, 1]$.

    It fails at $e = 1 - h(q)$.
    """
    h, t = named("h", (q - 2) / (4 * q), q), variable("t")
    tangent = lemma(exp(-t) <= 1 / (1 + t), t=reals(0))
    return because(
        between(0, 1 - h, 1) & (gap_step(1 - h) > (1 - h) ** q),
        between(0, h, 1, strict=True),
        reflection.at(e=1 - h),
        lower_bound.at(e=h),
        q * log(1 - h) <= -q * h,
        (1 - h) ** q <= exp(-q * h),
        tangent.at(t=q * h),
        1 / (1 + q * h) < 1 - 2 * h,
    )
