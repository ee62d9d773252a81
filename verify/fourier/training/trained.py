"""What training returns."""

from dataclasses import KW_ONLY, asdict, dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from verify.fourier.network.doubles import real_array
from verify.fourier.network.network import FourierNetwork
from verify.fourier.network.rescaling import rescaled
from verify.fourier.training.breaks import Break
from verify.fourier.training.samples import Floats, Units
from verify.kernel.caching import cached_property


@dataclass(frozen=True, eq=False)
class Trained:
    """A fitted network, and what the method learned about the samples. Errors and places are in the samples' units.

    >>> from verify.fourier import Structured
    >>> x = np.linspace(0, 10, 500)
    >>> trained = Structured().fit(x, np.where(x < 4, np.sin(x), 2))
    >>> trained.predict([1, 5]).round(8)
    array([0.84147098, 2.        ])
    >>> trained.breaks[0].lower < 4 < trained.breaks[0].upper, trained.network.domain
    (True, (0, 10))
    """

    standard: FourierNetwork  # on [-1, 1], in `units`
    units: Units
    _: KW_ONLY
    train_mse: float
    held_out_mse: float | None = None
    history: tuple[float, ...] = ()  # the sampler's training MSE after each layer
    breaks: tuple[Break, ...] = ()
    outliers: tuple[float, ...] = ()  # the x of each sample that was left out
    noise: float | None = None  # its estimated standard deviation
    ridge: float | None = None  # lambda
    remarks: tuple[str, ...] = ()  # sentences on what was assumed of the samples, or done to fit them

    @property
    def depth(self) -> int:
        return self.standard.depth

    @property
    def neurons(self) -> int:
        return self.standard.neurons

    def predict(self, x: ArrayLike) -> Floats:
        """The network's values in doubles. Unlike `network(x)`, it loses no digits where x is far from 0."""
        return self.units.height * self.standard(self.units.standard_x(real_array(x)))

    def to_json(self) -> dict[str, Any]:
        """Everything but the weights."""
        return {
            "train_mse": self.train_mse,
            "held_out_mse": self.held_out_mse,
            "depth": self.depth,
            "neurons": self.neurons,
            "max_amplitude": self.network.max_amplitude,
            "ridge": self.ridge,
            "noise": self.noise,
            "jumps": [asdict(found) for found in self.breaks if found.order == 0],
            "kinks": [asdict(found) for found in self.breaks if found.order > 0],
            "outliers": list(self.outliers),
            "history": list(self.history),
            "remarks": list(self.remarks),
        }

    @cached_property
    def network(self) -> FourierNetwork:
        """The network in the samples' own units, to save or to certify."""
        if self.units == Units(-1, 1, 1):
            return self.standard
        return rescaled(self.standard, (self.units.lower, self.units.upper), scale=Fraction(self.units.height))


def mean_squared_error(standard: FourierNetwork, units: Units, x: Floats, y: Floats) -> float:
    return float(np.mean((units.height * standard(units.standard_x(x)) - y) ** 2))
