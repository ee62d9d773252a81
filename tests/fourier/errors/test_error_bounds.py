"""The enclosures at a few bits, where every remainder is large enough to be missed if it is dropped."""

from fractions import Fraction
from itertools import product

import pytest
from flint import acb, arb, arb_poly, arb_series, fmpq

from verify import Balls, as_target, pi, precision
from verify.fourier import FourierNetwork, Layer, Neuron, construct, sign_network
from verify.fourier.constructions.decomposition import Decomposition, Subtraction
from verify.fourier.constructions.sign_errors import _cubed, _gap_integral, _log_gap, _power_integral, _profile_integral
from verify.fourier.constructions.transition import gap_bound, transition
from verify.fourier.errors.certification import Certifier
from verify.fourier.errors.narrow_runs import RepeatedNeuron, _bounds, through_run
from verify.measure import Model, Segment


@pytest.fixture(autouse=True)
def working_precision():
    with precision(100):
        yield


def assert_models(found, function, left=-1):
    ends = [end for segment in found.segments for end in (segment.left, segment.right)]
    assert [left, *ends[1::2]] == [*ends[::2], 1]
    for segment, t in product(found.segments, (fmpq(-9999, 10000), fmpq(1, 7), fmpq(1))):
        with precision(300):
            assert not abs(segment.poly(arb(t)) - function(segment.centre + segment.half * t)) > segment.remainder


@pytest.mark.parametrize("bits", [1, 8, 30])
@pytest.mark.parametrize("depth", [1, 2, 9])
def test_the_layer_and_its_tail(depth, bits):
    network = sign_network(depth).evaluator(Balls(300))
    assert_models(transition(depth, bits).whole(), lambda x: 1 - network(x), left=0)


@pytest.mark.parametrize("start", [0.1, 0.9, 0.999])
@pytest.mark.parametrize("layers", [0, 1, 6])
def test_the_bound_on_the_gap(start, layers):
    with precision(12):
        bound = gap_bound(arb(start), layers)
    with precision(9000):
        y = arb(start)
        for _ in range(layers):
            y += y.sin_pi() / arb.pi()
        assert 1 - y <= bound


@pytest.mark.parametrize("bits", [2, 12])
@pytest.mark.parametrize("target", ["sign(x) + sin(x)", "9 sign(x) - 30|x|"])
def test_the_depth_term(target, bits):
    built = construct(target, m=2, W=2, L=7)
    shallow, deep = (construct(target, m=2, W=2, L=L).network(40).evaluator(Balls(300)) for L in (7, 90))
    found = Decomposition(Subtraction(built.target, 2, True), bits).depth(7).model
    assert_models(found, lambda x: deep(x or -fmpq(1, 2**70)) - shallow(x))


@pytest.mark.parametrize("p", [Fraction(1, 50), Fraction(1, 2)])
def test_small_exponents_at_a_few_bits(p):
    for depth in (1, 3, 9):
        true = _gap_integral(depth, p, arb(2) ** -40)
        assert all(_gap_integral(depth, p, arb(2) ** -bits).contains(true) for bits in (7, 12))
    true = _profile_integral(p, 24)
    assert all(_profile_integral(p, bits).contains(true) for bits in (8, 12))


@pytest.mark.parametrize("rate", [2**-30, 2**-12, 2**-4, 30])
def test_the_integral_of_a_power_with_any_number_of_terms(rate):
    found = _power_integral(lambda t: (t * t + t) * rate, fmpq(0), fmpq(1), Fraction(1, 2), arb(2) ** -22)
    assert found.overlaps(acb.integral(lambda t, _: ((t * t + t) * rate / 2).exp(), 0, 1).real)
    assert found.rad() < 2**-20


def test_the_logarithm_of_the_gap_covers_the_inputs_remainder():
    start = Segment(fmpq(0), fmpq(1), arb_poly([0.25]), arb(0.125))
    assert _log_gap(start, 0, arb_series([0], prec=1))[0].contains(arb(0.63).log())


def test_a_truncated_cubing_holds_in_every_coefficient():
    """The gap is tiny at the centre but rises steeply, so that its series' tail is far larger than its value's."""

    def cubed(bits):
        with precision(bits, 12):
            return _cubed(arb_series([-14, 12], prec=12), 1)

    assert all(coarse.overlaps(fine) for coarse, fine in zip(cubed(30).coeffs(), cubed(300).coeffs(), strict=True))


@pytest.mark.parametrize("tolerance", [0.5, 1e-3])
@pytest.mark.parametrize(
    ("inner", "remainder"), [([0, 1], 0), ([0.1, -0.2], 2**-6), ([0, 0.1, 1], 2**-6), ([0.1], 0.05)]
)
@pytest.mark.parametrize("wave", [(3, 1 / 3, 0), (-2, 0.5, 0.9), (30, 0.1, 0)])
def test_a_run_covers_the_furthest_inputs(wave, inner, remainder, tolerance):
    w, a, b = map(arb, wave)
    repeats = 1 if w > 9 else 4
    given = Model((Segment(fmpq(-1), fmpq(1), arb_poly(inner), arb(remainder)),))
    found = through_run([RepeatedNeuron((w, a, b), repeats)], given, arb(tolerance))
    for shift in {-remainder, remainder}:

        def output(s, shift=shift):
            y = arb_poly(inner)(arb(s)) + shift
            for _ in range(repeats):
                y += a * (w * y).sin() + b * (w * y).cos()
            return y

        assert_models(found, output)


def test_a_run_covers_the_radii_of_its_weights_and_its_input():
    lower, upper = RepeatedNeuron((arb(1), arb(0), arb(0, 0.25)), 1).image(arb(0), arb(0))
    assert lower <= -0.25 and upper >= 0.25
    lower, upper = _bounds(Segment(fmpq(0), fmpq(1), arb_poly([arb(0, 0.25), 1]), arb(0)))
    assert lower <= -1.25 and upper >= 1.25


def test_a_step_that_is_not_quite_increasing():
    step, reach = RepeatedNeuron((arb(1), -1 - arb(2) ** -31, arb(0)), 1), arb(2) ** -15
    for low, high in ((-2 * reach, arb(0)), (arb(0), 2 * reach)):
        (lower, upper), inside = step.image(low, high), step.image((low + high) / 2, (low + high) / 2)
        assert lower <= inside[0] and inside[1] <= upper


@pytest.mark.parametrize("bits", [1, 9, 60])
@pytest.mark.parametrize("detuning", [0, Fraction(1, 10**8), Fraction(1, 7)])
@pytest.mark.parametrize("amplitudes", [(1, 0), (0, 1)])
def test_harmonics_that_are_out_of_tune(amplitudes, detuning, bits):
    """A long series is summed by a transform, as if its frequencies were exact."""
    waves = [Neuron(detuning, *amplitudes)] * 128 + [Neuron(3 * pi, 1, 2)] * (detuning == 0)
    network = FourierNetwork([Layer(x=waves)], (1, 3))
    value_at = network.evaluator(Balls(300))
    assert_models(Certifier(network, as_target("1", "[1, 3]")).model(bits), lambda s: value_at(2 + s))
