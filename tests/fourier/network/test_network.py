import dataclasses
import pickle
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import Balls, Doubles, Enclosure, InputError, Multiprecision, NotReached, Series, evaluate, pi, variable
from verify.fourier import FourierNetwork, Layer, Neuron, first_layer, phi, sign_network, values_at
from verify.fourier.network.rescaling import rescaled

mp = mpmath.mp.clone()
mp.dps = 120

weights = st.integers(-300, 300).map(lambda n: Fraction(n, 100))
branches = st.lists(st.tuples(weights, weights, weights), max_size=3)
tables = st.tuples(branches, st.lists(st.tuples(branches, branches), max_size=3)).map(lambda t: [(t[0], []), *t[1]])


def network_of(table):
    return FourierNetwork(Layer.from_arrays(*layer) for layer in table)


def complex_form(table, x):
    """The paper's first definition, with c = b - ia."""

    def branch(rows, t):
        real = [[mp.mpf(v.numerator) / v.denominator for v in row] for row in rows]
        return sum((mp.mpc(b, -a) * mp.expj(w * t)).real for w, a, b in real)

    y = mp.mpf(0)
    for on_x, on_previous in table:
        y += branch(on_x, mp.mpf(x.numerator) / x.denominator) + branch(on_previous, y)
    return y


@settings(max_examples=60)
@given(tables, weights)
def test_every_arithmetic_gives_the_complex_form(table, x):
    network, true = network_of(table), complex_form(table, x)
    enclosure = Enclosure.from_arb(network.evaluate(x, Balls(200)))
    assert abs(enclosure.midpoint - Fraction(str(true))) <= enclosure.width + Fraction(1, 10**100)
    assert enclosure.width < 1e-45
    assert abs(true - network.evaluate(x, Multiprecision(50))) < 1e-40
    assert network(float(x)) == pytest.approx(float(true), abs=1e-10)
    assert evaluate(network.formula(x), Doubles()) == pytest.approx(float(true), abs=1e-10)


@settings(max_examples=40)
@given(tables, weights, st.integers(1, 40))
def test_printed_values_are_correctly_rounded(table, x, digits):
    (text,) = values_at(FourierNetwork(network_of(table).layers, (-abs(x) - 1, abs(x) + 1)), [x], digits=digits)
    true = complex_form(table, x)
    unit = mp.mpf(10) ** (Decimal(text).adjusted() - digits + 1) if Decimal(text) else 0
    assert abs(mp.mpf(text) - true) <= unit / 2 + mp.mpf(10) ** -100


def test_a_value_that_cancels_is_a_bound_and_an_uncertain_one_is_refused():
    cancelling = FourierNetwork([Layer(x=[Neuron(1, sine=1), Neuron(1, sine=-1)])])
    assert values_at(cancelling, ["1/3"], digits=5) == ["0e-1005"]
    rough = FourierNetwork([Layer(x=[Neuron(1, sine=Enclosure(Fraction(1), Fraction(101, 100)))])])
    with pytest.raises(NotReached, match="too uncertain"):
        values_at(rough, [1], digits=5)


def test_a_point_deep_inside_the_transition_keeps_its_digits():
    y = mp.sin(mp.pi / 2 * mp.mpf(2) ** -299)
    for _ in range(299):
        y += mp.sin(mp.pi * y) / mp.pi
    assert values_at(sign_network(300), ["2^-299"], digits=40) == [mp.nstr(y, 40, strip_zeros=False)]
    assert sign_network(300).enclose("2^-299", digits=40).has_digits(40)


@pytest.mark.parametrize("point", ["x", "1/0", "sqrt(-1)", "", "nan"])
def test_a_point_must_be_a_real_number(point):
    with pytest.raises(InputError):
        values_at(sign_network(2), [point])


def test_the_sign_network_is_the_iteration_of_phi():
    x, network = variable("x"), sign_network(3)
    assert network.formula(x) is phi(phi(first_layer(x)))
    assert (network.depth, network.width, network.neurons, network.parameters) == (3, 1, 3, 6)
    taylor = Series(64, order=1)
    assert float(sign_network(12).evaluate(taylor.variable(0), taylor)[1]) == pytest.approx(np.pi * 2**10)


def test_a_network_is_an_immutable_value():
    network = sign_network(4)
    network(0.5)
    assert pickle.loads(pickle.dumps(network)) == network == network.extended(*network.layers[1:]).truncated(4)
    assert hash(network) == hash(sign_network(4))
    with pytest.raises(dataclasses.FrozenInstanceError):
        network.layers = ()


@pytest.mark.parametrize(
    "make",
    [
        lambda: FourierNetwork([]),
        lambda: FourierNetwork([Layer(previous=[Neuron(1, 1)])]),
        lambda: Layer(x=[(1, 2, 3)]),
        lambda: Neuron(variable("x")),
        lambda: Neuron(float("nan")),
        lambda: Neuron("1e301"),
        lambda: sign_network(0),
        lambda: sign_network(2)([1j]),
        lambda: sign_network(2)("one"),
    ],
)
def test_bad_arguments_are_refused(make):
    with pytest.raises(InputError):
        make()


def wide_network():
    rng = np.random.default_rng(1)
    series = [Neuron(k * pi, *(rng.normal(size=2) / (1 + k) ** 2)) for k in range(321)]
    inner = [Neuron(rng.uniform(-9, 9), *rng.normal(size=2)) for _ in range(12)]
    return sign_network(60).extended(Layer(x=[Neuron(1, sine=1)]), Layer(series, inner))


def test_many_points_agree_with_mpmath_in_bounded_memory():
    network, rng = wide_network(), np.random.default_rng(2)
    x = np.concatenate([[-1, 0, 1], 2.0 ** -np.arange(1, 70, 6), rng.uniform(-1, 1, 200_000)])
    tracemalloc.start()
    values = network(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    precise = network.evaluator(Multiprecision(30))
    assert max(abs(precise(Fraction(point)) - value) for point, value in zip(x[:30], values, strict=False)) < 1e-13
    assert peak < 15 * x.nbytes


def test_shapes_are_kept_and_a_bad_point_spoils_only_itself():
    network, x = wide_network(), np.linspace(-1, 1, 30_000)
    assert network(x.reshape(3, -1, 2)).shape == (3, 5000, 2)
    assert network([]).shape == (0,)
    for stray in (np.nan, np.inf, 1e200):
        assert network(np.append(x[::10], stray))[:-1] == pytest.approx(network(x)[::10], abs=1e-13)


@settings(max_examples=25)
@given(tables, weights)
def test_rescaling_is_a_change_of_variable(table, s):
    moved = rescaled(network_of(table), (10**6, 10**6 + 4), scale=7, digits=50)
    assert abs(moved.evaluate(10**6 + 2 + 2 * s, Multiprecision(60)) - 7 * complex_form(table, s)) < 1e-30
