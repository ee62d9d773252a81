"""The comparison that Section 6 leaves open, for the paper's two targets."""

from functools import cache
from typing import Any

import verify
from proofs_check.fourier import paper
from proofs_check.fourier._examples import HAT, JUMP, norm
from verify import And, Expr, Figure, Statement, Table, for_each, must_refute

TARGETS = {"(29)": JUMP, "(30)": HAT}
TOLERANCES = ("1e-2", "1e-4", "1e-6", "1e-8", "1e-10")


@cache
def comparison(f: str) -> Any:
    return verify.compare(f, tol=TOLERANCES)


def error(f: str, method: str) -> Expr:
    """With as many parameters as the network that reaches 1e-10."""
    entry = comparison(f).of(method)[comparison(f).best_network.budget]
    return norm(rf"f - F_{{\text{{{method}}}, {entry.parameters}}}", entry.error)


@paper.claim("comparison/beats-series")
@must_refute(rivals=("chebyshev",))
@for_each(f=TARGETS)
def beats_series(f: str, *, rivals: tuple[str, ...] = ("series", "filter")) -> Statement:
    """With the parameters that a fitted network needs for $10^{-10}$, the paper's construction is more
    accurate than the Fourier series, plain or filtered."""
    return And(*(error(f, "construction") < error(f, rival) for rival in rivals))


@paper.claim("comparison/fitting-pays")
@must_refute(gain=10**5)
@for_each(f=TARGETS)
def fitting_pays(f: str, *, gain: int = 1000) -> Statement:
    """With as many parameters, a fitted last layer is over a thousand times more accurate than the construction."""
    return gain * error(f, "network") < error(f, "construction")


@paper.claim("comparison/chebyshev-wins")
@must_refute(winner="series")
@for_each(f=TARGETS)
def chebyshev_wins(f: str, *, winner: str = "chebyshev") -> Statement:
    """Given the jump's place, as the fitted network is, a Chebyshev series on each piece is a million times more
    accurate, with under half the parameters."""
    best = comparison(f).best_network
    used = verify.named(r"\text{terms}", comparison(f).of(winner)[best.budget].parameters)
    return (10**6 * error(f, winner) < error(f, "network")) & (2 * used < best.parameters)


@paper.exhibit("comparison/errors")
def errors() -> list[Figure | Table]:
    exhibits = [shown for f in TARGETS.values() for shown in (comparison(f).figure(), comparison(f).error_table())]
    return [*exhibits, comparison(JUMP).method_table()]
