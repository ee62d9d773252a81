"""Carrying a network from [-1, 1] to another interval and another size, within the architecture."""

from flint import arb

from verify.arithmetic import bits_for, decimal_text, precision, to_fraction
from verify.fourier.network.layers import Layer, Neuron
from verify.fourier.network.network import FourierNetwork
from verify.fourier.network.weights import WeightLike, as_weight, to_ball


def rescaled(
    network: FourierNetwork, domain: tuple[WeightLike, WeightLike], *, scale: WeightLike = 1, digits: int = 40
) -> FourierNetwork:
    """x -> scale * network(s), where s runs over [-1, 1] as x runs over the domain. Weights become decimals.

    >>> from verify.fourier import sign_network
    >>> rescaled(sign_network(20), (0, 100), scale=5)([49, 51]).round(12)
    array([-5.,  5.])
    """
    bits = 2 * bits_for(digits)

    def weights(neuron: Neuron) -> list[arb]:
        return [to_ball(weight, bits) for weight in neuron.weights]

    def decimals(*values: arb) -> Neuron:
        return Neuron(*(decimal_text(to_fraction(value), digits) if value != 0 else 0 for value in values))

    def on_x(neuron: Neuron) -> Neuron:
        frequency, sine, cosine = weights(neuron)
        frequency *= 2 / (upper - lower)
        s, c = (frequency * (lower + upper) / 2).sin_cos()
        return decimals(frequency, sine * c + cosine * s, cosine * c - sine * s)

    def moved(layer: Layer) -> Layer:
        return Layer(map(on_x, layer.x), (decimals(*weights(neuron)) for neuron in layer.previous))

    with precision(bits):
        lower, upper = (to_ball(as_weight(end), bits) for end in domain)
        layers = {layer: moved(layer if scale == 1 else scaled(layer, scale)) for layer in set(network.layers)}
    return FourierNetwork((layers[layer] for layer in network.layers), domain)


def scaled(layer: Layer, scale: WeightLike) -> Layer:
    """The same layer of a network whose every output is multiplied by the scale."""
    factor = as_weight(scale)
    return Layer(
        (Neuron(n.frequency, factor * n.sine, factor * n.cosine) for n in layer.x),
        (Neuron(n.frequency / factor, factor * n.sine, factor * n.cosine) for n in layer.previous),
    )
