"""Whole `verify study` processes, with their imports and plots, against the uncertified quadrature alone."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.errors import FIGURE_7, TARGET, gauss_legendre_errors
from benchmarks.timing import Comparison, command_seconds, cpu_seconds


def _study_seconds(folder: Path) -> float:
    m, W, L = (",".join(map(str, sorted(set(values)))) for values in zip(*FIGURE_7, strict=True))
    return command_seconds(["study", TARGET, "-m", m, "-W", W, "-L", L, "--jobs", "1", "--out", str(folder)])


def comparisons() -> Iterator[Comparison]:
    with (
        TemporaryDirectory() as scratch,
        patch.dict(os.environ, PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=scratch),
    ):
        # The first run leaves the bytecode that an installation with pip has.
        ours = min(_study_seconds(Path(scratch, str(attempt))) for attempt in range(4))
    job = "`verify study --jobs 1`: Figure 7 to 15 digits, with imports (bytecode cached) and plots"
    in_arb = cpu_seconds(lambda: gauss_legendre_errors(FIGURE_7))
    yield Comparison(job, "Gauss-Legendre in Arb midpoints, uncertified", ours, in_arb, 4)

    # All four curves take minutes in mpmath. The first is the cheapest.
    first_curve = [cell for cell in FIGURE_7 if cell[0] == 1]
    in_mpmath = 4 * cpu_seconds(lambda: gauss_legendre_errors(first_curve, library="mpmath"))
    yield Comparison(job, "the same in mpmath: 4 times its time for m = 1", ours, in_mpmath, 50)
