"""A run from start to finish: choose the claims, check them, write the report."""

import json
import math
from pathlib import Path

from verify.certificates.layout import RESULTS_FORMAT, path_of
from verify.claims.catalogue import Selector, select
from verify.claims.exhibits import Figure
from verify.claims.hunting import Effort
from verify.claims.paper import Claim
from verify.claims.results import Results
from verify.claims.runner import Orders, Progress, run_entries
from verify.errors import InputError
from verify.files import PathLike, as_path, is_replaceable, require_folder, reserved, write_atomic
from verify.kernel.certificate import FORMAT as PROOF_FORMAT
from verify.limits import JOBS
from verify.workers import available_cores

_THOROUGH_EXAMPLES = 300
_LONGEST_TIMEOUT = 10**6


def claims_of(*selectors: Selector) -> list[Claim]:
    """The claims that ``run`` would check, without checking them."""
    return [entry for entry in select(selectors) if isinstance(entry, Claim)]


def run(
    *selectors: Selector,
    out: PathLike | None = None,
    thorough: bool = False,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Results:
    """Check claims, and those they rest on. With ``out``, write the report and the certificates there.

    A selector is the start of an id, a claims file, a ``Paper`` or a claim; none selects the whole catalogue.
    ``timeout`` replaces each claim's own time limit.

    >>> run("fourier/lemma-1").exit_code
    0
    """
    if timeout is not None and not (math.isfinite(timeout) and 0 < timeout <= _LONGEST_TIMEOUT):
        raise InputError(f"the time limit must be above 0 and at most {_LONGEST_TIMEOUT:,} seconds")
    workers = JOBS.check(available_cores() if jobs is None else jobs)
    entries = select(selectors) if out is not None else claims_of(*selectors)
    effort = Effort(thorough, _THOROUGH_EXAMPLES if thorough else Effort.examples, seed)
    kinds = {} if out is None else _report_kinds(as_path(out), [entry.id for entry in entries])
    with reserved(out, kinds):
        results = run_entries(entries, Orders(effort, timeout, _draw), jobs=workers, progress=progress)
        if out is not None:
            write_report(results, out)
    return results


def _report_kinds(folder: Path, ids: list[str]) -> dict[str, str]:
    """Only the run tells how many figures an entry has, so every file that is named as one of them counts."""
    from verify.report.outline import anchor

    require_folder(folder / "figures")
    figures = [path for id in ids for path in folder.glob(f"figures/{anchor(id)}-[0-9].svg")]
    kinds = {"index.html": "HTML report", "report.md": "Markdown report", "results.json": RESULTS_FORMAT}
    kinds |= {path_of(id): PROOF_FORMAT for id in ids}
    return kinds | {f"figures/{path.name}": "SVG plot" for path in figures}


def _draw(figure: Figure) -> str:
    from verify.report.plots import svg

    return svg(figure)


def write_report(results: Results, folder: PathLike) -> None:
    from verify.report.pages import pages

    files = {**pages(results), "results.json": json.dumps(results.to_json(), indent=2) + "\n"}
    for result in results.claims:
        path = Path(folder, path_of(result.claim.id))
        if result.certificate is not None:
            write_atomic(path, result.certificate)
        elif is_replaceable(path, PROOF_FORMAT):
            path.unlink(missing_ok=True)  # of an earlier run
    for name, contents in files.items():
        write_atomic(Path(folder, name), contents)
