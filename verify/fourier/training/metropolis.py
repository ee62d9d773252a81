"""One block of the sampler: Metropolis within Gibbs over its frequencies, with ridge regression for its amplitudes."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from verify.fourier.training.band import AllowedRange
from verify.fourier.training.samples import Floats

CHUNK = 2**13  # samples whose features are held at once
SMALL_GRAM = 100  # rows, under which a Gram matrix is quicker to compute afresh


def waves(frequencies: Floats, inputs: Floats, scale: Floats) -> Floats:
    """`scale` times the sine and the cosine of each frequency at each input, in shape (frequencies, 2, inputs).

    Both come from one tangent of the half angle, which NumPy vectorises where it does not vectorise sin and cos.

    >>> waves(np.array([np.pi]), np.array([1 / 6]), np.array([2.0])).ravel().round(6)
    array([1.      , 1.732051])
    """
    tangent = np.tan(frequencies[:, None] * (inputs / 2))
    factor = 2 * scale / (1 + tangent * tangent)
    result = np.empty((len(frequencies), 2, len(inputs)))
    np.multiply(tangent, factor, out=result[:, 0])
    np.subtract(factor, scale, out=result[:, 1])
    return result


def _features(frequencies: Floats, inputs: Floats, scale: Floats) -> Floats:
    """Shape (branches, width, 2, samples), for frequencies of shape (branches, width)."""
    return np.stack([waves(row, t, scale) for row, t in zip(frequencies, inputs, strict=True)])


def reflected(frequencies: Floats, tops: Floats) -> Floats:
    """Folded into [-tops, tops], which keeps a random move symmetric.

    >>> reflected(np.array([1.0, 4.0, -8.0, 5.0]), np.array([3, 3, 3, 0]))
    array([1., 2., 2., 0.])
    """
    if (np.abs(frequencies) <= tops).all():
        return frequencies
    return np.abs((frequencies - tops) % np.maximum(4 * tops, 1e-300) - 2 * tops) * (tops > 0) - tops


def fit_block(
    frequencies: Floats,
    inputs: Floats,
    output: Floats,
    target: Floats,
    weight: Floats,
    *,
    ridge: float,
    band: AllowedRange,
) -> tuple[Floats, Floats]:
    """Rows (frequency, sine, cosine) for each branch, and the new output, in memory that suits any sample count."""
    size, scale = 2 * frequencies.size, np.sqrt(weight / weight.sum())
    chunks = [slice(start, start + CHUNK) for start in range(0, len(output), CHUNK)]

    @lru_cache(maxsize=1 + 512 // size)
    def design(index: int) -> Floats:
        return _features(frequencies, inputs[:, chunks[index]], scale[chunks[index]]).reshape(size, -1)

    def root() -> Floats:
        squares, directions = np.linalg.eigh(gram)
        return directions / np.sqrt(np.maximum(squares, ridge))

    gram, moments = ridge * np.eye(size), np.zeros(size)
    for index, chunk in enumerate(chunks):
        gram += design(index) @ design(index).T
        moments += design(index) @ ((target[chunk] - output[chunk]) * scale[chunk])
    amplitudes, moved = band.confine(
        np.asarray(np.linalg.solve(gram, moments), dtype=float),
        root,
        lambda amplitudes: output + np.hstack([amplitudes @ design(index) for index in range(len(chunks))]) / scale,
        lambda points: _features(frequencies, inputs[:, points], np.ones(1)).reshape(size, -1).T,
    )
    return np.dstack([frequencies, amplitudes.reshape(*frequencies.shape, 2)]), moved


class Block:
    """The ridge problem of one block: each branch reads a row of `inputs`, and together they fit `residual`."""

    def __init__(self, inputs: Floats, residual: Floats, weight: Floats, *, width: int, ridge: float) -> None:
        self.inputs = inputs
        self.scale = np.sqrt(weight / weight.sum())
        self.target = residual * self.scale
        self.penalty = ridge * np.eye(2 * width * len(inputs))

    def gram(self, features: Floats) -> Floats:
        design = features.reshape(len(self.penalty), -1)
        return design @ design.T

    def updated(self, gram: Floats, features: Floats, neurons: NDArray[np.intp]) -> Floats:
        """The Gram matrix once these neurons have moved. If they are few, only their rows are computed."""
        if len(gram) < SMALL_GRAM or 5 * len(neurons) > len(gram):
            return self.gram(features)
        design, rows = features.reshape(len(gram), -1), np.append(2 * neurons, 2 * neurons + 1)
        gram[rows] = design[rows] @ design.T
        gram[:, rows] = gram[rows].T
        return gram

    def solve(self, features: Floats, gram: Floats) -> Floats:
        """The amplitudes, as one vector."""
        return np.linalg.solve(gram + self.penalty, features.reshape(len(gram), -1) @ self.target)

    def walk(
        self,
        start: Floats,
        tops: Floats,
        *,
        steps: int,
        strides: Sequence[float],
        exponent: float,
        random: np.random.Generator,
    ) -> Floats:
        """The frequencies of the best iterate of a chain from `start`, which is reflected at plus and minus `tops`."""
        branches, width = start.shape
        moves = random.standard_normal((steps, branches, width)) * np.array(strides[:branches])[:, None]
        # u < (new / old)^exponent, written for the squared sizes and without a division
        thresholds = random.random((steps, branches, width)) ** (2 / exponent)

        def squared_sizes(amplitudes: Floats, branch: int) -> Floats:
            squares = amplitudes[2 * width * branch : 2 * width * (branch + 1)] ** 2
            return squares[::2] + squares[1::2]

        frequencies, features = start.copy(), _features(start, self.inputs, self.scale)
        gram = self.gram(features)
        amplitudes = self.solve(features, gram)
        best, least = start, np.inf
        for step, branch in np.ndindex(steps, branches):
            proposal = reflected(frequencies[branch] + moves[step, branch], tops[branch])
            trial = features.copy()
            trial[branch] = waves(proposal, self.inputs[branch], self.scale)
            trial_gram = self.gram(trial)
            proposed = self.solve(trial, trial_gram)
            accepted = squared_sizes(proposed, branch) >= thresholds[step, branch] * squared_sizes(amplitudes, branch)
            count = np.count_nonzero(accepted)
            if count == width:
                frequencies[branch], features, gram, amplitudes = proposal, trial, trial_gram, proposed
            elif count:
                np.copyto(frequencies[branch], proposal, where=accepted)
                np.copyto(features[branch], trial[branch], where=accepted[:, None, None])
                nearer, moved = (gram, accepted) if 2 * count <= width else (trial_gram, ~accepted)
                gram = self.updated(nearer, features, branch * width + np.flatnonzero(moved))
                amplitudes = self.solve(features, gram)
            else:
                continue
            misfit = self.target - amplitudes @ features.reshape(len(amplitudes), -1)
            if (error := misfit @ misfit) < least:
                best, least = frequencies.copy(), error
        return best
