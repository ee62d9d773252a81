"""The Fourier residual network of equations (1)-(4), as an immutable value."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar

from verify.arithmetic import Arithmetic, Enclosure, evaluator
from verify.arithmetic.recording import recorded
from verify.errors import InputError
from verify.formula import ZERO, Expr, ExprLike, variable
from verify.fourier.network.layers import Layer
from verify.fourier.network.points import enclose_values
from verify.fourier.network.weights import WeightLike, as_weight, to_float
from verify.kernel.caching import cached_property
from verify.typed import typed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from verify.fourier.network.doubles import DoubleNetwork

T = TypeVar("T")

_X, _PREVIOUS = variable("x"), variable("y")


@dataclass(frozen=True, init=False)
class FourierNetwork:
    """Layers, each added to the output of those before it. ``domain`` is where the network is meant to be used.

    >>> from verify.arithmetic import Multiprecision
    >>> from verify.fourier import Neuron
    >>> network = FourierNetwork([Layer(x=[Neuron(1, sine=1)]), Layer(previous=[Neuron(2, cosine=1)])])
    >>> network.formula(variable("x"))
    sin(x) + cos(2*sin(x))
    >>> network([0, 1]).round(5)
    array([1.     , 0.72956])
    >>> print(network.evaluate(1, Multiprecision(5)))
    0.72956
    """

    layers: tuple[Layer, ...]
    domain: tuple[Expr, Expr]

    @typed
    def __init__(self, layers: Iterable[Layer], domain: Iterable[WeightLike] = (-1, 1)) -> None:
        object.__setattr__(self, "layers", tuple(layers))
        object.__setattr__(self, "domain", tuple(map(as_weight, domain)))
        if not self.layers or not all(isinstance(layer, Layer) for layer in self.layers):
            raise InputError("a network is made of one or more Layer objects")
        if self.layers[0].previous:
            raise InputError("the first layer has no previous layer to read; give it neurons on x only")
        if len(self.domain) != 2:
            raise InputError("a network's domain is a pair: its lower end and its upper end")

    @property
    def depth(self) -> int:
        return len(self.layers)

    @property
    def width(self) -> int:
        """The W of Section 2: the most neurons in one branch of one layer."""
        return max(max(len(layer.x), len(layer.previous)) for layer in self.layers)

    @property
    def neurons(self) -> int:
        """Real sine-cosine pairs, in all layers."""
        return sum(len(layer.neurons) for layer in self.layers)

    @property
    def parameters(self) -> int:
        """Frequencies and amplitudes other than 0."""
        return sum(weight is not ZERO for layer in self.layers for unit in layer.neurons for weight in unit.weights)

    @property
    def max_amplitude(self) -> float:
        """The largest modulus of a complex amplitude, which is the root of sine^2 + cosine^2."""
        neurons = {neuron for layer in self.layers for neuron in layer.neurons}
        return max((math.hypot(to_float(unit.sine), to_float(unit.cosine)) for unit in neurons), default=0.0)

    def formula(self, x: ExprLike) -> Expr:
        output = self.layers[0].formula(x)
        for layer in self.layers[1:]:
            output = layer.formula(x, output)
        return output

    def evaluator(self, arithmetic: Arithmetic[T]) -> Callable[[Any], T]:
        """The network as a function in this arithmetic, with its weights converted once."""
        first = evaluator(self.layers[0].formula(_X), arithmetic)
        programs = {layer: evaluator(layer.formula(_X, _PREVIOUS), arithmetic) for layer in set(self.layers[1:])}
        later = [programs[layer] for layer in self.layers[1:]]

        def value_at(x: Any) -> T:
            output: T = first({"x": x})
            for program in later:
                output = program({"x": x, "y": output})
            return output

        return value_at

    @typed
    def evaluate(self, x: Any, arithmetic: Arithmetic[T]) -> T:
        """The value at an exact number, a constant formula, or one of the arithmetic's own numbers."""
        return self.evaluator(arithmetic)(x)

    @recorded
    def enclose(self, x: ExprLike | str, digits: int = 15) -> Enclosure:
        """The value at an exact point of the domain, with the precision raised until it has these digits."""
        return enclose_values(self, [x], digits=digits)[0]

    def __call__(self, x: ArrayLike) -> NDArray[np.float64]:
        """The values in doubles, at an array of any shape."""
        return self._doubles(x)

    @cached_property
    def _doubles(self) -> DoubleNetwork:
        from verify.fourier.network.doubles import DoubleNetwork

        return DoubleNetwork(self.layers)

    @typed
    @recorded
    def truncated(self, depth: int) -> Self:
        """The first ``depth`` layers."""
        if not 1 <= depth <= self.depth:
            raise InputError(f"the depth must be between 1 and {self.depth}, not {depth}")
        return type(self)(self.layers[:depth], self.domain)

    def extended(self, *layers: Layer) -> Self:
        return type(self)(self.layers + layers, self.domain)

    @typed
    @recorded
    def rounded(self, digits: int) -> Self:
        """The network that a file holds: decimals are kept, and other weights get this many significant digits."""
        rounded = {layer: layer.rounded(digits) for layer in set(self.layers)}
        return type(self)((rounded[layer] for layer in self.layers), self.domain)

    def __repr__(self) -> str:
        return f"<FourierNetwork on {list(self.domain)}: depth {self.depth}, {self.neurons} neurons>"


def as_network(value: object) -> FourierNetwork:
    if not isinstance(value, FourierNetwork):
        raise InputError(
            f"expected a FourierNetwork, such as load_network(path) or the .network of a result, not {repr(value)[:40]}"
        )
    return value
