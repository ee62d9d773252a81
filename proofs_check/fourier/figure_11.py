"""Figure 11: a network of width and depth 40 trained on target (29)."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from proofs_check.fourier import paper, theorem_1
from proofs_check.fourier._examples import HALF, JUMP, norm
from proofs_check.fourier._training import (
    DIGITS,
    TEST_POINTS,
    Measured,
    answer,
    depth_panel,
    findings,
    fitted,
    grid,
    mean_square,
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

SAMPLES, WIDTH, DEPTH = 7_000, 40, 40
RUN = f"{SAMPLES:,} samples, seed 0"
SHOWN_DEPTHS = (2, 10, 40)
CERTIFIED_DEPTHS = (2, 40)


@cache
def sampled() -> Any:
    return fitted(fourier.Sampling(W=WIDTH, L=DEPTH), JUMP, SAMPLES)


@cache
def measured(depth: int) -> Measured:
    return Measured(sampled().network.truncated(depth), JUMP)


@cache
def structured() -> Measured:
    return Measured(fitted(fourier.Structured(), JUMP, SAMPLES).network, JUMP)


def errors_by_depth(x: Any) -> Iterator[Any]:
    """One pass through the layers, where evaluating each truncation afresh would take twenty times as long."""
    output, wanted = 0 * x, as_target(JUMP).sample(x)
    for layer in sampled().network.layers:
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


def echo() -> float:
    """At depth 10, the root mean square error where f is between 1 and 2, over that at the mirrored points."""
    x = grid(TEST_POINTS)
    right, left = (measured(10).errors(side * x[(x > 0.1) & (x < 0.5)]) for side in (1, -1))
    return float((right @ right / (left @ left)) ** 0.5)


def mse(depth: int) -> Expr:
    return observed(rf"\mathrm{{MSE}}_{{L = {depth}}}", measured(depth).test_mse)


@cache
def constructed(L: int) -> Expr:
    """The mean square error of Theorem 3's network with m = 1, at the figure's width."""
    return mean_square(fourier.construct(JUMP, m=1, W=WIDTH, L=L).error(digits=DIGITS + 1), f"f - F_{{{WIDTH}, {L}}}")


@paper.claim("figure-11/width-term-stays", covers="Figure 11")
@must_refute(width_term=0)
@for_each(L=(10, 20, 40, 80, 200))
def width_term_stays(L: int, *, width_term: int = 1) -> Statement:
    r"""At a fixed width, Theorem 3 bounds the mean square by $C_m^2 (2^{-L/2} + W^{1/2-m})^2 / 2$, both terms kept."""
    constant = enclosed("C_1", fourier.error_constants(JUMP, 1).total)
    bound = constant * (2 ** (-HALF * L) + width_term * as_expr(WIDTH) ** -HALF)
    return constructed(L) <= bound**2 / 2


@paper.claim("figure-11/construction-stalls", covers="Figure 11")
@must_refute(L=20)
@for_each(L=(40, 80, 200))
def construction_stalls(L: int) -> Statement:
    r"""For (29) with $m = 1$ and $W = 40$, the construction's mean square settles at $3.9 \cdot 10^{-9}$."""
    return between(3.85e-9, constructed(L), 3.95e-9)


@paper.claim("figure-11/no-depth-suffices", uses=[theorem_1.rate], cites="the triangle inequality", covers="Figure 11")
@must_refute(L=integers(20))
@forall(L=integers(40))
def no_depth_suffices(L: Expr) -> Statement:
    r"""From depth 40 on, that construction's $L^2$ error is over $7 \cdot 10^{-5}$, so its square is not $O(2^{-L})$.

    The error is at least the width term less Step 6's bound on the depth term, which is the left side.
    """
    width_term = norm(f"r - R_{{{WIDTH}}}", fourier.construct(JUMP, m=1, W=WIDTH, L=1).width_term(digits=DIGITS))
    slope = 1 + enclosed("C_H", fourier.error_constants(JUMP, 1).lipschitz)
    return width_term - slope * sqrt(2) * 2 ** (-L / 2) > 7e-5


@paper.erratum("figure-11/fixed-width-rate", corrected=width_term_stays, uses=[no_depth_suffices], covers="Figure 11")
@for_each(L=(80, 200))
def fixed_width_rate(L: int) -> Statement:
    r"""Theorem 3 does not predict the reference rate, an MSE of $O(2^{-L})$ at a fixed width: its own network
    stalls at $3.9 \cdot 10^{-9}$.

    That is for (29) with $m = 1$ and $W = 40$, and is half the squared norm, $7.8 \cdot 10^{-9}$. The witness is for
    the theorem's constant, and the claim that this one uses rules out every other. A larger $m$ lowers the level, but
    the bound keeps its width term. The sampler stalls far above it, so the paper's conclusion stands.
    """
    return constructed(L) <= enclosed("C_1", fourier.error_constants(JUMP, 1).total) ** 2 * as_expr(2) ** -L


@paper.claim("figure-11/depth-helps", covers="Figure 11")
@must_refute(gain=10**6)
@empirical(RUN)
def depth_helps(*, gain: ExprLike = 1) -> Statement:
    """The predictions at depths 10 and 40 are better on the test points than that at depth 2."""
    return (mse(10) < mse(2)) & (gain * mse(DEPTH) < mse(2))


@paper.claim("figure-11/falls-short", uses=[construction_stalls], covers="Figure 11")
@must_refute(factor=10**6)
@empirical(RUN)
def falls_short(*, factor: int = 10) -> Statement:
    """The sampler falls short of $2^{-L}$, and of the construction's own level at that width too."""
    return (mse(DEPTH) > factor * mse(1) * as_expr(2) ** (1 - DEPTH)) & (mse(DEPTH) > factor * constructed(DEPTH))


@paper.claim("figure-11/no-final-overshoot", covers="Figure 11")
@must_refute(depth=1, most=Rational(1, 10**4))
@empirical(RUN)
def no_final_overshoot(*, depth: int = DEPTH, most: ExprLike = 0.05) -> Statement:
    """At depth 40 the values at the test points overshoot by less than 5% of the jump."""
    return observed(r"\text{overshoot}", measured(depth).overshoot) <= most


@paper.claim("figure-11/ripples", covers="Figure 11")
@must_refute(least=1000)
@empirical(RUN)
def ripples(*, least: int = 2) -> Statement:
    """The ripples near $x = 0.4$ reproduce: at depth 10 the error on $(0.1, 0.5)$ is over twice that on $(-0.5, -0.1)$.

    There $f$ takes the values between 1 and 2 that the jump passes through. A neuron that reads the previous output
    cannot tell the two places apart, so sharpening the jump disturbs this stretch.
    """
    return observed(r"\text{ratio}", echo()) >= least


@paper.sharper("figure-11/structured-training", covers="Figure 11")
@must_refute(test=Rational(1, 10**40))
@must_refute(true=Rational(1, 10**24))
@empirical(f"{SAMPLES:,} samples")
def structured_training(*, test: ExprLike = 1e-24, true: ExprLike = 1e-7) -> Statement:
    r"""Training that follows the construction, as the paper calls for, brings (29) to a test MSE under $10^{-24}$.

    It finds the jump in the same samples, puts sign layers there, and solves once for the last layer. Its true mean
    square is under $10^{-7}$, but only because this jump lies in the middle of its gap: samples cannot place a jump
    more closely than their spacing.
    """
    return (observed(r"\mathrm{MSE}", structured().test_mse) <= test) & (structured().mean_square <= true)


@paper.claim("figure-11/quadrature-is-true", covers="Figure 11", seconds=180)
@must_refute(factor=2)
@empirical(RUN)
@for_each(L=CERTIFIED_DEPTHS)
def quadrature_is_true(L: int, *, factor: int = 1) -> Statement:
    """The quadrature that draws the true mean square at every depth agrees with the certified value, to 1%."""
    return abs(observed("Q", integrated()[L - 1]) / (factor * measured(L).mean_square) - 1) <= Rational(1, 100)


@paper.exhibit("figure-11/redrawn")
def redrawn() -> list[Figure | Table]:
    test = [float((errors**2).mean()) for errors in errors_by_depth(grid(TEST_POINTS))]
    x = grid(TEST_POINTS)[::7]
    away = [
        Curve(x, abs(network.errors(x)) + 1e-17, label, style="thin", colour=colour)
        for network, label, colour in ((measured(DEPTH), f"L = {DEPTH}", 5), (structured(), "structured", 6))
    ]
    panels = [
        *prediction_panels(JUMP, [measured(depth) for depth in SHOWN_DEPTHS]),
        depth_panel("Error against depth", test, integrated(), history=sampled().history),
        Panel(away, title="Beside the structured method", x_label="x", y_label="|f − F|", y_scale="log"),
    ]
    caption = (
        f"Figure 11: width {WIDTH}, trained on {SAMPLES:,} samples of (29) (seed 0). The true mean square, "
        r"$\|f - F\|_2^2 / 2$, is from a quadrature in doubles that resolves the jump, checked against certified "
        f"values at depths {' and '.join(map(str, CERTIFIED_DEPTHS))}. The last panel is ours: the structured method, "
        f"on the same samples, has {structured().network.neurons} neurons against {sampled().neurons:,}."
    )
    return [Figure(panels, caption), _findings()]


def _findings() -> Table:
    early, middle, last = (measured(depth) for depth in SHOWN_DEPTHS)
    reference = measured(1).test_mse * 2.0 ** (1 - DEPTH)
    return findings(
        11,
        [
            (
                "Depths 2, 10 and 40 are successively better.",
                answer(early.test_mse > middle.test_mse > last.test_mse),
                f"Their test MSEs are {', '.join(scientific(it.test_mse) for it in (early, middle, last))}.",
            ),
            (
                "The MSE falls more slowly than $2^{-L}$.",
                answer(last.test_mse > reference),
                f"That rate would give {scientific(reference)}. The true mean square ends at "
                f"{scientific(integrated()[-1])}, and the training MSE at {scientific(sampled().train_mse)}.",
            ),
            (
                "Depth 40 has no visible overshoot.",
                answer(last.overshoot < 0.01),
                f"It is {scientific(last.overshoot)} on the test points.",
            ),
            (
                "Errors oscillate near $x = 0.4$.",
                answer(echo() > 1),
                f"At depth 10 the error on $(0.1, 0.5)$ is {echo():.1f} times that on $(-0.5, -0.1)$. There $f$ takes "
                "the values that the jump passes through, so the neurons that sharpen the jump act there too.",
            ),
        ],
    )
