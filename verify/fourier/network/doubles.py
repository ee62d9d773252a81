"""Evaluating a network in doubles, with memory that does not grow with its width.

Two things make it fast. A wide branch at many points is read from a table of short Taylor polynomials, and in a
run of equal layers a point is dropped once it stops moving.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.errors import InputError
from verify.fourier.network.layers import Layer, Neuron
from verify.fourier.network.weights import to_float

Array = NDArray[np.float64]

_BLOCK = 2**14  # entries handled at once, so that they stay in the cache
_TERMS = 12
_HALF_ANGLE = 0.25  # the fastest wave turns this far in half a cell; 0.25^12/12! is below the rounding error
_LOOKUP_COST = 3  # of one table look-up, in sines
_MOST_CELLS = 2**19


def weight_rows(neurons: Iterable[Neuron]) -> Array:
    """One row (frequency, sine, cosine) for each neuron."""
    return np.array([[to_float(weight) for weight in neuron.weights] for neuron in neurons]).reshape(-1, 3)


def _blocks(count: int, columns: int = 1) -> Iterator[slice]:
    step = max(_BLOCK // max(columns, 1), 16)
    return (slice(start, start + step) for start in range(0, count, step))


class _Branch:
    """The sum (3) or (4), on a flat array."""

    def __init__(self, neurons: Sequence[Neuron]) -> None:
        self.frequencies, self.sines, self.cosines = weight_rows(neurons).T
        self.waves = [
            (wave, self.frequencies[amplitudes != 0], amplitudes[amplitudes != 0])
            for wave, amplitudes in ((np.sin, self.sines), (np.cos, self.cosines))
            if amplitudes.any()
        ]
        self.cost = sum(len(frequencies) for _, frequencies, _ in self.waves)

    def __call__(self, t: Array) -> Array:
        if self.cost > 2 * _LOOKUP_COST and len(t) > _BLOCK // 8 and self.frequencies.any():
            step = 2.0 ** np.floor(np.log2(2 * _HALF_ANGLE / np.abs(self.frequencies).max()))
            first, last = np.rint(t.min() / step), np.rint(t.max() / step)
            if last - first < min(len(t) / 4, _MOST_CELLS) and abs(first) < 2**52:
                return self._from_table(t, step, int(first), int(last))
        return self._summed(t)

    def _summed(self, t: Array) -> Array:
        values = np.zeros_like(t)
        for wave, frequencies, amplitudes in self.waves:
            for block in _blocks(len(t), len(frequencies)):
                values[block] += np.dot(amplitudes, wave(frequencies[:, None] * t[block]))
        return values

    def _from_table(self, t: Array, step: float, first: int, last: int) -> Array:
        """The step is a power of two, so that a point's place in its cell is exact."""
        table = self._taylor_table(np.arange(first, last + 1, dtype=float) * step, step)
        values = np.empty_like(t)
        for block in _blocks(len(t)):
            place = t[block] / step
            nearest = np.rint(place)
            place -= nearest
            cells = nearest.astype(np.intp) - first
            value = table[-1].take(cells)
            for coefficients in table[-2::-1]:
                value *= place
                value += coefficients.take(cells)
            values[block] = value
        return values

    def _taylor_table(self, centres: Array, step: float) -> Array:
        rates = 1j * step * self.frequencies
        terms = np.array([(self.cosines - 1j * self.sines) * rates**k / math.factorial(k) for k in range(_TERMS)])
        on_cosines, on_sines = terms.real.copy(), -terms.imag
        table = np.empty((_TERMS, len(centres)))
        for block in _blocks(len(centres), len(rates)):
            angles = self.frequencies[:, None] * centres[block]
            table[:, block] = on_cosines @ np.cos(angles) + on_sines @ np.sin(angles)
        return table


class DoubleNetwork:
    """A network's layers with their weights rounded to doubles."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._runs = [(_Branch(layer.x), _Branch(layer.previous), len(list(run))) for layer, run in groupby(layers)]

    def __call__(self, x: ArrayLike) -> Array:
        points = real_array(x)
        flat, output = points.ravel(), np.zeros(points.size)
        with np.errstate(all="ignore"):  # NaN in gives NaN out
            for on_x, on_previous, repeats in self._runs:
                if on_x.cost:
                    added = on_x(flat)
                    for _ in range(repeats):
                        output += on_previous(output) + added
                else:
                    _iterate(on_previous, output, repeats)
        return output.reshape(points.shape)[()]


def real_array(x: ArrayLike) -> Array:
    try:
        if np.iscomplexobj(x):
            raise TypeError("complex values")
        return np.asarray(x, dtype=float)
    except (TypeError, ValueError) as failure:
        raise InputError(f"a network takes real numbers, or an array of them ({failure})") from failure


def _iterate(branch: _Branch, output: Array, repeats: int) -> None:
    """Replace y by y + branch(y), so many times over."""
    moving, values = np.arange(len(output)), output.copy()
    for _ in range(repeats):
        before, values = values, values + branch(values)
        changed = values != before
        if np.count_nonzero(changed) <= len(values) // 2:
            output[moving] = values
            moving, values = moving[changed], values[changed]
    output[moving] = values
