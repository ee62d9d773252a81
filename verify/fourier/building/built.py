"""A network in fixed digits, with what has been certified about exactly those digits."""

import math
from dataclasses import dataclass
from typing import Any

from verify.arithmetic import Enclosure
from verify.errors import NotReached
from verify.files import PathLike
from verify.fourier.building.jump_windows import relative_to_range
from verify.fourier.building.rounding import LossInDoubles, rounding_error
from verify.fourier.network.network import FourierNetwork
from verify.fourier.network.storage import save_network
from verify.kernel.caching import cached_property
from verify.targets import Target


@dataclass(frozen=True)
class Built:
    """``error`` is the L2 error. ``overshoot`` is how far the network strays, inside a transition, from between the
    two one-sided values. Both are in the target's own units."""

    network: FourierNetwork
    target: Target
    error: Enclosure
    overshoot: Enclosure
    digits: int

    @cached_property
    def relative_overshoot(self) -> Enclosure | None:
        """As a fraction of the target's range; None for a constant target."""
        return relative_to_range(self.overshoot, self.target)

    @cached_property
    def rounding(self) -> LossInDoubles:
        return rounding_error(self.network, self.target)

    @property
    def error_in_doubles(self) -> float:
        """An estimate of the L2 error when weights, input and arithmetic are all doubles."""
        return math.hypot(float(self.error), self.rounding.l2)

    def to_json(self) -> dict[str, Any]:
        return {
            "target": self.target.text,
            "error": self.error.to_json(self.digits),
            "depth": self.network.depth,
            "neurons": self.network.neurons,
            "last_layer_neurons": len(self.network.layers[-1].neurons),
            "max_amplitude": self.network.max_amplitude,
            "overshoot": self.overshoot.to_json(self.digits),
            "relative_overshoot": self.relative_overshoot and self.relative_overshoot.to_json(self.digits),
            "in_doubles": {
                "error": self.error_in_doubles,
                "blur": self.rounding.blur,
                "rounding_elsewhere": self.rounding.elsewhere,
            },
        }

    def save(self, path: PathLike) -> None:
        """The file also notes the target and the certificate."""
        save_network(self.network, path, notes={"certificate": self.to_json()})


class ToleranceNotMet(NotReached):
    """``best`` is the nearest network that was found, with its certificate."""

    def __init__(self, message: str, best: Built) -> None:
        super().__init__(message)
        self.best = best

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.best)
