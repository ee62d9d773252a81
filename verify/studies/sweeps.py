"""Measure every cell of a grid that has not been measured before, here or on an executor."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, Executor, as_completed
from contextlib import closing
from pathlib import Path
from typing import Any

from verify.errors import InputError
from verify.files import PathLike
from verify.limits import DIGITS, JOBS
from verify.studies.cells import Cell, MeasuredCell, measure_cell, require_constructible
from verify.studies.store import CellStore
from verify.studies.study import Study
from verify.targets import Target
from verify.workers import WorkerDied, available_cores, process_pool

Progress = Callable[[int, int], None]
MeasuredCells = Generator[MeasuredCell, None, None]


def checked_jobs(
    target: Target, cells: Sequence[Cell], digits: int, jobs: int | None, executor: Executor | None
) -> int:
    """Refuse a sweep that cannot be made, and otherwise give its number of processes."""
    DIGITS.check(digits)
    if jobs is not None and executor is not None:
        raise InputError("give a number of jobs or an executor, not both")
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"an executor is a concurrent.futures.Executor, not {repr(executor)[:40]}")
    workers = available_cores() if jobs is None else JOBS.check(jobs)
    require_constructible(target, cells)
    return workers


def sweep(
    target: Target,
    cells: Sequence[Cell],
    *,
    digits: int = 15,
    folder: PathLike | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = lambda done, total: None,
) -> Study:
    """The errors of ``cells``. With a ``folder``, each is saved as it arrives and those found there are reused."""
    jobs = checked_jobs(target, cells, digits, jobs, executor)
    store = None if folder is None else CellStore(Path(folder), target, digits)
    rows: dict[Cell, MeasuredCell] = {}
    if store:
        store.create()
        rows = {cell: row for cell in cells if (row := store.load(cell))}
    reused = len(rows)
    progress(reused, len(cells))

    pending = sorted((cell for cell in cells if cell not in rows), key=_sharing_order)
    with closing(_measured(target, pending, digits, min(jobs, len(pending)), executor)) as arrivals:
        for row in arrivals:
            if store:
                store.save(row)
            # Rounded outward as in its file, so that a resumed study equals one that ran through.
            rows[row.cell] = MeasuredCell.from_json(row.cell, row.to_json(digits))
            progress(len(rows), len(cells))
    return Study(target, digits, tuple(rows[cell] for cell in cells), reused=reused)


def _sharing_order(cell: Cell) -> tuple[int, int, int]:
    """Cells of one m together, the widest and deepest first: the others can reuse its coefficients."""
    return -(cell.m or 0), -(cell.W or 0), -(cell.L or 0)


def _measured(target: Target, cells: list[Cell], digits: int, jobs: int, executor: Executor | None) -> MeasuredCells:
    if executor is None and jobs <= 1:
        yield from (measure_cell(target, cell, digits) for cell in cells)
        return
    pool: Any = process_pool(jobs) if executor is None else executor
    futures = []
    try:
        for cell in cells:
            futures.append(pool.submit(measure_cell, target, cell, digits))
        for future in as_completed(futures):
            yield future.result()
    except BrokenExecutor as failure:
        raise WorkerDied("a worker process was killed or ran out of memory; run again, with fewer jobs") from failure
    finally:
        if executor is None:
            pool.shutdown(kill_workers=True)
        else:  # the caller's executor stays open
            for future in futures:
                future.cancel()
