"""Figure 9: shallow networks trained on a smooth function, and the MSE by which Section 5.3 measures them."""

from functools import cache
from itertools import pairwise
from operator import lt

from proofs_check.fourier import paper
from proofs_check.fourier._examples import HALF, SECTION_5_3, exact_mse, norm
from proofs_check.fourier._training import DIGITS, SAFEGUARDS, Measured, answer, findings, fitted, observed, scientific
from verify import (
    Curve,
    Eq,
    Expr,
    ExprLike,
    Figure,
    Max,
    Panel,
    Rational,
    Statement,
    Table,
    empirical,
    for_each,
    fourier,
    lp_norm,
    must_refute,
    named,
)

ORDERS, WIDTHS = (1, 2, 3, 4), (2, 4, 8, 16, 32)
SAMPLES, SEEDS = 5_000, 5
RUNS = f"{SAMPLES:,} samples, the median of {SEEDS} seeds"
FLOOR = Rational(1, 10**12)


@cache
def trained(width: int) -> Measured:
    """The run with the median test MSE."""
    methods = (fourier.Sampling(W=width, L=1, seed=seed) for seed in range(SEEDS))
    runs = (Measured(fitted(method, SECTION_5_3, SAMPLES).network, SECTION_5_3) for method in methods)
    return sorted(runs, key=lambda run: run.test_mse)[SEEDS // 2]


def cell(m: int, W: int) -> Measured:
    return trained(W + 2 * m + 1)


def mse(m: int, W: int) -> Expr:
    return observed(rf"\mathrm{{MSE}}_{{W = {W}}}", cell(m, W).test_mse)


@paper.claim("figure-9/mse-is-half", covers="Figure 9")
@must_refute(factor=1)
@for_each(L=(1, 2, 4), M=(100, 1000))
def mse_is_half(L: int, M: int, *, factor: ExprLike = HALF) -> Statement:
    """On $M$ equispaced points of $[-1, 1]$ the MSE tends to half the squared $L^2$ norm of the error.

    It is a Riemann sum divided by the interval's length, 2. For the sign network the squared error has total
    variation 2, so the two differ by at most $2/M$.
    """
    squared_norm = norm("f - F", fourier.sign_error(L, digits=10)) ** 2
    return abs(exact_mse(fourier.sign_network(L), "sign(x)", M) - factor * squared_norm) <= Rational(2, M)


@paper.erratum("figure-9/mse-limit", corrected=mse_is_half, covers="Figure 9")
@for_each(M=(1000, 10))
def mse_limit(M: int) -> Statement:
    r"""The MSE of Section 5.3 tends to half of $\|f - F\|_2^2$, not to all of it. No rate is affected.

    If $f - F = 1$ the MSE is 1 for every $M$, and so in the limit, while the squared norm is 2.
    """
    zero = fourier.FourierNetwork([fourier.Layer(x=[fourier.Neuron(1)])])
    return Eq(exact_mse(zero, "1", M), norm("f - F", lp_norm("1", digits=DIGITS)) ** 2)


@paper.wording("figure-9/printed-width", covers="Figure 9")
@must_refute(missing=0)
@for_each(m=ORDERS)
def printed_width(m: int, *, missing: int = 1) -> Statement:
    """Section 5.3 trains networks of width $W + 2m + 1$, while that of Theorem 2 is $W + 2(m + 1)$.

    The Hermite part has $2(m + 1)$ complex terms. Figure 9 is redrawn with the widths as printed.
    """
    complex_terms = 2 * len(fourier.construct(SECTION_5_3, m=m, W=WIDTHS[0]).end_waves(64))
    return Eq(named(r"\text{terms of } H", complex_terms), 2 * named("m", m) + 1 + missing)


@paper.claim("figure-9/outruns-theorem-2", covers="Figure 9", seconds=150)
@must_refute(floor=Rational(1, 10**17), speed=2)
@empirical(RUNS)
@for_each(m=ORDERS)
def outruns_theorem_2(m: int, *, floor: ExprLike = FLOOR, speed: int = 1) -> Statement:
    """From $W = 2$ to 32 the median test MSE of 5 seeds falls as fast as $W^{1-2m}$ or faster, or under $10^{-12}$.

    The ridge sets a floor near $10^{-16}$, which leaves no room for that rate when $m = 4$.
    """
    first, last = WIDTHS[0], WIDTHS[-1]
    return mse(m, last) <= Max(mse(m, first) * Rational(first, last) ** (speed * (2 * m - 1)), floor)


@paper.claim("figure-9/test-mse-is-true", uses=[mse_is_half], covers="Figure 9")
@must_refute(factor=Rational(4, 3))
@empirical(RUNS)
@for_each(m=ORDERS, W=WIDTHS)
def grid_tells_truth(m: int, W: int, *, factor: ExprLike = 1) -> Statement:
    """For this smooth target the test MSE of each median run is its certified mean square, to 20%."""
    return abs(mse(m, W) / (factor * cell(m, W).mean_square) - 1) <= Rational(1, 5)


@paper.exhibit("figure-9/redrawn")
def redrawn() -> list[Figure | Table]:
    test = {m: [cell(m, W).test_mse for W in WIDTHS] for m in ORDERS}
    true = {m: [cell(m, W).true_mse for W in WIDTHS] for m in ORDERS}
    caption = (
        rf"Figure 9: one layer of width $W + 2m + 1$, trained on {SAMPLES:,} samples of $e^{{-x^2/2}} \cos 8x + x$. "
        f"Each point is the median of {SEEDS} seeds, and the dotted lines are $W^{{1-2m}}$. "
        r"The true mean square, $\|f - F\|_2^2 / 2$, is certified. " + SAFEGUARDS
    )
    return [Figure([_panel("Test MSE", test), _panel("True mean square", true)], caption), _findings(test)]


def _reference(m: int, first: float) -> list[float]:
    return [first * (W / WIDTHS[0]) ** (1 - 2 * m) for W in WIDTHS]


def _panel(title: str, values: dict[int, list[float]]) -> Panel:
    curves = []
    for colour, (m, errors) in enumerate(values.items()):
        curves.append(Curve(WIDTHS, errors, f"m = {m}", style="line+markers", colour=colour))
        curves.append(Curve(WIDTHS, _reference(m, errors[0]), style="dotted", colour=colour))
    return Panel(curves, title=title, x_label="W", y_label="mean square", x_scale="log", y_scale="log", x_ticks=WIDTHS)


def _findings(test: dict[int, list[float]]) -> Table:
    ahead = [m for m, errors in test.items() if any(map(lt, errors[1:], _reference(m, errors[0])[1:]))]
    last = [errors[-1] for errors in test.values()]
    rises = sum(after > before for errors in test.values() for before, after in pairwise(errors[:3]))
    floor = f"At $W = 32$ all lie between {scientific(min(last))} and {scientific(max(last))}, set by the ridge."
    return findings(
        9,
        [
            (
                "The MSE falls faster than $W^{1-2m}$.",
                "yes" if len(ahead) == len(ORDERS) else "partly" if ahead else "no",
                f"{len(ahead)} of the {len(ORDERS)} curves pass below their reference lines. For $m = 4$ the MSE "
                f"starts at {scientific(test[4][0])}, with little room above the ridge's floor.",
            ),
            ("The curves are alike for all $m$.", answer(max(last) < 1000 * min(last)), floor),
            (
                "For small $W$ the decay need not be monotone.",
                "yes" if rises else "not in the medians",
                f"Up to $W = 8$ the medians rise {rises} times. Single seeds scatter over several powers of ten.",
            ),
        ],
    )
