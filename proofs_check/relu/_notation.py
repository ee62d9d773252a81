"""The note's notation, on the library's own gates, and the instances that several results share."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from verify import And, Eq, Expr, ExprLike, Statement, as_expr, define, named, relu, variable

if TYPE_CHECKING:
    from verify.relu import Arrangement, Glued, Surd

x = variable("x")


@define(r"\sigma")
def sigma(t: Expr) -> Expr:
    return relu.relu(t)


@define(r"\operatorname{clip}")
def ramp(t: Expr) -> Expr:
    return relu.ramp(t)


def gate(distance: Expr, delta: ExprLike) -> Expr:
    """The side gate, of the signed distance to the plane on the side that it selects."""
    return ramp(distance / delta)


def measured(latex: str, value: Surd) -> Expr:
    return named(latex, value.formula())


def has_squared_error(name: str, result: Glued, value: Expr) -> Statement:
    """Both ends of the built network's certified error are this value."""
    ends = {"min": result.integral.lower, "max": result.integral.upper}
    return And(*(Eq(named(rf"\|{name} - f\|^2_{{\{end}}}", bound), value) for end, bound in ends.items()))


def strip_measure(latex: str, planes: list[str], delta: ExprLike, *, dimension: int) -> tuple[Expr, Expr]:
    """The strips' volume as the library derives it in delta, and the largest delta for which that holds."""
    polynomial = _arrangement(tuple(planes), dimension).polynomial()
    assert polynomial.valid_to is not None
    return named(latex, polynomial.formula(as_expr(delta))), named(r"\delta_{\max}", polynomial.valid_to)


@cache
def _arrangement(planes: tuple[str, ...], dimension: int) -> Arrangement:
    return relu.Arrangement.of(planes, dimension=dimension)


PROBLEMS: dict[str, dict[str, Any]] = {
    "a jump": {"planes": ["x = 0"], "cells": {"-": "-1", "+": "1"}, "delta": "3/10"},
    "four constants": {
        "planes": ["x1 = 0", "x2 = 0"],
        "cells": {"++": "1", "-+": "-1/2", "--": "1/4", "+-": "-1"},
        "delta": "1/20",
    },
    "a parabola and a line": {"planes": ["x = 0"], "cells": {"-": "x^2", "+": "2 + x"}, "delta": "1/20", "eps": "1/16"},
    "three lines through a point, p = 1": {
        "planes": ["x1 = 1/4", "x1 + x2 = 1/2", "x1 - 2*x2 = -1/4"],
        "cells": {"+**": "1 - x2", "-+*": "x1", "otherwise": "-1"},
        "delta": "1/10",
        "p": 1,
    },
    "two jumps close together, p = 3/2": {
        "planes": ["x = 0", "x = 1/8"],
        "cells": {"--": "x", "+-": "2", "++": "-x"},
        "delta": "1/10",
        "p": "3/2",
    },
    "curved pieces in the plane": {
        "planes": ["x1 + 2*x2 = 1/3"],
        "cells": {"+": "x1*x2", "-": "cos(x1 - x2)"},
        "delta": "1/10",
        "eps": "1/20",
    },
    "parallel planes in space, p = 4": {
        "planes": ["x1 + x2 + x3 = 0", "x1 + x2 + x3 = 1/10", "x1 = x3"],
        "cells": {"**+": "x1 - x2", "**-": "1 + x3/2"},
        "delta": "1/8",
        "p": 4,
    },
}


@cache
def glued(problem: str, **settings: Any) -> Glued:
    return relu.glue(**{**PROBLEMS[problem], **settings})
