"""The Fourier residual network of equations (1)-(4), as an immutable value."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar

from verify.arithmetic import Arithmetic, Enclosure, evaluator
from verify.arithmetic.recording import recorded
from verify.errors import InputError
from verify.formula import ONE, ZERO, Expr, ExprLike, as_expr, cos, sin, total, variable
from verify.fourier.weights import WeightLike, as_weight, to_decimal, to_float
from verify.kernel.caching import cached_property
from verify.typed import typed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from verify.fourier.doubles import DoubleNetwork

T = TypeVar("T")

_X, _PREVIOUS = variable("x"), variable("y")


@dataclass(frozen=True, init=False, slots=True)
class Neuron:
    """One term of (3) or (4): ``sine * sin(frequency * t) + cosine * cos(frequency * t)``.

    >>> Neuron(3, sine=1, cosine="0.5").formula(variable("t"))
    sin(3*t) + 1/2*cos(3*t)
    """

    frequency: Expr
    sine: Expr
    cosine: Expr

    def __init__(self, frequency: WeightLike, sine: WeightLike = 0, cosine: WeightLike = 0) -> None:
        object.__setattr__(self, "frequency", as_weight(frequency))
        object.__setattr__(self, "sine", as_weight(sine))
        object.__setattr__(self, "cosine", as_weight(cosine))

    @property
    def weights(self) -> tuple[Expr, Expr, Expr]:
        return self.frequency, self.sine, self.cosine

    def formula(self, t: ExprLike) -> Expr:
        """Terms with a weight of 0, and factors of 1, are left out."""
        if self.frequency is ZERO:
            return self.cosine
        angle = _times(self.frequency, as_expr(t))
        waves = ((self.sine, sin), (self.cosine, cos))
        return total(_times(weight, wave(angle)) for weight, wave in waves if weight is not ZERO)

    def decimals(self, digits: int) -> list[str]:
        return [to_decimal(weight, digits) for weight in self.weights]


def _times(weight: Expr, factor: Expr) -> Expr:
    return factor if weight is ONE else weight * factor


@dataclass(frozen=True, init=False)
class Layer:
    """The neurons that read x, equation (3), and those that read the previous layer's output, equation (4).

    >>> Layer(x=[Neuron(1, sine=1)], previous=[Neuron(2, cosine=3)]).formula(variable("x"), variable("y"))
    y + sin(x) + 3*cos(2*y)
    """

    x: tuple[Neuron, ...]
    previous: tuple[Neuron, ...]

    @typed
    def __init__(self, x: Iterable[Neuron] = (), previous: Iterable[Neuron] = ()) -> None:
        object.__setattr__(self, "x", tuple(x))
        object.__setattr__(self, "previous", tuple(previous))
        if not all(isinstance(neuron, Neuron) for neuron in self.neurons):
            raise InputError("a layer is made of Neuron objects; for rows of numbers use Layer.from_arrays")

    @classmethod
    @typed
    def from_arrays(cls, x: Iterable[Iterable[Any]] = (), previous: Iterable[Iterable[Any]] = ()) -> Self:
        """From rows ``(frequency, sine, cosine)``."""
        return cls((Neuron(*row) for row in x), (Neuron(*row) for row in previous))

    @property
    def neurons(self) -> tuple[Neuron, ...]:
        return self.x + self.previous

    def formula(self, x: ExprLike, previous: ExprLike | None = None) -> Expr:
        """Equation (2), or equation (1) if there is no previous output."""
        terms = [neuron.formula(x) for neuron in self.x]
        if previous is not None:
            terms = [as_expr(previous), *terms, *(neuron.formula(previous) for neuron in self.previous)]
        elif self.previous:
            raise InputError("this layer reads the previous layer's output, so it cannot come first")
        return total(term for term in terms if term is not ZERO)

    @typed
    def rounded(self, digits: int) -> Self:
        return self.from_arrays(*([neuron.decimals(digits) for neuron in side] for side in (self.x, self.previous)))


@dataclass(frozen=True, init=False)
class FourierNetwork:
    """Layers, each added to the output of those before it. ``domain`` is where the network is meant to be used.

    >>> from verify.arithmetic import Multiprecision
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
        from verify.fourier.values import enclose_values

        return enclose_values(self, [x], digits=digits)[0]

    def __call__(self, x: ArrayLike) -> NDArray[np.float64]:
        """The values in doubles, at an array of any shape."""
        return self._doubles(x)

    @cached_property
    def _doubles(self) -> DoubleNetwork:
        from verify.fourier.doubles import DoubleNetwork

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
