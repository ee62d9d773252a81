"""Answers to the five closing questions."""

from fractions import Fraction

from proofs_check.relu import paper
from proofs_check.relu._notation import glued, has_squared_error, x
from proofs_check.relu.example_1 import F, f, squared_error
from proofs_check.relu.example_2 import AXES, DELTA, area, numbers
from proofs_check.relu.theorem import slicing
from verify import (
    Argument,
    Eq,
    Expr,
    ExprLike,
    Implies,
    Max,
    Ne,
    Piecewise,
    Rational,
    Statement,
    because,
    by_pieces,
    closed,
    forall,
    integers,
    left_open,
    must_refute,
    named,
    positive,
    reals,
    sign,
    sqrt,
)


@paper.claim("exercises/open-cells", covers="Exercises")
@must_refute(least=Rational(11, 10))
@forall(x=closed(-1, 1), v=reals())
def open_cells(x: Expr, v: Expr, *, least: ExprLike = 1) -> Statement:
    """Question 1: whatever $f(0) = v$ is, both constants are exact on open cells; on closed ones, one errs by 1 or
    more."""

    def target(t: Expr) -> Expr:
        return named("f", Piecewise((-1, t < 0), (1, t > 0), (v, True)), t)

    shared = target(Rational(0))
    return Implies(Ne(x, 0), Eq(target(x), sign(x))) & (Max(abs(-1 - shared), abs(1 - shared)) >= least)


@paper.claim("exercises/one-strip", background=[slicing], cites="Fubini's theorem")
@must_refute(sides=Rational(19, 10))
@forall(d=integers(1), a=positive(), R=positive(), delta=positive())
def one_strip(d: Expr, a: Expr, R: Expr, delta: Expr, *, sides: ExprLike = 2) -> Argument:
    r"""Question 2, its arithmetic: a length $2\delta/|a_k|$ times a face's volume $(2R)^{d-1}$ is within the bound for
    one strip.
    """
    face = (2 * R) ** (d - 1)
    return because(Implies(a >= 1 / sqrt(d), 2 * delta / a * face <= sides * delta * sqrt(d) * face), 1 / a <= sqrt(d))


@paper.claim("exercises/square", background=[numbers])
@must_refute(exact="0.4")
def square(*, exact: str = "0.39") -> Statement:
    """Question 3: the union has area 0.39, and the union bound is 0.4."""
    added = area("|S_1|", AXES[:1]) + area("|S_2|", AXES[1:])
    return Eq(area(rf"|A_{{{DELTA}}}|", AXES), Rational(exact)) & Eq(added, Rational("0.4"))


@paper.claim("exercises/squared-error")
@must_refute(answer="0.2")
def at_three_tenths(*, answer: str = "0.4") -> Argument:
    r"""Question 4: at $\delta = 0.3$ the squared error is 0.4, as an integral and for the built network."""
    error = squared_error(F(x, Rational("0.3")))
    built = has_squared_error("N", glued("a jump", gate="one-sided"), Rational(answer))
    return because(Eq(error, Rational(answer)) & built, by_pieces(error))


@paper.claim("exercises/not-uniform")
@must_refute(error=1)
@forall(delta=left_open(0, 1))
def not_uniform(delta: Expr, *, error: ExprLike = Fraction(3, 2)) -> Argument:
    r"""Question 5: the strip and the squared error shrink with $\delta$, while the error at $\delta/4$ stays 3/2."""
    integral = squared_error(F(x, delta))
    statement = Eq(abs(F(delta / 4, delta) - f(delta / 4)), error) & (integral <= 2 * delta)
    return because(statement, by_pieces(integral, 0, delta))
