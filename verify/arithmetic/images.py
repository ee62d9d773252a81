"""What a function's record says of all its values."""

from flint import arb

from verify.kernel.numbers.balls import finite
from verify.kernel.numbers.ranges import hull
from verify.kernel.numbers.spans import LINE, Signs, image
from verify.kernel.terms.records import record_of


def bounded_image(op: str) -> arb:
    """A ball around every value, at the precision in force. Raises `Unresolved` if there is none."""
    return finite(hull(record_of(op).shape.image).ball)


def image_signs(op: str) -> Signs:
    """The signs that the operation can have.

    >>> sorted(image_signs("cosh")), sorted(image_signs("sqrt"))
    ([1], [0, 1])
    """
    return image(op, *[LINE] * len(record_of(op).placeholders)).signs
