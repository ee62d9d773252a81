"""Closed forms for points that matter: by solving simple equations, or by recognising digits."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from flint import arb, fmpz_mat

from verify import formula as f
from verify.arithmetic import precision
from verify.arithmetic.factors import coefficients, factor
from verify.formula import ONE, ZERO, Expr, number, postorder
from verify.kernel.algebra import simplify
from verify.kernel.numbers.ranges import fraction_of
from verify.kernel.terms.domains import Box
from verify.kernel.terms.records import OPERATIONS, UNKNOWN
from verify.prover.boxes.points import simplest_between, value_at

Shape = tuple[Callable[[arb], arb], Callable[[Expr], Expr]]  # a map that may make a point rational, and its inverse


def _signed_power(degree: int) -> Shape:
    def root(ratio: Expr) -> Expr:
        size = number(abs(ratio.payload)) ** Fraction(1, degree)
        return size if ratio.payload >= 0 else -size

    return lambda v: math.prod([abs(v)] * (degree - 1), start=v), root


_SHAPES: list[Shape] = [
    (lambda v: v, lambda r: r),
    (lambda v: v / arb.pi(), lambda r: r * f.pi),
    *map(_signed_power, range(2, 7)),
    (arb.log, f.exp),
    (arb.exp, f.log),
    (lambda v: v * arb.pi(), lambda r: r / f.pi),
    (lambda v: v / arb.const_e(), lambda r: r * f.E),
    (lambda v: v.acos() / arb.pi(), lambda r: f.cos(r * f.pi)),
    (lambda v: v.atan() / arb.pi(), lambda r: f.tan(r * f.pi)),
    (lambda v: v * v / arb.pi(), lambda r: f.sqrt(r * f.pi)),
]
# Angles, up to their sign and a multiple of pi.
_ANGLES: list[Shape] = [
    (arb.tan, f.atan),
    (arb.sin, f.asin),
    (arb.cos, f.acos),
    (lambda v: v.tan() * v.tan(), lambda r: f.atan(f.sqrt(r))),
]


def solutions(expr: Expr, name: str, target: Expr = ZERO) -> Iterator[Expr]:
    """Formulas for the variable that may make ``expr`` equal to the target."""
    if expr.op == "variable":
        yield target
        return
    inside = [arg for arg in expr.args if name in arg.variables]
    inverse = OPERATIONS[expr.op].laws.inverse if expr.op in OPERATIONS else UNKNOWN
    if len(inside) == 1 and inverse is not UNKNOWN:
        yield from solutions(inside[0], name, inverse(target)[0])
    elif len(inside) == 1 and expr.op in ("add", "sub", "mul", "div", "pow"):
        (a, b), first = expr.args, inside[0] is expr.args[0]
        other = b if first else a
        moved = {
            "add": target - other,
            "sub": target + b if first else a - target,
            "mul": target / other,
            "div": target * b if first else a / target,
            "pow": target ** (1 / b) if first else f.log(target) / f.log(a),
        }[expr.op]
        yield from solutions(inside[0], name, moved)
        if expr.op == "pow" and b.op == "number" and b.payload % 2 == 0:
            yield from solutions(inside[0], name, -moved)
    elif inside and (parts := coefficients(expr - target, name)) is not None:
        if len(parts) == 2:
            yield -parts[0] / parts[1]
        elif len(parts) == 3:
            root = f.sqrt(parts[1] ** 2 - 4 * parts[2] * parts[0])
            yield from ((side * root - parts[1]) / (2 * parts[2]) for side in (1, -1))


def landmarks(expr: Expr, name: str) -> list[Expr]:
    """The constants at which some small part of the formula vanishes."""
    sums = [node for node in postorder(expr) if node.op in ("add", "sub") and node.variables == {name}]
    small = [node for node in sums if sum(name in part.variables for part in postorder(node)) <= 6]
    found = (root for node in small[:40] for root in solutions(node, name))
    return list(dict.fromkeys(simplify(root) for root in found if value_at(root, {}, 256) is not None))


def zeros(expr: Expr, name: str, box: Box | None = None) -> Iterator[Expr]:
    """Formulas for the variable that may make the formula, or one of its factors, vanish."""
    yield from solutions(expr, name)
    for rewrite in (False, True):
        for base, power in factor(expr, box, rewrite=rewrite)[1]:
            if power > 0 and name in base.variables:
                yield from solutions(base, name)


def suggested_points(expr: Expr, name: str) -> list[Expr]:
    """Landmarks, the constants in a smooth formula, and the stationary points that can be solved for."""
    constants = [node for node in postorder(expr) if not node.variables and node.op != "number"]
    return [
        *landmarks(expr, name),
        *constants,
        *(-node for node in constants),
        *zeros(f.formal_derivative(expr, name), name),
    ]


def closed_forms(lower: Fraction, upper: Fraction) -> Iterator[Expr]:
    """Constants in a narrow interval that are too simple to be there by chance."""
    sharpness = max(0, (upper - lower).denominator.bit_length() - (upper - lower).numerator.bit_length())
    with precision(2 * sharpness + 128):
        span = (arb(lower.numerator) / lower.denominator).union(arb(upper.numerator) / upper.denominator)
        for forward, back in _SHAPES:
            if (ratio := _recognised(forward(span))) is not None:
                yield simplify(back(ratio))
        for forward, inverse in _ANGLES:
            ratio = _recognised(forward(span))
            for angle in () if ratio is None else (inverse(ratio), -inverse(ratio)):
                value = value_at(angle, {}, 2 * sharpness + 64)
                if value is not None and (turns := _recognised((span - value) / arb.pi())) is not None:
                    yield simplify(angle + turns * f.pi)
        if sharpness >= 36:
            yield from _from_relations(span.mid(), sharpness)


def _recognised(span: arb) -> Expr | None:
    if not span.is_finite() or not abs(span) < 2**64 or not span.rad() > arb(2) ** -20000:
        return None
    lower, upper = fraction_of(span.lower()), fraction_of(span.upper())
    ratio = simplest_between(lower, upper)
    return number(ratio) if ratio.denominator**2 * (upper - lower) < Fraction(1, 8) else None


def _relation(values: list[arb], sharpness: int) -> list[int] | None:
    """Small whole numbers that combine the values to nearly zero."""
    rows = [
        [*(int(i == j) for j in range(len(values))), int(fraction_of(value) * 2**sharpness)]
        for i, value in enumerate(values)
    ]
    first = [int(entry) for entry in fmpz_mat(rows).lll().tolist()[0][:-1]]
    return first if max(map(abs, first)) ** len(values) < 2 ** (sharpness - 10) and first[0] else None


def _from_relations(value: arb, sharpness: int) -> Iterator[Expr]:
    if (found := _relation([value * value, value, arb(1)], sharpness)) and (
        gap := found[1] ** 2 - 4 * found[0] * found[2]
    ) > 0:
        yield from ((side * f.sqrt(gap) - found[1]) / number(2 * found[0]) for side in (ONE, -ONE))
    for constant, ball in ((f.pi, arb.pi()), (f.E, arb.const_e()), (f.log(2), arb.const_log2())):
        if found := _relation([value, ball, arb(1)], sharpness):
            yield simplify(-(found[1] * constant + found[2]) / found[0])
