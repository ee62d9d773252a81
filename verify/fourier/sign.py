"""The width-1 network of equations (8) and (9), which tends to sign(x)."""

from verify.formula import Expr, ExprLike, pi
from verify.fourier.network import FourierNetwork, Layer, Neuron
from verify.limits import DEPTH

SIGN_FIRST_LAYER = Layer(x=[Neuron(pi / 2, sine=1)])
SIGN_STEP_LAYER = Layer(previous=[Neuron(pi, sine=1 / pi)])


def sign_network(depth: int) -> FourierNetwork:
    """The network f_L of Theorem 1, with exact weights.

    >>> sign_network(20)([-0.5, 0, 0.001])
    array([-1.,  0.,  1.])
    """
    return FourierNetwork([SIGN_FIRST_LAYER, *[SIGN_STEP_LAYER] * (DEPTH.check(depth) - 1)])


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
