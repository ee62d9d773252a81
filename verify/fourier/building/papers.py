"""The paper's construction, rounded for storing and certified as rounded."""

import math

from verify.arithmetic import Enclosure, bits_for, precision, to_fraction
from verify.formula import ZERO
from verify.fourier.building.built import Built
from verify.fourier.building.jump_windows import nonnegative
from verify.fourier.building.scaled_target import decades, offset_digits
from verify.fourier.constructions.construction import construct
from verify.fourier.constructions.overshoot import overshoot_of
from verify.fourier.errors.certification import Certifier
from verify.measure import magnitude
from verify.measure.refinement import GUARD_BITS
from verify.targets import Target

_SPARE_DIGITS = 15  # so that rounding leaves the error's own digits as they are in the exact construction
_MOST_CANCELLED_DIGITS = 200


def papers_network(target: Target, *, m: int | None, W: int | None, L: int | None, digits: int) -> Built:
    construction = construct(target, m=m, W=W, L=L)
    size, estimate = to_fraction(magnitude(target)), construction.error(digits=3)
    cancelled = min(decades(size / estimate.lower), _MOST_CANCELLED_DIGITS) if estimate.lower else 0
    stored_digits = digits + cancelled + _SPARE_DIGITS + (m or 0)
    if target.centre is not ZERO:  # the jump's place is then held in the first layer's digits
        stored_digits += math.ceil((L or 0) * math.log10(2)) + offset_digits(target)
    certifier = Certifier(construction.network(stored_digits).rounded(stored_digits), target)
    error = certifier.error(2, digits=digits, head_start=max(bits_for(cancelled) - 48, 0))
    return Built(certifier.network, target, error, _overshoot(certifier, digits), digits)


def _overshoot(certifier: Certifier, digits: int) -> Enclosure:
    with precision(certifier.finest_bits + GUARD_BITS):
        error = -certifier.difference(certifier.finest_bits)
        return nonnegative(overshoot_of(error, certifier.target, bits_for(digits)))
