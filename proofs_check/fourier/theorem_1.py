"""Theorem 1: the width-1 network tends to the sign function, monotonically and at an exponential rate."""

from fractions import Fraction

from proofs_check._planting import only
from proofs_check.fourier import paper
from proofs_check.fourier._examples import HALF
from proofs_check.fourier._iteration import network, phi
from proofs_check.fourier.lemma_1 import stays_inside, strictly_increasing
from proofs_check.fourier.lemma_2 import CONVERGENCE, constant, mirror, tends_to_minus_one, tends_to_one
from proofs_check.fourier.lemma_3 import doubly_exponential
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Implies,
    Rational,
    Statement,
    Table,
    because,
    between,
    by_antiderivative,
    by_cases,
    by_induction,
    by_substitution,
    closed,
    define,
    forall,
    fourier,
    increasing,
    integers,
    integral,
    limit,
    monotone_limit,
    must_refute,
    named,
    pointwise,
    positive,
    sign,
    split_at,
    squeeze,
    symbols,
    when,
)

n, t = symbols("n t")
first_layer = define("f_1")(fourier.first_layer)


def error_between(l: Expr, p: Expr, start: ExprLike, end: ExprLike) -> Expr:
    return integral(abs(sign(t) - network(l, t)) ** p, t, start, end)


def shortfall(l: Expr, p: Expr, end: ExprLike = 1) -> Expr:
    return integral(abs(1 - network(l, t)) ** p, t, 0, end)


@define("E_{#1}(#2)")
def error(l: Expr, p: Expr) -> Expr:
    """The p-th power of the error's norm."""
    return error_between(l, p, -1, 1)


@paper.claim("theorem-1/range", uses=[stays_inside], covers=["Theorem 1", "(8)", "(9)", "(10)"])
@must_refute(top=Rational("0.999"))
@forall(l=integers(1), x=closed(-1, 1))
def no_overshoot(l: Expr, x: Expr, *, top: ExprLike = 1) -> Argument:
    """At every depth the output stays in $[-1, 1]$."""
    return by_induction(l, between(-1, network(l, x), top), stays_inside.at(y=network(l, x)))


@paper.claim("theorem-1/increasing", uses=[no_overshoot, strictly_increasing], covers=["Theorem 1", "(11)"])
@must_refute(b=closed(-1, 2))
@forall(l=integers(1), a=closed(-1, 1), b=closed(-1, 1))
def monotone(l: Expr, a: Expr, b: Expr) -> Argument:
    """At every depth the output is strictly increasing, so it has no oscillation."""
    step = no_overshoot.at(x=a), no_overshoot.at(x=b), strictly_increasing.at(a=network(l, a), b=network(l, b))
    return by_induction(l, Implies(a < b, network(l, a) < network(l, b)), *step, base=[increasing(first_layer, a, b)])


@paper.claim("theorem-1/odd", uses=[mirror], covers=["Theorem 1", "(12)"])
@must_refute(odd=False)
@forall(l=integers(1), x=closed(-1, 1))
def oddness(l: Expr, x: Expr, *, odd: bool = True) -> Argument:
    """At every depth the output is odd."""
    return because(Eq(network(l, -x), -network(l, x) if odd else network(l, x)), mirror.at(y=first_layer(x)))


@paper.claim("theorem-1/limit", uses=[tends_to_one, tends_to_minus_one, constant], covers=["Theorem 1", "(7)", "(13)"])
@must_refute(height=Fraction(999, 1000))
@forall(x=closed(-1, 1))
def pointwise_limit(x: Expr, *, height: Fraction | int = 1) -> Argument:
    """The outputs tend to the sign function at every point, including 0 and both ends."""
    last, y = limit(network(n, x), n), first_layer(x)
    at_rest = squeeze(Eq(last, sign(x)), 0, constant.at(l=n, y=y))
    return by_cases(
        Eq(last, sign(x) if height == 1 else height * sign(x)),
        when(between(0, x, 1, strict=True), tends_to_one.at(y=y)),
        when(between(-1, x, 0, strict=True), tends_to_minus_one.at(y=y)),
        *(when(Eq(x, whole), at_rest) for whole in (-1, 0, 1)),
    )


@paper.claim("theorem-1/first-layer", covers=["Theorem 1", "(22)"])
@must_refute(x=closed(-1, 1))
@forall(x=closed(0, 1))
def above_the_chord(x: Expr) -> Statement:
    """The first layer is at least as close to 1 as $x$ is."""
    return abs(1 - first_layer(x)) <= abs(1 - x)


@paper.claim("theorem-1/pointwise-error", uses=[doubly_exponential, above_the_chord], covers="Theorem 1")
@must_refute(rate=3)
@forall(l=integers(1), x=closed(0, 1), p=positive())
def pointwise_error(l: Expr, x: Expr, p: Expr, *, rate: int = 2) -> Argument:
    """The bound on the integrand, from (20) and (22)."""
    gap, count, y = abs(1 - network(l, x)), rate ** (l - 1), first_layer(x)
    return because(
        gap**p <= (1 - x) ** (count * p),
        doubly_exponential.at(y=y),
        above_the_chord.at(),
        (1 - y) ** count <= (1 - x) ** count,
        gap**p <= ((1 - x) ** count) ** p,
    )


@paper.claim("theorem-1/symmetry", uses=[oddness], covers="Theorem 1")
@must_refute(copies=1)
@forall(l=integers(1), p=positive())
def symmetry(l: Expr, p: Expr, *, copies: int = 2) -> Argument:
    """Each half of the interval carries half of the error."""
    return because(
        Eq(error(l, p), copies * shortfall(l, p)),
        split_at(error(l, p), 0),
        by_substitution(Eq(error_between(l, p, -1, 0), shortfall(l, p)), -t, oddness.at(x=t)),
        pointwise(Eq(error_between(l, p, 0, 1), shortfall(l, p))),
    )


@paper.claim("theorem-1/integral", covers="Theorem 1")
@must_refute(extra=2)
@forall(l=integers(1), p=positive())
def power_integral(l: Expr, p: Expr, *, extra: int = 1) -> Argument:
    """The integral of the bound, in closed form."""
    power = 2 ** (l - 1) * p
    falling, rising = integral((1 - t) ** power, t, 0, 1), integral(t**power, t, 0, 1)
    return because(
        Eq(2 * falling, 2 * rising) & Eq(2 * rising, 2 / (power + extra)),
        by_substitution(Eq(falling, rising), 1 - t),
        by_antiderivative(rising, t ** (power + 1) / (power + 1)),
    )


@paper.claim("theorem-1/error-integral", uses=[symmetry, pointwise_error, power_integral], covers="Theorem 1")
@must_refute(top=Rational(39, 10))
@forall(l=integers(1), p=positive())
def error_integral(l: Expr, p: Expr, *, top: ExprLike = 4) -> Argument:
    """The $p$-th power of the error's norm has a bound that halves with each layer."""
    power = 2 ** (l - 1) * p
    return because(
        between(0, error(l, p), 2 / (power + 1), top / p * 2**-l),
        pointwise(error(l, p) >= 0),
        symmetry.at(),
        pointwise(shortfall(l, p) <= integral((1 - t) ** power, t, 0, 1), pointwise_error.at(x=t)),
        power_integral.at(),
    )


def error_norm(l: Expr, p: Expr) -> Expr:
    return named(r"\|\operatorname{sgn} - f_{#1}\|_{#2}", error(l, p) ** (1 / p), l, p)


def error_bound(l: Expr, p: Expr, top: ExprLike = 4) -> Expr:
    return named("C_{#1}", (top / p) ** (1 / p), p) * 2 ** (-l / p)


@paper.claim("theorem-1/rate", uses=[error_integral], covers=["Theorem 1", "(14)"])
@must_refute(top=Rational(7, 4), **only(l=1, p=2))
@forall(l=integers(1), p=positive())
def rate(l: Expr, p: Expr, *, top: ExprLike = 4) -> Argument:
    """The error bound (14) with the paper's constant, for every depth and every $p > 0$."""
    norm, bound = error_norm(l, p), error_bound(l, p, top)
    return because(norm <= bound, error_integral.at(), norm <= (top / p * 2**-l) ** (1 / p))


@paper.claim("theorem-1/statement", uses=[no_overshoot, monotone, oddness, pointwise_limit, rate])
@must_refute(x=closed(-1, 2))
@forall(l=integers(1), a=closed(-1, 1), x=closed(-1, 1), p=positive())
def statement(l: Expr, a: Expr, x: Expr, p: Expr) -> Argument:
    """The theorem as stated: (10) to (14), for every depth and every $p > 0$."""
    whole = And(
        between(-1, network(l, x), 1),
        Implies(a < x, network(l, a) < network(l, x)),
        Eq(network(l, -x), -network(l, x)),
        Eq(limit(network(n, x), n), sign(x)),
        error_norm(l, p) <= error_bound(l, p),
    )
    return because(whole, no_overshoot.at(), monotone.at(b=x), oddness.at(), pointwise_limit.at(), rate.at())


@paper.claim("theorem-1/halving", uses=[no_overshoot, strictly_increasing])
@must_refute(shrink=Rational("1.9"))
@forall(l=integers(1), x=closed(0, 1))
def halving(l: Expr, x: Expr, *, shrink: ExprLike = 2) -> Argument:
    """One more layer leaves the transition at least half as wide."""
    deeper, shallower = network(l + 1, x / shrink), network(l, x)
    step = no_overshoot.at(l=l + 1, x=x / shrink), no_overshoot.at(), strictly_increasing.at(a=deeper, b=shallower)
    return by_induction(l, deeper <= shallower, *step, base=[phi(first_layer(x / shrink)) <= first_layer(x)])


@paper.claim("theorem-1/scaled-error-rises", uses=[halving, no_overshoot, symmetry])
@must_refute(gain=Rational(5, 3), **only(l=1, p=1))
@forall(l=integers(1), p=positive())
def scaled_error_rises(l: Expr, p: Expr, *, gain: ExprLike = 2) -> Argument:
    """One more layer at most halves the $p$-th power of the error, so the rate in (14) cannot be improved."""
    stretched = integral(abs(1 - network(l + 1, t / 2)) ** p, t, 0, 1)
    return because(
        error(l, p) <= gain * error(l + 1, p),
        pointwise(shortfall(l, p) <= stretched, halving.at(x=t), no_overshoot.at(x=t)),
        by_substitution(Eq(shortfall(l + 1, p, HALF), stretched / 2), t / 2),
        split_at(shortfall(l + 1, p), HALF),
        pointwise(integral(abs(1 - network(l + 1, t)) ** p, t, HALF, 1) >= 0),
        symmetry.at(),
        symmetry.at(l=l + 1),
    )


@paper.sharper("theorem-1/sharp-constant", uses=[scaled_error_rises, error_integral], cites=CONVERGENCE, seconds=150)
@must_refute(growth=Rational(7, 4), **only(l=1, p=1))
@forall(l=integers(1), p=positive())
def sharp_constant(l: Expr, p: Expr, *, growth: ExprLike = 2) -> Argument:
    r"""The rate (14) is exact: $2^\ell \|\operatorname{sgn} - f_\ell\|_p^p$ rises to a limit $K_p$, the best
    constant in place of $4/p$."""
    best = named("K_{#1}", limit(2**n * error(n, p), n), p)
    scaled = [growth**depth * error(depth, p) for depth in (l, l + 1)]
    converges = monotone_limit(best, 4 / p, scaled_error_rises.at(l=n), error_integral.at(l=n), start=l + 1)
    return because(between(*scaled, best, 4 / p), scaled_error_rises.at(), converges)


@paper.exhibit("theorem-1/constants")
def constants() -> Table:
    depths, rows = (1, 2, 4, 8), []
    for p in (1, 2):
        scaled = [f"{2**depth * float(fourier.sign_error(depth, p=p, digits=8).upper) ** p:.5f}" for depth in depths]
        rows.append([p, *scaled, fourier.sharp_constant(p, digits=12).text(11), 4 // p])
    return Table(
        ["$p$", *(f"$\\ell = {depth}$" for depth in depths), "$K_p$", "$4/p$"],
        rows,
        r"$2^\ell \|\operatorname{sgn} - f_\ell\|_p^p$ from enclosures, beside its limit and the paper's bound.",
    )
