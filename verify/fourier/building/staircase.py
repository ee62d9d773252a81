"""A network of width 1, after its first layers, that is constant between given jumps and rises by 2 at each.

The step y + sin(pi y)/pi of the sign network repels even integers with slope 2 and attracts odd ones. With three
times the amplitude the slope is 4, which halves the depth. That step does not converge, but it keeps y within 0.51
of an odd integer once it is there, and a few of the sign network's own steps then finish the work.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Self

import numpy as np

from verify.errors import InputError
from verify.formula import pi
from verify.fourier.building.levelling import crossings, levelling_layers, slopes_at
from verify.fourier.constructions.sign import SIGN_STEP_LAYER
from verify.fourier.network.doubles import Array
from verify.fourier.network.layers import Layer, Neuron
from verify.fourier.network.network import FourierNetwork
from verify.kernel.caching import cached_property
from verify.limits import Limit

JUMPS = Limit("the number of jumps and kinks", 200)

STRETCH_LAYER = Layer(previous=[Neuron(pi, sine=3 / pi)])
GAIN = 4
_TRAPPED_WITHIN = 0.51
_LEAST_SETTLED_BITS = 400  # any ripple left on a level would have to be resolved to certify many digits of the error
_LEAST_STRETCHES = 3  # these trap every point that the first layers keep clear of the even integers


@dataclass(frozen=True)
class Staircase:
    """On [-1, 1]. With no jumps it has no layers, and is 0.

    >>> stairs = Staircase.through([-0.5, 0.25, 0.26])
    >>> network = FourierNetwork(stairs.layers(stairs.depth_for(1e-6)))
    >>> network([-0.9, 0.249999, 0.250001, 0.7]), stairs.levels([-0.9, 0.249999, 0.250001, 0.7])
    (array([-3., -1.,  1.,  3.]), array([-3., -1.,  1.,  3.]))
    """

    jumps: tuple[Fraction, ...]
    levelling: tuple[Layer, ...]
    settling_steps: int

    @classmethod
    def through(cls, jumps: Iterable[float | Fraction], *, bits: int = 53) -> Self:
        """The places of the jumps, and the levels between them, are right to about 2^-bits."""
        places = tuple(Fraction(jump) for jump in jumps)
        JUMPS.check(len(places))
        if not all(left < right for left, right in pairwise((Fraction(-1), *places, Fraction(1)))):
            raise InputError("the jumps of a staircase must increase, and lie strictly between -1 and 1")
        steps, log_gap = 1, math.log2(_TRAPPED_WITHIN - math.sin(math.pi * _TRAPPED_WITHIN) / math.pi)
        while log_gap > -max(2 * bits, _LEAST_SETTLED_BITS):
            steps, log_gap = steps + 1, math.log2(math.pi**2 / 6) + 3 * log_gap  # equation (21)
        return cls(places, levelling_layers(places, bits) if places else (), steps if places else 0)

    @cached_property
    def places(self) -> Array:
        return np.array(self.jumps, dtype=float)

    @cached_property
    def heights(self) -> Array:
        """The level on each piece."""
        return (
            np.append(crossings(len(self.jumps)) - 1, crossings(len(self.jumps))[-1] + 1) if self.jumps else np.zeros(1)
        )

    @cached_property
    def slopes(self) -> Array:
        """At each jump, before any stretching."""
        return slopes_at(self.levelling, self.places)

    @property
    def least_depth(self) -> int:
        return len(self.levelling) + _LEAST_STRETCHES + self.settling_steps if self.jumps else 0

    def levels(self, x: Iterable[float] | Array) -> Array:
        """The ideal staircase, which the network tends to with depth."""
        return self.heights[np.searchsorted(self.places, np.asarray(x))]

    def layers(self, depth: int) -> tuple[Layer, ...]:
        if not self.jumps:
            return ()
        if depth < self.least_depth:
            raise InputError(f"this staircase needs a depth of at least {self.least_depth}")
        return (*self.levelling, *[STRETCH_LAYER] * self._stretches(depth), *[SIGN_STEP_LAYER] * self.settling_steps)

    def _stretches(self, depth: int) -> int:
        return depth - len(self.levelling) - self.settling_steps

    def log_widths(self, depth: int) -> Array:
        """The logarithm, to base 2, of the distance from each jump beyond which its transition is complete."""
        return -np.log2(self.slopes) - self._stretches(depth) * math.log2(GAIN) - 2

    def depth_for(self, width: float) -> int:
        """The least depth at which the network is the ideal staircase, except within ``width`` of a jump."""
        excess = self.log_widths(self.least_depth).max(initial=-math.inf) - math.log2(width)
        return self.least_depth + math.ceil(max(excess, 0) / math.log2(GAIN))

    def profile(self, t: Array) -> Array:
        """The rise from -1 to 1 across any deep transition, with t in units of its width."""
        stretches = 8
        steps = [*[STRETCH_LAYER] * stretches, *[SIGN_STEP_LAYER] * self.settling_steps]
        return FourierNetwork([Layer(x=[Neuron(Fraction(1, 4 * GAIN**stretches), sine=1)]), *steps])(t)
