"""The certified error of one of the paper's networks, or of a stored one."""

from os import PathLike

from verify import fourier
from verify.arithmetic import Enclosure
from verify.errors import InputError
from verify.formula import Interval, closed
from verify.fourier.construction import construct
from verify.fourier.network import FourierNetwork
from verify.measure.norms import ExponentLike, as_exponent
from verify.targets import Target, TargetLike, as_target


def error(
    target: TargetLike,
    *,
    m: int | None = None,
    W: int | None = None,
    L: int | None = None,
    p: ExponentLike = 2,
    digits: int = 15,
    on: Interval | str | None = None,
    network: FourierNetwork | str | PathLike[str] | None = None,
) -> Enclosure:
    """The L^p error, for any p > 0 or ``"inf"``, enclosed to a relative width under 10^-digits.

    It is that of Theorem 3's network given m, W and L, of Theorem 2's given m and W, of Theorem 1's given sign(x) and
    L, or of ``network``, by default on its own interval. An error that cannot be told from 0 comes as [0, bound].

    >>> error("sign(x)", L=60).text(15)
    '9.10317542508798e-10'
    >>> error("exp(x)", m=3, W=20, p="inf").text(5)
    '0.0000021110'
    """
    if network is None:
        return construct(target, m=m, W=W, L=L, on=on).error(p=p, digits=digits)
    if (m, W, L) != (None, None, None):
        raise InputError("a stored network has its own size; give either --network or -m, -W and -L")
    stored = network if isinstance(network, FourierNetwork) else fourier.load_network(network)
    if on is None and not isinstance(target, Target):
        on = closed(*stored.domain)
    return fourier.network_error(stored, as_target(target, on), p=as_exponent(p), digits=digits)
