"""The sampler of Section 5.3 as one would first write it in NumPy: every solve uses all the samples."""

import numpy as np

from verify.fourier import FourierNetwork, Layer


def plain_sampler(
    x: np.ndarray,
    y: np.ndarray,
    *,
    W: int,
    L: int,
    ridge: float,
    strides: tuple[float, float],
    steps: int,
    seed: int = 0,
    exponent: float = 10,
    tolerance: float = 1e-15,
) -> FourierNetwork:
    random = np.random.default_rng(seed)
    output, layers = np.zeros_like(x), []

    def solve(frequencies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        angles = [np.outer(t, row) for t, row in zip((x, output), frequencies, strict=False)]
        design = np.hstack([wave(angle) for angle in angles for wave in (np.sin, np.cos)])
        gram = design.T @ design / len(x) + ridge * np.eye(design.shape[1])
        amplitudes = np.linalg.solve(gram, design.T @ (y - output) / len(x))
        return amplitudes.reshape(-1, 2, W), design @ amplitudes

    for depth in range(1, L + 1):
        frequencies = np.array([np.zeros(W), random.standard_normal(W)][:depth])
        amplitudes, added = solve(frequencies)
        least, best = np.inf, (frequencies, amplitudes, added)
        for _, branch in np.ndindex(steps, len(frequencies)):
            proposal = frequencies.copy()
            proposal[branch] += strides[branch] * random.standard_normal(W)
            new, old = np.hypot(*solve(proposal)[0][branch]), np.hypot(*amplitudes[branch])
            frequencies = np.where(new >= random.random(W) ** (1 / exponent) * old, proposal, frequencies)
            amplitudes, added = solve(frequencies)
            if (error := np.mean((y - output - added) ** 2)) < least:
                least, best = error, (frequencies, amplitudes, added)
        layers.append(Layer.from_arrays(*(zip(row, *pair, strict=True) for row, pair in zip(*best[:2], strict=True))))
        output = output + best[2]
        if least <= tolerance:
            break
    return FourierNetwork(layers)
