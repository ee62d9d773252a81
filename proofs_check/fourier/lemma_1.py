"""Lemma 1: the layer's map is an odd, increasing map of [-1, 1] onto itself."""

from fractions import Fraction

from proofs_check._planting import only
from proofs_check.fourier import paper
from proofs_check.fourier._iteration import phi
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Implies,
    Rational,
    Statement,
    because,
    between,
    closed,
    cos,
    diff,
    forall,
    increasing,
    must_refute,
    named,
    open_interval,
    pi,
    reals,
)


@paper.claim("lemma-1/derivative", covers=["Lemma 1", "(15)"])
@must_refute(y=closed(-1, 1))
@forall(y=open_interval(-1, 1))
def derivative(y: Expr) -> Argument:
    r"""The slope is $1 + \cos \pi y$, which is positive inside the interval."""
    slope = named(r"\phi'", diff(phi(y), y), y)
    return because(Eq(slope, 1 + cos(pi * y)) & (1 + cos(pi * y) > 0))


@paper.claim("lemma-1/increasing", uses=[derivative], covers=["Lemma 1", "(17)"])
@must_refute(damping=Fraction(1, 100), **only(a=Fraction(49, 50), b=1))
@forall(a=closed(-1, 1), b=closed(-1, 1))
def strictly_increasing(a: Expr, b: Expr, *, damping: Fraction | int = 0) -> Argument:
    """The map is strictly increasing on the closed interval, by the mean value theorem."""
    return increasing(lambda y: phi(y) - damping * y if damping else phi(y), a, b, lambda t: derivative.at(y=t))


@paper.claim("lemma-1/range", uses=[strictly_increasing], covers=["Lemma 1", "(16)"])
@must_refute(top=Rational("0.999"))
@forall(y=closed(-1, 1))
def stays_inside(y: Expr, *, top: ExprLike = 1) -> Argument:
    """The map takes $[-1, 1]$ into itself, since it increases and fixes both ends."""
    return because(between(-1, phi(y), top), strictly_increasing.at(a=-1, b=y), strictly_increasing.at(a=y, b=1))


@paper.claim("lemma-1/odd", covers=["Lemma 1", "(18)"])
@must_refute(odd=False)
@forall(y=reals())
def oddness(y: Expr, *, odd: bool = True) -> Statement:
    """The map is odd, on the whole line."""
    return Eq(phi(-y), -phi(y) if odd else phi(y))


@paper.claim("lemma-1/statement", uses=[stays_inside, strictly_increasing, oddness])
@must_refute(b=closed(-1, 2))
@forall(a=closed(-1, 1), b=closed(-1, 1))
def statement(a: Expr, b: Expr) -> Argument:
    """The lemma as stated: (16), (17) and (18)."""
    whole = And(between(-1, phi(b), 1), Implies(a < b, phi(a) < phi(b)), Eq(phi(-b), -phi(b)))
    return because(whole, stays_inside.at(y=b), strictly_increasing.at(), oddness.at(y=b))
