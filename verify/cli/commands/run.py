import re
from pathlib import Path
from typing import Annotated

import typer

from verify.cli.options import Jobs, Json, Seed, Selectors, Thorough, Timeout
from verify.cli.output import print_json, progress

_REPORTS = Path("reports")


def command(
    selectors: Selectors = None,
    out: Annotated[
        Path | None, typer.Option(help="The report's folder.  [default: reports/, or for a part reports/runs/NAME]")
    ] = None,
    thorough: Thorough = False,
    seed: Seed = 0,
    timeout: Timeout = None,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Check claims and write the report."""
    from verify.files import write_atomic
    from verify.report.running import run
    from verify.report.terminal import print_summary

    chosen = selectors or []
    departures = [Path(it).stem if it.endswith(".py") else it for it in chosen]
    departures += ["thorough"] * thorough + [f"seed-{seed}"] * bool(seed) + ["timeout"] * (timeout is not None)
    folder = out or _folder(departures)
    with progress("Checking") as advance:
        results = run(*chosen, out=folder, thorough=thorough, seed=seed, timeout=timeout, jobs=jobs, progress=advance)
    if out is None and departures and not (folder.parent / ".gitignore").exists():
        write_atomic(folder.parent / ".gitignore", "*\n")
    if json:
        print_json(results.to_json())
    else:
        print_summary(results)
        print(f"Report: {folder / 'index.html'}")
    raise typer.Exit(results.exit_code)


def _folder(departures: list[str]) -> Path:
    """Only the plain run of the whole catalogue may replace the main report."""
    return _REPORTS / "runs" / re.sub(r"[^\w-]+", "-", "-".join(departures))[:80] if departures else _REPORTS
