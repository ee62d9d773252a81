"""`verify build`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from verify.cli.destinations import writable_as
from verify.cli.options import Digits, Json, Target
from verify.cli.output import print_fields, print_json

if TYPE_CHECKING:
    from verify.fourier import Built


def command(
    target: Target,
    out: Annotated[
        Path | None,
        typer.Option(callback=writable_as("fourier-resnet"), help="The file to write. Without it, nothing is saved."),
    ] = None,
    tol: Annotated[str | None, typer.Option(help="The L2 error allowed, such as 1e-10.")] = None,
    on: Annotated[str, typer.Option(help="The interval.")] = "[-1, 1]",
    overshoot: Annotated[
        str | None, typer.Option(help="The overshoot allowed, as a fraction of the target's range.  [default: 0.05]")
    ] = None,
    width: Annotated[int | None, typer.Option(help="In place of --tol: the neurons in the last layer.")] = None,
    m: Annotated[int | None, typer.Option("-m", help="The paper's construction: derivatives matched.")] = None,
    W: Annotated[int | None, typer.Option("-W", help="The paper's construction: Fourier modes.")] = None,
    L: Annotated[int | None, typer.Option("-L", help="The paper's construction: depth of the sign network.")] = None,
    digits: Digits = 15,
    json: Json = False,
) -> None:
    """Build a small network for a piecewise function, and certify its error as stored."""
    from verify.fourier import ToleranceNotMet, build

    try:
        built = build(target, tol=tol, width=width, m=m, W=W, L=L, on=on, overshoot=overshoot, digits=digits)
    except ToleranceNotMet as failure:
        if not json:
            raise
        print_json({"failure": str(failure), **failure.best.to_json()})
        typer.echo(f"verify: {failure}", err=True)
        raise typer.Exit(3) from None
    if out is not None:
        built.save(out)
    if json:
        print_json(built.to_json())
    else:
        print_fields([*_summary(built), ("saved in", out or "no file; give --out to keep it")])


def _summary(built: Built) -> list[tuple[str, object]]:
    network, rounding = built.network, built.rounding
    doubles = f"L2 error about {built.error_in_doubles:.1e} (estimated); rounding about {rounding.elsewhere:.0e}"
    if rounding.blur:
        doubles += f"\nwithin {rounding.blur:.0e} of a jump or kink, a value may be that of another point nearby"
    relative = f", or {built.relative_overshoot.text(3)} of the range" if built.relative_overshoot else ""
    return [
        ("L2 error", f"{built.error.text(built.digits)} (certified)"),
        ("depth", network.depth),
        ("neurons", f"{network.neurons}, of which {len(network.layers[-1].neurons)} in the last layer"),
        ("largest amplitude", f"{network.max_amplitude:.4g}"),
        ("overshoot", f"{built.overshoot.text(3)}{relative} (certified)"),
        ("in doubles", doubles),
    ]
