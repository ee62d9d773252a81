"""Proposition 2: Hermite interpolation by antiperiodic trigonometric polynomials at an even number of nodes."""

from fractions import Fraction
from functools import reduce
from itertools import combinations
from math import factorial, prod
from operator import mul
from typing import Any

from proofs_check.fourier import paper
from proofs_check.fourier._complex import Complex, wave
from verify import (
    And,
    Argument,
    Expr,
    Implies,
    Rational,
    Statement,
    because,
    enclosed,
    for_each,
    forall,
    fourier,
    integers,
    lemma,
    must_refute,
    named,
    open_interval,
    pi,
    reals,
    right_open,
    sampled,
    sin,
    variable,
    wider,
)

_AGREEMENT = Rational(1, 10**30)


class Nodes(tuple[Fraction, ...]):
    """Interpolation nodes, as multiples of pi."""

    def __str__(self) -> str:
        return f"pi * ({', '.join(map(str, self))})"


NODES = [
    Nodes(map(Fraction, text.split()))
    for text in (
        "0 1/2",
        "0 999/1000",
        "1/3 1001/3000",
        "0 1/4 1/2 3/4",
        "1/100 1/50 5/7 99/100",
        "0 1/6 1/3 1/2 2/3 5/6",
        "0 1/1000 1/500 2/5 3/7 10/11",
    )
]


def drawn_nodes() -> Any:
    from hypothesis import strategies

    place = strategies.integers(0, 719).map(lambda n: Fraction(n, 720))
    counts = strategies.sampled_from([2, 4, 6])
    return counts.flatmap(lambda n: strategies.sets(place, min_size=n, max_size=n)).map(sorted).map(Nodes)


@paper.claim("proposition-2/antiperiodic")
@must_refute(offset=0)
@forall(k=integers(), x=reals())
def antiperiodic(k: Expr, x: Expr, *, offset: int = 1) -> Statement:
    r"""Each term $e^{i(2k+1)x}$ of $S$ changes sign over a shift by $\pi$, so $S$ does."""
    before = wave((2 * k + offset) * x)
    return wave((2 * k + offset) * (x + pi)).equals(Complex(-before.real, -before.imaginary))


@paper.claim("proposition-2/distinct-nodes")
@must_refute(rate=2)
@forall(a=right_open(0, pi), b=right_open(0, pi))
def distinct_nodes(a: Expr, b: Expr, *, rate: int = 1) -> Argument:
    r"""For $a < b$ in $[0, \pi)$, $\sin(b - a) > 0$. Such sines are the factors of the Vandermonde product."""
    t = variable("t")
    arch = lemma(sin(t) > 0, t=open_interval(0, pi))
    return because(Implies(a < b, sin(rate * (b - a)) > 0), arch.at(t=b - a))


@paper.claim(
    "proposition-2/unique-interpolant",
    background=[antiperiodic, distinct_nodes],
    cites="Delvos, for all nodes and orders",
    covers="Proposition 2",
)
@must_refute(extra_power=1)
@sampled(nodes=drawn_nodes, examples=10)
@for_each(nodes=NODES, m=wider(range(4), thorough=range(4, 7)))
def unique_interpolant(nodes: Nodes, m: int, *, extra_power: int = 0) -> Statement:
    r"""For the listed nodes and orders the $N = n(m+1)$ conditions have a determinant $D \ne 0$, so any data have
    exactly one interpolant.

    The enclosure of $|D|$ also agrees to 30 digits with the confluent Vandermonde product.
    """
    size = enclosed("|D|", fourier.hermite_determinant(nodes, m, digits=35))
    pairs = reduce(mul, (2 * sin((b - a) * pi) for a, b in combinations(nodes, 2)))
    scale = prod(factorial(s) * 2**s for s in range(m + 1)) ** len(nodes)
    product = scale * named(r"\left(\prod_{i<j} 2 \sin(x_j - x_i)\right)", pairs) ** ((m + 1) ** 2 + extra_power)
    return And(size > 0, abs(size / product - 1) < _AGREEMENT)
