"""`verify replay`."""

from pathlib import Path
from typing import Annotated

import typer

from verify.cli.options import Json


def command(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A certificate from `verify prove --certificate`.")],
    timeout: Annotated[float, typer.Option(help="The time limit in seconds.")] = 600,
    json: Json = False,
) -> None:
    """Check a certificate, with no search."""
    from verify.cli.outcomes import show_outcome
    from verify.prover import replay

    show_outcome(replay(path, timeout=timeout), json=json)
