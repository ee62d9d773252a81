"""The neurons and layers of equations (1)-(4)."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from verify.errors import InputError
from verify.formula import ONE, ZERO, Expr, ExprLike, as_expr, cos, sin, total
from verify.fourier.network.weights import WeightLike, as_weight, to_decimal
from verify.typed import typed


@dataclass(frozen=True, init=False, slots=True)
class Neuron:
    """One term of (3) or (4): ``sine * sin(frequency * t) + cosine * cos(frequency * t)``.

    >>> from verify import variable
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

    >>> from verify import variable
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
