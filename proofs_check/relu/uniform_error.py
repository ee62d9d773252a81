"""Why no continuous network is uniformly close to a jump."""

from fractions import Fraction

from proofs_check._planting import only
from proofs_check.relu import paper
from proofs_check.relu._notation import gate
from proofs_check.relu.example_1 import f
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Implies,
    Max,
    Rational,
    because,
    forall,
    must_refute,
    positive,
    reals,
)


@paper.claim("uniform-error/half-the-jump", covers="Uniform error")
@must_refute(share=Rational(3, 5), **only(c=0, L=-1, R=1, e_1=1, e_2=-1))
@forall(c=reals(), L=reals(), R=reals(), e_1=reals(), e_2=reals(), omega=positive())
def half_the_jump(
    c: Expr, L: Expr, R: Expr, e_1: Expr, e_2: Expr, omega: Expr, *, share: ExprLike = Fraction(1, 2)
) -> Argument:
    r"""Arithmetic step: errors within $\omega$ of $c - L$ and of $c - R$ cannot both be under $|R - L|/2 - \omega$.

    Let a continuous network have the value $c$ where the target jumps from $L$ to $R$. Close enough on either side it
    has such errors for any $\omega > 0$, so its uniform error is at least half the jump. That limit is not checked.
    """
    nearby = (abs(e_1 - (c - L)) <= omega) & (abs(e_2 - (c - R)) <= omega)
    return because(Implies(nearby, Max(abs(e_1), abs(e_2)) >= share * abs(R - L) - omega))


@paper.claim("uniform-error/attained")
@must_refute(most=Rational(9, 10))
@forall(x=reals(), delta=positive())
def attained(x: Expr, delta: Expr, *, most: ExprLike = 1) -> Argument:
    r"""On the jump of 2 in Example 1, the uniform error of the theorem's gates is 1, for every $\delta$."""

    def error(t: Expr) -> Expr:
        return abs(gate(t, delta) - gate(-t, delta) - f(t))

    return because(And(error(x) <= most, Eq(error(Rational(0)), 1)))
