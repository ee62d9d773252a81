import numpy as np
import pytest

from verify import train
from verify.fourier.training.plateaus import is_staircase

X = np.linspace(0, 60, 1200)
T = np.linspace(-1, 1, 3000)


@pytest.mark.parametrize(
    "x",
    [
        np.repeat(np.linspace(0, 1, 50), 25),
        np.repeat(np.linspace(0, 1, 20), 100),
        np.tile(np.linspace(0, 1, 500), 2),
        np.random.default_rng(1).integers(0, 200, 900) / 200,
    ],
)
def test_repeats_count_towards_the_noise_and_the_held_out_error(x):
    y = np.sin(6 * x) + np.random.default_rng(0).normal(0, 0.1, len(x))
    trained = train(x, y)
    assert trained.noise == pytest.approx(0.1, rel=0.15) and trained.held_out_mse == pytest.approx(0.01, rel=0.3)
    assert train(x, y, method="sampling").noise == pytest.approx(0.1, rel=0.15)
    assert not trained.breaks and not trained.outliers


@pytest.mark.parametrize("y", [np.floor(X), np.cumsum(1 + np.sin(np.arange(61)) ** 2)[X.astype(int)]])
def test_every_step_of_a_long_staircase_is_a_jump(y):
    trained = train(X, y)
    assert [found.kind for found in trained.breaks] == ["jump"] * 60
    assert trained.train_mse < 1e-15 and not trained.remarks


@pytest.mark.parametrize(
    "y",
    [
        np.floor(X) ** 2,
        2.5 * np.floor(1.5 * X),
        np.searchsorted(np.cumsum(np.random.default_rng(0).uniform(0.3, 1.7, 70)), X) * 1.0,
        np.random.default_rng(0).normal(size=61).round(2)[X.astype(int)],
    ],
)
def test_other_staircases(y):
    assert is_staircase(X, y)


@pytest.mark.parametrize(
    ("y", "step"),
    [
        (np.sin(2 * T).round(2), "0.01"),
        (np.sin(6 * T).round(1), "0.1"),
        ((T / 2).round(2), "0.01"),
        ((40 * np.sin(2 * T)).round(), "1"),
        ((32 * np.tanh(2 * T)).round() / 32, "0.031"),
    ],
)
def test_a_rounded_curve_has_no_jumps_and_a_remark(y, step):
    trained = train(T, y)
    assert not trained.breaks and trained.neurons < 100
    assert trained.remarks == (f"Steps of about {step} in y were taken as rounding, not as jumps.",)
