"""The targets on which Section 4 is certified, and what its claims measure on them."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from verify import (
    Enclosure,
    Expr,
    ExprLike,
    Max,
    Rational,
    as_expr,
    as_target,
    diff,
    enclose,
    enclosed,
    fourier,
    named,
    pi,
    sqrt,
    substitute,
    variable,
    wider,
)

DIGITS = 3
FINE_DIGITS = 25
HALF = Rational(1, 2)

JUMP = "1 + x if x <= 0 else 1 + cos(pi*x)"  # (29)
HAT = "1 + x if x <= 0 else 1 - x"  # (30)


class Case(NamedTuple):
    """A target, and an order m up to which it is smooth enough."""

    f: Any
    m: int

    def __str__(self) -> str:
        return f"({self.f}; m = {self.m})"

    def derivatives(self, point: int, side: int) -> list[Expr]:
        """f, f', ..., f^(m) on that side of -1, 0 or 1, exactly."""
        pieces = as_target(self.f).pieces
        on_that_side = [
            piece for piece in pieces if side * float(piece.right if side > 0 else piece.left) > side * point
        ]
        formula = on_that_side[0 if side > 0 else -1].formula
        return [substitute(diff(formula, "x", s), {"x": point}) for s in range(self.m + 1)]


def _cases(usual: dict[str, int], further: dict[str, Iterable[int]]) -> wider:
    cases = [Case(f, m) for f, m in usual.items()]
    more = [Case(f, m) for f, orders in further.items() for m in orders]
    return wider(cases, thorough=[case for case in more if case not in cases])


# Analytic ones, and ones with no more than the m periodic derivatives that Proposition 1 asks for.
PERIODIC = _cases(
    {
        "x*(1 - x^2)": 1,
        "(1 - x^2)^2": 2,
        "x*abs(x)*(1 - x^2)^2": 1,
        "abs(sin(pi*x))^3": 2,
        "exp(sin(pi*x))": 4,
        "1/(2 + cos(pi*x))": 3,
    },
    {"exp(sin(pi*x))": range(1, 9), "cos(7*sin(pi*x))": range(1, 7), "x*(1 - x^2)^5": range(1, 6)},
)
SECTION_5_3 = "exp(-x^2/2)*cos(8*x) + x"
SMOOTH = _cases(
    {"x": 1, "exp(2*x)": 4, SECTION_5_3: 2, "1/(1 + 25*x^2)": 1, "log(x + 5/4)": 3, "abs(x - 1/3)^3": 2},
    dict.fromkeys(["x", SECTION_5_3, "tan(x)", "1000*sqrt(2 + x)", "erf(6*x)"], range(1, 7)),
)
PIECEWISE = _cases(
    {
        JUMP: 4,
        HAT: 1,
        "sign(x)": 2,
        "exp(x) if x < 0 else cos(5*x) - 2": 3,
        "log(2 + x) if x < 0 else 100*sqrt(1 + x)": 1,
        "sign(x) + abs(x - 1/2)^3": 2,
    },
    dict.fromkeys([JUMP, HAT, "abs(x)/(1 + 9*x^2)", "sign(x)*exp(-4*x^2)", "max(sin(3*x), 0)/1000"], range(1, 7)),
)


def _drawn(*, jump: bool) -> Any:
    from hypothesis.strategies import builds, integers

    from verify import strategies

    return builds(Case, strategies.piecewise_targets(jump=jump).map(lambda f: f.text), integers(1, 3))


def drawn_smooth() -> Any:
    return _drawn(jump=False)


def drawn_piecewise() -> Any:
    return _drawn(jump=True)


def norm(latex: str, value: Enclosure) -> Expr:
    return enclosed(rf"\|{latex}\|_2", value)


@cache
def exact_mse(network: Any, f: str, points: int) -> Expr:
    """The MSE on equispaced points in ball arithmetic, so that rounding plays no part in it."""
    return enclosed(rf"\mathrm{{MSE}}_{{{points}}}", fourier.grid_mean_square(network, f, points, digits=DIGITS + 1))


def tail_constant(m: ExprLike) -> Expr:
    """The least d'_m for which the tail sum of Proposition 1 is at most d'_m W^(1-2m) at every W."""
    power = 2 * as_expr(m) - 1
    return named("d'_m", 2**power / power)


def decay_constant(m: ExprLike, derivative_bound: Expr) -> Expr:
    return named("d_m", derivative_bound / pi**m)


def series_constant(m: ExprLike, derivative_bound: Expr, *, parseval: ExprLike = 2) -> Expr:
    """The C_m of Proposition 1, from the largest value of |g^(m)|. The paper's has 1 for ``parseval``."""
    return named("C_m", decay_constant(m, derivative_bound) * sqrt(parseval * tail_constant(m)))


def largest_coefficient(latex: str, construction: Any, part: str) -> Expr:
    """Of the complex terms of a Hermite part, where a real wave is two of them, with opposite frequencies."""
    waves = list(enumerate(construction.waves(part, digits=FINE_DIGITS)))
    amplitudes = {f"{name}{j}": value for j, (_, *pair) in waves for name, value in zip("ab", pair, strict=True)}
    largest = Max(*(modulus(variable(f"a{j}"), variable(f"b{j}")) for j, _ in waves)) / 2
    return enclosed(latex, enclose(largest, amplitudes, digits=FINE_DIGITS))


def modulus(real: Expr, imaginary: Expr) -> Expr:
    return sqrt(Max(real**2 + imaginary**2, 0))  # a ball around the sum may reach below 0
