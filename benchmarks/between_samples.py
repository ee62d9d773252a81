"""How both training methods behave between their samples.

    python -m benchmarks.between_samples [SEEDS [METHODS [NAME...]]]

On a grid 50 times finer than the samples, a network has to stay in their range widened by a quarter. Away from jumps
and holes its RMS error has to be under twice the noise or 1% of the range, whichever is larger.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from verify import train

FINENESS = 50
CLEAR_GAPS, CLEAR_SHARE = 2, 0.005  # "away" is two gaps from a jump, and this share of the interval


@dataclass(frozen=True)
class Case:
    x: np.ndarray
    f: Callable[[np.ndarray], np.ndarray]
    noise: float = 0
    jumps: tuple[float, ...] = ()
    hole: float = np.inf  # a wider gap is a hole

    def measured(self, method: str, seed: int, **shape: int) -> tuple[float, float]:
        """How far the values leave the range, as a share of it, and the RMS error over the error allowed."""
        y = self.f(self.x) + np.random.default_rng(seed).normal(0, self.noise, len(self.x))
        points = np.unique(self.x)
        gaps = np.diff(points)
        t = points[:-1, None] + gaps[:, None] * np.linspace(0, 1, FINENESS + 1)
        values = train(self.x, y, method=method, seed=seed, **shape).predict(t)
        away = gaps < self.hole
        for jump in self.jumps:
            away &= np.abs(t - jump).min(axis=1) > np.maximum(CLEAR_GAPS * gaps, CLEAR_SHARE * np.ptp(points))
        squares = np.mean((values - self.f(t))[away] ** 2, axis=1)
        error = np.sqrt(max(squares.mean(), np.average(squares, weights=gaps[away])))  # by gap, and by length
        excess = max(values.max() - y.max(), y.min() - values.min(), 0)
        return excess / np.ptp(y), error / max(2 * self.noise, np.ptp(y) / 100)


def target_29(x: np.ndarray) -> np.ndarray:
    return np.where(x <= 0, 1 + x, 1 + np.cos(np.pi * x))


def sine(x: np.ndarray) -> np.ndarray:
    return np.sin(6 * x)


def _cases() -> dict[str, Case]:
    random = np.random.default_rng(0)
    cases = {}
    for count in (7000, 500, 60):
        x = np.linspace(-1, 1, count)
        cases[f"29-{count}"] = Case(x, target_29, jumps=(0,))
        cases[f"29-noisy-{count}"] = Case(x, target_29, 0.05, jumps=(0,))
        cases[f"29-gap-{count}"] = Case(x[np.abs(x - 0.5) > 0.15], target_29, jumps=(0,), hole=0.2)
    clusters = (np.arange(6)[:, None] + random.normal(0, 0.03, (6, 40))).ravel()
    crowded = (0.04, 0.5, 0.58)
    return cases | {
        "noisy-sine": Case(np.linspace(0, 1, 200), sine, 0.05),
        "gapped-sine": Case(np.r_[np.linspace(0, 0.4, 100), np.linspace(0.6, 1, 100)], sine, 0.01, hole=0.1),
        "log-saturation": Case(np.logspace(-3, 3, 60), lambda x: x / (1 + x)),
        "log-logarithm": Case(np.logspace(0, 5, 100), np.log),
        "log-noisy-decay": Case(np.logspace(-2, 2, 80), lambda x: np.exp(-x), 0.01),
        "log-resonance": Case(np.logspace(-2, 4, 150), lambda x: 1 / np.hypot(1 - x**2, x / 2)),
        "log-jump": Case(np.logspace(-3, 2, 120), lambda x: x / (0.1 + x) + (x > 20), jumps=(20,)),
        "clusters": Case(clusters, np.cos, 0.02, hole=0.3),
        "repeats": Case(np.repeat(np.linspace(0, 1, 50), 25), sine, 0.1),
        "uneven-square": Case(random.uniform(0, 3, 300), lambda x: 1000 + np.floor(x) % 2, 0.01, jumps=(1, 2)),
        "heavy-tails": Case(random.standard_cauchy(200), np.arctan),
        "root": Case(np.linspace(0, 1, 40), np.sqrt),
        "fast-wave": Case(np.linspace(0, 1, 200), lambda x: np.sin(300 * x)),
        "cusp": Case(np.linspace(-1, 1, 300), lambda x: np.sqrt(np.abs(x))),
        "crowded-jumps": Case(np.linspace(0, 1, 36), lambda x: x + np.searchsorted(crowded, x), 0.02, crowded),
        "sawtooth": Case(np.linspace(0, 8, 800), lambda x: (x + 0.5) % 1, 0.02, tuple(np.arange(8) + 0.5)),
        "runge": Case(np.linspace(-1, 1, 25), lambda x: 1 / (1 + 25 * x**2)),
    }


CASES = _cases()


def main(seeds: str = "30", methods: str = "structured,sampling", *names: str) -> int:
    print(
        "| samples | method | seeds passing | worst excess | worst error / allowed | CPU s a run |\n" + "|---" * 6 + "|"
    )
    failures = 0
    for name in names or CASES:
        for method in methods.split(","):
            start = time.process_time()
            excess, error = np.array([CASES[name].measured(method, seed) for seed in range(int(seeds))]).T
            passing, seconds = np.sum((excess <= 0.25) & (error < 1)), (time.process_time() - start) / int(seeds)
            failures += int(seeds) - passing
            cells = f"{passing} of {seeds} | {excess.max():.1%} | {error.max():.2g} | {seconds:.2g}"
            print(f"| {name} | {method} | {cells} |", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
