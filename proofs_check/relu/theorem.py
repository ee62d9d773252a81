"""The regional approximation bound: the arithmetic of its proof, the bound on real networks, and sharper forms."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from proofs_check._planting import only
from proofs_check.relu import paper
from proofs_check.relu._derived import derived, volume_identities
from proofs_check.relu._notation import PROBLEMS, gate, glued, measured
from proofs_check.relu.gates import cell_gate, clipping, product_network, product_weights, repeated_products, side_gate
from verify import (
    And,
    Argument,
    Eq,
    Equation,
    Expr,
    ExprLike,
    Implies,
    Max,
    Min,
    Rational,
    Statement,
    Table,
    as_expr,
    because,
    between,
    closed,
    enclosed,
    for_each,
    forall,
    integers,
    must_refute,
    named,
    positive,
    reals,
    relu,
    sampled,
    sqrt,
)

if TYPE_CHECKING:
    from verify.relu import Arrangement, Glued

HALF, NEARLY, ROOT_TWO = Rational(1, 2), Rational(9, 10), sqrt(2)
ETA = "1/10000"
ARRANGEMENTS = {
    "two points on a line": (["x1 = 0", "x1 = 1/20"], 1),
    "the diagonal of a square": (["x1 = x2"], 2),
    "three lines through a point": (["x1 = 1/4", "x1 + x2 = 1/2", "x1 - 2*x2 = -1/4"], 2),
    "a line through a corner, and one outside": (["x1 + x2 = 2", "x1 = -21/20"], 2),
    "three planes through a line": (["x1 = x2", "x2 = x3", "x1 = x3"], 3),
    "five planes through the origin in dimension 4": (
        ["x1 = 0", "x2 = 0", "x3 = 0", "x4 = 0", "x1 + x2 + x3 + x4 = 0"],
        4,
    ),
    "a diagonal plane in dimension 10": (["x1 = x2"], 10),
}
SLANTED = {"the diagonal": ["x_1 = x_2"], "a corner": ["x_1 + x_2 = 2", "x_1 = -21/20"]}
WIDTHS = ["1/1000", "1/10", "2"]

Listed = tuple[list[str], int]


@paper.claim("theorem/good-set", uses=[side_gate], background=[cell_gate], covers="Theorem")
@must_refute(reach=NEARLY)
@forall(t=reals(), delta=positive(), G=closed(0, 1))
def good_set(t: Expr, delta: Expr, G: Expr, *, reach: ExprLike = 1) -> Argument:
    r"""At distance $\delta$ or more from a plane, a point's own side gate is 1, and every cell across it is shut.

    So outside the strips the point's own cell gate is 1, and each other one, having an opposite sign, is 0.
    """
    conclusion = Eq(gate(abs(t), delta), 1) & Eq(G * gate(-abs(t), delta), 0)
    return because(Implies(abs(t) >= reach * delta, conclusion), side_gate.at(t=abs(t)), side_gate.at(t=-abs(t)))


@paper.claim("theorem/ideal-bound", background=[cell_gate, clipping])
@must_refute(added=NEARLY)
@forall(J=integers(0), F=reals(), G=closed(0, 1), g=reals(), B=reals(0), eps=reals(0))
def ideal_bound(J: Expr, F: Expr, G: Expr, g: Expr, B: Expr, eps: Expr, *, added: ExprLike = 1) -> Argument:
    r"""Arithmetic step towards $|F| \le J(B + \varepsilon)$: from a sum $F$ over $J$ cells to one more."""
    hypotheses = (abs(F) <= J * (B + eps)) & (abs(g) <= B + eps)
    return because(Implies(hypotheses, abs(F + G * g) <= (J + added) * (B + eps)), abs(G * g) <= abs(g))


@paper.claim("theorem/implementation", background=[product_network, product_weights, repeated_products])
@must_refute(share=NEARLY, **only(J=1, M=1, K=1, eta=1, e=1))
@forall(J=integers(1), M=integers(1), K=positive(), eta=positive(), e=reals(0))
def implementation(J: Expr, M: Expr, K: Expr, eta: Expr, e: Expr, *, share: ExprLike = 1) -> Statement:
    r"""Arithmetic step, the error budget: $JM$ errors of size $e \le \eta/(JMK)$, each scaled by $K$, add up to at most
    $\eta$.

    Each of the $J$ terms takes $M$ products, and $K = B + \varepsilon$. That a network within $\eta$ exists is not
    checked here.
    """
    enough = eta / (J * M * K)
    return (enough > 0) & Implies(e <= enough, J * K * M * e <= share * eta)


@paper.claim("theorem/error-on-good-set", background=[good_set, implementation])
@must_refute(counted=0)
@forall(N=reals(), g=reals(), f=reals(), eps=reals(0), eta=positive())
def error_on_good_set(N: Expr, g: Expr, f: Expr, eps: Expr, eta: Expr, *, counted: ExprLike = 1) -> Argument:
    r"""Arithmetic step: a value $N$ within $\eta$ of $g$, which is within $\varepsilon$ of $f$, is within
    $\varepsilon + \eta$ of $f$.

    Outside the strips $N$ is the network's value, and $g$ the regional network's.
    """
    return because(Implies((abs(N - g) <= eta) & (abs(g - f) <= eps), abs(N - f) <= eps + counted * eta))


@paper.claim("theorem/near-interfaces", background=[ideal_bound, implementation])
@must_refute(fewer=1)
@forall(J=integers(1), N=reals(), F=reals(), f=reals(), B=reals(0), eps=reals(0), eta=positive())
def near_interfaces(J: Expr, N: Expr, F: Expr, f: Expr, B: Expr, eps: Expr, eta: Expr, *, fewer: int = 0) -> Argument:
    """Arithmetic step: the three bounds that the proof has inside the strips add up to its bound there."""
    hypotheses = And(abs(N - F) <= eta, abs(F) <= J * (B + eps), abs(f) <= B)
    return because(Implies(hypotheses, abs(N - f) <= relu.note_peak(J - fewer if fewer else J, B, eps, eta)))


@paper.claim("theorem/lp-bound", background=[error_on_good_set, near_interfaces], cites="monotonicity of the integral")
@must_refute(share=NEARLY, **only(p=2, a=2, eps=1, eta=1, A=0))
@forall(
    p=reals(1),
    a=reals(0),
    b=reals(0),
    A=reals(0),
    D=positive(),
    J=integers(1),
    B=reals(0),
    eps=reals(0),
    eta=positive(),
)
def lp_bound(
    p: Expr, a: Expr, b: Expr, A: Expr, D: Expr, J: Expr, B: Expr, eps: Expr, eta: Expr, *, share: ExprLike = 1
) -> Argument:
    """Arithmetic step: $(D - A) a^p + A b^p$ is at most the theorem's right side, if $a$ and $b$ meet its two pointwise
    bounds.

    In the proof $a$ and $b$ are the largest errors outside and inside the strips, and $D$ and $A$ are volumes. No
    integral is checked here.
    """
    peak = relu.note_peak(J, B, eps, eta)
    bound = relu.integral_bound(box=D, strips=A, peak=peak, eps=eps, eta=eta, p=p)
    return because(
        Implies(And(A <= D, a <= eps + eta, b <= peak), (D - A) * a**p + A * b**p <= share * bound),
        between(0, a**p, (eps + eta) ** p),
        b**p <= peak**p,
        A * b**p <= A * peak**p,
        (D - A) * a**p <= D * a**p,
        D * a**p <= D * (eps + eta) ** p,
    )


@paper.claim("theorem/sum-of-squares")
@must_refute(added=NEARLY)
@forall(d=integers(0), S=reals(0), m=reals(0), a=reals())
def sum_of_squares(d: Expr, S: Expr, m: Expr, a: Expr, *, added: ExprLike = 1) -> Argument:
    """A sum $S$ of $d$ squares is at most $d$ times the largest, $m^2$: the step to one more coordinate."""
    larger = Max(m, abs(a))
    return because(
        Implies(S <= d * m**2, S + a**2 <= (d + added) * larger**2),
        a**2 <= larger**2,
        m**2 <= larger**2,
        d * m**2 <= d * larger**2,
    )


@paper.claim("theorem/large-coordinate", background=[sum_of_squares])
@must_refute(c=Rational(11, 10))
@forall(d=integers(1), m=reals(0))
def large_coordinate(d: Expr, m: Expr, *, c: ExprLike = 1) -> Argument:
    r"""Arithmetic step: $1 \le d m^2$ gives $m \ge 1/\sqrt d$, for a unit normal's largest coordinate $m$."""
    return because(Implies(1 <= d * m**2, m >= c / sqrt(d)), m * sqrt(d) >= 1)


@paper.claim("theorem/slicing", uses=[large_coordinate])
@must_refute(sides=Rational(19, 10), **only(d=1, a=1, c=0, s=HALF, t=-HALF, delta=Rational(51, 100)))
@forall(d=integers(1), a=reals(), c=reals(), s=reals(), t=reals(), delta=positive())
def slicing(d: Expr, a: Expr, c: Expr, s: Expr, t: Expr, delta: Expr, *, sides: ExprLike = 2) -> Argument:
    r"""Two points of one strip that differ only in $x_k$ are at most $2\delta\sqrt d$ apart, if $a_k^2 \ge 1/d$.

    The other coordinates give $c$, and $s$ and $t$ are the two values of $x_k$.
    """
    hypotheses = And(1 <= d * a**2, abs(a * s + c) < delta, abs(a * t + c) < delta)
    return because(
        Implies(hypotheses, between(abs(s - t), sides * delta / abs(a), sides * delta * sqrt(d))),
        large_coordinate.at(m=abs(a)),
        abs(a) >= 1 / sqrt(d),
        abs(a) > 0,
        abs(a) * abs(s - t) <= 2 * delta,
        1 / abs(a) <= sqrt(d),
    )


@paper.claim("theorem/union-bound", background=[slicing], cites="Fubini's theorem")
@must_refute(added=NEARLY, **only(M=0, A=0, length=2, delta=1, d=1, overlap=0))
@forall(M=integers(0), d=integers(1), R=positive(), delta=positive(), A=reals(0), length=reals(0), overlap=reals(0))
def union_bound(
    M: Expr, d: Expr, R: Expr, delta: Expr, A: Expr, length: Expr, overlap: Expr, *, added: ExprLike = 1
) -> Argument:
    """Arithmetic step: adding one more strip's bound to that for $M$ strips gives the bound for $M + 1$.

    In the proof $A$ is the volume of the union, and the new strip's slices have this mean length. No measure is checked
    here.
    """
    face, longest = (2 * R) ** (d - 1), 2 * delta * sqrt(d)
    hypotheses = (A <= M * longest * face) & (length <= longest)
    conclusion = A + length * face - overlap <= (M + added) * longest * face
    return because(Implies(hypotheses, conclusion), length * face <= longest * face)


def _volumes(given: Listed | Arrangement, delta: object, slope: Expr | None) -> Statement:
    """Exact volumes against min(|D|, 2 M delta slope (2R)^(d-1)); the slope is by default the note's sqrt(d)."""
    found = relu.Arrangement.of(given[0], dimension=given[1]) if isinstance(given, tuple) else given
    d, M, width = found.dimension, len(found.planes), Rational(str(delta))
    union, added = measured(r"|A_\delta|", found.strip_volume(delta)), measured(r"\Sigma", found.strip_sum(delta))
    bound = 2 * M * width * (sqrt(d) if slope is None else slope if d > 1 else 1) * as_expr(2 * found.radius) ** (d - 1)
    return between(union, added, bound) & (union <= found.box_volume)


@paper.claim("theorem/strip-volumes", background=[union_bound], covers="Theorem")
@must_refute(slope=Rational(7, 5))
@sampled(examples=10, arrangement=lambda: relu.arrangements(), delta=lambda: relu.widths())
@for_each(arrangement=ARRANGEMENTS, delta=WIDTHS)
def strip_volumes(arrangement: Listed | Arrangement, delta: object, *, slope: Expr | None = None) -> Statement:
    r"""For the listed arrangements, the union's exact volume is at most the strips' volumes added, $\Sigma$, which meet
    the bound.
    """
    return _volumes(arrangement, delta, slope)


@paper.claim("theorem/derived-areas")
@must_refute(share=NEARLY, **only(delta=Rational(1, 100)))
@for_each(planes=SLANTED)
@forall(delta=positive())
def derived_areas(planes: list[str], delta: Expr, *, share: ExprLike = 1) -> Argument:
    """For the listed slanted strips, SymPy's integrals over $x_1$ are right, and add up to the geometry's area."""
    return volume_identities(derived(*planes, dimension=2), share, assume_range=True)


def _within(result: Glued, peak: Expr, share: Fraction | int) -> Statement:
    problem = result.problem
    bound = relu.integral_bound(
        box=problem.arrangement.box_volume,
        strips=measured(r"|A_\delta|", result.strip_volume),
        peak=peak,
        eps=result.eps,
        eta=result.eta,
        p=problem.p,
    )
    return enclosed(r"\|\hat f - f\|_p^p", result.integral) <= (bound if share == 1 else share * bound)


@paper.claim("theorem/bound-on-networks", background=[lp_bound], covers="Theorem")
@must_refute(share=Fraction(1, 30))
@for_each(problem=list(PROBLEMS))
def bound_on_networks(problem: str, *, share: Fraction | int = 1) -> Statement:
    r"""For the listed problems the note's networks, built as weight matrices with $\eta = 10^{-4}$, meet the $L^p$
    bound.
    """
    result = glued(problem, eta=ETA)
    return _within(
        result, relu.note_peak(result.problem.arrangement.cell_count, result.B, result.eps, result.eta), share
    )


@paper.claim("theorem/one-open-gate", background=[cell_gate])
@must_refute(lag=Rational(1, 10), **only(t=Rational(1, 20)))
@forall(t=reals(), delta=positive())
def one_open_gate(t: Expr, delta: Expr, *, lag: ExprLike = 0) -> Argument:
    """A plane's two side gates are never both open. Two cells differ in some sign, so neither are their gates."""
    return because(Eq(Min(gate(t, delta), gate(lag - t, delta)), 0))


@paper.sharper("theorem/no-cell-factor", background=[one_open_gate])
@must_refute(share=Rational(9, 10), **only(G=0, N=0, f=1, g=1, B=1, eps=0))
@forall(G=closed(0, 1), N=reals(), g=reals(), f=reals(), B=reals(0), eps=reals(0), eta=reals(0))
def no_cell_factor(
    G: Expr, N: Expr, g: Expr, f: Expr, B: Expr, eps: Expr, eta: Expr, *, share: ExprLike = 1
) -> Argument:
    r"""At a point where only its own cell's gate $G$ is open, the error is at most $\max(B, \varepsilon) + \eta$, where
    the note has $J(B + \varepsilon) + B + \eta$.

    This is an inequality between the values at one point, where the ideal function is $G g$. No two cell gates are open
    together. The $L^p$ bound with this constant is certified on the listed problems only.
    """
    hypotheses = And(abs(f) <= B, abs(g - f) <= eps, abs(N - G * g) <= eta)
    return because(
        Implies(hypotheses, abs(N - f) <= share * relu.sharp_peak(B, eps, eta)),
        between(-G * eps, G * (g - f), G * eps),
        between(-(1 - G) * B, (1 - G) * f, (1 - G) * B),
        G * eps + (1 - G) * B <= Max(B, eps),
    )


@paper.sharper("theorem/exact-gates", background=[side_gate, one_open_gate])
@must_refute(share=NEARLY, **only(f=1, g=1, B=1, eps=0))
@forall(m=closed(0, 1), q=closed(0, 1), g=reals(), f=reals(), B=reals(0), eps=reals(0))
def exact_gates(m: Expr, q: Expr, g: Expr, f: Expr, B: Expr, eps: Expr, *, share: ExprLike = 1) -> Argument:
    r"""One cell's term needs no product, and so no $\eta$: clip $g_j$ to $\pm(B + \varepsilon)$ times the cell's least
    side gate.

    Here $q$ is one side gate and $m$ the least of the others. At any one point the term $T$ is 0 if a gate is shut,
    equals $g$ if all are open, and is within $\max(B, \varepsilon)$ of the target in its cell. The $L^p$ bound with
    $\eta = 0$ is certified on the listed problems only.
    """
    least = relu.minimum(m, q)
    term = named("T", relu.gated_by_minimum([m, q], g, share * (B + eps)))
    on_cell = (abs(f) <= B) & (abs(g - f) <= eps)
    return because(
        And(
            Eq(least, Min(m, q)),
            Implies(Eq(Min(m, q), 0), Eq(term, 0)),
            Implies(on_cell & Eq(Min(m, q), 1), Eq(term, g)),
            Implies(on_cell, abs(term - f) <= Max(B, eps)),
        ),
        (B + eps) * least >= 0,
    )


@paper.claim("theorem/sharp-bound-on-networks", background=[no_cell_factor, exact_gates])
@must_refute(share=Fraction(3, 10))
@for_each(problem=list(PROBLEMS), eta=[ETA, "0"])
def sharp_bound_on_networks(problem: str, eta: str, *, share: Fraction | int = 1) -> Statement:
    """For the listed problems the networks meet the $L^p$ bound without the cell factor, with products and with exact
    gates.
    """
    result = glued(problem, eta=eta)
    return _within(result, relu.sharp_peak(result.B, result.eps, result.eta), share)


@paper.sharper("theorem/sharp-strip", cites="Ball's cube slicing theorem")
@must_refute(slope=Rational(7, 5))
@sampled(examples=10, arrangement=lambda: relu.arrangements(), delta=lambda: relu.widths())
@for_each(arrangement=ARRANGEMENTS, delta=WIDTHS)
def sharp_strip(arrangement: Listed | Arrangement, delta: object, *, slope: Expr = ROOT_TWO) -> Statement:
    r"""For the listed arrangements with $d \ge 2$, $\sqrt 2$ can replace $\sqrt d$ in the bound on the strips' volume.

    Ball's theorem, which is not checked, gives this in general. The planted error shows, on a diagonal plane, that
    $7/5$ is too small.
    """
    return _volumes(arrangement, delta, slope)


@paper.exhibit("theorem/networks")
def networks() -> Table:
    def row(problem: str, eta: str) -> list[object]:
        result = glued(problem, eta=eta)
        errors = (result.error, result.sharp_bound, result.bound)
        return [problem, eta, result.network.depth, result.network.neurons, *(error.text(3) for error in errors)]

    header = ["problem", r"$\eta$", "hidden layers", "neurons", "$L^p$ error", "sharp bound", "the note's bound"]
    rows = [row(problem, eta) for problem in PROBLEMS for eta in (ETA, "0")]
    return Table(header, rows, "Certified errors of the built networks, with $p = 2$ unless stated.")


@paper.exhibit("theorem/derivations")
def derivations() -> list[Equation]:
    caption = "The strips' area in $[-1, 1]^2$ about ${}$, as SymPy derives it."
    return [
        Equation(derived(*planes, dimension=2).latex(), caption.format("$ and $".join(planes)))
        for planes in SLANTED.values()
    ]
