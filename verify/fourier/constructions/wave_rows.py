"""Between neurons, Hermite modes, and the rows (w, a, b) of balls that models are pushed through."""

from collections.abc import Iterable

from flint import arb, ctx

from verify.formula import pi
from verify.fourier.jumps.hermite import Mode
from verify.fourier.network.layers import Neuron
from verify.fourier.network.weights import to_ball
from verify.measure.waves import Wave


def neuron_waves(neurons: Iterable[Neuron]) -> list[Wave]:
    return [(to_ball(n.frequency, ctx.prec), to_ball(n.sine, ctx.prec), to_ball(n.cosine, ctx.prec)) for n in neurons]


def mode_waves(modes: Iterable[Mode[arb]]) -> list[Wave]:
    return [(arb.pi() * mode.quarters / 4, mode.sine, mode.cosine) for mode in modes]


def hermite_neurons(waves: Iterable[Wave]) -> list[Neuron]:
    """With the exact frequencies pi/4, 3 pi/4, ... in place of their balls."""
    return [Neuron((2 * j + 1) * pi / 4, a, b) for j, (_, a, b) in enumerate(waves)]
