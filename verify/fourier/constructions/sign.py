"""The width-1 network of equations (8) and (9), which tends to sign(x)."""

from flint import arb

from verify.arithmetic import Balls, Enclosure, bits_for, evaluate, evaluator
from verify.arithmetic.recording import recorded
from verify.errors import InputError, NotReached
from verify.formula import Expr, ExprLike, as_expr, pi, variable
from verify.fourier.network.layers import Layer, Neuron
from verify.fourier.network.network import FourierNetwork
from verify.limits import DEPTH, DIGITS

SIGN_FIRST_LAYER = Layer(x=[Neuron(pi / 2, sine=1)])
SIGN_STEP_LAYER = Layer(previous=[Neuron(pi, sine=1 / pi)])


@recorded
def sign_network(depth: int) -> FourierNetwork:
    """The network f_L of Theorem 1, with exact weights.

    >>> sign_network(20)([-0.5, 0, 0.001])
    array([-1.,  0.,  1.])
    """
    return FourierNetwork([SIGN_FIRST_LAYER, *[SIGN_STEP_LAYER] * (DEPTH.check(depth) - 1)])


@recorded
def sign_orbit(start: ExprLike, depth: int, *, digits: int = 150) -> list[tuple[Enclosure, Enclosure]]:
    """The pairs (y_l, log(1 - y_l)) of the sequence (19) from a y_1 in (0, 1), with this many working digits.

    Computed plainly, the gap e = 1 - y is soon lost. So it is carried apart: the next one, e - sin(pi e)/pi, is
    e^3 pi^2/6 times 1F2(1; 2, 5/2; -(pi e/2)^2), in which nothing cancels.

    >>> sign_orbit(0.5, 40)[-1][1].text(6)
    '-1.97500e+18'
    """
    balls, pairs = Balls(bits_for(DIGITS.check(digits))), []
    step = evaluator(phi(variable("y")), balls)
    with balls.scope():
        y, gap = evaluate(as_expr(start), balls), evaluate(1 - as_expr(start), balls)
        if not (y > 0 and gap > 0):
            raise InputError(f"the sequence starts strictly between 0 and 1, not at {start}")
        for _ in range(DEPTH.check(depth)):
            if not gap > 0:
                raise NotReached(f"{digits} working digits are too few for the depth {depth}")
            pairs.append((Enclosure.from_arb(y), Enclosure.from_arb(gap.log())))
            angle = arb.pi() * gap
            y, gap = step({"y": y}), gap * angle**2 / 6 * (-(angle**2) / 4).hypgeom([1], [2, 2.5])
    return pairs


def first_layer(x: ExprLike) -> Expr:
    """The f_1 of equation (8).

    >>> from verify.formula import variable
    >>> first_layer(variable("x"))
    sin(pi/2*x)
    """
    return SIGN_FIRST_LAYER.formula(x)


def phi(y: ExprLike) -> Expr:
    """What each later layer does to the output before it: equation (15).

    >>> from verify.formula import variable
    >>> phi(variable("y"))
    y + 1/pi*sin(pi*y)
    """
    return SIGN_STEP_LAYER.formula(x=0, previous=y)
