"""A network as versioned JSON, in which each neuron is three decimal strings."""

import json
from collections.abc import Mapping
from typing import Any

from verify.arithmetic import Undefined, enclose
from verify.errors import InputError
from verify.files import PathLike, read_json, require_format, write_atomic
from verify.formula import Expr, parse, to_text
from verify.fourier.network.layers import Layer, Neuron
from verify.fourier.network.network import FourierNetwork, as_network
from verify.fourier.network.weights import as_weight, to_decimal
from verify.limits import DEPTH, WIDTH, Limit
from verify.typed import typed

FORMAT = "fourier-resnet"
VERSION = 1

LAYERS = Limit("the number of layers", 2 * DEPTH.most, least=1)
NEURONS = Limit("the number of neurons", 2 * WIDTH.most)

_BRANCHES = ("x", "previous")
_DOMAIN_DIGITS = 30


@typed
def save_network(
    network: FourierNetwork, path: PathLike, *, digits: int = 40, notes: Mapping[str, Any] | None = None
) -> None:
    """Write ``network.rounded(digits)``. ``notes`` are further keys, which describe it but do not change its value.

    >>> import pathlib, tempfile
    >>> from verify.fourier import sign_network
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_network(sign_network(3), pathlib.Path(folder, "sign.json"), digits=20)
    ...     load_network(pathlib.Path(folder, "sign.json")) == sign_network(3).rounded(20)
    True
    """
    LAYERS.check(as_network(network).depth)
    NEURONS.check(network.neurons)
    ends = [to_decimal(end, _DOMAIN_DIGITS) for end in network.domain]
    header: dict[str, Any] = {"format": FORMAT, "version": VERSION, "domain": ends}
    if tuple(map(as_weight, ends)) != network.domain:
        header["exact_domain"] = [to_text(end) for end in network.domain]
    if taken := {*header, "exact_domain", "layers"}.intersection(notes or {}):
        raise InputError(f"the note {min(taken)!r} has the name of a key of the format; rename it")
    texts = {layer: _layer_text(layer, digits) for layer in set(network.layers)}
    fields = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in {**header, **(notes or {})}.items()]
    fields.append('"layers": [\n' + ",\n".join(texts[layer] for layer in network.layers) + "\n ]")
    write_atomic(path, "{" + ",\n ".join(fields) + "}\n")


def _layer_text(layer: Layer, digits: int) -> str:
    """One neuron a line."""
    x, previous = (",\n    ".join(json.dumps(n.decimals(digits)) for n in side) for side in (layer.x, layer.previous))
    return f'  {{"x": [{x}],\n   "previous": [{previous}]}}'


def load_network(path: PathLike) -> FourierNetwork:
    """The network in a file, with exactly the digits stored there."""
    return network_from(read_json(path), source=path)


def network_from(document: dict[str, Any], *, source: PathLike) -> FourierNetwork:
    require_format(document, FORMAT, VERSION, source=source)
    try:
        layers = _checked_layers(document.get("layers"))
        return FourierNetwork((_layer(layer, place) for place, layer in enumerate(layers, 1)), _domain(document))
    except (InputError, Undefined) as failure:
        raise InputError(f"{source} is damaged: {failure}") from failure


def _checked_layers(layers: Any) -> list[dict[str, list[Any]]]:
    if not isinstance(layers, list):
        raise InputError('it needs a list of "layers"')
    LAYERS.check(len(layers))
    for place, layer in enumerate(layers, 1):
        if not (isinstance(layer, dict) and all(isinstance(layer.get(branch), list) for branch in _BRANCHES)):
            raise InputError(f'layer {place} needs the lists "x" and "previous"')
    NEURONS.check(sum(len(layer[branch]) for layer in layers for branch in _BRANCHES))
    return layers


def _layer(layer: dict[str, list[Any]], place: int) -> Layer:
    def neuron(branch: str, index: int, row: Any) -> Neuron:
        try:
            return Neuron(*_texts(row, 3, "a neuron is three decimals, [w, a, b]"))
        except InputError as failure:
            raise InputError(f'layer {place}, "{branch}" neuron {index}: {failure}') from failure

    return Layer(*([neuron(branch, *entry) for entry in enumerate(layer[branch], 1)] for branch in _BRANCHES))


def _texts(row: Any, count: int, shape: str) -> list[str]:
    if not (isinstance(row, list) and len(row) == count and all(type(entry) in (str, int) for entry in row)):
        raise InputError(shape)
    return [str(entry) for entry in row]


def _domain(document: dict[str, Any]) -> list[Expr]:
    ends = [as_weight(end) for end in _texts(document.get("domain"), 2, 'its "domain" must be two decimals')]
    if ends[0].payload >= ends[1].payload:
        raise InputError('the ends of its "domain" are out of order')
    if "exact_domain" not in document:
        return ends
    exact = [as_weight(parse(end)) for end in _texts(document["exact_domain"], 2, '"exact_domain" is two formulas')]
    for end, rounded in zip(exact, ends, strict=True):
        if abs(enclose(end).midpoint - rounded.payload) * 10**12 > abs(rounded.payload) + 1:
            raise InputError('its "domain" and "exact_domain" disagree; correct one, or remove "exact_domain"')
    return exact
