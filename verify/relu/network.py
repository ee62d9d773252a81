"""A ReLU network with rational weights, evaluated exactly, in doubles or as a formula."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import fmpq

from verify.errors import InputError
from verify.formula import Expr, ExprLike, Max, as_expr, to_fmpq, total
from verify.kernel.caching import cached_property
from verify.limits import Limit
from verify.relu.geometry.planes import read_rational
from verify.relu.geometry.surds import as_fraction
from verify.typed import typed

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

NEURONS = Limit("the number of neurons", 300_000)
DENSE_ENTRIES = Limit("the number of entries in the dense weight matrices", 60_000_000)
_EXACT_BITS = Limit("the size in bits of a neuron's exact value", 1_000_000)
_VALUES_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Layer:
    """An affine map. Each row lists its non-zero weights as (column, weight)."""

    rows: tuple[tuple[tuple[int, Fraction], ...], ...]
    biases: tuple[Fraction, ...]


@dataclass(frozen=True, repr=False)
class ReluNetwork:
    """Affine layers with a ReLU after all but the last, meant for the box [-radius, radius]^dimension.

    >>> hinge = Layer((((0, Fraction(2)),),), (Fraction(-1),))
    >>> network = ReluNetwork((hinge, hinge), 1, Fraction(1))
    >>> network.exact(["2/3"]), network([0.0, 1.0])
    (Fraction(-1, 3), array([-1.,  1.]))
    """

    layers: tuple[Layer, ...]
    dimension: int
    radius: Fraction

    def __repr__(self) -> str:
        return f"ReluNetwork(dimension={self.dimension}, depth={self.depth}, neurons={self.neurons})"

    @property
    def depth(self) -> int:
        """The number of hidden layers."""
        return len(self.layers) - 1

    @property
    def neurons(self) -> int:
        return sum(len(layer.rows) for layer in self.layers[:-1])

    @property
    def width(self) -> int:
        return max((len(layer.rows) for layer in self.layers[:-1]), default=0)

    @cached_property
    def _parameters(self) -> list[Fraction]:
        weights = [weight for layer in self.layers for row in layer.rows for _, weight in row]
        return weights + [bias for layer in self.layers for bias in layer.biases if bias]

    @property
    def size(self) -> int:
        """The number of non-zero weights and biases."""
        return len(self._parameters)

    @property
    def largest_weight(self) -> Fraction:
        """The largest absolute value of a weight or bias."""
        return max(map(abs, self._parameters), default=Fraction(0))

    def _require_point(self, size: int) -> None:
        if size != self.dimension:
            raise InputError(f"a point of this network has {self.dimension} coordinate(s), not {size}")

    @cached_property
    def _exact_layers(self) -> list[list[tuple[list[tuple[int, fmpq]], fmpq]]]:
        return [
            [([(i, to_fmpq(w)) for i, w in row], to_fmpq(bias)) for row, bias in zip(l.rows, l.biases, strict=True)]
            for l in self.layers
        ]

    @typed
    def exact(self, point: Sequence[object]) -> Fraction:
        """The exact value at a rational point."""
        self._require_point(len(point))
        values = [to_fmpq(read_rational(x, "a coordinate")) for x in point]
        for layer in self._exact_layers:
            sums = [sum([weight * values[i] for i, weight in row], bias) for row, bias in layer]
            values = [value if value > 0 else fmpq(0) for value in sums]
            _EXACT_BITS.check(max(map(fmpq.height_bits, values)))
        return as_fraction(sums[0])

    def formula(self, *point: ExprLike) -> Expr:
        """The network as a formula in these coordinates."""
        self._require_point(len(point))
        values = list(map(as_expr, point))
        for layer in self.layers:
            sums = [
                total([*(values[i] if w == 1 else w * values[i] for i, w in row), *([bias] if bias else [])])
                for row, bias in zip(layer.rows, layer.biases, strict=True)
            ]
            values = [Max(value, 0) for value in sums]
        return sums[0]

    @cached_property
    def sparse_layers(self) -> list[tuple[Any, NDArray[Any]]]:
        """Each layer's weights as a SciPy sparse array of shape (outputs, inputs), and its biases, in doubles."""
        import numpy as np
        from scipy.sparse import csr_array

        if self.largest_weight > 10**300:
            raise InputError("this network has a weight beyond the range of doubles; evaluate it exactly")
        result, inputs = [], self.dimension
        for layer in self.layers:
            weights = np.array([float(weight) for row in layer.rows for _, weight in row])
            columns = np.array([column for row in layer.rows for column, _ in row], dtype=int)
            starts = np.cumsum([0, *map(len, layer.rows)])
            matrix = csr_array((weights, columns, starts), shape=(len(layer.rows), inputs))
            result.append((matrix, np.array(layer.biases, dtype=float)))
            inputs = len(layer.rows)
        return result

    def dense_layers(self) -> list[tuple[NDArray[Any], NDArray[Any]]]:
        """The same with NumPy matrices."""
        DENSE_ENTRIES.check(sum(matrix.shape[0] * matrix.shape[1] for matrix, _ in self.sparse_layers))
        return [(matrix.toarray(), biases) for matrix, biases in self.sparse_layers]

    def __call__(self, points: ArrayLike) -> NDArray[Any]:
        """Values in doubles. The last axis holds the coordinates; in one dimension it may be left out."""
        import numpy as np

        try:
            given = np.asarray(points, dtype=float)
        except (TypeError, ValueError) as failure:
            raise InputError(f"a network takes real numbers, or an array of them ({failure})") from failure
        if self.dimension == 1 and (given.ndim < 2 or given.shape[-1] != 1):
            given = given[..., None]
        self._require_point(given.shape[-1] if given.ndim else 1)
        flat = given.reshape(-1, self.dimension)
        result, step = np.empty(len(flat)), max(16, _VALUES_AT_ONCE // max(self.width, 16))
        for start in range(0, len(flat), step):
            values = flat[start : start + step].T
            for matrix, biases in self.sparse_layers:
                sums = matrix @ values
                sums += biases[:, None]
                values = np.maximum(sums, 0)
            result[start : start + step] = sums[0]
        return result.reshape(given.shape[:-1])
