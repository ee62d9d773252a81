"""The certified error of a classical method, from the choices that its tuning made in doubles."""

from collections.abc import Callable, Sequence
from typing import Any

from verify.arithmetic import Enclosure, precision
from verify.classical.chebyshev import piecewise_chebyshev
from verify.classical.gegenbauer import reprojected
from verify.classical.series import filtered, truncated_series
from verify.classical.target_data import Approximant, TargetData
from verify.errors import InputError
from verify.limits import WIDTH, Limit
from verify.targets import TargetLike, as_target

_WITHOUT_TUNING: dict[str, Callable[..., Approximant | None]] = {
    "series": truncated_series,
    "filter": filtered,
    "gegenbauer": reprojected,
    "chebyshev": piecewise_chebyshev,
}


def classical_error(target: TargetLike, method: str, budget: int, most: int, choices: Sequence[Any]) -> Enclosure:
    """In L2, with ``budget`` parameters, in a comparison whose largest budget is ``most``.

    >>> classical_error("x", "series", 3, 3, ()).text(6)
    '0.511255'
    """
    problem = TargetData(as_target(target), WIDTH.check(most))
    Limit("the budget", most, least=1).check(budget)
    with precision(problem.bits):
        if (found := _WITHOUT_TUNING[method](problem, budget, *choices)) is None:
            raise InputError(f"{budget} parameters are too few for this method")
        return error_of(found, problem)


def error_of(found: Approximant, problem: TargetData) -> Enclosure:
    """In the target's own variable. It is only an estimate unless the approximant is ``certified``."""
    return Enclosure.from_arb(found.distance(problem) * problem.centre_and_half_width[1].sqrt())
