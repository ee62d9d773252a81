"""`verify error`."""

from pathlib import Path
from typing import Annotated

import typer

from verify.cli.options import Digits, Json, Target
from verify.cli.output import print_fields, print_json


def command(
    target: Target,
    m: Annotated[int | None, typer.Option("-m", help="Derivatives matched at the jump and at the ends.")] = None,
    width: Annotated[int | None, typer.Option("-W", help="Width: the Fourier modes |k| <= W/2 are kept.")] = None,
    depth: Annotated[int | None, typer.Option("-L", help="Depth of the sign network.")] = None,
    p: Annotated[str, typer.Option("-p", metavar="P", help="The norm: any p > 0, or inf.")] = "2",
    digits: Digits = 15,
    network: Annotated[Path | None, typer.Option(metavar="FILE", help="Measure this stored network instead.")] = None,
    on: Annotated[
        str | None, typer.Option(help='The interval.  [default: "[-1, 1]", or the stored network\'s]')
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Add the overshoot, its width and the bound.")] = False,
    grid: Annotated[int, typer.Option(metavar="POINTS", help="The grid whose answer is shown beside it.")] = 1000,
    json: Json = False,
) -> None:
    """Enclose the true error of a network for a target.

    With -m, -W and -L it is the network of Theorem 3; with -m and -W, of Theorem 2; with sign(x) and -L, of Theorem 1.
    """
    from verify.fourier.errors.true_error import survey
    from verify.report.errors import error_fields, error_json

    found = survey(
        target, m=m, W=width, L=depth, p=p, digits=digits, on=on, network=network, grid=grid, everything=everything
    )
    if json:
        print_json(error_json(found))
    else:
        print_fields(error_fields(found))
