"""Lemma 3 in finite precision.

Computed plainly, 1 - y is soon exactly 0, and then every upper bound passes, true or not. So y and the gap are
carried apart, each by a formula with no cancellation, and compared through logarithms.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Any

import verify
from proofs_check.fourier import paper
from verify import (
    Curve,
    Enclosure,
    Expr,
    Figure,
    Max,
    Min,
    Panel,
    Statement,
    Table,
    as_expr,
    empirical,
    enclose,
    enclosed,
    evaluate,
    exp,
    for_each,
    fourier,
    must_refute,
    variable,
)

DEPTH, DIGITS = 60, 90
HALF = Fraction(1, 2)
STARTS = {
    **{f"1e-{k}": Fraction(1, 10**k) for k in (30, 15, 5, 1)},
    "1/2": HALF,
    **{f"1 - 1e-{k}": 1 - Fraction(1, 10**k) for k in (1, 5, 15, 30)},
}
_Y = variable("y")
_STEP = fourier.phi(_Y)


def _orbit(start: Fraction, arithmetic: Any) -> Iterator[Any]:
    """y_1, y_2, ... by the library's layer."""
    y = evaluate(_Y, arithmetic, {"y": start})
    for _ in range(DEPTH):
        yield y
        y = evaluate(_STEP, arithmetic, {"y": y})


@cache
def estimated_exponents(start: Fraction) -> list[Fraction]:
    """The powers of the first gap that the gaps are. A logarithm is taken from y while that is small.

    The next gap, e - sin(pi e)/pi, is e^3 pi^2/6 times 1F2(1; 2, 5/2; -(pi e/2)^2).
    """
    arithmetic = verify.Multiprecision(DIGITS)
    mp, gap, logs = arithmetic.context, evaluate(as_expr(1 - start), arithmetic), []
    for y in _orbit(start, arithmetic):
        logs.append(mp.log1p(-y) if 2 * y < 1 else mp.log(gap))
        z = -((mp.pi * gap / 2) ** 2)
        gap = gap**3 * mp.pi**2 / 6 * (mp.hyp1f2(1, 2, 2.5, z) if z < -mp.eps else 1)
    return [Fraction(mp.nstr(value / logs[0], DIGITS // 2)) for value in logs]


@cache
def _enclosed_orbit(start: Fraction) -> list[tuple[Enclosure, Enclosure]]:
    return fourier.sign_orbit(start, DEPTH)


def _enclosed_logs(start: Fraction) -> dict[str, Enclosure]:
    return {f"g{l}": log_gap for l, (_, log_gap) in enumerate(_enclosed_orbit(start))}


def _extreme(pick: Callable[..., Expr], logs: Mapping[str, Enclosure | Fraction], rate: Fraction | int) -> Expr:
    """The least or greatest, past the first layer, of the power over rate^(l - 1). The logarithms may be scaled."""
    first, *later = map(variable, logs)
    extreme = pick(*(log_gap / first / as_expr(rate) ** steps for steps, log_gap in enumerate(later, 1)))
    ratio = rf"\log \varepsilon_\ell / ({rate}^{{\ell-1}} \log \varepsilon_1)"
    name = rf"\{pick.__name__.lower()}_{{2 \le \ell \le {DEPTH}}} {ratio}"
    return enclosed(name, enclose(extreme, logs, digits=DIGITS // 2))


def _bracketed(logs: Mapping[str, Enclosure | Fraction], slowest: Fraction | int, fastest: Fraction | int) -> Statement:
    return (_extreme(Min, logs, slowest) >= 1) & (_extreme(Max, logs, fastest) <= 1)


@paper.claim("precision/mpmath", covers="(20)")
@must_refute(slowest=Fraction("2.000001"))
@must_refute(fastest=Fraction("2.99"))
@empirical(f"depths up to {DEPTH}, in mpmath at {DIGITS} digits")
@for_each(start=STARTS)
def in_mpmath(start: Fraction, *, slowest: Fraction | int = 2, fastest: Fraction | int = 3) -> Statement:
    r"""The gap $\varepsilon_\ell = 1 - y_\ell$ is the first gap to a power of at least $2^{\ell-1}$, which is (20).

    The power is also at most $3^{\ell-1}$, so the gap has not been rounded to 0.
    """
    return _bracketed({f"g{l}": value for l, value in enumerate(estimated_exponents(start))}, slowest, fastest)


@paper.claim("precision/balls", covers="(20)")
@must_refute(slowest=Fraction("2.000001"))
@for_each(start=STARTS)
def in_balls(start: Fraction, *, slowest: Fraction | int = 2) -> Statement:
    r"""In balls too, up to depth 60 the gap is the first gap to a power between $2^{\ell-1}$ and $3^{\ell-1}$."""
    return _bracketed(_enclosed_logs(start), slowest, 3)


@paper.claim("precision/late-failure")
@must_refute(rate=Fraction("3.05"))
def late_failure(*, rate: Fraction | int = 3) -> Statement:
    r"""From $y_1 = 1/2$ the power is at least $3^{\ell-1}/2$, up to depth 60.

    With 3.05 in place of 3 the bound fails, but only at depths where a plain $1 - y_\ell$ is 0 and would pass.
    """
    return _extreme(Min, _enclosed_logs(HALF), rate) >= HALF


@paper.claim("precision/gap-formula")
@must_refute(scale=1 + Fraction(1, 10**40))
@for_each(start=STARTS)
def gap_formula(start: Fraction, *, scale: Fraction | int = 1) -> Statement:
    """The gap that is carried apart is the distance from 1 of the library's own layers, up to depth 60."""
    outputs = {f"y{l}": y for l, (y, _) in enumerate(_enclosed_orbit(start))}
    misses = (abs(variable(f"y{l}") + scale * exp(variable(f"g{l}")) - 1) for l in range(DEPTH))
    worst = enclose(Max(*misses), outputs | _enclosed_logs(start), digits=DIGITS)
    return enclosed(r"\max_\ell |y_\ell + \varepsilon_\ell - 1|", worst) < Fraction(1, 10**60)


def _plain_digits(start: Fraction, arithmetic: Any) -> list[float]:
    """-log10 |1 - y_l| as computed plainly, up to the depth at which the difference is 0."""
    digits = []
    for y in _orbit(start, arithmetic):
        if y == 1:
            break
        digits.append(-float(verify.Multiprecision().context.log10(abs(1 - y))))
    return digits


def _true_digits(start: Fraction) -> list[float]:
    first = -(math.log1p(-start) if start < HALF else math.log(1 - start)) / math.log(10)
    return [float(exponent) * first for exponent in estimated_exponents(start)]


def _first_wrong(plain: list[float], true: list[float]) -> object:
    """The first depth at which the logarithm of the gap is off by a hundredth."""
    wrong = (l for l, value in enumerate(true, 1) if l > len(plain) or abs(plain[l - 1] - value) > value / 100)
    return next(wrong, f"none up to {DEPTH}")


@paper.exhibit("precision/where-doubles-stop")
def where_doubles_stop() -> list[Figure | Table]:
    arithmetics = {"doubles": verify.Doubles(), "1,000 digits": verify.Multiprecision(1000)}
    shown = range(1, 15)
    curves = [
        Curve(shown, _true_digits(HALF)[: len(shown)], "true", style="line", colour="black"),
        Curve(
            shown, [2 ** (l - 1) * math.log10(2) for l in shown], "guaranteed by (20)", style="dashed", colour="grey"
        ),
    ]
    for label, arithmetic in reversed(arithmetics.items()):
        digits = _plain_digits(HALF, arithmetic)
        curves.append(Curve(range(1, len(digits) + 1), digits, f"1 − y in {label}, until it is 0", style="markers"))
    panel = Panel(curves, x_label="depth ℓ", y_label="−log₁₀ (1 − y)", y_scale="log", x_ticks=shown[1::2])
    rows = []
    for label, start in STARTS.items():
        true = _true_digits(start)
        firsts = [_first_wrong(_plain_digits(start, arithmetic), true) for arithmetic in arithmetics.values()]
        rows.append([label, *firsts, f"{true[-1]:.3g}"])
    return [
        Figure([panel], r"The gap $1 - y_\ell$ from $y_1 = 1/2$. Past its last marker a plain check passes any bound."),
        Table(
            ["$y_1$", *(f"first wrong depth, {label}" for label in arithmetics), r"true $-\log_{10}(1 - y_{60})$"],
            rows,
            r"Where $\log(1 - y_\ell)$, computed plainly, is first off by 1%. A tiny $y$ is lost in $1 - y$ too.",
        ),
    ]
