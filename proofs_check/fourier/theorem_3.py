"""Theorem 3: the six steps of its proof, for a target with one jump."""

from functools import cache
from typing import Any

from proofs_check.fourier import lemma_4, paper, proposition_1, theorem_1, theorem_2
from proofs_check.fourier._examples import (
    DIGITS,
    FINE_DIGITS,
    HALF,
    PIECEWISE,
    Case,
    drawn_piecewise,
    norm,
    series_constant,
)
from proofs_check.fourier._iteration import network as sign_output
from proofs_check.fourier._localisation import complex_terms, neuron_total
from proofs_check.fourier.theorem_2 import ROUNDING, remainder_bound
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Rational,
    Statement,
    as_expr,
    because,
    cos,
    define,
    diff,
    enclosed,
    for_each,
    forall,
    fourier,
    integers,
    must_refute,
    named,
    open_interval,
    pi,
    positive,
    reals,
    sampled,
    sign,
    simplify,
    sin,
    sqrt,
    substitute,
    total,
    variable,
    wider,
)
from verify.fourier import Layer, Neuron, inner_function, jump_modes, modes_formula, sign_network

# Each term of (25) dominates in one of these, and the smallest network is among them.
SIZES = ((1, 1), (25, 4), (6, 30))
C_2 = named("C_2", sqrt(2))


def built(f: Case, W: int, L: int) -> Any:
    return fourier.construct(f.f, m=f.m, W=W, L=L)


@cache
def error(f: Case, W: int, L: int) -> Expr:
    return norm(f"f - F_{{{W},{L}}}", built(f, W, L).error(digits=DIGITS))


@cache
def sign_error(L: int) -> Expr:
    return norm(rf"\operatorname{{sgn}} - S_{{{L}}}", fourier.sign_error(L, digits=DIGITS + 2))


def lipschitz_constant(f: Case) -> Expr:
    return enclosed("C_H", fourier.error_constants(f.f, f.m, digits=DIGITS).lipschitz)


def width_constant(f: Case) -> Expr:
    return named("C_{R,m}", series_constant(f.m, remainder_bound(f, f.m, jump=True)).args[0])


@paper.claim("theorem-3/step-1-inner-function", covers="Theorem 3")
@must_refute(slope=0)
@forall(x=open_interval(0, 1))
def step_1_inner_function(x: Expr, *, slope: int = 1) -> Statement:
    r"""On either side of 0, $z$ is $\mp 1 + \sin x$, so it jumps from $-1$ to 1 with slope 1, as Lemma 4 asks."""
    parts = []
    for side, place in lemma_4.SIDES.items():
        branch = side + sin(x)
        parts += [
            Eq(named("z", inner_function(side * x), side * x), substitute(branch, {"x": side * x})),
            Eq(named(f"z({place})", substitute(branch, {"x": 0})), side),
            Eq(named(f"z'({place})", substitute(diff(branch, x), {"x": 0})), slope),
        ]
    return And(*parts)


@paper.claim(
    "theorem-3/step-1-jumps",
    uses=[step_1_inner_function, lemma_4.jump_conditions],
    covers=["Theorem 3", "Definition 2"],
)
@must_refute(skip=0)
@sampled(f=drawn_piecewise, examples=5)
@for_each(f=PIECEWISE)
def step_1_jumps(f: Case, *, skip: int = 1) -> Statement:
    """Step 1: $q = z + H(z)$ has the one-sided derivatives of $f$ at 0, in exact arithmetic for the listed targets."""
    sides = lemma_4.jump_conditions_for({side: f.derivatives(0, side) for side in (-1, 1)}, skip=skip)
    return And(*(Eq(named(of_q.payload, simplify(of_q)), simplify(of_f)) for of_q, of_f in sides))


@paper.claim("theorem-3/step-2-residual", uses=[step_1_jumps], covers=["Theorem 3", "Definition 2"])
@must_refute(extra=1)
@for_each(f=PIECEWISE)
def step_2_residual(f: Case, *, extra: int = 0) -> Statement:
    """Step 2: for the listed targets $r = f - q$ has no jump at 0 up to order $m$, if $r(0)$ is its limit.

    Step 1 shows that exactly. Here the construction that the errors are measured on agrees to 12 decimals, and its
    $g$, which is $r$ less the Hermite part of $R_W$, vanishes to order $m$ at both ends. The paper's $C_b^m$ is not
    defined, and must mean the class of Definition 1.
    """

    def jet(point: int, side: int, place: str) -> list[Expr]:
        limits = fourier.remainder_limits(f.f, f.m, point, side, f.m + extra, digits=FINE_DIGITS)
        return [enclosed(f"g^{{({s})}}({place})", value) for s, value in enumerate(limits)]

    jumps = [above - below for below, above in zip(jet(0, -1, "0^-"), jet(0, 1, "0^+"), strict=True)]
    return And(*(abs(value) < ROUNDING for value in (*jumps, *jet(-1, 1, "-1"), *jet(1, -1, "1"))))


@paper.claim("theorem-3/step-3-shallow", uses=[step_2_residual, theorem_2.bound], covers=["Theorem 3", "(27)"])
@must_refute(extra=Rational(3, 2))
@for_each(f=PIECEWISE)
def step_3_shallow(f: Case, *, extra: ExprLike = 0) -> Statement:
    """Step 3: (27) for the listed targets at $W$ = 1, 6 and 25, with $C_{R,m}$ computed from the residual."""
    terms = {W: norm(f"r - R_{{{W}}}", built(f, W, L).width_term(digits=DIGITS)) for W, L in SIZES}
    return And(*(term <= width_constant(f) * W ** (-f.m - extra + HALF) for W, term in terms.items()))


@paper.claim("theorem-3/step-4-sign", uses=[theorem_1.rate], covers=["Theorem 3", "(28)"])
@must_refute(C=Rational(97, 100))
@for_each(L=wider([1, 2, 4, 12, 30], thorough=[3, 8, 20, 60]))
def step_4_sign(L: int, *, C: Expr = C_2) -> Statement:
    r"""Step 4: at the listed depths, (28) with the $C_2 = \sqrt{2}$ of Theorem 1, and no amplitude of $S_L$ above 1.

    Theorem 1 has the bound for every depth; these are certified errors.
    """
    network = sign_network(L)
    return And(
        sign_error(L) <= C * 2 ** (-as_expr(L) / 2),
        theorem_2.largest_weight(f"S_{{{L}}}", network, complex_last=False) <= 1,
    )


@paper.claim("theorem-3/step-4-inner-error", covers="Theorem 3")
@must_refute(weight=2)
@forall(x=reals(), S=reals())
def step_4_inner_error(x: Expr, S: Expr, *, weight: int = 1) -> Statement:
    r"""Step 4: whatever value $S$ the sign network takes, $Z_L$ misses $z$ by as much as $S$ misses the sign."""
    Z = named("Z_L", S + Neuron(1, sine=weight).formula(x), x)
    return Eq(named("z", inner_function(x), x) - Z, sign(x) - S)


@paper.claim("theorem-3/step-5-network", covers=["Theorem 3", "Figure 2"])
@must_refute(sine=0)
@forall(L=integers(1), x=reals(), a=reals(), b=reals(), w=reals(), R=reals())
def step_5_network(L: Expr, x: Expr, a: Expr, b: Expr, w: Expr, R: Expr, *, sine: int = 1) -> Argument:
    """Step 5, for every $x$, $W$ and $L$: with a sine neuron added, the last hidden layer puts out $Z_L$, so one more
    layer (2) gives $Z_L + H(Z_L) + R_W$.

    Here $h$ is any one neuron of $H$, and $R$ the sum of all the other neurons of the final layer, however many. Depth
    1 is stated apart.
    """
    first, later = sign_network(2).layers
    alone, last = (Layer(x=[*it.x, Neuron(1, sine=sine)], previous=it.previous) for it in (first, later))
    inner = define("Z_{#1}(#2)")(lambda l, x: sign_output(l, x) + sin(x))
    h = define("h")(lambda y: a * sin(w * y) + b * cos(w * y))

    def adds_up(output: Expr, depth: Expr) -> Statement:
        Z = inner(depth, x)
        return Eq(output, Z) & Eq(output + R + h(output), Z + h(Z) + R)

    return because(adds_up(last.formula(x, sign_output(L, x)), L + 1) & adds_up(alone.formula(x), as_expr(1)))


@paper.claim(
    "theorem-3/step-5-built", uses=[step_1_jumps], background=[step_5_network], covers=["Theorem 3", "Figure 2"]
)
@must_refute(skip=0)
@for_each(f=PIECEWISE, L=[1, 4])
def step_5_built(f: Case, L: int, *, skip: int = 1) -> Statement:
    """Step 5: at three points, the networks that the suite builds agree with $Z_L + H(Z_L) + R_W$ to 12 decimals.

    Here $W = 6$, and $H$ is the exact one of Step 1.
    """
    construction, y = built(f, 6, L), variable("y")
    network = construction.network(digits=30)
    H = modes_formula(jump_modes(f.derivatives(0, -1), f.derivatives(0, 1)), y)
    waves = (wave for part in ("end", "series") for wave in construction.waves(part, digits=FINE_DIGITS))
    shallow = [Neuron(*wave) for wave in waves]

    def gap(x: Expr) -> Expr:
        Z = named("Z_L", sign_network(L).formula(x) + sin(x), x)
        R = named("R_W", total(unit.formula(x) for unit in shallow), x)
        return enclosed(f"F({x})", network.enclose(x)) - (skip * Z + named("H", substitute(H, {"y": Z}), Z) + R)

    return And(*(abs(gap(Rational(point))) < ROUNDING for point in ("-0.7", "0.01", "0.4")))


@paper.claim("theorem-3/step-5-size", background=[proposition_1.term_count], covers=["Theorem 3", "Figure 2"])
@must_refute(even_extra=0)
@for_each(f=PIECEWISE, W=[5, 6], L=[1, 7])
def step_5_size(f: Case, W: int, L: int, *, even_extra: int = 1) -> Statement:
    r"""Step 5: the listed networks have the stated depth, widths and number of neurons, and one more term for even $W$,
    since the suite keeps every $|k| \le W/2$.

    As in the paper, the final layer is counted in complex terms, and both of its branches together.
    """
    network = built(f, W, L).network()
    *hidden, final = network.layers
    sizes, last = [len(layer.neurons) for layer in hidden], complex_terms(final.neurons)
    extra = even_extra * (1 - W % 2)
    m, width, depth = named("m", f.m), named("W", W), named("L", L)
    return And(
        Eq(named(r"\text{depth}", network.depth), depth + 1),
        named(r"\text{hidden width}", max(sizes)) <= 2,
        Eq(named(r"\text{final width}", last), width + 4 * (m + 1) + extra),
        Eq(neuron_total(network), depth + width + 1 + 4 * (m + 1) + extra),
    )


@paper.claim("theorem-3/step-6-triangle", uses=[step_4_sign, step_4_inner_error], covers="Theorem 3")
@must_refute(share=Rational(9, 10))
@for_each(f=PIECEWISE)
def step_6_triangle(f: Case, *, share: ExprLike = 1) -> Statement:
    r"""Step 6: for the listed targets at three sizes, the error is at most
    $(1 + C_H) \|\operatorname{sgn} - S_L\| + \|r - R_W\|$, each norm measured apart.

    $C_H$ must bound $|H'|$ out to $\pm(1 + \sin 1)$, where $z$ reaches: beyond the interval of Proposition 3.
    """
    C = lipschitz_constant(f)
    width_terms = {W: norm(f"r - R_{{{W}}}", built(f, W, L).width_term(digits=8)) for W, L in SIZES}
    errors = {W: norm(f"f - F_{{{W},{L}}}", built(f, W, L).error(digits=8)) for W, L in SIZES}
    return And(*(errors[W] <= share * ((1 + C) * sign_error(L) + width_terms[W]) for W, L in SIZES))


@paper.claim("theorem-3/step-6-constant", covers="Theorem 3")
@must_refute(share=Rational(9, 10))
@forall(m=integers(1), W=integers(1), L=integers(1), C_H=reals(0), C_R=positive())
def step_6_constant(m: Expr, W: Expr, L: Expr, C_H: Expr, C_R: Expr, *, share: ExprLike = 1) -> Argument:
    """Step 6, its arithmetic: the paper's $C_m$ gathers the right sides of (28) and (27) into that of (25)."""
    depth_term, width_term = 2 ** (-L / 2), W ** (-m + HALF)
    C = named("C_m", (1 + C_H) * (C_2 + C_R))
    return because((1 + C_H) * C_2 * depth_term + C_R * width_term <= share * C * (depth_term + width_term))


@paper.claim(
    "theorem-3/bound",
    uses=[step_3_shallow, step_5_network, step_5_built, step_5_size, step_6_triangle, step_6_constant],
    covers=["Theorem 3", "(25)"],
)
@must_refute(share=Rational(1, 6))
@sampled(f=drawn_piecewise, examples=3)
@for_each(f=PIECEWISE)
def bound(f: Case, *, share: ExprLike = 1) -> Statement:
    """The bound (25) for the listed targets at $(W, L)$ = (1, 1), (25, 4) and (6, 30).

    $C_m = (1 + C_H)(C_2 + C_{R,m})$ is computed from the target before $W$ and $L$ are chosen.
    """
    C = named("C_m", (1 + lipschitz_constant(f)) * (C_2 + width_constant(f)))
    return And(*(error(f, W, L) <= share * C * (2 ** (-as_expr(L) / 2) + W ** (-f.m + HALF)) for W, L in SIZES))


@paper.claim("theorem-3/sharp-bound", uses=[step_6_triangle], background=[proposition_1.sharp_step], covers="(25)")
@must_refute(share=Rational(1, 3))
@for_each(f=PIECEWISE)
def sharp_bound(f: Case, *, share: ExprLike = 1) -> Statement:
    """For the listed targets at $(W, L)$ = (1, 1), (25, 4) and (6, 30), the error also meets (25) with $W^{-m}$ in
    place of $W^{1/2-m}$.
    """
    size = norm(f"g^{{({f.m})}}", fourier.remainder_norm(f.f, f.m, derivative=f.m, digits=DIGITS))
    depth_factor, width_factor = (1 + lipschitz_constant(f)) * C_2, (2 / pi) ** f.m * size
    bounds = {(W, L): depth_factor * 2 ** (-as_expr(L) / 2) + width_factor * as_expr(W) ** -f.m for W, L in SIZES}
    return And(*(error(f, W, L) <= share * right for (W, L), right in bounds.items()))
