"""Lemma 3 in finite precision.

Computed plainly, 1 - y is soon exactly 0, and then every upper bound passes, true or not. So y and the gap are
carried apart, each by a formula with no cancellation, and compared through logarithms.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb

from proofs_check.fourier import paper
from verify import (
    And,
    Balls,
    Curve,
    Doubles,
    Enclosure,
    Expr,
    Figure,
    Multiprecision,
    Panel,
    Statement,
    Table,
    as_expr,
    between,
    empirical,
    enclosed,
    evaluate,
    for_each,
    fourier,
    must_refute,
    pi,
    precision,
    variable,
)

DEPTH, DIGITS, BITS = 60, 90, 500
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


def _log_gaps(start: Fraction, arithmetic: Any, mp: Any, shape: Callable[[Any], Any]) -> list[Any]:
    """log(1 - y_l), from y while that is small and from the gap afterwards.

    The new gap, e - sin(pi e)/pi, is e^3 pi^2/6 times 1F2(1; 2, 5/2; -(pi e/2)^2), which `shape` evaluates.
    """
    angle, gap = (evaluate(value, arithmetic) for value in (pi, as_expr(1 - start)))
    logs = []
    for y in _orbit(start, arithmetic):
        logs.append(mp.log1p(-y) if 2 * y < 1 else mp.log(gap))
        gap = gap**3 * angle**2 / 6 * shape(-((angle * gap / 2) ** 2))
    return logs


@cache
def estimated_exponents(start: Fraction) -> list[Fraction]:
    """The powers of the first gap that the later ones are, in mpmath."""
    arithmetic = Multiprecision(DIGITS)
    mp = arithmetic.context
    logs = _log_gaps(start, arithmetic, mp, lambda z: mp.hyp1f2(1, 2, 2.5, z if z < -(mp.eps**2) else 0))
    return [Fraction(mp.nstr(value / logs[0], DIGITS // 2)) for value in logs]


@cache
def enclosed_exponents(start: Fraction) -> list[Enclosure]:
    """The same powers, in Arb."""
    with precision(BITS):
        logs = _log_gaps(start, Balls(BITS), arb, lambda z: z.hypgeom([1], [2, 2.5]))
        return [Enclosure.from_arb(value / logs[0]) for value in logs]


def _exponent(l: int, bounds: Enclosure) -> Expr:
    return enclosed(rf"\log\varepsilon_{{{l}}} / \log\varepsilon_1", bounds)


def _bracketed(exponents: list[Expr], slowest: float, fastest: float) -> Statement:
    rows = enumerate(exponents[1:], 1)
    return And(*(between(as_expr(slowest) ** steps, value, as_expr(fastest) ** steps) for steps, value in rows))


@paper.claim("precision/mpmath", covers="(20)")
@must_refute(slowest=2.000001)
@must_refute(fastest=2.99)
@empirical(f"depths up to {DEPTH}, in mpmath at {DIGITS} digits")
@for_each(start=STARTS)
def in_mpmath(start: Fraction, *, slowest: float = 2, fastest: float = 3) -> Statement:
    """The gap at depth l is the first gap to a power of at least 2^(l-1), which is (20).

    The power is also at most 3^(l-1), so the gap has not been rounded to 0.
    """
    estimates = enumerate(estimated_exponents(start), 1)
    return _bracketed([_exponent(l, Enclosure(value, value)) for l, value in estimates], slowest, fastest)


@paper.claim("precision/balls", covers="(20)")
@must_refute(slowest=2.000001)
@for_each(start=STARTS)
def in_balls(start: Fraction, *, slowest: float = 2) -> Statement:
    """The same powers up to depth 60, enclosed in ball arithmetic."""
    return _bracketed([_exponent(l, value) for l, value in enumerate(enclosed_exponents(start), 1)], slowest, 3)


@paper.claim("precision/late-failure")
@must_refute(rate=3.05)
def late_failure(*, rate: float = 3) -> Statement:
    """From y = 1/2 the power is at least 3^(l-1)/2. With 3.05 for 3 that first fails long after 1 - y rounds to 0."""
    rows = enumerate(enclosed_exponents(HALF), 1)
    return And(*(_exponent(l, value) >= as_expr(rate) ** (l - 1) / 2 for l, value in rows))


def _plain_digits(start: Fraction, arithmetic: Any) -> list[float]:
    """-log10 |1 - y_l| as computed plainly, up to the depth at which the difference is 0."""
    digits = []
    for y in _orbit(start, arithmetic):
        if y == 1:
            break
        digits.append(-float(Multiprecision().context.log10(abs(1 - y))))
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
    arithmetics = {"doubles": Doubles(), "1,000 digits": Multiprecision(1000)}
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
            r"Where $\log(1 - y_\ell)$, computed plainly, is first off by 1%. In doubles a tiny $y$ is lost in $1 - y$.",
        ),
    ]
