"""Certified quantities of a network other than its true error: its largest amplitude, and its error on a grid."""

from fractions import Fraction
from functools import reduce

from flint import acb, arb, ctx

from verify.arithmetic import Balls, Enclosure, Undefined, Unresolved, evaluator, precision
from verify.arithmetic.recording import recorded
from verify.errors import InputError
from verify.formula import closed, rational_value
from verify.fourier.network.layers import Neuron
from verify.fourier.network.network import FourierNetwork, as_network
from verify.fourier.network.weights import to_ball
from verify.limits import Limit
from verify.measure import refine
from verify.targets import TargetLike, as_target

_POINTS = Limit("the number of points", 1_000_000, least=2)


@recorded
def largest_amplitude(network: FourierNetwork, *, complex_last: bool = False, digits: int = 15) -> Enclosure:
    """The largest root of sine^2 + cosine^2. With ``complex_last`` the last layer is counted as the paper counts it:
    a neuron that is not constant is two conjugate exponentials, of half its size.

    >>> from verify.fourier import Layer
    >>> largest_amplitude(FourierNetwork([Layer(x=[Neuron(1, 3, 4)])]), complex_last=True).text(3)
    '2.5'
    """
    *hidden, last = as_network(network).layers

    def size(unit: Neuron, *, paired: bool) -> arb:
        terms = 2 if paired and rational_value(unit.frequency) != 0 else 1
        return abs(acb(to_ball(unit.cosine, ctx.prec), to_ball(unit.sine, ctx.prec))) / terms

    def largest(_: int) -> arb:
        early = (size(unit, paired=False) for layer in dict.fromkeys(hidden) for unit in layer.neurons)
        return reduce(arb.max, (*early, *(size(unit, paired=complex_last) for unit in last.neurons)), arb(0))

    return refine(largest, digits=digits)


@recorded
def grid_mean_square(network: FourierNetwork, target: TargetLike, points: int, *, digits: int = 15) -> Enclosure:
    """The mean squared error on equispaced points, ends included, with no part played by rounding.

    >>> from verify.fourier import sign_network
    >>> grid_mean_square(sign_network(1), "x", 5).text(6)
    '0.0171573'
    """
    (left, right), count = as_network(network).domain, _POINTS.check(points)
    formula, ends = as_target(target, closed(left, right)).formula, (rational_value(left), rational_value(right))
    start, length = (left, right - left) if ends[0] is None or ends[1] is None else (ends[0], ends[1] - ends[0])
    places = [start + length * Fraction(j, count - 1) for j in range(count)]

    def mean(_: int) -> arb:
        with precision(ctx.prec + 2 * network.depth):  # a ball widens by a bit or two in each layer
            approximant, wanted = network.evaluator(Balls(ctx.prec)), evaluator(formula, Balls(ctx.prec))
            try:
                errors = [wanted({"x": x}) - approximant(x) for x in places]
            except Unresolved:
                return arb.nan()
            except Undefined as failure:
                raise InputError(f"the target is undefined at a point of the grid: {failure}") from failure
            return sum((error * error for error in errors), arb(0)) / count

    return refine(mean, digits=digits)
