"""Evaluating, building and certifying Fourier networks."""

from collections.abc import Iterator
from itertools import pairwise

import mpmath
import numpy as np

from benchmarks.timing import Comparison, command_seconds, cpu_seconds
from verify import FourierNetwork, Multiprecision, build
from verify.fourier import construct, network_error
from verify.fourier.network.doubles import Array, weight_rows

JUMPING = "1 + x if x <= 0 else 1 + cos(pi*x)"
BUILDS = {
    "one jump": (JUMPING, "[-1, 1]", 10),
    "three jumps": ("sign(cos(3*x)) * exp(x) + x", "[0, 3]", 10),
    "ten jumps": ("sign(sin(11*x)) * exp(x)", "[0.1, 3]", None),
}


def direct_sum(network: FourierNetwork, x: Array) -> Array:
    """One NumPy sine or cosine for each amplitude that is not 0."""
    output = np.zeros_like(x)
    for layer in network.layers:
        added = np.zeros_like(x)
        for t, neurons in ((x, layer.x), (output, layer.previous)):
            for frequency, sine, cosine in weight_rows(neurons):
                for amplitude, wave in ((sine, np.sin), (cosine, np.cos)):
                    if amplitude:
                        added += amplitude * wave(frequency * t)
        output = output + added
    return output


def graded_quadrature(network: FourierNetwork) -> float:
    """The L2 error for JUMPING, uncertified: Gauss-Legendre on panels that are told where the transition is."""
    arithmetic = Multiprecision(32)
    mp, value_at = arithmetic.context, network.evaluator(arithmetic)
    rule = mpmath.calculus.quadrature.GaussLegendre(mp).calc_nodes(4, mp.prec)
    edges = [mp.mpf(0), *(mp.mpf(2) ** -k for k in range(68, 58, -1)), mp.mpf(1) / 2, mp.mpf(1)]
    total = 0
    for low, high in pairwise(edges):
        for node, weight in rule:
            x = low + (high - low) * (1 + node) / 2
            errors = value_at(-x) - (1 - x), value_at(x) - (1 + mp.cospi(x))
            total += weight * (high - low) / 2 * (errors[0] ** 2 + errors[1] ** 2)
    return float(mp.sqrt(total))


def comparisons() -> Iterator[Comparison]:
    network = construct(JUMPING, m=4, W=640, L=60).network()
    for count, repeats, target in ((1_000_000, 1, 10), (1_000, 5, 2)):
        x = np.random.default_rng(0).uniform(-1, 1, count)
        yield Comparison(
            f"evaluate W = 640, L = 60 at {count:,} points in doubles",
            "direct NumPy sum",
            cpu_seconds(lambda x=x: network(x), repeats=repeats),
            cpu_seconds(lambda x=x: direct_sum(network, x), repeats=repeats),
            target,
        )
    built = build(JUMPING, tol=1e-10).network
    yield Comparison(
        "L2 error of a built network, 15 digits",
        "graded Gauss-Legendre in mpmath, uncertified",
        cpu_seconds(lambda: network_error(built, JUMPING)),
        cpu_seconds(lambda: graded_quadrature(built)),
        2,
    )
    for name, (formula, interval, seconds) in BUILDS.items():
        arguments = ["build", formula, "--on", interval, "--tol", "1e-8"]
        yield Comparison(f"verify build --tol 1e-8, {name}", None, command_seconds(arguments), target=seconds)
