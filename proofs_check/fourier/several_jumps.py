"""Remark 3 asks whether, with several jumps, the frequencies can be independent of where the jumps are."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import pairwise
from operator import mul
from typing import Any

from proofs_check.fourier import paper, proposition_2, theorem_1
from verify import (
    And,
    Enclosure,
    Eq,
    Expr,
    ExprLike,
    FourierNetwork,
    Rational,
    Statement,
    between,
    closed,
    cos,
    enclosed,
    for_each,
    forall,
    fourier,
    indexed,
    must_refute,
    named,
    pi,
    reals,
    sign,
    sin,
    total,
    variable,
    wider,
)

_INTERVAL = closed(-1, 1)
_BITS = 512
_DEPTH = 40

PLACES = {
    "-1/2, 1/3": (Fraction(-1, 2), Fraction(1, 3)),
    "0.3, 0.31": (Fraction(30, 100), Fraction(31, 100)),
    "-0.9, 0, 0.6": (Fraction(-9, 10), Fraction(0), Fraction(6, 10)),
}


@paper.claim("several-jumps/factor-sign")
@must_refute(slope=Rational(51, 100))
@forall(d=closed(0, 2))
def factor_sign(d: Expr, *, slope: ExprLike = Fraction(1, 2)) -> Statement:
    r"""A jump's factor is odd about the jump, and at a distance $d$ to its right lies between $d/2$ and 1.

    So the product $P(x) = \prod_j \sin(\pi (x - x_j)/4)$ maps $[-1, 1]$ into itself, changes sign at the jumps and
    nowhere else, and grows at least linearly away from them.
    """
    return between(slope * d, fourier.jump_factor(d, 0), 1) & Eq(fourier.jump_factor(-d, 0), -fourier.jump_factor(d, 0))


@paper.claim("several-jumps/one-more-factor")
@must_refute(parts=2)
@forall(n=reals(), a=reals(), b=reals(), c=reals(), x=reals())
def one_more_factor(n: Any, a: Expr, b: Expr, c: Expr, x: Expr, *, parts: int = 4) -> Statement:
    r"""A jump at $c$ turns a neuron of frequency $n\pi/4$ into two of frequencies $(n \pm 1)\pi/4$ and half the size.

    The place $c$ enters the amplitudes alone. This is the step of an induction on the number $J$ of jumps: $P$ is
    one layer with the frequencies $(J - 2k)\pi/4$, whose amplitudes add up to at most 1 in modulus.
    """
    mode = fourier.Mode(n, a, b)
    products = [
        fourier.Mode(quarters, named(f"a_{side}", sine), named(f"b_{side}", cosine))
        for side, (quarters, sine, cosine) in zip("+-", fourier.times_jump_factor(mode, c), strict=True)
    ]
    before = named("u", fourier.modes_formula([mode], x), x)
    after = (named(f"u_{side}", fourier.modes_formula([new], x), x) for side, new in zip("+-", products, strict=True))
    return And(
        Eq(before * fourier.jump_factor(x, c), total(after)),
        *(Eq(parts * (new.sine**2 + new.cosine**2), a**2 + b**2) for new in products),
    )


@paper.claim("several-jumps/first-layer", background=[one_more_factor])
@must_refute(shift=Rational(1, 100))
@for_each(J=wider([1, 2, 3], thorough=[4, 5]))
@forall(c=indexed(_INTERVAL), x=_INTERVAL)
def first_layer(J: int, c: Any, x: Expr, *, shift: Expr | None = None) -> Statement:
    r"""The first layer as it is built, with $\lfloor J/2 \rfloor + 1$ neurons, equals $P$ for all places $c_j$."""
    places = [c[j] for j in range(J)]
    layer = fourier.modes_formula(fourier.product_modes(places), x if shift is None else x + shift)
    return Eq(named("f_1", layer, x), reduce(mul, (fourier.jump_factor(x, place) for place in places)))


@paper.claim("several-jumps/distinct-nodes")
@must_refute(height=Rational(4, 5))
@forall(s=_INTERVAL, t=_INTERVAL)
def distinct_nodes(s: Expr, t: Expr, *, height: ExprLike = 1) -> Statement:
    r"""On $[-1, 1]$ the cosine is positive, and every $\sin s - 1$ lies below every $\sin t + 1$, within $(-2, 2)$.

    So the limits $\pm 1 + \sin x_j$ of $z = \mathrm{sgn}\, P + \sin x$ are $2J$ different points. An even number of
    nodes within one antiperiod of the frequencies $(2k+1)\pi/4$ is what Proposition 2 needs, and $z' \ne 0$ is what
    Lemma 4 needs.
    """
    return And(cos(s) > 0, between(-2, sin(s) - height, sin(t) + height, 2, strict=True))


def _square_wave(places: Sequence[Fraction]) -> Expr:
    return reduce(mul, (sign(variable("x") - place) for place in places))


@cache
def _depth_error(places: tuple[Fraction, ...]) -> Enclosure:
    return fourier.network_error(fourier.square_wave_network(places, _DEPTH), _square_wave(places), digits=4)


@paper.claim("several-jumps/depth-rate", background=[factor_sign, theorem_1.pointwise_error])
@must_refute(base=Fraction(11, 5))
@for_each(places=PLACES)
def depth_rate(places: tuple[Fraction, ...], *, base: Fraction | int = 2) -> Statement:
    r"""The steps $\phi$ take $P$ to its sign with a squared $L^2$ error of at most $2J \, 2^{-L}/c$, here at $L = 40$.

    With jumps at least $\delta$ apart, $|P|$ is at least $c = (\delta/4)^{J-1}/2$ times the distance to the nearest.
    The bound is then the last step of Theorem 1, on each side of each jump.
    """
    separation = min(right - left for left, right in pairwise(places))
    c = Rational((separation / 4) ** (len(places) - 1) / 2)
    error = enclosed(r"\|\mathrm{sgn}\, P - S_L\|_2", _depth_error(places))
    return error**2 <= 2 * len(places) / (c * Rational(base) ** _DEPTH)


def _target(places: Sequence[Fraction]) -> Expr:
    """Its value and all its derivatives jump at each place."""
    x = variable("x")
    return sum((sign(x - place) / (x + j + 2) for j, place in enumerate(places)), cos(pi * x))


@cache
def _network(places: tuple[Fraction, ...], m: int) -> FourierNetwork:
    return fourier.jump_matching_network(_target(places), m=m, L=_DEPTH, bits=_BITS)


def _frequencies(network: FourierNetwork) -> list[Expr]:
    return [neuron.frequency for layer in network.layers for neuron in layer.neurons]


@paper.sharper(
    "several-jumps/fixed-frequencies",
    uses=[first_layer, distinct_nodes, depth_rate, proposition_2.unique_interpolant],
    assumes="Theorem 2, for the residual that is left once the jumps are matched",
    cites="Delvos, for all nodes and orders",
    covers="Remark 3",
)
@must_refute(more_derivatives=1)
@for_each(places=PLACES, m=wider([1, 3], thorough=[2, 4, 6]))
def fixed_frequencies(places: tuple[Fraction, ...], m: int, *, more_derivatives: int = 0) -> Statement:
    r"""Remark 3 asks for frequencies that do not depend on where several jumps lie. For the listed two and three jumps,
    a network with the frequencies of equally spaced jumps matches them all.

    The limit $q$ of $Z_L + H(Z_L)$ matches $f, \dots, f^{(m)}$ on both sides of every jump, to 50 decimals. Steps 3 to
    6 of Theorem 3 would then give (25), which is not checked here. The first layer has $\lfloor J/2 \rfloor + 1$
    neurons and $H$ has $J(m+1)$. The amplitudes of $H$ do depend on the places.
    """
    evenly = tuple(Fraction(2 * j + 2, len(places) + 1) - 1 for j in range(len(places)))
    pairs = zip(_frequencies(_network(places, m)), _frequencies(_network(evenly, m)), strict=True)
    missed = fourier.jump_mismatch(_network(places, m), _target(places), m + more_derivatives)
    mismatch = enclosed(r"\sum |(f - q)^{(s)}(x_j^\pm)|", missed)
    moved = named(r"\sum |\omega - \omega_{\mathrm{even}}|", total(abs(one - other) for one, other in pairs))
    return And(mismatch < Rational(1, 10**50), Eq(moved, 0))
