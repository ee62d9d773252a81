"""The classical methods, and what each is told about the target."""

from collections.abc import Callable
from dataclasses import dataclass

from verify.classical.chebyshev import piecewise_chebyshev
from verify.classical.gegenbauer import gegenbauer_reprojection
from verify.classical.pade import singular_pade
from verify.classical.series import exponential_filter, truncated_series
from verify.classical.target_data import Approximant, TargetData


@dataclass(frozen=True)
class ClassicalMethod:
    """``approximate(problem, budget)`` uses at most ``budget`` parameters, and gives None if that is too few."""

    key: str
    name: str
    told: str
    approximate: Callable[[TargetData, int], Approximant | None]


METHODS = (
    ClassicalMethod("series", "Fourier series", "Fourier coefficients", truncated_series),
    ClassicalMethod(
        "filter", "exponential filter", "Fourier coefficients; its order and strength are tuned", exponential_filter
    ),
    ClassicalMethod(
        "gegenbauer",
        "Gegenbauer",
        "Fourier coefficients and the jumps' places; its order and degree are tuned",
        gegenbauer_reprojection,
    ),
    ClassicalMethod("pade", "Fourier-Padé", "Fourier coefficients and the jumps' places", singular_pade),
    ClassicalMethod("chebyshev", "piecewise Chebyshev", "values anywhere and the jumps' places", piecewise_chebyshev),
)
