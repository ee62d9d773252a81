"""`verify.train`."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from verify.errors import InputError
from verify.fourier.training.sampling import Sampling
from verify.fourier.training.structured import Structured
from verify.fourier.training.trained import Trained
from verify.typed import typed

METHODS: dict[str, Callable[..., Structured | Sampling]] = {"structured": Structured, "sampling": Sampling}


@typed
def train(
    x: ArrayLike,
    y: ArrayLike,
    *,
    method: str = "structured",
    W: int | None = None,
    L: int | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Trained:
    """Fit a Fourier residual network to samples, in any order and on any range. See `Structured` and `Sampling`.

    >>> import numpy as np
    >>> x = np.linspace(0, 3, 1000)
    >>> trained = train(x, np.floor(x / 2) + np.cos(x))
    >>> [(found.kind, round(found.lower, 3), round(found.upper, 3)) for found in trained.breaks]
    [('jump', 1.997, 2.0)]
    >>> trained.predict(np.pi / 3).round(10)
    np.float64(0.5)
    """
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose {' or '.join(METHODS)}")
    shape = {name: value for name, value in (("W", W), ("L", L)) if value is not None}
    return METHODS[method](**shape, seed=seed).fit(x, y, progress=progress)
