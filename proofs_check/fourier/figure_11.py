"""Figure 11: a network of width and depth 40 trained on target (29)."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from statistics import median
from typing import Any

from proofs_check.fourier import paper, theorem_1
from proofs_check.fourier._examples import HALF, JUMP, norm
from proofs_check.fourier._training import (
    DIGITS,
    SAFEGUARDS,
    TEST_POINTS,
    Measured,
    answer,
    depth_panel,
    findings,
    fitted,
    grid,
    mean_square,
    most_over,
    most_under,
    observed,
    prediction_panels,
    scientific,
)
from verify import (
    Curve,
    Expr,
    ExprLike,
    Figure,
    Panel,
    Rational,
    Statement,
    Table,
    as_expr,
    as_target,
    between,
    empirical,
    enclosed,
    for_each,
    forall,
    fourier,
    integers,
    must_refute,
    sqrt,
)

SAMPLES, WIDTH, DEPTH, SEEDS = 7_000, 40, 40, range(3)
RUNS = f"{SAMPLES:,} samples, at least 2 of {len(SEEDS)} seeds"
SHOWN_DEPTHS = (2, 10, 40)
CERTIFIED_DEPTHS = (2, 5)


@cache
def sampled(seed: int) -> Any:
    return fitted(fourier.Sampling(W=WIDTH, L=DEPTH, seed=seed), JUMP, SAMPLES)


@cache
def measured(depth: int, seed: int) -> Measured:
    return Measured(sampled(seed).network.truncated(depth), JUMP)


@cache
def structured() -> Measured:
    return Measured(fitted(fourier.Structured(), JUMP, SAMPLES).network, JUMP)


def errors_by_depth(x: Any) -> Iterator[Any]:
    """One pass through the layers, where evaluating each truncation afresh would take twenty times as long."""
    output, wanted = 0 * x, as_target(JUMP).sample(x)
    for layer in sampled(0).network.layers:
        on_x, on_previous = (fourier.FourierNetwork([fourier.Layer(x=branch)]) for branch in (layer.x, layer.previous))
        output = output + on_x(x) + on_previous(output)
        yield output - wanted


@cache
def integrated() -> list[float]:
    """The mean square at each depth, by Gauss rules on panels that shrink to 5e-7 within the samples' gap."""
    import numpy as np

    edges = np.unique(np.outer([1, 1 / 32, 1 / 2048], np.arange(-1024, 1025) / 1024))
    nodes, weights = np.polynomial.legendre.leggauss(5)
    halves = np.diff(edges)[:, None] / 2
    x = edges[:-1, None] + halves * (1 + nodes)
    return [float((errors**2 * halves * weights).sum() / 2) for errors in errors_by_depth(x)]


def echo(seed: int) -> float:
    """At depth 10, the root mean square error where f is between 1 and 2, over that at the mirrored points."""
    x = grid(TEST_POINTS)
    right, left = (measured(10, seed).errors(side * x[(x > 0.1) & (x < 0.5)]) for side in (1, -1))
    return float((right @ right / (left @ left)) ** 0.5)


def fall(start: int, end: int, seed: int) -> float:
    """The test MSE at one depth over that at a later one."""
    return measured(start, seed).test_mse / measured(end, seed).test_mse


@cache
def constructed(L: int, m: int = 1) -> Expr:
    """The mean square error of Theorem 3's network, at the figure's width."""
    return mean_square(fourier.construct(JUMP, m=m, W=WIDTH, L=L).error(digits=DIGITS + 1), f"f - F_{{{WIDTH}, {L}}}")


@paper.claim("figure-11/width-term-stays", covers="Figure 11")
@must_refute(width_term=0)
@for_each(L=(10, 20, 40, 80, 200))
def width_term_stays(L: int, *, width_term: int = 1) -> Statement:
    r"""For (29) with $m = 1$ and $W = 40$, the mean square is below Theorem 3's bound at five depths.

    That bound is $C_m^2 (2^{-L/2} + W^{1/2-m})^2 / 2$. Without the width term it fails.
    """
    constant = enclosed("C_1", fourier.error_constants(JUMP, 1).total)
    bound = constant * (2 ** (-HALF * L) + width_term * as_expr(WIDTH) ** -HALF)
    return constructed(L) <= bound**2 / 2


@paper.claim("figure-11/construction-stalls", covers="Figure 11")
@must_refute(L=30)
@for_each(L=(40, 80, 200))
def construction_stalls(L: int) -> Statement:
    r"""For (29) with $m = 1$ and $W = 40$, the mean square stays at $3.9 \cdot 10^{-9}$ at depths 40, 80, 200."""
    return between(Rational(385, 10**11), constructed(L), Rational(395, 10**11))


@paper.claim("figure-11/no-depth-suffices", uses=[theorem_1.rate], cites="the triangle inequality", covers="Figure 11")
@must_refute(L=integers(32))
@forall(L=integers(40))
def no_depth_suffices(L: Expr) -> Statement:
    r"""From depth 40 on, that construction's $L^2$ error is over $7 \cdot 10^{-5}$, so its square is not $O(2^{-L})$.

    The error is at least the width term less Step 6's bound on the depth term, which is the left side.
    """
    width_term = norm(f"r - R_{{{WIDTH}}}", fourier.construct(JUMP, m=1, W=WIDTH, L=1).width_term(digits=DIGITS))
    slope = 1 + enclosed("C_H", fourier.error_constants(JUMP, 1).lipschitz)
    return width_term - slope * sqrt(2) * 2 ** (-L / 2) > Rational(7, 10**5)


@paper.wording("figure-11/fixed-width-rate", uses=[width_term_stays, no_depth_suffices], covers="Figure 11")
@must_refute(m=3)
@must_refute(L=60)
@for_each(L=range(5, DEPTH + 1, 5))
def fixed_width_rate(L: int, *, m: int = 4) -> Statement:
    r"""The reference rate $2^{-L}$ holds until the width term takes over: here, at depths 5, 10, ..., 40 with $m = 4$.

    For (29) with $W = 40$ the construction's mean square is then 0.78 to 0.83 times $2^{-L}$. The paper fixes no $m$,
    so the rate is a fair reference over the figure's depths. It is not one for all depths, since Theorem 3's bound
    keeps its width term: with $m = 1$ the same construction stalls at $3.9 \cdot 10^{-9}$.
    """
    return between(Rational(78, 100), constructed(L, m) * as_expr(2) ** L, Rational(83, 100))


@paper.claim("figure-11/depth-helps", covers="Figure 11", seconds=240)
@must_refute(gain=10)
@empirical(RUNS)
def depth_helps(*, gain: ExprLike = Fraction(3, 2)) -> Statement:
    """The test MSE loses a third from depth 1 to 2, and from 2 to both 10 and 40, for at least 2 of 3 seeds."""
    gains = (min(fall(1, 2, seed), fall(2, 10, seed), fall(2, DEPTH, seed)) for seed in SEEDS)
    return most_over(r"\text{gain}", gains) >= gain


@paper.claim("figure-11/falls-short", covers="Figure 11", seconds=240)
@must_refute(ratio=Rational(19, 20))
@empirical(RUNS)
def falls_short(*, ratio: ExprLike = Fraction(2, 3)) -> Statement:
    """The sampler falls short of $2^{-L}$: on average a layer leaves over 2/3 of the test MSE.

    That holds for at least 2 of 3 seeds.
    """
    return most_over(r"\text{ratio}", (fall(1, DEPTH, seed) ** (-1 / (DEPTH - 1)) for seed in SEEDS)) > ratio


@paper.claim("figure-11/no-final-overshoot", covers="Figure 11", seconds=240)
@must_refute(depth=1)
@empirical(RUNS)
def no_final_overshoot(*, depth: int = DEPTH) -> Statement:
    """At depth 40 the test values leave the target's range by at most 1% of the jump, for at least 2 of 3 seeds.

    Our safeguard alone would allow 50%.
    """
    return most_under(r"\text{overshoot}", (measured(depth, seed).overshoot for seed in SEEDS)) <= Rational(1, 100)


@paper.claim("figure-11/ripples", covers="Figure 11", seconds=240)
@must_refute(least=16)
@empirical(RUNS)
def ripples(*, least: int = 2) -> Statement:
    """At depth 10 the RMS error on $(0.1, 0.5)$ is twice that on $(-0.5, -0.1)$ or more, for at least 2 of 3 seeds.

    These are the paper's ripples near $x = 0.4$. There $f$ takes the values between 1 and 2 that the jump passes
    through. A neuron that reads the previous output cannot tell the two places apart, so sharpening the jump disturbs
    this stretch.
    """
    return most_over(r"\text{ratio}", map(echo, SEEDS)) >= least


@paper.sharper("figure-11/structured-training", covers="Figure 11")
@must_refute(test=Rational(1, 10**30))
@must_refute(true=Rational(1, 10**10))
@empirical(f"{SAMPLES:,} samples")
def structured_training(*, test: ExprLike = Fraction(1, 10**24), true: ExprLike = Fraction(1, 10**9)) -> Statement:
    r"""Training that follows the construction, as the paper calls for, brings (29) to a test MSE under $10^{-24}$.

    It finds the jump in the same samples, puts sign layers there, and solves once for the last layer. Its true mean
    square is under $10^{-9}$, but only because this jump lies in the middle of its gap: samples cannot place a jump
    more closely than their spacing.
    """
    return (observed(r"\mathrm{MSE}", structured().test_mse) <= test) & (structured().mean_square <= true)


@paper.claim("figure-11/quadrature-is-true", covers="Figure 11", seconds=180)
@must_refute(factor=Rational(103, 100))
@empirical(f"{SAMPLES:,} samples, seed 0")
@for_each(L=CERTIFIED_DEPTHS)
def quadrature_is_true(L: int, *, factor: ExprLike = 1) -> Statement:
    """At depths 2 and 5, the quadrature that draws the true mean square agrees with the certified value to 1%."""
    return abs(observed("Q", integrated()[L - 1]) / (factor * measured(L, 0).mean_square) - 1) <= Rational(1, 100)


@paper.exhibit("figure-11/redrawn")
def redrawn() -> list[Figure | Table]:
    test = [float((errors**2).mean()) for errors in errors_by_depth(grid(TEST_POINTS))]
    x = grid(TEST_POINTS)[::7]
    away = [
        Curve(x, abs(network.errors(x)) + 1e-17, label, style="thin", colour=colour)
        for network, label, colour in ((measured(DEPTH, 0), f"L = {DEPTH}", 5), (structured(), "structured", 6))
    ]
    panels = [
        *prediction_panels(JUMP, [measured(depth, 0) for depth in SHOWN_DEPTHS]),
        depth_panel("Error against depth", test, integrated(), history=sampled(0).history),
        Panel(away, title="Beside the structured method", x_label="x", y_label="|f − F|", y_scale="log"),
    ]
    caption = (
        f"Figure 11: width {WIDTH}, trained on {SAMPLES:,} samples of (29) (seed 0). The true mean square, "
        r"$\|f - F\|_2^2 / 2$, is from a quadrature in doubles that resolves the jump, checked against certified "
        f"values at depths {' and '.join(map(str, CERTIFIED_DEPTHS))}. The last panel is ours: the structured method, "
        f"on the same samples, has {structured().network.neurons} neurons against {sampled(0).neurons:,}. " + SAFEGUARDS
    )
    return [Figure(panels, caption), _findings()]


def _findings() -> Table:
    first, early, middle, last = (median(measured(L, seed).test_mse for seed in SEEDS) for L in (1, *SHOWN_DEPTHS))
    reference = first * 2.0 ** (1 - DEPTH)
    overshoot, ratio = median(measured(DEPTH, seed).overshoot for seed in SEEDS), median(map(echo, SEEDS))
    return findings(
        11,
        [
            (
                "Depths 2, 10 and 40 are successively better.",
                answer(early > middle > last),
                f"The median test MSEs of {len(SEEDS)} seeds are {', '.join(map(scientific, (early, middle, last)))}.",
            ),
            (
                "The MSE falls more slowly than $2^{-L}$.",
                answer(last > reference),
                f"That rate would give {scientific(reference)}. For seed 0 the true mean square ends at "
                f"{scientific(integrated()[-1])}, and the training MSE at {scientific(sampled(0).train_mse)}.",
            ),
            (
                "Depth 40 has no visible overshoot.",
                answer(overshoot < 0.01),
                f"The test values leave the target's range by a median of {scientific(overshoot)}.",
            ),
            (
                "Errors oscillate near $x = 0.4$.",
                answer(ratio > 1),
                f"At depth 10 the error on $(0.1, 0.5)$ is a median {ratio:.1f} times that on $(-0.5, -0.1)$. "
                "There $f$ takes the values that the jump passes through, so the neurons that sharpen it act here too.",
            ),
        ],
    )
