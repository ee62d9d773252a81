import numpy as np
import pytest

from benchmarks.between_samples import CASES, sine
from verify import train
from verify.fourier.training.band import AllowedRange


def excess(trained, x, y):
    """How far the values leave the samples' range, as a share of it."""
    points = np.unique(x)
    values = trained.predict(points[:-1, None] + np.diff(points)[:, None] * np.linspace(0, 1, 51))
    return max(values.max() - y.max(), y.min() - values.min()) / np.ptp(y)


@pytest.mark.parametrize("method", ["structured", "sampling"])
@pytest.mark.parametrize(
    "name", ["29-noisy-60", "noisy-sine", "gapped-sine", "repeats", "log-noisy-decay", "uneven-square", "crowded-jumps"]
)
def test_default_settings_are_calm_and_accurate(name, method):
    outside, error = CASES[name].measured(method, seed=1)
    assert outside <= 0.25 and error < 1


@pytest.mark.parametrize("name", ["29-500", "29-gap-60", "log-logarithm"])
def test_a_deep_sampled_network_on_clean_samples(name):
    outside, error = CASES[name].measured("sampling", seed=2, W=24, L=12)
    assert outside <= 0.25 and error < 1


def test_the_sampler_takes_over_where_one_layer_cannot_follow():
    x = np.logspace(-3, 3, 60)
    trained = train(x, x / (1 + x), W=24, L=16)
    t = np.logspace(-3, 3, 3000)
    assert np.sqrt(np.mean((trained.predict(t) - t / (1 + t)) ** 2)) < 0.02
    assert excess(trained, x, x / (1 + x)) <= 0.25 and trained.held_out_mse < 1e-2
    assert "sampler" in trained.to_json()["remarks"][0]
    assert trained.network.width <= 24 and trained.depth <= 16


@pytest.mark.parametrize("method", ["structured", "sampling"])
@pytest.mark.parametrize(("W", "L"), [(1, 12), (3, 1), (5, 5), (30, 2)])
def test_any_shape_stays_in_the_band_on_hostile_samples(method, W, L):
    random = np.random.default_rng(W)
    x, y = random.normal(size=12) ** 3, 100 + random.normal(size=12)
    assert excess(train(x, y, method=method, W=W, L=L), x, y) <= 0.25


def test_confined_amplitudes_are_the_nearest_that_stay_in_the_band():
    rows = np.array([[1.0, 1.0], [0.0, 0.1]])
    amplitudes, values = AllowedRange(0, 1).confine(np.array([3.0, 1.0]), lambda: np.eye(2), rows.dot, rows.__getitem__)
    assert amplitudes == pytest.approx([1.575, -0.425]) and values[0] == pytest.approx(1.15)


@pytest.mark.parametrize("method", ["structured", "sampling"])
@pytest.mark.parametrize("kind", ["even", "growing", "spike"])
def test_noise_is_not_fitted(method, kind):
    x = np.linspace(0, 1, 200)
    noise = np.random.default_rng(3).normal(size=200) * (0.005 + 0.2 * x**2 if kind == "growing" else 0.05)
    trained = train(x, sine(x) + noise + 5 * (kind == "spike") * (x == x[70]), method=method)
    assert np.mean((trained.predict(x) - sine(x)) ** 2) < np.mean(noise**2) / 5
    assert trained.outliers == (x[70],) * (kind == "spike")


@pytest.mark.parametrize(
    ("f", "count"),
    [
        (np.abs, 200),
        (lambda x: np.abs(x - 0.3), 60),
        (lambda x: np.clip(2 * x, -1, 1), 24),
        (lambda x: np.exp(-3 * np.abs(x)), 50),
    ],
)
def test_a_kink_is_no_worse_than_linear_interpolation(f, count):
    x = np.linspace(-1, 1, count)
    trained = train(x, f(x))
    offsets = np.logspace(-9, -2, 2000)
    t = np.append(np.linspace(-1, 1, 5001), [found.place + np.r_[-offsets, offsets] for found in trained.breaks])
    assert np.abs(trained.predict(t) - f(t)).max() <= np.abs(np.interp(t, x, f(x)) - f(t)).max()
