"""From expressions in ReLUs to layers of weights."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq

from verify.formula import to_fmpq
from verify.relu.geometry.surds import RationalLike, as_fraction
from verify.relu.network import NEURONS, Layer, ReluNetwork
from verify.typed import typed

_Row = tuple[tuple[tuple[int, fmpq], ...], fmpq]  # a neuron's weights, by column, and its bias


@typed
def network_of(function: Callable[..., Any], dimension: int, *, radius: Fraction = Fraction(1)) -> ReluNetwork:
    """The weights of a function written with sums, rational multiples and `relu`.

    >>> from verify.relu import relu
    >>> network_of(lambda x: relu(x) + relu(-x), 1).exact(["-1/3"])
    Fraction(1, 3)
    """
    circuit = _Circuit(dimension)
    return circuit.network(function(*circuit.inputs), radius=radius)


class _Circuit:
    """The neurons made so far, by depth. Equal neurons are made once."""

    def __init__(self, dimension: int) -> None:
        self.inputs = [Signal(self, 0, {k: fmpq(1)}, fmpq(0)) for k in range(dimension)]
        self._rows: list[list[_Row]] = []
        self._places: dict[object, int] = {}

    def neuron(self, signal: Signal) -> Signal:
        weights = tuple(sorted(signal.weights.items()))
        key = signal.depth, repr((weights, signal.bias))  # hashing a FLINT rational is slower than printing it
        if key not in self._places:
            if signal.depth == len(self._rows):
                self._rows.append([])
            self._places[key] = len(self._rows[signal.depth])
            self._rows[signal.depth].append((weights, signal.bias))
            NEURONS.check(len(self._places))
        return Signal(self, signal.depth + 1, {self._places[key]: fmpq(1)}, fmpq(0))

    def network(self, output: Signal | RationalLike, *, radius: Fraction) -> ReluNetwork:
        """The layers that compute the output, without the neurons that it does not use."""
        signal = self.inputs[0] * 0 + output
        rows: list[_Row] = [(tuple(sorted(signal.weights.items())), signal.bias)]
        layers = []
        for depth in range(signal.depth, -1, -1):
            used = sorted({i for weights, _ in rows for i, _ in weights}) if depth else range(len(self.inputs))
            column = {old: new for new, old in enumerate(used)}
            sparse = tuple(tuple((column[i], as_fraction(w)) for i, w in weights) for weights, _ in rows)
            layers.append(Layer(sparse, tuple(as_fraction(bias) for _, bias in rows)))
            rows = [self._rows[depth - 1][i] for i in used] if depth else []
        return ReluNetwork(tuple(reversed(layers)), len(self.inputs), radius)


@dataclass(frozen=True)
class Signal:
    """An affine function of the neurons at one depth; depth 0 is the input."""

    circuit: _Circuit
    depth: int
    weights: dict[int, fmpq]
    bias: fmpq

    def relu(self) -> Signal:
        return self.circuit.neuron(self) if self.weights else Signal(self.circuit, 0, {}, max(self.bias, fmpq(0)))

    def _carried_to(self, depth: int) -> Signal:
        """The same function, passed unchanged through more layers."""
        signal = self
        while signal.weights and signal.depth < depth:
            scale = max(sorted(signal.weights.items()), key=lambda item: abs(item[1]))[1]
            bare = (signal - signal.bias) * (1 / scale)
            is_nonnegative = signal.depth > 0 and min(bare.weights.values()) > 0
            signal = (bare.relu() if is_nonnegative else bare.relu() - (-bare).relu()) * scale + signal.bias
        return signal

    def __add__(self, other: Signal | RationalLike) -> Signal:
        if not isinstance(other, Signal):
            return Signal(self.circuit, self.depth, self.weights, self.bias + to_fmpq(other))
        depth = max(self.depth, other.depth)
        weights = dict(self._carried_to(depth).weights)
        for column, weight in other._carried_to(depth).weights.items():
            if combined := weights.pop(column, 0) + weight:
                weights[column] = combined
        return Signal(self.circuit, depth if weights else 0, weights, self.bias + other.bias)

    def __mul__(self, factor: RationalLike) -> Signal:
        scale = to_fmpq(factor)
        weights = {column: weight * scale for column, weight in self.weights.items()} if scale else {}
        return Signal(self.circuit, self.depth if weights else 0, weights, self.bias * scale)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Signal:
        return self * -1

    def __sub__(self, other: Signal | RationalLike) -> Signal:
        return self + -other

    def __rsub__(self, other: RationalLike) -> Signal:
        return -self + other
