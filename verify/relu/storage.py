"""The "relu-network" file: JSON with every weight as an exact fraction."""

import json
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq

from verify.arithmetic import decimal_text
from verify.errors import InputError
from verify.files import PathLike, read_json, require_format, write_atomic
from verify.formula import to_fmpq
from verify.limits import DIGITS
from verify.relu.geometry.planes import DIMENSION, read_rational
from verify.relu.geometry.surds import as_fraction
from verify.relu.network import NEURONS, Layer, ReluNetwork
from verify.typed import typed

FORMAT, VERSION = "relu-network", 1
_FRACTION = re.compile(r"-?[0-9]{1,20000}(/[1-9][0-9]{0,20000})?")


@typed
def save_network(network: ReluNetwork, path: PathLike, *, notes: Mapping[str, Any] | None = None) -> None:
    """Write the network. ``notes`` are further keys that describe it."""
    if not isinstance(network, ReluNetwork):
        raise InputError(f"expected a ReluNetwork, such as the .network of a glued result, not {repr(network)[:40]}")
    layers = [
        {
            "weights": [[i, j, str(to_fmpq(weight))] for i, row in enumerate(layer.rows) for j, weight in row],
            "biases": [str(to_fmpq(bias)) for bias in layer.biases],
        }
        for layer in network.layers
    ]
    header = {"format": FORMAT, "version": VERSION, "dimension": network.dimension, "radius": str(network.radius)}
    write_atomic(path, json.dumps({**header, **(notes or {}), **header, "layers": layers}) + "\n")


def load_network(path: PathLike) -> ReluNetwork:
    return network_from(read_json(path), source=path)


def network_from(document: dict[str, Any], *, source: PathLike) -> ReluNetwork:
    require_format(document, FORMAT, VERSION, source=source)
    try:
        dimension = inputs = DIMENSION.check(document.get("dimension"))  # type: ignore[arg-type]
        radius = _fraction(document.get("radius"))
        _require(radius > 0, "the radius must be positive")
        layers = []
        for entry in _listed(document, "layers"):
            layers.append(_layer(entry, inputs))
            inputs = len(layers[-1].rows)
        _require(bool(layers) and inputs == 1, "the last layer must have one output")
        network = ReluNetwork(tuple(layers), dimension, radius)
        NEURONS.check(network.neurons)
    except InputError as failure:
        raise InputError(f"{source} is damaged: {failure}") from failure
    return network


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise InputError(fault)


def _listed(holder: Any, key: str) -> list[Any]:
    _require(isinstance(holder, dict) and isinstance(holder.get(key), list), f'a list "{key}" is missing')
    return holder[key]


def _fraction(text: Any) -> Fraction:
    return _parse(text if isinstance(text, str) else json.dumps(text))


@lru_cache(maxsize=1024)
def _parse(text: str) -> Fraction:
    _require(bool(_FRACTION.fullmatch(text)), f'{text[:40]} is not a fraction such as "-3/4"')
    return as_fraction(fmpq(text))


def _layer(entry: Any, inputs: int) -> Layer:
    biases = _listed(entry, "biases")
    _require(NEURONS.check(len(biases)) > 0, "a layer has no neurons")
    rows: list[dict[int, Fraction]] = [{} for _ in biases]
    for triple in _listed(entry, "weights"):
        _require(isinstance(triple, list) and len(triple) == 3, "a weight is written [row, column, value]")
        i, j, value = triple
        fits = type(i) is int and type(j) is int and 0 <= i < len(rows) and 0 <= j < inputs
        _require(fits, "a weight's row or column lies outside its layer")
        _require(j not in rows[i], "a weight is given twice")
        rows[i][j] = _fraction(value)
    return Layer(tuple(tuple(sorted(row.items())) for row in rows), tuple(map(_fraction, biases)))


def values_at(network: ReluNetwork, points: Sequence[str], *, digits: int) -> list[str]:
    """The values, correctly rounded, at points of the box typed as "0.5" or "0.5,-1/3"."""
    DIGITS.check(digits)
    places = [[read_rational(x, "a coordinate") for x in point.strip("[] ").split(",")] for point in points]
    for point, place in zip(points, places, strict=True):
        if max(map(abs, place)) > network.radius:
            box = f"[{-network.radius}, {network.radius}]" + f"^{network.dimension}" * (network.dimension > 1)
            raise InputError(
                f"the point {point[:60]} is outside the network's domain {box}, where alone its values mean anything"
            )
    return [decimal_text(network.exact(place), digits) for place in places]
