"""Levelling the last layer inside the steps at kinks.

A kink has a step of the staircase but no change of value. While the step is climbed the last layer has to turn from one
slope to the other, and it strays by about the change of slope over its top frequency. The samples never see that spike,
so the layer is replaced by a faster one that has the same values on the pieces.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from verify.fourier.building.basis import Basis
from verify.fourier.training.breaks import Break
from verify.fourier.training.course import between
from verify.fourier.training.last_layer import TAME, Fit
from verify.fourier.training.samples import Floats

# The neurons needed grow like the reciprocal of the spike. So samples closer than the first gap, whose chord is out
# of reach unless the pieces lose most of their digits, get the goal of the second.
FINEST_GAP, USUAL_GAP = 2 / 2_200, 2 / 200
NEGLIGIBLE, GENTLE = 5e-4, 1e-2  # spikes over the samples' range: at a kink, and at a jump in a higher derivative
# Weights of a spike against a change on the pieces, each with spike times top frequency over change of slope.
TRADES = ((5e-8, 4.3), (1e-5, 2.5), (1e-2, 0.8), (0.3, 0.25), (1.0, 0.25))
STEP_TURN = 80  # of the fastest wave across a step, which lets the pieces be matched to rounding


def levelled(fit: Fit, breaks: Sequence[Break], most: int) -> Fit:
    """With up to `most` neurons, so that no spike exceeds the chord's error at its kink, or twice the noise."""
    kinks = np.array([found.order > 0 for found in breaks])
    if not kinks.any():
        return fit
    layer, x = fit.layer, fit.layer.samples.x
    before, after = layer.staircase.places - x[layer.after - 1], x[layer.after] - layer.staircase.places
    bends = np.array([abs(found.size) * (found.order == 1) for found in breaks])
    gaps = before + after
    chords = np.where(gaps > FINEST_GAP, np.maximum(before * after / gaps, gaps / 16), USUAL_GAP / 4)
    goals = np.maximum(0.95 * bends * chords, 2 * layer.noise)
    goals = np.maximum(goals, np.where(bends > 0, NEGLIGIBLE, GENTLE) * layer.span)

    def excess(fit: Fit) -> float:
        values = fit.values(*(part[kinks].ravel() for part in fit.basis.transition_points())).reshape(kinks.sum(), -1)
        return float((np.abs(values - _passages(fit, fit.basis)[kinks]).max(axis=1) / goals[kinks]).max())

    best, sharpness = fit, max((bends / goals).max(), fit.basis.top_frequency)
    slack = 1 if (gaps[kinks] > FINEST_GAP).any() else 2  # a mere yardstick is not worth the pieces' digits
    for weight, product in TRADES:
        frequency = product * sharpness
        while excess(best) > slack and weight >= min(100 * layer.noise / layer.span, 0.3):
            basis = _reaching(fit.basis, frequency, most)
            if basis.size == most and slack * basis.top_frequency < 0.95 * frequency and weight < 1:
                break
            faster, change = _refitted(fit, basis, weight)
            if faster.straying <= max(fit.straying, TAME * layer.span) and change <= goals.min() / 4:
                best = min(best, faster, key=excess)
            if basis.size == most:
                break
            frequency = max(frequency, basis.top_frequency) * float(np.clip(1.05 * excess(faster), 1.15, 2))
    return best


def _reaching(basis: Basis, frequency: float, most: int) -> Basis:
    """Neurons on z alone. A steep carrier spends them on the pieces, not on the steps."""
    pieces = len(basis.staircase.heights)
    size = min(math.ceil((frequency + pieces * STEP_TURN / 2) / np.pi), most)
    slope = max(size * np.pi / (STEP_TURN / 2) - pieces, 2 * pieces)
    return Basis(basis.staircase, size, slope=slope, share=0)


def _passages(fit: Fit, basis: Basis) -> Floats:
    """At the basis' points inside each step, a smooth passage between the fit's own values at the step's ends."""
    stairs, blend = basis.staircase, (1 + np.sin(np.pi / 2 * basis.rise)) / 2
    left, right = (fit.values(stairs.places, levels) for levels in (stairs.heights[:-1], stairs.heights[1:]))
    return np.outer(left, 1 - blend) + np.outer(right, blend)


def _refitted(fit: Fit, basis: Basis, weight: float) -> tuple[Fit, float]:
    """The fit in this basis, and its RMS change on the pieces."""
    on_pieces, in_steps = _on_the_pieces(basis), [part.ravel() for part in basis.transition_points()]
    values = fit.values(*on_pieces)
    rows = np.vstack([basis.matrix(*on_pieces), weight * basis.matrix(*in_steps)])
    wanted = np.append(
        values - basis.offset(*on_pieces), weight * (_passages(fit, basis).ravel() - basis.offset(*in_steps))
    )
    damping = min(weight / 100, 1e-6) * np.eye(2 * basis.size, 2 * basis.size + 1)
    triangle = np.asarray(np.linalg.qr(np.vstack([np.column_stack([rows, wanted]), damping]), mode="r"))
    amplitudes = np.linalg.solve(triangle[:-1, :-1], triangle[:-1, -1])
    change = (rows @ amplitudes - wanted)[: len(values)]
    return replace(fit, basis=basis, amplitudes=amplitudes), math.sqrt(np.mean(change**2))


def _on_the_pieces(basis: Basis) -> tuple[Floats, Floats]:
    """x and the staircase's level at Chebyshev points of each piece, enough to pin down every wave."""
    edges = np.array([-1, *basis.staircase.places, 1])
    ranks = np.arange(len(edges), dtype=float)
    inner = between(ranks, 24 + 0.6 * basis.top_frequency * np.diff(edges))
    piece = np.concatenate([inner, ranks[:-1], ranks[:-1]]).astype(int)
    share = np.concatenate([(1 - np.cos(np.pi * (inner % 1))) / 2, 0 * ranks[1:], 1 + 0 * ranks[1:]])
    return edges[piece] + np.diff(edges)[piece] * share, basis.staircase.heights[piece]
