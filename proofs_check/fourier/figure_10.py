"""Figure 10: a network of width 2 trained on the sign function."""

from fractions import Fraction
from functools import cache
from statistics import median
from typing import Any

from proofs_check.fourier import paper, theorem_1
from proofs_check.fourier._iteration import network
from proofs_check.fourier._training import (
    DIGITS,
    SAFEGUARDS,
    TEST_POINTS,
    Measured,
    answer,
    depth_panel,
    findings,
    fitted,
    mean_square,
    most_over,
    most_under,
    prediction_panels,
    scientific,
)
from verify import (
    ExprLike,
    Figure,
    Rational,
    Statement,
    Table,
    as_expr,
    between,
    empirical,
    for_each,
    fourier,
    must_refute,
)

SIGN = "sign(x)"
SAMPLES, SEEDS, WIDTH, PAPERS_DEPTH = 7_000, 10, 2, 17
RUNS = f"{SAMPLES:,} samples, at least {SEEDS // 2 + 1} of {SEEDS} seeds"
TOLERANCE = Rational(1, 10**15)
EARLY_DEPTH, LAST_LAYERS = 7, 3


@cache
def runs() -> list[Any]:
    return [fitted(fourier.Sampling(W=WIDTH, L=PAPERS_DEPTH, seed=seed), SIGN, SAMPLES) for seed in range(SEEDS)]


@cache
def measured(seed: int, depth: int | None = None) -> Measured:
    trained = runs()[seed].network
    return Measured(trained.truncated(depth or trained.depth), SIGN)


def finished() -> list[Measured]:
    return [measured(seed) for seed in range(SEEDS)]


def training_mse() -> float:
    return float(median(run.train_mse for run in runs()))


def early_ratios() -> list[float]:
    return [(run.history[EARLY_DEPTH - 1] / run.history[0]) ** (1 / (EARLY_DEPTH - 1)) for run in runs()]


def late_ratios() -> list[float]:
    return [(run.history[-1] / run.history[-1 - LAST_LAYERS]) ** (1 / LAST_LAYERS) for run in runs()]


def overshoots_on_the_way() -> list[float]:
    return [max(measured(seed, depth).overshoot for depth in range(2, EARLY_DEPTH)) for seed in range(SEEDS)]


@paper.claim("figure-10/reaches-tolerance", covers="Figure 10", seconds=150)
@must_refute(depth=12)
@empirical(RUNS)
def reaches_tolerance(*, depth: int = PAPERS_DEPTH) -> Statement:
    """With width 2 the training MSE reaches $10^{-15}$ by depth 17, for at least 6 of 10 seeds."""
    return most_under(r"\mathrm{MSE}_{\text{train}}", (run.history[:depth][-1] for run in runs())) <= TOLERANCE


@paper.claim("figure-10/early-rate", covers="Figure 10")
@must_refute(rate=Fraction(3, 10))
@must_refute(rate=Fraction(3, 4))
@empirical(RUNS)
def early_rate(*, rate: Fraction = Fraction(1, 2)) -> Statement:
    """Up to depth 7 a layer halves the training MSE on average, to within 25%, for at least 6 of 10 seeds.

    That is the theory's rate, $2^{-L}$.
    """
    misses = (abs(ratio / float(rate) - 1) for ratio in early_ratios())
    return most_under(r"|\text{ratio} / \text{rate} - 1|", misses) <= Rational(1, 4)


@paper.claim("figure-10/late-drop", covers="Figure 10")
@must_refute(gain=20_000)
@empirical(RUNS)
def late_drop(*, gain: int = 1_000) -> Statement:
    """In its last three layers the training MSE falls 1,000 times a layer or more, for at least 6 of 10 seeds."""
    return most_under(r"\text{ratio}", late_ratios()) <= Rational(1, gain)


@paper.claim("figure-10/overshoot", covers="Figure 10")
@must_refute(early=Rational(1, 4))
@must_refute(final=Rational(1, 10**9))
@empirical(RUNS)
def overshoot(*, early: ExprLike = Fraction(1, 10), final: ExprLike = Fraction(1, 10**4)) -> Statement:
    """On the test points the network overshoots by 0.1 on the way, and by under $10^{-4}$ in the end.

    Each holds for at least 6 of 10 seeds. The construction never overshoots.
    """
    at_the_end = most_under(r"\text{final overshoot}", (run.overshoot for run in finished()))
    return (most_over(r"\text{overshoot}", overshoots_on_the_way()) >= early) & (at_the_end < final)


@paper.claim("figure-10/true-error-stays", covers="Figure 10")
@must_refute(least=Rational(6, 10**5))
@empirical(RUNS)
def true_error_stays(*, least: ExprLike = Fraction(1, 10**5)) -> Statement:
    """The trained network's true mean square stays over $10^{-5}$, for at least 6 of 10 seeds.

    So it is not the sign function to machine precision. No sample lies within $1/6999$ of the jump, and the samples
    cannot tell the network what to do there.
    """
    return sorted(finished(), key=lambda run: run.true_mse)[(SEEDS - 1) // 2].mean_square >= least


@paper.gap(
    "figure-10/grid-collapse", uses=[theorem_1.monotone, theorem_1.oddness, theorem_1.no_overshoot], covers="Figure 10"
)
@must_refute(L=15)
@for_each(L=(16, 17))
def grid_collapse(L: int) -> Statement:
    r"""The sudden drop needs no better frequencies. On the 10,000 test points the untrained network (8)-(9) has
    an MSE under $10^{-18}$ at depths 16 and 17, while its true mean square at 17 is $3.6 \cdot 10^{-6}$.

    Once the transition is narrower than the spacing, each layer cubes the error at the nearest points (Lemma 3). The
    network is odd and increasing, so the MSE is at most the first expression: the two points nearest the jump, and all
    others taken to be as bad as the next two.
    """
    nearest, second = ((1 - network(L, Rational(k, TEST_POINTS - 1))) ** 2 for k in (1, 3))
    on_grid = (2 * nearest + (TEST_POINTS - 2) * second) / TEST_POINTS
    in_truth = mean_square(fourier.sign_error(L, digits=DIGITS + 3), rf"\operatorname{{sgn}} - f_{{{L}}}")
    return (on_grid <= Rational(1, 10**18)) & between(
        Rational(47, 100), in_truth * as_expr(2) ** L, Rational(478, 1000)
    )


@paper.exhibit("figure-10/redrawn")
def redrawn() -> list[Figure | Table]:
    run = runs()[0]
    depths = range(1, run.depth + 1)
    layers = [measured(0, depth) for depth in depths]
    untrained = [Measured(fourier.sign_network(depth), SIGN) for depth in range(1, PAPERS_DEPTH)]
    panels = [
        *prediction_panels(SIGN, [layers[1], layers[2 * run.depth // 3 - 1], layers[-1]]),
        depth_panel("Trained", *_errors(layers), history=run.history),
        depth_panel("Untrained: (8)-(9)", *_errors(untrained)),
    ]
    caption = (
        f"Figure 10: width 2, trained on {SAMPLES:,} samples of the sign function until their MSE is $10^{{-15}}$ "
        rf"(seed 0). The true mean square, $\|f - F\|_2^2 / 2$, is certified. The last panel is ours: on the "
        f"{TEST_POINTS:,} test points the untrained network shows the same drop. {SAFEGUARDS}"
    )
    return [Figure(panels, caption), _findings()]


def _errors(layers: list[Measured]) -> tuple[list[float], list[float]]:
    return [layer.test_mse for layer in layers], [layer.true_mse for layer in layers]


def _findings() -> Table:
    reaching = sum(run.train_mse <= 1e-15 for run in runs())
    test, true = median(run.test_mse for run in finished()), median(run.true_mse for run in finished())
    final_overshoot = median(run.overshoot for run in finished())
    early, late, on_the_way = map(median, (early_ratios(), late_ratios(), overshoots_on_the_way()))
    return findings(
        10,
        [
            (
                "The training MSE reaches $10^{-15}$ at depth 17.",
                answer(reaching > SEEDS / 2),
                f"{reaching} of {SEEDS} seeds reach it, at a median depth of {median(run.depth for run in runs()):g}.",
            ),
            (
                "At first the MSE follows $2^{-L}$.",
                answer(1 / 3 <= early <= 2 / 3),
                f"A layer multiplies it by {early:.2f}.",
            ),
            (
                "Then it falls faster than exponentially.",
                "on the grid only" if late < 0.01 else "no",
                f"A layer multiplies the training MSE by {scientific(late)}. "
                f"The true mean square ends at {scientific(true)}.",
            ),
            (
                "Better frequencies may cause that drop.",
                "not needed",
                "The untrained network drops in the same way, at about the same depth.",
            ),
            (
                "There is overshoot on the way, and none at the end.",
                answer(on_the_way > 0.05 and final_overshoot < 0.01),
                f"{on_the_way:.2f}, and then {scientific(final_overshoot)}, on the test points.",
            ),
            (
                "The final prediction is right to machine precision.",
                answer(test <= 1e-15),
                f"The median MSE is {scientific(training_mse())} in training and {scientific(test)} in the test, "
                "whose two points nearest the jump lie inside the samples' gap.",
            ),
        ],
    )
