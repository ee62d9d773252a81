"""Opening a file that may hold either kind of network."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from verify.fourier import FourierNetwork
    from verify.relu import ReluNetwork

NetworkFile = Annotated[Path, typer.Argument(metavar="NETWORK", help="A file written by build, train or glue.")]


def open_network(path: Path) -> FourierNetwork | ReluNetwork:
    from verify.files import read_json
    from verify.fourier.network.storage import network_from

    document = read_json(path)
    if document.get("format") == "relu-network":
        from verify.relu import storage

        return storage.network_from(document, source=path)
    return network_from(document, source=path)
