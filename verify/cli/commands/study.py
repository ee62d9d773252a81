"""`verify study`."""

import sys
import warnings
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from verify.cli.destinations import writable_folder
from verify.cli.options import Digits, Jobs, Json, Target
from verify.cli.output import print_json, progress
from verify.cli.tables import print_tables


def command(
    target: Target,
    out: Annotated[
        Path,
        typer.Option(metavar="DIR", callback=writable_folder, help="The folder for results, plots and finished cells."),
    ],
    m: Annotated[str | None, typer.Option("-m", metavar="LIST", help="Derivatives matched, such as 1,2,3,4.")] = None,
    W: Annotated[str | None, typer.Option("-W", metavar="LIST", help="Widths, such as 10,20,40.")] = None,
    L: Annotated[str | None, typer.Option("-L", metavar="LIST", help="Depths, such as 20,80 or 2..20.")] = None,
    p: Annotated[str, typer.Option("-p", metavar="LIST", help="Norms, such as 1,2,inf.")] = "2",
    digits: Digits = 15,
    on: Annotated[str, typer.Option(help="The target's interval.")] = "[-1, 1]",
    jobs: Jobs = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    json: Json = False,
) -> None:
    """Sweep the certified error of the paper's network over m, W, L and p.

    Give -m -W -L for Theorem 3, -m -W for Theorem 2, or sign(x) and -L for Theorem 1. An interrupted study resumes
    when it is run again.
    """
    from verify.report.study import study
    from verify.studies.cluster import dask_executor

    cluster = nullcontext() if scheduler is None else dask_executor(scheduler)
    try:
        with cluster as executor, warnings.catch_warnings(), progress("cells") as advance:
            warnings.showwarning = lambda message, *_, **__: print(f"verify: {message}", file=sys.stderr)
            result = study(
                target,
                m=m,
                W=W,
                L=L,
                p=p,
                digits=digits,
                on=on,
                out=out,
                jobs=jobs,
                executor=executor,
                progress=advance,
            )
    except KeyboardInterrupt:
        print(f"verify: interrupted; finished cells are saved in {out}, and the same command resumes", file=sys.stderr)
        raise typer.Exit(130) from None

    if json:
        print_json(result.to_json())
    else:
        print_tables(result.tables())
        print(f"{len(result.rows)} cells, {result.reused} from an earlier run. Full digits and plots are in {out}")
    for row in result.unreached:
        print(f"verify: {row.cell.described()}: {row.reason}", file=sys.stderr)
    if result.unreached:
        raise typer.Exit(3)
