"""Figure 5: target (29) by the network of Theorem 3 and by a Fourier series with as many terms."""

from fractions import Fraction
from typing import Any, NamedTuple

from proofs_check.fourier import paper
from proofs_check.fourier._curves import BLUE, RED, network_curve, target_curve
from proofs_check.fourier._examples import JUMP, norm
from proofs_check.fourier._localisation import error_beyond, layer_widths, neuron_total, printed_count
from verify import Eq, ExprLike, Figure, Panel, Rational, Statement, between, enclosed, for_each, fourier, must_refute

ORDER = 1


class Size(NamedTuple):
    N: int
    W: int
    L: int

    def __str__(self) -> str:
        return f"(N = {self.N}, W = {self.W}, L = {self.L})"

    def network(self) -> Any:
        return fourier.construct(JUMP, m=ORDER, W=self.W, L=self.L)

    def series(self) -> Any:
        """With the modes |k| <= N/2, as the paper counts those of G_W."""
        return fourier.truncated_series(JUMP, self.N)


SIZES = (Size(N=20, W=6, L=5), Size(N=30, W=10, L=11))


@paper.claim("figure-5/neuron-count", covers=["Figure 5", "(29)"])
@must_refute(mean=0)
@for_each(size=SIZES)
def neuron_count(size: Size, *, mean: int = 1) -> Statement:
    """The paper's formula gives 20 and 30 neurons; the networks have these and the constant term of $G_W$."""
    printed = printed_count(ORDER, size.W, size.L)
    return Eq(printed, size.N) & Eq(neuron_total(size.network().network()), printed + mean)


@paper.claim("figure-5/gibbs-overshoot", covers="Figure 5")
@must_refute(least=Rational("0.091"))
@for_each(size=SIZES)
def gibbs_overshoot(size: Size, *, least: ExprLike = Fraction("0.089")) -> Statement:
    """With 20 terms and with 30, the series overshoots the unit jump by about 9%."""
    return between(
        least, enclosed(r"\operatorname{overshoot}(s)", size.series().overshoot(digits=4)), Rational("0.093")
    )


@paper.claim("figure-5/localised", covers="Figure 5")
@must_refute(reach=2)
@for_each(size=SIZES)
def localised(size: Size, *, reach: int = 3) -> Statement:
    r"""The error is under 0.02 beyond $3 \cdot 2^{-L}$ from the jump. That of the series is not, even beyond 0.15."""
    near = error_beyond(size.network(), layer_widths(reach, size.L))
    return between(near, Rational("0.02"), error_beyond(size.series(), Rational("0.15")))


@paper.claim("figure-5/smaller-error", covers="Figure 5")
@must_refute(gain=Rational(11, 10))
@for_each(size=SIZES)
def smaller_error(size: Size, *, gain: ExprLike = 1) -> Statement:
    """At both sizes the network's $L^2$ error is smaller than the series'."""
    network, series = (
        norm(f"f - {name}", it.error(digits=4)) for name, it in (("F", size.network()), ("s", size.series()))
    )
    return gain * network < series


@paper.exhibit("figure-5/redrawn")
def redrawn() -> Figure:
    panels = [
        Panel(
            [
                network_curve(size.series().network(), "Fourier series", colour=RED),
                network_curve(size.network().network(), "network", colour=BLUE),
                target_curve(JUMP),
            ],
            title=f"N = {size.N}:  m = {ORDER}, W = {size.W}, L = {size.L}",
            x_label="x",
        )
        for size in SIZES
    ]
    return Figure(panels, r"Figure 5: target (29), the network $F$, and the Fourier series $s$ with $|k| \le N/2$.")
