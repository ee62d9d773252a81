"""`verify eval`."""

from typing import Annotated

import typer

from verify.cli.options import Json
from verify.cli.output import print_json
from verify.cli.stored import NetworkFile, open_network


def command(
    path: NetworkFile,
    points: Annotated[
        list[str],
        typer.Argument(metavar="X...", help="Exact points, such as 0.25, -1/3 or pi/4. In two variables: 0.5,-1/3."),
    ],
    digits: Annotated[int, typer.Option(help="Significant digits, all of them right.")] = 30,
    json: Json = False,
) -> None:
    """Evaluate a stored network."""
    from verify.fourier import FourierNetwork, values_at

    network = open_network(path)
    if isinstance(network, FourierNetwork):
        values = values_at(network, points, digits=digits)
    else:
        from verify.relu import storage

        values = storage.values_at(network, points, digits=digits)
    if json:
        print_json({"values": values})
    else:
        print(*values, sep="\n")
