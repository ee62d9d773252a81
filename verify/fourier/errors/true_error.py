"""The certified error of one of the paper's networks or of a stored one, alone or with all that is known of it."""

import math
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

from verify.arithmetic import Enclosure
from verify.arithmetic.asking import enclose
from verify.errors import InputError, NotReached
from verify.formula import Interval, closed, number, variable
from verify.fourier.constructions.construction import Construction, construct
from verify.fourier.constructions.error_constants import error_constants
from verify.fourier.constructions.sign_errors import sharp_constant
from verify.fourier.errors.certification import network_error
from verify.fourier.network.network import FourierNetwork, as_network
from verify.fourier.network.storage import load_network
from verify.measure.norms import Exponent, ExponentLike, as_exponent
from verify.targets import Target, TargetLike, as_target

StoredNetwork = FourierNetwork | Path | str

AGREEMENT = Fraction(1, 20)  # a grid within this share of the truth agrees with it


def error(
    target: TargetLike,
    *,
    m: int | None = None,
    W: int | None = None,
    L: int | None = None,
    p: ExponentLike = 2,
    digits: int = 15,
    on: Interval | str | None = None,
    network: StoredNetwork | None = None,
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
    return network_error(*_stored(network, target, on, (m, W, L)), p=p, digits=digits)


@dataclass(frozen=True)
class ErrorSurvey:
    """What `verify error` shows. ``measures`` maps further names to their enclosures, or to why there is none."""

    target: Target
    subject: Construction | FourierNetwork
    p: Exponent
    digits: int
    error: Enclosure
    grid_points: int
    grid_error: float
    measures: Mapping[str, Enclosure | str]

    @property
    def grid_agrees(self) -> bool:
        if not math.isfinite(self.grid_error):
            return False
        return self.error.lower * (1 - AGREEMENT) <= self.grid_error <= self.error.upper * (1 + AGREEMENT)


def survey(
    target: TargetLike,
    *,
    m: int | None = None,
    W: int | None = None,
    L: int | None = None,
    p: ExponentLike = 2,
    digits: int = 15,
    on: Interval | str | None = None,
    network: StoredNetwork | None = None,
    grid: int = 1000,
    everything: bool = False,
) -> ErrorSurvey:
    """The error with the grid's answer and its two terms; with ``everything``, the overshoot and the bound too.

    >>> found = survey("sign(x)", L=20, p=1)
    >>> found.error.text(3), found.grid_error, found.grid_agrees
    ('0.00000157', 0.0, False)
    """
    from verify.fourier.constructions.grid import GRID, grid_norm

    exponent, points = as_exponent(p), GRID.check(grid)
    if network is not None:
        if everything:
            raise InputError("--all is for the paper's networks; `verify build` reports the overshoot of its own")
        stored, function = _stored(network, target, on, (m, W, L))
        found = network_error(stored, function, p=p, digits=digits)
        estimate = grid_norm(function, lambda x, _: stored(x), exponent, points)
        return ErrorSurvey(function, stored, exponent, digits, found, points, estimate, {})
    built = construct(target, m=m, W=W, L=L, on=on)
    found, measures = built.error(p=p, digits=digits), {}
    for name, measure in _further_measures(built, exponent, digits, everything=everything):
        measures[name] = _or_reason(measure)
    return ErrorSurvey(
        built.target, built, exponent, digits, found, points, built.grid_error(p=p, points=points), measures
    )


def _further_measures(
    built: Construction, p: Exponent, digits: int, *, everything: bool
) -> Iterator[tuple[str, Callable[[], Enclosure]]]:
    if built.theorem == 3 and (everything or p >= 1):  # below 1 the depth term needs 1/p times the precision
        yield "depth_term", partial(built.depth_term, p=p, digits=digits)
        yield "width_term", partial(built.width_term, p=p, digits=digits)
    if not everything:
        return
    yield "overshoot", partial(built.overshoot, digits=digits)
    yield "overshoot_width", partial(built.overshoot_width, digits=digits)
    if built.theorem == 1 and isinstance(p, Fraction):
        yield "sharp_constant", partial(sharp_constant, p, digits=digits)
        yield (
            "bound",
            partial(
                enclose,
                (4 / number(p) / number(2) ** (built.L or 0) * built.target.half_width) ** (1 / p),
                digits=digits,
            ),
        )
    elif built.m and built.W:
        constants = cache(partial(error_constants, built.target, built.m, jump=built.theorem == 3, digits=digits))
        rate = number(built.W) ** Fraction(1 - 2 * built.m, 2) + (number(2) ** Fraction(-built.L, 2) if built.L else 0)
        yield "constant", lambda: constants().total
        if p == 2:
            yield "bound", lambda: enclose(variable("C") * rate, {"C": constants().total}, digits=digits)


def _or_reason(measure: Callable[[], Enclosure]) -> Enclosure | str:
    try:
        return measure()
    except (NotReached, InputError) as failure:
        return str(failure)


def _stored(
    network: StoredNetwork, target: TargetLike, on: Interval | str | None, sizes: tuple[int | None, ...]
) -> tuple[FourierNetwork, Target]:
    if any(size is not None for size in sizes):
        raise InputError("a stored network has its own size; give either --network or -m, -W and -L")
    stored = load_network(network) if isinstance(network, str | os.PathLike) else as_network(network)
    return stored, as_target(target, closed(*stored.domain) if on is None and not isinstance(target, Target) else on)
