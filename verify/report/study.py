"""Run a study, and write its table, rates and plots to a folder."""

import json
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from pathlib import Path

from verify.claims.exhibits import Figure
from verify.files import PathLike, is_replaceable, reserved, write_atomic
from verify.formula import Interval
from verify.studies.cells import Counts, Exponents, grid
from verify.studies.figures import AXIS_LABELS, plotted_axes
from verify.studies.study import Study
from verify.studies.sweeps import Progress, checked_jobs, sweep
from verify.targets import TargetLike, as_target
from verify.typed import typed

_PICTURES = {"svg": "SVG plot", "png": "PNG plot"}


@typed
def study(
    target: TargetLike,
    *,
    m: Counts = None,
    W: Counts = None,
    L: Counts = None,
    p: Exponents = 2,
    digits: int = 15,
    on: str | Interval | None = None,
    out: PathLike | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = lambda done, total: None,
) -> Study:
    """The certified L^p error of the paper's network for every combination of m, W, L and p.

    With ``out``, each cell is saved there as it finishes and is reused by a later call, and the results and plots are
    written at the end. The work goes to ``executor``, or else to ``jobs`` processes, by default one for each core.

    >>> result = study("sign(x)", L=[10, 20, 30], p=1, jobs=1)
    >>> result.error(L=20).text(5)
    '0.0000015688'
    >>> round(result.rates[0].fitted, 3), result.rates[0].predicted
    (-1.0, Fraction(-1, 1))
    """
    cells, function = grid(m=m, W=W, L=L, p=p), as_target(target, on=on)
    checked_jobs(function, cells, digits, jobs, executor)  # before the folder is made
    stems = {axis: f"error-by-{axis}" for axis in AXIS_LABELS}
    with reserved(out, result_kinds("results", "study", [stems[axis] for axis in plotted_axes(cells)])):
        result = sweep(function, cells, digits=digits, folder=out, jobs=jobs, executor=executor, progress=progress)
        if out is not None:
            figures = {stems[axis]: figure for axis, figure in result.figures().items()}
            write_results(Path(out), "results", result.to_csv(), result.to_json(), figures)
            # A plot left by an earlier study in this folder would pass for one of this.
            for name, kind in _picture_kinds({*stems.values()} - {*figures}).items():
                if is_replaceable(Path(out, name), kind):
                    Path(out, name).unlink(missing_ok=True)
    return result


def _picture_kinds(stems: Iterable[str]) -> dict[str, str]:
    return {f"{stem}.{ending}": kind for stem in stems for ending, kind in _PICTURES.items()}


def result_kinds(name: str, subject: str, stems: Iterable[str]) -> dict[str, str]:
    """The files that `write_results` writes for a study or a comparison."""
    return {f"{name}.csv": f"{subject} table", f"{name}.json": f"fourier-resnet-{subject}", **_picture_kinds(stems)}


def write_results(
    folder: Path, name: str, table: str, document: Mapping[str, object], figures: Mapping[str, Figure]
) -> None:
    write_atomic(folder / f"{name}.csv", table)
    write_atomic(folder / f"{name}.json", json.dumps(document, indent=2) + "\n")

    from verify.report.plots import save

    for stem, figure in figures.items():
        for ending in _PICTURES:
            save(figure, folder / f"{stem}.{ending}")
