"""Heron's iteration for a square root. Check it with `verify run examples/heron.py`."""

from verify import (
    Curve,
    Eq,
    Figure,
    Panel,
    Paper,
    Rational,
    because,
    between,
    by_induction,
    cbrt,
    define,
    enclose,
    for_each,
    forall,
    integers,
    iterate,
    limit,
    must_refute,
    named,
    positive,
    reals,
    sqrt,
    squeeze,
    variable,
)

paper = Paper("Heron's square-root iteration", main=("theorem",))


@define("H")
def heron(x, a):
    return (x + a / x) / 2


def approximation(n, a):
    """The n-th iterate from the start a."""
    return named("x_{#1}", iterate(lambda x: heron(x, a), a, n), n)


@paper.claim("lemma/error")
@must_refute(two=3)
@forall(a=positive(), x=positive())
def error(a, x, *, two=2):
    """One step squares the error."""
    return Eq(heron(x, a) - sqrt(a), (x - sqrt(a)) ** 2 / (two * x))


@paper.claim("lemma/from-above", uses=[error])
@must_refute(a=positive())
@forall(n=integers(0), a=reals(1))
def from_above(n, a):
    r"""No iterate falls below $\sqrt{a}$."""
    x = approximation(n, a)
    return by_induction(n, x >= sqrt(a), error.at(x=x))


@paper.claim("theorem/halving", uses=[error, from_above])
@must_refute(ratio=3)
@forall(n=integers(0), a=reals(1))
def halving(n, a, *, ratio=2):
    """After $n$ steps the error is at most $2^{-n}$ times the first, however poor the start."""
    x = approximation(n, a)
    gap = x - sqrt(a)
    return by_induction(n, gap <= (a - sqrt(a)) / ratio**n, from_above.at(), error.at(x=x), gap**2 / (2 * x) <= gap / 2)


@paper.claim("theorem/statement", uses=[from_above, halving])
@must_refute(root=cbrt)
@forall(a=reals(1))
def convergence(a, *, root=sqrt):
    """The iterates converge to the root."""
    n = variable("n")
    return squeeze(
        Eq(limit(approximation(n, a), n), root(a)),
        (a - sqrt(a)) / 2**n,
        lambda n: [from_above.at(n=n), halving.at(n=n)],
    )


@paper.claim("theorem/quadratic", uses=[error, from_above])
@must_refute(two=3)
@forall(n=integers(0), a=reals(1))
def quadratic(n, a, *, two=2):
    """The next error is at most the square of this one, over twice the root."""
    x, following = approximation(n, a), approximation(n + 1, a)
    bound = (x - sqrt(a)) ** 2 / (two * sqrt(a))
    return because(between(0, following - sqrt(a), bound), from_above.at(), error.at(x=x))


@paper.claim("example/root-of-two")
@must_refute(base=6)
@for_each(n=range(3, 7))
def root_of_two(n, *, base=4):
    r"""For $\sqrt{2}$, iterates 3 to 6 exceed the root by less than $4^{-2^n}$."""
    return approximation(n, 2) - sqrt(2) < Rational(1, base ** (2**n))


@paper.exhibit("example/errors")
def errors():
    steps = range(8)
    curves = [
        Curve(steps, [enclose(approximation(n, a) - sqrt(a)) for n in steps], f"a = {a}", style="line+markers")
        for a in (2, 10, 100)
    ]
    panel = Panel(curves, x_label="step n", y_label="error", y_scale="log")
    return Figure([panel], r"The error $x_n - \sqrt{a}$ halves at first, and then squares.")
