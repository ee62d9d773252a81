import numpy as np
import pytest

from verify import InputError, train
from verify.fourier import Structured, network_error

TEST_POINTS = np.linspace(-1, 1, 10_000)


def target_29(x):
    return np.where(x <= 0, 1 + x, 1 + np.cos(np.pi * x))


def points(count, seed=None):
    return np.linspace(-1, 1, count) if seed is None else np.random.default_rng(seed).uniform(-1, 1, count)


def noisy(y, size=1e-3):
    return y + np.random.default_rng(7).normal(0, size, len(y))


def errors_outside_gaps(trained, f, x, jumps=()):
    x = np.sort(x)
    t = np.linspace(x[0], x[-1], 30_011)
    t = t[~np.isin(np.searchsorted(x, t), np.searchsorted(x, jumps))]
    return trained.predict(t) - f(t)


def random_target(seed):
    random = np.random.default_rng(seed)
    jumps, shapes = np.sort(random.uniform(-1, 1, 1 + seed % 3)), random.normal(size=(4, 4))

    def f(x):
        level, size, frequency, growth = shapes[np.searchsorted(jumps, x)].T
        return 3 * level + size * np.sin(6 * frequency * x) + np.exp(growth * x)

    return f, jumps


def test_target_29_on_the_papers_test_points():
    x = points(7000)
    trained = train(x, target_29(x))
    assert np.mean((trained.network(TEST_POINTS) - target_29(TEST_POINTS)) ** 2) < 1e-24
    assert trained.held_out_mse < 1e-24
    (jump,) = trained.breaks
    assert (jump.lower, jump.upper, jump.kind) == (x[3499], x[3500], "jump")
    assert jump.size == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("noise", "mse", "largest"), [(0, 1e-20, 1e-9), (1e-3, 1e-7, 3e-3)])
def test_jumps_anywhere(seed, noise, mse, largest):
    (f, jumps), x = random_target(seed), points(7000, 100 + seed if seed % 2 else None)
    trained = train(x, noisy(f(x), noise))
    errors = errors_outside_gaps(trained, f, x, jumps)
    assert np.mean(errors**2) < mse and np.abs(errors).max() < largest
    assert all(found.lower < jump <= found.upper for found, jump in zip(trained.breaks, jumps, strict=True))
    if noise:
        assert trained.held_out_mse == pytest.approx(noise**2, rel=0.3)


@pytest.mark.parametrize("jumps", [(-0.9999, 0.9999), (0.1, 0.1011, 0.1025), (0.2, 0.21)])
def test_crowded_jumps_and_jumps_at_the_ends(jumps):
    x = points(7000)
    trained = train(x, np.sin(2 * x) + np.searchsorted(jumps, x))
    assert all(found.lower < jump <= found.upper for found, jump in zip(trained.breaks, jumps, strict=True))
    assert trained.train_mse < 1e-20


@pytest.mark.parametrize("order", [1, 2, 3])
def test_jumps_in_derivatives(order):
    def f(x):
        return np.maximum(x - 0.3, 0) ** order

    x = points(3000)
    trained = train(x, f(x))
    (found,) = trained.breaks
    assert found.order == order and found.lower <= 0.3 <= found.upper
    assert np.mean(errors_outside_gaps(trained, f, x, [0.3]) ** 2) < 1e-20


def test_a_kink_in_noise_gets_a_wider_interval():
    x = points(7000)
    (kink,) = train(x, noisy(np.abs(x - 0.2))).breaks
    assert kink.kind == "kink" and kink.lower < 0.2 < kink.upper
    assert 2 / 7000 < kink.upper - kink.lower < 0.02


@pytest.mark.parametrize(
    "f",
    [
        lambda x: np.tanh(30 * x),
        lambda x: np.tanh(400 * (x - 0.1)) + x,
        lambda x: np.arctan(200 * x),
        lambda x: np.exp(-((150 * x) ** 2)),
        lambda x: np.sqrt(x**2 + 1e-3),
    ],
)
def test_steep_smooth_functions_in_noise(f):
    x = points(7000)
    trained = train(x, noisy(f(x)))
    assert not trained.breaks and not trained.outliers
    assert np.mean(errors_outside_gaps(trained, f, x) ** 2) < 1e-7


def test_a_steep_smooth_function_is_resolved_between_the_samples():
    def f(x):
        return np.tanh(200 * (x + 0.4))

    x = points(7000)
    trained = train(x, f(x))
    assert not trained.breaks
    assert np.abs(errors_outside_gaps(trained, f, x)).max() < 1e-9


def test_a_sample_halfway_up_a_jump_is_fitted():
    x = points(201)
    x[100] = 0
    trained = train(x, np.sign(x) / 10 + x)
    assert [(found.lower, found.upper) for found in trained.breaks] == [(x[99], x[101])]
    assert trained.train_mse < 1e-15 and not trained.outliers


def test_an_outlier_is_reported_and_is_no_jump():
    x = points(2000)
    y = noisy(np.cos(3 * x))
    y[700] += 5
    trained = train(x, y)
    assert trained.outliers == (x[700],) and not trained.breaks
    assert trained.predict(x[700]) == pytest.approx(np.cos(3 * x[700]), abs=1e-3)


def test_rounded_values_are_no_staircase():
    x = points(7000)
    assert [found.kind for found in train(x, np.round(np.sin(2 * x) + (x > 0.3), 3)).breaks] == ["jump"]


def test_four_significant_digits_are_no_staircase():
    x = points(7000)
    assert not train(x, [float(f"{y:.4g}") for y in np.exp(-9 * x**2)]).breaks


def test_a_jump_among_thirty_uneven_noisy_samples():
    x = points(30, seed=0)
    (jump,) = train(x, noisy(target_29(x))).breaks
    assert jump.lower < 0 < jump.upper


def test_a_hole_in_noisy_samples_stays_calm():
    def f(x):
        return np.tanh(20 * x)

    x = points(5000, seed=1)
    x = x[np.abs(x + 0.5) > 0.1]
    trained = train(x, noisy(f(x)))
    assert not trained.breaks and np.abs(errors_outside_gaps(trained, f, x)).max() < 0.01


@pytest.mark.parametrize(("centre", "radius", "height"), [(1.7e9, 500, 1e6), (0, 1e-9, 1e-12), (-50, 3, 1)])
def test_any_range(centre, radius, height):
    x = centre + radius * points(1500, seed=2)
    trained = train(x, height * target_29((x - centre) / radius))
    (jump,) = trained.breaks
    assert jump.lower < centre < jump.upper and {jump.lower, jump.upper} <= set(x)
    assert trained.train_mse < 1e-22 * height**2
    stored = trained.network.enclose(repr(float(x[0])))
    assert float(stored.midpoint) == pytest.approx(trained.predict(x[0]), abs=1e-8 * height)


def test_order_and_repeats_do_not_matter():
    x = points(500)
    shuffled = np.random.default_rng(0).permutation(np.tile(x, 3))
    first, second = train(x, target_29(x)), train(shuffled, target_29(shuffled))
    assert first.breaks == second.breaks
    assert np.abs(first.predict(TEST_POINTS) - second.predict(TEST_POINTS)).max() < 1e-9


def test_the_true_error_is_that_of_the_gap_and_the_transition_is_calm():
    x = points(1000)
    trained = train(x, np.where(x < 0.3, np.exp(x), x))
    miss = abs(trained.breaks[0].place - 0.3) * (np.exp(0.3) - 0.3) ** 2
    error = network_error(trained.network, "exp(x) if x < 0.3 else x", digits=3)
    assert float(error.midpoint) ** 2 == pytest.approx(miss, rel=0.02)
    inside = trained.predict(trained.breaks[0].place + np.linspace(-2e-6, 2e-6, 4001))
    assert 0.3 - 0.1 < inside.min() < inside.max() < np.exp(0.3) + 0.1


def test_many_samples_are_condensed_without_loss():
    x = points(250_000, seed=3)
    trained = train(x, noisy(target_29(x)))
    assert np.mean(errors_outside_gaps(trained, target_29, x, [0]) ** 2) < 1e-9


@pytest.mark.parametrize("count", [4, 5, 9, 20])
def test_few_samples(count):
    x = points(count)
    assert np.abs(train(x, 1 + x / 2).predict(TEST_POINTS) - 1 - TEST_POINTS / 2).max() < 0.05


@pytest.mark.parametrize("level", [0, -3.5])
def test_constants(level):
    assert train(points(50), np.full(50, level)).predict(0.123) == pytest.approx(level, abs=1e-12)


def test_width_and_depth_are_limits():
    x = points(1000)
    trained = Structured(W=8, L=16).fit(x, target_29(x))
    assert trained.network.width <= 8 and trained.depth <= 16 and trained.train_mse < 1e-5
    with pytest.raises(InputError, match="give an L of at least"):
        Structured(L=3).fit(x, target_29(x))


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([0, 1, 2, 3], [0, 1, np.nan, 3], r"y\[2\] is nan"),
        ([0, 1, 2, 3], np.ma.array([0, 1, 2, 3], mask=[0, 1, 0, 0]), r"y\[1\] is masked"),
        ([0, 1, 2, 3], [0, 1, 2], "one y for each x"),
        ([0, 1], [0, 1], "at least 4"),
        ([1, 1, 1, 1], [0, 1, 2, 3], "different x"),
        (np.eye(4), [0, 1, 2, 3], "one column"),
        ([0, 1, 2, 3], [1j, 1, 2, 3], "real numbers"),
        (list("abcd"), [0, 1, 2, 3], "real numbers"),
        ([0, 1, 2, 3], [0, 1, 2, 1e200], "rescale"),
    ],
)
def test_bad_samples(x, y, message):
    with pytest.raises(InputError, match=message):
        train(x, y)
