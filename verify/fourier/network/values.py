"""A network's values as decimals, with every digit right."""

from collections.abc import Iterable
from decimal import Decimal

from verify.arithmetic import Enclosure, decimal_text
from verify.fourier.network.network import FourierNetwork, as_network
from verify.fourier.network.points import ZERO_PLACES, Point, inside, refined_values


def values_at(network: FourierNetwork, points: Iterable[Point], *, digits: int = 30) -> list[str]:
    """The values at points of the domain, correctly rounded. ``0e-1030`` is one that is zero to 1,030 decimal places.

    >>> from verify.fourier import sign_network
    >>> values_at(sign_network(3), ["1/3", "-1e-20", 0], digits=10)
    ['0.9902934517', '-6.283185307e-20', '0']
    """

    def is_settled(value: Enclosure) -> bool:
        rounds_alike = Decimal(decimal_text(value.lower, digits)) == Decimal(decimal_text(value.upper, digits))
        return rounds_alike or value.has_digits(digits + ZERO_PLACES)  # a tie, which may round either way

    return [
        f"0e-{digits + ZERO_PLACES}" if value.width and 0 in value else decimal_text(value.midpoint, digits)
        for value in refined_values(network, inside(as_network(network), points), digits, is_settled)
    ]
