import numpy as np
import pytest

from verify import InputError, train
from verify.fourier import Sampling
from verify.fourier.training.band import AllowedRange
from verify.fourier.training.condensing import condensed
from verify.fourier.training.metropolis import fit_block, waves
from verify.fourier.training.samples import Samples

X = np.linspace(-1, 1, 7000)


def test_sign_reaches_machine_precision_by_depth_17():
    runs = [train(X, np.sign(X), method="sampling", W=2, L=17, seed=seed) for seed in range(10)]
    assert sum(np.mean((run.network(X) - np.sign(X)) ** 2) <= 1e-15 for run in runs) >= 9


def test_one_wide_layer_on_a_smooth_function():
    y = np.exp(-(X**2) / 2) * np.cos(8 * X) + X
    assert np.median([Sampling(W=41, L=1, seed=seed).fit(X, y).train_mse for seed in range(5)]) < 1e-13


def test_the_history_is_that_of_the_network_in_the_samples_units():
    x = np.repeat(np.linspace(20, 50, 600), 2)
    y = 100 * np.abs(x - 30) + np.tile([-1, 1], 600)
    calls = []
    trained = Sampling(W=3, L=4).fit(x, y, progress=lambda *step: calls.append(step))
    errors = [np.mean((trained.network.truncated(depth)(x) - y) ** 2) for depth in range(1, 5)]
    assert trained.history == pytest.approx(errors, rel=1e-4)
    assert errors == sorted(errors, reverse=True) and trained.train_mse == pytest.approx(errors[-1], rel=1e-4)
    assert calls == [(1, 4), (2, 4), (3, 4), (4, 4)]
    assert [(len(layer.x), len(layer.previous)) for layer in trained.network.layers] == [(3, 0), *[(3, 3)] * 3]


def test_the_seed_decides_the_network():
    first, again, other = (Sampling(W=2, L=2, seed=seed).fit(X, np.abs(X)).network for seed in (1, 1, 2))
    assert first == again != other


def test_waves_are_sines_and_cosines():
    frequencies, t = np.array([0, np.pi, -700.3]), np.linspace(-1, 1, 101)
    angles = np.outer(frequencies, t)
    assert np.abs(waves(frequencies, t, np.ones(101)) - np.stack([np.sin(angles), np.cos(angles)], 1)).max() < 1e-15


def test_a_block_in_chunks_is_the_ridge_solution():
    x = np.linspace(-1, 1, 20_000)
    design = np.column_stack([np.sin(2 * x), np.cos(2 * x)])
    wanted = np.linalg.solve(design.T @ design / len(x) + 0.1 * np.eye(2), design.T @ np.exp(x) / len(x))
    rows, output = fit_block(
        np.array([[2.0]]), x[None], 0 * x, np.exp(x), 1 + 0 * x, ridge=0.1, band=AllowedRange(-9, 9)
    )
    assert rows.ravel() == pytest.approx([2, *wanted]) and output == pytest.approx(design @ wanted)


def test_condensed_samples_pose_the_same_problem():
    random = np.random.default_rng(0)
    samples = Samples.merged(random.uniform(-1, 1, 20_000) ** 3, random.normal(size=20_000))
    nodes, lost = condensed(samples, np.array([0.2]))
    assert len(nodes) == 48
    misfits = [np.sum(it.weight * (it.y - np.sin(5 * it.x) * (it.x > 0.2)) ** 2) for it in (samples, nodes)]
    assert misfits[0] == pytest.approx(misfits[1] + lost, rel=1e-12)


@pytest.mark.parametrize("options", [{"W": 0}, {"W": 10**6}, {"L": 0}, {"seed": -1}, {"ridge": 0}, {"steps": 0}])
def test_bad_settings(options):
    with pytest.raises(InputError):
        Sampling(**options)


def test_an_unknown_method():
    with pytest.raises(InputError, match="structured or sampling"):
        train(X, X, method="adam")
