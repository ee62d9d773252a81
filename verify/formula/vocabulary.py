"""The allow-list: every name that typed text may use, and the tree that it builds."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from inspect import Parameter, Signature
from typing import Any

from verify.formula.functions import Max, Min
from verify.kernel.operations import special
from verify.kernel.terms.building import (
    FALSE,
    TRUE,
    And,
    E,
    Eq,
    Implies,
    Ne,
    Not,
    Or,
    cos,
    cosh,
    erf,
    exp,
    floor,
    function,
    log,
    pi,
    sin,
    sinh,
    where,
)
from verify.kernel.terms.records import OPERATIONS, Operation, is_call
from verify.kernel.terms.tree import Expr, ExprLike, Node

CONSTANTS: dict[str, Node] = {"pi": pi, "Pi": pi, "PI": pi, "e": E, "E": E, "True": TRUE, "False": FALSE}
INFINITIES = ("oo", "inf", "infinity", "Inf", "Infinity", "infty")


def _heaviside(u: Expr, at_zero: ExprLike = Fraction(1, 2)) -> Expr:
    return where(u > 0, 1, where(u < 0, 0, at_zero))


def _spelled(records: Iterable[Operation]) -> dict[str, Callable[..., Expr]]:
    """Each function under each of its names, with a signature that tells the parser how many arguments it takes."""
    found: dict[str, Callable[..., Expr]] = {}
    for record in records:
        op, signature, _, spellings = record.name
        built: Any = function(op)
        places = range(len(signature.arguments))
        built.__signature__ = Signature([Parameter(f"u{place}", Parameter.POSITIONAL_ONLY) for place in places])
        found |= dict.fromkeys(map(str.lower, (op, *spellings)), built)
    return found


UNARY_FUNCTIONS = tuple(op for op, record in OPERATIONS.items() if is_call(op) and len(record.placeholders) == 1)

# These names are functions only before a bracket, and only if no variable is declared under them.
SPECIAL_FUNCTIONS = _spelled(special.RECORDS) | {"factorial": lambda u: special.gamma(u + 1)}
BINDER_FORMS = {
    "sum": "sum(term, k, a, b)",
    "integral": "integral(f, t, a, b)",
    "limit": "limit(term, n, oo)",
    "iterate": "iterate(step, y, start, n)",
}

# Looked up in lower case, so SymPy's Abs and Max and Mathematica's Sin all work.
FUNCTIONS: dict[str, Callable[..., Expr]] = {
    **_spelled(record for op, record in OPERATIONS.items() if is_call(op) and record not in special.RECORDS),
    "log": lambda u, base=None: log(u) if base is None else log(u) / log(base),
    "log2": lambda u: log(u) / log(2),
    "log10": lambda u: log(u) / log(10),
    "log1p": lambda u: log(1 + u),
    "expm1": lambda u: exp(u) - 1,
    "sec": lambda u: 1 / cos(u),
    "csc": lambda u: 1 / sin(u),
    "cot": lambda u: cos(u) / sin(u),
    "sech": lambda u: 1 / cosh(u),
    "csch": lambda u: 1 / sinh(u),
    "coth": lambda u: cosh(u) / sinh(u),
    "erfc": lambda u: 1 - erf(u),
    "min": lambda u, v, *rest: Min(u, v, *rest),
    "max": lambda u, v, *rest: Max(u, v, *rest),
    "relu": lambda u: Max(u, 0),
    "clip": lambda u, low, high: Min(Max(u, low), high),
    "heaviside": _heaviside,
    "frac": lambda u: u - floor(u),
    "mod": lambda u, v: u - v * floor(u / v),
    "pow": lambda u, v: u**v,
    "rational": lambda u, v: u / v,
}
RELATION_FUNCTIONS: dict[str, Callable[..., Node]] = {"Eq": Eq, "Ne": Ne}
CONNECTIVE_FUNCTIONS: dict[str, Callable[..., Node]] = {"And": And, "Or": Or, "Not": Not, "Implies": Implies}


def is_reserved(name: str) -> bool:
    """Whether no variable may have this name."""
    return name in ("pi", "E", "True", "False", *INFINITIES) or name in FUNCTIONS
