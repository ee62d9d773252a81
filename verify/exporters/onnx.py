"""A network as an ONNX model in doubles: input "x" of shape (n, dimension), output "y" of shape (n, 1)."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.arithmetic import enclose
from verify.errors import InputError
from verify.files import PathLike, require_writable, write_atomic
from verify.formula import number
from verify.fourier import FourierNetwork, Neuron
from verify.fourier.network.doubles import weight_rows
from verify.fourier.network.points import refined_values
from verify.relu import ReluNetwork

_OPSET, _IR_VERSION = 14, 7  # the oldest with Relu in doubles
_MOST_POINTS, _LEAST_POINTS, _WEIGHTS_TIMES_POINTS = 256, 8, 300_000


class _Graph:
    def __init__(self) -> None:
        try:
            import onnx
        except ImportError as failure:
            raise InputError('exporting needs the onnx extra: pip install "fourier-resnet-verify[onnx]"') from failure
        self._onnx = onnx
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, op: str, *inputs: str) -> str:
        name = f"{op.lower()}_{len(self._nodes)}"
        self._nodes.append(self._onnx.helper.make_node(op, inputs, [name]))
        return name

    def constant(self, values: Any) -> str:
        name = f"weights_{len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(np.asarray(values, dtype=float), name))
        return name

    def affine(self, source: str, matrix: Any, bias: Any) -> str:
        return self.node("Add", self.node("MatMul", source, self.constant(matrix)), self.constant(bias))

    def model(self, output: str, dimension: int) -> Any:
        helper, double = self._onnx.helper, self._onnx.TensorProto.DOUBLE
        graph = helper.make_graph(
            [*self._nodes, helper.make_node("Identity", [output], ["y"])],
            "network",
            [helper.make_tensor_value_info("x", double, ["n", dimension])],
            [helper.make_tensor_value_info("y", double, ["n", 1])],
            self._constants,
        )
        opsets = [helper.make_opsetid("", _OPSET)]
        return helper.make_model(
            graph, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="fourier-resnet-verify"
        )


def _branch(graph: _Graph, source: str, neurons: Sequence[Neuron]) -> str:
    """A cosine is written as a shifted sine, since not every runtime has Cos in doubles."""
    frequencies, sines, cosines = weight_rows(neurons or [Neuron(0)]).T
    amplitudes, phases = np.concatenate([sines, cosines]), np.repeat([0, np.pi / 2], len(sines))
    used = amplitudes != 0
    used[0] = True
    angles = graph.affine(source, np.tile(frequencies, 2)[None, used], phases[used])
    return graph.node("MatMul", graph.node("Sin", angles), graph.constant(amplitudes[used, None]))


def _fourier(graph: _Graph, network: FourierNetwork) -> str:
    output = _branch(graph, "x", network.layers[0].x)
    for layer in network.layers[1:]:
        for source, neurons in (("x", layer.x), (output, layer.previous)):
            if neurons:
                output = graph.node("Add", output, _branch(graph, source, neurons))
    return output


def _relu(graph: _Graph, network: ReluNetwork) -> str:
    *hidden, (last_matrix, last_bias) = network.dense_layers()
    output = "x"
    for matrix, bias in hidden:
        output = graph.node("Relu", graph.affine(output, matrix.T, bias))
    return graph.affine(output, last_matrix.T, last_bias)


def to_onnx(network: FourierNetwork | ReluNetwork) -> Any:
    """An ``onnx.ModelProto``, with the weights rounded to doubles.

    >>> from verify.fourier import sign_network
    >>> [node.op_type for node in to_onnx(sign_network(1)).graph.node]
    ['MatMul', 'Add', 'Sin', 'MatMul', 'Identity']
    """
    graph = _Graph()
    if isinstance(network, FourierNetwork):
        return graph.model(_fourier(graph, network), 1)
    if not isinstance(network, ReluNetwork):
        raise InputError(f"expected a Fourier or ReLU network, such as a result's .network, not {repr(network)[:40]}")
    return graph.model(_relu(graph, network), network.dimension)


def _sample_points(lower: float, upper: float, dimension: int, weights: int) -> NDArray[np.float64]:
    """The same on every call, and fewer for a large network."""
    count = min(max(_WEIGHTS_TIMES_POINTS // max(weights, 1), _LEAST_POINTS), _MOST_POINTS)
    return np.random.default_rng(0).uniform(lower, upper, (count, dimension))


def _loss(network: FourierNetwork | ReluNetwork, model: Any) -> float:
    """The largest difference between the model, as ONNX's reference runs it, and the network at the same doubles."""
    from onnx.reference import ReferenceEvaluator

    if isinstance(network, FourierNetwork):
        lower, upper = (float(enclose(end, digits=20)) for end in network.domain)
        points = _sample_points(lower, upper, 1, network.parameters)
        places = [number(Fraction(x)) for x in points.flat]
        values = refined_values(network.rounded(40), places, 20, lambda value: value.has_digits(20))
        exact = [value.midpoint for value in values]
    else:
        points = _sample_points(-float(network.radius), float(network.radius), network.dimension, network.size)
        exact = [network.exact(list(map(Fraction, point))) for point in points]
    with np.errstate(all="ignore"):
        (found,) = ReferenceEvaluator(model).run(None, {"x": points})
    if not np.isfinite(found).all():
        return np.inf
    return float(max(abs(Fraction(double) - value) for double, value in zip(found.flat, exact, strict=True)))


def export(network: FourierNetwork | ReluNetwork, path: PathLike) -> float:
    """Write the network as an ONNX file. Returns an estimate, from sample points, of the error that doubles add."""
    require_writable(path, "ONNX model")
    model = to_onnx(network)
    loss = _loss(network, model)
    write_atomic(path, model.SerializeToString())
    return loss
