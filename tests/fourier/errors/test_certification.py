from fractions import Fraction

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import Balls, NotReached, as_target, pi, precision
from verify.fourier import FourierNetwork, Layer, Neuron, construct, jump_matching_network, network_error, sign_network
from verify.fourier.errors.certification import Certifier
from verify.fourier.errors.narrow_runs import RepeatedNeuron

JUMPING = "1 + x if x <= 0 else 1 + cos(pi*x)"


@pytest.mark.parametrize(
    ("depth", "p", "true"),
    [(5, 1, "0.0513772236485981103232498745790"), (60, 2, "9.10317542508797761553013160166e-10")],
)
def test_the_sign_networks_reference_errors(depth, p, true):
    error = network_error(sign_network(depth), "sign(x)", p=p, digits=22)
    assert error.has_digits(22) and abs(error.midpoint / Fraction(true) - 1) < 1e-22


@pytest.mark.parametrize(("W", "L", "p", "on"), [(10, 11, 1, None), (300, 90, 2, None), (20, 30, "inf", "[-2, 2]")])
def test_a_stored_construction_has_the_constructions_error(W, L, p, on):
    construction = construct(JUMPING, m=3, W=W, L=L, on=on)
    stored, true = network_error(construction.network(45).rounded(45), JUMPING, p=p), construction.error(p=p)
    assert abs(stored.midpoint / true.midpoint - 1) < 1e-14


def random_network(rng, width, depth):
    def rows(frequency, amplitude):
        count = rng.integers(0, width + 1)
        return (rng.normal(size=(count, 3)) * [frequency, amplitude, amplitude] / [1, width, width]).round(3)

    later = [Layer.from_arrays(rows(8, 1) if rng.random() < 0.5 else (), rows(3, 0.6)) for _ in range(depth - 1)]
    return FourierNetwork([Layer.from_arrays([[2, 1, 0.5], *rows(8, 1)]), *later], (-0.5, 2))


@pytest.mark.parametrize("seed", range(18))
def test_a_coarse_model_contains_the_network_and_the_error_matches_quadrature(seed):
    rng = np.random.default_rng(seed)
    network, target = random_network(rng, [1, 2, 9][seed % 3], 5), as_target("sign(x - 1/sqrt(2))", "[-0.5, 2]")
    value_at = network.evaluator(Balls(200))
    with precision(64):
        model = Certifier(network, target).model(12)
    with precision(200):
        for segment in model.segments:
            for s in (segment.left, segment.centre + segment.half / 3, segment.right):
                exact = value_at(fmpq(3, 4) + fmpq(5, 4) * s)
                assert abs(exact - segment.poly(arb((s - segment.centre) / segment.half))) <= segment.remainder + 1e-40
    assert max(segment.remainder for segment in model.segments) < 0.1
    nodes, weights = np.polynomial.legendre.leggauss(20)
    edges = np.union1d(np.linspace(-0.5, 0.5**0.5, 800), np.linspace(0.5**0.5, 2, 800))
    x = edges[:-1, None] + np.diff(edges)[:, None] * (1 + nodes) / 2
    fourth = np.diff(edges) / 2 @ ((network(x) - np.sign(x - 0.5**0.5)) ** 4 @ weights)
    assert float(network_error(network, target, p=4, digits=10)) == pytest.approx(fourth**0.25, rel=1e-9)


decimals = st.integers(-400, 400).map(lambda n: n / 100)


@settings(max_examples=200)
@given(decimals, decimals, decimals, decimals, st.sampled_from([0, 1e-3, 0.3, 1, 5, 50]))
def test_a_steps_image_is_true_and_tight(w, a, b, low, length):
    step = RepeatedNeuron((arb(w), arb(a), arb(b)), 1)
    lower, upper = map(float, step.image(arb(low), arb(low + length)))
    y = np.linspace(low, low + length, 4000)
    values = y + a * np.sin(w * y) + b * np.cos(w * y)
    assert lower - 1e-12 <= values.min() and values.max() <= upper + 1e-12
    assert length > 5 or upper - lower <= np.ptp(values) + 1e-3


def test_a_spike_that_no_grid_sees_is_found():
    spike = Layer(previous=[Neuron(pi / 2, cosine=5)])  # 0 on both levels
    network = sign_network(80).extended(spike)
    assert np.abs(network(np.linspace(-1, 1, 10_000)) - np.sign(np.linspace(-1, 1, 10_000))).max() < 1e-14
    y = np.linspace(-1, 0, 10**6)
    assert float(network_error(network, "sign(x)", p="inf")) == pytest.approx(max(y + 5 * np.cos(np.pi * y / 2) + 1))


def test_an_exact_network_and_a_hopeless_one():
    assert network_error(FourierNetwork([Layer(x=[Neuron(3, sine=1)])]), "sin(3x)").upper < 1e-45
    with pytest.raises(NotReached, match="oscillates"):
        network_error(FourierNetwork([Layer(x=[Neuron("1e12", sine=1)])]), "x")


def test_matching_several_jumps_leaves_a_smooth_residual():
    target = as_target("floor(2x) * exp(x)")
    network = jump_matching_network(target, m=2, L=40)
    for place in (-0.5, 0, 0.5):
        x = place + np.array([-1e-3, 1e-3])
        assert np.abs(network(x) - target.sample(x)).max() < 1e-6
