"""`verify export`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from verify.cli.options import Json
from verify.cli.output import print_fields, print_json
from verify.cli.stored import NetworkFile, open_network


def command(
    path: NetworkFile,
    out: Annotated[
        Path | None,
        typer.Option(help="The file to write.  [default: NETWORK, ending in .onnx]"),
    ] = None,
    json: Json = False,
) -> None:
    """Write a stored Fourier or ReLU network as an ONNX model in doubles, and estimate what they lose."""
    from verify.exporters.onnx import export

    network = open_network(path)
    out = out or path.with_suffix(".onnx")
    loss = export(network, out)
    fields = {"file": str(out), "input": "x", "output": "y"}
    if json:
        print_json({**fields, "loss_in_doubles": loss if math.isfinite(loss) else None})
    else:
        estimate = f"about {loss:.1e} (the largest at sample points; it can be more at a jump)"
        print_fields([*fields.items(), ("loss in doubles", estimate if math.isfinite(loss) else "they overflow")])
