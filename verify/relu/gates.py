"""The note's building blocks, each written once in ReLUs.

They take numbers, formulas or a circuit's signals, so the expression that a claim proves things about is the one
that becomes the weights.

>>> from verify.formula import variable
>>> ramp(Fraction(1, 3)), ramp(variable("t"))
(Fraction(1, 3), 1 - max(1 - max(t, 0), 0))
"""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from numbers import Real
from typing import TYPE_CHECKING, Any

from verify.formula import Expr, Max
from verify.relu.circuit import Signal
from verify.relu.geometry.polytopes import Affine
from verify.relu.geometry.surds import as_fraction
from verify.typed import typed

if TYPE_CHECKING:
    Value = Any  # an operation on two of one type gives that type, which a union cannot say
else:
    Value = Real | Expr | Signal
HALF = Fraction(1, 2)


@typed
def relu(t: Value) -> Value:
    if isinstance(t, Signal):
        return t.relu()
    return Max(t, 0) if isinstance(t, Expr) else max(t, 0)


@typed
def ramp(t: Value) -> Value:
    """clip(t, 0, 1). Unlike relu(t) - relu(t - 1), this does not cancel in doubles when t is huge."""
    return 1 - relu(1 - relu(t))


@typed
def clip(t: Value, limit: Value) -> Value:
    """t, held between -limit and limit."""
    return limit - relu(2 * limit - relu(t + limit))


@typed
def minimum(u: Value, v: Value) -> Value:
    return u - relu(u - v)


@typed
def tooth(t: Value) -> Value:
    """The tent map of [0, 1]."""
    return 2 * relu(t) - 4 * relu(t - HALF)


@typed
def sharpen(estimate: Value, wave: Value, weight: Value) -> tuple[Value, Value]:
    """One layer of the squaring network. The estimate is never negative, so its ReLU only carries it along."""
    finer = tooth(wave)
    return relu(estimate) - finer * weight, finer


@typed
def square(t: Value, teeth: int) -> Value:
    """The interpolant of t^2 at the multiples of 2^-teeth in [0, 1]: too large by at most `product_error`."""
    estimate = wave = t
    for step in range(1, teeth + 1):
        estimate, wave = sharpen(estimate, wave, Fraction(1, 4**step))
    return estimate


@typed
def multiply(u: Value, v: Value, teeth: int) -> Value:
    """u*v on [-1, 1]^2, within `product_error`. It is exact where a factor is 0 or 1.

    >>> multiply(Fraction(1, 3), Fraction(1, 2), 3), multiply(1, Fraction(1, 7), 3)
    (Fraction(1, 6), Fraction(1, 7))
    """
    plus, minus = ((relu(t) + relu(-t)) * HALF for t in (u + v, u - v))
    return square(plus, teeth) - square(minus, teeth)


@typed
def product_error(teeth: int) -> Fraction:
    return Fraction(1, 4 ** (teeth + 1))


def in_pairs(combine: Callable[[Value, Value], Value], values: Sequence[Value]) -> Value:
    """A balanced tree, for the least depth."""
    middle = (len(values) + 1) // 2
    if len(values) == 1:
        return values[0]
    return combine(in_pairs(combine, values[:middle]), in_pairs(combine, values[middle:]))


def total(values: Sequence[Value]) -> Value:
    return in_pairs(operator.add, values)


def affine(function: Affine, inputs: Sequence[Value]) -> Value:
    terms = [x if a == 1 else as_fraction(a) * x for a, x in zip(function.gradient, inputs, strict=True) if a]
    return total([*terms, as_fraction(function.constant)] if function.constant or not terms else terms)


def hat(offsets: Sequence[Value]) -> Value:
    """1 at the origin, 0 at the other whole points, and affine on each simplex of Kuhn's triangulation."""
    rise, fall = (reduce(lambda a, b: a + relu(b - a), [relu(sign * t) for t in offsets]) for sign in (1, -1))
    return relu(1 - rise - fall)


def gated_by_product(gates: Sequence[Value], g: Value, limit: Fraction, teeth: int) -> Value:
    """The note's term G*g, with g clipped to the limit, within len(gates) * limit * `product_error`."""
    times = partial(multiply, teeth=teeth)
    return limit * times(in_pairs(times, gates), clip(g, limit) * (1 / limit)) if gates else clip(g, limit)


@typed
def gated_by_minimum(gates: Sequence[Value], g: Value, limit: Value) -> Value:
    """The exact variant: g clipped to the limit times the least of the gates."""
    return clip(g, limit * in_pairs(minimum, gates) if gates else limit)
