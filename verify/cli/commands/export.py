"""`verify export`."""

from pathlib import Path
from typing import Annotated

import typer

from verify.cli.destinations import writable_file
from verify.cli.options import Json
from verify.cli.output import print_fields, print_json
from verify.cli.stored import NetworkFile, open_network
from verify.errors import InputError


def command(
    path: NetworkFile,
    out: Annotated[
        Path | None,
        typer.Option(callback=writable_file, help="The file to write.  [default: NETWORK, ending in .onnx]"),
    ] = None,
    json: Json = False,
) -> None:
    """Write a stored Fourier or ReLU network as an ONNX model, in doubles."""
    from verify.onnx_export import export

    network = open_network(path)
    out = out or path.with_suffix(".onnx")
    if out.exists() and out.samefile(path):
        raise InputError(f"writing to {out} would replace the network itself; give --out another name")
    export(network, out)
    fields = {"file": str(out), "input": "x", "output": "y"}
    if json:
        print_json(fields)
    else:
        print_fields(fields.items())
