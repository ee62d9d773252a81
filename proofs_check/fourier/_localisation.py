"""What the paper says about a network of Theorem 3: its count of neurons, and where its error lives."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import verify
from verify import Expr, FourierNetwork, Rational, as_expr, closed, enclosed, named, rational_value
from verify.fourier import Neuron


def printed_count(m: int, W: Expr | int, L: int) -> Expr:
    return named("N", as_expr(L) + 1 + W + 4 * (as_expr(m) + 1))


def complex_terms(neurons: Iterable[Neuron]) -> int:
    """A real neuron is two exponentials, unless it is constant."""
    return sum(1 if rational_value(unit.frequency) == 0 else 2 for unit in neurons)


def neuron_total(network: FourierNetwork) -> Expr:
    """Counted as the paper does, with the last layer in complex terms."""
    *hidden, final = network.layers
    return named(r"\text{neurons}", sum(len(layer.neurons) for layer in hidden) + complex_terms(final.neurons))


@cache
def error_beyond(approximation: Any, radius: Expr) -> Expr:
    """The largest error at this distance from the jump or more."""
    network, formula = approximation.network(), approximation.target.formula
    sides = [
        verify.error(formula, network=network, on=side, p="inf", digits=2)
        for side in (closed(-1, -radius), closed(radius, 1))
    ]
    larger = verify.enclose("max(a, b)", dict(zip("ab", sides, strict=True)), digits=2)
    name = "F" if approximation.theorem else "s"
    return enclosed(rf"\sup_{{|x| \ge {radius}}} |f - {name}|", larger)


def layer_widths(count: int, L: int) -> Expr:
    return Rational(count, 2**L)
