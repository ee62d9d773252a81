"""The experiments of Section 5.3: training on the paper's samples, and measuring on its test points and in truth.

A chain's path depends on the last bit of each solve, so another BLAS acts like another seed. The claims are therefore
about most of several seeds, with bounds that nearly every single seed meets. Each planted error is a bound that nearly
every seed misses. Every number in a caption or a table is that of the run at hand.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from statistics import median_high, median_low
from typing import Any, Literal

from verify import Curve, Enclosure, Expr, Panel, Table, as_target, enclosed, fourier, named

TEST_POINTS = 10_000
DIGITS = 3
ZOOM = 0.02
SAFEGUARDS = (
    "We add safeguards to the sampler: it also fits probes between the samples, keeps its output within their range "
    "widened by a quarter, and stops at their noise."
)
STYLES: tuple[Literal["dotted", "dashed", "line"], ...] = ("dotted", "dashed", "line")


def grid(count: int) -> Any:
    import numpy as np

    return np.linspace(-1, 1, count)


def fitted(method: Any, f: str, samples: int) -> Any:
    return method.fit(grid(samples), as_target(f).sample(grid(samples)))


@cache
def _wanted(f: str) -> Any:
    return as_target(f).sample(grid(TEST_POINTS))


@dataclass(frozen=True)
class Measured:
    """A network beside its target."""

    network: Any
    f: str

    def errors(self, x: Any) -> Any:
        return self.network(x) - as_target(self.f).sample(x)

    @cached_property
    def test_values(self) -> Any:
        return self.network(grid(TEST_POINTS))

    @cached_property
    def test_mse(self) -> float:
        return float(((self.test_values - _wanted(self.f)) ** 2).mean())

    @cached_property
    def norm(self) -> Enclosure:
        return fourier.network_error(self.network, self.f, digits=DIGITS)

    @property
    def mean_square(self) -> Expr:
        return mean_square(self.norm)

    @property
    def true_mse(self) -> float:
        return float(self.norm.midpoint**2 / 2)

    @cached_property
    def overshoot(self) -> float:
        """How far the values at the test points leave the range of the target's."""
        values, wanted = self.test_values, _wanted(self.f)
        return float(max(values.max() - wanted.max(), wanted.min() - values.min(), 0))


def mean_square(norm: Enclosure, of: str = "f - F") -> Expr:
    """Half the squared norm, which is what an MSE on [-1, 1] estimates."""
    return enclosed(rf"\|{of}\|_2", norm) ** 2 / 2


def observed(latex: str, value: float) -> Expr:
    """A number from floating point, shown under its name."""
    return named(latex, Fraction(f"{value:.3e}"))


def most_under(latex: str, values: Iterable[float]) -> Expr:
    """The least number that more than half of the seeds' values do not exceed."""
    return observed(latex, median_high(values))


def most_over(latex: str, values: Iterable[float]) -> Expr:
    """The largest number that more than half of the seeds' values reach."""
    return observed(latex, median_low(values))


def prediction_panels(f: str, by_depth: Sequence[Measured]) -> list[Panel]:
    """Three depths of one network on the test points: all over, and near the jump."""
    x = grid(TEST_POINTS)
    x = x[(abs(x) < ZOOM) | (((x + 1) * (TEST_POINTS - 1) / 2).round() % 11 == 0)]
    curves = [Curve(x, as_target(f).sample(x), "target", style="thin", colour="black")]
    for colour, (shown, style) in enumerate(zip(by_depth, STYLES, strict=True), 3):
        curves.append(Curve(x, shown.network(x), f"L = {shown.network.depth}", style=style, colour=colour))
    whole = Panel(curves, title="Predictions", x_label="x")
    return [whole, whole.zoomed((-ZOOM, ZOOM), title="Near the jump")]


def depth_panel(title: str, test: Sequence[float], true: Sequence[float], *, history: Sequence[float] = ()) -> Panel:
    depths = range(1, len(test) + 1)
    curves = [
        Curve.exponential(start=(1, test[0] / 10), end=depths[-1], ratio=0.5, label="2⁻ᴸ"),
        Curve(depths, true, "true mean square", colour=0),
        Curve(depths, test, "test MSE", style="markers", colour=1),
        *([Curve(depths, history, "training MSE", style="thin", colour=2)] if history else []),
    ]
    return Panel(curves, title=title, x_label="depth L", y_label="mean square", y_scale="log")


def findings(figure: int, rows: Iterable[tuple[str, str, str]]) -> Table:
    caption = (
        f"What the paper says of Figure {figure}, and what this run shows. The sampler is a reconstruction, "
        "since the authors' code is not public, and has our safeguards, so a difference may be ours."
    )
    return Table(["Observation", "Reproduces", "Here"], rows, caption)


def answer(holds: bool) -> str:
    return "yes" if holds else "no"


def scientific(value: float) -> str:
    mantissa, exponent = f"{value:.1e}".split("e")
    return rf"${mantissa} \cdot 10^{{{int(exponent)}}}$" if value else "0"
