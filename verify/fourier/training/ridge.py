"""Ridge regression whose penalty is the one under which the data are most likely."""

from dataclasses import dataclass

import numpy as np

from verify.fourier.training.samples import Floats

PENALTIES = np.logspace(-31, 0, 94)  # as shares of the largest squared singular value
LARGEST_AMPLITUDE = 1e3  # larger ones cancel at the samples, and may not between them


@dataclass(frozen=True, eq=False)
class Ridge:
    """`score` is minus twice the log of the marginal likelihood, up to a constant: lower is better.

    Adding `root @ u` to the amplitudes adds |u|^2 to the penalised sum of squares.
    """

    amplitudes: Floats
    penalty: float
    score: float
    root: Floats


def likeliest_ridge(rows: Floats, values: Floats, *, spreads: Floats, count: int, unexplained: float) -> Ridge:
    """Solve for rows that stand for `count` observations, which hold a further sum of squares that no row explains.

    Noise and amplitudes are taken as independent and normal, the amplitudes in proportion to `spreads`.
    """
    columns = rows.shape[1]
    triangle = np.asarray(np.linalg.qr(np.column_stack([rows * spreads, values]), mode="r"))
    left, singular, right = np.linalg.svd(triangle[:columns, :-1], full_matrices=False)
    along = triangle[:columns, -1] @ left
    unexplained += float(np.sum(triangle[columns:, -1] ** 2))
    penalties = PENALTIES * singular[0] ** 2
    growth = 1 + singular**2 / penalties[:, None]
    scores = count * np.log(unexplained + (along**2 / growth).sum(axis=1)) + np.log(growth).sum(axis=1)
    candidates = (along * singular / (singular**2 + penalties[:, None])) @ right * spreads
    best = np.where(np.abs(candidates).max(axis=1) <= LARGEST_AMPLITUDE, scores, np.inf).argmin()
    root = spreads[:, None] * right.T / np.sqrt(singular**2 + penalties[best])
    return Ridge(candidates[best], float(penalties[best]) / count, float(scores[best]), root)
