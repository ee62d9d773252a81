"""The first layers of a staircase: a function on [-1, 1] that passes an even integer at each jump and nowhere else.

Evenly spread jumps need one layer, found by interpolation. Crowded ones are first pulled apart by increasing
one-neuron layers, each of which nearly doubles a gap, so that a gap of 10^-k costs about 4k neurons.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from verify.arithmetic import Balls, evaluator, to_fraction
from verify.errors import NotReached
from verify.formula import variable
from verify.fourier.network.doubles import Array, weight_rows
from verify.fourier.network.layers import Layer, Neuron
from verify.fourier.network.network import FourierNetwork
from verify.fourier.network.weights import as_weight

_T = variable("t")
_OPENING = Layer(x=[Neuron(1, sine=1)])  # the spreading layers need an output to work on
_STRENGTHS = np.array([-0.9, -0.5, 0.25, 0.5, 0.9])  # each under 1 in size, so that a spreading layer increases
_MOST_SPREADS = 400
_MARGIN = 0.1  # kept from the even integers, in proportion to the distance from a jump
_NARROWEST = 0.05  # of the shortest wavelength: a narrower gap has to be spread first
_LARGEST_AMPLITUDE = 600
_LARGEST_CONDITION = 1e9


def crossings(count: int) -> Array:
    """The even integer at each jump."""
    return 2 * (np.arange(count, dtype=float) - (count - 1) // 2)


def levelling_layers(jumps: Sequence[Fraction], bits: int) -> tuple[Layer, ...]:
    """The layers with the fewest neurons found. They meet the even integers to within 2^-bits."""
    working = Balls(bits + 64)
    spreading: tuple[Layer, ...] = ()
    points = [Fraction(-1), *jumps, Fraction(1)]
    least = (len(jumps) + 1) // 2
    best: tuple[tuple[Layer, ...], list[Fraction], Array] | None = None
    fewest = _MOST_SPREADS + 3 * len(jumps)
    while len(spreading) + least < fewest:
        sizes = sorted({least, least + 1, least + 2, 3 * least // 2 + 2, 2 * least + 2})
        for size in (size for size in sizes if len(spreading) + size < fewest):
            if (rows := _interpolant(np.array(points, dtype=float), size, skip=bool(spreading))) is not None:
                best, fewest = (spreading, points, rows), len(spreading) + size
                break
        if len(spreading) + 1 + least >= fewest:
            break
        layer = _spreading_layer(points) if spreading else _OPENING
        move = evaluator(layer.formula(_T, _T if spreading else None), Balls(working.bits + _MOST_SPREADS))
        spreading, points = (*spreading, layer), [to_fraction(move({"t": point})) for point in points]
    if best is None:
        raise NotReached("no staircase was found that separates these jumps; they are too close together")
    return (*best[0], _polished(best[2], best[1][1:-1], working, skip=bool(best[0])))


def wave_columns(frequencies: Array, t: Array) -> Array:
    angles = np.outer(t, frequencies)
    return np.hstack([np.sin(angles), np.cos(angles)])


def _interpolant(points: Array, size: int, *, skip: bool) -> Array | None:
    """Neurons whose sum, with the input if there is a skip connection, stays near a broken line through the jumps."""
    gaps, exact = np.diff(points), crossings(len(points) - 2)
    if gaps[1:-1].min(initial=np.inf) * size < _NARROWEST * gaps.sum():
        return None
    along = np.linspace(0, 1, 7 + 64 // len(gaps))
    t = (points[:-1, None] + gaps[:, None] * along).ravel()
    end_rises = np.minimum(1, 2 * gaps[[0, -1]] / np.maximum(gaps[[1, -2]], 1e-300))
    line = np.interp(t, points, [exact[0] - end_rises[0], *exact, exact[-1] + end_rises[1]])
    for reach in (1.0, 0.6, 2.0):
        frequencies = (np.arange(size) + 0.5) * np.pi / (reach * (points[-1] - points[0]))
        design, at_jumps = wave_columns(frequencies, t), wave_columns(frequencies, points[1:-1])
        left, scales, right = np.linalg.svd(at_jumps)
        if scales[-1] * _LARGEST_CONDITION < scales[0]:
            continue
        amplitudes = right[: len(exact)].T @ (left.T @ (exact - skip * points[1:-1]) / scales)
        free = right[len(exact) :].T
        amplitudes += free @ np.linalg.lstsq(design @ free, line - skip * t - design @ amplitudes, rcond=1e-2)[0]
        rows = np.column_stack([frequencies, *amplitudes.reshape(2, -1)])
        if np.abs(amplitudes).max() < min(8 * len(points), _LARGEST_AMPLITUDE) and _keeps_clear(
            rows, points, end_rises, skip=skip
        ):
            return rows
    return None


def _keeps_clear(rows: Array, points: Array, end_rises: Array, *, skip: bool) -> bool:
    """Whether, at many samples, each piece stays between its two even integers."""
    gaps, exact = np.diff(points), crossings(len(points) - 2)
    count = 32 + math.ceil(8 * rows[-1, 0] * gaps.max())
    along = np.linspace(0, 1, count + 1)
    t = points[:-1, None] + gaps[:, None] * along
    values = (wave_columns(rows[:, 0], t.ravel()) @ rows[:, 1:].T.ravel()).reshape(t.shape) + skip * t
    heights = values - np.array([exact[0] - 2, *exact])[:, None]
    below, above = np.tile(_MARGIN * along, (len(gaps), 1)), np.tile(_MARGIN * (1 - along), (len(gaps), 1))
    below[0], above[-1] = _MARGIN, _MARGIN
    above[0] *= end_rises[0]
    below[-1] *= end_rises[1]
    return bool(np.all((heights > below - 1e-9) & (heights < 2 - above + 1e-9)))


def _spreading_layer(points: Sequence[Fraction]) -> Layer:
    """The layer y + strength sin(w (y - centre))/w that leaves the gaps most even."""
    gaps = np.array([right - left for left, right in pairwise(points)], dtype=float)
    middles = np.array([(left + right) / 2 for left, right in pairwise(points)], dtype=float)
    by_size = np.argsort(gaps)
    centres = middles[np.union1d(by_size[:12], by_size[-4:])]
    frequencies = np.geomspace(2, 4 * len(gaps), 24) / gaps.sum()
    growth = np.cos(frequencies[:, None, None] * (middles - centres[:, None]))
    growth *= np.sinc(frequencies[:, None, None] * gaps / (2 * np.pi))
    spread = gaps * (1 + _STRENGTHS[:, None, None, None] * growth)
    inner = spread[..., 1:-1]
    ends = np.maximum(spread[..., [0, -1]], inner.mean(axis=-1, keepdims=True) / 2)  # a short end piece does no harm
    unevenness = np.log(inner.sum(axis=-1) + ends.sum(axis=-1)) + np.log((1 / inner).mean(axis=-1))
    i, j, k = np.unravel_index(np.argmin(unevenness), unevenness.shape)
    amplitude, phase = _STRENGTHS[i] / frequencies[j], frequencies[j] * centres[k]
    return Layer(previous=[Neuron(frequencies[j], amplitude * np.cos(phase), -amplitude * np.sin(phase))])


def _polished(rows: Array, points: Sequence[Fraction], working: Balls, *, skip: bool) -> Layer:
    """Iterative refinement: residuals in Arb, corrections in doubles."""
    inverse = np.linalg.pinv(wave_columns(rows[:, 0], np.array(points, dtype=float)))
    amplitudes = [as_weight(amplitude).payload for amplitude in rows[:, 1:].T.ravel()]
    wanted = [int(level) - skip * point for level, point in zip(crossings(len(points)), points, strict=True)]
    while True:
        neurons = [Neuron(*row) for row in zip(rows[:, 0], amplitudes, amplitudes[len(rows) :], strict=False)]
        value_at = FourierNetwork([Layer(x=neurons)]).evaluator(working)
        residuals = [level - to_fraction(value_at(point)) for level, point in zip(wanted, points, strict=True)]
        largest = max(map(abs, residuals))
        if largest * 2 ** (working.bits - 40) < 1:
            return Layer(previous=neurons) if skip else Layer(x=neurons)
        scale = Fraction(2) ** (largest.numerator.bit_length() - largest.denominator.bit_length())
        corrections = inverse @ np.array([residual / scale for residual in residuals], dtype=float)
        amplitudes = [old + scale * Fraction(change) for old, change in zip(amplitudes, corrections, strict=True)]


def slopes_at(layers: Sequence[Layer], x: Array) -> Array:
    """The derivative of these layers' output."""
    values, slopes = x, np.ones_like(x)
    for layer in layers:
        frequencies, sines, cosines = weight_rows(layer.neurons).T
        columns, skip = wave_columns(frequencies, values), bool(layer.previous)
        slopes = slopes * (skip + columns @ np.concatenate([-cosines * frequencies, sines * frequencies]))
        values = skip * values + columns @ np.concatenate([sines, cosines])
    return slopes
