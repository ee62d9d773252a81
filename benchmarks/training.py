"""Both training methods against a plain NumPy sampler, on the three experiments of Section 5.3."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np

from benchmarks.plain_sampler import plain_sampler
from benchmarks.timing import Comparison, command_seconds, cpu_seconds
from verify import as_target, train
from verify.fourier import FourierNetwork

PEER = "plain NumPy sampler"
JUMP = "1 + x if x <= 0 else 1 + cos(pi*x)"
TEST_POINTS = np.linspace(-1, 1, 10_000)

# name, target, samples, W, L, seeds, and the peer's settings
EXPERIMENTS = (
    ("smooth", "exp(-x^2/2)*cos(8*x) + x", 5_000, 41, 1, 5, {"ridge": 1e-13, "strides": (5.76, 5.76), "steps": 100}),
    ("sign", "sign(x)", 7_000, 2, 17, 5, {"ridge": 1e-12, "strides": (5.76, 5.76), "steps": 100}),
    ("(29)", JUMP, 7_000, 40, 40, 1, {"ridge": 1e-8, "strides": (100, 2), "steps": 20}),
)


def comparisons() -> Iterator[Comparison]:
    for name, f, count, W, L, seeds, settings in EXPERIMENTS:
        x = np.linspace(-1, 1, count)
        y = as_target(f).sample(x)
        theirs, their_error = _runs(partial(plain_sampler, x, y, W=W, L=L, **settings), f, seeds)
        ours, error = _runs(partial(_network, x, y, method="sampling", W=W, L=L), f, max(seeds, 3))
        job = f"sampler, {name}, W = {W}, L = {L} (test MSE {error:.0e}, peer {their_error:.0e})"
        yield Comparison(job, PEER, ours, theirs, 10)
        if f == JUMP:
            ours, error = _runs(partial(_network, x, y), f, 3)
            yield Comparison(
                f"structured, {name} (test MSE {error:.0e}, peer {their_error:.0e})", PEER, ours, theirs, 200
            )
    yield from _a_million_samples()


def _network(x: np.ndarray, y: np.ndarray, **options: object) -> FourierNetwork:
    return train(x, y, **options).network  # type: ignore[arg-type]


def _runs(fit: Callable[..., FourierNetwork], f: str, seeds: int) -> tuple[float, float]:
    """The mean time and the median test MSE."""
    networks: list[FourierNetwork] = []
    times = [cpu_seconds(lambda: networks.append(fit(seed=len(networks)))) for _ in range(seeds)]
    wanted = as_target(f).sample(TEST_POINTS)
    return mean(times), median(float(np.mean((network(TEST_POINTS) - wanted) ** 2)) for network in networks)


def _a_million_samples() -> Iterator[Comparison]:
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 10**6)
    y = np.sin(3 * x) + np.floor(x / 3) + random.normal(0, 1e-3, len(x))
    yield Comparison(
        "structured, a million noisy samples with three jumps", None, cpu_seconds(lambda: train(x, y)), target=20
    )
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "samples.csv")
        np.savetxt(data, np.column_stack([x, y]), delimiter=",", header="x,y", comments="")
        seconds = command_seconds(["train", str(data), "--out", str(Path(folder, "network.json"))])
    yield Comparison("verify train on those, as a 50 MB CSV file", None, seconds, target=20)
