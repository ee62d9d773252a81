"""Graphs on [-1, 1] through certified values, and the sine series of Section 5.1."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from verify import Balls, Curve, Expr, evaluator, parse, pi, sin, total, variable

x = variable("x")
BLUE, RED = 0, 1

_BALLS = Balls(96)
_STEPS = 150
# Closer together near the jump, where the networks change within 2^-L.
_RIGHT = sorted(
    {*(Fraction(k, _STEPS) for k in range(1, _STEPS + 1)), *(Fraction(k**3, 6 * 50**3) for k in range(1, 50))}
)
POINTS = [*(-point for point in reversed(_RIGHT)), *_RIGHT]


def sine_series(L: int) -> Expr:
    return total(4 / (pi * (2 * l - 1)) * sin((2 * l - 1) * x) for l in range(1, L + 1))


def formula_curve(formula: Expr | str, label: str, **look: Any) -> Curve:
    program = evaluator(parse(formula) if isinstance(formula, str) else formula, _BALLS)
    return _curve(lambda point: program({"x": point}), label, look)


def target_curve(formula: str) -> Curve:
    return formula_curve(formula, "target", style="thin", colour="black")


def network_curve(network: Any, label: str, **look: Any) -> Curve:
    return _curve(network.evaluator(_BALLS), label, look)


def _curve(value: Callable[[Fraction], Any], label: str, look: dict[str, Any]) -> Curve:
    return Curve(POINTS, (value(point).mid() for point in POINTS), label, **look)
