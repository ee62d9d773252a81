"""Steps 1 and 4 of Theorem 3 for J jumps, with frequencies that do not depend on where the jumps are.

The product P(x) of sin(pi (x - x_j)/4) over the jumps is one layer with the frequencies (J - 2k) pi/4. It changes
sign at the jumps and nowhere else, so the sign network's steps turn it into a square wave. Then z = sign(P) + sin(x)
has 2J different one-sided limits, at which Proposition 2 gives one H that matches every jump.
"""

from collections.abc import Sequence
from math import factorial

from flint import arb, arb_mat, arb_series

from verify.arithmetic import Enclosure, Series, bits_for, evaluate, precision, to_fraction
from verify.arithmetic.recording import recorded
from verify.errors import InputError, NotReached
from verify.formula import ONE, ZERO, Expr, ExprLike, as_expr, cos, pi, sin, variable
from verify.fourier.constructions.sign import SIGN_STEP_LAYER
from verify.fourier.jumps.hermite import Mode
from verify.fourier.network.layers import Layer, Neuron
from verify.fourier.network.network import FourierNetwork
from verify.limits import DEPTH, DIGITS, SMOOTHNESS
from verify.targets import Target, TargetLike, as_target
from verify.targets.taylor import as_derivatives, padded
from verify.typed import typed


def jump_factor(x: ExprLike, place: ExprLike) -> Expr:
    return sin(pi / 4 * (as_expr(x) - place))


@typed
def times_jump_factor(mode: Mode[Expr], place: ExprLike) -> list[Mode[Expr]]:
    """The product of a mode and a factor: one mode a step higher and one a step lower, each of half the size."""
    (n, a, b), s, c = mode, sin(pi / 4 * place), cos(pi / 4 * place)
    return [
        Mode(n + 1, (b * c - a * s) / 2, -(a * c + b * s) / 2),
        Mode(n - 1, -(a * s + b * c) / 2, (a * c - b * s) / 2),
    ]


@typed
def product_modes(places: Sequence[ExprLike]) -> list[Mode[Expr]]:
    """The modes of P. The places may be variables.

    >>> [mode.quarters for mode in product_modes([-0.5, 0.1, 0.2])]
    [1, 3]
    """
    modes = [Mode(0, ZERO, ONE)]
    for place in places:
        merged: dict[int, Mode[Expr]] = {}
        for n, sine, cosine in (part for mode in modes for part in times_jump_factor(mode, place)):
            new, old = Mode(abs(n), sine if n >= 0 else -sine, cosine), merged.get(abs(n))
            merged[abs(n)] = Mode(abs(n), old.sine + new.sine, old.cosine + new.cosine) if old else new
        modes = [merged[n] for n in sorted(merged)]
    return modes


@typed
@recorded
def square_wave_network(places: Sequence[ExprLike], depth: int) -> FourierNetwork:
    """A network that tends with depth to 1 after the last place, and changes sign at each.

    >>> square_wave_network([-0.5, 0.1, 0.2], 30)([-0.9, 0, 0.15, 0.9])
    array([-1.,  1., -1.,  1.])
    """
    first = Layer(x=[Neuron(n * pi / 4, sine, cosine) for n, sine, cosine in product_modes(places)])
    return FourierNetwork([first, *[SIGN_STEP_LAYER] * (DEPTH.check(depth) - 1)])


@typed
@recorded
def jump_matching_network(target: TargetLike, *, m: int, L: int, bits: int = 512) -> FourierNetwork:
    """Z_L + H(Z_L) for a target on [-1, 1]. As L grows it tends to a q for which target - q has m derivatives.

    >>> jump_matching_network("floor(2x) * exp(x)", m=1, L=20)
    <FourierNetwork on [-1, 1]: depth 21, 28 neurons>
    """
    function = as_target(target, "[-1, 1]")
    if not function.break_points:
        raise InputError("the target has no jump or kink to match")
    places = [to_fraction(point.ball(bits)) if point.exact is None else point.exact for point in function.break_points]
    *earlier, last = square_wave_network(places, L).layers
    with_sine = Layer([*last.x, Neuron(1, sine=1)], last.previous)
    return FourierNetwork([*earlier, with_sine, _matching_layer(function, SMOOTHNESS.check(m), bits)])


@typed
@recorded
def jump_mismatch(network: FourierNetwork, target: TargetLike, order: int, *, digits: int = 150) -> Enclosure:
    """How far the last layer of a ``jump_matching_network`` is from matching the jumps, with this many working digits.

    It adds up the moduli of the one-sided derivatives of target - q, to this order, from the layer's own formula.
    """
    function, bits, x = as_target(target, "[-1, 1]"), bits_for(DIGITS.check(digits)), variable("x")
    taylor, mismatch = Series(bits, SMOOTHNESS.check(order) + 1), arb(0)
    for later, point in enumerate(reversed(function.break_points)):
        for side in (-1, 1):
            with taylor.scope():
                near = {"x": taylor.variable(point.ball(bits))}
                q = evaluate(network.layers[-1].formula(x, side * (-1) ** later + sin(x)), taylor, near)
                limits = function.derivatives(point, side, order, bits)
                mismatch += sum(abs(limit - q[s] * factorial(s)) for s, limit in enumerate(limits))
    return Enclosure.from_arb(mismatch)


def _matching_layer(target: Target, m: int, bits: int) -> Layer:
    """Proposition 2's system, with the chain rule applied to each of its waves."""
    count = len(target.break_points)
    quarters = range(1, 2 * count * (m + 1), 2)
    rows: list[Sequence[arb]] = []
    wanted: list[arb] = []

    def derivatives(series: arb_series) -> list[arb]:
        return as_derivatives(padded(series.coeffs(), m + 1))

    with precision(bits, m + 2):
        for index, point in enumerate(target.break_points):
            for side in (-1, 1):
                z = side * (-1) ** (count - 1 - index) + arb_series([point.ball(bits), 1]).sin()
                waves = [wave for n in quarters for wave in (n * arb.pi() / 4 * z).sin_cos()]
                rows += zip(*map(derivatives, waves), strict=True)
                wanted += [
                    f - own for f, own in zip(target.derivatives(point, side, m, bits), derivatives(z), strict=True)
                ]
        try:
            amplitudes = arb_mat([list(row) for row in rows]).solve(arb_mat(len(wanted), 1, wanted)).entries()
        except ZeroDivisionError:
            raise NotReached(f"the jumps are too many or too close to match with {bits} bits; raise `bits`") from None
    return Layer(previous=map(Neuron, [n * pi / 4 for n in quarters], amplitudes[::2], amplitudes[1::2]))
