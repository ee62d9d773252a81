"""`verify compare`."""

from pathlib import Path
from typing import Annotated

import typer

from verify.cli.destinations import writable_folder
from verify.cli.options import Json, Target
from verify.cli.output import print_json, progress
from verify.cli.tables import print_tables


def command(
    target: Target,
    tol: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="The networks' tolerances.  [default: 1e-2 to 1e-12 of the target's size]"),
    ] = None,
    on: Annotated[str, typer.Option(help="The target's interval.")] = "[-1, 1]",
    out: Annotated[
        Path, typer.Option(metavar="DIR", callback=writable_folder, help="The folder for the table and the plot.")
    ] = Path("comparison"),
    json: Json = False,
) -> None:
    """Set the network's error beside those of classical methods with as many parameters.

    They are the Fourier series, an exponential filter, Gegenbauer reprojection, singular Fourier-Pade approximation
    and piecewise Chebyshev series.
    """
    from verify.report.comparison import compare

    with progress("networks and methods") as advance:
        result = compare(target, tol=tol, on=on, out=out, progress=advance)
    if json:
        print_json(result.to_json())
    else:
        print_tables(result.tables())
        print(f"{result.summary()}\nThe plot and the full table are in {out}")
