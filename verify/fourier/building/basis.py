"""The last layer, whose amplitudes enter linearly.

It reads z = staircase + slope * carrier(x), where the carrier is nearly x. Each piece of the target then has an
interval of z to itself, with a gap of 2 before the next, so one smooth function of z can follow all the pieces.
"""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction

import numpy as np

from verify.formula import ZERO
from verify.fourier.building.levelling import wave_columns
from verify.fourier.building.staircase import Staircase
from verify.fourier.network.doubles import Array
from verify.fourier.network.layers import Layer, Neuron
from verify.fourier.network.network import FourierNetwork
from verify.fourier.network.rescaling import scaled
from verify.fourier.network.weights import WeightLike, as_weight
from verify.kernel.caching import cached_property

CARRIER_FREQUENCY = 0.25


@dataclass(frozen=True)
class Basis:
    """``size`` neurons on [-1, 1]. A ``share`` of them read x, with frequencies k pi/``reach``, and the rest read z.

    >>> basis, x = Basis(Staircase.through([0.3]), 16), np.linspace(-1, 1, 200)
    >>> y = np.where(x < 0.3, np.exp(x), x)
    >>> amplitudes = np.linalg.lstsq(basis.matrix(x), y - basis.offset(x))[0]
    >>> network = basis.network(amplitudes, basis.staircase.depth_for(1e-3))
    >>> bool(np.abs(network(x) - y).max() < 1e-9)
    True
    """

    staircase: Staircase
    size: int
    _: KW_ONLY
    slope: float = 2.0
    share: float = 0.3
    reach: float = 2.0
    fineness: int = 1  # of the points at which the transitions are looked at
    dropped: frozenset[int] = frozenset()  # of the neurons, numbered from those on x

    @cached_property
    def _count_on_x(self) -> int:
        return round(self.size * self.share) if self.staircase.jumps else self.size

    @cached_property
    def kept(self) -> list[int]:
        return [index for index in range(self.size) if index not in self.dropped]

    @cached_property
    def on_x(self) -> Array:
        return np.array([index * np.pi / self.reach for index in self.kept if index < self._count_on_x])

    @cached_property
    def on_z(self) -> Array:
        """Half-integer multiples: the antiperiod is the range of z and one more gap."""
        spacing = np.pi / (len(self.staircase.heights) + self.slope)
        return np.array([(index - self._count_on_x + 0.5) * spacing for index in self.kept[len(self.on_x) :]])

    @property
    def carrier_amplitude(self) -> float:
        return self.slope / CARRIER_FREQUENCY if self.staircase.jumps else 0.0

    @property
    def top_frequency(self) -> float:
        """In x, of any column."""
        return float(max(self.on_x.max(initial=0), self.slope * self.on_z.max(initial=0)))

    @property
    def unit(self) -> float:
        """The network holds z times this power of two, so that a steep carrier needs no large amplitude."""
        return 2.0 ** min(1 - math.ceil(math.log2(self.slope or 1)), 0)

    def offset(self, x: Array, levels: Array | None = None) -> Array:
        """What the skip connection adds to the output: fit the target less this. Levels default to the ideal ones."""
        return self.unit * self._z(x, levels)

    def _z(self, x: Array, levels: Array | None) -> Array:
        steps = self.staircase.levels(x) if levels is None else levels
        return steps + self.carrier_amplitude * np.sin(CARRIER_FREQUENCY * x)

    def matrix(self, x: Array, levels: Array | None = None) -> Array:
        """A column for each neuron's sine, then one for each cosine. The sine of frequency 0 is a column of zeros."""
        on_x, on_z = wave_columns(self.on_x, x), wave_columns(self.on_z, self._z(x, levels))
        return np.hstack(
            [half for halves in zip(np.hsplit(on_x, 2), np.hsplit(on_z, 2), strict=True) for half in halves]
        )

    @cached_property
    def rise(self) -> Array:
        """Points from -1 to 1 on the way up a step, closest at the ends, where a fit turns most sharply."""
        return -np.cos(np.linspace(0, np.pi, self.fineness * (32 + math.ceil(6 * self.on_z.max(initial=0)))))

    def transition_points(self) -> tuple[Array, Array]:
        """x and the staircase's level on the way up each step, with one row a jump."""
        levels = self.staircase.heights[:-1, None] + 1 + self.rise
        return np.broadcast_to(self.staircase.places[:, None], levels.shape), levels

    def transition_rows(self, left_values: Array, right_values: Array) -> tuple[Array, Array]:
        """Rows and right-hand sides that ask for a smooth passage between each jump's one-sided values."""
        x, levels = self.transition_points()
        blend = (1 + np.sin(np.pi / 2 * self.rise)) / 2
        wanted = np.outer(left_values, 1 - blend) + np.outer(right_values, blend)
        return self.matrix(x.ravel(), levels.ravel()), (wanted - self.offset(x, levels)).ravel()

    def network(self, amplitudes: Sequence[WeightLike] | Array, depth: int) -> FourierNetwork:
        """The staircase of this depth, and then the last layer with amplitudes in the order of the columns."""
        count, unit = len(self.kept), Fraction(self.unit)
        frequencies = [*map(as_weight, self.on_x), *(as_weight(w).payload / unit for w in self.on_z)]
        rows = zip(frequencies, amplitudes[:count], amplitudes[count:], strict=True)
        neurons = [Neuron(frequency, 0 if frequency is ZERO else sine, cosine) for frequency, sine, cosine in rows]
        layers = list(self.staircase.layers(depth))
        if self.carrier_amplitude:
            layers[-1] = Layer([Neuron(CARRIER_FREQUENCY, sine=self.carrier_amplitude)], layers[-1].previous)
        if unit != 1:
            layers = [scaled(layer, unit) for layer in layers]
        if neurons or not layers:
            layers.append(Layer(neurons[: len(self.on_x)], neurons[len(self.on_x) :]))
        return FourierNetwork(layers)
