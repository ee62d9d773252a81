"""What Figures 5 and 6 say about a network of Theorem 3: its count of neurons, and where its error lives."""

from functools import cache
from typing import Any

import verify
from verify import Expr, Rational, as_expr, closed, enclosed, named


def printed_count(m: int, W: Expr | int, L: int) -> Expr:
    return named("N", as_expr(L) + 1 + W + 4 * (as_expr(m) + 1))


def complex_terms(network: Any) -> Expr:
    """Counted as Section 5.2 does: in the last layer, a real neuron is two exponentials unless it is constant."""
    last = network.layers[-1].neurons
    return named(r"\text{neurons}", network.neurons + sum(neuron.frequency is not as_expr(0) for neuron in last))


@cache
def error_beyond(approximation: Any, radius: Expr) -> Expr:
    """The largest error at this distance from the jump or more."""
    network, formula = approximation.network(), approximation.target.formula
    sides = [
        verify.error(formula, network=network, on=side, p="inf", digits=2)
        for side in (closed(-1, -radius), closed(radius, 1))
    ]
    larger = verify.Enclosure(max(side.lower for side in sides), max(side.upper for side in sides))
    name = "F" if approximation.theorem else "s"
    return enclosed(rf"\sup_{{|x| \ge {verify.to_latex(radius)}}} |f - {name}|", larger)


def layer_widths(count: int, L: int) -> Expr:
    return Rational(count, 2**L)
